"""Renders comparisons and membership, each in the idiom that suits what is compared."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from ruledsl.english import listed, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.walk import find
from ruledsl.prose import amounts, attributes, places, selections, sums, words
from ruledsl.prose.clauses import Clause, Condition, among, clause, denial
from ruledsl.prose.draft import Draft, Noun, Referent, say, series
from ruledsl.prose.scope import Scope, unwrapped

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "is": "is"}
_HOW_MANY = {"is": "exactly", "<": "fewer than", "<=": "at most", ">": "more than", ">=": "at least"}


def compare(scope: Scope, node: ex.Compare, holds: bool) -> Condition:
    """The caller has dealt with absence, so the opposite of "less than" is "at least"."""
    left, operator, right = unwrapped(node.left), node.operator, unwrapped(node.right)
    if (isinstance(left, ex.Constant) and not isinstance(right, ex.Constant)) or _prefers(scope, right, left):
        left, operator, right = right, _MIRRORED[operator], left
    if not holds and operator == "is" and number_of(right) == 0 and getattr(left, "function", "") == "count":
        operator, holds = ">", True
    if not holds and operator != "is":
        operator, holds = _OPPOSITE[operator], True
    type = ty.present(left.type)
    if isinstance(type, ty.Enumeration) and isinstance(right, ex.Constant):
        at = type.members.index(str(right.value))
        cuts = {"is": (at, at + 1), "<": (0, at), "<=": (0, at + 1), ">": (at + 1, None), ">=": (at, None)}
        if names := type.members[slice(*cuts[operator])]:
            return _among(scope, left, type, names, holds)
    if isinstance(type, ty.Enumeration) and operator != "is":
        lead = {"<": "earlier", "<=": "no later", ">": "later", ">=": "no earlier"}[operator]
        return clause(scope.noun(left), "is", "{} in the listed order than {}", lead, scope.noun(right))
    if isinstance(type, ty.Number | ty.Distance):
        counted = left.arguments[0] if isinstance(left, ex.Apply) and left.function == "count" else None
        if isinstance(counted, ex.Query) and (found := _how_many(scope, counted, operator, right, holds)):
            return found
        is_tally = counted is not None and number_of(right) is not None
        result = _size(scope, left, operator, right) if is_tally else _numbers(scope, left, operator, right)
        return result if holds else denial(result)
    return _same(scope, left, right, holds)


def _prefers(scope: Scope, first: ex.Expression, second: ex.Expression) -> bool:
    def has_focus(node: ex.Expression) -> bool:
        return scope.focus is not None and any(each.name == scope.focus.name for each in find(node, ex.Variable))

    return has_focus(first) and not has_focus(second)


def _among(scope: Scope, subject: ex.Expression, type: ty.Enumeration, names: tuple[str, ...], holds: bool) -> Clause:
    if found := attributes.feature_of(scope, subject):
        if where := _on_ground(scope, found, names) or _of_side(scope, found, type, names):
            return where if holds else denial(where)
        return attributes.in_state(scope, scope.noun(found[0]), found[1], names, holds)
    rests = [(amounts.member(scope, type, name),) for name in names]
    if isinstance(subject, ex.Apply) and subject.function == "current phase":
        return among(Clause(Noun(("this",)), "is", negated=not holds), rests, "or")
    return among(Clause(scope.noun(subject), "is", negated=not holds), rests, "or")


def _on_ground(scope: Scope, read: tuple[ex.Expression, attributes.Feature], names: Sequence[str]) -> Clause | None:
    """`it is in a reef hex`, for a test of the terrain where a piece stands."""
    place = attributes.feature_of(scope, read[0])
    if not (place and attributes.is_place(place[1]) and attributes.is_ground(scope, read[1])):
        return None
    if any(name.split()[0] in words.PREPOSITIONS for name in names):
        return None
    return clause(scope.noun(place[0]), "is", "in {} {}", with_article(listed(names, "or")), scope.space)


def _of_side(
    scope: Scope, read: tuple[ex.Expression, attributes.Feature], type: ty.Enumeration, names: Sequence[str]
) -> Clause | None:
    """`it belongs to red`, also of a piece that has its side only through what it belongs to."""
    if read[1].name != "side" or type.name != "side" or read[1].notes.says:
        return None
    piece = read[0]
    whole = attributes.feature_of(scope, piece)
    if whole and ty.kinds_in(whole[1].type) == (whole[1].name,) and not whole[1].notes.says:
        kinds = scope.ruleset.kinds.under(ty.kinds_in(whole[0].type))
        piece = piece if any(each.attribute("side") for each in kinds) else whole[0]
    sides = series([amounts.member(scope, type, name) for name in names], "or")
    return evolve(clause(scope.noun(piece), "belongs", "to {}", sides), inner="or" * (len(names) > 1))


def _how_many(scope: Scope, query: ex.Query, operator: str, right: ex.Expression, holds: bool) -> Condition | None:
    number = number_of(right)
    if number is None:
        return None
    if not query.rank and (operator, number) in (("is", 0), ("<", 1), ("<=", 0), (">", 0), (">=", 1)):
        return selections.existence(scope, query, (operator[0] == ">") == holds)
    selected = selections.select(scope, query, many=number != 1)
    things = selected.words("one") if number == 1 else say("{} {}", scope.noun(right), selected.words(""))
    rest = say("{} {}", _HOW_MANY[operator], things)
    return Clause(Noun(("there",)), "is" if number == 1 else "are", rest, not holds, open=bool(selected.after))


def _size(scope: Scope, count: ex.Expression, operator: str, right: ex.Expression) -> Clause:
    """How many there are in a set that has a name."""
    assert isinstance(count, ex.Apply)
    things, found = scope.noun(count.arguments[0]), attributes.feature_of(scope, count.arguments[0])
    if found and words.is_plural(found[1].name) and not found[1].notes.says:
        return clause(scope.noun(found[0]), "has", "{}", _counted(scope, operator, right, found[1].name))
    if things.referent and words.is_plural(role := things.referent.thing.role):
        return clause(
            Noun(("there",), plural=number_of(right) != 1), "is", "{}", _counted(scope, operator, right, role)
        )
    first = things.words[0]
    head = re.fullmatch(r"the (.+s)( (?:of|in|at|on|for|with) )", first) if isinstance(first, str) else None
    if head and words.is_plural(head[1]):
        rest = (*_counted(scope, operator, right, head[1]), head[2], *things.words[1:])
        return Clause(Noun(("there",), plural=number_of(right) != 1), "is", rest)
    kinds = scope.kind_noun(ty.single(ty.present(count.arguments[0].type)), many=True)
    if ty.is_set_of_pieces(count.arguments[0].type) and not things.plural:
        return clause(things, "has", "{}", _counted(scope, operator, right, kinds))
    return clause(things, "numbers", "{} {}", _HOW_MANY[operator], scope.noun(right))


def _counted(scope: Scope, operator: str, count: ex.Expression, things: str) -> Draft:
    number = number_of(count)
    if number == 0 and operator in ("is", "<="):
        return (f"no {things}",)
    if number == 0 and operator == ">":
        return (f"at least one {words.one_of(things)}",)
    return say("{} {} {}", _HOW_MANY[operator], scope.noun(count), words.one_of(things) if number == 1 else things)


def _numbers(scope: Scope, left: ex.Expression, operator: str, right: ex.Expression) -> Clause:
    if isinstance(left, ex.Apply) and left.function == "distance" and not sums.is_compound(right):
        if not (isinstance(right, ex.Apply) and right.function == "distance"):
            return _distance(scope, left, operator, right)
        if left.arguments[1] == right.arguments[1] and operator != "is":
            phrases = {"<": "nearer to", "<=": "no farther from", ">": "farther from", ">=": "no nearer to"}
            start, end, other = (places.point(scope, each) for each in (*left.arguments, right.arguments[0]))
            return clause(start, "is", "{} {} than {} is", phrases[operator], end, other)
    bound, number = sums.bound(scope, operator, right), number_of(right)
    if isinstance(left, ex.Apply) and left.function == "gap" and number != 0 and not sums.is_compound(right):
        return _distance(scope, left, operator, right)
    if isinstance(left, ex.Apply) and left.function == "angle between" and operator == "<=" and number:
        one, other = (sums.operand(scope, each) for each in left.arguments)
        if not one.heavy:
            return clause(one, "is", "within {} of {}", scope.noun(right), other)
    if isinstance(left, ex.Apply) and left.function == "cost of route":
        return clause(scope.noun(left.arguments[0]), "costs", "{}{}", "exactly " * (operator == "is"), bound)
    if found := attributes.feature_of(scope, left):
        owner, feature = scope.noun(found[0]), found[1]
        if attributes.is_trait(feature) and number == 0 and operator in (">", "<=", "is"):
            return evolve(attributes.trait(owner, "has", feature), negated=operator != ">")
        if attributes.template(feature) and number is not None:
            return attributes.having(scope, owner, feature, bound)
        if attributes.is_tally(feature) and not words.is_plural(feature.name) and number is not None:
            none = operator in ("is", "<=") and _is_countable(ty.present(feature.type), operator, number)
            lead = "no" if none and not number else "some" if (operator, number) == (">", 0) else ""
            amount = (lead,) if lead else say("{} {}", _HOW_MANY[operator].replace("fewer", "less"), scope.noun(right))
            return clause(owner, "has", "{} {}", amount, feature.name)
        is_tally = words.is_plural(feature.name) and not feature.notes.says and number is not None
        if is_tally and _is_countable(ty.present(feature.type), operator, number):
            return clause(owner, "has", "{}", _counted(scope, operator, right, feature.name))
    subject = scope.noun(left)
    is_count = subject.referent and subject.plural and _is_countable(ty.present(left.type), operator, number)
    if is_count and subject.referent and (operator, number) == (">", 0):
        return clause(Noun(("there",), plural=True), "is", "any {}", Referent(subject.referent.thing, "bare"))
    if "," in "".join(token for token in subject.words if isinstance(token, str)):
        subject = evolve(subject, words=(*subject.words, ","))
    match left, operator, right:
        case ex.Apply(function="row" | "column"), "is", ex.Apply() if left.function == right.function:
            first, second = (places.place(scope, each.arguments[0]) for each in (left, right))
            return clause(first, "is", "in the same {} as {}", left.function, second)
    is_equation = operator == "is" and number is None
    return clause(subject, "equals" if is_equation else "is", "{}", bound)


def _is_countable(type: ty.Type, operator: str, number: ty.Exact | None) -> bool:
    """More than 0 is "at least one" only in whole numbers, and 0 or less is "none" only if there is nothing less."""
    if not isinstance(type, ty.Number):
        return False
    if number == 0 and operator in ("is", "<="):
        return operator == "is" or (type.low is not None and type.low >= 0)
    return type.whole and (number == 0 or not type.unit)


def _distance(scope: Scope, node: ex.Apply, operator: str, right: ex.Expression) -> Clause:
    ends = node.arguments[::-1] if _prefers(scope, *node.arguments[::-1]) else node.arguments
    holders = [places.holder(scope, each) for each in ends]
    owner = unwrapped(found[0]) if (found := attributes.feature_of(scope, right)) else None

    def is_origin(holder: ex.Expression) -> bool:
        """Whether it goes without saying that the distance is from there."""
        return holder == owner if owner in holders else scope.is_from_actor and scope.is_actor(holder)

    if is_origin(holders[0]) and not (scope.focus and getattr(holders[0], "name", "") == scope.focus.name):
        ends, holders = ends[::-1], holders[::-1]
    is_implied = is_origin(holders[1])
    start, end = ((places.outline if node.function == "gap" else places.point)(scope, each) for each in ends)
    number, on_board = number_of(right), isinstance(ty.present(ends[0].type), ty.Space)
    if number == 0 and operator in ("is", "<="):
        if attributes.feature_of(scope, ends[1]) or not attributes.feature_of(scope, ends[0]):
            return clause(
                start, "is", "{} as {}", f"in the same {scope.space}" if on_board else "at the same point", end
            )
        return clause(start, "is", "in {}" if on_board else "at {}", end)
    if on_board and (operator, number) == ("is", 1):
        return clause(start, "is", "adjacent") if is_implied else clause(start, "is", "adjacent to {}", end)
    reach = scope.noun(right)
    if (
        is_implied
        and end.referent
        and (operator == "<=" or not reach.heavy)
        and operator in (("<=", ">") if owner else ("<=", ">=", ">", "<"))
    ):
        templates = {"<=": "within {}", "<": "less than {} away", ">": "more than {} away", ">=": "at least {} away"}
        return clause(start, "is", "beyond {}" if owner and operator == ">" else templates[operator], reach)
    if reach.heavy or (number is None and any(isinstance(token, str) for token in reach.words)):
        return clause(scope.noun(node), "is", "{}", sums.bound(scope, operator, right))
    if operator == "<=":
        return clause(start, "is", "within {} of {}", reach, end)
    lead = {"is": "exactly", "<": "less than", ">": "more than", ">=": "at least"}[operator]
    return clause(start, "is", "{} {} from {}", lead, reach, end)


def _same(scope: Scope, left: ex.Expression, right: ex.Expression, holds: bool) -> Clause:
    first, second = attributes.feature_of(scope, left), attributes.feature_of(scope, right)
    if first and isinstance(right, ex.Constant) and isinstance(first[1].type, ty.Several):
        owner, feature = scope.noun(first[0]), first[1]
        if not right.value:
            return _lacking(scope, owner, feature, holds)
        found = clause(attributes.noun(scope, owner, feature), "is", "exactly {}", scope.noun(right))
    elif first and second and first[1].name == second[1].name:
        owner, other, feature = scope.noun(first[0]), scope.noun(second[0]), first[1]
        if allegiance := _allegiance(scope, left, right, holds):
            return allegiance
        if attributes.template(feature) or attributes.is_place(feature):
            kind = scope.kind_noun(feature.type)
            is_implied = scope.is_from_actor and scope.is_actor(second[0]) and not scope.has_third_piece
            if is_implied and not holds and isinstance(left.type, ty.Piece) and isinstance(right.type, ty.Piece):
                return attributes.having(scope, owner, feature, Noun((f"another {kind}",)))
            same = (f"the same {kind}",) if is_implied else say("the same {} as {}", kind, other)
            found = attributes.having(scope, owner, feature, Noun(same))
        elif feature.name == "side":
            found = clause(owner, "is", "on the same side as {}", other)
        else:
            found = clause(owner, "has", "the same {} as {}", feature.name, other)
    elif (
        second
        and not first
        and left != scope.focus
        and (attributes.template(second[1]) or attributes.is_place(second[1]))
    ):
        found = attributes.having(scope, scope.noun(second[0]), second[1], scope.noun(left))
    elif first and first[1].name == "side" and not (isinstance(right, ex.Constant) or attributes.template(first[1])):
        found = clause(scope.noun(first[0]), "is", "on {}", scope.noun(right))
    elif first:
        found = attributes.having(scope, scope.noun(first[0]), first[1], scope.noun(right))
    elif (
        not holds and scope.focus and getattr(left, "name", "") == scope.focus.name and _is_the_one(scope, left, right)
    ):
        if left != scope.focus:  # an argument, which "other" would not suit
            return clause(scope.noun(left), "is", "other than itself")
        return Clause(scope.noun(left), "is", scope.noun(right).words, negated=True, attributive="other")
    else:
        found = clause(scope.noun(left), "is", "{}", scope.noun(right))
    return found if holds else denial(found)


def _is_the_one(scope: Scope, piece: ex.Expression, other: ex.Expression) -> bool:
    """Whether "another" would be taken to mean "not `other`"."""
    is_only = not scope.arguments and isinstance(other, ex.Variable) and other.type == piece.type
    kinds = scope.ruleset.kinds
    is_alike = all(kinds.is_a(each, ty.kinds_in(piece.type)) for each in ty.kinds_in(other.type))
    return (scope.is_actor(other) and is_alike) or (is_only and getattr(piece, "name", "") == "other")


def _allegiance(scope: Scope, left: ex.Expression, right: ex.Expression, holds: bool) -> Clause | None:
    """That a piece is on the side of the one that acts. One that may have no side is never an enemy."""
    ends = [found for each in (left, right) if (found := attributes.feature_of(scope, each))]
    others = [piece for piece, _ in ends if not scope.is_actor(piece)]
    if len(others) != 1 or not attributes.is_allegiance(ends[0][1]):
        return None
    if holds or isinstance(left.type, ty.Maybe) or isinstance(right.type, ty.Maybe):
        return Clause(scope.noun(others[0]), "is", ("friendly",), negated=not holds, attributive="friendly" * holds)
    return Clause(scope.noun(others[0]), "is", ("an enemy",), attributive="enemy")


def _lacking(scope: Scope, owner: Noun, feature: attributes.Feature, holds: bool) -> Clause:
    """That a set is empty."""
    if feature.notes.says or not words.is_plural(feature.name):
        return Clause(attributes.noun(scope, owner, feature), "is", ("none",), negated=not holds)
    return clause(owner, "has", "{}", f"no {feature.name}" if holds else f"at least one {words.one_of(feature.name)}")


def contains(scope: Scope, node: ex.Contains, holds: bool) -> Condition:
    collection, item = unwrapped(node.collection), unwrapped(node.item)
    type, found = ty.present(item.type), attributes.feature_of(scope, collection)
    if isinstance(collection, ex.Constant) and isinstance(collection.value, tuple) and collection.value:
        if isinstance(type, ty.Enumeration):
            return _among(scope, item, type, tuple(map(str, collection.value)), holds)
        rests = [scope.noun(ex.Constant(type, value)).words for value in collection.value]
        return among(Clause(scope.noun(item), "is", negated=not holds), rests, "or")
    if found and isinstance(item, ex.Constant) and isinstance(type, ty.Enumeration):
        return attributes.in_state(scope, scope.noun(found[0]), found[1], (str(item.value),), holds)
    if found and attributes.template(found[1]) and isinstance(type, ty.Enumeration):
        result = attributes.having(scope, scope.noun(found[0]), found[1], scope.noun(item))
    elif isinstance(collection, ex.Apply) and collection.function == "neighbours":
        result = clause(places.place(scope, item), "is", "adjacent to {}", places.place(scope, collection.arguments[0]))
    elif on_board := places.within(scope, item, collection):
        result = on_board
    elif isinstance(collection, ex.Query):
        result = clause(scope.noun(item), "is", "{}", selections.select(scope, collection).noun("a"))
    else:
        whole = scope.noun(collection)
        result = clause(scope.noun(item), "is", "among {}" if whole.plural else "in {}", whole)
        if _prefers(scope, collection, item) and not whole.heavy:
            result = clause(whole, "includes", "{}", scope.noun(item))
    return result if holds else denial(result)


def state(scope: Scope, owner: Noun, attribute: ex.Attribute, value: ex.Constant) -> Clause:
    """That an attribute has this value."""
    if isinstance(value.value, bool):
        found = attributes.flag(scope, owner, attribute)
        return found if value.value else denial(found)
    if value.value is None:
        return attributes.present(scope, owner, attribute, holds=False)
    if isinstance(attribute.type, ty.Several) and isinstance(value.value, tuple):
        if attribute.type.repeats and value.value:
            return attributes.holding(scope, owner, attribute, "has", scope.noun(value))
        if len(value.value) == 1:
            return attributes.in_state(scope, owner, attribute, [str(value.value[0])])
        rest = (
            say("the {} {}", series(list(map(str, value.value))), attribute.name)
            if value.value
            else (f"no {attribute.name}",)
        )
        return clause(owner, "has", "{}", rest)
    read = ex.Read(attribute.type, ex.Variable(ty.Piece((attribute.owner,)), ""), attribute)
    found_test = compare(scope.bind("", owner), ex.Compare(ty.YES_NO, read, "is", value), holds=True)
    assert isinstance(found_test, Clause)
    return found_test
