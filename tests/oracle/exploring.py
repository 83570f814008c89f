"""A match that looks for anything stale: it reads every value, and goes back and forth between copies of a game."""

from random import Random

from ruledsl.python.loading import load
from tests.oracle import plain, positions
from tests.oracle.comparison import expect
from tests.oracle.hosting import HostedMatch
from tests.oracle.interpreter.state import Broken

ROUTINE = 0.5  # the share of the values that are read before each action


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


class Exploration(HostedMatch):
    """`shelved` is another game that this one was copied from or to, with its state and history."""

    shelved = None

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
            self.random.choice((self._add, self._remove))()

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
            if self.random.random() < ROUTINE:
                self._read_one("value", value)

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
