"""Words spaces, edges, landmarks and shapes. A piece stands for its place or its outline wherever that is exact."""

from __future__ import annotations

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.prose import attributes, sums
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Noun, owned, say
from ruledsl.prose.scope import Scope, unwrapped

# How a space or an edge is said to be in a set that the board gives.
_RELATIONS = {
    "spaces between": "between {} and {}",
    "spaces alongside": "alongside the line from {} to {}",
    "spaces at corners": "touched at a corner by the line from {} to {}",
    "spaces left of": "touched by the left side of the line from {} to {}",
    "spaces right of": "touched by the right side of the line from {} to {}",
    "spaces of edge": "on either side of {}",
    "edges crossed": "crossed by the line from {} to {}",
    "edges along": "along the line from {} to {}",
}


def place(scope: Scope, node: ex.Expression) -> Noun:
    """A point or a space, named by the piece that stands there if it is one's position."""
    found = attributes.feature_of(scope, node)
    return scope.noun(found[0] if found and attributes.is_place(found[1]) else node)


def holder(scope: Scope, node: ex.Expression) -> ex.Expression:
    """The piece that stands for a point, a space or a shape, or else `node` itself."""
    node = unwrapped(node)
    if isinstance(node, ex.Apply) and node.function == "footprint":
        node = node.arguments[0]
        return unwrapped(node.subject if isinstance(node, ex.Read) else node)
    found = attributes.feature_of(scope, node)
    return unwrapped(found[0] if found and attributes.is_place(found[1]) and not is_centre(scope, node) else node)


def point(scope: Scope, node: ex.Expression) -> Noun:
    """As `place`, where a piece with a base or a shape would be taken for the whole of it."""
    return scope.noun(node) if is_centre(scope, node) else place(scope, node)


def is_centre(scope: Scope, node: ex.Expression) -> bool:
    """Whether it is a point of a piece that has a base or a shape."""
    found = attributes.feature_of(scope, node)
    return bool(found and ty.present(node.type) == ty.Point() and _extents(scope, found[0]))


def _extents(scope: Scope, piece: ex.Expression) -> set[str]:
    """The shapes and bases that `piece` may have."""
    kinds = scope.ruleset.kinds.under(ty.kinds_in(unwrapped(piece).type))
    return {each.name for kind in kinds for each in kind.attributes if ty.present(each.type) in (ty.Shape(), ty.Base())}


def outline(scope: Scope, node: ex.Expression) -> Noun:
    """A shape, named by the piece that has no other."""
    read = unwrapped(node)
    is_whole = isinstance(read, ex.Read) and _extents(scope, read.subject) == {read.attribute.name}
    return scope.noun(read.subject if is_whole and isinstance(read, ex.Read) else node)


def landmark(name: str) -> Noun:
    """`Portsmouth`, but `the outer reef`."""
    return Noun((f"the {name}" if name[0].islower() and not name.startswith("the ") else name,))


def idiom(scope: Scope, node: ex.Apply) -> Noun | None:
    """The noun for a built-in of a board or a table, where its own wording would be clumsy."""
    first = node.arguments[0]
    match node.function:
        case "dot":
            return point(scope, first)
        case "footprint" if isinstance(first, ex.Read):
            return scope.noun(first.subject)
        case "edge" if _is_the_step(scope, node):
            return Noun((f"the {scope.kind_noun(node.type)} crossed",), heavy=True)
        case "row" | "column":
            return owned(scope.noun(first), node.function)
        case "start of route":
            return owned(scope.noun(first), f"starting {scope.space}")
        case "end of route":
            return owned(scope.noun(first), f"final {scope.space}")
        case "cost of route":
            return owned(scope.noun(first), "cost")
        case "neighbour":
            start, direction = place(scope, first), sums.operand(scope, node.arguments[1])
            return Noun(say("the {} next to {} in the direction of {}", scope.space, start, direction), heavy=True)
    return None


def _is_the_step(scope: Scope, edge: ex.Apply) -> bool:
    ends = [scope.noun(each) for each in edge.arguments]
    return scope.previous in ends and any(each.referent and each.referent.thing.is_entered for each in ends)


def within(scope: Scope, item: ex.Expression, collection: ex.Expression) -> Clause | None:
    """That a space or an edge is in a region, or in a set that the board gives."""
    if isinstance(collection, ex.Landmark):
        word = "on" if collection.name.endswith(" edge") else "in"
        return clause(place(scope, item), "is", "{} {}", word, scope.noun(collection))
    if not isinstance(collection, ex.Apply) or not isinstance(ty.single(collection.type), ty.Site):
        return None
    if collection.function in ("neighbours", "set", "before"):
        return None
    subject = place(scope, item)
    if relation := _RELATIONS.get(collection.function):
        ends = (place(scope, each) for each in collection.arguments)
        return evolve(clause(subject, "is", relation, *ends), open=True)
    return clause(subject, "is", "one of {}" if subject == scope.noun(item) else "in one of {}", scope.noun(collection))


def presence(scope: Scope, node: ex.Expression, *, holds: bool) -> Clause | None:
    """That a landmark, an edge or a bearing exists. Its arguments are known to."""
    if isinstance(node, ex.Landmark):
        return Clause(scope.noun(node), "is", ("on the map",), negated=not holds)
    if not isinstance(node, ex.Apply) or node.function not in ("edge", "bearing"):
        return None
    if any(isinstance(each.type, ty.Maybe) for each in node.arguments):
        return None
    start, end = (point(scope, each) for each in node.arguments)
    if node.function == "edge":
        return evolve(clause(start, "is", "adjacent to {}", end), negated=not holds)
    return evolve(clause(start, "is", "in the same place as {}", end), negated=holds)
