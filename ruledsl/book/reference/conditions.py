"""Writes a condition as a few words, in any language.

unit is reduced and target is not engaged        reduced and target not engaged
target's army is unit's army                     same army
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ruledsl.book.reference.formulas import SIGNS, Terms, Unsaid, amount, attempt, constants, consulted_name, kind_name
from ruledsl.book.reference.naming import Book, has_words, is_in_own_words
from ruledsl.book.reference.pointers import MORE, title
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import find
from ruledsl.prose import attributes, terse
from ruledsl.prose.editing import capital
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Emphasis, Phrase, join_phrases, plain
from ruledsl.prose.voice import ENGLISH
from ruledsl.prose.words import is_adjective

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_LONGEST = 56  # in letters. A pointer to the rule is easier to take in than a longer condition.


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


def sometimes(scope: Book) -> Phrase:
    """For a condition that has no short form."""
    return scope.voice.stock("sheet sometimes", "in some cases")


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
        case ex.Present(subject=ex.Read(attribute=attribute)) if attributes.is_place(attribute):
            raise Unsaid  # the book does not say that a piece "has no location"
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


def having(terms: Terms, subject: ex.Expression | None, things: Sequence[Phrase], holds: bool) -> Phrase:
    """`hexside has no bridge`"""
    voice, thing = terms.scope.voice, join_phrases(things, _or(terms))
    if holds:
        return _state(terms, subject, [voice.stock("sheet has", "has {thing}", thing=thing)], True)
    if subject and terms.owner(subject):
        return _state(terms, subject, [voice.stock("sheet has no", "has no {thing}", thing=thing)], True)
    return voice.stock("sheet lacks", "no {thing}", thing=thing)


def flag(terms: Terms, subject: ex.Expression | None, attribute: ex.Attribute, holds: bool) -> Phrase:
    """A yes-or-no attribute."""
    name = (terms.scope.voice.name(attribute.name),)
    return _as_worded(terms, subject, attribute.name, name, attribute.notes, holds)


def _flag(terms: Terms, node: ex.Expression, holds: bool) -> Phrase:
    scope = terms.scope
    match node:
        case ex.Read():
            return flag(terms, node.subject, node.attribute, holds)
        case ex.Variable():
            return _state(terms, None, [amount(terms, node)], holds)
        case ex.Consult() if node.name in scope.shared.columns:
            return flag(terms, _subject(terms, node), scope.shared.columns[node.name], holds)
        case ex.Consult() if node.name in scope.carrying.spelling.meanings:
            spelled = terms.meant(node)
            return condition(terms, spelled if holds else ex.negation(spelled))
        case ex.Consult() if node.name in scope.numbers:
            return _named_test(terms, node, holds)
    raise Unsaid


def _named_test(terms: Terms, node: ex.Consult, holds: bool) -> Phrase:
    """One whose name is only a heading is no word for a state: `Concealment applies`."""
    scope, declared, subject = terms.scope, terms.scope.ruleset.consulted(node.name), _subject(terms, node)
    own, fixed = getattr(declared, "own_name", node.name), constants(terms, node.arguments)
    if not (fixed or is_in_own_words(own, declared.notes)) and _predicate(declared.notes, holds):
        return _as_worded(terms, subject, own, (title(scope, node.name),), declared.notes, holds)
    name = terms.aside((consulted_name(scope, node.name),), fixed)
    if is_in_own_words(own, declared.notes):
        return _as_worded(terms, subject, own, name, declared.notes, holds)
    if node.name not in scope.shared.titled or is_adjective(own):
        return _state(terms, subject, [name], holds)
    rule = (Emphasis(capital(name)),)
    if holds:
        text = scope.voice.stock("sheet applies", "{rule} applies", rule=rule)
    else:
        text = scope.voice.stock("sheet does not apply", "{rule} does not apply", rule=rule)
    return terms.aside(text, terms.owner(subject) if subject else ())


def _as_worded(
    terms: Terms, subject: ex.Expression | None, name: str, words: Phrase, notes: ex.Notes, holds: bool
) -> Phrase:
    """Its `says` shows whether its name is a state, a thing to have, or not the book's word at all."""
    if any(has_words(notes.says, f"has {article}{name}") for article in ("", "a ", "an ")):
        return having(terms, subject, [words], holds)
    if is_in_own_words(name, notes):
        return _state(terms, subject, [words], holds)
    if not (predicate := _predicate(notes, holds)):
        raise Unsaid
    return _state(terms, subject, [(predicate,) if terms.scope.voice is ENGLISH else words], holds)


def _predicate(notes: ex.Notes, holds: bool) -> str:
    """The rest of a `says` that opens with its only slot. Only what follows "is" can take a "not"."""
    match notes.says:
        case (ex.Slot(), str(rest)) if rest.startswith(" is " if not holds else " "):
            return rest.removeprefix(" is").strip(" .")
    return ""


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


def are_things(terms: Terms, node: ex.Expression) -> bool:
    """Whether it is a set of what something has, such as a bridge, and not of what it is."""
    node, type = unwrapped(node), ty.single(node.type)
    if not (isinstance(node, ex.Read) and isinstance(node.attribute.type, ty.Several)):
        return False
    is_countable = isinstance(type, ty.Enumeration) and type.name in terms.scope.shared.countable
    return is_countable or isinstance(ty.single(node.subject.type), ty.Edge)


def _membership(terms: Terms, node: ex.Contains, holds: bool) -> Phrase:
    for subject, states in ((node.item, node.collection), (node.collection, node.item)):
        if members := _members(terms, unwrapped(states)):
            return (having if are_things(terms, subject) else _state)(terms, _holder(subject), members, holds)
    if isinstance(fixed := unwrapped(node.collection), ex.Constant) and isinstance(fixed.value, tuple):
        values = [amount(terms, ex.Constant(ty.single(fixed.type), each)) for each in fixed.value]
        return *amount(terms, node.item), f" {'=' if holds else '≠'}\xa0", *terms.scope.voice.listed(values, "or")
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
    first, second = _compared_amount(terms, left), _compared_amount(terms, right)
    if first == second:
        raise Unsaid
    return *first, f" {sign}\xa0", *second


def _compared_amount(terms: Terms, node: ex.Expression) -> Phrase:
    words, inner = amount(terms, node), unwrapped(node)
    if isinstance(inner, ex.Read) and inner.attribute.name == "side" and not terms.owner(inner.subject):
        return terms.scope.voice.stock("sheet own side", "own side")
    return words


def _quantified(terms: Terms, node: ex.Quantified, holds: bool) -> Phrase:
    """Only one simple test of the pieces of a kind, or of a set with a name."""
    voice, query = terms.scope.voice, node.query
    tests = [*requirements(query.condition), *requirements(node.test)]
    kinds = ty.kinds_in(query.variable.type)
    if len(tests) != 1 or len(kinds) != 1 or query.extreme or (node.quantifier == "every" and not node.test):
        raise Unsaid
    if {each.name for each in find(tuple(tests), ex.Variable)} != {query.variable.name}:
        raise Unsaid
    if query.source and comparison(tests[0]):  # its first word would run on from the name of the set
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
