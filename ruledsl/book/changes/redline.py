"""Shows within a text how it differs from an earlier one.

    The range is 4″.  and  The range is 6″.  give  The range is ~~4″~~ **6″**.

Blocks, items, rows and sentences are paired first, so that words are compared only within what is much the same.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import repeat
from typing import TypeVar, cast

from attrs import evolve, frozen

from ruledsl.book.document import Aside, Inserted, Part, Struck
from ruledsl.prose.text import Chart, Emphasis, Inline, Items, Link, Paragraph, Phrase, Strong, merged, plain

T = TypeVar("T")
P = TypeVar("P", bound=Part)

_LEAST_ALIKE = 0.5
_LEAST_SHARED = 6  # with fewer letters than this between them, two changes read better as one
_CONJUNCTIONS = ("and", "or")
_CLOSING = tuple(" ,;:.)")


def redlined(old: Sequence[Part], new: Sequence[P], *, strike: bool) -> tuple[P, ...]:
    """With `strike`, what has gone is struck through. Without it, the result has the shape of `new`."""
    return tuple(new) if old == new else _Pen(strike).parts(old, new)


def carried(marks: Sequence[Part], translation: Sequence[P]) -> tuple[P, ...]:
    """Marks each sentence or cell of a translation that stands where the English has a mark.

    Where a translator has divided the text otherwise, the whole block is marked, or failing that all of them.
    """

    def marked(english: Sequence[Part], part: P) -> P:
        flags = [is_marked(each) for each in phrases(english)]
        pending = iter(flags) if is_parallel(english, [part]) else repeat(any(flags))
        return _mapped(part, lambda each: _inserted(each) if next(pending) else each)

    is_paired = len(marks) == len(translation)
    return tuple(marked(marks[at : at + 1] if is_paired else marks, part) for at, part in enumerate(translation))


def is_parallel(first: Sequence[Part], second: Sequence[Part]) -> bool:
    """Whether each block of one has as many sentences or cells as that of the other."""
    return [len(phrases([each])) for each in first] == [len(phrases([each])) for each in second]


def is_marked(phrase: Phrase) -> bool:
    inner = (node.content for node in phrase if isinstance(node, Emphasis | Strong))
    return any(isinstance(node, Inserted | Struck) for node in phrase) or any(map(is_marked, inner))


def phrases(parts: Sequence[Part]) -> list[Phrase]:
    """The sentences and cells of `parts`."""
    found: list[Phrase] = []

    def note(phrase: Phrase) -> Phrase:
        found.append(phrase)
        return phrase

    for part in parts:
        _mapped(part, note)
    return found


def _mapped(part: P, change: Callable[[Phrase], Phrase]) -> P:
    found: Part = part
    if isinstance(part, Paragraph):
        found = Paragraph(tuple(map(change, part.sentences)))
    elif isinstance(part, Aside):
        found = Aside(part.label, change(part.text))
    elif isinstance(part, Items):
        found = Items(tuple(tuple(_mapped(each, change) for each in item) for item in part.items), part.ordered)
    elif isinstance(part, Chart):
        found = Chart(tuple(map(change, part.head)), tuple(tuple(map(change, row)) for row in part.rows))
    return cast(P, found)


def _inserted(phrase: Phrase) -> Phrase:
    return (Inserted(phrase),) if plain(phrase).strip() else phrase


def _struck(phrase: Phrase) -> Phrase:
    """Its links led into the earlier book."""
    return (Struck((plain(phrase),)),) if plain(phrase).strip() else ()


def _tokens(phrase: Phrase) -> list[Inline]:
    words = r"\w+(?:['’-]\w+)*|."
    return [
        each for node in phrase for each in (re.findall(words, node, re.DOTALL) if isinstance(node, str) else [node])
    ]


def _key(node: Inline) -> str:
    """A rule's number is no part of what a sentence says."""
    if isinstance(node, Emphasis | Strong):
        return "".join(map(_key, node.content))
    return "#" if isinstance(node, Link) and node.content == (node.target,) else plain([node])


def _rejoined(old: Sequence[Inline], new: Sequence[Inline]) -> list[Inline]:
    """`old` with the joints of `new`. Where a list grows or shrinks at its end, a comma and `or` change places."""
    was, now = _joints(old), _joints(new)
    found = list(old)
    for at, joint, sides in reversed(was):
        for there, other, _ in [each for each in now if each[2] == sides][:1]:
            longer, start, word = (now, there, joint) if other == [","] else (was, at, other)
            is_moved = "," in (joint[0], other[0]) and any(each[0] > start and each[1] == word for each in longer)
            if is_moved and joint != other and (joint, sides) not in (each[1:] for each in now):
                found[at : at + len(joint)] = other
    return found


def _joints(tokens: Sequence[Inline]) -> list[tuple[int, list[str], list[str]]]:
    """Each comma and conjunction: where it starts, its tokens, and those on either side of it."""
    keys = list(map(_key, tokens))
    return [
        (at, joint, [keys[at - 1], *keys[at + len(joint) :][:2]])
        for at in range(1, len(keys))
        for joint in ([","], *([" ", word] for word in _CONJUNCTIONS))
        if keys[at : at + len(joint)] == joint
    ]


def _said(some: Sequence[Phrase]) -> str:
    return " ".join("".join(map(_key, each)) for each in some)


