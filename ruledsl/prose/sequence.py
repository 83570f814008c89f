"""Writes a sequence of play as a numbered outline, with the actions and rules that belong to each stage.

It is put together from stock phrases and names, so a translator is asked only for the sentences that hold a condition.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve, frozen

from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_ENDS, GAME_STARTS, SIDED, Clock, Stage
from ruledsl.model.ruleset import Event
from ruledsl.prose import periods, references
from ruledsl.prose.clauses import clause, stated
from ruledsl.prose.draft import Line, prefixed, say
from ruledsl.prose.editing import capital, edit
from ruledsl.prose.printed import reacting_rules
from ruledsl.prose.scope import Scope, unwrapped
from ruledsl.prose.text import Block, Items, Paragraph, Phrase, Strong, run_in
from ruledsl.prose.voice import ENGLISH, Voice

_REPEATED = ("each side", "alternate", "repeat")
# The moments that have no place in the outline to show which they are.
_MOMENTS: dict[str, Callable[[Voice, Phrase], Phrase]] = {
    GAME_STARTS: lambda v, r: v.stock("at the start of the game", "At the start of the game: {rules}.", rules=r),
    GAME_ENDS: lambda v, r: v.stock("at the end of the game", "At the end of the game: {rules}.", rules=r),
    "turn ends": lambda v, r: v.stock("at the end of the turn", "At the end of the turn: {rules}.", rules=r),
    "side's turn starts": lambda v, r: v.stock("side starts", "At the start of each side's turn: {rules}.", rules=r),
    "side's turn ends": lambda v, r: v.stock("side ends", "At the end of each side's turn: {rules}.", rules=r),
    "phase starts": lambda v, r: v.stock("phase starts", "At the start of each phase: {rules}.", rules=r),
    "phase ends": lambda v, r: v.stock("phase ends", "At the end of each phase: {rules}.", rules=r),
}


def passage(scope: Scope, clock: Clock) -> tuple[Block, ...]:
    voice, outline = scope.voice, _Outline(scope, clock)
    opening = [*_sides(voice, clock), *outline.at(GAME_STARTS)]
    blocks: list[Block] = []
    if clock.set_up:
        lead = voice.stock("set-up", "First comes the set-up, which counts as a part of turn 1.")
        blocks, opening = outline.stages([*opening, lead], clock.set_up), []
    lead = voice.stock("turn outline", "Each turn is played as follows.")
    blocks += outline.stages([*opening, lead, *outline.at("turn starts")], clock.turn)
    moments = (f"{period} {edge}" for period in ("side's turn", "phase") for edge in ("starts", "ends"))
    closing = [sentence for each in (*moments, "turn ends", GAME_ENDS) for sentence in outline.at(each)]
    if clock.phases[1:] and (
        unrestricted := outline.actions(each for each in scope.ruleset.actions if not each.during)
    ):
        closing.append(voice.stock("actions in any phase", "In any phase: {actions}.", actions=unrestricted))
    return *blocks, *(Paragraph(tuple(each)) for each in (closing, [*_procedure(scope, clock)]) if each)


def title(voice: Voice) -> str:
    return voice.label("sequence of play", "sequence of play")


def own_go(voice: Voice) -> Phrase:
    """The built-in rule."""
    return voice.stock("own go", "During one side's go, the other sides and their pieces may not act.")


def _sides(voice: Voice, clock: Clock) -> Iterator[Phrase]:
    if clock.sides:
        sides = voice.listed([(voice.name(each),) for each in clock.sides])
        yield voice.stock("sides in order", "The sides are {sides}, in that order.", sides=sides)


def _procedure(scope: Scope, clock: Clock) -> Iterator[Phrase]:
    voice, manners = scope.voice, [{each.manner for each in path} for path in clock.paths if not path[-1].parts]
    if any(each.intersection(SIDED) for each in manners):
        yield voice.stock("active side", "The side that is having its go is the active side.")
        yield from _sides_turn(scope, clock)
        yield own_go(voice)
    if clock.sides and any(each.isdisjoint((*SIDED, "at once")) for each in manners):
        yield voice.stock("unsided phases", "Where no side is named, all sides play at once.")


def fine_print(voice: Voice, clock: Clock) -> Iterator[Phrase]:
    """For the conventions."""
    if any(path[-1].condition and path[-1].manner != "if" for path in clock.paths):
        yield voice.stock("until is tested", "Check an “until” before each go, including the first.")
    if any(each.manner in _REPEATED for path in clock.paths for each in path):
        yield voice.stock("phases recur", "A phase starts and ends anew in each go.")
    yield voice.stock(
        "phases pass", "A phase lasts until whoever plays it ends it. One with nothing to decide passes by itself."
    )


def _sides_turn(scope: Scope, clock: Clock) -> list[Phrase]:
    if "side's turn" not in periods.named(scope.ruleset):
        return []
    if all(sum(each.manner in SIDED for each in path) < 2 for path in clock.paths):
        return [scope.voice.stock("a go is a side's turn", "Its go is also called that side's turn.")]
    return [scope.voice.stock("what a side's turn is", "A side's turn is one whole go, with any other goes within it.")]


@frozen
class _Outline:
    scope: Scope
    clock: Clock

    def stages(self, lead: Sequence[Phrase], stages: Sequence[Stage]) -> list[Block]:
        """A paragraph and a list. A manner that governs the whole list is given in the paragraph."""
        manners, inner = _manners(stages)
        sentences = [*lead, *self._manners(manners)]
        if manners and manners[-1].manner in _REPEATED:
            sentences.append(self.scope.voice.stock("a go consists of", "Each go consists of:"))
        return [Paragraph(tuple(sentences)), Items(tuple(tuple(self._item(each)) for each in inner), ordered=True)]

    def _item(self, stage: Stage) -> list[Block]:
        manners, inner = _manners([stage])
        if manners and not _is_one_phase(inner):
            return self.stages((), [stage])
        (named,) = inner
        name = named.name or ""
        heading = periods.noun(self.clock, name) if self.scope.voice is ENGLISH else self.scope.voice.name(name)
        lead = [(Strong(capital((f"{heading}.",))),), *self._manners(manners), *self.at(f"{name} starts")]
        ending = self.at(f"{name} ends", is_after_list=bool(named.parts))
        if named.parts:
            return [*self.stages(lead, named.parts), *([Paragraph(tuple(ending))] if ending else [])]
        is_only = not self.clock.phases[1:]
        if own := self.actions(each for each in self.scope.ruleset.actions if is_only or name in each.during):
            lead.append(self.scope.voice.stock("actions of a phase", "Actions: {actions}.", actions=own))
        return [Paragraph((*lead, *ending))]

    def actions(self, actions: Iterable[Event]) -> Phrase:
        names = (each.name for each in actions if each.name in self.scope.ruleset.places)
        return references.cited(self.scope, [name for name in names if name in self.scope.numbers], most=None)

    def at(self, moment: str, *, is_after_list: bool = False) -> list[Phrase]:
        """The rules that react to it in every scenario."""
        voice, ruleset = self.scope.voice, self.scope.ruleset
        names = reacting_rules(ruleset.events[moment]) if moment in ruleset.events else []
        general = (name for name in names if name in ruleset.rules and not ruleset.rules[name].scenario)
        if not (
            rules := references.cited(self.scope, [name for name in general if name in self.scope.numbers], most=None)
        ):
            return []
        if phrase := _MOMENTS.get(moment):
            return [phrase(voice, rules)]
        if moment.endswith(" starts"):
            return [voice.stock("at the start", "At the start: {rules}.", rules=rules)]
        if is_after_list:
            return [voice.stock("at the end of the stage", "After all of these: {rules}.", rules=rules)]
        return [voice.stock("at the end", "At the end: {rules}.", rules=rules)]

    def _manners(self, stages: Sequence[Stage]) -> Iterator[Phrase]:
        """Each of `stages` holds the next."""
        for at, stage in enumerate(stages):
            sentence = self._manner(stage)
            is_repeated = at and stages[at - 1].manner in _REPEATED
            yield self.scope.voice.stock("in each go", "In each go: {then}", then=sentence) if is_repeated else sentence

    def _manner(self, stage: Stage) -> Phrase:
        scope, voice = self.scope, self.scope.voice
        if stage.manner == "at once":
            return voice.stock("all at once", "All sides play at once.")
        if stage.manner == "each side" and not stage.side:
            return voice.stock("each side goes", "Each side has one go, in order.")
        place = [path[-1] for path in self.clock.paths if path[-1].manner].index(stage) + 1
        english = run_in(edit(_described(scope, stage), scope.numbers))
        return scope.translator.phrase(scope, (self.clock, evolve(stage, parts=())), f"stage {place}", english)


def _manners(stages: Sequence[Stage]) -> tuple[list[Stage], Sequence[Stage]]:
    """The manners that govern all of `stages`, from the outside in, and what they hold."""
    found = []
    while len(stages) == 1 and stages[0].manner:
        found.append(stages[0])
        stages = stages[0].parts
    return found, stages


def _is_one_phase(stages: Sequence[Stage]) -> bool:
    return len(stages) == 1 and not stages[0].parts


def _described(scope: Scope, stage: Stage) -> list[Line]:
    side, sides = scope.noun(stage.side) if stage.side else None, scope.ruleset.clock.sides
    may_be_absent = stage.side is not None and isinstance(unwrapped(stage.side).type, ty.Maybe)
    if stage.manner == "one side":
        assert side
        return [
            Line(say("only {}", clause(side, "plays").words)),
            *[Line(("skip this if there is no such side",))] * may_be_absent,
        ]
    start = say(", starting with {}{}", side, f" or else {sides[0]}" * may_be_absent) if side else ()
    if stage.manner == "each side":
        return [Line(say("each side has one go, in order{}", start))]
    test = stated(scope.test(stage.condition)) if stage.condition else None
    if stage.manner == "alternate":
        lead = "the sides take goes in rotation" if sides[2:] else "the sides take alternate goes"
        passed = f"{'all' if sides[2:] else 'both'} in a row have taken no action"
        return [prefixed(say("{}{} until ", lead, (*start, ",") if start else ()), test or Line((passed,)))]
    assert test
    return [prefixed(("skip this unless " if stage.manner == "if" else "repeat this until ",), test)]
