"""A match that looks for anything stale: it reads every value, and goes back and forth between copies of a game."""

from contextlib import suppress
from random import Random

from ruledsl.model.expressions import Routes
from ruledsl.model.types import Piece
from ruledsl.model.walk import find
from ruledsl.python.loading import load
from tests.oracle import plain, positions
from tests.oracle.comparison import expect
from tests.oracle.hosting import HostedMatch
from tests.oracle.interpreter.state import Broken

ROUTINE = 0.25  # the share of the values without routes that are read each time


def explore(ruleset, resolver, seed, tally, games, length=12):
    """All games are of one module, so that whatever it keeps meets several maps."""
    module = load(resolver)
    tally.outcomes["rulesets"] += 1
    for title in [None, *(each.title for each in ruleset.maps)]:
        new = module.Game(1, map=title) if title else module.Game(1)
        wanted = plain.view_of_state(ruleset, positions.new_game(ruleset, title))
        expect("a new game", wanted, plain.view_of_saved(ruleset, new.to_dict()))
    for game in range(games):
        random = Random(f"{seed} {game}")
        Exploration(
            ruleset, module, positions.position(random, ruleset, 7 if ruleset.board else 12), random, tally, patience=3
        ).play(length)


def _with_routes(ruleset):
    return [action for action in ruleset.actions if any(each.among for each in action.parameters)]


class Exploration(HostedMatch):
    """`shelved` is another game that this one was copied from or to, with its state and history."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.shelved, self.asked = None, {}

    def _request(self):
        """Often a long route that is allowed, which chance alone would seldom give."""
        if self.state.over or self.random.random() < 0.7 or not (moves := _with_routes(self.ruleset)):
            return super()._request()
        action, referee = self.random.choice(moves), self._referee()

        def steps(request):
            names, objections = referee.weigh(*request)
            with suppress(Broken):
                if not referee.known(objections):
                    return sum(len(names[each.name].spaces) for each in action.parameters if each.among)
            return 0

        requests = [positions.request(self.random, self.ruleset, self.state, action) for _ in range(8)]
        return max(requests, key=lambda request: request[0] is action and steps(request))

    def _act(self, action, arguments):
        # Asking fills the resolver's tables, so some actions go without it.
        if self.random.random() < 0.7:
            super()._act(action, arguments)
        else:
            super(HostedMatch, self)._act(action, arguments)
        if self.random.random() < 0.25:
            self.log.append("to the other copy")
            other = self.shelved or (self.game.copy(), self.state, [])
            self.shelved, (self.game, self.state, self.history) = (self.game, self.state, self.history), other
            self._compare_states("the other copy")
        if self.random.random() < 0.15:
            self._read()
            self.random.choice((self._add, self._add, self._remove))()
            self._read()

    def _referee(self):
        referee = super()._referee()
        referee.seen = self.tally.seen
        return referee

    def _legal(self, action):
        """A typed move has the whole of its route, where plain data has only the end."""
        super()._legal(action)
        referee = self._referee()
        for parameter in (each for each in action.parameters if each.among):
            for move in self.game.legal(action=action.name):
                given = [
                    getattr(move.arguments[each.name], "id", move.arguments[each.name]) for each in action.parameters
                ]
                found, wanted = move.arguments[parameter.name], referee.weigh(action, given)[0][parameter.name]
                expect("route", (wanted.start, wanted.spaces, wanted.cost), (found.start, (*found.spaces,), found.cost))
                self.tally.outcomes["route"] += 1

    def _read(self):
        for value in self.ruleset.values.values():
            if value.name not in self.asked or find(value, Routes) or self.random.random() < ROUTINE:
                self._read_one("value", value)

    def _arguments_for(self, declared):
        """Mostly those of the last time, since only a question that is asked again can get a stale answer."""
        last = self.asked.get(declared.name)
        pieces = (
            each for own, each in zip(declared.parameters, last or (), strict=False) if isinstance(own.type, Piece)
        )
        if not last or self.random.random() < 0.2 or any(each not in self.state.pieces for each in pieces):
            self.asked[declared.name] = super()._arguments_for(declared)
        return self.asked[declared.name]

    def _add(self):
        state, id = self.state.copy(), f"new {len(self.log)}"
        kind = self.random.choice([each for each in self.ruleset.kinds if not each.abstract])
        state.pieces[id] = {"kind": kind.name} | {each.name: self._sample(each.type) for each in kind.attributes}
        self._by_host("add", state, pieces={id: plain.opening(self.ruleset, state)["pieces"][id]})

    def _remove(self):
        referee = super()._referee()
        if self.state.pieces:
            referee._remove([piece := self.random.choice(list(self.state.pieces))])
            try:
                referee.check_references()
            except Broken:
                return
            self._by_host("remove", referee.state, piece=piece)
