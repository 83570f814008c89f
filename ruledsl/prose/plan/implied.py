"""Finds the step of an action that its own wording has already told.

    action move (ship: ship, berth: hex):
      says "{ship} moves to {berth}"
      ship's location = berth                  The book need not add that the ship is placed in the berth.

Where an action's wording implies a change that it does not make, the book says so, and the two never read alike.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Event, Parameter, Ruleset
from ruledsl.model.text import Slot
from ruledsl.model.walk import find
from ruledsl.prose.attributes import is_place
from ruledsl.prose.scope import unwrapped

_MOTION = "moves|advances|marches|goes|runs|sails|walks|drives|flies|rides|deploys|retreats"
_GOES = re.compile(rf" ({_MOTION}) (to|into|at|along) ")
_TAKES_ON = re.compile(r" (?:declares|keeps|buys|gains|forms|goes|takes) (?:an? |the |on )?(.+?)(?: trait)?")


def unnamed_route(action: Event) -> Parameter | None:
    """Its only route, if all that its wording says is that a piece moves."""
    routes = [each for each in action.parameters if each.among and not each.default]
    match action.notes.says:
        case Slot(), str() as verb if len(routes) == 1 and re.fullmatch(rf" ({_MOTION})", verb):
            return routes[0]
    return None


def _implied(action: Event, ruleset: Ruleset) -> Iterator[tuple[ex.Attribute, object]]:
    """Each attribute of the piece that acts, with what the wording says that it becomes."""
    says, kinds = action.notes.says or (), [kind for e in action.parameters[:1] for kind in ty.kinds_in(e.type)]
    if len(kinds) != 1 or says[:1] != (Slot(action.parameters[0].name),):
        return
    if not isinstance(verb := next(iter(says[1:]), None), str):
        return
    given = next((each for each in action.parameters[1:] if says[2:] == (Slot(each.name),)), None)
    if route := unnamed_route(action):
        given, verb = route, f"{verb} along "
    taken_on = None if says[2:] else _TAKES_ON.fullmatch(verb)
    for each in ruleset.kinds[kinds[0]].attributes:
        is_alike = given is not None and type(given.type) is type(ty.present(each.type))
        if given and is_alike and (given.name == f"new {each.name}" or (is_place(each) and _GOES.fullmatch(verb))):
            yield each, given.variable
        elif given and isinstance(given.type, ty.Route) and is_place(each) and _GOES.fullmatch(verb):
            yield each, ("end of route", given.variable)
        elif taken_on and each.type == ty.YES_NO and re.sub(r"^(in|on) (an? )?", "", each.name) == taken_on[1]:
            yield each, True
        elif taken_on and isinstance(each.type, ty.Several) and taken_on[1] in getattr(each.type.item, "members", ()):
            yield each, (taken_on[1],)


def _new_value(step: st.Change) -> object:
    match value := unwrapped(step.value):
        case ex.Constant():
            return value.value
        case ex.Apply(function="end of route"):
            return value.function, value.arguments[0]
    return value


def untold_steps(action: Event, ruleset: Ruleset) -> st.Body:
    """Its body without that step, unless its place matters: another reads the attribute, or sets it otherwise."""
    for attribute, value in _implied(action, ruleset):
        for step in (each for each in action.body if isinstance(each, st.Change) and each.attribute == attribute):
            is_own = unwrapped(step.subject) == action.parameters[0].variable and not step.duration
            if (
                not is_own
                or _new_value(step) != value
                or step.operation != ("add" if isinstance(attribute.type, ty.Several) else "set")
            ):
                continue
            rest = tuple(each for each in action.body if each is not step)
            others = Footprints.within(ruleset).of(rest)
            is_alike = all(each.value == step.value for each in find(rest, st.Change) if each.attribute == attribute)
            is_written = others.raises and attribute.name in dict(others.writes)
            if is_alike and not is_written and attribute.name not in others.reads:
                return rest
    return action.body


def unmade_changes(action: Event, ruleset: Ruleset) -> list[ex.Attribute]:
    """What its wording implies, and neither its steps nor its consequences tell."""
    implied = [attribute for attribute, _ in _implied(action, ruleset)]
    if not implied or untold_steps(action, ruleset) != action.body:
        return []
    footprint = Footprints.within(ruleset).of((action.body, action.reactions))
    own = {
        each.attribute.name
        for each in find(action.body, st.Change)
        if unwrapped(each.subject) == action.parameters[0].variable
    }
    is_indirect = bool(footprint.raises or action.reactions)
    return [
        each for each in implied if each.name not in own and not (is_indirect and each.name in dict(footprint.writes))
    ]
