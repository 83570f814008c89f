"""Finds the shapes of `if` steps that have a shorter wording than test by test, and where a reader could not tell
that a test or a list has ended."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import inf

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.walk import find
from ruledsl.prose.scope import unwrapped, variables


def chain(node: st.If) -> list[st.If]:
    """It, and each `otherwise if` that follows."""
    found = [node]
    while len(found[-1].otherwise) == 1 and isinstance(following := found[-1].otherwise[0], st.If):
        found.append(following)
    return found


def as_chains(body: st.Body) -> st.Body:
    """Tests in a row of which member one result is, as one chain."""
    found: list[st.Statement] = []
    tests: list[ex.Expression] = []
    for step in reversed(body):
        if isinstance(step, st.If) and not step.otherwise and tests and _rules_out(step, tests):
            step = evolve(step, otherwise=(found.pop(),))
        else:
            tests = []
        tests += [step.condition] if isinstance(step, st.If) and (tests or not step.otherwise) else []
        found.append(step)
    return tuple(reversed(found))


def _rules_out(step: st.If, later: Sequence[ex.Expression]) -> bool:
    """Whether none of the `later` tests can hold once `step` has applied."""
    return _are_exclusive(step.condition, *later) and not _changes_what_it_tests(step)


def _changes_what_it_tests(step: st.If) -> bool:
    """Of all results, only that of an event can be changed."""
    return any(each.variable.name in variables([step.condition]) for each in find(step.then, st.Tally))


def outcomes(node: st.If) -> tuple[ex.Expression, list[tuple[list[str], st.Body]]] | None:
    """The result that a chain tests, and the steps for its members."""
    links = chain(node)
    tests = [each.condition for each in links if isinstance(each.condition, ex.Compare)]
    if len(links) < 2 or not _are_exclusive(*(each.condition for each in links)):
        return None
    if not isinstance(type := tests[0].left.type, ty.Enumeration):
        return None
    named = [str(each.right.value) for each in tests if isinstance(each.right, ex.Constant)]
    rows = [([name], each.then) for name, each in zip(named, links, strict=True)]
    others = [each for each in type.members if each not in named]
    return tests[0].left, [*rows, *([(others, links[-1].otherwise)] if others and links[-1].otherwise else [])]


def _are_exclusive(*tests: ex.Expression) -> bool:
    """Whether they compare one result with different constants."""
    own = [e for e in tests if isinstance(e, ex.Compare) and e.operator == "is" and isinstance(e.right, ex.Constant)]
    return (
        len({each.right for each in own}) == len(tests)
        and all(e.left == own[0].left for e in own)
        and isinstance(own[0].left, ex.Variable)
    )


def are_apart(node: st.If) -> bool:
    """Whether a chain needs no "otherwise": each test is of the same result, and no two can hold together."""
    links = chain(node)
    ranges = [found for each in links if (found := _range(each.condition))]
    if links[-1].otherwise or (links[1:] and len(ranges) < len(links)):
        return False
    if any(map(_changes_what_it_tests, links[:-1])):
        return False
    return all(
        one[0] == other[0] and (one[2] < other[1] or other[2] < one[1]) for one, other in combinations(ranges, 2)
    )


def _range(test: ex.Expression) -> tuple[ex.Variable, float, float] | None:
    match test:
        case ex.Compare(left=ex.Variable() as result) if (number := number_of(test.right)) is not None:
            low, high = test.operator in (">", ">=", "is"), test.operator in ("<", "<=", "is")
            return result, float(number) if low else -inf, float(number) if high else inf
    return None


def is_otherwise_made_so(node: st.If) -> bool:
    """Whether it tests for a state that its `otherwise` brings about."""
    match node.condition:
        case ex.Compare(left=ex.Read() as read, operator="is", right=ex.Constant(value=state)):
            pass
        case ex.Read() as read:
            state = True
        case _:
            return False

    def values(body: st.Body) -> list[object]:
        own = (each for each in body if isinstance(each, st.Change) and each.attribute == read.attribute)
        return [
            getattr(unwrapped(e.value), "value", None) for e in own if unwrapped(e.subject) == unwrapped(read.subject)
        ]

    is_toggle = bool(values(node.then)) and not getattr(read.attribute.type, "ordered", False)
    return state in values(node.otherwise) and not is_toggle


def ends_in_open_test(body: st.Body) -> bool:
    """Whether its last step is a test that does not say what happens if it fails."""
    return bool(body) and isinstance(last := body[-1], st.If) and not last.otherwise


def seems_governed(earlier: st.Body, step: st.Statement) -> bool:
    """Whether a reader would take `step` to hang on the test that `earlier` ends with."""
    if not (earlier and isinstance(last := earlier[-1], st.If)):
        return False
    if not isinstance(step, st.If):
        return True
    results = {each.variable.name for each in earlier if isinstance(each, st.Let)}
    return not results.isdisjoint(variables([last.condition])) and results.isdisjoint(variables([step.condition]))


def is_result_of(earlier: st.Body, step: st.Statement) -> bool:
    """Whether `step` lists what each value of the result just found does."""
    if not (earlier and isinstance(found := earlier[-1], st.Let) and isinstance(step, st.If)):
        return False
    return outcomes(step) is not None and found.variable.name in variables([step.condition])


def open_lists(body: st.Body) -> int:
    """How many lists that do not say how long they are end where `body` does."""
    match last := body[-1] if body else None:
        case st.If():
            return open_lists(last.otherwise or last.then)
        case st.ForEach() | st.Pick():
            return open_lists(last.body)
        case st.Repeat() | st.Simultaneously():
            return 1 + open_lists(last.body)
        case st.Choose():
            return 1 + open_lists(last.options[-1].body)
    return 0
