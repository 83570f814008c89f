"""Words an attribute in three ways: as a noun, as a state that a piece is in, and as something it has or lacks."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Value
from ruledsl.model.text import Notes, Slot, Text
from ruledsl.prose import amounts, wording, words
from ruledsl.prose.clauses import Clause, among, clause, denial
from ruledsl.prose.draft import Noun, PronounBarrier, owned, say, series
from ruledsl.prose.scope import Scope, unwrapped

# A stored or a derived attribute. Both are worded the same way.
Feature = ex.Attribute | Value

_STATES = ("status", "state", "condition")
_OWNERS = ("army", "force", "fleet", "faction", "team", "owner", "player")
_PLACES = ("position", "location", "hex", "place")


def feature_of(scope: Scope, expression: ex.Expression) -> tuple[ex.Expression, Feature] | None:
    """The piece and the attribute that `expression` reads."""
    node = unwrapped(expression)
    if isinstance(node, ex.Read):
        return node.subject, node.attribute
    if isinstance(node, ex.Consult) and node.source == "value" and scope.ruleset.values[node.name].owner:
        return node.arguments[0], as_feature(scope.ruleset.values[node.name])
    if isinstance(node, ex.Consult) and (column := scope.shared.columns.get(node.name)):
        return node.arguments[0], column
    if isinstance(node, ex.ByKind):
        features = [found[1] for _, reading in node.readings if (found := feature_of(scope, reading))]
        if len(features) < len(node.readings) or len({each.name for each in features}) > 1:
            return None  # it is the outline of the piece
        first, *others = features
        is_worded_alike = all(each.notes.says == first.notes.says for each in others)
        return node.subject, first if is_worded_alike else evolve(first, notes=Notes())
    return None


def as_feature(derived: Value) -> Value:
    """Drops the kind from a derived attribute's name, since its piece is always mentioned with it."""
    return evolve(derived, name=derived.own_name)


def is_place(feature: Feature) -> bool:
    """Whether this attribute is the piece's position, so that naming the piece is enough."""
    if isinstance(type := ty.present(feature.type), ty.Space):
        return feature.name in (*_PLACES, type.noun)
    return isinstance(type, ty.Point) and feature.name in _PLACES


def is_allegiance(feature: Feature) -> bool:
    return feature.name in ("side", *_OWNERS) and not feature.notes.says


def template(feature: Feature) -> Text | None:
    """The sentence that gives the attribute's value, if the author wrote one or its name is one: `carried by`."""
    says, parts = feature.notes.says, feature.name.split()
    if says:
        return says if feature.type == ty.YES_NO or feature.name in wording.slots(says) else None
    is_whole = isinstance(feature.type, ty.Piece) and feature.type.kinds == (feature.name,)
    if is_whole or (feature.name in _OWNERS and isinstance(ty.present(feature.type), ty.Piece)):
        return (Slot("it"), " belongs to ", Slot(feature.name))
    if parts[-1] in words.PREPOSITIONS and isinstance(ty.present(feature.type), ty.Piece | ty.Space | ty.Point):
        return (Slot("it"), f" is {feature.name} ", Slot(feature.name))
    return None


def noun(scope: Scope, owner: Noun, feature: Feature) -> Noun:
    type, name, text = ty.present(feature.type), feature.name, template(feature)
    is_plural = words.is_plural(name)
    if feature.notes.says and not text:
        result = wording.as_noun(scope, feature.notes.says, {"it": owner})
    elif text and _is_not_a_noun(name) and text[0] == Slot("it") and text[-1] in (Slot(name), Slot(name, True)):
        unit = amounts.unit_of(type)
        head = scope.kind_noun(type.item, many=True) if isinstance(type, ty.Several) else scope.kind_noun(type)
        is_plural = isinstance(type, ty.Several) or unit not in (None, ty.LENGTH, ty.ANGLE)
        if unit:
            head = scope.plural(unit) if is_plural else "distance" if unit == ty.LENGTH else "angle"
        *most, last = wording.fill(scope, text[:-1], {"it": owner})
        result = Noun(say("the {} that {}{}", head, tuple(most), str(last).rstrip()), is_plural, heavy=True)
    elif is_place(feature) and isinstance(type, ty.Space):
        result = owned(owner, scope.space)
    elif is_trait(feature):
        result = owned(owner, f"{name} rating")
    else:
        result = owned(owner, name, plural=is_plural)
    return (
        evolve(result, words=(*result.words, PronounBarrier(is_owned=True))) if isinstance(type, ty.Piece) else result
    )


def is_tally(feature: Feature) -> bool:
    """Whether it is a count of what it is named after."""
    type = ty.present(feature.type)
    is_whole = isinstance(type, ty.Number) and type.whole and not type.unit and not is_trait(feature)
    return is_whole and words.is_counted(feature.name) and not feature.notes.says


def is_trait(feature: Feature) -> bool:
    """Whether it is the number of a trait."""
    return isinstance(feature, ex.Attribute) and feature.trait_of is not None


def trait(owner: Noun, verb: str, feature: Feature) -> Clause:
    """`it has the armoured trait`"""
    assert isinstance(feature, ex.Attribute) and feature.trait_of
    return clause(owner, verb, "the {} {}", feature.name, words.one_of(feature.trait_of))


