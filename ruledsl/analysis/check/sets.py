"""Small counts, the first of a set, the top of a pile, and what several pieces hold together."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import z3

from ruledsl.analysis.check.run import Frame, Run, substituting
from ruledsl.analysis.check.terms import TRUE, Many, One, Term, Terms, every, same, some
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty


def _has_any(run: Run, frame: Frame, group: Many, test: Callable[[Terms], Term] = lambda _: TRUE) -> Term:
    item, _ = run.variable(frame, group.type)
    return z3.Exists(list(item), every(run.world.fits(group.type, item), group.has(item), test(item)))


def _member(run: Run, frame: Frame, group: Many, like: Terms, is_beaten: Callable[[Terms, Terms], Term] | None) -> One:
    """One that no other beats, if the set has any. It is the same one for the same set."""
    item, _ = run.variable(frame, group.type)
    found, has_any = run.unknown(frame, group.type, (group.has(item), *like), "member"), _has_any(run, frame, group)
    is_best = z3.Not(_has_any(run, frame, group, partial(is_beaten, found))) if is_beaten else TRUE
    run.world.assume(found, frame.bound, z3.Implies(has_any, every(group.has(found), is_best)))
    return One(found, run.named(frame, has_any))


def is_about_few(node: ex.Compare) -> bool:
    """Whether this test of a count of pieces is the same for any number above 1."""
    limit = node.right.value if isinstance(node.right, ex.Constant) else None
    is_of_pieces = isinstance(node.left, ex.Apply) and bool(ty.kinds_in(node.left.arguments[0].type))
    return is_of_pieces and (limit == 1 or (limit == 2 and node.operator in ("<", ">=")))


def count_to_two(run: Run, frame: Frame, group: Many) -> Term:
    item, inner = run.variable(frame, group.type)
    other, _ = run.variable(inner, group.type)
    has_two = z3.Exists([*item, *other], every(group.has(item), group.has(other), z3.Not(same(item, other))))
    return z3.If(has_two, 2, z3.If(z3.Exists(list(item), group.has(item)), 1, 0))


def first(run: Run, frame: Frame, group: Many) -> One:
    """The order in which pieces joined the game is not encoded, so this may be any of them."""
    found = _member(run, frame, group, (), None)
    if run.world.is_exact:
        has_others = _has_any(run, frame, group, lambda other: z3.Not(same(other, found.parts)))
        found = One(run.guessed(frame.given(has_others), found.parts), found.present)
    return One((group.amount(found.parts),), found.present) if group.amount else found


def top(run: Run, frame: Frame, count: Term, orders: Many) -> Many:
    """It has the top one of the pile whose `orders` these are, and if more are wanted, any of the others."""
    order, (item, inner) = orders.amount, run.variable(frame, orders.type)
    assert order
    highest = _member(run, frame, orders, (order(item),), lambda found, other: order(other) < order(found))
    (is_taken,) = run.guessed(
        inner.given(count > 1, orders.has(item), z3.Not(same(item, highest.parts))),
        run.unknown(inner, ty.YES_NO, (orders.has(item), order(item), count), "top"),
    )
    has = every(count > 0, orders.has(item), some(same(item, highest.parts), every(count > 1, is_taken)))
    return Many(orders.type, substituting(run, item, has))


def together(run: Run, frame: Frame, holders: Many, holder: Terms, held: Many) -> Many:
    """What is `held` by each `holder` among `holders`. How many there are of a member is not worked out."""
    member = (z3.Const(f"b{len(frame.bound) + len(holder)}", z3.IntSort()),)
    inner = Frame(frame.rule, frame.path, frame.variables, (*frame.bound, *member))
    is_held = z3.Exists(list(holder), every(holders.has(holder), held.has(member)))
    like = (is_held, holders.times_of(holder), held.times_of(member))
    (times,) = run.guessed(inner.given(is_held), run.unknown(inner, ty.Number(low=1), like, "together"))
    return Many(
        held.type, substituting(run, member, is_held), times=substituting(run, member, z3.If(is_held, times, 0))
    )
