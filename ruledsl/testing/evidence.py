"""What a book needs to know about a position, beyond an action's result, to say why an example goes as it does: which
parts of a refusing condition hold, and the numbers that a refusal or an expected value rests on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from attrs import frozen

from ruledsl.ir.lowering.actions import too_dear
from ruledsl.ir.lowering.dependence import free_names
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid, Stop
from ruledsl.model.ruleset import Event, Ruleset, Value
from ruledsl.python.plain_data import plain
from ruledsl.testing.runs import Played


@frozen
class Ground:
    """A line by which `rule` may refuse an action. `names` has the action's parameter for each variable that stands
    for one. The variables in `about` are those that a refusal names: a piece that it ranges over, or a step's ends."""

    rule: str
    condition: ex.Expression | None
    names: tuple[tuple[ex.Variable, str], ...]
    about: tuple[ex.Variable, ...] = ()
    over: ex.Query | None = None
    is_stop: bool = False

    @property
    def variables(self) -> tuple[ex.Variable, ...]:
        return (*(variable for variable, _ in self.names), *self.about)


def grounds(ruleset: Ruleset, action: Event, rule: str) -> Iterator[Ground]:
    """A route cannot be read once it has been refused, so no variable stands for one."""
    own = tuple((each.variable, each.name) for each in action.parameters if not each.among)
    yield from (Ground(rule, too_dear(cost), own) for cost in action.costs if rule == action.name)
    for case in (each for each in action.bans if each.rule == rule):
        if isinstance(case.outcome, Forbid):
            over = case.outcome.over
            yield Ground(rule, case.condition, own, (over.variable,) if over else (), over)
    for routes in filter(None, (each.among for each in action.parameters)):
        way = ruleset.events[routes.way]
        passed = zip(way.parameters, routes.arguments, strict=False)
        names = tuple((each.variable, given.name) for each, given in passed if isinstance(given, ex.Variable))
        ends = tuple(each.variable for each in way.parameters[-2:])
        for case in (each for each in way.bans if each.rule == rule and isinstance(each.outcome, Forbid)):
            yield Ground(rule, case.condition, names, ends)
        for case in (each for each in way.stops if each.rule == rule and isinstance(each.outcome, Stop)):
            beyond = ex.Variable(ends[1].type, "space beyond the stop")  # the refused step is the one after
            yield Ground(rule, case.condition, names, (ends[1], beyond), is_stop=True)


def parts_of(ground: Ground) -> Iterator[ex.Expression]:
    """The condition, each test in it, and the numbers that those compare."""
    pending, known = [ground.condition], {each.name for each in ground.variables}
    for node in filter(None, pending):
        if free_names(node) <= known:
            yield node
        if isinstance(node, ex.Not | ex.Logic):
            pending += [node.operand] if isinstance(node, ex.Not) else node.operands
        elif isinstance(node, ex.Compare) and isinstance(ty.present(node.left.type), ty.Number | ty.Distance):
            pending += (each for each in (node.left, node.right) if not isinstance(each, ex.Constant))


def expected_sums(ruleset: Ruleset, step: ck.Expect) -> Iterator[tuple[ex.Expression, Value, str]]:
    """Each test that a piece's value is some number, with that value and the piece, if the value is one sum."""
    for test in ex.parts("and", step.condition):
        match test:
            case ex.Compare(
                left=ex.Consult(source="value", arguments=(ex.Variable() as piece,)) as read, operator="is"
            ):
                value = ruleset.values[read.name]
                if isinstance(value.default, ex.Arithmetic) and not value.cases:
                    yield test, value, piece.name


Wanted = Mapping[tuple[tuple[ex.Variable, ...], ex.Expression], str]  # the method for an expression of some variables


def wanted(ruleset: Ruleset, example: ck.Example) -> Iterator[tuple[tuple[ex.Variable, ...], ex.Expression]]:
    """What to make probes for, so that `questions` can be answered."""
    for before, step in pairwise(example.steps):
        if isinstance(before, ck.Do) and isinstance(step, ck.ExpectRefusal):
            for ground in (e for rule in step.rules for e in grounds(ruleset, ruleset.events[before.action], rule)):
                yield from ((ground.variables, part) for part in parts_of(ground))
        elif isinstance(step, ck.Expect):
            for _, value, _ in expected_sums(ruleset, step):
                assert value.default
                yield from (((value.parameters[0].variable,), part) for part in ex.strict_operands(value.default))


def subjects(ground: Ground, about: Sequence[str]) -> list[tuple[str, ...]]:
    """Each thing, or step, that a refusal on this ground may be about."""
    size = len(ground.about)
    return [tuple(about[at : at + size]) for at in range(0, len(about) - size + 1, size)] if size else [()]


def questions(
    ruleset: Ruleset, game: Any, step: ck.Step, before: Sequence[Played], pieces: Mapping[str, object]
) -> Iterator[tuple[tuple[ex.Expression, tuple[str, ...]], tuple[ex.Variable, ...], list[object]]]:
    """The readings to take at this step: the key of each, and its variables with their values in `game`."""
    if isinstance(step, ck.Expect):
        for _, value, piece in expected_sums(ruleset, step):
            assert value.default
            for part in ex.strict_operands(value.default):
                yield (part, (piece,)), (value.parameters[0].variable,), [pieces[piece]]
    elif isinstance(step, ck.ExpectRefusal) and isinstance(taken := before[0].step, ck.Do):
        action, result = ruleset.events[taken.action], before[0].results[-1]
        given = {
            each.name: plain(ruleset, e.type, e.value)
            for each, e in zip(action.parameters, taken.arguments, strict=True)
        }
        typed = dict(zip(given, game.arguments_for({"action": action.name, "args": given}), strict=True))
        for reason in result["reasons"]:
            for ground in grounds(ruleset, action, reason["rule"]):
                for about in subjects(ground, reason["about"]):
                    pairs = zip(ground.about, about, strict=True)
                    named = [game._find(each) if ty.kinds_in(own.type) else each for own, each in pairs]
                    values = [*(typed[name] for _, name in ground.names), *named]
                    yield from (
                        ((part, about), ground.variables, values) for part in parts_of(ground) if None not in named
                    )
