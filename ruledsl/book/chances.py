"""What a count has found, as a table or a bar chart."""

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
from ruledsl.prose.draft import Line, led
from ruledsl.prose.editing import capital, edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Chart, Numeral, Paragraph, Phrase, merged, plain, run_in, whole
from ruledsl.prose.voice import Voice
from ruledsl.testing.runs import Played, Run

_LEAST = Fraction(1, 2000)  # what prints as less than 0.1%
_LONGEST_FRACTION = 10**6


def about(odds: ck.Odds, *steps: ck.Step) -> Run:
    """What a translation of some words in `odds` is checked against."""
    return Run(odds, tuple(map(Played, steps)), None)


@frozen
class Findings:
    """`name` starts the names of its pictures."""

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
        return self.voice.phrase(self.scope, about(self.answer.odds, ck.Expect(expression, ())), part, english)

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
