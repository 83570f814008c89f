"""Checks together all the lines about one action, event or value, since exceptions use the names of their bans."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from attrs import Factory, define, evolve

from ruledsl.checker import precedence, secrets, statements
from ruledsl.checker.conversion import guard, narrow, required
from ruledsl.checker.expressions import outermost
from ruledsl.checker.quantities import rounding_step
from ruledsl.checker.rule_index import RuleIndex, RuleLine, Subject
from ruledsl.checker.scope import Scope
from ruledsl.checker.selections import EACH_ACTOR, each_actor, select
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Label, Problem
from ruledsl.english import with_article
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Event, Parameter
from ruledsl.model.walk import find, walk
from ruledsl.syntax import lines, terms


def with_actor(scope: Scope, action: Event, node: lines.Actions) -> tuple[Scope, ex.Expression | None]:
    """In `any action by ship`, `ship` is the action's first argument, and the others have no names.

    Also gives the test that it is a ship.
    """
    if not isinstance(node, lines.AnyAction):
        return scope, None
    kind, actor = scope.symbols.kind(node.kind).name, action.parameters[0].variable
    # The line is about that kind, however much narrower this one action's argument is.
    type = ty.Piece((kind,))
    scope = evolve(scope, locals={key: each for key, each in scope.locals.items() if not _is_argument(each, action)})
    if narrow(scope, actor, (kind,)) is actor:
        return scope.bind(kind, evolve(actor, type=type)), None
    narrowed = ex.Narrow(ty.Maybe(type), actor)
    test = ex.Present(ty.YES_NO, narrowed)
    return scope.bind(kind, narrowed).assuming(test), test


def _is_argument(meaning: ex.Expression | None, action: Event) -> bool:
    return isinstance(meaning, ex.Variable) and any(each.name == meaning.name for each in action.parameters)


@define
class CaseChecker:
    """`checked` has the case that each line of a rule became, for the book."""

    rule_index: RuleIndex
    checked: dict[int, cs.Case] = Factory(dict)
    _secrets: list[cs.Case] = Factory(list)

    @property
    def symbols(self) -> Symbols:
        return self.rule_index.symbols

    def cases(
        self, subject: Subject, scope: Scope, type: ty.Type | None = None, given: Sequence[cs.Case] = ()
    ) -> tuple[cs.Case, ...]:
        """The subject's cases, after those `given`. `type` is a value's."""
        found = self.rule_index.by_subject.get(subject, [])
        rules = {line.rule for line in found}
        done: dict[int, tuple[cs.Case, Scope]] = {}
        for index, line in sorted(enumerate(found), key=lambda pair: self.rule_index.strength[pair[1].rule]):
            with self.symbols.report.recover():
                below = precedence.reachable({line.rule}, self.rule_index.overrides, rules)
                if any(other.rule in below and at not in done for at, other in enumerate(found)):
                    raise AlreadyReported
                losers = [done[at] for at, other in enumerate(found) if other.rule in below] if below else []
                done[index] = self._case(line, subject, scope, type, losers)
                self.checked.setdefault(id(line.node), done[index][0])
        cases = [*given, *(done[index][0] for index in sorted(done))]
        if subject[0] == "when":
            cases = precedence.in_running_order(self.symbols, [_with_local_afters(case, cases) for case in cases])
        return precedence.with_winners(cases, self.rule_index.overrides)

    def _case(
        self, line: RuleLine, subject: Subject, scope: Scope, type: ty.Type | None, losers: list[tuple[cs.Case, Scope]]
    ) -> tuple[cs.Case, Scope]:
        """The checked line, and the names that its exceptions inherit."""
        node, is_actor, over = line.node, None, None
        if losers and not (isinstance(node, lines.Forbid) and node.selection):
            scope = _inheriting(scope, [inner for _, inner in losers], node)
        if isinstance(node, lines.Forbid | lines.Allow):
            action = self.symbols.events[subject[1]]
            if isinstance(node.actions, lines.AnyAction) and isinstance(action.parameters[0].type, ty.Several):
                return self._of_each_actor(line.rule, node, action, scope, [case for case, _ in losers])
            scope, is_actor = with_actor(scope, action, node.actions)
        if isinstance(node, lines.Forbid) and node.selection:
            over, scope = select(scope, node.selection, named=True)
        test = ex.joined("and", is_actor, guard(scope, node.condition))
        each = None
        if inherited := _range_of(test, over, [case for case, _ in losers], node):
            over, each = inherited, inherited.variable
        outcome = self._outcome(node, scope.assuming(test), type, over)
        return cs.Case(line.rule, test, outcome, node.span, each), scope

    def _of_each_actor(
        self, rule: str, node: lines.Forbid | lines.Allow, action: Event, scope: Scope, losers: Sequence[cs.Case]
    ) -> tuple[cs.Case, Scope]:
        """`any action by ship`, for an action that several take together: it is weighed for each ship among them."""
        assert isinstance(node.actions, lines.AnyAction)
        over = each_actor(action.parameters[0].variable)
        each = over.variable
        scope = evolve(scope, locals={key: own for key, own in scope.locals.items() if not _is_argument(own, action)})
        scope, is_actor = with_actor(scope, evolve(action, parameters=(Parameter(each),)), node.actions)
        if isinstance(node, lines.Forbid) and node.selection:
            others, inner = select(scope, node.selection, named=True)
            test = ex.joined("and", is_actor, ex.Quantified(ty.YES_NO, "some", others, guard(inner, node.condition)))
        else:
            test = ex.joined("and", is_actor, guard(scope, node.condition))
        is_ranging = all(case.each == each for case in losers)
        if isinstance(node, lines.Forbid):
            if is_ranging:
                return cs.Case(rule, test, cs.Forbid(over), node.span, each), scope
            return cs.Case(rule, ex.Quantified(ty.YES_NO, "some", over, test), cs.Forbid(), node.span), scope
        if is_ranging:
            return cs.Case(rule, test, cs.Allow(), node.span, each), scope
        return cs.Case(rule, test and ex.Quantified(ty.YES_NO, "every", over, test), cs.Allow(), node.span), scope

    def _outcome(self, node: lines.Clause, scope: Scope, type: ty.Type | None, over: ex.Query | None) -> cs.Outcome:
        match node:
            case lines.Forbid():
                return cs.Forbid(over)
            case lines.Allow():
                return cs.Allow()
            case lines.Stop():
                return cs.Stop()
            case lines.Must():
                return cs.Must()
            case lines.Cancel():
                return cs.Cancel()
            case lines.When():
                return cs.React(
                    statements.body(scope.after_steps(), node.body),
                    tuple(self._earlier(node, name) for name in node.after),
                )
            case lines.Adjust():
                assert type
                return _adjustment(scope, node, type)
            case lines.Hide():
                raise AssertionError("a `hide` line has no subject")
        assert_never(node)

    def _earlier(self, node: lines.When, name: terms.Name) -> str:
        rule = self.rule_index.rule_named(name)
        if self.rule_index.is_unrelated(rule, self.rule_index.subjects[id(node)]):
            hint = "`after` names another rule that reacts to the same event."
            raise Problem("idle-override", f"`{rule}` reacts to nothing that this line does.", name.span, hint)
        return rule

    def clause(self, node: lines.Clause) -> cs.Clause | None:
        """A line as the book prints it. One about `any action by` is typed for that kind, not for one action."""
        if isinstance(node, lines.Hide):
            secret = secrets.secret(self.symbols, self.rule_index.hiding[id(node)], node, self._secrets[:1])
            self._secrets.append(secret)
            return cs.Clause((), secret)
        case, actor = self.checked.get(id(node)), None
        subjects = tuple(name for _, name in self.rule_index.subjects.get(id(node), ()))
        if isinstance(node, lines.Forbid | lines.Allow) and isinstance(node.actions, lines.AnyAction):
            kind = self.symbols.kind(node.actions.kind).name
            if not subjects:
                hint = "This covers each action whose first argument can be one."
                raise Problem("idle-override", f"No action is taken by {with_article(kind)}.", node.actions.span, hint)
            actor, over = ex.Variable(ty.Piece((kind,)), kind), None
            scope = outermost(self.symbols).bind(kind, actor)
            if case and case.each and case.each.name == EACH_ACTOR:
                case = evolve(case, each=None)
            if case and case.each:
                case = evolve(case, each=(each := ex.Variable(case.each.type, case.each.noun or case.each.name)))
                scope = scope.bind(each.name, each)
            if isinstance(node, lines.Forbid) and node.selection:
                over, scope = select(outermost(self.symbols).bind(kind, actor), node.selection, named=True)
            outcome = cs.Forbid(over) if isinstance(node, lines.Forbid) else cs.Allow()
            case = evolve(case, condition=guard(scope, node.condition), outcome=outcome) if case else None
        return cs.Clause(subjects, case, actor) if case else None


def _inheriting(scope: Scope, losers: Sequence[Scope], node: lines.Clause) -> Scope:
    """An exception has the names of the lines that it overrides, and the arguments of any action that it names."""
    names = {key: meaning for inner in losers for key, meaning in inner.locals.items()}
    if not isinstance(node, lines.Forbid | lines.Allow) or isinstance(node.actions, lines.AnyAction):
        return evolve(scope, locals=names)
    for name in find(node.condition, terms.Name):
        argument, inherited = (find(among.get(name.key), ex.Variable) for among in (scope.locals, names))
        if argument and inherited and argument[0].name != inherited[0].name:
            message = f"`{name.text}` could be the action's argument, or what the overridden ban calls so."
            raise Problem("two-readings", message, name.span, "Give one of them another name.")
    return evolve(scope, locals={**scope.locals, **names})


def _with_local_afters(case: cs.Case, cases: Sequence[cs.Case]) -> cs.Case:
    """A line that reacts to several events waits, at each, for those of its `after` rules that react there too."""
    if not isinstance(case.outcome, cs.React):
        return case
    after = tuple(rule for rule in case.outcome.after if any(other.rule == rule for other in cases))
    return evolve(case, outcome=evolve(case.outcome, after=after))


def _range_of(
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
        if ranged and not own and over != ranged and isinstance(node, lines.Forbid):
            message = f"The bans that this overrides range over different things as `{ranged.variable.name}`."
            hint = "Give this ban its own `for each`."
            raise Problem("two-readings", message, node.span, hint, Label(case.span, "one of them"))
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
