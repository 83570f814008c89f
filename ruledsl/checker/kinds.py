"""Builds the tree of kinds: first every attribute's type, then the defaults, which may name values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from ruledsl import limits
from ruledsl.checker import periods, typenames, wording
from ruledsl.checker.conversion import constant, meant_by_a_dash
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Namespace, Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.english import plural, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms

_NOT_A_PARENT = re.compile(r"(.+?) (?:is an?|is|are|extends|inherits(?: from)?)(?: (.+))?")


def profile_kinds(symbols: Symbols, node: dc.Profiles) -> Iterator[dc.Kind]:
    """Each row of a table of profiles is a kind whose cells are new defaults."""
    head, *rows = node.body or (dc.Row(node.span, None),)
    columns = [heading.labels[0] for heading in head.columns]
    for row in rows:
        with symbols.report.recover():
            if not row.heading or len(row.cells) != len(columns) or not all(isinstance(c, terms.Name) for c in columns):
                hint = "Start with attribute names, `| | hull | speed |`, and give each row a cell for each."
                raise Problem("table-shape", "This row does not match the headings.", row.span, hint)
            (name,) = row.heading.labels
            assert isinstance(name, terms.Name)
            body = tuple(
                dc.Attribute(
                    cell.span, column, None, terms.Listing(cell.span, cell.items) if cell.items[1:] else cell.items[0]
                )
                for column, cell in zip(columns, row.cells, strict=True)
                if cell.items and isinstance(column, terms.Name)
            )
            yield dc.Kind(row.span, False, name, node.parent, body=body)


def in_order(symbols: Symbols, nodes: Sequence[dc.Kind]) -> list[dc.Kind]:
    """Parents before children. A kind whose ancestry is faulty is left out."""
    by_key = {node.name.key: node for node in nodes}
    ordered: dict[str, dc.Kind] = {}
    for node in nodes:
        with symbols.report.recover(), symbols.declaring(node.name.text):
            chain = [node]
            while parent := chain[-1].parent:
                if parent.key in symbols.broken:
                    raise AlreadyReported
                if parent.key not in by_key:
                    symbols.unknown(
                        parent, "kind", symbols.types.names("kind"), f"Declare it with `kind {parent.text}`."
                    )
                if len(chain) >= limits.CHAIN:
                    hint = f"Keep it to {limits.CHAIN} levels."
                    raise Problem("too-large", "Too many kinds lie above this one.", node.name.span, hint)
                if by_key[parent.key] in chain:
                    loop = " → ".join([*(each.name.text for each in chain), parent.text])
                    hint = "One of them must not be a kind of another."
                    raise Problem("circular-kind", f"These kinds have no top: {loop}.", node.name.span, hint)
                chain.append(by_key[parent.key])
            ordered.update({each.name.key: each for each in reversed(chain)})
    for key in by_key.keys() - ordered.keys():
        del symbols.types.entries[key]
    return list(ordered.values())


def declare_kind(symbols: Symbols, node: dc.Kind, counters: Sequence[ex.Attribute]) -> list[dc.Attribute]:
    """Adds the kind, and returns its derived attributes, which are checked as values."""
    parent = symbols.kind(node.parent) if node.parent else None
    if (meant := _NOT_A_PARENT.fullmatch(node.name.key)) and meant[2] in (None, *symbols.types.entries):
        hint = f"To put it under another kind, write `kind {meant[1]} is {with_article(meant[2] or '...')}`."
        symbols.report.warn("one-name", f"`{node.name.text}` is read as one name.", node.name.span, hint)
    attributes = {terms.name_key(each.name): each for each in parent.attributes} if parent else {}
    inherited = set(attributes)
    names, derived = Namespace(), []
    for line in node.body:
        with symbols.report.recover():
            names.declare(line.name, "attribute")
            if line.type and line.name.key in inherited:
                hint = f"To give it another default, write `{line.name.text} = ...`."
                message = f"`{line.name.text}` is inherited from `{attributes[line.name.key].owner}`."
                raise Problem("duplicate-name", message, line.name.span, hint)
            if line.type:
                attributes[line.name.key] = stored_attribute(symbols, node.name.text, line, line.type)
            elif line.name.key not in inherited | symbols.broken:
                derived.append(line)
        if line.type and line.name.key not in attributes:
            symbols.broken.add(line.name.key)
    for counter in counters:
        key = terms.name_key(counter.name)
        if key in attributes and not attributes[key].is_counter:
            message = f"`{counter.name}` is already an attribute of `{node.name.text}`."
            symbols.report.error("duplicate-name", message, node.name.span, "Remove it: the track declares its own.")
        attributes[key] = counter
    notes = wording.notes(symbols, node.notes, has_plural=True, is_kind=True, may_be_unprinted=True)
    name = node.name.text
    symbols.plurals[name] = notes.plural or plural(name)
    symbols.kinds_by_name[name] = Kind(
        name, parent.name if parent else None, node.abstract, tuple(attributes.values()), notes
    )
    return derived


def stored_attribute(symbols: Symbols, owner: str, line: dc.Attribute, written: terms.Type) -> ex.Attribute:
    if line.name.key in ("kind", "id"):
        message = f"Every piece has its `{line.name.key}` already."
        raise Problem("duplicate-name", message, line.name.span, "Choose another name, or add a word to it.")
    type = typenames.resolve(symbols, written, is_input=True)
    reset = periods.period(symbols, line.reset, line) if line.reset else None
    notes = wording.notes(symbols, line.notes, slots=("it", line.name.text), may_be_unprinted=True)
    return ex.Attribute(line.name.text, owner, type, natural_default(type), reset, notes=notes, trait_of=line.trait_of)


def natural_default(type: ty.Type) -> ex.Constant | None:
    match type:
        case ty.Maybe():
            return ex.Constant(type, None)
        case ty.YesNo():
            return ex.Constant(type, False)
        case ty.Several():
            return ex.Constant(type, ())
        case ty.Enumeration(ordered=True):
            return ex.Constant(type, type.members[0])
    return None


def resolve_defaults(symbols: Symbols, node: dc.Kind) -> None:
    kind = symbols.kinds_by_name[node.name.text]
    inherited: Mapping[ex.Attribute, ex.Attribute] = (
        {each: each for each in symbols.kinds_by_name[kind.parent].attributes} if kind.parent else {}
    )
    written = {line.name.key: line.value for line in node.body}
    attributes = []
    for attribute in kind.attributes:
        resolved = inherited.get(attribute, attribute)
        key = terms.name_key(attribute.name)
        if value := written.get(key):
            with symbols.report.recover(), symbols.declaring(key):
                resolved = evolve(resolved, default=fixed_default(symbols, resolved, value))
        attributes.append(resolved)
    symbols.kinds_by_name[kind.name] = evolve(kind, attributes=tuple(attributes))


def fixed_default(symbols: Symbols, attribute: ex.Attribute, written: terms.Expression) -> ex.Constant:
    """`attribute` still has the default of the kind above."""
    type, above = attribute.type, attribute.default
    if not isinstance(written, terms.Dash):
        return constant(outermost(symbols), written, type)
    if isinstance(type, ty.Maybe | ty.Several):
        return ex.Constant(type, None if isinstance(type, ty.Maybe) else ())
    if above and (above.value is False or above.value == "none"):
        return above  # "the default" and "it has none" agree, so there is nothing to ask
    hint = f"Write {meant_by_a_dash(type)}." + (" Or, for the default, leave the cell empty." if above else "")
    if type != ty.YES_NO:
        hint += " Or, if this kind has none, declare the attribute `optional`."
    message = f"`{attribute.name}` is not optional, so it is not clear what this dash means."
    raise Problem("two-readings", message, written.span, hint)


def _check_terrain_default(symbols: Symbols, node: dc.Kind, line: dc.Attribute) -> None:
    if (own := symbols.kinds[node.name.text].attribute(line.name.text)) and not own.default:
        message = f"`{line.name.text}` has no default, for each {node.name.text} that a map says nothing of."
        hint = "Make it `optional`." if ty.kinds_in(own.type) else "Add `=` and the commonest value."
        symbols.report.error("no-default", message, line.span, hint)


def check_defaults(symbols: Symbols, node: dc.Kind) -> None:
    """The terrain needs them all. A kind with pieces needs one for a reset, which may be its own, as in profiles."""
    for line in node.body:
        if line.name.key in symbols.broken:
            continue
        if node.name.text in symbols.sites:
            _check_terrain_default(symbols, node, line)
            continue
        if not line.reset:
            continue
        kinds = symbols.kinds.concrete((node.name.text,))
        lacking = [kind.name for kind in kinds if (own := kind.attribute(line.name.text)) and not own.default]
        if lacking:
            which = "" if len(lacking) == len(kinds) else f" for {with_article(lacking[0])}"
            message = f"`{line.name.text}` is reset each {line.reset}, but has no default to go back to{which}."
            hint = f"Give it one before the comma: `= ..., reset each {line.reset}`."
            symbols.report.error("no-default", message, line.span, hint)
