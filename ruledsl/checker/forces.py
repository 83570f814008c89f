"""Checks a scenario's forces: `red has 2 frigates at 0705`, `on turn 3 blue gains sloop at 0101`."""

from __future__ import annotations

from collections import Counter
from functools import partial

from attrs import Factory, define

from ruledsl import limits
from ruledsl.checker import changes
from ruledsl.checker.conversion import constant
from ruledsl.checker.periods import check_period
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols, member_of
from ruledsl.diagnostics import Problem
from ruledsl.english import quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.examples import Place
from ruledsl.model.ruleset import Kind
from ruledsl.model.scenarios import Force, Scenario
from ruledsl.syntax import games, lines, terms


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
    forces: list[Force] = Factory(list)
    pieces: list[Place] = Factory(list)
    arrivals: list[tuple[int, st.Body]] = Factory(list)
    _numbers: Counter[str] = Factory(Counter)
    _sides: dict[str, str | None] = Factory(dict)

    def __attrs_post_init__(self) -> None:
        for piece in self.scope.map.pieces if self.scope.map else ():
            self.scope = self.scope.bind(piece.piece, ex.Variable(ty.Piece((piece.kind,)), piece.piece))

    def read(self, line: games.Deployment) -> None:
        symbols, scenario = self.scope.symbols, self.scenario
        side = side_named(symbols, line.side) if line.side else None
        if side and line.side and side not in (scenario.sides or (side,)):
            raise Problem("bad-force", f"`{side}` is not in this scenario.", line.side.span, "Add it to its `sides`.")
        if line.turn is not None and not 1 <= line.turn <= (scenario.length or line.turn):
            hint = f"The turns run from 1 to {scenario.length}." if scenario.length else "The first turn is turn 1."
            raise Problem("out-of-range", f"This scenario has no turn {line.turn}.", line.span, hint)
        for node in line.body:
            with symbols.report.recover(), symbols.declaring(*([node.called.text] if node.called else [])):
                self._add(node, side, line.turn)

    def _add(self, node: games.Force, side: str | None, turn: int | None) -> None:
        kind, count = self._kind(node.kind), 1 if node.count is None else node.count
        if not 0 < count <= limits.FORCES - sum(each.count for each in self.forces):
            hint = f"A scenario has from 1 to {limits.FORCES:,} pieces."
            raise Problem("out-of-range", "There cannot be so many of these.", node.span, hint)
        if node.called and (count > 1 or turn):
            hint = "Only one piece, which is there from the start, can have a name of its own."
            raise Problem("bad-force", "This cannot be named.", node.called.span, hint)
        implied = [*self._standing(kind, node), *self._belonging(kind, node, side)]
        for each in node.fittings if turn else ():
            if isinstance(each.value, terms.Name) and self.scope.local(each.value):
                hint = "Let a rule set this when the turn starts."
                raise Problem("bad-force", "What arrives later cannot refer to a piece.", each.value.span, hint)
        value = partial(constant, self.scope, pieces=True)
        settings = changes.settings(self.scope, kind, [*implied, *node.fittings], node, value)
        name, place = node.called.text if node.called else None, settings[0][1] if node.place else None
        self.forces.append(Force(turn, side, count, kind.name, name, place, settings[len(implied) :]))
        if turn:
            self.arrivals.append((turn, self._arriving(kind, side, count, settings)))
            return
        for _ in range(count):
            self._numbers[kind.name] += not name
            id = node.called or terms.Name(node.span, f"{kind.name} {self._numbers[kind.name]}")
            self.scope = self.scope.bind(id.text, self.scope.fresh(id, ty.Piece((kind.name,))))
            self.pieces.append(Place(id.text, kind.name, settings))
            self._sides[id.text] = side

    def _kind(self, name: terms.Name) -> Kind:
        return changes.concrete_kind(self.scope, self.scope.symbols.singular(name))

    def _standing(self, kind: Kind, node: games.Force) -> list[lines.Setting]:
        """`at` gives its one space or point. One that must be given comes before those that are optional."""
        if not node.place:
            return []
        places = [each for each in kind.attributes if isinstance(ty.present(each.type), ty.Space | ty.Point)]
        places = [each for each in places if not isinstance(each.type, ty.Maybe)] or places
        if len(places) != 1:
            message = f"{with_article(kind.name).capitalize()} has {'several places' if places else 'no place'}."
            raise Problem("bad-force", message, node.place.span, "Name the attribute after `with`.")
        return [lines.Setting(node.place.span, terms.Name(node.place.span, places[0].name), node.place)]

    def _belonging(self, kind: Kind, node: games.Force, side: str | None) -> list[lines.Setting]:
        """A piece holds its side, or else a piece that the side has exactly one of."""
        if not side:
            return []
        if not (link := self.scope.symbols.control.link(kind.name)):
            hint = f"Give `{kind.name}` the attribute `side: side`, or write `place` for a piece that is nobody's."
            raise Problem("bad-force", f"Nothing says whose {with_article(kind.name)} is.", node.kind.span, hint)
        name, holder = terms.Name(node.span, link.name), side
        if kinds := ty.kinds_in(link.type):
            if any(each.name == name for each in node.fittings):
                return []
            own = (each for each in self.pieces if self._sides[each.piece] == side)
            holders = [each.piece for each in own if self.scope.symbols.kinds.is_a(each.kind, kinds)]
            if len(holders) != 1:
                message = (
                    f"`{side}` has {len(holders) or 'no'} such piece{'s' * bool(holders)} to be its `{link.name}`."
                )
                hint = f"List one above, or say which: `with {link.name} = ...`."
                raise Problem("bad-force", message, node.span, hint)
            holder = holders[0]
        return [lines.Setting(node.span, name, terms.Name(node.span, holder))]

    def _arriving(
        self, kind: Kind, side: str | None, count: int, settings: tuple[tuple[ex.Attribute, ex.Constant], ...]
    ) -> st.Body:
        """Those that belong to a piece arrive only if their side still has one."""
        link = self.scope.symbols.control.link(kind.name) if side else None
        if not link or not ty.kinds_in(link.type):
            return (st.Repeat(ex.Constant(ty.WHOLE, count), None, (st.Create(kind.name, None, settings),)),)
        holder = ex.Variable(link.type, link.name)
        ((_, owner),) = self.scope.symbols.control.owners(holder)
        is_own = ex.Compare(ty.YES_NO, owner, "is", ex.Constant(ty.present(owner.type), side))
        first = ex.Apply(ty.Maybe(link.type), "first", (ex.Query(ty.Several(link.type), holder, None, is_own),))
        given = tuple((each, ex.Require(link.type, first) if each == link else value) for each, value in settings)
        create = st.Repeat(ex.Constant(ty.WHOLE, count), None, (st.Create(kind.name, None, given),))
        return (st.If(ex.Present(ty.YES_NO, first), (create,)),)
