"""Extracts from an example's run what its picture shows: the position, and the moves that are made or tried."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from attrs import Factory, define, evolve, frozen

from ruledsl.book.cast import constant, forces
from ruledsl.book.pictures.maps.features import Ground, ground
from ruledsl.book.pictures.maps.pieces import Piece, Spot, placed, spot
from ruledsl.book.pictures.tracing import attributes_used, trace, variable_name
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.boards import Map
from ruledsl.model.clock import GAME_STARTS
from ruledsl.model.ruleset import END_PHASE, END_TURN, Ruleset
from ruledsl.model.walk import find, walk
from ruledsl.prose.scope import unwrapped
from ruledsl.runtime.graphs import _either_side
from ruledsl.testing.runs import Plain, Run


@frozen
class Leg:
    """One step or move. If it is not `made`, it was only attempted. The `barred` one is where the attempt failed."""

    start: Spot
    end: Spot
    made: bool = True
    barred: bool = False


@frozen
class Course:
    """A piece as it starts and as it ends. It `is_involved` if it moves, or an action or an expectation names it."""

    piece: Piece
    last: Piece
    side: str | None
    legs: tuple[Leg, ...] = ()
    is_involved: bool = False

    @property
    def supposed(self) -> Spot | None:
        """Where the example puts it after play has begun, if it makes no move from there."""
        reached = next((each.end for each in reversed(self.legs) if each.made), self.piece.spot)
        return None if self.last.spot in (reached, self.piece.spot) else self.last.spot


@frozen
class Scene:
    """The position before play. `courses` are those of the pieces that are drawn as counters or bases, or that move.
    `spots` are the other places that the example is about, and `scenery` the pieces with shapes."""

    map: Map
    ground: Ground
    pieces: Mapping[str, Piece]
    courses: tuple[Course, ...]
    spots: tuple[Spot, ...] = ()
    scenery: tuple[str, ...] = ()


def opening(ruleset: Ruleset, map: Map, pieces: Sequence[ck.Place] = ()) -> Scene:
    return _Replay(ruleset, evolve(map, pieces=(*map.pieces, *pieces))).scene()


def scene(ruleset: Ruleset, map: Map, run: Run, skipped: int = 0) -> Scene:
    """The first `skipped` steps, from an earlier example, only set the position."""
    replay = _Replay(ruleset, evolve(map, pieces=(*map.pieces, *forces(ruleset, run.example))))
    for index, played in enumerate(run.played):
        step, replay.is_shown = played.step, index >= skipped and not isinstance(played.step, ck.Begin)
        if isinstance(step, ck.Place):
            replay.put(placed(ruleset, step))
        elif isinstance(step, ck.Edit) and step.piece in replay.current:
            replay.put(replay.current[step.piece].having(step.attribute.name, step.value.value))
        elif isinstance(step, ck.EditTerrain):
            replay.edits.append(step)
        elif isinstance(step, ck.Do) and replay.is_shown:
            replay.at_first = replay.at_first or dict(replay.starts)
        for result in played.results:
            replay.play(step if isinstance(step, ck.Do) else ck.Do(END_PHASE, ()), result)
        if replay.is_shown:
            replay.note(step)
    found = replay.scene()
    return _without_idlers(ruleset, map, found, [each.step for each in run.played[skipped:]])


def _without_idlers(ruleset: Ruleset, map: Map, scene: Scene, steps: Sequence[ck.Step]) -> Scene:
    """Leaves out the example's pieces whose places are nothing to its actions and its expectations."""
    actions = {each.action for each in steps if isinstance(each, ck.Do)}
    if not actions:
        return scene
    if actions & {END_PHASE, END_TURN}:
        actions |= {name for name, each in ruleset.events.items() if each.is_moment and name != GAME_STARTS}
    expected = [each for each in steps if isinstance(each, ck.Expect)]
    used = attributes_used(ruleset, (expected, [ruleset.events[each] for each in actions]))
    fixtures = {each.piece for each in map.pieces}
    kept = (e for e in scene.courses if e.legs or e.piece.position in used or e.piece.name in fixtures)
    return evolve(scene, courses=tuple(kept))


