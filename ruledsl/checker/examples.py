"""Checks examples: a position, some actions, and what to expect of them."""

from __future__ import annotations

from typing import assert_never

from attrs import Factory, define, evolve

from ruledsl import limits
from ruledsl.checker import changes, maps, odds, wording
from ruledsl.checker.calls import paired
from ruledsl.checker.conversion import condition, constant
from ruledsl.checker.expressions import outermost
from ruledsl.checker.rule_index import actions_named
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols, member_of
from ruledsl.diagnostics import AlreadyReported, Problem, Span, suggestion
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import fold
from ruledsl.model.ruleset import Parameter
from ruledsl.model.scenarios import Scenario
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines, terms


@define
class Examples:
    """Checks examples in order, since one may start from another above it."""

    symbols: Symbols
    _scripts: dict[str, _Script] = Factory(dict)

    def check(self, node: dc.Example, *, inherited: bool = False) -> ck.Example:
        key = terms.name_key(node.title.text)
        if key in self._scripts:
            raise Problem("duplicate-name", "Another example has this title.", node.title.span, "Give it its own.")
        script = _Script(node.title.text, self._on_its_map(node))
        if node.base:
            with self.symbols.declaring(node.title.text):
                base = self._base(node.base)
            script = _Script(node.title.text, base.scope, list(base.steps), list(base.spans), base.chain + 1)
        for name, kind in node.pieces:
            script.scope = script.scope.bind(name.text, ex.Variable(ty.Piece((kind,)), name.text))
        own = len(script.steps)
        script.read(node, inherited=inherited)
        notes = wording.notes(self.symbols, node.notes)
        example = ck.Example(node.title.text, tuple(script.steps), tuple(script.spans), notes)
        example = evolve(example, map=script.scope.map.title if script.scope.map else None)
        if node.form != "example":
            example = odds.question(script.scope, node, example, own)
        self._scripts[key] = evolve(script, steps=list(example.steps), spans=list(example.spans))
        return example

    def _on_its_map(self, node: dc.Example) -> Scope:
        """The first map, unless it is given another. The pieces of that map, and of its scenario, have their names."""
        symbols, given = self.symbols, node.body[0] if node.body and not node.base else None
        map, forces = next(iter(symbols.maps or ()), None), tuple[ck.Place, ...]()
        if isinstance(given, lines.GivenMap):
            map = maps.titled(symbols, given.title)
        if isinstance(given, lines.GivenScenario):
            scenario = _scenario(symbols, given.title)
            map, forces = (
                next((each for each in symbols.maps or () if each.title == scenario.map), None),
                scenario.pieces,
            )
        scope = evolve(outermost(symbols), map=map)
        for piece in (*(map.pieces if map else ()), *forces) if not node.pieces else ():
            scope = scope.bind(piece.piece, ex.Variable(ty.Piece((piece.kind,)), piece.piece))
        return scope

    def _base(self, title: terms.Text) -> _Script:
        key = terms.name_key(title.text)
        if key in self._scripts and self._scripts[key].chain >= limits.CHAIN:
            message = f"More than {limits.CHAIN} examples follow on from each other here."
            raise Problem("too-large", message, title.span, "Start this one afresh, with its own `given` lines.")
        if key in self._scripts:
            return self._scripts[key]
        if key in self.symbols.broken:
            raise AlreadyReported
        hint = suggestion(title.text, [each.title for each in self._scripts.values()], "It must come before this one.")
        raise Problem("unknown-name", f"No example above is called `{title.text}`.", title.span, hint)


