"""Confirms a difference by replaying it as an example under each ruleset, and describes it in the game's words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from ruledsl.analysis.diff.contrast import name_pieces, split_traces
from ruledsl.analysis.diff.findings import Description, Witness
from ruledsl.analysis.diff.runner import IN_PLAY, Outcome, stored
from ruledsl.analysis.diff.sides import Side, ids_in
from ruledsl.analysis.diff.trials import Trial, run_trial
from ruledsl.analysis.diff.view_text import describe_views, effect_on
from ruledsl.book import effects, examples, outcomes
from ruledsl.book.cast import Cast, cast
from ruledsl.book.revisions import Text
from ruledsl.english import counted, with_article
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.prose import amounts, attributes, comparisons
from ruledsl.prose.clauses import Clause, chained, clause
from ruledsl.prose.draft import Draft, Entity, Line, say
from ruledsl.prose.editing import edit
from ruledsl.prose.passages import writer
from ruledsl.prose.text import Paragraph
from ruledsl.syntax.terms import quotation
from ruledsl.testing.example_source import ORDINALS, StepWriter
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Game
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Plain, Played, Run

_MAX_UNCHANGED = 3  # the most unchanged attributes that are mentioned


def witness(both: tuple[Side, Side], found: Trial, title: str, relevant: frozenset[str]) -> Witness:
    """Of the attributes that have no default, only the `relevant` ones are described."""
    trial = run_trial(both, name_pieces(both, found.situation))
    assert trial and trial.symptoms, "a difference went away when its pieces were named"
    old, new = (_Replay.of(side, trial, at) for at, side in enumerate(both))
    trace = [step for each in new.outcomes[-1:] for step in each.result["steps"][1:]]
    shared, before, after = (trace, [], []) if trial.view_diffs else split_traces(both[0], *trial.outcomes[-1])
    valid = old if any(each.bad_arg for each in new.outcomes) else new
    situation = (*new.setup_text(relevant), *old.setup_text(relevant, beside=new), *valid.actions_text(shared))
    sentences = tuple(each for block in situation if isinstance(block, Paragraph) for each in block.sentences)
    is_prose = all(isinstance(block, Paragraph) for block in situation)
    return Witness(
        (Paragraph(sentences),) if is_prose else situation,
        old.describe(before, trial, f"{title}, as it was"),
        new.describe(after, trial, title),
        is_view_difference=bool(trial.view_diffs),
    )


@frozen
class _Replay:
    """The situation as an example of one ruleset. `game` is its final state, and `at` is 0 for the old rules."""

    side: Side
    at: int
    setup: Sequence[ck.Step]
    outcomes: Sequence[Outcome]
    game: Game
    players: Cast

    @classmethod
    def of(cls, side: Side, trial: Trial, at: int) -> _Replay:
        setup, own = side.setup(trial.situation), [pair[at] for pair in trial.outcomes]
        steps = (*setup, *(step for outcome in own for step in outcome.steps))
        played = (*_begun(side, setup), *(Played(outcome.steps[-1], (outcome.result,)) for outcome in own))
        players = cast(writer(side.ruleset).scope, Run(ck.Example("", steps, (), map=side.harness.map), played, None))
        for step in (each for each in steps if isinstance(each, ck.Place) and each.piece == each.kind):
            # A piece named after its kind is always a common noun.
            noun = Entity(step.piece, step.piece, is_piece=True)
            players = evolve(players, scope=players.scope.bind(step.piece, noun))
        replay = cls(side, at, setup, own, trial.games[at], players)
        replay._confirm()
        return replay

    def _steps(self) -> Iterator[ck.Step]:
        yield from self.setup
        for outcome in self.outcomes:
            yield from outcome.steps[:-1] if outcome.bad_arg else outcome.steps
            if outcome.status == "refused" and not outcome.bad_arg:
                yield ck.ExpectRefusal(tuple(dict.fromkeys(each["rule"] for each in outcome.result["reasons"])))

    def _confirm(self) -> None:
        """The search injects dice into the resolver. This replay lists them in the request, as a host would."""
        harness = evolve(self.side.harness, checks=())
        player = Player(Referee(harness, harness.new_game()))
        breach = player.play(list(self._steps()))
        has_failed = any(each.status == "failed" for each in self.outcomes)
        assert bool(breach) == has_failed, f"a difference was not confirmed: {breach and breach.message}"
        replayed, searched = (each.to_dict() for each in (player.referee.game, self.game))
        assert all(replayed.get(key) == searched.get(key) for key in ("pieces", "places")), (
            "a difference was not confirmed"
        )

    def setup_text(self, relevant: frozenset[str], beside: _Replay | None = None) -> Text:
        """Describes the starting position. With `beside`, only the parts that the other replay cannot express."""
        steps: list[ck.Step] = [
            evolve(step, settings=tuple(pair for pair in step.settings if pair[0].default or pair[0].name in relevant))
            if isinstance(step, ck.Place)
            else step
            for step in sorted(self.setup, key=_ordinal_index)
            if not isinstance(step, ck.Begin)
        ]
        if beside:
            theirs = {step.piece: step for step in beside.setup if isinstance(step, ck.Place)}
            places = [step for step in steps if isinstance(step, ck.Place)]
            edited = {_edited(step) for step in beside.setup}
            steps = [
                step for step in steps if _edited(step) not in edited and not isinstance(step, ck.Place | ck.SetClock)
            ]
            steps[:0] = [step for step in places if step.piece not in theirs]
            steps += [
                ck.Edit(step.piece, attribute, value)
                for step in places
                for attribute, value in step.settings
                if step.piece in theirs and all(each.name != attribute.name for each, _ in theirs[step.piece].settings)
            ]
        map_title = None if beside else self.side.harness.map
        start = _begun(self.side, () if beside else self.setup)
        if any(isinstance(step, ck.SetClock) for step in steps):  # then it does not matter where the clock stood
            start = [Played(each.step) for each in start]
        played = (*start, *map(Played, steps))
        run = Run(ck.Example("", tuple(self.setup), (), map=map_title), played, None)
        described = examples.tell(self.players.scope, run, (), is_prelude=True) if played or map_title else ()
        return (*edit(list(self._introductions(steps, "old" if beside else "new")), {}), *described)

    def _introductions(self, described: Sequence[ck.Step], version: str) -> Iterator[Line]:
        """Introduces the pieces that only one ruleset has, and those that the text would otherwise never mention."""
        actions = (value for outcome in self.outcomes for value in outcome.action.arguments)
        places = [step for step in self.setup if isinstance(step, ck.Place)]
        given = (*actions, *(value for step in places for _, value in step.settings))
        mentioned = {id for value in given for id in ids_in(value)}
        for step in (each for each in described if isinstance(each, ck.Place)):
            is_unshared = step.kind not in self.side.other.kinds.by_name
            if is_unshared or not (step.settings or step.piece in mentioned):
                ending = f", which only the {version} rules have" * is_unshared
                yield Line((f"there is {with_article(step.piece)}{ending}",))

    def actions_text(self, shared: Sequence[Plain]) -> Text:
        """The actions, and the `shared` steps of the last. The earlier ones end the same under both rulesets."""
        lines: list[Line] = []
        runs = groupby(self.outcomes, lambda e: (evolve(e.action, dice=(), answers=()), _givens(e) and id(e)))
        for _, run in runs:
            alike = list(run)
            lines += [
                Line(say("suppose that {}", each)) for step in _givens(alike[0]) for each in self._given_text(step)
            ]
            (line,) = outcomes.describe_action(self.players, alike[0].action, {"status": "done"})
            times = {1: "", 2: " twice"}.get(len(alike), f" {counted(len(alike), 'time')}")
            lines.append(Line(say("{}{}{}", "then " * bool(lines), line.words, times)))
            lines += [Line((f"no {name} is given",)) for name in alike[0].omitted]
        return edit([*lines, *self._steps_text(shared)], {})

    def _given_text(self, step: ck.Step) -> Iterator[Draft]:
        """Describes a `given` line between two actions."""
        scope, named = self.players.scope, self.players.named
        if isinstance(step, ck.SetClock):
            yield say("it is {}", effects.moment(scope, {step.part: step.value}))
        elif isinstance(step, ck.Place):
            yield clause(named(step.piece), "comes", "into play").words
            yield from (comparisons.state(scope, named(step.piece), *pair).words for pair in step.settings)
        elif isinstance(step, ck.Edit | ck.EditTerrain):
            owner = named(step.piece) if isinstance(step, ck.Edit) else scope.noun(step.site)
            yield comparisons.state(scope, owner, step.attribute, step.value).words

    def _steps_text(self, steps: Sequence[Plain]) -> list[Line]:
        if not steps:
            return []
        trace = [self.outcomes[-1].result["steps"][0], *steps]
        return outcomes.outcome(self.players, {"status": "done", "steps": trace})

    def describe(self, steps: Sequence[Plain], trial: Trial, title: str) -> Description:
        scope, differing = self.players.scope, trial.differing
        if trial.view_diffs:
            status = self.outcomes[-1].status if self.outcomes else "done"
            lines = describe_views(self.players, trial.view_diffs, self.at)
            return Description(status, edit(lines, {}), self._example((), title))
        last = self.outcomes[-1]
        if last.bad_arg:
            parameters = self.side.ruleset.events[last.action.action].parameters
            (type,) = (each.type for each in parameters if each.name == last.bad_arg)
            is_place = isinstance(ty.present(type), ty.Site | ty.Route)
            wanted = ("on the map",) if is_place else amounts.described(scope, type)
            lines = [Line(say("this is not allowed: the {} must be {}", last.bad_arg, wanted))]
        elif last.status == "failed":
            lines = [Line((f"the rules fail: {last.failure}",))]
        elif last.status == "refused":
            lines = outcomes.describe_action(self.players, last.action, last.result)
        else:
            lines = self._steps_text(steps)
            if states := list(self._unchanged(differing))[:_MAX_UNCHANGED]:
                lines.append(Line(chained(states)))
            if any(each.status != "done" for each in trial.outcomes[-1]):
                lines[:0] = [Line(("this is allowed",))]
        text = edit(lines or [Line(("nothing more happens",))], scope.numbers)
        is_of_clock = last.status == "done" and any(each.category == "clock" for each in trial.symptoms)
        example = [self._example(differing, title), *(clock_expectations(self.game) if is_of_clock else ())]
        return Description(last.status, text, "\n  ".join(example))

    def _final_values(self, differing: Sequence[tuple[str, str]]) -> Iterator[tuple[str, ex.Attribute, ex.Constant]]:
        for id, name in differing:
            if found := stored(self.side, self.game, id, name):
                yield id, *found

    def _unchanged(self, differing: Sequence[tuple[str, str]]) -> Iterator[Clause]:
        """Describes what only the other ruleset changes, and locations, which the book's text leaves to events."""
        changed = set(map(outcomes.changed_key, self.outcomes[-1].result["effects"]))
        events = (step for step in self.outcomes[-1].result["steps"] if step["step"] == "event")
        named = [each for step in events for each in step["args"].values()]
        for id, attribute, value in self._final_values(differing):
            is_unchanged = (id, attribute.name) not in changed
            if is_unchanged or (attributes.is_place(attribute) and id in named):
                owner = self.players.owner(effect_on(self.players, id, attribute.name))
                state = comparisons.state(self.players.scope, owner, attribute, value)
                is_plain = is_unchanged and state.verb == "is" and not state.negated and (id, IN_PLAY) not in changed
                yield evolve(state, rest=("still ", *state.rest)) if is_plain else state
        for id, name in differing:
            if name == IN_PLAY and id in self.game.pieces and (id, name) not in changed:
                yield clause(self.players.named(id), "stays", "in play")

    def _example(self, differing: Sequence[tuple[str, str]], title: str) -> str:
        """The source of an example that passes under this ruleset."""
        scenarios = [self.side.scenarios[step.scenario] for step in self.setup[:1] if isinstance(step, ck.Begin)]
        placed = (*self.side.map.pieces, *(piece for each in scenarios for piece in each.pieces), *self._steps())
        names = {step.piece: step.piece for step in placed if isinstance(step, ck.Place)}
        out = StepWriter(self.side.ruleset, names)

        def source(step: ck.Step) -> str:
            if isinstance(step, ck.ExpectRefusal):
                return f"expect refused by {', '.join(step.rules)}"
            if isinstance(step, ck.Edit):
                owner = names.get(step.piece) or quotation(step.piece)
                return f"given {owner}'s {step.attribute.name} = {out.value(step.value)}"
            if isinstance(step, ck.Do):
                omitted = next(each.omitted for each in self.outcomes if each.action is step)
                given = list(zip(self.side.ruleset.events[step.action].parameters, step.arguments, strict=True))
                while given and given[-1][0].name in omitted:
                    given.pop()
                step = evolve(step, arguments=tuple(value for _, value in given))
            return out.step(step)

        lines = [f"given map {quotation(self.side.map.title)}"] * bool(self.side.ruleset.maps[1:] and not scenarios)
        lines += map(source, self._steps())
        lines += [f"# {source(each.action)} is an error here" for each in self.outcomes if each.bad_arg]
        if differing:
            for id, attribute, value in self._final_values(differing):
                site = None if id in self.game.pieces else self.side.site(id)
                if owner := out.value(ex.Constant(site, id)) if site else names.get(id):
                    lines.append(f"expect {owner}'s {attribute.name} is {out.value(value)}")
            for id in (id for id, name in differing if name == IN_PLAY and id in names):
                lines.append(f"expect {id} is {'' if id in self.game.pieces else 'not '}in play")
        return "\n".join([f"example {quotation(title)}:", *(f"  {line}" for line in lines)])


def clock_expectations(game: Game) -> list[str]:
    """The line of an example that says where the clock stands."""
    parts = {"turn number": game.turn, "current phase": game.phase, "active side": game.side}
    return [f"expect {' and '.join(f'{name} is {value}' for name, value in parts.items() if value)}"]


def _begun(side: Side, setup: Sequence[ck.Step]) -> list[Played]:
    return [side.begun(step)[1] for step in setup[:1] if isinstance(step, ck.Begin)]


def _ordinal_index(step: ck.Step) -> int:
    """A sort key that puts `first ship` before `second ship`, whichever was placed first."""
    word = step.piece.split()[0] if isinstance(step, ck.Place) else ""
    return ORDINALS.index(word) if word in ORDINALS else 0


def _edited(step: ck.Step) -> object:
    """Whose attribute it edits, and which."""
    if not isinstance(step, ck.Edit | ck.EditTerrain):
        return None
    return step.piece if isinstance(step, ck.Edit) else step.site.value, step.attribute.name


def _givens(outcome: Outcome) -> list[ck.Step]:
    return [step for step in outcome.steps if isinstance(step, ck.Place | ck.Edit | ck.EditTerrain | ck.SetClock)]
