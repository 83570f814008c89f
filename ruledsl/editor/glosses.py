"""Explains what has no entry in the book: a built-in of the board or the table, and a space."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.diagnostics import Span
from ruledsl.editor.excerpts import Excerpt
from ruledsl.editor.lexemes import contains, lexemes
from ruledsl.editor.project import Project
from ruledsl.editor.scope import Scope
from ruledsl.model import types as ty
from ruledsl.model.boards import Map
from ruledsl.model.builtins import in_words_of
from ruledsl.model.expressions import Constant
from ruledsl.model.ruleset import Ruleset
from ruledsl.syntax.terms import name_key, quotation


def built_in(project: Project, offset: int) -> tuple[Excerpt, Span] | None:
    """The book's words for the call or the attribute at `offset`."""
    scope = Scope(project, project.file.head_at(offset), offset)
    for read in map(lexemes, scope.trace):
        for index, lexeme in enumerate(read):
            if lexeme.terminal != "NAME" or not contains(lexeme.span, offset):
                continue
            name, is_call = " ".join(lexeme.words), any(each.terminal == "(" for each in read[index + 1 : index + 2])
            rows = project.ground.built_ins("call") if is_call else scope.built_in_attributes(read[:index])
            if row := rows.get(name):
                owner = " ".join(project.ground.noun(row.signatures[0].parameters[0]))
                blanks = [f"`{each}`" for each in row.parameters] or [f"the {owner}"]
                words = in_words_of(project.ground.board, row.wording).format(*blanks)
                form = f"{name}({', '.join(row.parameters)})" if is_call else f"{owner}'s {name}"
                return Excerpt(None, f"{words[0].upper()}{words[1:]}.", (form,)), lexeme.span
    return None


def space(ruleset: Ruleset, name: str) -> list[str]:
    """A line for each map, which says what the space of this label or name is like there at the start."""
    board, key = ruleset.board, name_key(name)
    own = next((label for label in board.labels if name_key(label) == key), None) if board else None
    lines = []
    for map in ruleset.maps:
        named = (place for each, place in map.landmarks if name_key(each) == key and isinstance(place.type, ty.Space))
        if label := own or next((str(place.value) for place in named), None):
            said = ", ".join(_marks(ruleset, map, label)) if label in map.covered else "left out"
            lines.append(f"{label} on {quotation(map.title)}: {said or 'nothing special'}")
    return lines


def _marks(ruleset: Ruleset, map: Map, label: str) -> Iterator[str]:
    """As a map would write them. Of the defaults, only a member of an enumeration is worth saying."""
    terrain = ruleset.terrain.get(ruleset.board.space.noun) if ruleset.board else None
    given = {each.attribute.name: each.value for each in map.markings if label in each.sites}
    for attribute in terrain.attributes if terrain else ():
        usual = attribute.default if isinstance(attribute.type, ty.Enumeration) else None
        if value := given.get(attribute.name, usual):
            yield f"{attribute.name} = {_written(value)}"
    for name, place in map.landmarks:
        if place.value == label:
            yield f"named {quotation(name)}"
        elif isinstance(place.value, tuple) and label in place.value:
            yield f"in {name}"


def _written(constant: Constant) -> str:
    match constant.value:
        case _ if constant.written:
            return " ".join(filter(None, constant.written))
        case bool(is_so):
            return "yes" if is_so else "no"
        case None | ():
            return "none"
        case tuple(items):
            return f"({', '.join(map(str, items))})"
    return str(constant.value)
