"""Changes to the state, as writes. A temporary one acts at once, like any other; only the clock can end it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import z3

from ruledsl.analysis.check import amounts
from ruledsl.analysis.check.expressions import evaluate
from ruledsl.analysis.check.run import IN_PLAY, Frame, Run, is_optional_piece, one
from ruledsl.analysis.check.terms import FALSE, TRUE, Many, One, Term, Terms, Value, either, every, pack, same, some
from ruledsl.analysis.check.world import World
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.runtime.holdings import _MOST_HELD

_HELD = ty.Number(low=0, high=_MOST_HELD)


def change(run: Run, frame: Frame, subject: Value, attribute: ex.Attribute, operation: str, value: Value) -> None:
    type, operand, frame = attribute.type, pack(attribute.type, value), run.shortened(frame)
    is_in_play = run.still_in_play() if attribute is not IN_PLAY else lambda _: TRUE
    if is_optional_piece(type):  # nothing comes to refer to a piece that has left play
        operand = (operand[0], every(operand[1], is_in_play(operand[0])))

    is_site = run.world.site_of(attribute) is not None
    is_sum = isinstance(ty.present(type), ty.Number) and operation in ("add", "subtract")
    if is_site and is_sum and isinstance(subject, Many) and not run.world.is_exact:
        run.overwrite(frame, attribute, subject.has)  # a route can enter one space any number of times
        return

    def write(holder: Terms, old: Terms) -> tuple[Term, Terms]:
        if isinstance(type, ty.Several) and type.repeats:
            new = tuple(operated(_HELD, operation, *pair) for pair in zip(old, operand, strict=True))
        elif isinstance(type, ty.Several) and operation != "set":
            pairs = zip(old, operand, strict=True)
            new = tuple(z3.Or(has, it) if operation == "add" else z3.And(has, z3.Not(it)) for has, it in pairs)
        elif isinstance(type, ty.Maybe) and operation == "worsen":
            new = either(every(operand[-1], some(z3.Not(old[-1]), operand[0] > old[0])), operand, old)
        else:
            new = (operated(ty.present(type), operation, old[0], operand[0]), *operand[1:])
        return every(frame.path, _covers(subject, holder), TRUE if is_site else is_in_play(*holder)), new

    run.write(attribute, write)


def operated(type: ty.Type, operation: str, old: Term, operand: Term) -> Term:
    operations = {"add": lambda: old + operand, "subtract": lambda: old - operand}
    operations["worsen"] = lambda: amounts.larger(old, operand)
    return amounts.fitted(type, operations.get(operation, lambda: operand)())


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
    was_in_play, frame = run.still_in_play(), run.shortened(frame)
    change(run, frame, subject, IN_PLAY, "set", One((FALSE,)))
    run.has_removed = True

    def clear(is_site: bool, holder: Terms, old: Terms) -> tuple[Term, Terms]:
        return every(frame.path, _covers(subject, old[:1]), TRUE if is_site else was_in_play(*holder)), (old[0], FALSE)

    for attribute in run.world.attributes:
        if is_optional_piece(attribute.type):
            run.write(attribute, partial(clear, run.world.site_of(attribute) is not None))


def tick(run: Run, frame: Frame, ended: Mapping[str, Term]) -> None:
    """Resets attributes for the periods that have `ended`. Any that can be changed temporarily is then havocked: such
    a change may have ended, and one that has not overrides the reset."""
    world = run.world
    for index, kind in enumerate(world.concrete):
        pieces = Many(ty.Piece((kind,)), partial(_is_of_kind, world, index))
        for attribute in world.ruleset.kinds[kind].attributes:
            if attribute.reset and attribute.reset in ended and attribute.default:
                inner = frame.given(ended[attribute.reset])
                change(run, inner, pieces, attribute, "set", world.constant(attribute.type, attribute.default.value))
    for attribute in world.attributes:
        if attribute.reset and attribute.reset in ended and world.site_of(attribute):
            inner = frame.given(ended[attribute.reset])
            run.write(attribute, partial(_reprint, world, inner, attribute))
    run.havoc(frame, run.temporary)


def _reprint(world: World, frame: Frame, attribute: ex.Attribute, site: Terms, _: Terms) -> tuple[Term, Terms]:
    value, is_known = world.printed(attribute, site)
    return frame.path, either(is_known, value, world.attribute(attribute, "as printed")(*site))


def _is_of_kind(world: World, index: int, piece: Terms) -> Term:
    return world.kind(piece[0]) == index


def _covers(subject: Value, holder: Terms) -> Term:
    if isinstance(subject, Many):
        return subject.has(holder)
    return every(one(subject).present, same(one(subject).parts, holder))