@define
class _Replay:
    ruleset: Ruleset
    map: Map
    is_shown: bool = False
    current: dict[str, Piece] = Factory(
        lambda self: {each.piece: placed(self.ruleset, each) for each in self.map.pieces}, takes_self=True
    )
    starts: dict[str, Piece] = Factory(lambda self: dict(self.current), takes_self=True)
    at_first: dict[str, Piece] = Factory(dict)  # the starts when the first action that is shown was taken
    legs: dict[str, list[Leg]] = Factory(dict)  # of each piece that has moved, turned or tried to
    edits: list[ck.EditTerrain] = Factory(list)
    named: set[str] = Factory(set)
    spots: list[Spot] = Factory(list)

    def put(self, piece: Piece) -> None:
        """A piece that leaves the map is still drawn where it was."""
        self.current[piece.name] = piece
        if piece.name not in self.legs and (piece.spot is not None or piece.name not in self.starts):
            self.starts[piece.name] = piece

    def note(self, step: ck.Step) -> None:
        """Remembers the pieces and places that a step names."""
        if isinstance(step, ck.Expect):
            self.named.update(each.name for each in step.pieces)
        for node in walk(step) if isinstance(step, ck.Do | ck.Expect | ck.EditTerrain) else ():
            value = self.map.landmark(node.name) if isinstance(node, ex.Landmark) else node
            if isinstance(value, ex.Constant) and value.value is not None:
                type = ty.present(value.type)
                if isinstance(type, ty.Piece):
                    self.named.add(str(value.value))
                elif ty.kinds_in(type) and isinstance(value.value, tuple):
                    self.named.update(map(str, value.value))
                elif isinstance(type, ty.Site):
                    self.spots += (each for each in _either_side(str(value.value)) if each in self.map.covered)
                elif isinstance(type, ty.Point) and isinstance(step, ck.Do) and not self.ruleset.board:
                    self.spots.append(spot(value.value))

    def play(self, step: ck.Do, result: Plain) -> None:
        before, made = dict(self.current), dict[str, list[Leg]]()
        routes = [each for each in result.get("steps", ()) if each["step"] == "route"]
        for effect in result["effects"] if result["status"] == "done" else ():
            if old := self.current.get(effect.get("piece")):
                if attribute := old.kind.attribute(effect["attribute"]):
                    new = old.having(attribute.name, constant(attribute.type, effect["to"]).value)
                    if self.is_shown and old.spot is not None and (old.spot, old.facing) != (new.spot, new.facing):
                        followed = _followed(self.ruleset, step.action, old) if routes else set()
                        made.setdefault(old.name, []).extend(_steps(old.spot, new.spot, routes, followed))
                    self.current[old.name] = new
                    if not self.is_shown or old.spot is None:
                        self.put(new)
                elif effect["attribute"] == "in play" and not (effect["to"] or self.is_shown):
                    self.starts.pop(old.name, None)
            elif "place" in effect and not self.is_shown:
                self._change_terrain(effect)
        tried = self._attempts(step, result, before, routes) if self.is_shown and result["status"] != "needs" else ()
        for name, way in tried:
            taken = made.setdefault(name, [])
            if not taken and way[0] == way[-1] and result["status"] == "done" and not _was_halted(result):
                taken += (Leg(*ends) for ends in pairwise(way))  # to be put back where it stood leaves no effect
            elif [(each.start, each.end) for each in taken] == list(pairwise(way))[: len(taken)]:
                failed = _failed_step(way, result, routes) if result["status"] == "refused" else len(taken)
                taken += [Leg(*ends, False, at == failed) for at, ends in enumerate(pairwise(way))][len(taken) :]
        for name, legs in made.items():
            self.legs.setdefault(name, []).extend(legs)

    def _change_terrain(self, effect: Plain) -> None:
        assert self.ruleset.board
        type = self.ruleset.board.edge if _either_side(effect["place"])[1:] else self.ruleset.board.space
        if attribute := self.ruleset.terrain[type.noun].attribute(effect["attribute"]):
            site, value = ex.Constant(type, effect["place"]), constant(attribute.type, effect["to"])
            self.edits.append(ck.EditTerrain(site, attribute, value))

    def _attempts(
        self, step: ck.Do, result: Plain, pieces: Mapping[str, Piece], routes: Sequence[Plain]
    ) -> Iterator[tuple[str, list[Spot]]]:
        """Each piece that the action's arguments would move, with the places that it would pass, from its own on."""
        action = self.ruleset.events[step.action]
        given = {each.name: argument.value for each, argument in zip(action.parameters, step.arguments, strict=False)}
        nodes = list(trace(self.ruleset, action))
        for parameter in action.parameters:
            if parameter.among and (route := given.get(parameter.name)):
                movers = (given.get(each.name) for each in find(parameter.among.start, ex.Variable))
                piece = next((pieces[each] for each in movers if isinstance(each, str) and each in pieces), None)
                if piece and isinstance(piece.spot, str) and _moves(self.ruleset, piece, parameter.among.way, nodes):
                    spaces = route if isinstance(route, tuple) else self._way_to(piece.spot, str(route), result, routes)
                    if spaces and all(each in self.map.covered for each in spaces):
                        yield piece.name, [piece.spot, *map(spot, spaces)]
        for node, aliases in nodes:
            if not isinstance(node, st.Change):
                continue
            value = unwrapped(node.value)
            is_approach = isinstance(value, ex.Apply) and value.function == "towards" and result["status"] == "refused"
            aim = value.arguments[1] if isinstance(value, ex.Apply) and is_approach else value
            names = [each.name for each in find(aim, ex.Variable)][:1] if is_approach else [variable_name(aim)]
            mover, goal = (given.get(aliases.get(each, "")) for each in (variable_name(node.subject), *(names or [""])))
            piece = pieces.get(mover) if isinstance(mover, str) else None
            if piece and piece.position == node.attribute and piece.spot is not None and goal is not None:
                end = (
                    pieces[str(goal)].spot
                    if is_approach and goal in pieces
                    else piece.having(node.attribute.name, goal).spot
                )
                if end is not None and end != piece.spot:
                    yield piece.name, [piece.spot, end]

    def _way_to(self, start: str, end: str, result: Plain, routes: Sequence[Plain]) -> list[str]:
        """The spaces after `start` of a route that is given by its end. Of a refused one, only some may be known."""
        found: list[str] = next((each["spaces"] for each in routes if each["start"] == start), [])
        named = (each["about"] for each in result.get("reasons", ()))
        failed: list[str] = next((each for each in named if len(each) == 2 and self.map.covered.issuperset(each)), [])
        return list(dict.fromkeys([start, *found, *failed, end]))[1:]

    def scene(self) -> Scene:
        """A piece that the example puts elsewhere in the middle of play starts there only if it then moves."""
        still = {name: each for name, each in self.at_first.items() if name not in self.legs and each.spot is not None}
        starts, courses = self.starts | still, []
        for name, piece in starts.items():
            is_on_map = piece.spot is not None and isinstance(piece.spot, str) == bool(self.ruleset.board)
            if is_on_map and (self.legs.get(name) or not piece.has_shape):
                legs, is_involved = tuple(self.legs.get(name, ())), name in self.legs or name in self.named
                courses.append(Course(piece, self.current[name], piece.side(starts), legs, is_involved))
        fixtures = {each.piece for each in self.map.pieces} - self.named
        scenery = tuple(name for name, piece in starts.items() if piece.has_shape and name not in fixtures)
        spots = tuple(dict.fromkeys(self.spots))
        return Scene(self.map, ground(self.map, self.edits), starts, tuple(courses), spots, scenery)


