"""Marks the differences between two versions of a text, as insertions and deletions.

    The range is 4″.  and  The range is 6″.  give  The range is ~~4″~~ **6″**.

Blocks, items, rows and sentences are aligned first, so that words are compared only between similar units.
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

_MIN_SIMILARITY = 0.5
_MIN_SHARED = 6  # two changes with fewer unchanged characters between them are shown as one
_CONJUNCTIONS = ("and", "or")
_CLOSING = tuple(" ,;:.)")


def redlined(old: Sequence[Part], new: Sequence[P], *, strike: bool) -> tuple[P, ...]:
    """With `strike`, deleted text is struck through. Without it, the result has the same structure as `new`."""
    return tuple(new) if old == new else _Differ(strike).parts(old, new)


def transfer_marks(marks: Sequence[Part], translation: Sequence[P]) -> tuple[P, ...]:
    """Marks each sentence or cell of a translation whose English counterpart has a mark.

    If the translation is split up differently, the whole block is marked, or failing that every block.
    """

    def marked(english: Sequence[Part], part: P) -> P:
        flags = [is_marked(each) for each in phrases(english)]
        pending = iter(flags) if is_parallel(english, [part]) else repeat(any(flags))
        return _map_phrases(part, lambda each: _inserted(each) if next(pending) else each)

    is_paired = len(marks) == len(translation)
    return tuple(marked(marks[at : at + 1] if is_paired else marks, part) for at, part in enumerate(translation))


def is_parallel(first: Sequence[Part], second: Sequence[Part]) -> bool:
    """Whether corresponding blocks have equal numbers of sentences or cells."""
    return [len(phrases([each])) for each in first] == [len(phrases([each])) for each in second]


def is_marked(phrase: Phrase) -> bool:
    inner = (node.content for node in phrase if isinstance(node, Emphasis | Strong))
    return any(isinstance(node, Inserted | Struck) for node in phrase) or any(map(is_marked, inner))


def phrases(parts: Sequence[Part]) -> list[Phrase]:
    """The sentences and cells of `parts`."""
    found: list[Phrase] = []

    def collect(phrase: Phrase) -> Phrase:
        found.append(phrase)
        return phrase

    for part in parts:
        _map_phrases(part, collect)
    return found


def _map_phrases(part: P, change: Callable[[Phrase], Phrase]) -> P:
    found: Part = part
    if isinstance(part, Paragraph):
        found = Paragraph(tuple(map(change, part.sentences)))
    elif isinstance(part, Aside):
        found = Aside(part.label, change(part.text))
    elif isinstance(part, Items):
        found = Items(tuple(tuple(_map_phrases(each, change) for each in item) for item in part.items), part.ordered)
    elif isinstance(part, Chart):
        found = Chart(tuple(map(change, part.head)), tuple(tuple(map(change, row)) for row in part.rows))
    return cast(P, found)


def _inserted(phrase: Phrase) -> Phrase:
    return (Inserted(phrase),) if plain(phrase).strip() else phrase


def _struck(phrase: Phrase) -> Phrase:
    """Links are dropped, since they point into the earlier book."""
    return (Struck((plain(phrase),)),) if plain(phrase).strip() else ()


def _tokens(phrase: Phrase) -> list[Inline]:
    words = r"\w+(?:['’-]\w+)*|."
    return [
        each for node in phrase for each in (re.findall(words, node, re.DOTALL) if isinstance(node, str) else [node])
    ]


def _key(node: Inline) -> str:
    """The text to compare. Rule numbers are masked, since renumbering is not a change."""
    if isinstance(node, Emphasis | Strong):
        return "".join(map(_key, node.content))
    return "#" if isinstance(node, Link) and node.content == (node.target,) else plain([node])


def _align_separators(old: Sequence[Inline], new: Sequence[Inline]) -> list[Inline]:
    """`old` with the separators of `new`. When a list grows or shrinks at its end, a comma and `or` swap."""
    old_separators, new_separators = _separators(old), _separators(new)
    found = list(old)
    for at, separator, neighbours in reversed(old_separators):
        for new_at, other, _ in [each for each in new_separators if each[2] == neighbours][:1]:
            longer, start, word = (new_separators, new_at, separator) if other == [","] else (old_separators, at, other)
            is_moved = "," in (separator[0], other[0]) and any(each[0] > start and each[1] == word for each in longer)
            if is_moved and separator != other and (separator, neighbours) not in (each[1:] for each in new_separators):
                found[at : at + len(separator)] = other
    return found


def _separators(tokens: Sequence[Inline]) -> list[tuple[int, list[str], list[str]]]:
    """Each comma and conjunction: its index, its tokens, and the tokens on either side of it."""
    keys = list(map(_key, tokens))
    return [
        (at, separator, [keys[at - 1], *keys[at + len(separator) :][:2]])
        for at in range(1, len(keys))
        for separator in ([","], *([" ", word] for word in _CONJUNCTIONS))
        if keys[at : at + len(separator)] == separator
    ]


def _text(sentences: Sequence[Phrase]) -> str:
    return " ".join("".join(map(_key, each)) for each in sentences)


def _align(old: Sequence[T], new: Sequence[T], text_of: Callable[[T], str]) -> Iterator[tuple[T | None, T | None]]:
    """Pairs items in order. Unequal items of one class pair if similar, or by position in runs of equal length."""

    def similarity(before: T, after: T) -> float:
        first, second = (re.findall(r"\w+", text_of(each).lower()) for each in (before, after))
        return SequenceMatcher(None, first, second, False).ratio() if type(before) is type(after) else -1

    matcher = SequenceMatcher(None, [(type(e), text_of(e)) for e in old], [(type(e), text_of(e)) for e in new], False)
    for _, start, stop, first, last in matcher.get_opcodes():
        unmatched, added = list(old[start:stop]), list[tuple[T | None, T | None]]()
        cutoff = 0 if stop - start == last - first else _MIN_SIMILARITY
        for index, after in enumerate(new[first:last]):
            candidates = unmatched if cutoff else old[start + index : start + index + 1]
            scores = [similarity(each, after) for each in candidates]
            if max(scores, default=-1) < cutoff:
                added.append((None, after))
                continue
            at = scores.index(max(scores)) if cutoff else index - (stop - start - len(unmatched))
            yield from (*((each, None) for each in unmatched[:at]), *added, (unmatched[at], after))
            unmatched, added = unmatched[at + 1 :], []
        yield from (*((each, None) for each in unmatched), *added)


@frozen
class _Differ:
    strike: bool

    def parts(self, old: Sequence[Part], new: Sequence[P]) -> tuple[P, ...]:
        found: list[Part] = []
        for before, after in _align(old, new, lambda part: _text(phrases([part]))):
            found += self._pair(before, after) if before and after else self._unpaired(before, after)
        return cast(tuple[P, ...], tuple(found))

    def _unpaired(self, before: Part | None, after: Part | None) -> list[Part]:
        cut = [_map_phrases(before, _struck)] if before and self.strike else []
        return [*cut, *([_map_phrases(after, _inserted)] if after else [])]

    def _pair(self, before: Part, after: Part) -> list[Part]:
        if isinstance(before, Paragraph) and isinstance(after, Paragraph):
            pairs = _align(before.sentences, after.sentences, lambda each: _text([each]))
            return [Paragraph(tuple(self._phrase(old or (), new or ()) for old, new in pairs if new or self.strike))]
        if isinstance(before, Aside) and isinstance(after, Aside):
            return [evolve(after, text=self._phrase(before.text, after.text))]
        if isinstance(before, Items) and isinstance(after, Items):
            items = _align(before.items, after.items, lambda item: _text(phrases(item)))
            return [evolve(after, items=tuple(filter(None, (self.parts(a or (), b or ()) for a, b in items))))]
        if isinstance(before, Chart) and isinstance(after, Chart):
            return self._chart(before, after)
        return [after]

    def _chart(self, before: Chart, after: Chart) -> list[Part]:
        """Cells are paired by row and column. A table that has lost a column is shown as wholly replaced."""
        old_heads, new_heads = ([(at, _text([head])) for at, head in enumerate(each.head)] for each in (before, after))
        columns = list(_align(old_heads, new_heads, lambda each: each[1]))
        if not all(new_head for _, new_head in columns):
            return self._unpaired(before, after)
        sources = [old_head[0] if old_head else None for old_head, _ in columns]

        def cells(old: tuple[Phrase, ...] | None, new: tuple[Phrase, ...] | None) -> tuple[Phrase, ...]:
            return tuple(
                self._phrase(old[source] if old and source is not None else (), new[index] if new else ())
                for index, source in enumerate(sources)
            )

        rows = _align(before.rows, after.rows, lambda row: _text(row[:1]))
        return [Chart(cells(before.head, after.head), tuple(cells(a, b) for a, b in rows if b or self.strike))]

    def _phrase(self, old: Phrase, new: Phrase) -> Phrase:
        if len(old) == len(new) == 1 and isinstance(old[0], Emphasis) and isinstance(new[0], Emphasis):
            return (evolve(new[0], content=self._phrase(old[0].content, new[0].content)),)
        after = _tokens(new)
        before = _align_separators(_tokens(old), after)
        matcher = SequenceMatcher(None, list(map(_key, before)), list(map(_key, after)), False)
        *runs, end = matcher.get_matching_blocks()
        kept = [
            run
            for run in runs
            if len(plain(after[run.b : run.b + run.size])) >= _MIN_SHARED
            or run.a == run.b == 0
            or (run.a + run.size, run.b + run.size) == end[:2]
        ]
        found: list[Inline] = []
        old_at = new_at = 0
        for a, b, size in (*kept, end):
            cut, added = merged(before[old_at:a]), merged(after[new_at:b])
            cut, added = _mark_trimmed(cut, _struck) if self.strike else (), _mark_trimmed(added, _inserted)
            gap = " " if cut and added and not (plain(cut).endswith(" ") or plain(added).startswith(_CLOSING)) else ""
            found += (*cut, gap, *added, *after[b : b + size])
            old_at, new_at = a + size, b + size
        return merged(found)


def _mark_trimmed(phrase: Phrase, mark: Callable[[Phrase], Phrase]) -> Phrase:
    """Applies `mark` to the phrase without its leading and trailing spaces."""
    tokens = _tokens(phrase)
    solid = [at for at, token in enumerate(tokens) if token != " "]
    if not solid:
        return phrase
    return merged((*tokens[: solid[0]], *mark(merged(tokens[solid[0] : solid[-1] + 1])), *tokens[solid[-1] + 1 :]))
