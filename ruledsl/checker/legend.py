"""Checks the legend: the colours and symbols in which maps are drawn."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from attrs import evolve

from ruledsl.checker import wording
from ruledsl.checker.attributes import has_state
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Namespace, Symbols
from ruledsl.diagnostics import Problem
from ruledsl.english import quoted, with_article
from ruledsl.model import styles
from ruledsl.model import types as ty
from ruledsl.model.boards import Legend, Style
from ruledsl.model.expressions import Variable
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import maps, terms

_FOR_EDGES = ("plain", *styles.ALONG_EDGES, *styles.ACROSS_EDGES)
_FOR_SHAPES = tuple(each for each in styles.SYMBOLS if each != "span")  # a span has two ends, and an outline has none


def check_legend(symbols: Symbols, node: dc.Legend) -> Legend:
    seen, found = Namespace(), []
    for line in node.body:
        with symbols.report.recover():
            seen.declare(line.subject, "style")
            found.append(_style(symbols, line))
    return Legend(tuple(found), wording.notes(symbols, node.notes))


def _style(symbols: Symbols, node: maps.Style) -> Style:
    states = (each.name for kind in symbols.kinds for each in kind.attributes if each.type == ty.YES_NO)
    members = (member for each in symbols.enumerations.values() for member in each.members)
    subjects = {terms.name_key(each): each for each in (*symbols.types.names("kind"), *states, *members)}
    if node.subject.key not in subjects:
        advice = "Name a state of the terrain, a side or a kind."
        symbols.unknown(node.subject, "state", subjects.values(), advice)
    style, bearers = Style(subjects[node.subject.key]), _bearers(symbols, node.subject)
    if not bearers:
        hint = "Name a side, a state of the terrain, or on a table a kind that has a shape, or one of its states."
        raise Problem("wrong-sort", f"No map shows `{node.subject.text}`.", node.subject.span, hint)
    for look in node.looks:
        part, value = _look(symbols, look)
        if getattr(style, part):
            raise Problem("duplicate-name", f"This gives a second {part.removesuffix('s')}.", look.span, "Keep one.")
        if part == "symbol":
            _require_drawable(look, value, bearers)
        style = evolve(style, **{part: value})
    return style


def _bearers(symbols: Symbols, subject: terms.Name) -> dict[str, Sequence[str]]:
    """The sorts of thing on which a map shows the subject, each with the symbols that it can have."""
    sides = symbols.enumerations.get("side")
    if sides and subject.key in map(terms.name_key, sides.members):
        return {"side's counter": ()}
    scope, found = outermost(symbols), dict[str, Sequence[str]]()
    for site in symbols.sites.values():
        if has_state(scope, Variable(site, ""), subject):
            found[site.noun] = styles.FOR_SPACES if isinstance(site, ty.Space) else _FOR_EDGES
    for kind in (kind for kind in symbols.kinds if any(ty.present(e.type) == ty.Shape() for e in kind.attributes)):
        is_named = subject.key in map(terms.name_key, symbols.kinds.lineage(kind.name))
        if is_named or has_state(scope, Variable(ty.Piece((kind.name,)), ""), subject):
            found["shape"] = _FOR_SHAPES
    return found


def _require_drawable(look: terms.Node, symbol: str, bearers: Mapping[str, Sequence[str]]) -> None:
    if not any(symbol in each for each in bearers.values()):
        ((noun, others),) = bearers.items()
        hint = f"Use {quoted(others, 'or')}." if others else "Give it a colour, or a sign in quotes."
        raise Problem("wrong-sort", f"`{symbol}` cannot be drawn on {with_article(noun)}.", look.span, hint)


def _look(symbols: Symbols, node: terms.Name | terms.Text) -> tuple[str, str]:
    """The field of a style, and its value."""
    if isinstance(node, terms.Name):
        if (key := node.key.replace("gray", "grey")) in styles.COLOURS:
            return "colour", styles.COLOURS[key]
        if key in styles.SYMBOLS:
            return "symbol", key
        advice = f"The colours are {quoted(styles.COLOURS)}. The symbols are {quoted(styles.SYMBOLS)}."
        symbols.unknown(node, "colour or symbol", [*styles.COLOURS, *styles.SYMBOLS], advice)
    if found := re.fullmatch("#([0-9a-f]{3}){1,2}", node.text.lower()):
        return "colour", found[0] if len(found[0]) > 4 else "#" + "".join(digit * 2 for digit in found[1])
    if not 0 < len(node.text) <= styles.LETTERS or node.text.startswith("#"):
        hint = f'Write a colour as `"#4c9150"`, or a sign of up to {styles.LETTERS} letters.'
        raise Problem("bad-map", "This is neither a colour nor a sign.", node.span, hint)
    return "letters", node.text
