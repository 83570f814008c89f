"""Compares how each scenario starts: its pieces, the clock and the result, once `game starts` and the rest have run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from attrs import evolve

from ruledsl.analysis.diff.findings import Description, Witness
from ruledsl.analysis.diff.proof import Proof
from ruledsl.analysis.diff.runner import IN_PLAY, Runner, stored
from ruledsl.analysis.diff.scenarios import placed, setting_text
from ruledsl.analysis.diff.sides import QUANTILES, Side, Unrepresentable
from ruledsl.analysis.diff.trials import Trial, play
from ruledsl.analysis.diff.witnesses import clock_expectations
from ruledsl.book.revisions import Text
from ruledsl.english import listed, possessive
from ruledsl.model import examples as ck
from ruledsl.model.ruleset import END_PHASE
from ruledsl.prose.text import Paragraph
from ruledsl.prose.words import capitalised
from ruledsl.syntax.terms import quotation
from ruledsl.testing.example_source import StepWriter

_TRIES = 12  # with other dice and answers
_DICE = 8
_MAX_TOLD = 3


def compare_starts(proof: Proof, random: Random) -> Iterator[Witness]:
    """One for each scenario that is seen to start otherwise."""
    old, new = proof.both
    for title, now in new.scenarios.items():
        if proof.covers(END_PHASE) and placed(old, old.scenarios[title].pieces) == placed(new, now.pieces):
            continue
        for _ in range(_TRIES):
            step = ck.Do(END_PHASE, (), 1, tuple(random.randrange(QUANTILES) for _ in range(_DICE)))
            if not (trial := _start(proof.both, title, step)):
                break
            if trial.symptoms or trial.differing:
                before, after = (_describe(side, at, title, trial) for at, side in enumerate(proof.both))
                yield Witness(_text([f"a game of “{title}” begins"]), before, after)
                break
            if not any(each.action.dice or each.action.answers for each in trial.outcomes[0]):
                break


def _start(both: tuple[Side, Side], title: str, step: ck.Do) -> Trial | None:
    """None if it asks for a fact. What was placed differently, and still differs, comes first in `differing`."""
    old, new = runners = tuple(Runner(side, side.before_start(title), None) for side in both)
    ids = dict.fromkeys(id for each in runners for id in each.game.pieces)
    unequal = [key for id in ids for key in _unequal(old, new, id)]
    try:
        trial = play((old, new), (step,), with_views=False)
    except Unrepresentable:
        return None
    still = [key for key in unequal if key in _unequal(old, new, key[0])]
    return evolve(trial, differing=tuple(dict.fromkeys((*still, *trial.differing))))


def _unequal(old: Runner, new: Runner, id: str) -> list[tuple[str, str]]:
    was, now = (each.game.pieces.get(id) for each in (old, new))
    if not (was and now):
        return [(id, IN_PLAY)] * bool(was or now)
    names = (each.name for each in new.side.ruleset.kinds[now.kind].attributes)
    return [(id, e) for e in names if old.value(id, e) not in (NotImplemented, new.value(id, e))]


def _text(sentences: Sequence[str]) -> Text:
    return (Paragraph(tuple((f"{capitalised(each)}.",) for each in sentences)),)


def _describe(side: Side, at: int, title: str, trial: Trial) -> Description:
    outcome, game = trial.outcomes[0][at], trial.games[at]
    named = {each.piece: each.piece for each in (*side.map.pieces, *side.scenarios[title].pieces)}
    out, done = StepWriter(side.ruleset, named), outcome.action
    lines, told = [out.step(ck.Begin(title, done.dice, done.answers))], list[str]()
    for id, name in () if outcome.failure else trial.differing[:_MAX_TOLD]:
        found = None if name == IN_PLAY else stored(side, game, id, name)
        if found:
            told.append(f"{possessive(id)} {name} is {setting_text(side, found[1])}")
            lines += [f"expect {id}'s {name} is {out.value(found[1])}"] * (id in named)
        else:
            told.append(f"{id} is {'' if id in game.pieces else 'not '}in play")
            lines += [f"expect {told[-1]}"] * (id in named)
    if outcome.failure:
        told = [f"the rules fail: {outcome.failure}"]
    elif game.over:
        told.append(f"the game is {f'won by {listed(sorted(map(str, game.winners)))}' if game.winners else 'a draw'}")
    elif not told or any(each.category == "clock" for each in trial.symptoms):
        whose = f" for {game.side}" if game.side else ""
        told.append(f"play begins in {game.phase or f'turn {game.turn}'}{whose}")
        lines += clock_expectations(game)
    heading = f"example {quotation(f'The start of {title}' + ', as it was' * (not at))}:"
    return Description(outcome.status, _text(told), "\n  ".join([heading, *lines]))