def _paired(old: Sequence[T], new: Sequence[T], said: Callable[[T], str]) -> Iterator[tuple[T | None, T | None]]:
    """In order. Those that differ are paired if they are of a sort, and alike or each the only one of its gap."""

    def likeness(before: T, after: T) -> float:
        first, second = (re.findall(r"\w+", said(each).lower()) for each in (before, after))
        return SequenceMatcher(None, first, second, False).ratio() if type(before) is type(after) else -1

    matcher = SequenceMatcher(None, [(type(e), said(e)) for e in old], [(type(e), said(e)) for e in new], False)
    for _, start, stop, first, last in matcher.get_opcodes():
        left, come = list(old[start:stop]), list[tuple[T | None, T | None]]()
        least = 0 if stop - start == last - first else _LEAST_ALIKE
        for index, after in enumerate(new[first:last]):
            scores = [likeness(each, after) for each in (left if least else old[start + index : start + index + 1])]
            if max(scores, default=-1) < least:
                come.append((None, after))
                continue
            at = scores.index(max(scores)) if least else index - (stop - start - len(left))
            yield from (*((each, None) for each in left[:at]), *come, (left[at], after))
            left, come = left[at + 1 :], []
        yield from (*((each, None) for each in left), *come)


@frozen
class _Pen:
    strike: bool

    def parts(self, old: Sequence[Part], new: Sequence[P]) -> tuple[P, ...]:
        found: list[Part] = []
        for before, after in _paired(old, new, lambda part: _said(phrases([part]))):
            found += self._pair(before, after) if before and after else self._alone(before, after)
        return cast(tuple[P, ...], tuple(found))

    def _alone(self, before: Part | None, after: Part | None) -> list[Part]:
        gone = [_mapped(before, _struck)] if before and self.strike else []
        return [*gone, *([_mapped(after, _inserted)] if after else [])]

    def _pair(self, before: Part, after: Part) -> list[Part]:
        if isinstance(before, Paragraph) and isinstance(after, Paragraph):
            pairs = _paired(before.sentences, after.sentences, lambda each: _said([each]))
            return [Paragraph(tuple(self._phrase(old or (), new or ()) for old, new in pairs if new or self.strike))]
        if isinstance(before, Aside) and isinstance(after, Aside):
            return [evolve(after, text=self._phrase(before.text, after.text))]
        if isinstance(before, Items) and isinstance(after, Items):
            items = _paired(before.items, after.items, lambda item: _said(phrases(item)))
            return [evolve(after, items=tuple(filter(None, (self.parts(a or (), b or ()) for a, b in items))))]
        if isinstance(before, Chart) and isinstance(after, Chart):
            return self._chart(before, after)
        return [after]

    def _chart(self, before: Chart, after: Chart) -> list[Part]:
        """Cells are paired by their row and column. A table that has lost a column is given afresh."""
        old_heads, new_heads = ([(at, _said([head])) for at, head in enumerate(each.head)] for each in (before, after))
        columns = list(_paired(old_heads, new_heads, lambda each: each[1]))
        if not all(now for _, now in columns):
            return self._alone(before, after)
        sources = [was[0] if was else None for was, _ in columns]

        def cells(old: tuple[Phrase, ...] | None, new: tuple[Phrase, ...] | None) -> tuple[Phrase, ...]:
            return tuple(
                self._phrase(old[source] if old and source is not None else (), new[index] if new else ())
                for index, source in enumerate(sources)
            )

        rows = _paired(before.rows, after.rows, lambda row: _said(row[:1]))
        return [Chart(cells(before.head, after.head), tuple(cells(a, b) for a, b in rows if b or self.strike))]

    def _phrase(self, old: Phrase, new: Phrase) -> Phrase:
        if len(old) == len(new) == 1 and isinstance(old[0], Emphasis) and isinstance(new[0], Emphasis):
            return (evolve(new[0], content=self._phrase(old[0].content, new[0].content)),)
        after = _tokens(new)
        before = _rejoined(_tokens(old), after)
        matcher = SequenceMatcher(None, list(map(_key, before)), list(map(_key, after)), False)
        *runs, end = matcher.get_matching_blocks()
        kept = [
            run
            for run in runs
            if len(plain(after[run.b : run.b + run.size])) >= _LEAST_SHARED
            or run.a == run.b == 0
            or (run.a + run.size, run.b + run.size) == end[:2]
        ]
        found: list[Inline] = []
        was = now = 0
        for a, b, size in (*kept, end):
            gone, come = merged(before[was:a]), merged(after[now:b])
            gone, come = _edged(gone, _struck) if self.strike else (), _edged(come, _inserted)
            gap = " " if gone and come and not (plain(gone).endswith(" ") or plain(come).startswith(_CLOSING)) else ""
            found += (*gone, gap, *come, *after[b : b + size])
            was, now = a + size, b + size
        return merged(found)


def _edged(phrase: Phrase, mark: Callable[[Phrase], Phrase]) -> Phrase:
    """The mark leaves out the spaces at either end."""
    tokens = _tokens(phrase)
    inked = [at for at, token in enumerate(tokens) if token != " "]
    if not inked:
        return phrase
    return merged((*tokens[: inked[0]], *mark(merged(tokens[inked[0] : inked[-1] + 1])), *tokens[inked[-1] + 1 :]))
