"""Names derived attributes. Results cite each one, so those that share a name go by their kinds too:

    kind army:  price = ...        is named           army's price
    kind unit:  price = ...                           unit's price

A variant keeps the names that its base gave, and so their numbers and translations.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import evolve

from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Problem
from ruledsl.english import possessive, quoted
from ruledsl.model.ruleset import Value
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.scanner import words
from ruledsl.syntax.terms import Name, name_key

Line = tuple[str, dc.Attribute]  # with the kind that it stands under


def declare(symbols: Symbols, lines: Sequence[Line], earlier: Iterable[Value]) -> dict[str, Line]:
    """The valid `lines`, by the names that they are cited by. `earlier` has the values of the bases."""
    was_plain = {(each.owner, name_key(each.own_name)): each.name == each.own_name for each in earlier}
    owners: dict[str, list[str]] = {}
    for owner, line in lines:
        owners.setdefault(line.name.key, []).append(owner)
    declared: dict[str, Line] = {}
    for owner, line in lines:
        name = line.name
        sharing = owners[name.key]
        plain = [each for each in sharing if was_plain.get((each, name.key), len(sharing) == 1)]
        cited = name if plain == [owner] else evolve(name, text=f"{possessive(owner)} {name.text}")
        with symbols.report.recover(), symbols.declaring(name.key):
            _check_free(symbols, owner, name)
            symbols.cited.declare(cited, "value")
            symbols.owners[cited.text] = owner
            symbols.derived.setdefault(name.key, []).append(cited.text)
            declared[cited.text] = owner, line
    return declared


def _check_free(symbols: Symbols, owner: str, name: Name) -> None:
    for other in symbols.derived.get(name.key, ()):
        if symbols.kinds.is_a(owner, (above := symbols.owners[other],)):
            first = symbols.cited.entries[name_key(other)].span
            assert first
            message = f"`{name.text}` is worked out for every `{above}` alike."
            hint = f"Adjust it in a rule, with `{other} = ... if this is a {owner}`."
            raise Problem("duplicate-name", message, name.span, hint, Label(first, "here"))
    if symbols.cited.get(name, "value") not in symbols.owners:
        symbols.cited.check_free(name)


def named(symbols: Symbols, name: Name) -> str | None:
    """The derived attribute that `name` gives with no piece to go by: `price`, or `unit's price`."""
    if found := symbols.derived.get(name.key):
        if found[1:]:
            choices = quoted((f"{possessive(symbols.owners[each])} {name.text}" for each in found), "or")
            raise Problem(
                "two-readings", f"Several kinds work out their `{name.text}`.", name.span, f"Write {choices}."
            )
        return found[0]
    wanted = words(name.text)
    if "'s" not in wanted:
        return None
    every = ((key, cited) for key, found in symbols.derived.items() for cited in found)
    return next((cited for key, cited in every if words(f"{symbols.owners[cited]}'s {key}") == wanted), None)
