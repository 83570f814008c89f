"""Random positions, arguments and answers for any ruleset, from its declared types."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice, takewhile

from attrs import evolve

from ruledsl.model import examples
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid
from ruledsl.model.clock import SIDED
from ruledsl.model.ruleset import END_PHASE, END_TURN
from tests.oracle.interpreter import scenarios, table
from tests.oracle.interpreter.board import ground
from tests.oracle.interpreter.clock import times
from tests.oracle.interpreter.expressions import Reader
from tests.oracle.interpreter.state import Broken, State, Told, as_mapped, fit, kind_of
from tests.oracle.interpreter.statements import Runner
from tests.oracle.interpreter.time import Time

MOST_KINDS = 9
CONCAVE = ((0, 0), (4, 0), (4, 4), (2, 1), (0, 4))


class NoSuchPiece(Exception):
    pass


def sample(random, ruleset, pieces, type, map=None):
    """Numbers are small and places close together, so that ties and boundaries come up. `map` is a title."""
    match type:
        case ty.Maybe():
            try:
                return sample(random, ruleset, pieces, type.inner, map) if random.random() < 0.6 else None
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
        case ty.Shape():
            return shape(random)
        case ty.Base():
            return random.choice(((1,), (2,), (Fraction(125, 127),), (2, 1), (1, 3)))
        case ty.Point() if ruleset.tabletop:
            return point(random)
        case ty.Point():
            return random.choice((0, 1, 3, Fraction(5, 2))), random.choice((0, 2, 4, -1))
        case ty.Edge():
            return random.choice(ground(ruleset, map).edges)
        case ty.Space() | ty.Route() if ruleset.maps or not isinstance(ruleset.board, Grid):
            return random.choice(ground(ruleset, map).spaces)
        case ty.Space() | ty.Route():
            grid = ruleset.board
            return random.choice(grid.columns[:4]) + random.choice(grid.rows[:3])
        case ty.Enumeration():
            return random.choice(type.members)
        case ty.Several(ty.Piece()):
            return tuple({sample(random, ruleset, pieces, type.item): None for _ in range(random.randint(1, 3))})
        case ty.Several(repeats=True):
            return tuple(member for member in type.item.members for _ in range(random.choice((0, 0, 1, 2))))
        case ty.Several():
            return tuple(member for member in type.item.members if random.random() < 0.4)
    fitting = [piece for piece, record in pieces.items() if ruleset.kinds.is_a(record["kind"], type.kinds)]
    if not fitting:
        raise NoSuchPiece
    return random.choice(fitting)


def point(random):
    """A few lie far off, or off the table, so that an index of places has something to leave out."""
    if random.random() < 0.2:
        return random.randint(-8, 14), random.randint(-8, 14)
    return tuple(Fraction(random.randint(0, 12), 2) if random.random() < 0.2 else random.randint(0, 6) for _ in "xy")


def shape(random):
    across, up = first = point(random)
    second = point(random)
    return random.choice(
        [
            table.circle(first, random.choice((1, 2, Fraction(5, 2)))),
            table.rectangle(first, (across + random.randint(1, 4), up + random.randint(1, 4))),
            table.polygon(first, second),
            table.polygon(*((x + across - 2, y + up - 2) for x, y in CONCAVE)),
        ]
    )


def _place(ruleset, state, step):
    given = {each.name: each.default for each in ruleset.kinds[step.kind].attributes}
    given |= {attribute.name: value for attribute, value in step.settings}
    state.pieces[step.piece] = {"kind": step.kind} | {name: each.value for name, each in given.items()}


def new_game(ruleset, title=None):
    map = ruleset.map(title)
    state = State(time=next(times(ruleset)), map=map and map.title)
    for noun, terrain in ruleset.terrain.items():
        board = ground(ruleset, title)
        for site in board.spaces if isinstance(terrain.type, ty.Space) else board.edges:
            mapped = {each.name: as_mapped(ruleset, title, site, each) for each in terrain.attributes}
            state.places[site] = {"kind": noun} | mapped
    for step in map.pieces if map else ():
        _place(ruleset, state, step)
    return state


def before_scenario(ruleset, title):
    """Its forces are there, but nothing is under way."""
    scenario = ruleset.scenario(title)
    state = evolve(new_game(ruleset, scenario.map), time=Time(), scenario=title)
    if scenario.armies or any(force.members for force in scenario.forces):
        for step in scenario.pieces:  # army lists are taken as the checker made them
            _place(ruleset, state, step)
    else:
        scenarios.arrive(Runner(ruleset, state, Told(), set()), None)
    return state


def _is_plain(ruleset, time):
    """Whether its turn, side and phase are enough to tell it from any other time."""
    if not ruleset.clock.turn:
        return True
    paths = [path for path in ruleset.clock.paths if path[-1].name == time.phase]
    sided = [stage for path in paths for stage in path if stage.manner in SIDED]
    return len(paths) == 1 and len(sided) <= bool(time.side) and all(each.side is None for each in sided)


def position(random, ruleset, most_extra=3):
    state = new_game(ruleset, random.choice(ruleset.maps).title if ruleset.maps else None)
    concrete = [kind for kind in ruleset.kinds if not kind.abstract]
    kinds = random.sample(concrete, min(len(concrete), MOST_KINDS)) + random.choices(
        concrete, k=random.randint(0, most_extra)
    )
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
            record[each.name] = each.default.value if usual else sample(random, ruleset, pieces, each.type, state.map)
    for record in state.places.values():
        for each in kind_of(ruleset, record).attributes:
            if random.random() < variety / 6:
                record[each.name] = sample(random, ruleset, pieces, each.type, state.map)
    state.pieces |= pieces
    early = list(takewhile(lambda time: time.turn <= 2, times(ruleset)))
    state.time = random.choice([early[0], *(time for time in early[1:] if _is_plain(ruleset, time))])
    return state


def is_plain_example(ruleset, example):
    timed = examples.Begin | examples.SetClock if ruleset.clock.turn else examples.Begin
    return not any(isinstance(step, timed) for step in example.steps)


def from_example(ruleset, example):
    """The position that an example sets up, and the actions that it then takes. These reach rules that lie deep."""
    state, requests = new_game(ruleset, example.map), []
    for step in example.steps:
        match step:
            case examples.Do():
                requests += [(ruleset.events[step.action], [each.value for each in step.arguments])] * step.times
            case examples.Place():
                _place(ruleset, state, step)
            case examples.EditTerrain() if not requests:
                state.places[step.site.value][step.attribute.name] = step.value.value
            case examples.Edit() if not requests:
                state.pieces[step.piece][step.attribute.name] = step.value.value
            case examples.SetClock() if not requests:
                wanted = state.time.reading | {step.part: step.value}
                state.time = next(time for time in islice(times(ruleset), 10_000) if time.reading == wanted)
    return state, requests


def request(random, ruleset, state, action=None):
    """An action and its arguments. It is `action`, if one is given."""
    actions = ruleset.actions
    weights = [1 if each.name in (END_PHASE, END_TURN) or each.advances else 3 for each in actions]
    while True:
        action = action or random.choices(actions, weights)[0]
        try:
            return action, _arguments(random, ruleset, state, action)
        except NoSuchPiece:
            action = None


def _arguments(random, ruleset, state, action):
    names = {}
    for each in action.parameters:
        names[each.name] = sample(random, ruleset, state.pieces, each.type, state.map)
        if each.among and random.random() < 0.8:
            with suppress(Broken):
                start = Reader(ruleset, state, Told(), set()).value(each.among.start, names)
                names[each.name] = _walk(random, ground(ruleset, state.map), start) or names[each.name]
    return list(names.values())


def _walk(random, board, start):
    """A few steps at random, seldom with a jump: every space that they enter, or the last."""
    spaces = [start]
    for _ in range(random.choice((1, 1, 2, 2, 3, 4)) if start else 0):
        spaces.append(random.choice((random.random() < 0.97 and board.neighbours(spaces[-1])) or board.spaces))
    return spaces[-1] if random.random() < 0.5 else tuple(spaces[1:])
