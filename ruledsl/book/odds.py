"""The odds that an author asks for: what is done, and then a table or a chart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from attrs import frozen

from ruledsl.book import examples, outcomes
from ruledsl.book.cast import Cast, cast
from ruledsl.book.document import Figure, Part
from ruledsl.book.pictures import bars
from ruledsl.book.pictures import figures as pictures
from ruledsl.model import checks as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.odds import figures
from ruledsl.odds.results import Answer, Distribution, Outcome
from ruledsl.prose import amounts, conditions, nouns, terse
from ruledsl.prose.clauses import clause, denied, stated
from ruledsl.prose.draft import Line, led, say
from ruledsl.prose.editing import capital, edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Chart, Emphasis, Numeral, Paragraph, Phrase, merged, plain, run_in, whole
from ruledsl.prose.voice import Voice
from ruledsl.proving.runs import Played, Run

_LEAST = Fraction(1, 2000)  # what prints as less than 0.1%
_LONGEST_FRACTION = 10**6


def tell(scope: Scope, run: Run, answer: Answer, number: int, earlier: Sequence[Run]) -> tuple[Part, ...]:
    """`run` leads to the position. `number` tells its pictures from those of other odds."""
    teller = _Teller(cast(scope, run), answer, f"odds-{number}")
    return (*_position(scope, run, answer.odds, earlier), *teller.question(), *teller.findings())


def _position(scope: Scope, run: Run, odds: ck.Odds, earlier: Sequence[Run]) -> tuple[Block, ...]:
    """One that an example has shown already is not told again."""
    spans = (*odds.spans, odds.actions[0][1])
    for example in (each.example for each in earlier if each.example.spans[: len(spans)] == spans):
        title = (Emphasis((scope.voice.name(example.title, "heading"),)),)
        return (
            Paragraph(
                (
                    scope.voice.stock(
                        "odds as in", "All is as in the example {title}, before the dice are rolled.", title=title
                    ),
                )
            ),
        )
    return examples.tell(scope, run, earlier)


@frozen
class _Teller:
    cast: Cast
    answer: Answer
    name: str

    @property
    def scope(self) -> Scope:
        return self.cast.scope

    @property
    def voice(self) -> Voice:
        return self.scope.voice

    def _about(self, *steps: ck.Step) -> Run:
        """What a translation is checked against."""
        return Run(self.answer.odds, tuple(map(Played, steps)), None)

    def question(self) -> tuple[Block, ...]:
        odds, lines = self.answer.odds, list[Line]()
        steps: list[ck.Step] = [step for step, _ in odds.actions]
        for step, _ in odds.actions:
            (line,) = outcomes.deed(self.cast, step, {"status": "done"})
            line = Line(say("{}, {}", line.words, amounts.times(step.times))) if step.times > 1 else line
            lines.append(led(("then ",), line) if lines else line)
        this = "all this" if lines[1:] else "this"
        times = amounts.times(odds.times[0]) if len(odds.times) == 1 else None
        if odds.until:
            steps.append(ck.Expect(odds.until.expression, ()))
            lead = say("{} is done up to {}, until ", this, times) if times else say("{} is repeated until ", this)
            lines.append(led(lead, stated(self.scope.test(odds.until.expression))))
        elif odds.times != (1,):
            lines.append(
                Line(say("{} is done {}", this, times) if times else say("{} is done as many times as shown", this))
            )
        part = "round" if len(odds.times) != 1 else "once" if odds.times == (1,) else "rounds"
        told = self.voice.generated(self.scope, self._about(*steps), part, edit(lines, self.scope.numbers))
        return (*told, Paragraph(assumed)) if (assumed := tuple(self._assumptions())) else told

    def _supposed(self, step: ck.Suppose) -> Line:
        fact, scope = self.scope.ruleset.facts[step.fact], self.scope
        if step.arguments is None:
            scope = scope.with_parameters(fact.parameters)
        given = [scope.noun(each) for each in step.arguments or (each.variable for each in fact.parameters)]
        if fact.type == ty.YES_NO:
            found = conditions.proposition(scope, fact, given)
            found = found if step.answer.value else denied(found)
        else:
            found = clause(nouns.named(scope, fact, given), "is", "{}", scope.noun(step.answer))
        return Line(say("suppose throughout that {}", found.words))

    def _assumptions(self) -> Iterator[Phrase]:
        """Each fact is a sentence of its own, since one that holds of any pieces must not seem to mean the last."""
        voice, odds = self.voice, self.answer.odds
        facts = {(step.fact, step.arguments): step for step in odds.steps if isinstance(step, ck.Suppose)}
        for place, step in enumerate(facts.values(), 1):
            english = run_in(edit([self._supposed(step)], {}))
            yield voice.phrase(self.scope, self._about(step), f"fact {place}", english)
        if choices := [terse.constant(self.scope, each) for step, _ in odds.actions for each in step.answers]:
            yield voice.stock("odds choices", "The players answer: {answers}.", answers=voice.listed(choices))

    def findings(self) -> Iterator[Part]:
        if self.answer.is_swept and (columns := figures.columns(self.answer)):
            yield from self._sweep(columns)
        else:
            for place, found in enumerate(self.answer.distributions, 1):
                yield from self._distribution(found, f"{self.name}-{place}")
        if notes := tuple(self._notes(self.answer.distributions)):
            yield Paragraph(notes)

    def _sweep(self, columns: Sequence[figures.Column]) -> Iterator[Part]:
        points, heads = list(map(self._point, columns[0].distributions)), list(map(self._head, columns))
        cells = [[self._cell(column, each) for each in column.figures] for column in columns]
        if not self._is_drawn(len(points)) or any(each < 0 for column in columns for each in column.figures):
            first = columns[0].distributions[0]
            if len(self.answer.odds.shown) == 1 and columns[0].outcome and first.type != ty.YES_NO:
                lead = self.voice.stock(
                    "odds chances", "{subject}, with the chance of each:", subject=self._subject(first)
                )
                yield Paragraph((lead,))
            yield Chart((self._varied(), *heads), tuple(zip(points, *cells, strict=True)))
            return
        for place, (column, head, own) in enumerate(zip(columns, heads, cells, strict=True), 1):
            most = max(1 if column.outcome else 0, *column.figures) or 1
            rows = list(zip(points, (each / most for each in column.figures), own, strict=True))
            yield _figure(f"{self.name}-{place}", self._varied(), rows, head)

    def _distribution(self, found: Distribution, name: str) -> Iterator[Part]:
        voice, lines, subject = self.voice, figures.lines(found, _LEAST), self._subject(found)
        if found.point is not None:
            subject = (*subject, " (", *self._varied(), " = ", *self._point(found), ")")
        labels = [self._stretch(found, line) for line in lines]
        chances = [self._percent(line.chance) for line in lines]
        if self._is_drawn(len(lines)):
            most = max(line.chance for line in lines) or 1
            yield _figure(
                name, (), list(zip(labels, (line.chance / most for line in lines), chances, strict=True)), subject
            )
        elif lines:
            table = {subject: labels, voice.stock("odds chance", "Chance"): chances}
            if found.mean is not None:
                table[voice.stock("odds or more", "This or more")] = [self._percent(line.onward) for line in lines]
            if all(line.chance.denominator < _LONGEST_FRACTION for line in lines):
                table[voice.stock("odds exactly", "Exactly")] = [(Numeral(str(line.chance)),) for line in lines]
            yield Chart(tuple(table), tuple(zip(*table.values(), strict=True)))
        if found.mean is not None:
            yield Paragraph((voice.stock("odds mean", "The mean is {mean}.", mean=self._mean(found, found.mean)),))

    def _is_drawn(self, rows: int) -> bool:
        return self.answer.odds.is_chart and 0 < rows <= bars.MOST_BARS

    def _notes(self, found: Sequence[Distribution]) -> Iterator[Phrase]:
        """For a sweep, each is the greatest of any row."""
        voice = self.voice

        def most(chances: list[Fraction]) -> Phrase:
            percent = self._percent(max(chances))
            return voice.stock("odds at most", "at most {chance}", chance=percent) if len(set(chances)) > 1 else percent

        if any(stops := [sum(each.refused.values(), Fraction(0)) for each in found]):
            yield voice.stock("odds refused", "The rules stop play sooner in {chance} of cases.", chance=most(stops))
        if any(endless := [each.endless for each in found]):
            yield voice.stock("odds endless", "Play never ends in {chance} of cases.", chance=most(endless))
        if any(left := [each.remainder for each in found]):
            yield voice.stock(
                "odds remainder", "Very long runs of dice, {chance} of cases, are left out.", chance=most(left)
            )

    # Headings and cells

    def _worded(self, expression: ex.Expression, part: str, lead: str = "") -> Phrase:
        is_test = expression.type == ty.YES_NO
        line = stated(self.scope.test(expression)) if is_test else Line(self.scope.noun(expression).words)
        *words, last = run_in(edit([led((lead,), line) if lead else line], {}))
        english = merged([*words, last.removesuffix(".") if isinstance(last, str) else last])
        return self.voice.phrase(self.scope, self._about(ck.Expect(expression, ())), part, english)

    def _subject(self, found: Distribution) -> Phrase:
        every = [each for group in self.answer.odds.shown for each in group]
        return _joined([self._worded(each.expression, f"shown {every.index(each) + 1}") for each in found.shown], "; ")

    def _varied(self) -> Phrase:
        if not (sweep := self.answer.odds.sweep):
            return self.voice.stock("odds times", "Times")
        if isinstance(sweep.subject, ex.Consult):
            return capital((self.voice.name(sweep.subject.name, "title"),))
        return self._worded(sweep.subject, "varied")

    def _point(self, found: Distribution) -> Phrase:
        point = found.point
        return terse.constant(self.scope, point.figure) if isinstance(point, ck.Point) else (whole(point or 0),)

    def _head(self, column: figures.Column) -> Phrase:
        found = column.distributions[0]
        if column.outcome is None:
            return self.voice.stock("odds mean of", "{subject}, on average", subject=self._subject(found))
        if found.type == ty.YES_NO:
            place = self.answer.odds.shown.index(found.shown) + 1
            return self._worded(found.shown[0].expression, f"chance {place}", "the chance that ")
        if len(self.answer.odds.shown) == 1 and not self.answer.odds.is_chart:
            return capital(self._outcome(found, column.outcome))
        return self.voice.stock(
            "odds answer", "{fact}: {answer}", fact=self._subject(found), answer=self._outcome(found, column.outcome)
        )

    def _cell(self, column: figures.Column, figure: Fraction) -> Phrase:
        return self._percent(figure) if column.outcome else self._mean(column.distributions[0], figure)

    def _outcome(self, found: Distribution, outcome: Outcome) -> Phrase:
        values = (ex.Constant(each.expression.type, value) for each, value in zip(found.shown, outcome, strict=True))
        return _joined([terse.constant(self.scope, each) for each in values], "; ")

    def _stretch(self, found: Distribution, line: figures.Line) -> Phrase:
        low, high = (self._outcome(found, each) for each in (line.first, line.last))
        return capital(low) if low == high else self.voice.stock("from and to", "{low} to {high}", low=low, high=high)

    def _percent(self, chance: Fraction) -> Phrase:
        sign, digits = figures.percentage(chance, 1)
        return merged([sign, self.voice.amount(Numeral(f"{digits}%", digits, "%"))])

    def _mean(self, found: Distribution, mean: Fraction) -> Phrase:
        assert found.type
        return (self.voice.amount(amounts.quantity(self.scope, figures.decimal(mean, 2), amounts.unit_of(found.type))),)


def _joined(phrases: Sequence[Phrase], separator: str) -> Phrase:
    return merged([node for phrase in phrases for node in (separator, *phrase)][1:])


def _figure(name: str, heading: Phrase, rows: Sequence[tuple[Phrase, Fraction, Phrase]], caption: Phrase) -> Figure:
    drawn = [bars.Bar(plain(label), float(length), plain(figure)) for label, length, figure in rows]
    told = [f"{each.label}: {each.figure}" for each in drawn]
    return pictures.as_figure(name, bars.draw(plain(heading), drawn, pictures.WIDTH), caption, told)
