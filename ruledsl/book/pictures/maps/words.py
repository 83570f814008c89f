"""The words on a map and in its key, in the book's language."""

from __future__ import annotations

from ruledsl.book.pictures.maps.features import Feature
from ruledsl.model import types as ty
from ruledsl.model.expressions import Attribute, Constant
from ruledsl.prose import terse
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import plain
from ruledsl.prose.words import capitalised


def amount(scope: Scope, value: Constant) -> str:
    return plain(terse.constant(scope, value))


def title(scope: Scope, name: str) -> str:
    return capitalised(scope.voice.name(name))


def setting(scope: Scope, attribute: Attribute, value: str) -> str:
    return titled(scope, attribute.name, value)


def titled(scope: Scope, name: str, value: str) -> str:
    return scope.voice.label("map setting", "{attribute}: {value}", attribute=title(scope, name), value=value)


def main_attribute(scope: Scope, owner: str) -> Attribute | None:
    """The first of the terrain's attributes that is one of several states. Its members need no introduction."""
    attributes = terrain.attributes if (terrain := scope.ruleset.terrain.get(owner)) else ()
    return next((each for each in attributes if isinstance(each.type, ty.Enumeration)), None)


def meaning(scope: Scope, feature: Feature) -> str:
    voice, attribute = scope.voice, feature.attribute
    name = voice.name(feature.subject)
    if feature.negated:
        return voice.label("map lacks", "Not {state}", state=name)
    if attribute and feature.sort == "value":
        if not attribute.default or attribute.default.value in (None, ()):
            return capitalised(name)
        usual = amount(scope, attribute.default)
        return voice.label("map value", "{attribute} ({usual} if not shown)", attribute=capitalised(name), usual=usual)
    if attribute and feature.sort == "side":
        return setting(scope, attribute, name)
    if attribute and isinstance(ty.present(attribute.type), ty.Enumeration):
        return (
            capitalised(name)
            if attribute == main_attribute(scope, attribute.owner)
            else setting(scope, attribute, name)
        )
    return capitalised(name)
