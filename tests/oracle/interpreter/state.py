"""A game as plain data, and the ways in which an attempt at an action can stop short."""

from attrs import Factory, define, evolve, frozen

from ruledsl.model import types as ty
from tests.oracle.interpreter.measuring import between_angles
from tests.oracle.interpreter.time import Time

UNSTATED = "unstated"
MOST_OF_EACH = 1000


@frozen
class Change:
    """A temporary change lasts `until` so many of some period have ended: ("turn", 3)."""

    operation: str
    value: object
    until: tuple | None = None


@define
class State:
    """`pieces` has each piece's kind and first values. `changes` has, for a piece and attribute, every change since,
    in the order made: a tuple for each moment, of those that landed together.
    `places` is as `pieces`, for each space and edge that has attributes.
    """

    pieces: dict = Factory(dict)
    time: Time = Factory(Time)
    changes: dict = Factory(dict)
    uses: list = Factory(list)
    created: dict = Factory(dict)
    winners: list = Factory(list)
    over: bool = False
    map: str | None = None
    places: dict = Factory(dict)
    scenario: str | None = None

    def copy(self):
        pieces, places = ({name: dict(record) for name, record in each.items()} for each in (self.pieces, self.places))
        own = {name: getattr(self, name).copy() for name in ("changes", "uses", "created", "winners")}
        return evolve(self, pieces=pieces, places=places, **own)

    def record(self, thing):
        return self.pieces.get(thing) or self.places[thing]

    def make(self, piece, name, changes):
        self.changes[piece, name] = (*self.changes.get((piece, name), ()), tuple(changes))


@define
class Told:
    """What has come from outside so far, for one action."""

    dice: list = Factory(list)
    choices: list = Factory(list)
    facts: dict = Factory(dict)


@frozen
class Question:
    """`options` are a choice's answers, or the faces of the die that is wanted `count` times more."""

    kind: str
    name: str | None = None
    arguments: tuple = ()
    chooser: str | None = None
    options: tuple = ()
    count: int = 0


class Needs(Exception):
    def __init__(self, question):
        self.question = question


class Refused(Exception):
    """Each reason is a rule's name, and the things that it is about."""

    def __init__(self, reasons):
        self.reasons = reasons


class Broken(Exception):
    """`kind` is `conflict`, `gap` or `cascade`; or `UNSTATED`, where the language allows several results."""

    def __init__(self, kind):
        self.kind = kind


def fit(value, type):
    type = ty.present(type)
    if value is None or not isinstance(type, ty.Number):
        return value
    if type.facings:
        return min(type.facings, key=lambda facing: (between_angles(facing, value), (facing - value) % 360))
    if type.wraps:
        return value % 360
    if type.low is not None and value < type.low:
        return type.low
    if type.high is not None and value > type.high:
        return type.high
    return value


def changed(old, operation, value, type):
    """The result of one change, not yet stopped at the ends of a range."""
    if operation == "set":
        return value
    if operation == "worsen":
        return max(old, value, key=(None, *ty.present(type).members).index)
    if isinstance(type, ty.Several) and type.repeats:
        sign = 1 if operation == "add" else -1
        counts = {each: min(old.count(each) + sign * value.count(each), MOST_OF_EACH) for each in type.item.members}
        return tuple(member for member, count in counts.items() for _ in range(count))
    if isinstance(type, ty.Several):
        held = {*old, *value} if operation == "add" else {*old} - {*value}
        return tuple(member for member in type.item.members if member in held)
    return old + value if operation == "add" else old - value


def result(value, moments, type):
    """Each change stops at the ends of the range, and those that land together stop as one."""
    for moment in moments:
        for change in moment:
            value = changed(value, change.operation, change.value, type)
        value = fit(value, type)
    return value


def in_force(state, piece, name):
    def lasts(change):
        return change.until is None or state.time.count(change.until[0]) < change.until[1]

    return [list(filter(lasts, moment)) for moment in state.changes.get((piece, name), ())]


def kind_of(ruleset, record):
    """For a space or an edge, its terrain."""
    return ruleset.terrain.get(record["kind"]) or ruleset.kinds[record["kind"]]


def current(ruleset, state, piece, name):
    record = state.record(piece)
    return result(record[name], in_force(state, piece, name), kind_of(ruleset, record).attribute(name).type)


def as_mapped(ruleset, title, site, attribute):
    markings = ruleset.map(title).markings if ruleset.maps else ()
    values = (each.value for each in markings if each.attribute == attribute and site in each.sites)
    return next(values, attribute.default).value


def reset(ruleset, state, piece, attribute):
    """It goes underneath the temporary changes, but does not bring back a state that a permanent one took away."""
    moments, default, type = in_force(state, piece, attribute.name), attribute.default.value, attribute.type
    if piece in state.places:
        default = as_mapped(ruleset, state.map, piece, attribute)

    def stays(place, change):
        later = ([each for each in moment if each.until is None] for moment in moments[place + 1 :])
        left = result(default, [[change], *later], type)
        is_taken_away = result(left, [[change]], type) != left
        return isinstance(type, ty.Number) or not is_taken_away or result(default, [[change]], type) == default

    state.record(piece)[attribute.name] = default
    state.changes[piece, attribute.name] = tuple(
        [each for each in moment if each.until is not None and stays(place, each)]
        for place, moment in enumerate(moments)
    )


def visible(ruleset, state, piece):
    kind = kind_of(ruleset, state.record(piece))
    return {"kind": kind.name} | {each.name: current(ruleset, state, piece, each.name) for each in kind.attributes}
