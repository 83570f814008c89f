"""Runs events and their bodies."""

from itertools import product
from typing import assert_never

from attrs import Factory, define

from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Cancel
from ruledsl.model.ruleset import PILE_ORDER
from tests.oracle.interpreter.expressions import Reader, Running
from tests.oracle.interpreter.state import Broken, Change, Needs, Question, changed, fit, in_force, visible

DEEPEST = 50


@define
class Batch:
    """What `simultaneously` holds back."""

    changes: dict = Factory(dict)
    created: list = Factory(list)
    advances: list = Factory(list)
    removals: list = Factory(list)
    winners: list = Factory(list)


class Runner(Reader):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.choices = list(self.told.choices)
        self.removed = set()
        self.batch = None
        self.depth = 0
        self.halted = []  # for each route that is being followed

    def happen(self, event, arguments):
        if event.advances and arguments[1] < 1:
            return None
        self.depth += 1
        if self.depth > DEEPEST:
            raise Broken("cascade")
        names = {parameter.name: each for parameter, each in zip(event.parameters, arguments, strict=True)}
        result = Running(event.result and event.result.default.value)
        if event.result:
            names[event.result.name] = result
        self.run(event.body, names)
        holding = {
            place: case
            for place, case in enumerate(event.reactions)
            if not isinstance(case.outcome, Cancel) and self.holds(case, event.reactions, names)
        }
        if any(first in holding and second in holding for first, second in event.clashes):
            raise Broken("conflict")
        for case in holding.values():
            if isinstance(case.outcome, Advance):
                self._advance(self.ruleset.tracks[case.rule], *arguments)
            else:
                self.run(case.outcome.body, names)
        self.depth -= 1
        return result.value

    def period(self, named):
        raise NotImplementedError

    def offer(self, chooser, action, arguments):
        raise NotImplementedError

    def run(self, body, names):
        names = dict(names)
        for step in body:
            self.seen.add(type(step))
            self._step(step, names)

    def _step(self, step, names):
        match step:
            case st.Change():
                self._change(step, names)
            case st.Raise():
                arguments = [self.value(each, names) for each in step.arguments]
                result = self.happen(self.ruleset.events[step.event], arguments)
                if step.result:
                    names[step.result.name] = result
            case st.Tally():
                result, type = names[step.variable.name], step.variable.type
                result.value = fit(changed(result.value, step.operation, self.value(step.value, names), type), type)
            case st.Offer():
                chooser, *arguments = (self.value(each, names) for each in (step.chooser, *step.arguments))
                self.offer(chooser, self.ruleset.events[step.action], arguments)
            case st.End():
                self.state.time = self.state.time.with_all(step.period, is_cut_short=True)
            case st.Shuffle():
                self._shuffle(step.pile, names)
            case st.Let():
                names[step.variable.name] = self.value(step.value, names)
            case st.If():
                self.run(step.then if self.value(step.condition, names) else step.otherwise, names)
            case st.ForEach():
                for thing in self.value(step.query, names):
                    if thing not in self.removed:
                        self.run(step.body, names | {step.query.variable.name: thing})
            case st.Repeat():
                for _ in range(int(self.value(step.times, names))):
                    if step.until and self.value(step.until, names):
                        break
                    self.run(step.body, names)
            case st.Simultaneously():
                self._simultaneously(step.body, names)
            case st.Choose():
                chooser = self.value(step.chooser, names)
                if bodies := {each.name: each.body for each in step.options if self.passes(each.condition, names)}:
                    self.run(bodies[self._choice(chooser, tuple(bodies))], names)
            case st.Pick():
                chooser = step.chooser and self.value(step.chooser, names)
                things = self.value(step.query, names)
                things = tuple(dict.fromkeys(things)) if step.chooser else things
                if things:
                    self.run(step.body, names | {step.query.variable.name: self._choice(chooser, things)})
                else:
                    self.run(step.otherwise, names)
            case st.Create():
                piece = self._create(step, names)
                if step.variable:
                    names[step.variable.name] = piece
            case st.Remove():
                self._remove(self._pieces(step.subject, names))
            case st.Win():
                self._win(step.winner and self.value(step.winner, names))
            case st.Follow():
                self._follow(self.ruleset.events[step.way], self.value(step.route, names))
            case st.Halt():
                self.halted[-1] = True
            case _:
                assert_never(step)

    def _follow(self, way, route):
        self.halted.append(False)
        for step in route.steps:
            if not (self.halted[-1] or self.removed.intersection(route.arguments)):
                self.happen(way, (*route.arguments, *step))
        self.halted.pop()

    def _shuffle(self, pile, names):
        left = [each for each in self.value(pile, names) if each not in self.removed]
        others = [each for each in self.state.pieces if self.kind(each).attribute(PILE_ORDER)]
        bottom = max((self.read(each, PILE_ORDER) for each in others), default=0)
        for depth in range(1, len(left) + 1):
            left.remove(drawn := self._choice(None, left))
            self.change(drawn, PILE_ORDER, "set", bottom + depth)

    def _pieces(self, subject, names):
        found = self.value(subject, names)
        return found if isinstance(found, tuple) else () if found is None else (found,)

    def _choice(self, chooser, options):
        if len(options) == 1:
            return options[0]
        if chooser is None:
            return options[self.cup.roll(f"d{len(options)}", range(1, len(options) + 1), 1)[0] - 1]
        if not self.choices:
            raise Needs(Question("choice", chooser=chooser, options=options))
        return self.choices.pop(0)

    def _change(self, step, names):
        pieces = self._pieces(step.subject, names)
        if not pieces and not isinstance(step.subject.type, ty.Several):
            return
        value = self._storable(self.value(step.value, names), step.attribute.type)
        until = None
        if step.duration:
            if (count := self.value(step.duration.count, names)) < 1:
                return
            period = self.period(step.duration.period)
            until = period, self.state.time.count(period) + count
        for piece in pieces:
            if piece not in self.removed:
                self.change(piece, step.attribute.name, step.operation, value, until)

    def _storable(self, value, type):
        if not isinstance(ty.present(type), ty.Piece) or value not in self.removed:
            return value
        if not isinstance(type, ty.Maybe):
            raise Broken("gap")
        return None

    def change(self, piece, name, operation, value, until=None):
        if self.batch:
            self.batch.changes.setdefault((piece, name), []).append(Change(operation, value, until))
        else:
            self._land(piece, name, [Change(operation, value, until)])

    def _land(self, piece, name, changes):
        type = self.kind(piece).attribute(name).type
        steps = [(each.operation, each.value) for each in changes]
        if any(_contradict(first, second, type) for first, second in product(steps, steps)):
            raise Broken("conflict")
        self.state.make(piece, name, changes)
        if not any(each.until for moment in in_force(self.state, piece, name) for each in moment):
            self.state.record(piece)[name] = self.read(piece, name)  # nothing can drop out, so the list can go
            del self.state.changes[piece, name]

    def _create(self, step, names):
        values = [(attribute, self.value(value, names)) for attribute, value in step.settings]
        return self.create(step.kind, {each.name: self._storable(value, each.type) for each, value in values})

    def create(self, kind, values, piece=None):
        attributes = self.ruleset.kinds[kind].attributes
        record = {"kind": kind} | {each.name: each.default.value for each in attributes if each.default} | values
        while piece is None or piece in self.state.pieces:
            self.state.created[kind] = self.state.created.get(kind, 0) + 1
            piece = f"{kind} {self.state.created[kind]}"
        if self.batch:
            self.aside[piece] = record
            self.batch.created.append(piece)
        else:
            self.state.pieces[piece] = record
        return piece

    def _remove(self, pieces):
        if self.batch:
            self.batch.removals += pieces
            return
        for piece in pieces:
            if piece in self.removed:
                continue
            self.removed.add(piece)
            for holder in (*self.state.pieces, *self.state.places):
                for each in self.kind(holder).attributes:
                    is_optional = isinstance(each.type, ty.Maybe) and isinstance(each.type.inner, ty.Piece)
                    if is_optional and self.read(holder, each.name) == piece:
                        self.change(holder, each.name, "set", None)
            self.aside[piece] = visible(self.ruleset, self.state, piece)
            del self.state.pieces[piece]
        self.state.changes = {key: each for key, each in self.state.changes.items() if key[0] not in self.removed}

    def check_references(self):
        """A required reference may outlive its piece only until the action ends."""
        for piece in self.state.pieces:
            for attribute in self.kind(piece).attributes:
                self._storable(self.read(piece, attribute.name), attribute.type)

    def _win(self, winner):
        if self.batch:
            self.batch.winners.append(winner)
            return
        self.state.over = True
        if winner is not None and winner not in self.state.winners:
            self.state.winners.append(winner)

    def _advance(self, track, piece, count):
        if self.batch:
            self.batch.advances.append((track, piece, count))
            return
        for _ in range(int(count)):
            if piece in self.removed or self.read(piece, track.counter.name) >= track.last:
                return
            self.change(piece, track.counter.name, "add", 1)
            self.run(dict(track.steps).get(self.read(piece, track.counter.name), ()), {track.subject.name: piece})

    def _simultaneously(self, body, names):
        if self.batch:
            self.run(body, names)
            return
        batch = self.batch = Batch()
        self.run(body, names)
        self.batch = None
        for piece in batch.created:
            self.state.pieces[piece] = self.aside.pop(piece)
        for (piece, name), changes in batch.changes.items():
            self._land(piece, name, changes)
        for winner in batch.winners:
            self._win(winner)
        for advance in batch.advances:
            self._advance(*advance)
        self._remove(batch.removals)


def _contradict(first, second, type):
    """Whether two changes to one attribute cannot land together."""
    if first[0] == "set":
        return first != second
    if isinstance(type, ty.Several) and (first[0], second[0]) == ("add", "subtract"):
        return bool({*first[1]} & {*second[1]})
    return False
