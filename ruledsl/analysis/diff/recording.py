"""Records an example as played under its own ruleset, so that it can be replayed under the other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from ruledsl.book.cast import constant
from ruledsl.model import examples as ck
from ruledsl.model.ruleset import Ruleset
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Game, Harness
from ruledsl.testing.positions import Position, position_of
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Plain, Played
from ruledsl.testing.strategies import Drawer


@frozen
class Snapshot:
    """An example's game before one of its actions, or at its end. `given` has each piece and attribute that the example
    has set explicitly by then."""

    harness: Harness
    game: Game
    given: frozenset[tuple[str, str]]

    def position(self, drawer: Drawer) -> Position:
        """Attributes left at their defaults stay unset, so that the other ruleset uses its own defaults."""
        position = position_of(self.harness, drawer, self.game)
        position.settings = {
            id: {
                each: value
                for each, value in own.items()
                if (id, each.name) in self.given or not each.default or each.default.value != value
            }
            for id, own in position.settings.items()
        }
        position.remember_places()
        return position


@frozen
class Recording:
    """`steps` are the example's, without expectations and with repeated actions unrolled. Each action has the dice and
    choices that it used, and comes after the facts that it asked. `snapshots` has one for each action that the example
    reaches, and one for its end."""

    steps: tuple[ck.Step, ...]
    snapshots: tuple[Snapshot, ...]


def record_example(harness: Harness, example: ck.Example) -> Recording:
    """Expectations are skipped, since a variant may break one on purpose."""
    snapshots: list[Snapshot] = []
    steps = [step for step in example.steps if not isinstance(step, ck.Expect)]

    def note(game: Game, _: ck.Do | None = None) -> None:
        snapshots.append(Snapshot(harness, game.copy(history=False), frozenset(_given(steps[: player.position + 1]))))

    player = Player(Referee(evolve(harness, checks=(), examples_only=True), harness.new_game()), note)
    if (breach := player.play(steps)) and breach.code == "too-large":
        return Recording((), ())
    note(player.referee.game)
    return Recording(tuple(_replay_steps(harness.ruleset, steps, player.played)), tuple(snapshots))


def _given(steps: Sequence[ck.Step]) -> Iterator[tuple[str, str]]:
    for step in steps:
        if isinstance(step, ck.Place):
            yield from ((step.piece, each.name) for each, _ in step.settings)
        elif isinstance(step, ck.Edit):
            yield step.piece, step.attribute.name


def _replay_steps(ruleset: Ruleset, written: Sequence[ck.Step], played: Sequence[Played]) -> list[ck.Step]:
    steps: list[ck.Step] = []
    for at, step in enumerate(written):
        if isinstance(step, ck.Do):
            results = played[at].results if at < len(played) else ()
            steps += [each for result in results for each in _as_played(ruleset, step, result)]
            if not results:  # the example has failed by now
                steps.append(evolve(step, times=1, dice=tuple(map(str, step.dice))))
        elif isinstance(step, ck.Edit) and _is_still_placing(steps, step.piece):
            steps = [_with_edit(each, step) for each in steps]
        elif not isinstance(step, ck.ExpectRefusal | ck.ExpectQuestion):
            steps.append(step)
    return steps


def _is_still_placing(steps: Sequence[ck.Step], piece: str) -> bool:
    """Whether no action has been taken, and it is the example that places the piece, and not its map."""
    is_own = any(isinstance(each, ck.Place) and each.piece == piece for each in steps)
    return is_own and not any(isinstance(each, ck.Do) for each in steps)


def _with_edit(step: ck.Step, edit: ck.Edit) -> ck.Step:
    if not isinstance(step, ck.Place) or step.piece != edit.piece:
        return step
    others = (pair for pair in step.settings if pair[0].name != edit.attribute.name)
    return evolve(step, settings=(*others, (edit.attribute, edit.value)))


def _as_played(ruleset: Ruleset, step: ck.Do, result: Plain) -> Iterator[ck.Step]:
    choices = []
    for each in (each for each in result["steps"] if each["step"] == "answer"):
        question = each["question"]
        if question["kind"] == "choice":
            choices += [answer for answer in step.answers if answer.value == each["answer"]][:1]
        elif step.answers:  # otherwise a `given` line has answered it
            fact = ruleset.facts[question["name"]]
            given = tuple(constant(one.type, question["args"][one.name]) for one in fact.parameters)
            yield ck.Suppose(fact.name, given or None, constant(fact.type, each["answer"]))
    faces = tuple(str(face) for roll in result["rolls"] for face in roll["faces"])
    yield evolve(step, times=1, dice=faces, answers=tuple(choices))
