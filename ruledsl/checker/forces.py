"""Checks a scenario's forces: `red has 2 frigates at 0705`, `on turn 3 blue gains sloop at 0101`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import chain

from attrs import Factory, define, evolve

from ruledsl import limits
from ruledsl.checker import changes, fitting
from ruledsl.checker.conversion import constant
from ruledsl.checker.periods import check_period
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols, member_of
from ruledsl.diagnostics import AlreadyReported, Problem, Span
from ruledsl.english import quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.examples import Place
from ruledsl.model.ruleset import Kind
from ruledsl.model.scenarios import Army, Force, Scenario
from ruledsl.syntax import games, lines, terms

_Settings = tuple[tuple[ex.Attribute, ex.Constant], ...]


def side_named(symbols: Symbols, name: terms.Name) -> str:
    check_period(symbols, "side's turn", name)
    sides = symbols.clock.sides
    return member_of(symbols.enumerations["side"], name) or symbols.unknown(
        name, "side", sides, f"Use {quoted(sides, 'or')}."
    )


@define
class Muster:
    """`pieces` are in play from the start, and each of the `arrivals` has a turn and the steps that bring some in."""

    scope: Scope
    scenario: Scenario
    prefix: str = ""  # of each id. That of an army list is its side, since both sides may bring the same list.
    armies: list[Army] = Factory(list)
    forces: list[Force] = Factory(list)
    pieces: list[Place] = Factory(list)
    arrivals: list[tuple[int, st.Body]] = Factory(list)
    _size: int = 0
    _numbers: Counter[str] = Factory(Counter)
    _sides: dict[str, str | None] = Factory(dict)

    def __attrs_post_init__(self) -> None:
        for piece in self.scope.map.pieces if self.scope.map else ():
            self.scope = self.scope.bind(piece.piece, ex.Variable(ty.Piece((piece.kind,)), piece.piece))
            link = self.scope.symbols.control.link(piece.kind)
            if link and (held := dict(piece.settings).get(link, link.default)):
                self._sides[piece.piece] = (
                    self._sides.get(str(held.value)) if ty.kinds_in(link.type) else str(held.value)
                )

    def read(self, line: games.Deployment) -> None:
        symbols, scenario = self.scope.symbols, self.scenario
        side = self._playing(line.side) if line.side else None
        if line.turn is not None and not 1 <= line.turn <= (scenario.length or line.turn):
            hint = f"The turns run from 1 to {scenario.length}." if scenario.length else "The first turn is turn 1."
            raise Problem("out-of-range", f"This scenario has no turn {line.turn}.", line.span, hint)
        for node in line.body:
            with symbols.report.recover(), symbols.declaring(*([node.called.text] if node.called else [])):
                self._add(node, side, line.turn)

    def bring(self, line: games.Brings) -> None:
        symbols, side = self.scope.symbols, self._playing(line.side)
        if not (found := symbols.army_lists.get(terms.name_key(line.title.text))):
            titles = (node.title.text for node, _ in symbols.army_lists.values())
            advice = f"Declare it with `army list {terms.quotation(line.title.text)}:`."
            symbols.unknown(terms.Name(line.title.span, line.title.text), "army list", titles, advice)
        if not (army := found[1]):
            raise AlreadyReported
        pieces = dict(army.pieces)[side]
        self._make_room(len(pieces), line)
        for each in pieces:
            self._register(terms.Name(line.span, each.piece), each, side)
        self.armies.append(Army(side, army.title, line.span))

    def _playing(self, name: terms.Name) -> str:
        if (side := side_named(self.scope.symbols, name)) not in (self.scenario.sides or (side,)):
            raise Problem("bad-force", f"`{side}` is not in this scenario.", name.span, "Add it to its `sides`.")
        return side

    def _make_room(self, count: int, node: terms.Node) -> None:
        if not 0 < count <= limits.FORCES - self._size:
            hint = f"A scenario has from 1 to {limits.FORCES:,} pieces."
            raise Problem("out-of-range", "There cannot be so many of these.", node.span, hint)
        self._size += count

    def _add(self, node: games.Force, side: str | None, turn: int | None) -> None:
        symbols, count = self.scope.symbols, 1 if node.count is None else node.count
        kind = changes.concrete_kind(self.scope, symbols.singular(node.kind))
        wanted = fitting.order(symbols, kind, [each for each in node.fittings if isinstance(each, games.Part)])
        self._make_room(count * fitting.size(symbols, kind, wanted, node.span), node)
        if node.called and (count > 1 or turn):
            hint = "Only one piece, which is there from the start, can have a name of its own."
            raise Problem("bad-force", "This cannot be named.", node.called.span, hint)
        written = [each for each in node.fittings if isinstance(each, lines.Setting)]
        for each in written if turn else ():
            if isinstance(each.value, terms.Name) and self.scope.local(each.value):
                hint = "Let a rule set this when the turn starts."
                raise Problem("bad-force", "What arrives later cannot refer to a piece.", each.value.span, hint)
        members = tuple((member.kind, count) for member, count in wanted.members.items() if count)
        standing = [] if members and not _places(kind) else _standing(kind, node)
        implied = [*standing, *self._belonging(kind, node, side)]
        settings = self._settings(kind, [*implied, *written], node, side)
        unit = fitting.fit(symbols, kind, wanted, dict(settings))
        self._settle_members(unit, node, side)
        name, place = node.called.text if node.called else None, _place_of(unit) if node.place else None
        if node.place and not place:
            _standing(kind, node)  # no member has one either, and this says so
        own = settings[len(implied) :]
        self.forces.append(Force(turn, side, count, kind.name, name, place, own, members, tuple(unit.taken)))
        if turn:
            self.arrivals.append((turn, self._arriving(unit, side, count)))
        for _ in range(0 if turn else count):
            self._put(unit, node.span, node.called, side, ())

    def _settings(self, kind: Kind, nodes: Sequence[lines.Setting], whole: terms.Node, side: str | None) -> _Settings:
        settings = changes.settings(self.scope, kind, nodes, whole, partial(constant, self.scope, pieces=True))
        link = self.scope.symbols.control.link(kind.name)
        holder = dict(settings).get(link) if side and link and ty.kinds_in(link.type) else None
        if holder and (other := self._sides.get(str(holder.value))) not in (None, side):
            message = f"This is a force of `{side}`, but `{holder.value}` would make it one of `{other}`."
            raise Problem("bad-force", message, whole.span, f"Name a piece of `{side}`, or list it under `{other}`.")
        return settings

    def _settle_members(self, unit: fitting.Fitted, node: games.Force, side: str | None) -> None:
        """They stand where their unit does, and are its side's. The link to the unit is set once that has an id."""
        found: dict[str, _Settings] = {}
        for link, member in unit.members:
            if (kind := member.kind).name not in found:
                nodes = _standing(kind, node) if _places(kind) else []
                if (owning := self.scope.symbols.control.link(kind.name)) and owning != link:
                    nodes += self._belonging(kind, node, side) or _given(node, owning)
                unlinked = evolve(kind, attributes=tuple(each for each in kind.attributes if each != link))
                if lacking := [e.name for e in unlinked.attributes if not e.default and not _given_by(nodes, e)]:
                    hint = f"Give `{lacking[0]}` a default or make it `optional`. A place can be given with `at`."
                    message = f"Each {kind.name} of this needs its {quoted(lacking)}."
                    raise Problem("missing-attribute", message, node.span, hint)
                found[kind.name] = self._settings(unlinked, nodes, node, side)
            member.gains = dict(found[kind.name]) | member.gains
            self._settle_members(member, node, side)

    def _put(
        self, piece: fitting.Fitted, at: Span, called: terms.Name | None, side: str | None, link: _Settings
    ) -> None:
        kind = piece.kind.name
        self._numbers[kind] += not called
        name = called or terms.Name(at, f"{kind} {self._numbers[kind]}")
        id = evolve(name, text=self.prefix + name.text)
        self._register(id, Place(id.text, kind, (*link, *piece.gains.items())), side)
        if called and self.prefix:
            self.scope = self.scope.bind(called.text, self.scope.local(id))
        for attribute, member in piece.members:
            self._put(member, at, None, side, ((attribute, ex.Constant(ty.Piece((kind,)), id.text)),))

    def _register(self, id: terms.Name, piece: Place, side: str | None) -> None:
        self.scope = self.scope.bind(id.text, self.scope.fresh(id, ty.Piece((piece.kind,))))
        self.pieces.append(piece)
        self._sides[id.text] = side

    def _belonging(self, kind: Kind, node: games.Force, side: str | None) -> list[lines.Setting]:
        """A piece holds its side, or else a piece that the side has exactly one of."""
        if not side:
            return []
        if not (link := self.scope.symbols.control.link(kind.name)):
            hint = f"Give `{kind.name}` the attribute `side: side`, or write `place` for a piece that is nobody's."
            raise Problem("bad-force", f"Nothing says whose {with_article(kind.name)} is.", node.kind.span, hint)
        name, holder = terms.Name(node.span, link.name), side
        if kinds := ty.kinds_in(link.type):
            if _given(node, link):
                return []
            placed = (*(self.scope.map.pieces if self.scope.map else ()), *self.pieces)
            own = (each for each in placed if self._sides.get(each.piece) == side)
            holders = [each.piece for each in own if self.scope.symbols.kinds.is_a(each.kind, kinds)]
            if len(holders) != 1:
                message = (
                    f"`{side}` has {len(holders) or 'no'} such piece{'s' * bool(holders)} to be its `{link.name}`."
                )
                where = "above in this army list" if self.prefix else "above"
                hint = f"List one {where}, or say which: `with {link.name} = ...`."
                raise Problem("bad-force", message, node.span, hint)
            holder = holders[0]
        return [lines.Setting(node.span, name, terms.Name(node.span, holder))]

    def _arriving(self, unit: fitting.Fitted, side: str | None, count: int) -> st.Body:
        """Those that belong to a piece arrive only if their side still has one."""
        needs: list[ex.Expression] = []
        repeat = st.Repeat(ex.Constant(ty.WHOLE, count), None, self._creation(unit, side, {}, needs))
        return (st.If(test, (repeat,)),) if (test := ex.joined("and", *dict.fromkeys(needs))) else (repeat,)

    def _creation(
        self,
        piece: fitting.Fitted,
        side: str | None,
        link: dict[ex.Attribute, ex.Expression],
        needs: list[ex.Expression],
    ) -> st.Body:
        kind, control = piece.kind.name, self.scope.symbols.control
        settings: dict[ex.Attribute, ex.Expression] = {**link, **piece.gains}
        if side and (owning := control.link(kind)) and ty.kinds_in(owning.type) and owning not in link:
            holder = ex.Variable(owning.type, owning.name)
            ((_, owner),) = control.owners(holder)
            is_own = ex.Compare(ty.YES_NO, owner, "is", ex.Constant(ty.present(owner.type), side))
            first = ex.Apply(ty.Maybe(holder.type), "first", (ex.Query(ty.Several(holder.type), holder, None, is_own),))
            settings[owning] = ex.Require(holder.type, first)
            needs.append(ex.Present(ty.YES_NO, first))
        new = ex.Variable(ty.Piece((kind,)), f"new {kind}", kind)
        members = (step for own, member in piece.members for step in self._creation(member, side, {own: new}, needs))
        return (st.Create(kind, new if piece.members else None, tuple(settings.items())), *members)


