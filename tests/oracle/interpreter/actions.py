"""Takes an action: what may refuse it, and what it costs."""

from functools import partial
from itertools import product

from attrs import evolve

from ruledsl.model.cases import Case, Forbid, Must
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.expressions import Variable
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import END_PHASE, END_TURN, GAME_OVER
from ruledsl.model.statements import PASS
from ruledsl.model.types import Piece, Several, single
from ruledsl.model.walk import find
from tests.oracle.interpreter import scenarios
from tests.oracle.interpreter.clock import Timekeeper
from tests.oracle.interpreter.logic import stronger
from tests.oracle.interpreter.routes import Finder, Route
from tests.oracle.interpreter.state import Refused


def attempt(ruleset, state, action, arguments, told, seen):
    """The state after the action. Raises `Refused`, `Needs` or `Broken` if it is not done."""
    referee = Referee(ruleset, state.copy(), told, seen)
    referee.take(ruleset.events[action], arguments)
    referee.check_references()
    return referee.state


class Referee(Timekeeper):
    def take(self, action, arguments):
        if self.state.over:
            raise Refused([(GAME_OVER, ())])
        if not self.time.stack:
            self.begin()
        elif action.name in (END_PHASE, END_TURN):
            self._move_clock(action)
        else:
            names, objections = self.weigh(action, arguments)
            self._refuse_for(objections)
            self.state.time = self.time.with_all(has_action=True)
            self._perform(action, names)
            if not self.state.over:
                self.walk()

    def offer(self, chooser, action, arguments):
        if any(self.removed.intersection(each if isinstance(each, tuple) else [each]) for each in arguments):
            return
        names, objections = self.weigh(action, arguments, is_reaction=True)
        if not self.known(objections) and self._choice(chooser, (action.name, PASS)) != PASS:
            self.seen.add("reaction")
            self._perform(action, names)

    def _perform(self, action, names):
        bills = [(cost, self.value(cost.payer, names), self.value(cost.amount, names)) for cost in action.costs]
        for limit in action.limits:
            period = self.period(limit.period)
            until = period, self.time.count(period) + limit.span
            self.state.uses += [(each, until) for each in self._accounts(action, limit, names)]
        for cost, payer, amount in bills:
            self.change(payer, cost.purse.name, "add", amount if cost.remaining else -amount)
        self.happen(action, tuple(names.values()))

    def _refuse_for(self, searches):
        if reasons := self.known(searches):
            raise Refused(reasons)

    def weigh(self, action, arguments, is_reaction=False):
        """The arguments by name, with each route found; and a search for each thing that could refuse the action."""
        names = {parameter.name: each for parameter, each in zip(action.parameters, arguments, strict=True)}
        against_routes, unfound = [], set()
        for each in (each for each in action.parameters if each.among):
            names[each.name], reasons = self._route(action, each.among, names, names[each.name])
            against_routes += reasons
            unfound |= {each.name} if reasons else set()

        def can_weigh(*parts):
            return not (unfound and any(each.name in unfound for each in find(parts, Variable)))

        own = [] if is_reaction else [partial(self._out_of_phase, action)]
        own += [partial(self._used_up, action, limit, names) for limit in action.limits if can_weigh(limit)]
        bans = [
            partial(self._banned, case, action.bans, names)
            for case in action.bans
            if case.rule != SEQUENCE and can_weigh(case, *self._above(case, action.bans))
        ]
        if self.ruleset.clock.turn and action.parameters and not is_reaction:
            bans.insert(0, partial(self._out_of_turn, action, names))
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
        return action.during and self.time.phase not in action.during

    def _out_of_turn(self, action, names):
        """Of the checker's own ban this takes only the name by which exceptions know each of a set."""
        first = action.parameters[0]
        if not (isinstance(single(first.type), Piece) or scenarios.is_side(first.type)):
            return []
        own = next((each for each in action.bans if each.rule == SEQUENCE), Case(SEQUENCE, None, Forbid(), None))
        case, is_set = evolve(own, condition=None, outcome=Forbid()), isinstance(first.type, Several)

        def against(actor):
            if not self.time.side or scenarios.owner(self, actor) in (scenarios.ANYONE, self.time.side):
                return []
            holds = self.holds(case, action.bans, names | ({own.each.name: actor} if own.each else {}))
            self.seen.add(SEQUENCE if holds else "out of turn")
            return [(SEQUENCE, (actor,) * is_set)] * holds

        return self.known(partial(against, each) for each in (names[first.name] if is_set else [names[first.name]]))

    def _accounts(self, action, limit, names):
        place = next(place for place, each in enumerate(action.limits) if each is limit)
        holders = limit.holder and self.value(limit.holder, names)
        is_set = limit.holder and isinstance(limit.holder.type, Several)
        return [(action.name, place, each) for each in (holders if is_set else [holders])]

    def _used_up(self, action, limit, names):
        recent = [account for account, (period, count) in self.state.uses if self.time.count(period) < count]
        return any(recent.count(each) >= limit.times for each in self._accounts(action, limit, names))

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
            first = action.parameters[0].type if arguments else None
            is_named = isinstance(first, Piece) or (self.ruleset.clock.turn and first and scenarios.is_side(first))
            return [(case.rule, arguments[:1] if is_named else ())] if self.all_of(tests) else []

        return [
            partial(undone, action, case, arguments)
            for action in self.ruleset.actions
            for case in action.duties
            if isinstance(case.outcome, Must)
            for arguments in product(*(self.everything(parameter.type) for parameter in action.parameters))
        ]

    def _move_clock(self, action):
        turn = self.time.turn
        while True:
            moves = [self.ruleset.events.get(name) for name in (END_PHASE, END_TURN)[: 1 + self.is_last_phase()]]
            self._refuse_for([*(each for move in moves if move for each in self.weigh(move, ())[1]), *self._duties()])
            self.end_phase()
            if action.name == END_PHASE or self.time.turn > turn or self.has_stopped:
                return