@define
class _Script:
    title: str
    scope: Scope
    steps: list[ck.Step] = Factory(list)
    spans: list[Span] = Factory(list)
    chain: int = 1

    def read(self, example: dc.Example, *, inherited: bool) -> None:
        """Where a variant has given a fact a formula, the formula answers in its base's examples too."""
        for index, node in enumerate(example.body):
            if isinstance(node, lines.GivenMap) and not index and not example.base:
                continue
            if inherited and isinstance(node, lines.GivenValue) and self._formula(node.target):
                continue
            if isinstance(node, lines.GivenPiece) and not (
                index and isinstance(example.body[index - 1], lines.GivenPiece)
            ):
                self._introduce(example.body[index:])
            if isinstance(node, lines.OddsStep) and example.form != "example":
                continue
            with self.scope.symbols.report.recover():
                if isinstance(node, lines.Do) and node.follows and example.form == "example":
                    raise Problem("misplaced", "This line belongs to odds.", node.span, "Leave out `then`.")
                self.steps.append(self._step(node, example.body[:index]))
                self.spans.append(node.span)

    def _introduce(self, nodes: tuple[lines.Step, ...]) -> None:
        """Pieces that are given one after another may refer to each other in any order."""
        for node in nodes:
            if not isinstance(node, lines.GivenPiece):
                return
            variable = None
            with self.scope.symbols.report.recover():
                variable = self.scope.fresh(node.name, ty.Piece((changes.concrete_kind(self.scope, node.kind).name,)))
            self.scope = self.scope.bind(node.name.text, variable)

    def _formula(self, target: terms.Expression) -> bool:
        (name, _), symbols = terms.called(target), self.scope.symbols
        value = symbols.values.get(symbols.cited.get(name, "value") or "") if name else None
        return bool(value and value.answers)

    def _constant(self, node: terms.Expression, type: ty.Type) -> ex.Constant:
        if isinstance(node, terms.Text) and isinstance(ty.present(type), ty.Piece):
            return ex.Constant(type, node.text)  # the id of a piece that a rule has created
        if isinstance(type, ty.Route) and (board := self.scope.symbols.board):
            if isinstance(node, terms.Listing):
                return ex.Constant(type, tuple(self._constant(each, board.space).value for each in node.items))
            return ex.Constant(type, self._constant(node, board.space).value)
        if isinstance(type, ty.Several) and isinstance(type.item, ty.Piece):
            items = node.items if isinstance(node, terms.Listing) else (node,)
            return ex.Constant(type, tuple(self._constant(each, type.item).value for each in items))
        return constant(self.scope, node, type, pieces=True)

    def _arguments(
        self, name: str, parameters: tuple[Parameter, ...], call: terms.Expression
    ) -> tuple[ex.Constant, ...]:
        pairs = paired(name, parameters, call.arguments if isinstance(call, terms.Call) else (), call.span)
        found = (self._constant(node, parameter.type) if node else parameter.default for parameter, node in pairs)
        return tuple(argument for argument in found if argument)

    def _step(self, node: lines.Step, above: tuple[lines.Step, ...]) -> ck.Step:
        scope, symbols = self.scope, self.scope.symbols
        if isinstance(node, lines.ExpectRefusal | lines.ExpectQuestion) and not (
            above and isinstance(above[-1], lines.Do)
        ):
            raise Problem("misplaced", "This must come straight after a `do`.", node.span, "Move it up.")
        match node:
            case lines.GivenPiece():
                scope.local(node.name)
                kind = symbols.kind(node.kind)
                return ck.Place(
                    node.name.text, kind.name, changes.settings(scope, kind, node.settings, node, self._constant)
                )
            case lines.GivenValue():
                return self._given(node)
            case lines.GivenMoment():
                return self._moment(node)
            case lines.GivenScenario() if not self.steps and not above:
                title = _scenario(symbols, node.title).title
                return ck.Begin(title, self._faces(node.dice), tuple(map(self._literal, node.answers)))
            case lines.GivenMap() | lines.GivenScenario():
                hint = "Make it the first line, of an example that does not start `from` another."
                what = "map" if isinstance(node, lines.GivenMap) else "scenario"
                raise Problem("misplaced", f"The {what} is settled by now.", node.span, hint)
            case lines.Do():
                return self._do(node)
            case lines.Expect():
                test = condition(scope, node.condition)
                return ck.Expect(test, scope.variables_in(test))
            case lines.ExpectRefusal():
                categories = ("rule", "action", "reason")
                advice = "Name the rule that forbids it, or the action itself for its phase, limit or cost."
                return ck.ExpectRefusal(
                    tuple(
                        symbols.cited.get(name, *categories)
                        or symbols.unknown(name, "rule", symbols.cited.names(*categories), advice)
                        for name in node.rules
                    )
                )
            case lines.ExpectQuestion():
                if isinstance(node.subject, terms.Name) and (fact := symbols.cited.get(node.subject, "fact")):
                    return ck.ExpectQuestion(fact, is_fact=True)
                return ck.ExpectQuestion(str(self._literal(node.subject).value), is_fact=False)
            case lines.Rounds() | lines.Show() | lines.Vary():
                raise Problem(
                    "misplaced", "This line belongs to odds.", node.span, "Write `odds` in place of `example`."
                )
        assert_never(node)

    def _given(self, node: lines.GivenValue) -> ck.Step:
        symbols = self.scope.symbols
        name, _ = terms.called(node.target)
        if name and (found := symbols.cited.get(name, "fact")):
            fact = symbols.resolve(found, name.span, symbols.facts)
            arguments = self._arguments(found, fact.parameters, node.target) if name is not node.target else None
            return ck.Suppose(found, arguments, self._constant(node.value, fact.type))
        if self._formula(node.target):
            hint = "Leave this line out, or give what the formula is worked out from."
            raise Problem("not-stored", "A formula answers this fact.", node.target.span, hint)
        site, attribute = changes.place(self.scope, node.target)
        if isinstance(site, ex.Constant):
            return ck.EditTerrain(site, attribute, self._constant(node.value, attribute.type))
        piece, attribute = changes.own_place(self.scope, node.target, "`given` sets one piece's own attribute.")
        return ck.Edit(piece.name, attribute, self._constant(node.value, attribute.type))

    def _moment(self, node: lines.GivenMoment) -> ck.Step:
        symbols = self.scope.symbols
        if isinstance(node.moment, int):
            if node.moment < 1:
                raise Problem("out-of-range", "There is no turn 0.", node.span, "The first turn is turn 1.")
            return ck.SetClock("turn", node.moment)
        for part, members in (("phase", symbols.clock.phases), ("side", symbols.clock.sides)):
            if member := member_of(ty.Enumeration(part, members), node.moment):
                return ck.SetClock(part, member)
        advice = "To bring in a piece, write `given name: kind`. To answer a fact, write `given fact = yes`."
        symbols.unknown(node.moment, "phase or side", [*symbols.clock.phases, *symbols.clock.sides], advice)

    def _do(self, node: lines.Do) -> ck.Do:
        name, _ = terms.called(node.call)
        if not name:
            raise Problem("wrong-sort", "`do` takes an action.", node.call.span, "To change a piece, use `given`.")
        if self.scope.symbols.cited.get(name, "event"):
            raise Problem(
                "wrong-sort",
                f"`{name.text}` is an event, which no player can do.",
                name.span,
                "Do an action that leads to it.",
            )
        if not 1 <= node.times <= limits.TIMES:
            raise Problem(
                "out-of-range", "An action cannot be done so many times.", node.span, f"Use 1 to {limits.TIMES}."
            )
        (action,) = actions_named(self.scope.symbols, (name,))
        faces, arguments = self._faces(node.dice), self._arguments(action.name, action.parameters, node.call)
        return ck.Do(action.name, arguments, node.times, faces, tuple(map(self._literal, node.answers)))

    def _faces(self, dice: tuple[terms.Expression, ...]) -> tuple[int | str, ...]:
        faces = []
        for face in dice:
            shown = self._literal(face)
            if not isinstance(shown.value, int | str) or not (
                shown.type == ty.WHOLE or isinstance(shown.type, ty.Enumeration)
            ):
                raise Problem("bad-dice", "No die shows this.", face.span, "List what each die shows: `rolling 4, 6`.")
            faces.append(shown.value)
        return tuple(faces)

    def _literal(self, node: terms.Expression) -> ex.Constant:
        """A die's face or an answer. Only the run shows what it is for, so it is read without a type."""
        scope, symbols = self.scope, self.scope.symbols
        if isinstance(node, terms.Name) and not scope.local(node):
            spellings = [member for _, member in symbols.members(node)]
            if word := symbols.options.get(node.key) or next(iter(spellings), None):
                return ex.Constant(ty.Enumeration("answer", (word,)), word)
        if isinstance(node, terms.Text):
            return ex.Constant(ty.Enumeration("answer", (node.text,)), node.text)
        could_be_hex = symbols.board and (not isinstance(node, terms.Quantity) or len(node.digits) == 4)
        folded = fold(scope.check(node, ty.Space() if could_be_hex else None), symbols.values, pieces=True)
        if not folded:
            raise Problem("not-constant", "This must be a plain name or number.", node.span, "Write the answer itself.")
        return folded


def _scenario(symbols: Symbols, title: terms.Text) -> Scenario:
    name = terms.Name(title.span, title.text)
    if not (found := symbols.cited.get(name, "scenario")):
        symbols.unknown(name, "scenario", symbols.scenarios, f'Declare it: `scenario "{title.text}":`.')
    return symbols.scenarios[found]
