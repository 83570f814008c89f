"""Describes an `odds` declaration: the position and the actions, followed by a table or a chart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.book import examples, outcomes
from ruledsl.book.cast import Cast, cast
from ruledsl.book.chances import OddsReport, as_run
from ruledsl.book.document import Part
from ruledsl.model import examples as ck
from ruledsl.model import types as ty
from ruledsl.odds.results import Answer
from ruledsl.prose import amounts, conditions, nouns, terse
from ruledsl.prose.clauses import clause, denial, stated
from ruledsl.prose.draft import Line, prefixed, say
from ruledsl.prose.editing import edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Emphasis, Paragraph, Phrase, run_in
from ruledsl.testing.runs import Run


def describe(scope: Scope, run: Run, answer: Answer, number: int, earlier: Sequence[Run]) -> tuple[Part, ...]:
    """`run` sets up the position. `number` distinguishes its figures' names from those of other odds."""
    pieces = cast(scope, run)
    report = OddsReport(pieces.scope, answer, f"odds-{number}")
    return (*_position(scope, run, answer.odds, earlier), *_question(pieces, answer.odds), *report.parts())


def _position(scope: Scope, run: Run, odds: ck.Odds, earlier: Sequence[Run]) -> tuple[Block, ...]:
    """A position that an earlier example has shown is referred to, not repeated."""
    spans = (*odds.spans, odds.actions[0][1])
    for example in (each.example for each in earlier if each.example.spans[: len(spans)] == spans):
        title = (Emphasis((scope.voice.name(example.title, "heading"),)),)
        sentence = scope.voice.stock(
            "odds as in", "All is as in the example {title}, before the dice are rolled.", title=title
        )
        return (Paragraph((sentence,)),)
    return examples.tell(scope, run, earlier, is_prelude=True)


def _question(pieces: Cast, odds: ck.Odds) -> tuple[Block, ...]:
    scope, lines = pieces.scope, list[Line]()
    steps: list[ck.Step] = [step for step, _ in odds.actions]
    for step, _ in odds.actions:
        (line,) = outcomes.describe_action(pieces, step, {"status": "done"})
        line = Line(say("{}, {}", line.words, amounts.times(step.times))) if step.times > 1 else line
        lines.append(prefixed(("then ",), line) if lines else line)
    this = "all this" if lines[1:] else "this"
    times = amounts.times(odds.times[0]) if len(odds.times) == 1 else None
    if odds.until:
        steps.append(ck.Expect(odds.until.expression, ()))
        lead = say("{} is done up to {}, until ", this, times) if times else say("{} is repeated until ", this)
        lines.append(prefixed(lead, stated(scope.test(odds.until.expression))))
    elif odds.times != (1,):
        lines.append(
            Line(say("{} is done {}", this, times) if times else say("{} is done as many times as shown", this))
        )
    part = "round" if len(odds.times) != 1 else "once" if odds.times == (1,) else "rounds"
    blocks = scope.translator.generated(scope, as_run(odds, *steps), part, edit(lines, scope.numbers))
    return (*blocks, Paragraph(assumed)) if (assumed := tuple(_assumptions(scope, odds))) else blocks


def _describe_assumption(scope: Scope, step: ck.Suppose) -> Line:
    fact = scope.ruleset.facts[step.fact]
    if step.arguments is None:
        scope = scope.with_parameters(fact.parameters)
    given = [scope.noun(each) for each in step.arguments or (each.variable for each in fact.parameters)]
    if fact.type == ty.YES_NO:
        found = conditions.proposition(scope, fact, given)
        found = found if step.answer.value else denial(found)
    else:
        found = clause(nouns.named(scope, fact, given), "is", "{}", scope.noun(step.answer))
    return Line(say("suppose throughout that {}", found.words))


def _assumptions(scope: Scope, odds: ck.Odds) -> Iterator[Phrase]:
    """Each fact gets its own sentence, so that one about any piece does not seem to be about the last one named."""
    voice = scope.voice
    facts = {(step.fact, step.arguments): step for step in odds.steps if isinstance(step, ck.Suppose)}
    for place, step in enumerate(facts.values(), 1):
        english = run_in(edit([_describe_assumption(scope, step)], {}))
        yield scope.translator.phrase(scope, as_run(odds, step), f"fact {place}", english)
    if choices := [terse.constant(scope, each) for step, _ in odds.actions for each in step.answers]:
        yield voice.stock("odds choices", "The players answer: {answers}.", answers=voice.listed(choices))
