"""Confirms a difference by playing it as an example under each ruleset, and tells it in the game's words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from ruledsl.analysis.diff.boards import IN_PLAY, Outcome, current
from ruledsl.analysis.diff.contrast import divide, with_names
from ruledsl.analysis.diff.findings import Account, Witness
from ruledsl.analysis.diff.showing import shown
from ruledsl.analysis.diff.sides import Side
from ruledsl.analysis.diff.trials import Trial, attempt
from ruledsl.book import effects, examples, outcomes
from ruledsl.book.cast import Cast, cast
from ruledsl.book.revisions import Text
from ruledsl.english import counted, with_article
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.prose import amounts, attributes, comparisons
from ruledsl.prose.clauses import Clause, chained, clause
from ruledsl.prose.draft import Draft, Line, Thing, say
from ruledsl.prose.editing import edit
from ruledsl.prose.passages import writer
from ruledsl.prose.text import Paragraph
from ruledsl.syntax.terms import quotation
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Game
from ruledsl.testing.pasting import ORDINALS, StepWriter
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Plain, Played, Run

_MOST_STATES = 3  # that are said to stay as they were


def witness(both: tuple[Side, Side], found: Trial, title: str, relevant: frozenset[str]) -> Witness:
    """Of the attributes that every piece must be given, only the `relevant` are told."""
    trial = attempt(both, with_names(both, found.situation))
    assert trial and trial.symptoms, "a difference went away when its pieces were named"
    old, new = (_Version.of(side, trial, at) for at, side in enumerate(both))
    happenings = [step for each in new.outcomes[-1:] for step in each.result["steps"][1:]]
    shared, before, after = (happenings, [], []) if trial.sights else divide(both[0], *trial.outcomes[-1])
    teller = old if any(each.misfit for each in new.outcomes) else new
    situation = (*new.position(relevant), *old.position(relevant, beside=new), *teller.lead_up(shared))
    sentences = tuple(each for block in situation if isinstance(block, Paragraph) for each in block.sentences)
    is_prose = all(isinstance(block, Paragraph) for block in situation)
    return Witness(
        (Paragraph(sentences),) if is_prose else situation,
        old.account(before, trial, f"{title}, as it was"),
        new.account(after, trial, title),
        is_of_views=bool(trial.sights),
    )


@frozen
class _Version:
    """The situation as an example of one ruleset. `game` is how it ends, and `at` is 0 for the old rules."""

    side: Side
    at: int
    setup: Sequence[ck.Place | ck.SetClock]
    outcomes: Sequence[Outcome]
    game: Game
    players: Cast

    @classmethod
    def of(cls, side: Side, trial: Trial, at: int) -> _Version:
        setup, own = side.setup(trial.situation), [pair[at] for pair in trial.outcomes]
        steps = (*setup, *(step for outcome in own for step in outcome.steps))
        played = tuple(Played(outcome.steps[-1], (outcome.result,)) for outcome in own)
        players = cast(writer(side.ruleset).scope, Run(ck.Example("", steps, ()), played, None))
        for step in (each for each in steps if isinstance(each, ck.Place) and each.piece == each.kind):
            # Such a name is a noun, whatever it looks like.
            players = evolve(
                players, scope=players.scope.bind(step.piece, Thing(step.piece, step.piece, is_piece=True))
            )
        version = cls(side, at, setup, own, trial.games[at], players)
        version._confirm()
        return version

    def _steps(self) -> Iterator[ck.Step]:
        yield from self.setup
        for outcome in self.outcomes:
            yield from outcome.steps[:-1] if outcome.misfit else outcome.steps
            if outcome.status == "refused" and not outcome.misfit:
                yield ck.ExpectRefusal(tuple(dict.fromkeys(each["rule"] for each in outcome.result["reasons"])))

    def _confirm(self) -> None:
        """The search loads the dice from within. Here they are listed, as a host would list them."""
        harness = evolve(self.side.harness, checks=())
        player = Player(Referee(harness, harness.module.Proving(seed=0)))
        breach = player.play(list(self._steps()))
        has_failed = any(each.status == "failed" for each in self.outcomes)
        assert bool(breach) == has_failed, f"a difference was not confirmed: {breach and breach.message}"
        assert player.referee.game.to_dict()["pieces"] == self.game.to_dict()["pieces"], (
            "a difference was not confirmed"
        )

    def position(self, relevant: frozenset[str], beside: _Version | None = None) -> Text:
        """With `beside`, only what that version cannot say."""
        steps: list[ck.Step] = [
            evolve(step, settings=tuple(pair for pair in step.settings if pair[0].default or pair[0].name in relevant))
            if isinstance(step, ck.Place)
            else step
            for step in sorted(self.setup, key=_place_in_the_telling)
        ]
        if beside:
            theirs = {step.piece: step for step in beside.setup if isinstance(step, ck.Place)}
            places = [step for step in steps if isinstance(step, ck.Place)]
            steps = [step for step in places if step.piece not in theirs]
            steps += [
                ck.Edit(step.piece, attribute, value)
                for step in places
                for attribute, value in step.settings
                if step.piece in theirs and all(each.name != attribute.name for each, _ in theirs[step.piece].settings)
            ]
        run = Run(ck.Example("", tuple(self.setup), ()), tuple(map(Played, steps)), None)
        told = examples.tell(self.players.scope, run, ()) if steps else ()
        return (*edit(list(self._bystanders(steps, "old" if beside else "new")), {}), *told)

    def _bystanders(self, told: Sequence[ck.Step], version: str) -> Iterator[Line]:
        """The book passes over a piece with no settings, which here nothing else may mention."""
        deeds = (value for outcome in self.outcomes for value in _deed(outcome).arguments)
        places = [step for step in self.setup if isinstance(step, ck.Place)]
        mentioned = {value.value for value in (*deeds, *(value for step in places for _, value in step.settings))}
        for step in (each for each in told if isinstance(each, ck.Place)):
            is_foreign = step.kind not in self.side.other.kinds.by_name
            if is_foreign or not (step.settings or step.piece in mentioned):
                ending = f", which only the {version} rules have" * is_foreign
                yield Line((f"there is {with_article(step.piece)}{ending}",))

    def lead_up(self, shared: Sequence[Plain]) -> Text:
        """The actions, and the `shared` steps of the last. What comes of the others is the same under both rulesets."""
        lines: list[Line] = []
        for _, run in groupby(self.outcomes, lambda e: (evolve(_deed(e), dice=(), answers=()), _givens(e) and id(e))):
            alike = list(run)
            lines += [Line(say("suppose that {}", each)) for step in _givens(alike[0]) for each in self._supposed(step)]
            (line,) = outcomes.deed(self.players, _deed(alike[0]), {"status": "done"})
            times = {1: "", 2: " twice"}.get(len(alike), f" {counted(len(alike), 'time')}")
            lines.append(Line(say("{}{}{}", "then " * bool(lines), line.words, times)))
            lines += [Line((f"no {name} is given",)) for name in alike[0].omitted]
        return edit([*lines, *self._told(shared)], {})

    def _supposed(self, step: ck.Step) -> Iterator[Draft]:
        """What an example sets between two actions."""
        scope, named = self.players.scope, self.players.named
        if isinstance(step, ck.SetClock):
            yield say("it is {}", effects.moment(scope, {step.part: step.value}))
        elif isinstance(step, ck.Place):
            yield clause(named(step.piece), "comes", "into play").words
            yield from (comparisons.state(scope, named(step.piece), *pair).words for pair in step.settings)
        elif isinstance(step, ck.Edit):
            yield comparisons.state(scope, named(step.piece), step.attribute, step.value).words

    def _told(self, steps: Sequence[Plain]) -> list[Line]:
        if not steps:
            return []
        return outcomes.outcome(
            self.players, {"status": "done", "steps": [self.outcomes[-1].result["steps"][0], *steps]}
        )

    def account(self, steps: Sequence[Plain], trial: Trial, title: str) -> Account:
        scope, apart = self.players.scope, trial.apart
        if trial.sights:
            status = self.outcomes[-1].status if self.outcomes else "done"
            return Account(status, edit(shown(self.players, trial.sights, self.at), {}), self._example((), title))
        last = self.outcomes[-1]
        if last.misfit:
            (type,) = (e.type for e in self.side.ruleset.events[_deed(last).action].parameters if e.name == last.misfit)
            lines = [Line(say("this is not allowed: the {} must be {}", last.misfit, amounts.described(scope, type)))]
        elif last.status == "failed":
            lines = [Line((f"the rules fail: {last.failure}",))]
        elif last.status == "refused":
            lines = outcomes.deed(self.players, _deed(last), last.result)
        else:
            lines = self._told(steps)
            if states := list(self._unchanged(apart))[:_MOST_STATES]:
                lines.append(Line(chained(states)))
            if any(each.status != "done" for each in trial.outcomes[-1]):
                lines[:0] = [Line(("this is allowed",))]
        text = edit(lines or [Line(("nothing more happens",))], scope.numbers)
        return Account(last.status, text, self._example(apart, title))

    def _final(self, apart: Sequence[tuple[str, str]]) -> Iterator[tuple[str, ex.Attribute, ex.Constant]]:
        for id, name in apart:
            piece = self.game.pieces.get(id)
            if piece and (attribute := self.side.ruleset.kinds[piece.kind].attribute(name)):
                yield id, attribute, ex.Constant(attribute.type, current(piece, name))

    def _unchanged(self, apart: Sequence[tuple[str, str]]) -> Iterator[Clause]:
        """What only the other ruleset changes; and places, since the book leaves those to their events."""
        changed = {(each["piece"], each["attribute"]) for each in self.outcomes[-1].result["effects"]}
        events = (step for step in self.outcomes[-1].result["steps"] if step["step"] == "event")
        named = [each for step in events for each in step["args"].values()]
        for id, attribute, value in self._final(apart):
            if (is_still := (id, attribute.name) not in changed) or (attributes.is_place(attribute) and id in named):
                state = comparisons.state(self.players.scope, self.players.named(id), attribute, value)
                is_plain = is_still and state.verb == "is" and not state.negated and (id, IN_PLAY) not in changed
                yield evolve(state, rest=("still ", *state.rest)) if is_plain else state
        for id, name in apart:
            if name == IN_PLAY and id in self.game.pieces and (id, name) not in changed:
                yield clause(self.players.named(id), "stays", "in play")

    def _example(self, apart: Sequence[tuple[str, str]], title: str) -> str:
        """Source that passes under this ruleset."""
        names = {step.piece: step.piece for step in self._steps() if isinstance(step, ck.Place)}
        out = StepWriter(self.side.ruleset, names)

        def source(step: ck.Step) -> str:
            if isinstance(step, ck.ExpectRefusal):
                return f"expect refused by {', '.join(step.rules)}"
            if isinstance(step, ck.Edit):
                owner = names.get(step.piece) or quotation(step.piece)
                return f"given {owner}'s {step.attribute.name} = {out.value(step.value)}"
            if isinstance(step, ck.Do):
                omitted = next(each.omitted for each in self.outcomes if _deed(each) is step)
                given = list(zip(self.side.ruleset.events[step.action].parameters, step.arguments, strict=True))
                while given and given[-1][0].name in omitted:
                    given.pop()
                step = evolve(step, arguments=tuple(value for _, value in given))
            return out.step(step)

        lines = list(map(source, self._steps()))
        lines += [f"# {source(_deed(each))} is an error here" for each in self.outcomes if each.misfit]
        if apart:
            for id, attribute, value in self._final(apart):
                lines += [f"expect {id}'s {attribute.name} is {out.value(value)}"] if id in names else []
            for id in (id for id, name in apart if name == IN_PLAY and id in names):
                lines.append(f"expect {id} is {'' if id in self.game.pieces else 'not '}in play")
        return "\n".join([f"example {quotation(title)}:", *(f"  {line}" for line in lines)])


def _place_in_the_telling(step: ck.Step) -> int:
    """The first of a kind is told before the second, whichever joined the game first."""
    word = step.piece.split()[0] if isinstance(step, ck.Place) else ""
    return ORDINALS.index(word) if word in ORDINALS else 0


def _deed(outcome: Outcome) -> ck.Do:
    step = outcome.steps[-1]
    assert isinstance(step, ck.Do)
    return step


def _givens(outcome: Outcome) -> list[ck.Step]:
    return [step for step in outcome.steps if isinstance(step, ck.Place | ck.Edit | ck.SetClock)]
