"""Checks a body, line by line. A faulty line is reported, and the next is checked all the same."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count, islice, takewhile
from typing import assert_never

from attrs import evolve

from ruledsl import limits
from ruledsl.checker import attributes, changes, coverage, periods, piles, routes
from ruledsl.checker.calls import paired
from ruledsl.checker.conversion import condition, fitted, guard, require_present, required, within_range
from ruledsl.checker.expressions import one_of_them
from ruledsl.checker.scope import Scope
from ruledsl.checker.selections import select
from ruledsl.checker.symbols import Namespace
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.syntax import lines, terms


def body(scope: Scope, nodes: Sequence[lines.Statement]) -> st.Body:
    checked: list[st.Statement] = []
    index, nodes = 0, list(nodes)
    while index < len(nodes):
        nodes[index : index + 1] = _with_result_named(scope, nodes[index])
        node = nodes[index]
        following = takewhile(lambda line: isinstance(line, lines.Otherwise), islice(nodes, index + 1, None))
        others = [line for line in following if isinstance(line, lines.Otherwise)]
        others = others if isinstance(node, lines.Branch | lines.Pick | lines.Otherwise) else []
        index += 1 + len(others)
        statement = None
        with scope.symbols.report.recover():
            statement = _statement(scope, node, others)
        checked += [statement] if statement else []
        name = node.name if isinstance(node, lines.Let) else node.called if isinstance(node, lines.Create) else None
        if not statement and isinstance(node, lines.Assign) and isinstance(node.target, terms.Name):
            scope.symbols.broken.add(node.target.key)  # it may have been meant as a `let`
        if isinstance(statement, st.Let) and (ends := coverage.ends(scope, statement.value)):
            scope = evolve(scope, rolled={**scope.rolled, statement.variable: ends})
        if isinstance(statement, st.Let) and scope.is_present(statement.value):
            scope = scope.with_present(statement.variable)
        scope = scope if isinstance(node, lines.Let) and not isinstance(statement, st.Raise) else scope.after_steps()
        if name and name.key not in scope.locals:
            scope = scope.bind(name.text, st.named_by(statement) if statement else None)
    return tuple(checked)


def _with_result_named(scope: Scope, node: lines.Statement) -> list[lines.Statement]:
    """`hits += volley(ship)` raises the event, and then makes the change with its result."""
    name = terms.called(node.value)[0] if isinstance(node, lines.Assign) else None
    found = scope.symbols.cited.get(name, "event") if name and name.key not in scope.locals else None
    if not (
        isinstance(node, lines.Assign)
        and found in scope.symbols.events
        and (result := scope.symbols.events[found].result)
    ):
        return [node]
    names = (terms.Name(node.value.span, f"{result.name} from {found}{f' {n}' * (n > 1)}") for n in count(1))
    own = next(each for each in names if each.key not in scope.locals)
    return [lines.Let(node.span, own, node.value, rolled=False), evolve(node, value=own)]


def _statement(scope: Scope, node: lines.Statement, others: Sequence[lines.Otherwise]) -> st.Statement | None:
    match node:
        case lines.Assign(target=terms.Name() as name) if scope.result and scope.local(name) == scope.result:
            return changes.tally(scope, node, scope.result)
        case lines.Assign():
            return changes.assign(scope, node)
        case lines.Become() if period := _ended(scope, node):
            return st.End(period)
        case lines.Offer():
            return _offer(scope, node)
        case lines.Shuffle():
            return piles.shuffle(scope, node)
        case lines.Put():
            return piles.put(scope, node)
        case lines.Become(subject=None, negated=False, duration=None) if changes.is_event(scope, node.state):
            return _raise(scope, node.state, (), node.span)
        case lines.Become() if whole := changes.as_one_name(scope, node):
            return _statement(scope, evolve(node, subject=None, state=whole), others)
        case lines.Become():
            return changes.become(scope, node)
        case lines.Invoke():
            assert isinstance(node.call, terms.Call)
            return _raise(scope, node.call.name, node.call.arguments, node.span)
        case lines.Create():
            return changes.create(scope, node)
        case lines.Remove():
            if not ty.kinds_in(one_of_them(subject := scope.check(node.subject), node.subject).type):
                hint = "Give it a state that rules test for, such as `sunk`."
                raise Problem("wrong-type", "Only a piece can be removed.", node.subject.span, hint)
            return st.Remove(subject)
        case lines.Follow():
            route = require_present(scope, scope.check(node.route), node.route.span)
            if not isinstance(route.type, ty.Route):
                hint = "Name an action's route, or one that is chosen: `side chooses route by ... -> follow route`."
                raise Problem("wrong-type", f"This is {ty.describe(route.type)}, not a route.", node.route.span, hint)
            return st.Follow(route.type.way, route)
        case lines.Halt():
            if (way := routes.way_named(scope.symbols, node.way)) != scope.way:
                hint = f"Put it under the way itself, or under `when {way}`."
                raise Problem("misplaced", f"No route by `{way}` is being followed here.", node.span, hint)
            return st.Halt(way)
        case lines.Win():
            return st.Win(_player(scope, node.winner) if node.winner else None)
        case lines.Nothing():
            return None
        case lines.Let():
            return _let(scope, node)
        case lines.Branch():
            return _branch(scope, node.condition, node.body, others)
        case lines.Otherwise():
            hint = "It must come straight after an `if`, a `draw` or a `chooses`, and level with it."
            raise Problem("misplaced", "This `otherwise` has nothing to belong to.", node.span, hint)
        case lines.ForEach():
            query, inner = select(scope, node.selection, named=True)
            return st.ForEach(query, body(inner.after_steps(), node.body))
        case lines.Repeat():
            times = required(scope, node.times, ty.WHOLE)
            hint = f"Steps can be repeated from 1 to {limits.ROUNDS:,} times."
            within_range(times, ty.Number(low=1, high=limits.ROUNDS), node.times.span, hint)
            return st.Repeat(times, guard(scope, node.until), body(evolve(scope.after_steps(), rolled={}), node.body))
        case lines.Simultaneously():
            scope.symbols.simultaneous.append((together := st.Simultaneously(body(scope, node.body)), node.span))
            return together
        case lines.Choose():
            return _choose(scope, node)
        case lines.Pick():
            chooser = _player(scope, node.chooser) if node.chooser else None
            query, inner = select(scope, node.selection, named=True)
            return st.Pick(chooser, query, body(inner, node.body), _otherwise(evolve(scope, rolled={}), others))
    assert_never(node)


def _raise(scope: Scope, name: terms.Name, arguments: Sequence[terms.Expression], span: Span) -> st.Raise:
    symbols = scope.symbols
    found = symbols.cited.get(name, "event", "action")
    if not found:
        symbols.unknown(name, "event", symbols.cited.names("event"), f"Declare it with `event {name.text} (...)`.")
    event = symbols.resolve(found, span, symbols.events)
    if event.is_action and not event.advances:
        hint = "Move what it does into an `event`, and raise that from both places."
        raise Problem("wrong-sort", f"`{found}` is an action, and only a player can take one.", name.span, hint)
    return st.Raise(found, _arguments(scope, event, arguments, span))


def _arguments(scope: Scope, event: Event, nodes: Sequence[terms.Expression], span: Span) -> tuple[ex.Expression, ...]:
    given: list[ex.Expression] = []
    for parameter, node in paired(event.name, event.parameters, nodes, span):
        if node is None:
            assert parameter.default
            given.append(parameter.default)
        else:
            argument = required(scope, node, parameter.type)
            given.append(argument if event.advances else fitted(argument, parameter.type, node.span))
    return tuple(given)


def _ended(scope: Scope, node: lines.Become) -> str | None:
    """The period in `end gunnery`, unless the author has another use for those words."""
    symbols, first = scope.symbols, node.subject
    if node.negated or node.duration or (first and (not isinstance(first, terms.Name) or scope.local(first))):
        return None
    name = terms.Name(node.span, f"{first.text} {node.state.text}") if isinstance(first, terms.Name) else node.state
    word, _, rest = name.key.partition(" ")
    if word != "end" or not rest or symbols.cited.get(name, "event"):
        return None
    if (scope.subject and attributes.has_state(scope, scope.subject, name)) or (
        first and rest not in map(terms.name_key, symbols.clock.periods)
    ):
        return None
    if not periods.find(symbols, rest) and not symbols.clock.turn:
        return None
    return periods.period(symbols, rest, node)


def _offer(scope: Scope, node: lines.Offer) -> st.Offer:
    symbols, (name, arguments) = scope.symbols, terms.called(node.call)
    if not name or not (found := symbols.cited.get(name, "action")):
        advice = "Name an action and its arguments. For anything else, use `chooses`."
        symbols.unknown(
            name or terms.Name(node.call.span, node.call.span.text), "action", symbols.cited.names("action"), advice
        )
    action = symbols.resolve(found, name.span, symbols.events)
    if found in (END_PHASE, END_TURN) or any(isinstance(each.type, ty.Route) for each in action.parameters):
        hint = "An action that moves the clock or takes a route is no reaction. Use `chooses`."
        raise Problem("wrong-sort", f"Nobody can react with `{found}`.", name.span, hint)
    symbols.options.update({terms.name_key(each): each for each in (found, st.PASS)})
    return st.Offer(_player(scope, node.chooser), found, _arguments(scope, action, arguments, node.call.span))


def _let(scope: Scope, node: lines.Let) -> st.Let | st.Raise:
    name, arguments = terms.called(node.value)
    if name and name.key not in scope.locals and (found := scope.symbols.cited.get(name, "event")):
        raised = _raise(scope, name, arguments, node.value.span)
        if not (result := scope.symbols.events[found].result):
            hint = f"Start its body with a line such as `gives {node.name.text}: whole number`."
            raise Problem("wrong-sort", f"`{found}` gives no result.", name.span, hint)
        return evolve(raised, result=scope.fresh(node.name, result.type))
    value = evolve(scope, may_roll=node.rolled).check(node.value)
    if node.rolled and not scope.symbols.footprints.of(value).rolls:
        raise Problem("bad-dice", "No dice are rolled here.", node.value.span, "Write `let` in place of `roll`.")
    if isinstance(value.type, ty.Absent):
        raise Problem("wrong-type", "A name for `none` says nothing.", node.value.span, "Write `none` itself.")
    if isinstance(value.type, ty.Maybe) and scope.is_still_present(value):
        value = require_present(scope, value, node.value.span)
    return st.Let(scope.fresh(node.name, value.type), value, node.rolled)


def _branch(
    scope: Scope, test: terms.Expression, then: Sequence[lines.Statement], others: Sequence[lines.Otherwise]
) -> st.If:
    checked = condition(scope, test)
    return st.If(checked, body(scope.assuming(checked), then), _otherwise(scope.assuming(ex.negation(checked)), others))


def _otherwise(scope: Scope, others: Sequence[lines.Otherwise]) -> st.Body:
    if not others:
        return ()
    first, *rest = others
    if scope.branches >= limits.BRANCHES:
        message = f"More than {limits.BRANCHES} `otherwise` lines lead here."
        raise Problem("too-large", message, first.span, "Put the cases in a `table`.")
    scope = evolve(scope, branches=scope.branches + 1)
    if first.condition:
        return (_branch(scope, first.condition, first.body, rest),)
    return body(scope, first.body) + body(scope, rest)  # any that remain are reported as misplaced


def _player(scope: Scope, node: terms.Expression) -> ex.Expression:
    """Whoever chooses or wins: a piece, or a member such as a side."""
    player = require_present(scope, scope.check(node), node.span)
    if not isinstance(player.type, ty.Piece | ty.Enumeration):
        message = f"This is {ty.describe(player.type)}, which no player controls."
        raise Problem("wrong-type", message, node.span, "Name a piece or a side.")
    return player


def _choose(scope: Scope, node: lines.Choose) -> st.Choose:
    names, options = Namespace(), []
    for option in node.body:
        with scope.symbols.report.recover():
            names.declare(option.name, "option")
            name = scope.symbols.options.setdefault(option.name.key, option.name.text)
            test = guard(scope, option.condition)
            options.append(st.Option(name, test, body(scope.assuming(test), option.body)))
    return st.Choose(_player(scope, node.chooser), tuple(options))
