"""An answer as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from attrs import frozen
from rich.cells import cell_len

from ruledsl.english import counted, quoted
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN, Ruleset
from ruledsl.odds import figures
from ruledsl.odds.data import outcome_text, point_text, subject_text, varied_text
from ruledsl.odds.results import Answer, Distribution
from ruledsl.python.plain_data import unit_forms, with_millimetres

_BAR = 24
_LONGEST_FRACTION = 10**15  # its denominator
_LEAST = Fraction(1, 20_000)  # what prints as less than 0.01%


def percent(chance: Fraction) -> str:
    return "{}{}%".format(*figures.percentage(chance, 2))


def _precision(found: Distribution) -> str:
    return "95% interval" if found.samples else "exactly"


def aligned(columns: Sequence[Sequence[str]], left: Sequence[int]) -> list[str]:
    """The columns that are not `left` stand to the right. One with nothing under its heading is dropped."""
    padded = []
    for place, cells in enumerate(columns):
        if any(cells[1:]):
            width = max(map(cell_len, cells))
            rooms = ((text, " " * (width - cell_len(text))) for text in cells)
            padded.append([text + room if place in left else room + text for text, room in rooms])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def as_text(answer: Answer, ruleset: Ruleset, *, full: bool = False, blocks: bool = True) -> str:
    """`full` prints every outcome and every digit. Without `blocks`, bars are drawn in ASCII."""
    printer = _Printer(answer, ruleset, full, blocks, [])
    if answer.is_swept and (columns := figures.columns(answer)):
        parts = [printer.sweep(columns)]
    else:
        parts = [lines for row in answer.rows for lines in printer.row(row)]
    last = answer.distributions[-1]
    if last.samples:
        parts.append([f"Sampled, not exact: {last.samples:,} games from seed {answer.seed}, with 95% intervals."])
    elif printer.shortened:
        parts.append(["Counted exactly. `--full` prints every outcome and the long fractions."])
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


@frozen
class _Printer:
    answer: Answer
    ruleset: Ruleset
    full: bool
    blocks: bool
    shortened: list[bool]

    def _precisely(self, pairs: Iterable[tuple[Distribution, Fraction]], *, is_mean: bool = False) -> list[str]:
        """Intervals if they are sampled, and otherwise fractions. If one of those is too long, none is printed."""
        cells = []
        for found, number in (pairs := list(pairs)):
            if found.samples and is_mean:
                cells.append("{:.2f} to {:.2f}".format(*ends) if (ends := found.mean_interval()) else "")
            elif found.samples:
                cells.append("{:.2%} to {:.2%}".format(*found.interval(number)))
            elif self.full or number.denominator < _LONGEST_FRACTION:
                cells.append(figures.fraction(number))
            else:
                self.shortened.append(True)
                return [""] * len(pairs)
        return cells

    def _bar(self, share: Fraction) -> str:
        whole, part = divmod(round(max(share, Fraction(0)) * _BAR * 8), 8)
        return "█" * whole + " ▏▎▍▌▋▊▉"[part].strip() if self.blocks else "#" * (whole + (part > 3))

    def _amount(self, found: Distribution, mean: Fraction) -> str:
        type = found.type and ty.present(found.type)
        unit = unit_forms(self.ruleset, type.unit)[1] if isinstance(type, ty.Number) else ""
        return f"{figures.decimal(mean, 2)} {unit}".rstrip()

    def row(self, row: Sequence[Distribution]) -> Iterator[list[str]]:
        if row[0].point is not None:
            yield [f"{varied_text(self.answer)} = {point_text(row[0])}"]
        yield from map(self._distribution, row)
        rounds = [f"It takes {figures.decimal(row[0].rounds, 2)} rounds on average."] if row[0].rounds else []
        yield [*rounds, *self._notes(row[0])]

    def _distribution(self, found: Distribution) -> list[str]:
        lines = figures.lines(found, Fraction(0) if self.full or found.samples else _LEAST)
        if not lines:
            return []
        mean, most = found.mean, max(line.chance for line in lines) or 1
        is_choice = not found.shown and len(lines) > 1
        always = [each for each in lines[0].first if is_choice and all(each in line.first for line in lines)]

        def label(line: figures.Line) -> str:
            ends = (tuple(each for each in end if each not in always) for end in dict.fromkeys((line.first, line.last)))
            text = " to ".join(outcome_text(self.ruleset, found, end) for end in ends)
            return with_millimetres(text) or ("nothing else" if always else "no change")

        self.shortened.extend(True for line in lines if line.first != line.last)
        labels = [subject_text(found), *map(label, lines)]
        table = [
            ["chance", *(percent(line.chance) for line in lines)],
            ["or more", *("" if mean is None else percent(line.onward) for line in lines)],
            ["", *(self._bar(line.chance / most) for line in lines)],
            [_precision(found), *self._precisely((found, line.chance) for line in lines)],
        ]
        if found.shown:
            text = aligned([labels, *table], (0, 3, 4) if mean is None else (3, 4))
        else:
            text = aligned([*table, labels], (2, 3, 4))
        if mean is not None:
            (precisely,) = self._precisely([(found, mean)], is_mean=True)
            precisely = precisely and f" ({precisely if found.samples else f'exactly {precisely}'})"
            text.append(f"Mean: {self._amount(found, mean)}{precisely}")
        return [*text, *([with_millimetres(f"In every case, {'; '.join(map(str, always))}.")] if always else [])]

    def sweep(self, columns: Sequence[figures.Column]) -> list[str]:
        firsts = columns[0].distributions
        table = [[varied_text(self.answer), *map(point_text, firsts)]]
        for column in columns:
            found, pairs = column.distributions[0], list(zip(column.distributions, column.figures, strict=True))
            if column.outcome is None:
                table.append([f"mean {subject_text(found)}", *(self._amount(*pair) for pair in pairs)])
            else:
                outcome = "" if found.type == ty.YES_NO else f": {outcome_text(self.ruleset, found, column.outcome)}"
                table.append([subject_text(found) + with_millimetres(outcome), *map(percent, column.figures)])
            if len(columns) == 1:
                most = max(1 if column.outcome else 0, *column.figures) or 1
                table.append(["", *(self._bar(each / most) for each in column.figures)])
            if len(columns) == 1 or self.full or found.samples:
                table.append([_precision(found), *self._precisely(pairs, is_mean=column.outcome is None)])
            else:
                self.shortened.append(True)
        table.append(["mean rounds", *("" if e.rounds is None else figures.decimal(e.rounds, 2) for e in firsts)])
        left = [place for place, cells in enumerate(table) if cells[0] in ("", "exactly")]
        every = [(point_text(each), note) for each in firsts for note in self._notes(each)]
        notes = list(dict.fromkeys(note if note.startswith(" ") else f"At {at}: {note}" for at, note in every))
        return [*aligned(table, left), *([""] if notes else []), *notes]

    def _notes(self, found: Distribution) -> Iterator[str]:
        def stated(chance: Fraction) -> str:
            size = f"{float(chance):.2g}" if 1e-300 < chance < _LEAST else percent(chance)
            (precisely,) = self._precisely([(found, chance)])
            return f"{size} ({precisely})" if precisely and chance != 1 else size

        for rules, chance in found.refused.items():
            yield f"Play stops early, refused by {quoted(rules)}, with a chance of {stated(chance)}."
            yield f"  {found.reasons[rules]}"
            actions = {step.action for step, _ in self.answer.odds.actions}
            if actions.intersection(rules) and actions.isdisjoint((END_TURN, END_PHASE)):
                yield '  To let time pass between rounds, add `--then "end turn"`.'
        if found.endless:
            yield f"Play never ends, with a chance of {stated(found.endless)}."
        if found.remainder:
            depth = counted(self.answer.depth, "extra die")
            yield f"Not counted: {stated(found.remainder)}, where a die explodes past {depth} or events nest past 50."
        if (found.endless or found.remainder) and found.mean is not None:
            yield "The mean is that of the rest."
