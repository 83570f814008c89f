"""Tells what an example's author expects, unless the telling of its actions has shown that already."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from attrs import evolve

from ruledsl.book.cast import Cast
from ruledsl.book.narration import workings
from ruledsl.book.outcomes import AttributeKey, changed_key
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Value
from ruledsl.model.walk import find, walk
from ruledsl.prose import amounts, attributes
from ruledsl.prose.clauses import Clause, Condition, group, stated
from ruledsl.prose.draft import Line, say
from ruledsl.testing.evidence import expected_sums
from ruledsl.testing.runs import Plain, Played


def looked_at(steps: Sequence[Played]) -> frozenset[AttributeKey]:
    return frozenset(key for each in steps if isinstance(each.step, ck.Expect) for key in _keys(each.step) if key)


def _keys(test: object) -> Iterator[AttributeKey | None]:
    """What it reads, with None for anything but an attribute or a value of one piece or place."""
    for node in walk(test):
        match node:
            case ex.Read(subject=ex.Variable(name=piece)):
                yield piece, node.attribute.name
            case ex.Read(subject=ex.Constant(type=ty.Space() | ty.Edge(), value=label)):
                yield str(label), node.attribute.name
            case ex.Consult(arguments=(ex.Variable(name=piece),)):
                yield piece, node.name
            case ex.Apply(function="in play", arguments=(ex.Variable(name=piece),)):
                yield piece, "in play"
            case ex.Apply(function="active side" | "current phase" | "turn number"):
                yield "", "clock"
            case ex.Apply(function="victorious"):
                yield "", "win"
            case ex.Apply(function="point"):
                pass
            case ex.Read() | ex.Consult() | ex.Query() | ex.Apply():
                yield None


def describe(cast: Cast, played: Played, earlier: Sequence[Plain]) -> Iterator[Line]:
    assert isinstance(played.step, ck.Expect)
    done = [each for each in earlier if each["status"] == "done"]
    shown = {changed_key(effect) for result in done for effect in result["effects"]}
    latest = [step for result in done[-1:] for step in result["steps"]]
    shown |= {(str(e), step["value"]) for step in latest if step.get("terms") for e in step["args"].values()}
    shown |= {("", step["step"]) for step in latest if step["step"] in ("clock", "win")}
    sums = {test: (value, piece) for test, value, piece in expected_sums(cast.scope.ruleset, played.step)}
    tests: list[Condition] = []
    for test in ex.parts("and", played.step.condition):
        keys = list(_keys(test))
        if keys and not find(test, ex.Landmark) and shown.issuperset(keys):  # a place does not show its region
            continue
        is_unchanged = bool(keys) and all(key and cast.attribute(*key) and key not in shown for key in keys)
        found = _with(cast.scope.test(test), "still" if is_unchanged else "now") if done else cast.scope.test(test)
        if test in sums and isinstance(found, Clause) and (working := _sum(cast, played, *sums[test])):
            yield Line(workings.explained(found.words, workings.whole_sum(cast, working)))
        else:
            tests.append(found)
    if tests:
        yield stated(group("and", tests))


def _with(condition: Condition, adverb: str) -> Condition:
    """`it is still intact`. An exact number needs no "exactly" here."""
    if not isinstance(condition, Clause) or not condition.rest:
        return condition
    rest = condition.rest[2:] if condition.rest[:2] == ("exactly", " ") else condition.rest
    if condition.verb == "is" and not condition.negated:
        rest = say("{} {}", adverb, rest)
    return evolve(condition, rest=rest)


def _sum(cast: Cast, played: Played, value: Value, piece: str) -> Plain | None:
    """The working of an expected value, as a result would have it."""
    assert isinstance(value.default, ex.Arithmetic)
    parts = []
    for node in (value.default.left, value.default.right):
        size, found = played.readings.get((node, (piece,))), attributes.feature_of(cast.scope, node)
        if not isinstance(size, int | Fraction):
            return None
        numeral = amounts.typed_numeral(cast.scope, size, ty.present(node.type))
        unit = "" if not numeral.unit else numeral.unit if numeral.unit == "%" else f" {numeral.unit}"
        label = {"attribute": found[1].name} if found else {}
        label |= {"piece": piece} if found and isinstance(found[0], ex.Variable) else {}
        parts.append({"amount": f"{size * 100 if unit == '%' else size}{unit}" if unit or size % 1 else size, **label})
    return {"operator": value.default.operator, "of": parts}
