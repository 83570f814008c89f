"""Takes an action: what may refuse it, what it costs, and how the clock moves."""

from functools import partial
from itertools import product

from ruledsl.model.cases import Forbid, Must
from ruledsl.model.expressions import Variable
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import END_PHASE, END_TURN, GAME_OVER
from ruledsl.model.types import Piece
from ruledsl.model.walk import find
from tests.oracle.interpreter.logic import stronger
from tests.oracle.interpreter.routes import Finder, Route
from tests.oracle.interpreter.state import Refused, clock, phases_in, reset
from tests.oracle.interpreter.statements import Runner


def attempt(ruleset, state, action, arguments, told, seen):
    """The state after the action. Raises `Refused`, `Needs` or `Broken` if it is not done."""
    referee = Referee(ruleset, state.copy(), told, seen)
    referee.take(ruleset.events[action], arguments)
    referee.check_references()
    return referee.state


class Referee(Runner):
    def take(self, action, arguments):
        if self.state.over:
            raise Refused([(GAME_OVER, ())])
        if action.name in (END_PHASE, END_TURN):
            self._move_clock(action)
            return
        names, objections = self.weigh(action, arguments)
        self._refuse_for(objections)
        bills = [(cost, self.value(cost.payer, names), self.value(cost.amount, names)) for cost in action.costs]
        self.state.uses += [(self._account(action, limit, names), self.state.tick) for limit in action.limits]
        for cost, payer, amount in bills:
            self.change(payer, cost.purse.name, "add", amount if cost.remaining else -amount)
        self.happen(action, tuple(names.values()))

    def _refuse_for(self, searches):
        if reasons := self.known(searches):
            raise Refused(reasons)

    def weigh(self, action, arguments):
        """The arguments by name, with each route found; and a search for each thing that could refuse the action."""
        names = {parameter.name: each for parameter, each in zip(action.parameters, arguments, strict=True)}
        against_routes, unfound = [], set()
        for each in (each for each in action.parameters if each.among):
            names[each.name], reasons = self._route(action, each.among, names, names[each.name])
            against_routes += reasons
            unfound |= {each.name} if reasons else set()

        def can_weigh(*parts):
            return not (unfound and any(each.name in unfound for each in find(parts, Variable)))

        own = [partial(self._out_of_phase, action)]
        own += [partial(self._used_up, action, limit, names) for limit in action.limits if can_weigh(limit)]
        bans = [
            partial(self._banned, case, action.bans, names)
            for case in action.bans
            if can_weigh(case, *self._above(case, action.bans))
        ]
        costs = [partial(self._too_dear, cost, names) for cost in action.costs if can_weigh(cost)]

        def cite(test):
            return lambda: [(action.name, ())] if test() else []

        return names, [*map(cite, own), lambda: against_routes, *bans, *map(cite, costs)]

    def _above(self, case, cases):
        return [found for each in stronger(self.ruleset, case, cases) for found in (each, *self._above(each, cases))]

    def _route(self, action, among, names, given):
        if all(self._is_there(operand, names) for operand in self._essentials(among)):
            return Finder(self, among, names).judge(given, action.name)
        return None, [(action.name, (given if isinstance(given, str) else given[-1],))]

    def _out_of_phase(self, action):
        return action.during and clock(self.ruleset, self.state.tick)["phase"] not in action.during

    def _account(self, action, limit, names):
        place = next(place for place, each in enumerate(action.limits) if each is limit)
        return action.name, place, limit.holder and self.value(limit.holder, names)

    def _used_up(self, action, limit, names):
        account = self._account(action, limit, names)
        ticks = [tick for used, tick in self.state.uses if used == account]
        if limit.period:
            length = phases_in(self.ruleset, limit.period)
            ticks = [tick for tick in ticks if self.state.tick // length - tick // length < limit.span]
        return len(ticks) >= limit.times

    def _too_dear(self, cost, names):
        amount, payer = self.value(cost.amount, names), self.value(cost.payer, names)
        if cost.remaining:
            return amount > self.value(cost.remaining, names)
        return self.read(payer, cost.purse.name) - amount < (cost.purse.type.low or 0)

    def _banned(self, case, cases, names):
        if not isinstance(case.outcome, Forbid):
            return []
        if not (over := case.outcome.over):
            return [(case.rule, ())] if self.holds(case, cases, names) else []
        if Footprints.within(self.ruleset).of(over if over.rank else over.source).asks:
            # A ban whose very range depends on a fact names no pieces.
            return [(case.rule, ())] if self.bars(case, cases, names) else []

        def against(inner):
            return [(case.rule, (inner[over.variable.name],))] if self.holds(case, cases, inner) else []

        return self.known(partial(against, inner) for inner, _ in self.bindings(over, names))

    def _duties(self):
        def undone(action, case, arguments):
            names, objections = self.weigh(action, arguments)
            if any(each.among and not isinstance(names[each.name], Route) for each in action.parameters):
                return []
            tests = [partial(self.holds, case, action.duties, names), lambda: not self.known(objections)]
            actor = arguments[:1] if arguments and isinstance(action.parameters[0].type, Piece) else ()
            return [(case.rule, actor)] if self.all_of(tests) else []

        return [
            partial(undone, action, case, arguments)
            for action in self.ruleset.actions
            for case in action.duties
            if isinstance(case.outcome, Must)
            for arguments in product(*(self.everything(parameter.type) for parameter in action.parameters))
        ]

    def _move_clock(self, action):
        self._end_phase()
        while action.name == END_TURN and self.state.tick % phases_in(self.ruleset, "turn"):
            self._end_phase()

    def _end_phase(self):
        state = self.state
        ending = [
            period
            for period in ("phase", "side's turn", "turn")
            if (state.tick + 1) % phases_in(self.ruleset, period) == 0
        ]
        moves = [self.ruleset.events.get(name) for name in (END_PHASE, END_TURN)[: 1 + ("turn" in ending)]]
        self._refuse_for([*(each for move in moves if move for each in self.weigh(move, ())[1]), *self._duties()])
        self._announce([clock(self.ruleset, state.tick)["phase"], *ending], "ends")
        state.tick += 1
        for piece in (*state.pieces, *state.places):
            for attribute in self.kind(piece).attributes:
                if attribute.reset in ending:
                    reset(self.ruleset, state, piece, attribute)
        self._announce([*reversed(ending), clock(self.ruleset, state.tick)["phase"]], "starts")

    def _announce(self, periods, edge):
        for period in periods:
            if event := self.ruleset.events.get(f"{period} {edge}"):
                self.happen(event, ())
