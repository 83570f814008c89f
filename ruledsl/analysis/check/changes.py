"""Changes to the state, as writes. A temporary one acts at once, like any other; only the clock can end it."""

from __future__ import annotations

from functools import partial

import z3

from ruledsl.analysis.check import amounts
from ruledsl.analysis.check.expressions import evaluate
from ruledsl.analysis.check.run import IN_PLAY, Frame, Run, is_optional_piece, one
from ruledsl.analysis.check.world import FALSE, TRUE, Many, One, Term, Terms, Value, World, either, every, pack, some
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty


def change(run: Run, frame: Frame, subject: Value, attribute: ex.Attribute, operation: str, value: Value) -> None:
    type, operand = attribute.type, pack(attribute.type, value)
    is_in_play = run.still_in_play() if attribute is not IN_PLAY else lambda _: TRUE
    if is_optional_piece(type):  # nothing comes to refer to a piece that has left play
        operand = (operand[0], every(operand[1], is_in_play(operand[0])))

    def write(piece: Term, old: Terms) -> tuple[Term, Terms]:
        if isinstance(type, ty.Several) and operation != "set":
            pairs = zip(old, operand, strict=True)
            new = tuple(z3.Or(has, it) if operation == "add" else z3.And(has, z3.Not(it)) for has, it in pairs)
        elif isinstance(type, ty.Maybe) and operation == "worsen":
            new = either(every(operand[-1], some(z3.Not(old[-1]), operand[0] > old[0])), operand, old)
        else:
            operations = {"add": lambda: old[0] + operand[0], "subtract": lambda: old[0] - operand[0]}
            operations["worsen"] = lambda: amounts.larger(old[0], operand[0])
            new = (amounts.fitted(ty.present(type), operations.get(operation, lambda: operand[0])()), *operand[1:])
        return every(frame.path, _covers(subject, piece), is_in_play(piece)), new

    run.write(attribute, write)


def create(run: Run, frame: Frame, node: st.Create) -> Frame | None:
    world = run.world
    given = {attribute: evaluate(run, frame, value) for attribute, value in node.settings}
    piece = One(world.symbols(ty.Piece((node.kind,)))())
    is_new = every(world.kind(piece.term) == world.concrete.index(node.kind), z3.Not(world.in_play(piece.term)))
    world.assume(piece.parts, (), every(is_new, *(piece.term != other for other in run.created)))
    run.created.append(piece.term)
    change(run, frame, piece, IN_PLAY, "set", One((TRUE,)))
    for attribute in world.ruleset.kinds[node.kind].attributes:
        default = attribute.default.value if attribute.default else None
        value = given[attribute] if attribute in given else world.constant(attribute.type, default)
        change(run, frame, piece, attribute, "set", value)
    return frame.bind(node.variable, piece) if node.variable else None


def remove(run: Run, frame: Frame, subject: Value) -> None:
    was_in_play = run.still_in_play()
    change(run, frame, subject, IN_PLAY, "set", One((FALSE,)))
    run.has_removed = True

    def clear(holder: Term, old: Terms) -> tuple[Term, Terms]:
        return every(frame.path, _covers(subject, old[0]), was_in_play(holder)), (old[0], FALSE)

    for attribute in run.world.attributes:
        if is_optional_piece(attribute.type):
            run.write(attribute, partial(clear))  # each write is an object of its own


def tick(run: Run, frame: Frame) -> None:
    """Advances the clock and resets attributes. Any that can be changed temporarily is then havocked: such a change
    may have ended, and one that has not overrides the reset."""
    world = run.world
    run.tick += 1
    for index, kind in enumerate(world.concrete):
        pieces = Many(ty.Piece((kind,)), partial(_is_of_kind, world, index))
        for attribute in world.ruleset.kinds[kind].attributes:
            if attribute.reset and attribute.default:
                inner = frame.given(run.tick % world.ruleset.clock.ticks(attribute.reset) == 0)
                change(run, inner, pieces, attribute, "set", world.constant(attribute.type, attribute.default.value))
    run.havoc(frame, run.temporary)


def _is_of_kind(world: World, index: int, piece: Terms) -> Term:
    return world.kind(piece[0]) == index


def _covers(subject: Value, piece: Term) -> Term:
    return (
        subject.has((piece,)) if isinstance(subject, Many) else every(one(subject).present, one(subject).term == piece)
    )
