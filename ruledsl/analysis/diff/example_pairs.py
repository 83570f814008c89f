"""Gives each example in a form for each of the two rulesets. The forms have the same actions, but each has its own
answers to the facts that only its ruleset asks."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruledsl.analysis.diff.sides import Side
from ruledsl.diagnostics import Span
from ruledsl.model import examples as ck

Versions = tuple[ck.Example, ck.Example]


def pair_examples(both: tuple[Side, Side]) -> Iterator[Versions]:
    """One that a ruleset lacks, or words differently, is taken from the other."""
    before, after = (set(map(side.name, side.ruleset.facts)) for side in both)
    facts = before ^ after

    def key(side: Side, example: ck.Example) -> tuple[str, ...]:
        # Without its answers, only the title may tell one example from another.
        return example.title if facts else "", *(span.text for span in _common(side, example, facts))

    written = [{key(side, each): each for each in _on_map(side)} for side in both]
    for text, example in (written[0] | written[1]).items():
        old, new = (own.get(text) for own in written)
        if old and new:
            yield old, new
        elif both[0].scale == 1:
            source = both[bool(new)]
            yield _lent(example, source, both[0], facts), _lent(example, source, both[1], facts)


def _on_map(side: Side) -> list[ck.Example]:
    return [each for each in side.ruleset.examples if each.map == side.harness.map]


def _answers(side: Side, step: ck.Step, facts: set[str]) -> bool:
    return isinstance(step, ck.Suppose) and side.name(step.fact) in facts


def _common(side: Side, example: ck.Example, facts: set[str]) -> list[Span]:
    """The lines that do not answer one of these facts."""
    return [span for step, span in zip(example.steps, example.spans, strict=True) if not _answers(side, step, facts)]


def _lent(example: ck.Example, source: Side, side: Side, facts: set[str]) -> ck.Example:
    def own(step: ck.Step) -> ck.Step:
        action = side.actions.get(source.name(step.action)) if isinstance(step, ck.Do) else None
        return evolve(step, action=action.name) if action and isinstance(step, ck.Do) else step

    if source is side:
        return example
    pairs = zip(example.steps, example.spans, strict=True)
    lines = [(own(step), span) for step, span in pairs if not _answers(source, step, facts)]
    if parent := _parent(side, [span for _, span in lines], facts):
        for at, line in enumerate(zip(parent.steps, parent.spans, strict=True)):
            if _answers(side, line[0], facts):
                lines.insert(at, line)
    steps, spans = tuple(step for step, _ in lines), tuple(span for _, span in lines)
    return evolve(example, steps=steps, spans=spans, map=side.harness.map)


def _parent(side: Side, lines: list[Span], facts: set[str]) -> ck.Example | None:
    """The side's own example from which these lines go on: the longest whose lines they inherit."""
    places = [(span.start, span.text) for span in lines]
    own = ((each, [(span.start, span.text) for span in _common(side, each, facts)]) for each in _on_map(side))
    inherited = (each for each, first in own if first and first == places[: len(first)])
    return max(inherited, key=lambda each: len(each.steps), default=None)
