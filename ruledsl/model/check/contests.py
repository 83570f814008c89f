"""Sorts the lines of all rules by what they are about, and checks those of one subject together.

    rule lobbing overrides blind throw:
      allow throw grenade if thrower is veteran

is a line about the subject ("ban", "throw grenade"), where it meets the `forbid` of `blind throw`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import Factory, define, evolve, frozen

from ruledsl.diagnostics import AlreadyReported, Label, Problem
from ruledsl.english import with_article
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.check import precedence, statements
from ruledsl.model.check.conversion import guard, narrow, required
from ruledsl.model.check.expressions import check_period, outermost
from ruledsl.model.check.quantities import rounding_step
from ruledsl.model.check.scope import Scope
from ruledsl.model.check.selections import select
from ruledsl.model.check.symbols import Symbols, member_of
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.model.walk import walk
from ruledsl.syntax import lines, terms

Subject = tuple[str, str]  # `ban`, `duty`, `when` or `value`, and a name


@frozen
class _Line:
    rule: str
    node: lines.Clause


def actions_named(symbols: Symbols, node: lines.Actions) -> list[Event]:
    if isinstance(node, lines.AnyAction):
        kind = symbols.kind(node.kind).name
        return [
            event
            for event in symbols.events.values()
            if event.is_action and event.parameters and not event.advances
            if isinstance(actor := event.parameters[0].type, ty.Piece) and symbols.kinds.overlap(actor.kinds, (kind,))
        ]
    actions = []
    for name in node:
        if not (found := symbols.cited.get(name, "action")):
            advice = "Only what a player does can be forbidden. To stop an event, override its reactions."
            symbols.unknown(name, "action", symbols.cited.names("action"), advice)
        if found == END_PHASE:
            check_period(symbols, "phase", name)
        actions.append(symbols.settle(found, name.span, symbols.events))
    return actions


def with_actor(scope: Scope, action: Event, node: lines.Actions) -> tuple[Scope, ex.Expression | None]:
    """In `any action by unit`, `unit` is the action's first argument. Also gives the test that it is one."""
    if not isinstance(node, lines.AnyAction):
        return scope, None
    kind, actor = scope.symbols.kind(node.kind).name, action.parameters[0].variable
    narrowed = narrow(scope, actor, (kind,))
    scope = scope.bind(kind, narrowed)
    return (scope, None) if narrowed is actor else (scope.assuming(test := ex.Present(ty.YES_NO, narrowed)), test)


