"""Finds the names in scope at an offset, and which of them can follow the words before it.

The checker knows this exactly, but only for valid lines. Here it is guessed from the text, so that it works while the
author types. A wrong guess costs no more than the order of a list.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from ruledsl.editor.lexemes import Lexeme, lexemes
from ruledsl.editor.project import Project
from ruledsl.editor.symbols import Head, Symbol, Words, declared
from ruledsl.english import plural, singular
from ruledsl.model.builtins import BuiltIn
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import words

_TYPES = ("kind", "enumeration", "measure", "die")
_CALLED = ("action", "event", "way", "value", "fact", "table")
_CITED = ("rule", "track", "always", *_CALLED)

# The categories of name that can follow each keyword, or a list that the keyword opens.
_AFTER = {
    **dict.fromkeys(("'s", "whose", "and whose"), ("attribute",)),
    **dict.fromkeys(("is a", "is an", "is not a", "is not an"), ("kind", "member", "attribute")),
    **dict.fromkeys(("for each", "every", "some", "no", "draw", "chooses", "to a", "to an"), ("kind", "enumeration")),
    **dict.fromkeys(("create", "any action by", "profiles of", "kind", "replace attribute"), ("kind",)),
    **dict.fromkeys(("replace cells of", "table"), ("table",)),
    **dict.fromkeys(("do", "must"), ("action",)),
    "route by": ("way",),
    **dict.fromkeys(("per", "for this", "reset each"), ("stage", "member")),
    **dict.fromkeys(("several", "unit type", "profile", "any", "all"), ("kind", "enumeration")),
    **dict.fromkeys(("has", "gains"), ("kind",)),
    **dict.fromkeys(("may take", "may swap"), ("member", "kind", "attribute")),
    "may react with": ("action",),
    "fact": ("fact",),
}
_IN_A_LIST = {
    **dict.fromkeys(("forbid", "allow"), ("action", "way")),
    "stop": ("way",),
    "when": ("event", "action", "way", "stage", "member"),
    "overrides": ("rule", "track"),
    "after": ("rule", "track", "action"),
    "expect refused by": ("rule", "action"),
    "during": ("stage", "member"),
}

_BEFORE_PLACES = frozenset({":", "through", "along", "borders", "covers", "leaves out"})


@frozen
class Scope:
    project: Project
    head: Head | None
    offset: int

    @cached_property
    def trace(self) -> list[Lexer]:
        return self.project.parse([self.head.line]).trace if self.head else []

    @cached_property
    def symbols(self) -> list[Symbol]:
        """The likeliest first: the declaration's own, from the nearest back; inherited ones; the ruleset's."""
        shared = [symbol for symbol in self.project.symbols if not symbol.is_local]
        if not self.head:
            return shared
        own = [each for each in _locals(self.head, self.trace) if each.span.start <= self.offset]
        inherited = list(self._inherited(self.head, self.trace, {self.head}))
        bare = (
            self._attributes(self._this)
            if self.head.ground or self.head.is_kind or "track" in self.head.opening
            else []
        )
        return [*reversed(own), *inherited, *bare, *sorted(shared, key=lambda symbol: symbol.category == "attribute")]

    def wanted(self, earlier: Sequence[Lexeme], terminal: str) -> list[Symbol] | None:
        """The only names that can follow `earlier`, or None if it could be any."""
        if terminal == "REF" and self.is_drawing(earlier):
            return self._on_a_map(earlier)
        if (parts := self._of_a_force(earlier)) is not None:
            return parts
        if not (categories := _categories(earlier, terminal)):
            return None
        owner = self._owner(earlier) if categories == ("attribute",) else ()
        if (attributes := self._attributes(owner)) or self.project.ground.attributes(owner):
            return attributes
        return self._of(*categories)

    def built_in_attributes(self, earlier: Sequence[Lexeme]) -> dict[str, BuiltIn]:
        """Those of a space, an edge or a route that can follow `earlier`."""
        is_owned = bool(earlier) and _AFTER.get(earlier[-1].terminal) == ("attribute",)
        return self.project.ground.attributes(self._owner(earlier)) if is_owned else {}

    def is_drawing(self, earlier: Sequence[Lexeme]) -> bool:
        """Whether `earlier` opens a line of the legend, or one of a map that is about its terrain."""
        is_under = self.head and {"map", "legend"}.intersection(self.head.opening)
        return bool(is_under) and not (earlier and earlier[0].terminal == "place")

    def _of_a_force(self, earlier: Sequence[Lexeme]) -> list[Symbol] | None:
        """In a line of forces: a kind, and after `with` its attributes, its options and the kinds of its members."""
        lexer = next((e for e in self.trace if e.tokens[0].start <= self.offset <= e.tokens[-1].end + 1), None)
        is_list = self.head and "list" in self.head.opening and self.offset > self.head.line.span.end
        before = [each.terminal for each in earlier if each.terminal != "NUMBER"]
        is_force = is_list or (lexer and lexer.start == "forces") or {"has", "gains", "place"}.intersection(before)
        if not is_force or not self.head or not {"scenario", "list"}.intersection(self.head.opening):
            return None
        if before.count("(") > before.count(")") or before[-1:] not in (
            [],
            [","],
            ["with"],
            ["has"],
            ["gains"],
            ["place"],
        ):
            return None
        if "with" not in before:
            return self._of("kind")
        end = next(at for at, each in enumerate(earlier) if each.terminal == "with")
        named = [each.words for each in earlier[:end] if each.terminal == "NAME"][::-1]
        kinds = (e for name in named for e in self._of("kind") if name in (e.words, words(plural(e.name))))
        kind = next((each.words for each in kinds), ())
        options = [each for each in self._of("option") if each.head.words == kind]
        return [*options, *self._attributes(kind), *self._of("kind")]

    def _of(self, *categories: str) -> list[Symbol]:
        return [symbol for category in categories for symbol in self.symbols if symbol.category == category]

    def _on_a_map(self, earlier: Sequence[Lexeme]) -> list[Symbol]:
        """A line opens with states or an area, and goes on with places. The terrain's own states come first."""
        is_legend = self.head and "legend" in self.head.opening
        if _BEFORE_PLACES.intersection(lexeme.terminal for lexeme in earlier):
            return [] if is_legend else self._of("area", "landmark")
        states = sorted(self._of("member", "attribute"), key=lambda each: not each.head.ground)
        others = self._of("kind") if is_legend else [] if earlier else self._of("area", "landmark")
        return [*(each for each in states if each.head.ground or each.category == "member"), *others]

    @property
    def _this(self) -> Words:
        """The kind, space or edge that the declaration is about."""
        if not self.head:
            return ()
        return (singular(self.head.ground),) if self.head.ground else self.head.words

    def _inherited(self, head: Head, trace: list[Lexer], seen: set[Head]) -> Iterator[Symbol]:
        """A rule uses the arguments of what it is about, and an example the pieces of the one that it starts from."""
        for base in self.project.examples_before(head.line):
            yield from _locals(base, self.project.parse([base.line]).trace)
        if not {"rule", "always", "scenario"}.intersection(head.opening):
            return
        for subject in self._subjects(trace):
            if subject.head not in seen:
                seen.add(subject.head)
                if subject.category == "rule":
                    read = self.project.parse([subject.head.line]).trace
                    yield from (*_locals(subject.head, read), *self._inherited(subject.head, read, seen))
                else:
                    arguments = (each for each in self.project.symbols if each.category == "argument")
                    yield from (each for each in arguments if each.head is subject.head)

    def _subjects(self, trace: list[Lexer]) -> Iterator[Symbol]:
        """What is banned, reacted to, adjusted or overridden. Lines nearer above the cursor come first."""
        for lexer in sorted(trace, key=lambda each: (each.tokens[0].start > self.offset, -each.tokens[0].start)):
            read = lexemes(lexer)
            for index, lexeme in enumerate(read):
                is_listed = _opener(read[:index]) in (*_IN_A_LIST, "must", "fact")
                if is_listed or (not index and lexer.start == "clause"):
                    cited = (each for each in self.project.symbols if each.category in _CITED)
                    yield from (each for each in cited if each.words == lexeme.words)

    def _owner(self, earlier: Sequence[Lexeme]) -> Words:
        """The kind whose attribute comes next, as far as names tell it."""
        if earlier[-1].terminal != "'s":
            selects = (index for index in reversed(range(1, len(earlier))) if _selects(earlier, index))
            return earlier[index].words if (index := next(selects, 0)) else ()
        ground = self.project.ground
        if row := ground.built_ins("call").get(_called(earlier[:-1])):
            return ground.noun(row.signatures[0].result)
        if len(earlier) < 2 or earlier[-2].terminal not in ("NAME", "REF"):
            return ()
        name = earlier[-2].words
        if name == ("this",):
            return self._this
        if row := self.built_in_attributes(earlier[:-2]).get(" ".join(name)):
            return ground.noun(row.signatures[0].result)
        among = self.wanted(earlier[:-2], "NAME") or self.symbols
        meant = next((symbol for symbol in among if symbol.words == name), None)
        if not meant:  # a selection's own name, such as `hex` or `route`, or a label
            return ground.nouns[:1] if name[-1][-1].isdigit() else name
        if meant.category in ("area", "landmark"):
            return ground.nouns[:1]
        return meant.words if meant.category == "kind" else self._singular(meant.type)

    def _singular(self, name: Words) -> Words:
        """The kind of `several ships` is `ship`."""
        kinds = self._of("kind")
        plurals = (each.words for each in kinds if words(plural(each.name)) == name)
        return name if any(each.words == name for each in kinds) else next(plurals, name)

    def _attributes(self, kind: Words) -> list[Symbol]:
        """Those of the kind and the kinds above it, nearest first, and then those that only kinds below it have."""
        parents = {each.words: each.type for each in reversed(self.project.symbols) if each.category == "kind"}

        def lineage(name: Words) -> list[Words]:
            names: list[Words] = []
            while name in parents and name not in names:
                names.append(name)
                name = parents[name]
            return names

        related = dict.fromkeys([*lineage(kind), *(name for name in parents if kind in lineage(name))])
        attributes = [each for each in self.project.symbols if each.category in ("attribute", "trait")]
        if not related and " ".join(kind) in self.project.ground.nouns:
            return [each for each in attributes if each.head.ground == plural(kind[0])]
        return [each for name in related for each in attributes if each.head.words == name]


