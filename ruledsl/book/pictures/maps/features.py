"""What a map has to show about a space, an edge or a piece: each way in which it differs from the default."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from attrs import frozen

from ruledsl.model import examples as ck
from ruledsl.model import types as ty
from ruledsl.model.boards import Map
from ruledsl.model.expressions import Attribute, Constant, Datum

# By the label of a space or an edge, the attributes that have been set.
Ground = Mapping[str, Mapping[Attribute, Constant]]


@frozen
class Feature:
    """One line of a key. A `state` is a member or a yes, which `subject` names, or with `negated` the lack of one.
    A `side` is such a member. A `value` is any other attribute, whose amount is written on the map. A `kind` has no
    attribute."""

    sort: Literal["state", "side", "value", "kind"]
    subject: str
    attribute: Attribute | None = None
    negated: bool = False


def is_side(type: ty.Type) -> bool:
    return isinstance(member := ty.present(type), ty.Enumeration) and member.name == "side"


def features(attribute: Attribute, value: Datum) -> Iterator[Feature]:
    default, type = attribute.default.value if attribute.default else None, ty.single(attribute.type)
    if value == default:
        return
    if isinstance(value, bool):
        yield Feature("state", attribute.name, attribute, not value)
    elif not isinstance(type, ty.Enumeration) or value is None:
        yield Feature("value", attribute.name, attribute)
    else:
        held = value if isinstance(value, tuple) else (value,)
        usual = default if isinstance(default, tuple) else ()
        for member in (each for each in type.members if (each in held) != (each in usual)):
            is_owner = is_side(type) and member in held
            yield Feature("side" if is_owner else "state", member, attribute, member not in held)


def possible(attribute: Attribute) -> Iterator[Feature]:
    """Every feature that it can give."""
    type = ty.single(attribute.type)
    values: list[Datum] = [True, False] if type == ty.YES_NO else []
    if isinstance(type, ty.Enumeration):
        values += [type.members, ()] if isinstance(attribute.type, ty.Several) else type.members
    yield from (feature for value in values for feature in features(attribute, value))
    yield Feature("value", attribute.name, attribute)


def ground(map: Map, edits: Iterable[ck.EditTerrain] = ()) -> Ground:
    found: dict[str, dict[Attribute, Constant]] = {}
    for marking in map.markings:
        for site in marking.sites:
            found.setdefault(site, {})[marking.attribute] = marking.value
    for edit in edits:
        found.setdefault(str(edit.site.value), {})[edit.attribute] = edit.value
    return found


def by_feature(ground: Ground) -> dict[Feature, dict[str, Constant]]:
    """The sites that have each feature, with the value of its attribute there."""
    alike: dict[tuple[Attribute, Datum], dict[str, Constant]] = {}
    for site, settings in ground.items():
        for attribute, value in settings.items():
            alike.setdefault((attribute, value.value), {})[site] = value
    found: dict[Feature, dict[str, Constant]] = {}
    for (attribute, datum), sites in alike.items():
        for feature in features(attribute, datum):
            found.setdefault(feature, {}).update(sites)
    return found