@define
class Contests:
    """`overrides` has every rule and track. `checked` has the case that each line of a rule became, for the book."""

    symbols: Symbols
    overrides: dict[str, tuple[str, ...]] = Factory(dict)
    checked: dict[int, cs.Case] = Factory(dict)
    subjects: dict[int, list[Subject]] = Factory(dict)
    _lines: dict[Subject, list[_Line]] = Factory(dict)
    _of_rule: dict[str, list[Subject]] = Factory(dict)
    _strength: dict[str, int] = Factory(dict)

    def has(self, subject: Subject) -> bool:
        return subject in self._lines

    def sort(self, rules: Sequence[lines.Rule], tracks: dict[str, str]) -> None:
        """Files every line under its subjects. `tracks` gives each track's event."""
        symbols = self.symbols
        for track, event in tracks.items():
            self.overrides[track], self._of_rule[track] = (), [("when", event)]
        by_name = {rule.name.text: rule for rule in rules}
        for rule in rules:
            self.overrides[rule.name.text] = ()
            with symbols.report.recover():
                self.overrides[rule.name.text] = tuple(dict.fromkeys(map(self._rule_named, rule.overrides)))
        order = None
        with symbols.report.recover():
            order = precedence.weakest_first(symbols, self.overrides, "overrides")
        if order is None:
            self.overrides = dict.fromkeys(self.overrides, ())
        self._strength = {name: position for position, name in enumerate(order or self.overrides)}
        for name in self._strength:
            if name in by_name:
                self._file(by_name[name])
        printed = {rule.name.text: position for position, rule in enumerate(rules)}
        for found in self._lines.values():
            found.sort(key=lambda line: printed[line.rule])

    def _rule_named(self, name: terms.Name) -> str:
        if found := self.symbols.cited.get(name, "rule", "track"):
            return found
        advice = "Only a rule or a track can be overridden. A value's own `=` gives way to any rule."
        self.symbols.unknown(name, "rule", self.symbols.cited.names("rule", "track"), advice)

    def _file(self, rule: lines.Rule) -> None:
        name = rule.name.text
        own = self._of_rule[name] = []
        complete = len(self.overrides[name]) == len(set(rule.overrides))
        for node in rule.body:
            with self.symbols.report.recover():
                self.subjects[id(node)] = list(dict.fromkeys(self._subjects(rule, node)))
                for subject in self.subjects[id(node)]:
                    self._lines.setdefault(subject, []).append(_Line(name, node))
                    own.append(subject)
            complete &= id(node) in self.subjects
        if not complete:
            del self._of_rule[name]
        for written, loser in zip(dict.fromkeys(rule.overrides), self.overrides[name], strict=False):
            if complete and loser in self._of_rule and not set(own) & set(self._of_rule[loser]):
                message = f"`{name}` and `{loser}` are not about the same action, event or value."
                hint = "An exception has a line about the same thing as the rule that it overrides."
                self.symbols.report.error("idle-override", message, written.span, hint)

    def _subjects(self, rule: lines.Rule, node: lines.Clause) -> Iterator[Subject]:
        symbols = self.symbols
        if isinstance(node, lines.Allow | lines.Cancel) and not rule.overrides:
            hint = f"Name the rule that it lifts: `rule {rule.name.text} overrides ...:`."
            raise Problem("idle-override", "This line lifts nothing, since its rule overrides none.", node.span, hint)
        match node:
            case lines.Forbid() | lines.Allow():
                yield from (("ban", action.name) for action in actions_named(symbols, node.actions))
            case lines.Must():
                yield "duty", actions_named(symbols, (node.action,))[0].name
            case lines.Cancel():
                for loser in self.overrides[rule.name.text]:
                    yield from self._of_rule.get(loser, ())
            case lines.When():
                yield from (("when", self._event(trigger)) for trigger in node.triggers)
            case lines.Adjust():
                if not (value := symbols.cited.get(node.value, "value")):
                    advice = "A rule adjusts a `value`. To change a piece, write `when some event -> ...`."
                    symbols.unknown(node.value, "value", symbols.cited.names("value"), advice)
                yield "value", value

    def _event(self, trigger: terms.Name | lines.Moment) -> str:
        symbols = self.symbols
        if isinstance(trigger, terms.Name):
            found = symbols.cited.get(trigger, "event", "action")
            if found in (END_TURN, END_PHASE):
                hint = f"Write `when {found.split()[1]} ends`."
                raise Problem("wrong-sort", "Rules react to the clock itself.", trigger.span, hint)
            if not found:
                advice = "Declare it with `event`, or use a moment such as `turn ends`."
                symbols.unknown(trigger, "event", symbols.cited.names("event", "action"), advice)
            return found
        if isinstance(trigger.stage, terms.Name) and trigger.stage.key not in (
            "phase",
            "turn",
            "side's turn",
        ):
            check_period(symbols, "phase", trigger)
            if not (stage := member_of(symbols.enumerations["phase"], trigger.stage)):
                symbols.unknown(trigger.stage, "phase", symbols.clock.phases, "Use one from the `turn:` line.")
        else:
            stage = trigger.stage if isinstance(trigger.stage, str) else trigger.stage.key
            check_period(symbols, stage, trigger)
        name = f"{stage} {trigger.edge}"
        symbols.events.setdefault(name, Event(name))
        return name

    def cases(
        self, subject: Subject, scope: Scope, type: ty.Type | None = None, given: Sequence[cs.Case] = ()
    ) -> tuple[cs.Case, ...]:
        """The subject's cases, after those `given`. `type` is a value's."""
        found = self._lines.get(subject, [])
        rules = {line.rule for line in found}
        done: dict[int, tuple[cs.Case, Scope]] = {}
        for index, line in sorted(enumerate(found), key=lambda pair: self._strength[pair[1].rule]):
            with self.symbols.report.recover():
                below = precedence.reachable(line.rule, self.overrides, rules)
                if any(other.rule in below and at not in done for at, other in enumerate(found)):
                    raise AlreadyReported
                losers = [done[at] for at, other in enumerate(found) if other.rule in below] if below else []
                done[index] = self._case(line, subject, scope, type, losers)
                self.checked.setdefault(id(line.node), done[index][0])
        cases = [*given, *(done[index][0] for index in sorted(done))]
        if subject[0] == "when":
            cases = self._ordered(cases, subject[1], len(done) == len(found))
        return precedence.with_winners(cases, self.overrides)

    def _ordered(self, cases: list[cs.Case], event: str, complete: bool) -> list[cs.Case]:
        rules = {case.rule for case in cases}
        for case in cases:
            for earlier in case.outcome.after if isinstance(case.outcome, cs.React) else ():
                if earlier not in rules and not complete:
                    raise AlreadyReported
                if earlier not in rules:
                    hint = "`after` names another rule that reacts to the same event."
                    raise Problem("idle-override", f"`{earlier}` does not react to `{event}`.", case.span, hint)
        return precedence.in_running_order(self.symbols, cases)

    def _case(
        self,
        line: _Line,
        subject: Subject,
        scope: Scope,
        type: ty.Type | None,
        losers: list[tuple[cs.Case, Scope]],
    ) -> tuple[cs.Case, Scope]:
        """The checked line, and the names that its exceptions inherit."""
        node, is_actor, over = line.node, None, None
        if losers and not (isinstance(node, lines.Forbid) and node.selection):
            scope = evolve(scope, locals={key: meaning for _, inner in losers for key, meaning in inner.locals.items()})
        if isinstance(node, lines.Forbid | lines.Allow):
            scope, is_actor = with_actor(scope, self.symbols.events[subject[1]], node.actions)
        if isinstance(node, lines.Forbid) and node.selection:
            over, scope = select(scope, node.selection, named=True)
        test = ex.joined("and", is_actor, guard(scope, node.condition))
        each = None
        if inherited := _ranging(test, over, [case for case, _ in losers], node):
            over, each = inherited, inherited.variable
        outcome = self._outcome(node, scope.assuming(test), type, over)
        return cs.Case(line.rule, test, outcome, node.span, each), scope

    def _outcome(self, node: lines.Clause, scope: Scope, type: ty.Type | None, over: ex.Query | None) -> cs.Outcome:
        match node:
            case lines.Forbid():
                return cs.Forbid(over)
            case lines.Allow():
                return cs.Allow()
            case lines.Must():
                return cs.Must()
            case lines.Cancel():
                return cs.Cancel()
            case lines.When():
                return cs.React(statements.body(scope, node.body), tuple(map(self._rule_named, node.after)))
        assert type
        return _adjustment(scope, node, type)

    def clause(self, node: lines.Clause) -> cs.Clause | None:
        """A line as the book tells it. One about `any action by` is told of that kind, and of no action."""
        case, actor = self.checked.get(id(node)), None
        subjects = tuple(name for _, name in self.subjects.get(id(node), ()))
        if isinstance(node, lines.Forbid | lines.Allow) and isinstance(node.actions, lines.AnyAction):
            kind = self.symbols.kind(node.actions.kind).name
            if not subjects:
                hint = "This covers each action whose first argument can be one."
                raise Problem("idle-override", f"No action is taken by {with_article(kind)}.", node.actions.span, hint)
            actor, over = ex.Variable(ty.Piece((kind,)), kind), None
            scope = outermost(self.symbols).bind(kind, actor)
            if case and case.each:
                scope = scope.bind(case.each.name, case.each)
            if isinstance(node, lines.Forbid) and node.selection:
                over, scope = select(outermost(self.symbols).bind(kind, actor), node.selection, named=True)
            outcome = cs.Forbid(over) if isinstance(node, lines.Forbid) else cs.Allow()
            case = evolve(case, condition=guard(scope, node.condition), outcome=outcome) if case else None
        return cs.Clause(subjects, case, actor) if case else None


