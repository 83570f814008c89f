"""Renders a test as a clause, or as a group of them. Each "not" is moved inwards until it meets a verb."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.ruleset import Fact, Table, Value
from ruledsl.model.walk import find, rewritten, walk
from ruledsl.prose import attributes, comparisons, nouns, places, selections, sums, wording, words
from ruledsl.prose.clauses import Clause, Condition, Group, among, clause, denial, group, inline
from ruledsl.prose.draft import Cite, Noun, Referent, mentions, say, series
from ruledsl.prose.qualifiers import qualified
from ruledsl.prose.scope import Scope, mention, unwrapped
from ruledsl.prose.text import Emphasis


def test(scope: Scope, node: ex.Expression, holds: bool) -> Condition:
    if isinstance(node, ex.Not):
        return test(scope, node.operand, not holds)
    if linked := _through_reference(scope, ex.parts("and", node)):
        return linked if holds else denial(linked)
    if isinstance(node, ex.Logic):
        return _logic(scope, node, holds)
    if isinstance(node, ex.Quantified):
        return _quantified(scope, node, holds)
    if isinstance(node, ex.Compare) and (both := _agreement(node, holds)):
        return test(scope, both, holds=True)
    found = _simple(scope, node, holds)
    if holds:
        return found
    # A test on something absent is false, so its opposite is true, and the text has to say so.
    missing = dict.fromkeys(each for each in absences(node) if each not in scope.present)
    is_bound = isinstance(node, ex.Compare) and list(missing) == [unwrapped(node.right)] and isinstance(found, Clause)
    if is_bound and isinstance(found, Clause) and not found.negated and _ends_with(found, scope.noun(*missing)):
        return found.extended((" (if any)",))
    return group("or", [*(_presence(scope, each, holds=False) for each in missing), found])


def _ends_with(found: Clause, noun: Noun) -> bool:
    return found.rest[-len(noun.words) :] == noun.words


def _agreement(node: ex.Compare, holds: bool) -> ex.Expression | None:
    """Rewrites a comparison of two tests as the two ways in which they can agree, or differ. That repeats each of
    them, so it is not done if one contains another such comparison."""
    first, second = node.left, node.right
    if first.type != ty.YES_NO or second.type != ty.YES_NO or isinstance(second, ex.Constant):
        return None
    if any(each.left.type == ty.YES_NO for each in find((first, second), ex.Compare)):
        return None
    second = second if holds else ex.negation(second)
    return ex.joined("or", ex.joined("and", first, second), ex.joined("and", ex.negation(first), ex.negation(second)))


def absences(node: ex.Expression) -> Iterator[ex.Expression]:
    """The operands of a test that may be absent, where its plain negation would imply that they are present."""

    def under(part: ex.Expression, *, is_measured: bool, is_outer: bool) -> Iterator[ex.Expression]:
        if not isinstance(part.type, ty.Maybe) or isinstance(part, ex.Constant):
            return
        inner = ex.strict_operands(part)
        is_optional = isinstance(part.attribute.type, ty.Maybe) if isinstance(part, ex.Read) else True
        for each in inner:
            # "It has no such attribute" is also true of a kind that never has one.
            is_covered = isinstance(part, ex.Read) and is_optional and isinstance(each, ex.Narrow)
            for operand in ex.strict_operands(each) if is_covered else (each,):
                yield from under(operand, is_measured=is_measured, is_outer=False)
        is_source = isinstance(part, ex.Read) or not any(isinstance(each.type, ty.Maybe) for each in inner)
        if isinstance(part, ex.Narrow):
            yield from [part] if is_measured else []
        elif is_optional and is_source and (is_measured or not is_outer):
            yield part

    is_measured = isinstance(node, ex.Compare) and (
        node.operator != "is" or isinstance(ty.present(node.left.type), ty.Distance)
    )
    for operand in ex.strict_operands(node):
        yield from under(operand, is_measured=is_measured, is_outer=isinstance(node, ex.Compare | ex.Present))
        if isinstance(node, ex.Contains) and isinstance(operand.type, ty.Several):
            for owner in ex.strict_operands(operand):
                yield from under(owner, is_measured=False, is_outer=False)


def _logic(scope: Scope, node: ex.Logic, holds: bool) -> Condition:
    conjunction = node.operator if holds else {"and": "or", "or": "and"}[node.operator]
    if (alternatives := _alternatives(node)) and holds == (conjunction == "or"):
        return test(scope, alternatives, holds)
    parts = []
    for operand in _simplified(scope, node):
        parts.append(test(scope, operand, holds))
        scope = scope.assuming(operand if node.operator == "and" else ex.negation(operand))
    return group(conjunction, parts)


def _simplified(scope: Scope, node: ex.Logic) -> list[ex.Expression]:
    """Its operands, without those that repeat or follow from another. Tests of one reference are brought together."""
    operands, other = list(dict.fromkeys(node.operands)), "or" if node.operator == "and" else "and"
    operands = [e for e in operands if not any(part in operands and part != e for part in ex.parts(other, e))]
    if node.operator == "or":
        return operands
    runs = [list(run) for _, run in groupby(operands, lambda each: _reference(each) or id(each))]
    merged = (
        [ex.joined("and", *run)] if len(run) < len(operands) and _through_reference(scope, run) else run for run in runs
    )
    return [each for run in merged for each in run if each]


def _reference(node: ex.Expression) -> ex.Read | None:
    """The reference that a test is about, if the author has worded it: `its shelter`, of `it is inside {shelter}`."""
    reads = {e for e in find(node, ex.Read) if isinstance(ty.present(e.type), ty.Piece) and e.attribute.notes.says}
    return reads.pop() if len(reads) == 1 else None


def _through_reference(scope: Scope, tests: Sequence[ex.Expression]) -> Clause | None:
    """`it is inside an intact tower`, for tests of only the piece that one reference leads to."""
    if not (read := _reference(tests[0])) or not attributes.template(read.attribute) or scope.focus in walk(read):
        return None
    if any(_reference(each) != read for each in tests) or all(isinstance(each, ex.Not) for each in tests):
        return None
    kinds = [e.subject.type for e in tests if isinstance(e, ex.Present) and isinstance(e.subject, ex.Narrow)]
    type = ty.as_piece((kinds or [read.type])[0])
    variable = ex.Variable(type, f"({read.attribute.name})", noun=scope.kind_noun(type))

    def replaced(node: object) -> object:
        return (
            variable
            if node == read or (isinstance(node, ex.Narrow | ex.Require) and node.subject == variable)
            else node
        )

    others = [each for each in tests if not (isinstance(each, ex.Present) and unwrapped(each.subject) == read)]
    rest = [rewritten(each, replaced) for each in others]
    is_simple = all(
        isinstance(e, ex.Compare | ex.Read) for e in (e.operand if isinstance(e, ex.Not) else e for e in rest)
    )
    if kinds[1:] or not (rest or kinds) or not is_simple or any(e != variable for e in find(rest, ex.Variable)):
        return None
    thing = scope.thing(variable, local=True)
    inner = evolve(scope.bind(variable.name, thing), focus=variable)
    plain = rewritten(tuple(rest), lambda e: evolve(e, type=e.attribute.type) if isinstance(e, ex.Read) else e)
    if not (found := qualified(thing, [inner.test(each) for each in plain])) or "such that" in found.after:
        return None
    piece = Noun(found.words("a"), heavy=bool(found.after))
    return attributes.having(scope, scope.noun(read.subject), read.attribute, piece)


def _alternatives(node: ex.Logic) -> ex.Contains | None:
    """`x is a or x is b` as `x is one of (a, b)`."""
    tests = [each for each in node.operands if isinstance(each, ex.Compare) and each.operator == "is"]
    values = [each.right.value for each in tests if isinstance(each.right, ex.Constant) and each.left == tests[0].left]
    if node.operator != "or" or len(values) < len(node.operands):
        return None
    type = ty.present(tests[0].left.type)
    listing = ex.Constant(ty.Several(type), tuple(values))
    return ex.Contains(ty.YES_NO, listing, tests[0].left) if isinstance(type, ty.Enumeration) else None


def _simple(scope: Scope, node: ex.Expression, holds: bool) -> Condition:
    node = unwrapped(node)
    if isinstance(node, ex.Compare):
        return comparisons.compare(scope, node, holds)
    if isinstance(node, ex.Contains):
        return comparisons.contains(scope, node, holds)
    if isinstance(node, ex.Present):
        return _presence(scope, node.subject, holds=holds)
    if isinstance(node, ex.Apply) and node.function == "before":
        return Group("and", (test(scope, node.arguments[0], holds),), ("in the position just before it,",))
    if isinstance(node, ex.Constant):
        return Clause(Noun(("this",)), "is", ("always so" if node.value == holds else "never so",))
    if isinstance(node, ex.Variable):
        result = clause(Noun(("this",)), "counts", "as {}", Emphasis((node.name,)))
    elif found := attributes.feature_of(scope, node):
        result = attributes.flag(scope, scope.noun(found[0]), found[1])
    elif isinstance(node, ex.Apply):
        _, verb, *rest = BUILT_INS[node.function].wording.split(" ", 2)
        subject, *others = nouns.arguments_of(scope, node)
        result = clause(subject, verb, "".join(rest), *others)
    elif isinstance(node, ex.Consult) and (node.source != "table" or _is_worded(scope, node)):
        declared = scope.ruleset.consulted(node.name)
        result = proposition(scope, declared, [sums.operand(scope, each) for each in node.arguments])
        result = result if holds else denial(result)
        return result.extended((Cite((node.name,)),)) if node.source != "fact" else result
    else:
        return clause(scope.noun(node), "is", "yes" if holds else "no")
    return result if holds else denial(result)


def _is_worded(scope: Scope, table: ex.Consult) -> bool:
    return bool(scope.ruleset.tables[table.name].notes.says) and not any(table.shifts)


def proposition(scope: Scope, declared: Value | Fact | Table, arguments: list[Noun]) -> Clause:
    """That a yes-or-no value or fact holds of these arguments."""
    if isinstance(declared, Value) and declared.owner:
        return attributes.flag(scope, arguments[0], attributes.as_feature(declared))
    name = declared.name
    if declared.notes.says:
        filling = {each.name: given for each, given in zip(declared.parameters, arguments, strict=True)}
        return wording.as_clause(scope, declared.notes.says, filling)
    first, _, rest = name.partition(" ")
    last = name.split()[-1]
    is_verb = words.is_finite_verb(first) and (
        not rest or first in ("has", *words.AUXILIARIES) or last in words.PREPOSITIONS
    )
    if len(arguments) == 1 and (is_verb or words.is_adjective(name)):
        return clause(arguments[0], first, "{}", rest) if is_verb else clause(arguments[0], "is", "{}", name)
    if len(arguments) == 2 and is_verb:
        return clause(arguments[0], first, "{}{}", f"{rest} " if rest else "", arguments[1])
    if len(arguments) == 2 and last in words.PREPOSITIONS:
        return clause(arguments[0], "is", "{} {}", name, arguments[1])
    if len(arguments) == 2 and words.is_mass(name) and not words.is_adjective(name):
        return clause(Noun(("there",)), "is", "{} from {} to {}", name, *arguments)
    subject = Noun((Emphasis((name,)),))
    return clause(subject, "holds", "for {}", series(arguments)) if arguments else clause(subject, "holds")


def _presence(scope: Scope, node: ex.Expression, *, holds: bool) -> Clause:
    if isinstance(node, ex.Narrow):
        names = [(kind if words.is_mass(kind) else with_article(kind),) for kind in ty.as_piece(node.type).kinds]
        return among(Clause(scope.noun(node.subject), "is", negated=not holds), names, "or")
    if found := attributes.feature_of(scope, node):
        return attributes.present(scope, scope.noun(found[0]), found[1], holds)
    if on_board := places.presence(scope, node, holds=holds):
        return on_board
    if isinstance(node, ex.Apply) and node.function == "active side":
        return clause(Noun(("there",)), "is", "an active side" if holds else "no active side")
    subject = scope.noun(node)
    if subject.referent:
        role = subject.referent.thing.role
        return clause(Noun(("there",)), "is", "{}", words.indefinite(role) if holds else f"no {role}")
    return Clause(subject, "exists", negated=not holds)


def _quantified(scope: Scope, node: ex.Quantified, holds: bool) -> Condition:
    query = node.query
    inner = evolve(selections.entered(scope, query), focus=query.variable).assuming(query.condition)
    # "Not every one passes" is "some one fails".
    is_universal = node.quantifier == "every" and holds
    exists = (node.quantifier == "some") == holds if node.quantifier != "every" else not holds
    body = inner.test(node.test, holds or node.quantifier != "every") if node.test else None
    if not is_universal and not query.rank and body is None:
        return selections.existence(scope, query, exists)
    selected = selections.select(scope, query)
    determiner = "every" if is_universal else "at least one" if exists else "no"
    if body is None:
        return evolve(clause(Noun(("there",)), "is", "{}", selected.existing(exists)), open=True)
    is_own = isinstance(body, Clause) and body.subject == mention(selected.thing) and bool(body.verb)
    reads_better_within = exists and not is_universal and not query.rank and bool(selected.after)
    if is_own and isinstance(body, Clause) and (exists or not body.negated) and not reads_better_within:
        return evolve(body, subject=Noun(selected.words(determiner)))
    if not is_universal and not query.rank:
        return selections.existence(scope, query, exists, body)
    if isinstance(body, Clause) and body.subject.words[0] == Referent(selected.thing, possessive=True):
        is_simple = not (selected.after or body.negated or mentions(body.rest, selected.thing))
        if is_simple:
            owner = say("{}'s{}", selected.words(determiner), body.subject.words[1:])
            return evolve(body, subject=evolve(body.subject, words=owner))
    lead = say("for {}," if is_universal or exists else "for {} is it true that", selected.words(determiner))
    return Group("and", (implication(inner, node.test) if is_universal and node.test else body,), lead)


def implication(scope: Scope, node: ex.Expression) -> Condition:
    """`not a or b` as "if a, then b"."""
    if isinstance(node, ex.Logic) and node.operator == "or" and len(node.operands) == 2:
        first, second = node.operands
        if isinstance(first, ex.Not) and (premise := inline(scope.test(first.operand))):
            return Group("and", (implication(scope.assuming(first.operand), second),), say("if {}, then", premise))
    return scope.test(node)