def _steps(start: Spot, end: Spot | None, routes: Sequence[Plain], followed: Collection[str]) -> list[Leg]:
    """A piece that is put at the end of a route has gone by that route. But on a way that is `followed`, one step may
    lead from the route's start to its end, and is only that step."""
    if end is None or end == start:
        return []
    for route in (each for each in routes if each["start"] == start and each["spaces"][-1:] == [end]):
        legs = [Leg(*ends) for ends in pairwise([start, *route["spaces"]])]
        if not (route["way"] in followed and Leg(start, end) in legs):
            return legs
    return [Leg(start, end)]


def _followed(ruleset: Ruleset, action: str, piece: Piece) -> set[str]:
    """The ways along which the action moves the piece step by step."""
    ways = (node.way for node, _ in trace(ruleset, ruleset.events[action]) if isinstance(node, st.Follow))
    return {way for way in ways if _moves(ruleset, piece, way, ())}


def _was_halted(result: Plain) -> bool:
    return any(each["step"] == "halt" for each in result["steps"])


def _moves(ruleset: Ruleset, piece: Piece, way: str, nodes: Sequence[tuple[object, object]]) -> bool:
    """Whether the action or the way can move the piece. A line of supply, say, moves nothing."""
    run = (*nodes, *trace(ruleset, ruleset.events[way]))
    return any(isinstance(node, st.Change) and node.attribute == piece.position for node, _ in run)


def _failed_step(way: Sequence[Spot], result: Plain, routes: Sequence[Plain]) -> int:
    """The index of the step that a refusal names, or else of the last. A route may take that step more than once, but
    did not fail before the last step that was priced."""
    named = [tuple(each["about"][-2:]) for each in result["reasons"]]
    priced = next((len(each["spaces"]) for each in routes if each["start"] == way[0]), 0)
    return next((at for at, ends in enumerate(pairwise(way)) if ends in named and at >= priced - 1), len(way) - 2)
