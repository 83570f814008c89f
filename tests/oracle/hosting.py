"""A match in which the host also asks, lists, reads, edits, copies and replays, with the interpreter as its witness."""

import json
import pickle
from itertools import product

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import END_PHASE, END_TURN, GAME_OVER
from tests.oracle import plain, positions
from tests.oracle.comparison import Match, expect
from tests.oracle.interpreter.actions import Referee
from tests.oracle.interpreter.state import Broken, Needs, Told, kind_of

MOST_WAYS = 150


def through_json(data):
    return json.loads(json.dumps(data, sort_keys=True))


class HostedMatch(Match):
    def play(self, length, first=()):
        super().play(length, first)
        self._replay()

    def _act(self, action, arguments):
        before = self.game.to_dict()
        self._check(action, arguments)
        self._legal(action)
        self._read()
        expect("asking", before, self.game.to_dict())
        original = self.game if self.random.random() < 0.15 else None
        if original:
            self._replay()
            self.game, self.history = original.copy(), []
            expect("copy", before, self.game.to_dict())
        super()._act(action, arguments)
        if original:
            expect("the original of a copy", before, original.to_dict())
            self.tally.outcomes["copy"] += 1
        if self.random.random() < 0.2:
            self._edit()

    def _referee(self):
        return Referee(self.ruleset, self.state.copy(), Told(), set())

    def _sample(self, type):
        return positions.sample(self.random, self.ruleset, self.state.pieces, type, self.state.map)

    def _call(self, call, **keys):
        try:
            return through_json(self.game.resolve({"call": call, **keys}))
        except self.module.RuleError:
            return None  # whether a failing test must fail the whole is left open

    def _written(self, parameters, arguments):
        pairs = zip(parameters, arguments, strict=True)
        return {each.name: plain.write(self.ruleset, value, each.type) for each, value in pairs}

    def _verdict(self, referee, action, arguments):
        """The status, and the rules that refuse."""
        if self.state.over:
            return "refused", {GAME_OVER}
        try:
            rules = {rule for rule, _ in referee.known(referee.weigh(action, arguments)[1])}
        except Needs:
            return "needs", set()
        return "refused" if rules else "allowed", rules

    def _check(self, action, arguments):
        outcome = action.name in (END_PHASE, END_TURN) and self._by_oracle(action, arguments, Told(), set())[0]
        if outcome and action.name == END_TURN and self.ruleset.clock.turn and outcome.get("kind"):
            return  # the turn may be endless, which takes the resolver long to find
        if found := self._call("check", action=action.name, args=self._written(action.parameters, arguments)):
            if outcome:
                if outcome["status"] in ("done", "refused"):
                    expect("check", outcome["status"].replace("done", "allowed"), found["status"])
            else:
                rules = {each["rule"] for each in found.get("reasons", ())}
                expect("check", self._verdict(self._referee(), action, arguments), (found["status"], rules))
            self.tally.outcomes[f"check: {found['status']}"] += 1

    def _domain(self, parameter):
        type = ty.present(parameter.type)
        is_range = isinstance(type, ty.Number) and (type.facings or (type.whole and None not in (type.low, type.high)))
        if is_range or isinstance(type, ty.Piece | ty.Enumeration | ty.Site | ty.Route | ty.YesNo):
            return [*self._referee().everything(type), *[None] * (type != parameter.type)]
        return [parameter.default.value] if parameter.default else []

    def _legal(self, action):
        """One actor's moves, against every way that there is of taking the action."""
        domains = list(map(self._domain, action.parameters))
        actor = None
        if domains and isinstance(ty.present(action.parameters[0].type), ty.Piece) and self.random.random() < 0.7:
            actor = self.random.choice(domains[0])
            domains[0] = [actor] if actor else domains[0]
        ways = list(product(*domains))
        if action.name in (END_PHASE, END_TURN) or len(ways) > MOST_WAYS * (1 if self.random.random() < 0.9 else 3):
            return
        if found := self._call("legal", action=action.name, piece=actor):
            referee = self._referee()
            verdicts = ((way, self._verdict(referee, action, way)[0]) for way in ways)
            wanted = {way: status == "allowed" for way, status in verdicts if status != "refused"}
            listed = {
                tuple(
                    plain.read(self.ruleset, move["request"]["args"][p.name], p.type) for p in action.parameters
                ): move["certain"]
                for move in found["value"]
            }
            expect("legal", (len(wanted), wanted), (len(found["value"]), listed))
            self.tally.outcomes["legal: some" if wanted else "legal: none"] += 1

    def _read(self):
        ruleset = self.ruleset
        sources = [("value", each) for each in ruleset.values.values()] + [
            ("table", t) for t in ruleset.tables.values()
        ]
        self._read_one(*self.random.choice(sources))

    def _arguments_for(self, declared):
        return [self._sample(each.type) for each in declared.parameters]

    def _read_one(self, source, declared):
        ruleset = self.ruleset
        if any(isinstance(ty.single(each.type), ty.Route) for each in (declared, *declared.parameters)):
            return
        if Footprints.within(ruleset).of(declared).rolls or ty.present(declared.type) == ty.Distance():
            return
        try:
            given = self._arguments_for(declared)
            constants = tuple(ex.Constant(each.type, v) for each, v in zip(declared.parameters, given, strict=True))
            shifts = (None,) * len(given) * (source == "table")
            wanted = (
                "done",
                self._referee().value(ex.Consult(declared.type, source, declared.name, constants, shifts), {}),
            )
        except Needs:
            wanted = "needs", None
        except (Broken, positions.NoSuchPiece):
            return
        if found := self._call("read", name=declared.name, args=self._written(declared.parameters, given)):
            value = plain.read(ruleset, found.get("value"), declared.type)
            expect(
                "read",
                (wanted[0], tuple(wanted[1]) if isinstance(wanted[1], list) else wanted[1]),
                (found["status"], value),
            )
            self.tally.outcomes["read"] += 1

    def _edit(self):
        state = self.state.copy()
        key = "place" if state.places and self.random.random() < 0.5 else "piece"
        piece = self.random.choice(list(state.places if key == "place" else state.pieces) or [None])
        attributes = kind_of(self.ruleset, state.record(piece)).attributes if piece else ()
        if attributes:
            each = self.random.choice(attributes)
            state.record(piece)[each.name] = value = self._sample(each.type)
            state.changes.pop((piece, each.name), None)
            request = {key: piece, "attributes": {each.name: plain.write(self.ruleset, value, each.type)}}
            self._by_host("edit", state, **request)

    def _by_host(self, call, state, **request):
        """`state` is what the call should lead to."""
        self.log.append({"call": call, **request})
        self.history.append((self.state, self.game.to_dict()))
        self._call(call, **request)
        self.state = state
        self._compare_states(call)
        self.tally.outcomes[call] += 1

    def _replay(self):
        saved, log = self.game.to_dict(), self.game.log()
        expect("making a log", saved, self.game.to_dict())
        expect("the log's length", len(self.history), len(log["requests"]))
        for again in (self.module.Game.replay(through_json(log)), pickle.loads(pickle.dumps(self.game))):
            expect("replay", saved, again.to_dict())
            expect("the log of a replay", log, again.log())
        self.tally.outcomes["replayed"] += len(log["requests"])
        self.last_log = log