def _places(kind: Kind) -> list[ex.Attribute]:
    """One that must be given comes before those that are optional."""
    places = [each for each in kind.attributes if isinstance(ty.present(each.type), ty.Space | ty.Point)]
    return [each for each in places if not isinstance(each.type, ty.Maybe)] or places


def _place_of(piece: fitting.Fitted) -> ex.Constant | None:
    own = (piece.gains.get(each) for each in _places(piece.kind))
    return next(filter(None, chain(own, (_place_of(member) for _, member in piece.members))), None)


def _standing(kind: Kind, node: games.Force) -> list[lines.Setting]:
    """`at` gives its one space or point."""
    if not node.place:
        return []
    if len(places := _places(kind)) != 1:
        message = f"{with_article(kind.name).capitalize()} has {'several places' if places else 'no place'}."
        raise Problem("bad-force", message, node.place.span, "Name the attribute after `with`.")
    return [lines.Setting(node.place.span, terms.Name(node.place.span, places[0].name), node.place)]


def _given(node: games.Force, attribute: ex.Attribute) -> list[lines.Setting]:
    return _given_by([each for each in node.fittings if isinstance(each, lines.Setting)], attribute)


def _given_by(nodes: Sequence[lines.Setting], attribute: ex.Attribute) -> list[lines.Setting]:
    return [each for each in nodes if each.name.key == terms.name_key(attribute.name)]