def _locals(head: Head, trace: list[Lexer]) -> list[Symbol]:
    return [symbol for lexer in trace for symbol in declared(lexer, head) if symbol.is_local]


def _opener(earlier: Sequence[Lexeme]) -> str:
    """The keyword before the list of names that `earlier` ends in."""
    index = len(earlier) - 1
    while index > 1 and earlier[index].terminal == "," and earlier[index - 1].terminal in ("NAME", "REF"):
        index -= 2
    return earlier[index].terminal if earlier else ""


def _called(read: Sequence[Lexeme]) -> str:
    """The name before the brackets that `read` ends in."""
    depth = 0
    for index in reversed(range(1, len(read))):
        depth += {")": 1, "(": -1}.get(read[index].terminal, 0)
        if not depth:
            return " ".join(read[index - 1].words) if read[index].terminal == "(" else ""
    return ""


def _selects(read: Sequence[Lexeme], index: int) -> bool:
    """Whether the lexeme at `index` is the kind of a selection, or of a new piece."""
    return read[index].terminal == "REF" or (
        read[index].terminal == "NAME" and "kind" in _AFTER.get(read[index - 1].terminal, ())
    )


def _categories(earlier: Sequence[Lexeme], terminal: str) -> tuple[str, ...]:
    before = [lexeme.terminal for lexeme in earlier]
    if terminal == "UNIT":
        return ("measure", "die")
    if not before:
        return ("kind",) if terminal == "REF" else ()
    if before[0] in ("passage", "part") or before[:2] == ["replace", "passage"]:
        return (*_CITED, "action", "event", "way", "kind") if terminal == "REF" else ()
    if before == ["remove"] and terminal == "REF":
        return _CITED
    if before[-1] == "with" or (before[-1] == "," and "with" in before and before.count("(") == before.count(")")):
        return ("attribute",) if {"given", "create", "place"}.intersection(before) else ()
    if terminal == "REF" and (before[-1] in ("is a", "is an") or before[0] == "place"):
        return ("kind",)
    if before[-3:] == ["route called", "NEW", "by"]:
        return ("way",)
    return _AFTER.get(before[-1]) or _IN_A_LIST.get(_opener(earlier)) or (_TYPES if terminal == "REF" else ())
