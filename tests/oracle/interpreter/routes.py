"""Finds routes by trying every step again until no route improves."""

from attrs import evolve, frozen

from ruledsl.model import expressions as ex
from ruledsl.model.cases import Forbid, Stop
from ruledsl.syntax.vocabulary import cost_of
from tests.oracle.interpreter import lookups


@frozen
class Route:
    """`spaces` are those that it enters."""

    arguments: tuple
    start: str
    spaces: tuple = ()
    cost: object = 0

    @property
    def end(self):
        return (self.start, *self.spaces)[-1]

    @property
    def steps(self):
        return list(zip((self.start, *self.spaces), self.spaces, strict=False))


@frozen
class Step:
    """`bans` and `stops` are the names of the rules that hold."""

    cost: object
    bans: tuple
    stops: tuple


class Finder:
    """The routes of one `Routes` node, in the position as it now is."""

    def __init__(self, reader, node: ex.Routes, names):
        self.reader, self.way, self.ground = reader, reader.ruleset.events[node.way], reader.ground
        self.origin = Route(
            tuple(reader.value(each, names) for each in node.arguments), reader.value(node.start, names)
        )
        self.budget = reader.value(node.budget, names) if node.budget else float("inf")
        self.steps = reader.memory().setdefault((node.way, self.origin.arguments), {})

    def step(self, here, next):
        if (here, next) not in self.steps:
            reader, way = self.reader, self.way
            given = zip(way.parameters, (*self.origin.arguments, here, next), strict=True)
            names = {parameter.name: each for parameter, each in given}

            def holding(cases, sort):
                return tuple(
                    each.rule for each in cases if isinstance(each.outcome, sort) and reader.bars(each, cases, names)
                )

            cost = lookups.work_out(reader, reader.ruleset.values[cost_of(way.name)], names)
            self.steps[here, next] = Step(cost, holding(way.bans, Forbid), holding(way.stops, Stop))
        return self.steps[here, next]

    def _longer(self, route, space):
        return evolve(route, spaces=(*route.spaces, space), cost=route.cost + self.step(route.end, space).cost)

    def _rank(self, route):
        return route.cost, len(route.spaces), [self.ground.order[each] for each in route.spaces]

    def cheapest(self, lawless=False):
        """By its end, in the board's order. A `lawless` route heeds no ban, stop or budget."""
        best, going_on = {self.origin.start: self.origin}, {self.origin.start: self.origin}
        improved = [self.origin]
        while improved:
            routes, improved = improved, []
            for route, space in [(each, next) for each in routes for next in self.ground.neighbours(each.end)]:
                step, longer = self.step(route.end, space), self._longer(route, space)
                if not lawless and (step.bans or longer.cost > self.budget):
                    continue
                if space not in best or self._rank(longer) < self._rank(best[space]):
                    best[space] = longer
                if (lawless or not step.stops) and (
                    space not in going_on or self._rank(longer) < self._rank(going_on[space])
                ):
                    going_on[space] = longer
                    improved.append(longer)
        return {space: best[space] for space in self.ground.spaces if space in best and (lawless or self.budget >= 0)}

    def judge(self, given, action):
        """The route that a player means by an end or by a tuple of spaces, and the reasons against it."""
        if isinstance(given, str):
            found = self.cheapest().get(given) or self.cheapest(lawless=True).get(given)
            if not (found and found.spaces):
                return None, [(action, (given,))]
            given = found.spaces
        route, stops = self.origin, ()
        for space in given:
            about = route.end, space
            if space not in self.ground.neighbours(route.end):
                return None, [(action, about)]
            step, route = self.step(*about), self._longer(route, space)
            if rules := stops + step.bans or [action] * (route.cost > self.budget):
                return None, [(rule, about) for rule in rules]
            stops = step.stops
        return route, []
