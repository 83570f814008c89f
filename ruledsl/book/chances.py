"""Presents the computed distributions of an `odds` declaration as tables or bar charts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from attrs import frozen

from ruledsl.book.document import Figure, Part
from ruledsl.book.pictures import bars
from ruledsl.book.pictures import figures as pictures
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.odds import figures
from ruledsl.odds.results import Answer, Distribution, Outcome
from ruledsl.prose import amounts, terse
from ruledsl.prose.clauses import stated
from ruledsl.prose.draft import Line, prefixed
from ruledsl.prose.editing import capital, edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Chart, Numeral, Paragraph, Phrase, join_phrases, merged, plain, run_in, whole
from ruledsl.prose.voice import Voice
from ruledsl.testing.runs import Played, Run

_MIN_CHANCE = Fraction(1, 2000)  # anything smaller prints as less than 0.1%
_MAX_DENOMINATOR = 10**6


def as_run(odds: ck.Odds, *steps: ck.Step) -> Run:
    """Wraps `steps` as a run, the subject from which a translation's digest for text in `odds` is computed."""
    return Run(odds, tuple(map(Played, steps)), None)


@frozen
class OddsReport:
    """`name` is the prefix of its figures' names."""

    scope: Scope
    answer: Answer
    name: str

    @property
    def voice(self) -> Voice:
        return self.scope.voice

    def parts(self) -> Iterator[Part]:
        if self.answer.is_swept and (columns := figures.columns(self.answer)):
            yield from self._sweep(columns)
        else:
            for index, found in enumerate(self.answer.distributions, 1):
                yield from self._distribution(found, f"{self.name}-{index}")
        if notes := tuple(self._notes(self.answer.distributions)):
            yield Paragraph(notes)

    def _sweep(self, columns: Sequence[figures.Column]) -> Iterator[Part]:
        points, heads = list(map(self._sweep_value, columns[0].distributions)), list(map(self._column_heading, columns))
        cells = [[self._cell(column, each) for each in column.figures] for column in columns]
        if not self._is_drawn(len(points)) or any(each < 0 for column in columns for each in column.figures):
            first = columns[0].distributions[0]
            if len(self.answer.odds.shown) == 1 and columns[0].outcome and first.type != ty.YES_NO:
                subject = self._subject(first)
                lead = self.voice.stock("odds chances", "{subject}, with the chance of each:", subject=subject)
                yield Paragraph((lead,))
            yield Chart((self._sweep_heading(), *heads), tuple(zip(points, *cells, strict=True)))
            return
        for index, (column, head, column_cells) in enumerate(zip(columns, heads, cells, strict=True), 1):
            largest = max(1 if column.outcome else 0, *column.figures) or 1
            rows = list(zip(points, (each / largest for each in column.figures), column_cells, strict=True))
            yield _bar_chart(f"{self.name}-{index}", self._sweep_heading(), rows, head)

    def _distribution(self, result: Distribution, name: str) -> Iterator[Part]:
        voice, lines, subject = self.voice, figures.lines(result, _MIN_CHANCE), self._subject(result)
        if result.point is not None:
            subject = (*subject, " (", *self._sweep_heading(), " = ", *self._sweep_value(result), ")")
        labels = [self._range_label(result, line) for line in lines]
        chances = [self._percent(line.chance) for line in lines]
        if self._is_drawn(len(lines)):
            largest = max(line.chance for line in lines) or 1
            rows = list(zip(labels, (line.chance / largest for line in lines), chances, strict=True))
            yield _bar_chart(name, (), rows, subject)
        elif lines:
            table = {subject: labels, voice.stock("odds chance", "Chance"): chances}
            if result.mean is not None:
                table[voice.stock("odds or more", "This or more")] = [self._percent(line.onward) for line in lines]
            if all(line.chance.denominator < _MAX_DENOMINATOR for line in lines):
                table[voice.stock("odds exactly", "Exactly")] = [(Numeral(str(line.chance)),) for line in lines]
            yield Chart(tuple(table), tuple(zip(*table.values(), strict=True)))
        if result.mean is not None:
            yield Paragraph((voice.stock("odds mean", "The mean is {mean}.", mean=self._mean(result, result.mean)),))

    def _is_drawn(self, rows: int) -> bool:
        return self.answer.odds.is_chart and 0 < rows <= bars.MAX_BARS

    def _notes(self, results: Sequence[Distribution]) -> Iterator[Phrase]:
        """In a sweep, each note gives the largest chance of any row."""
        voice = self.voice

        def worst(chances: list[Fraction]) -> Phrase:
            percent = self._percent(max(chances))
            return voice.stock("odds at most", "at most {chance}", chance=percent) if len(set(chances)) > 1 else percent

        if any(refused := [sum(each.refused.values(), Fraction(0)) for each in results]):
            yield voice.stock("odds refused", "The rules stop play sooner in {chance} of cases.", chance=worst(refused))
        if any(endless := [each.endless for each in results]):
            yield voice.stock("odds endless", "Play never ends in {chance} of cases.", chance=worst(endless))
        if any(remainders := [each.remainder for each in results]):
            yield voice.stock(
                "odds remainder", "Very long runs of dice, {chance} of cases, are left out.", chance=worst(remainders)
            )

    # Headings and cells

    def _describe(self, expression: ex.Expression, part: str, lead: str = "") -> Phrase:
        is_test = expression.type == ty.YES_NO
        line = stated(self.scope.test(expression)) if is_test else Line(self.scope.noun(expression).words)
        *words, last = run_in(edit([prefixed((lead,), line) if lead else line], {}))
        english = merged([*words, last.removesuffix(".") if isinstance(last, str) else last])
        subject = as_run(self.answer.odds, ck.Expect(expression, ()))
        return self.scope.translator.phrase(self.scope, subject, part, english)

    def _subject(self, result: Distribution) -> Phrase:
        shown = [each for group in self.answer.odds.shown for each in group]
        phrases = [self._describe(each.expression, f"shown {shown.index(each) + 1}") for each in result.shown]
        return join_phrases(phrases, "; ")

    def _sweep_heading(self) -> Phrase:
        if not (sweep := self.answer.odds.sweep):
            return self.voice.stock("odds times", "Times")
        if isinstance(sweep.subject, ex.Consult):
            return capital((self.voice.name(sweep.subject.name, "title"),))
        return self._describe(sweep.subject, "varied")

    def _sweep_value(self, result: Distribution) -> Phrase:
        point = result.point
        return terse.constant(self.scope, point.figure) if isinstance(point, ck.Point) else (whole(point or 0),)

    def _column_heading(self, column: figures.Column) -> Phrase:
        result = column.distributions[0]
        if column.outcome is None:
            return self.voice.stock("odds mean of", "{subject}, on average", subject=self._subject(result))
        if result.type == ty.YES_NO:
            index = self.answer.odds.shown.index(result.shown) + 1
            return self._describe(result.shown[0].expression, f"chance {index}", "the chance that ")
        if len(self.answer.odds.shown) == 1 and not self.answer.odds.is_chart:
            return capital(self._outcome(result, column.outcome))
        return self.voice.stock(
            "odds answer", "{fact}: {answer}", fact=self._subject(result), answer=self._outcome(result, column.outcome)
        )

    def _cell(self, column: figures.Column, figure: Fraction) -> Phrase:
        return self._percent(figure) if column.outcome else self._mean(column.distributions[0], figure)

    def _outcome(self, result: Distribution, outcome: Outcome) -> Phrase:
        values = (ex.Constant(each.expression.type, value) for each, value in zip(result.shown, outcome, strict=True))
        return join_phrases([terse.constant(self.scope, each) for each in values], "; ")

    def _range_label(self, result: Distribution, line: figures.Line) -> Phrase:
        low, high = (self._outcome(result, each) for each in (line.first, line.last))
        return capital(low) if low == high else self.voice.stock("from and to", "{low} to {high}", low=low, high=high)

    def _percent(self, chance: Fraction) -> Phrase:
        sign, digits = figures.percentage(chance, 1)
        return merged([sign, self.voice.amount(Numeral(f"{digits}%", digits, "%"))])

    def _mean(self, result: Distribution, mean: Fraction) -> Phrase:
        assert result.type
        return (
            self.voice.amount(amounts.quantity(self.scope, figures.decimal(mean, 2), amounts.unit_of(result.type))),
        )


def _bar_chart(name: str, heading: Phrase, rows: Sequence[tuple[Phrase, Fraction, Phrase]], caption: Phrase) -> Figure:
    chart_bars = [bars.Bar(plain(label), float(length), plain(figure)) for label, length, figure in rows]
    alt = [f"{each.label}: {each.value}" for each in chart_bars]
    return pictures.as_figure(name, bars.draw(plain(heading), chart_bars, pictures.WIDTH), caption, alt)