def _ranging(
    test: ex.Expression | None, own: ex.Query | None, losers: Sequence[cs.Case], node: lines.Clause
) -> ex.Query | None:
    """The line's own range, or that of the overridden ban whose variable it uses. All that it beats must share it."""
    bans = [(case, case.outcome.over) for case in losers if isinstance(case.outcome, cs.Forbid)]
    used = [part for part in walk(test) if isinstance(part, ex.Variable)] if any(over for _, over in bans) else []
    ranged = own or next((over for _, over in bans if over and over.variable in used), None)
    for case, over in bans:
        if ranged and (not over or over.variable != ranged.variable):
            message = f"This uses `{ranged.variable.name}`, but also overrides a ban that has no such `for each`."
            hint = "Write a separate exception for each of the two bans."
            raise Problem("idle-override", message, node.span, hint, Label(case.span, "this ban"))
    return ranged


def _adjustment(scope: Scope, node: lines.Adjust, type: ty.Type) -> cs.Adjust:
    if node.operator != "=" and not isinstance(type, ty.Number):
        what = "may be absent" if isinstance(type, ty.Maybe) else f"is {ty.describe(type)}"
        raise Problem("wrong-type", f"`{node.value.text}` {what}, so it can only be set.", node.span, "Use `=`.")
    if cs.STAGES[node.operator] == "round":
        assert isinstance(type, ty.Number)
        return cs.Adjust(node.operator, rounding_step(scope, node.operand, type, node.span))
    assert node.operand
    return cs.Adjust(node.operator, required(scope, node.operand, ty.FRACTION if node.operator == "*=" else type))
