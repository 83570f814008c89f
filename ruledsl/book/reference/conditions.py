"""Writes a condition as a few words, in any language.

unit is reduced and target is not engaged        reduced and target not engaged
target's army is unit's army                     same army
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ruledsl.book.reference.formulas import SIGNS, Terms, Unsaid, amount, attempt, constants, consulted_name, kind_name
from ruledsl.book.reference.pointers import MORE, title
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import find
from ruledsl.prose import terse
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Phrase, join_phrases, plain

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_LONGEST = 56  # in letters. The name of the rule is easier to take in than a longer condition.


def requirements(test: ex.Expression | None) -> Iterator[ex.Expression]:
    """The tests that must all pass for `test` to. The scenario being played is not one."""
    match test:
        case ex.Logic(operator="and"):
            yield from (each for part in test.operands for each in requirements(part))
        case ex.Not(operand=ex.Logic(operator="or") as either):
            yield from (each for part in either.operands for each in requirements(ex.negation(part)))
        case ex.Not(operand=ex.Not(operand=inner)):
            yield from requirements(inner)
        case None | ex.Apply(function="in scenario"):
            return
        case _:
            yield test


def brief(terms: Terms, tests: Iterable[ex.Expression]) -> Phrase:
    """All of `tests`, or nothing if they cannot be put briefly."""
    listed = list(tests)
    return attempt(lambda: _all(terms, listed), _LONGEST)


def partly(terms: Terms, tests: Iterable[ex.Expression]) -> Phrase:
    """Those of `tests` that can be put briefly, and a mark if there are others."""
    found = [brief(terms, [each]) for each in tests]
    return join_phrases([*filter(None, found), *([] if all(found) else [(MORE,)])], ", ")


def scenario_of(terms: Terms, rule: str) -> Phrase:
    declared = terms.scope.ruleset.rules.get(rule)
    return (title(terms.scope, declared.scenario),) if declared and declared.scenario else ()


def comparison(test: ex.Expression) -> ex.Compare | None:
    """`test` as a comparison of size, with any `not` worked into it."""
    inner = test.operand if isinstance(test, ex.Not) else test
    if not (isinstance(inner, ex.Compare) and inner.operator in OPPOSITE):
        return None
    return inner if inner is test else ex.Compare(inner.type, inner.left, OPPOSITE[inner.operator], inner.right)


def condition(terms: Terms, test: ex.Expression) -> Phrase:
    voice = terms.scope.voice
    if len(parts := list(requirements(test))) != 1:
        return _all(terms, parts)
    (test,) = parts
    if sized := comparison(test):
        return _compared(terms, sized.left, SIGNS[sized.operator], sized.right)
    holds, inner = (False, test.operand) if isinstance(test, ex.Not) else (True, test)
    match inner:
        case ex.Logic():
            options = inner.operands if holds else tuple(map(ex.negation, inner.operands))
            if any(isinstance(each, ex.Not) for each in options[:-1]):  # "not a or b" can be read in two ways
                raise Unsaid
            return _joined(terms, options, _or(terms))
        case ex.Compare():
            return _equality(terms, inner, holds)
        case ex.Contains():
            return _membership(terms, inner, holds)
        case ex.Present(subject=ex.Narrow() as narrowed):
            kinds = [(kind_name(terms.scope, each),) for each in ty.kinds_in(narrowed.type)]
            return _state(terms, narrowed.subject, kinds, holds)
        case ex.Present():
            thing = amount(terms, inner.subject)
            if holds:
                return voice.stock("sheet has", "has {thing}", thing=thing)
            return voice.stock("sheet lacks", "no {thing}", thing=thing)
        case ex.Quantified() if holds or inner.quantifier != "every":
            return _quantified(terms, inner, holds)
    return _flag(terms, unwrapped(inner), holds)


def _and(terms: Terms) -> str:
    return f" {terms.scope.voice.label('sheet and', 'and')} "


def _or(terms: Terms) -> str:
    return f" {terms.scope.voice.label('sheet or', 'or')} "


def _all(terms: Terms, tests: list[ex.Expression]) -> Phrase:
    return _joined(terms, tests, _and(terms))


def _joined(terms: Terms, tests: Sequence[ex.Expression], word: str) -> Phrase:
    """Any that has the other word in it is bracketed."""
    found, other = [condition(terms, each) for each in tests], _or(terms) if word == _and(terms) else _and(terms)
    return join_phrases([("(", *each, ")") if found[1:] and other in plain(each) else each for each in found], word)


def _state(terms: Terms, subject: ex.Expression | None, states: Sequence[Phrase], holds: bool) -> Phrase:
    voice = terms.scope.voice
    state = join_phrases(states, _or(terms))
    if not holds:
        state = voice.stock("sheet not", "not {state}", state=("(", *state, ")") if states[1:] else state)
    owner = terms.owner(subject) if subject else ()
    return voice.stock("sheet state", "{owner} {state}", owner=owner, state=state) if owner else state


def _flag(terms: Terms, node: ex.Expression, holds: bool) -> Phrase:
    match node:
        case ex.Read():
            return _state(terms, node.subject, [(terms.scope.voice.name(node.attribute.name),)], holds)
        case ex.Variable():
            return _state(terms, None, [terms.role(node)], holds)
        case ex.Consult():
            name = terms.aside((consulted_name(terms.scope, node.name),), constants(terms, node.arguments))
            return _state(terms, _subject(terms, node), [name], holds)
    raise Unsaid


def _subject(terms: Terms, node: ex.Consult) -> ex.Expression | None:
    """The argument that a test is about: the first that its `says` names, or else its first."""
    declared = terms.scope.ruleset.consulted(node.name)
    given = dict(zip((each.name for each in declared.parameters), node.arguments, strict=False))
    named = (each.name for each in declared.notes.says or () if isinstance(each, ex.Slot) and each.name in given)
    return next((given[name] for name in (*named, *given) if not isinstance(given[name], ex.Constant)), None)


def _holder(node: ex.Expression) -> ex.Expression | None:
    """What `node` is an attribute of. A state is said of that: `target shaken`, not `target's mood shaken`."""
    match node := unwrapped(node):
        case ex.Read():
            return node.subject
        case ex.Consult(arguments=(only,)):
            return only
        case ex.Apply(function="current phase"):
            return None
    return node


def _members(terms: Terms, node: ex.Expression) -> list[Phrase]:
    """Those of a constant that is one or several states."""
    if not (isinstance(node, ex.Constant) and isinstance(ty.single(node.type), ty.Enumeration)):
        return []
    names = node.value if isinstance(node.value, tuple) else (node.value,)
    return [(terms.scope.voice.name(each),) for each in names if isinstance(each, str)]


def _membership(terms: Terms, node: ex.Contains, holds: bool) -> Phrase:
    for subject, states in ((node.item, node.collection), (node.collection, node.item)):
        if members := _members(terms, unwrapped(states)):
            return _state(terms, _holder(subject), members, holds)
    among = terms.scope.voice.stock("sheet among", "among {items}", items=amount(terms, node.collection))
    return _state(terms, node.item, [among], holds)


def _equality(terms: Terms, node: ex.Compare, holds: bool) -> Phrase:
    voice, left, right = terms.scope.voice, unwrapped(node.left), unwrapped(node.right)
    if isinstance(right, ex.Constant) and isinstance(ty.present(right.type), ty.Enumeration) and right.value:
        # The side that holds a place, for one, is not a state of the place.
        is_side = ty.present(right.type) == terms.scope.ruleset.enumerations.get("side")
        if not is_side:
            return _state(terms, _holder(left), [terse.constant(terms.scope, right)], holds)
    if isinstance(left, ex.Read) and isinstance(right, ex.Read) and left.attribute.name == right.attribute.name:
        pair = {each.name for each in map(unwrapped, (left.subject, right.subject)) if isinstance(each, ex.Variable)}
        if len(pair) == 2 and terms.actor in pair:
            name = voice.name(left.attribute.name)
            if holds:
                return voice.stock("sheet same", "same {attribute}", attribute=name)
            return voice.stock("sheet different", "different {attribute}", attribute=name)
    if isinstance(left, ex.Variable) and isinstance(right, ex.Variable) and ty.kinds_in(left.type):
        raise Unsaid
    return _compared(terms, left, "=" if holds else "≠", right)


def _compared(terms: Terms, left: ex.Expression, sign: str, right: ex.Expression) -> Phrase:
    first, second = amount(terms, left), amount(terms, right)
    if first == second:
        raise Unsaid
    return *first, f" {sign}\xa0", *second


def _quantified(terms: Terms, node: ex.Quantified, holds: bool) -> Phrase:
    """Only one simple test of the pieces of a kind, or of a set with a name."""
    voice, query = terms.scope.voice, node.query
    tests = [*requirements(query.condition), *requirements(node.test)]
    kinds = ty.kinds_in(query.variable.type)
    if len(tests) != 1 or len(kinds) != 1 or query.extreme or (node.quantifier == "every" and not node.test):
        raise Unsaid
    if {each.name for each in find(tuple(tests), ex.Variable)} != {query.variable.name}:
        raise Unsaid
    state = _all(terms.about(query.variable), tests)
    is_some = (node.quantifier == "some") == holds
    if not query.source:
        kind = kind_name(terms.scope, kinds[0])
        if node.quantifier == "every":
            return voice.stock("sheet every", "every {kind} {state}", kind=kind, state=state)
        if is_some:
            return voice.stock("sheet some", "some {kind} {state}", kind=kind, state=state)
        return voice.stock("sheet no", "no {kind} {state}", kind=kind, state=state)
    if ty.kinds_in(query.source.type) != kinds:
        raise Unsaid
    items = amount(terms, query.source)
    if node.quantifier == "every":
        return voice.stock("sheet all of", "all of {items} {state}", items=items, state=state)
    if is_some:
        return voice.stock("sheet any of", "any of {items} {state}", items=items, state=state)
    return voice.stock("sheet none of", "none of {items} {state}", items=items, state=state)
