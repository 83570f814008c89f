"""Checks `former name "galleon" of frigate`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Problem
from ruledsl.english import with_article
from ruledsl.model.former_names import FormerName
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms


def check(symbols: Symbols, nodes: Sequence[dc.FormerName]) -> tuple[FormerName, ...]:
    found: dict[tuple[str, str], tuple[FormerName, dc.FormerName]] = {}
    for node in nodes:
        with symbols.report.recover():
            for each in _meanings(symbols, node):
                first, line = found.setdefault((each.sort, node.name.key), (each, node))
                if first != each:
                    message = f'"{each.old}" is already the former name of `{first.today}`.'
                    raise Problem("duplicate-name", message, node.name.span, "Remove one.", Label(line.span, "here"))
    return tuple(each for each, _ in found.values())


def _meanings(symbols: Symbols, node: dc.FormerName) -> list[FormerName]:
    """A kind and an attribute, say, may share a name, and then both have been renamed."""
    today, groups = terms.Name(node.today.span, node.today.text), list(_names(symbols, node.today))
    meanings = []
    for sort, names in groups:
        by_key = {terms.name_key(name): name for name in names}
        if today.key in by_key and node.name.key in by_key:
            message = f"`{by_key[node.name.key]}` is the name of {with_article(sort)} today."
            raise Problem("duplicate-name", message, node.name.span, "A former name must no longer be in use.")
        if today.key in by_key:
            meanings.append(FormerName(sort, node.name.text, by_key[today.key]))
    if not meanings:
        sought = "scenario or map" if isinstance(node.today, terms.Text) else "kind, attribute, member or action"
        advice = "Write today's name after `of`. That of a scenario or a map goes in quotes."
        symbols.unknown(today, sought, [name for _, names in groups for name in names], advice)
    return meanings


def _names(symbols: Symbols, today: terms.Name | terms.Text) -> Iterator[tuple[str, Sequence[str]]]:
    """Each group of names that must differ from one another, with their sort."""
    if isinstance(today, terms.Text):
        yield "scenario", list(symbols.scenarios)
        yield "map", [each.title for each in symbols.maps or ()]
        return
    yield "kind", symbols.types.names("kind")
    yield from (("attribute", [each.name for each in kind.attributes]) for kind in symbols.kinds)
    yield from (("member", each.members) for each in symbols.enumerations.values())
    yield "action", symbols.cited.names("action")
