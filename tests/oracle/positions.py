"""Random positions, arguments and answers for any ruleset, from its declared types."""

from fractions import Fraction
from itertools import count

from ruledsl.model import examples
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN
from tests.oracle.interpreter.state import State, clock, fit, phases_in

MOST_KINDS = 9


class NoSuchPiece(Exception):
    pass


def sample(random, ruleset, pieces, type):
    """Numbers are small and places close together, so that ties and boundaries come up."""
    match type:
        case ty.Maybe():
            try:
                return sample(random, ruleset, pieces, type.inner) if random.random() < 0.6 else None
            except NoSuchPiece:
                return None
        case ty.Number(unit=ty.ANGLE):
            return fit(Fraction(45, 2) * random.randrange(16), type)
        case ty.Number():
            step = 1 if type.whole else random.choice((1, 1, Fraction(1, 2), Fraction(127, 50)))
            if type.low is not None and type.high is not None and random.random() < 0.5:
                return type.low + step * random.randint(0, int((type.high - type.low) / step))
            return fit(step * random.randint(-1, 5), type)
        case ty.YesNo():
            return random.random() < 0.5
        case ty.Point():
            return random.choice((0, 1, 3, Fraction(5, 2))), random.choice((0, 2, 4, -1))
        case ty.Space():
            grid = ruleset.board
            return random.choice(grid.columns[:4]) + random.choice(grid.rows[:3])
        case ty.Enumeration():
            return random.choice(type.members)
        case ty.Several():
            return tuple(member for member in type.item.members if random.random() < 0.4)
    fitting = [piece for piece, record in pieces.items() if ruleset.kinds.is_a(record["kind"], type.kinds)]
    if not fitting:
        raise NoSuchPiece
    return random.choice(fitting)


def position(random, ruleset):
    concrete = [kind for kind in ruleset.kinds if not kind.abstract]
    kinds = random.sample(concrete, min(len(concrete), MOST_KINDS)) + random.choices(concrete, k=random.randint(0, 3))
    for kind in kinds:  # the list grows until every required reference has a piece to point to
        for type in (each.type for each in kind.attributes if isinstance(each.type, ty.Piece)):
            if not any(ruleset.kinds.is_a(other.name, type.kinds) for other in kinds):
                kinds.append(random.choice(ruleset.kinds.concrete(type.kinds)))
    random.shuffle(kinds)
    # Ids run against the order of joining, so that sorting by id would show.
    pieces = {f"{kind.name[0]}{len(kinds) - place}": {"kind": kind.name} for place, kind in enumerate(kinds)}
    variety = random.choice((0.2, 0.5, 0.9))
    for record in pieces.values():
        for each in ruleset.kinds[record["kind"]].attributes:
            usual = each.default and random.random() > variety
            record[each.name] = each.default.value if usual else sample(random, ruleset, pieces, each.type)
    return State(pieces, random.randrange(2 * phases_in(ruleset, "turn")))


def from_example(ruleset, example):
    """The position that an example sets up, and the actions that it then takes. These reach rules that lie deep."""
    state, requests = State(), []
    for step in example.steps:
        match step:
            case examples.Do():
                requests += [(ruleset.events[step.action], [each.value for each in step.arguments])] * step.times
            case examples.Place():
                defaults = {each.name: each.default for each in ruleset.kinds[step.kind].attributes}
                given = defaults | {attribute.name: value for attribute, value in step.settings}
                state.pieces[step.piece] = {"kind": step.kind} | {name: each.value for name, each in given.items()}
            case examples.Edit() if not requests:
                state.pieces[step.piece][step.attribute.name] = step.value.value
            case examples.SetClock() if not requests:
                wanted = clock(ruleset, state.tick) | {step.part: step.value}
                state.tick = next(tick for tick in count() if clock(ruleset, tick) == wanted)
    return state, requests


def request(random, ruleset, state, action=None):
    """An action and its arguments. It is `action`, if one is given."""
    actions = ruleset.actions
    weights = [1 if each.name in (END_PHASE, END_TURN) or each.advances else 3 for each in actions]
    while True:
        action = action or random.choices(actions, weights)[0]
        try:
            return action, [sample(random, ruleset, state.pieces, each.type) for each in action.parameters]
        except NoSuchPiece:
            action = None
