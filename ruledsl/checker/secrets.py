"""Checks a line that keeps something from a player: `hide cargo of ship from fleet that is not ship's fleet`."""

from __future__ import annotations

from collections.abc import Iterable

from ruledsl.checker.conversion import guard
from ruledsl.checker.expressions import outermost
from ruledsl.checker.selections import select
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Problem, suggestion
from ruledsl.english import quoted
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind
from ruledsl.syntax import lines, terms


def secret(symbols: Symbols, rule: str, node: lines.Hide, earlier: Iterable[cs.Case]) -> cs.Case:
    site = symbols.sites.get(node.kind.key)
    kind = symbols.kinds[site.noun] if site else symbols.kind(node.kind)
    piece = ex.Variable(site or ty.Piece((kind.name,)), kind.name)
    if site and (node.all_but or not node.attributes):
        hint = f"Name what is secret: `hide mines of {kind.name} from ...`."
        raise Problem("wrong-sort", "The board is in plain sight.", node.span, hint)
    attributes = tuple(dict.fromkeys(_stored(kind, name) for name in node.attributes))
    _check_viewers(symbols, node.viewers.noun)
    viewers, scope = select(outermost(symbols).bind(kind.name, piece), node.viewers, named=True, of_viewers=True)
    type = viewers.variable.type
    if not isinstance(type, ty.Piece) and not (symbols.clock.sides and type == symbols.enumerations["side"]):
        hint = "Name `side`, in a game with a `sides:` line, or a kind whose pieces stand for the players."
        raise Problem("wrong-type", f"Nothing can be hidden from {ty.describe(type)}.", node.viewers.noun.span, hint)
    for other in earlier:
        if isinstance(other.outcome, cs.Hide) and _family(symbols, other.outcome.viewers) != _family(symbols, viewers):
            message = f"This hides from {ty.describe(type)}, but another line has other players."
            hint = "Each line would leave its secret open to the players of the other. Name the same sort in both."
            raise Problem("wrong-type", message, node.viewers.noun.span, hint, Label(other.span, "this line"))
    condition = guard(scope, node.condition)
    if symbols.footprints.of((viewers, condition)).asks:
        hint = "Keep the answer in an attribute, and test that."
        raise Problem("wrong-sort", "What is hidden cannot depend on a fact, since a view asks none.", node.span, hint)
    return cs.Case(rule, condition, cs.Hide(piece, viewers, attributes, node.all_but), node.span)


def _family(symbols: Symbols, viewers: ex.Query) -> str | None:
    type = viewers.variable.type
    return symbols.kinds.lineage(type.kinds[0])[-1] if isinstance(type, ty.Piece) else None


def _check_viewers(symbols: Symbols, noun: terms.Name) -> None:
    if noun.key in symbols.types.entries:
        return
    advice = "Describe the players by a `sides:` line or a kind, as in `from side that is not ship's side`."
    if noun.key in map(terms.name_key, symbols.clock.sides):
        advice = f"Write `from side that is {noun.text}`."
    symbols.unknown(noun, "kind", symbols.types.names("kind"), advice)


def _stored(kind: Kind, name: terms.Name) -> str:
    own = {terms.name_key(each.name): each.name for each in kind.attributes}
    if name.key not in own:
        has = f"It stores {quoted(list(own.values())[:12])}." if own else "Declare it under the `kind` line."
        message = f"`{name.text}` is not stored by every {kind.name}."
        raise Problem("unknown-attribute", message, name.span, suggestion(name.text, list(own.values()), has))
    return own[name.key]