def holding(scope: Scope, owner: Noun, feature: Feature, verb: str, things: Noun) -> Clause:
    """`it gains 2 guns`. The attribute is named only if the things could be in another."""
    rivals = {each.name for each in scope.ruleset.attributes if each.type == feature.type}
    if rivals == {feature.name}:
        return clause(owner, verb, "{}", things)
    return clause(noun(scope, owner, feature), "includes" if verb == "has" else verb, "{}", things)


def _is_not_a_noun(name: str) -> bool:
    return name.split()[-1] in words.PREPOSITIONS or words.is_adjective(name)


def flag(scope: Scope, owner: Noun, feature: Feature) -> Clause:
    """The clause that says that a yes-or-no attribute is true."""
    if feature.notes.says:
        return wording.as_clause(scope, feature.notes.says, {"it": owner, feature.name: Noun((feature.name,))})
    first, _, rest = feature.name.partition(" ")
    if feature.owner in scope.ruleset.terrain and first != "has" and (thing := words.landscape(feature.name)):
        return clause(owner, "has", "{}", thing)
    is_verb = words.base_form(first) in words.INTRANSITIVE and words.is_finite_verb(first)
    if is_verb or first in words.AUXILIARIES or first == "has":
        return clause(owner, first, "{}", rest)
    return clause(owner, "is", "{}", feature.name)


def is_state(feature: Feature, names: Sequence[str]) -> bool:
    """Whether these members can be said of the piece itself: "it is hidden"."""
    return feature.name in _STATES or all(map(words.is_adjective, names))


def is_ground(scope: Scope, feature: Feature) -> bool:
    """Whether its members can be said of a space or an edge itself, and then mean nothing else: "it is shallows"."""
    type, terrain = ty.present(feature.type), scope.ruleset.terrain.get(feature.owner or "")
    if not (terrain and isinstance(feature, ex.Attribute) and isinstance(type, ty.Enumeration)) or type.name == "side":
        return False
    others = (ty.single(each.type) for each in terrain.attributes if each != feature)
    return not any(isinstance(each, ty.Enumeration) and set(each.members) & set(type.members) for each in others)


def landscape(scope: Scope, feature: Feature, names: Sequence[str]) -> list[str]:
    """`a river`, for each member of a set that the terrain has, if all are named after things."""
    found = [thing for name in names if feature.owner in scope.ruleset.terrain and (thing := words.landscape(name))]
    return found if len(found) == len(names) else []


def having(scope: Scope, owner: Noun, feature: Feature, value: Noun) -> Clause:
    """The clause that says that the attribute is `value`."""
    if text := template(feature):
        return evolve(wording.as_clause(scope, text, {"it": owner, feature.name: value}), open=value.heavy)
    if is_place(feature):
        return clause(owner, "is", "in {}" if isinstance(ty.present(feature.type), ty.Space) else "at {}", value)
    return clause(noun(scope, owner, feature), "is", "{}", value)


def in_state(scope: Scope, owner: Noun, feature: Feature, names: Sequence[str], holds: bool = True) -> Clause:
    """The clause that says that the attribute is, or as a set includes, one of the members `names`."""
    type = ty.present(feature.type)
    enumeration = ty.single(type)
    assert isinstance(enumeration, ty.Enumeration)
    if text := template(feature):
        article = Slot(feature.name, indefinite=True) in text
        listing = series([words.indefinite(name) if article else name for name in names], "or")
        result = having(scope, owner, feature, Noun(listing))
    elif is_ground(scope, feature):
        members = [(amounts.member(scope, enumeration, name),) for name in names]
        is_bare = members == [(names[0],)] and names[0].split()[0] not in words.PREPOSITIONS
        return evolve(
            among(Clause(owner, "is", negated=not holds), members, "or"), attributive=names[0] * (is_bare and holds)
        )
    elif is_state(feature, names):
        return among(Clause(owner, "is", negated=not holds), [(name,) for name in names], "or")
    elif isinstance(type, ty.Several) and type.repeats:
        result = holding(scope, owner, feature, "has", Noun(series([words.indefinite(name) for name in names], "or")))
    elif isinstance(type, ty.Several) and (things := landscape(scope, feature, names)):
        result = clause(owner, "has", "{}", series(things, "or"))
    elif isinstance(type, ty.Several):
        result = clause(owner, "has", "the {} {}", series(names, "or"), words.one_of(feature.name))
    else:
        pattern = Clause(noun(scope, owner, feature), "is", negated=not holds)
        return among(pattern, [(amounts.member(scope, enumeration, name),) for name in names], "or")
    return evolve(result if holds else denial(result), inner="or" if len(names) > 1 else "")


def present(scope: Scope, owner: Noun, feature: Feature, holds: bool) -> Clause:
    """The clause that says that an optional attribute is present, or absent."""
    type = ty.present(feature.type)
    if is_place(feature) and not template(feature):
        return Clause(owner, "is", ("on the table" if type == ty.Point() else "on the map",), negated=not holds)
    if template(feature) and not isinstance(type, ty.Number):
        found = having(scope, owner, feature, Noun((with_article(scope.kind_noun(type)),)))
        return found if holds else denial(found)
    if feature.notes.says and not template(feature):
        return Clause(noun(scope, owner, feature), "is", ("set",), negated=not holds)
    return clause(owner, "has", "{}", words.indefinite(feature.name) if holds else f"no {feature.name}")
