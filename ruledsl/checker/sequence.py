"""Checks the sequence of play: first its shape, which all else builds on, and later what its rules decide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl import limits
from ruledsl.checker.conversion import convert, guard
from ruledsl.checker.expressions import outermost
from ruledsl.checker.periods import check_period
from ruledsl.checker.scope import Scope
from ruledsl.checker.selections import each_actor
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Problem, Span
from ruledsl.english import plural
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.clock import PERIODS, SEQUENCE, SIDED, Clock, Stage
from ruledsl.model.ruleset import Event
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import games, terms

_OCCASIONS = ("once", "each turn")
# A line that starts so is meant as a way of playing, and must not pass for the name of a stage that is played once.
_MANNER_WORDS = (
    *("repeat", "while", "until", "unless", "otherwise", "else", "when", "twice", "thrice", "once"),
    *("each", "every", "all", "both", "sides", "players", "alternate", "alternately", "simultaneously", "on"),
)


def phases(node: dc.Sequence) -> list[terms.Name]:
    """A name may stand in several places, within the same stages each time."""
    first: dict[terms.Name, tuple[terms.Name, tuple[terms.Name, ...], bool]] = {}
    found = list(_names(node.body, ()))
    if not found:  # the parser has left out each of its lines
        raise Problem("empty-block", "This sequence has no stage.", node.span, "Name a phase under it.")
    if len(found) > limits.STAGES:
        hint = "Use `for each side` or `repeat until` for what comes again."
        raise Problem("too-large", f"This sequence has more than {limits.STAGES} stages.", node.span, hint)
    for name, within, is_phase in found:
        if name.key in (*PERIODS, *map(plural, PERIODS), "game"):
            raise Problem("duplicate-name", f"`{name.text}` is a word of the clock.", name.span, "Add a word to it.")
        if name.key.split()[0] in _MANNER_WORDS or name.key.endswith(" times"):
            hint = (
                "A stage can be played `for each side`, `if ...` or `repeat until ...`. If this is a name, reword it."
            )
            raise Problem("bad-sequence", f"`{name.text}` is no way of playing a stage.", name.span, hint)
        other, *place = first.setdefault(name, (name, within, is_phase))
        if place != [within, is_phase]:
            message, label = f"`{name.text}` is already a different stage.", Label(other.span, "here")
            hint = "Give one of them another name. A stage can come again only within the same named stages."
            raise Problem("duplicate-name", message, name.span, hint, label)
    return [name for name, _, is_phase in first.values() if is_phase]


def _names(
    lines: Sequence[games.Stage], within: tuple[terms.Name, ...], manners: int = 0
) -> Iterator[tuple[terms.Name, tuple[terms.Name, ...], bool]]:
    for line in lines:
        if (depth := manners + len(line.manners)) > limits.INDENTS:  # each one can multiply the goes of a turn
            message = f"More than {limits.INDENTS} ways of playing stages are nested here."
            raise Problem("too-large", message, line.span, "Join conditions with `and`, or take some of them out.")
        if line.body and line.names[1:]:
            hint = "Give each of them a line of its own."
            raise Problem("bad-sequence", "It is not clear which stage the lines below belong to.", line.span, hint)
        if not line.names and not line.body:
            hint = "Name a phase after a colon, or indent some on the next lines."
            raise Problem("empty-block", "Nothing follows this line.", line.span, hint)
        yield from ((name, within, not line.body) for name in line.names)
        yield from _names(line.body, (*within, *line.names), depth)


def declare(symbols: Symbols, node: dc.Sequence) -> None:
    """Gives the clock its stages, with a stand-in for each expression, since those can only be checked later."""
    symbols.clock = _clock(symbols, node, None)


def complete(symbols: Symbols, node: dc.Sequence) -> None:
    symbols.clock = _clock(symbols, node, outermost(symbols))


def _clock(symbols: Symbols, node: dc.Sequence, scope: Scope | None) -> Clock:
    spelling = {name: name.text for name, _, _ in reversed(list(_names(node.body, ())))}

    def stages(line: games.Stage, *, is_top: bool = False) -> tuple[Stage, ...]:
        parts = tuple(each for child in line.body for each in stages(child))
        parts = tuple(Stage(spelling[name], None, parts) for name in line.names) or parts
        for place, manner in reversed(list(enumerate(line.manners))):
            if manner.sort not in _OCCASIONS:
                parts = (_stage(symbols, manner, parts, scope),)
            elif place or not is_top:
                hint = "Write it first on a line directly under `sequence:`."
                raise Problem("bad-sequence", f"`{manner.sort}` cannot go here.", manner.span, hint)
        return parts

    occasions = [line.manners[0].sort if line.manners else None for line in node.body]
    count = next((place for place, each in enumerate(occasions) if each != "once"), len(occasions))
    rest = occasions[count:]
    if not rest or "once" in rest or ("each turn" in rest and rest[1:]):
        hint = "Write any `once` lines first, and then one `each turn`. For the end of the game, use `when game ends`."
        raise Problem("bad-sequence", "This sequence has no one turn that comes after its set-up.", node.span, hint)
    set_up, turn = (
        tuple(each for line in lines for each in stages(line, is_top=True))
        for lines in (node.body[:count], node.body[count:])
    )
    return evolve(symbols.clock, set_up=set_up, turn=turn)


def _stage(symbols: Symbols, node: games.Manner, parts: tuple[Stage, ...], scope: Scope | None) -> Stage:
    assert node.sort != "once" and node.sort != "each turn"
    if node.sort in (*SIDED, "at once"):
        check_period(symbols, "side's turn", node)
    if scope:
        return Stage(
            None, node.sort, parts, _side(scope, node.side) if node.side else None, guard(scope, node.condition)
        )
    side: ex.Expression | None = None
    if node.side:
        sides = symbols.enumerations["side"]
        key = node.side.key if isinstance(node.side, terms.Name) else None
        fixed = next((each for each in sides.members if terms.name_key(each) == key), None)
        side = ex.Constant(sides, fixed) if fixed else ex.Variable(sides, "")
    return Stage(None, node.sort, parts, side, ex.Variable(ty.YES_NO, "") if node.condition else None)


def _side(scope: Scope, node: terms.Expression) -> ex.Expression:
    sides = scope.symbols.enumerations["side"]
    if isinstance(node, terms.Name) and node.key.startswith("each "):
        hint = "Let `sides alternate`, and have each action `end` the phase; or use `for each` in a rule."
        raise Problem("bad-sequence", "Only sides have goes, and pieces do not.", node.span, hint)
    return convert(scope, scope.check(node, sides), sides, node.span)


def own_go(symbols: Symbols, action: Event, span: Span) -> list[cs.Case]:
    """The ban on acting for a piece, or a side, in another side's go."""
    if not (symbols.clock.turn and symbols.clock.sides and action.is_action and action.parameters) or action.advances:
        return []
    actor, over = action.parameters[0].variable, None
    if ty.is_set_of_pieces(actor.type):
        over = each_actor(actor)
        actor = over.variable
    active = ex.Apply(ty.Maybe(symbols.enumerations["side"]), "active side")
    others = (
        ex.joined("and", is_kind, ex.negation(ex.Compare(ty.YES_NO, owner, "is", active)))
        for is_kind, owner in symbols.control.owners(actor)
    )
    if not (is_others := ex.joined("or", *others)):
        return []
    if isinstance(actor.type, ty.Maybe):
        is_others = ex.joined("and", ex.Present(ty.YES_NO, actor), is_others)
    test = ex.joined("and", ex.Present(ty.YES_NO, active), is_others)
    return [cs.Case(SEQUENCE, test, cs.Forbid(over), span, over.variable if over else None)]
