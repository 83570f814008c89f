"""Encodes expressions as terms. Values and tables are inlined where they are used, each with its own conditions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import assert_never

import z3
from attrs import evolve

from ruledsl.analysis.check import amounts, board, routes, sets, shapes
from ruledsl.analysis.check.run import IN_PLAY, Frame, Hazard, Run, many, one, substituting
from ruledsl.analysis.check.terms import (
    TRUE,
    DicePool,
    Many,
    One,
    Term,
    Terms,
    Unsupported,
    Value,
    counted,
    every,
    pack,
    same,
    some,
    sorts,
    unpack,
)
from ruledsl.analysis.check.values import choose, equal, evaluate_value, look_up
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.walk import find


def evaluate(run: Run, frame: Frame, node: ex.Expression) -> Value:
    run.world.count_steps()
    match node:
        case ex.Constant():
            return run.world.constant(node.type, node.value)
        case ex.Variable():
            is_result = frame.result and frame.result.variable.name == node.name
            return One((frame.result.term,)) if frame.result and is_result else frame.variables[node.name]
        case ex.Landmark():
            return board.landmark(run, node)
        case ex.Present():
            return One((_presence(evaluate(run, frame, node.subject)),))
        case ex.Not():
            return One((z3.Not(run.test(frame, node.operand)),))
        case ex.Logic():
            tests = []
            for operand in node.operands:
                tests.append(found := run.test(frame, operand))
                frame = frame.given(found if node.operator == "and" else z3.Not(found))
            return One(((every if node.operator == "and" else some)(*tests),))
        case ex.Query():
            return select(run, frame, node)
        case ex.Quantified():
            group = select(run, frame, node.query)
            item, inner = run.variable(frame, group.type)
            passes = run.test(inner.given(group.has(item)).bind(node.query.variable, One(item)), node.test)
            found = z3.Exists(
                list(item), every(group.has(item), z3.Not(passes) if node.quantifier == "every" else passes)
            )
            return One((found if node.quantifier == "some" else z3.Not(found),))
        case ex.Collect():
            return _collect(run, frame, node)
        case ex.Require():
            needed = one(evaluate(run, frame, node.subject))
            if run.world.ruleset.clock.turn and any(e.function == "active side" for e in find(node, ex.Apply)):
                lacks = every(z3.Not(needed.present), z3.Not(run.time.side.present))
                run.add_hazard(Hazard("gap", (frame.rule,), "need the active side where there is none"), frame, lacks)
            return One(needed.parts)
        case ex.Compare(left=ex.Apply(function="count", arguments=(counted_set,))) if sets.is_about_few(node):
            size = sets.count_to_two(run, frame, many(evaluate(run, frame, counted_set)))
            return One((amounts.COMPARISONS[node.operator](size, run.test(frame, node.right)),))
        case _ if isinstance(node, _Strict):
            return _strict(run, frame, node)
        case ex.Roll():
            return amounts.roll(run, frame, node.die, run.test(frame, node.count) if node.count else None)
        case ex.Handle() | ex.CountDice():
            pool = evaluate(run, frame, node.pool)
            assert isinstance(pool, DicePool)
            if isinstance(node, ex.Handle):
                return amounts.handle(run, frame, node, pool, run.test(frame, node.operand) if node.operand else None)
            return One((amounts.count_dice(run, frame, node.operator, pool, evaluate(run, frame, node.other)),))
    assert_never(node)


def _presence(value: Value) -> Term:
    return value.present if isinstance(value, One) else TRUE


_Strict = (
    ex.Read
    | ex.ByKind
    | ex.Narrow
    | ex.Fit
    | ex.Round
    | ex.Arithmetic
    | ex.Compare
    | ex.Contains
    | ex.Apply
    | ex.Consult
    | ex.Routes
)


def _strict(run: Run, frame: Frame, node: _Strict) -> Value:
    """A node that is absent, false or empty unless its operands are present."""
    values = [evaluate(run, frame, operand) for operand in ex.strict_operands(node)]
    needed = values
    if isinstance(node, ex.Consult):
        pairs = zip(values, run.world.ruleset.consulted(node.name).parameters, strict=True)
        needed = [value for value, parameter in pairs if not isinstance(parameter.type, ty.Maybe)]
    present = every(*map(_presence, needed))
    result = _result(run, frame.given(present), node, values)
    if present is TRUE or isinstance(result, DicePool):
        return result
    if isinstance(result, Many):
        return result.only(lambda item: every(present, result.has(item)))
    return (
        One((every(present, result.term),))
        if node.type == ty.YES_NO
        else One(result.parts, every(present, result.present))
    )


def _result(run: Run, frame: Frame, node: _Strict, values: list[Value]) -> Value:
    terms = [value.term for value in values if isinstance(value, One)]
    match node:
        case ex.Read():
            holder = one(values[0]).parts
            if run.world.keeps_to_map and run.world.site_of(node.attribute):
                run.world.reads.append((node.attribute, holder))
            return unpack(node.attribute.type, run.read(node.attribute, *holder))
        case ex.Routes():
            return routes.cheapest(run, frame, node, values)
        case ex.Narrow():
            return One((terms[0],), run.world.is_a(terms[0], ty.as_piece(node.type).kinds))
        case ex.ByKind():
            return _by_kind(run, frame, node, terms[0])
        case ex.Fit():
            return One((amounts.fitted(ty.present(node.type), terms[0]),))
        case ex.Round():
            return One((amounts.rounded(terms[0], node.direction, run.test(frame, node.step)),))
        case ex.Arithmetic():
            left, right = terms
            if node.operator == "/" and not isinstance(node.right, ex.Constant):
                run.add_hazard(Hazard("gap", (frame.rule,), "divide by zero"), frame, right == 0)
            operations = {"+": lambda: left + right, "-": lambda: left - right, "*": lambda: left * right}
            return One((operations.get(node.operator, lambda: amounts.real(left) / amounts.real(right))(),))
        case ex.Compare(left=item) | ex.Contains(item=item) if isinstance(ty.single(item.type), ty.Route | ty.Shape):
            raise Unsupported("a test of whether two routes or two shapes are the same")  # their terms can differ
        case ex.Compare() if node.operator == "is":
            return One((equal(ty.present(node.left.type), *values),))
        case ex.Compare():
            return One((amounts.COMPARISONS[node.operator](*terms),))
        case ex.Contains():
            assert isinstance(values[0], Many)
            if values[0].amount:
                raise Unsupported("a search among several pieces' numbers")
            return One((values[0].has(one(values[1]).parts),))
        case ex.Apply():
            return _apply(run, frame, node, values)
        case ex.Consult():
            declared = run.world.ruleset.consulted(node.name)
            inner = frame.enter(node.name, declared.parameters, values)
            if isinstance(declared, rs.Fact):
                return _fact(run, inner, declared, values)
            if isinstance(declared, rs.Value):
                routes.add_hazard_of_cost(run, inner, declared)
                return evaluate_value(run, inner, declared)
            return look_up(run, inner, declared, [run.test(frame, shift) if shift else None for shift in node.shifts])
    assert_never(node)


def _by_kind(run: Run, frame: Frame, node: ex.ByKind, piece: Term) -> Value:
    found = []
    for variable, reading in node.readings:
        fits = run.world.is_a(piece, ty.as_piece(variable.type).kinds)
        found.append((fits, evaluate(run, frame.given(fits).bind(variable, One((piece,))), reading)))
        frame = frame.given(z3.Not(fits))
    return reduce(lambda rest, each: choose(node.type, each[0], each[1], rest), reversed(found[:-1]), found[-1][1])


def _fact(run: Run, frame: Frame, fact: rs.Fact, arguments: Sequence[Value]) -> Value:
    found = unpack(fact.type, answer(run, fact, arguments))
    for title, formula in fact.formulas:
        is_played = run.world.is_in(title)
        own = pack(fact.type, evaluate(run, frame.given(is_played), formula))
        found = choose(fact.type, is_played, unpack(fact.type, own), found)
    return found


def answer(run: Run, fact: rs.Fact, arguments: Sequence[Value]) -> Terms:
    pairs = zip(fact.parameters, arguments, strict=True)
    terms = [term for parameter, value in pairs for term in pack(parameter.type, value)]
    return run.world.function(("fact", fact.name), fact.type, [term.sort() for term in terms])(*terms)


def _apply(run: Run, frame: Frame, node: ex.Apply, values: list[Value]) -> Value:
    given = [value.parts for value in values if isinstance(value, One)]
    if BUILT_INS[node.function].can_fail:
        run.add_hazard(
            Hazard("gap", (frame.rule,), f"fail in `{node.function}`"), frame, *run.unknown(frame, ty.YES_NO)
        )
    for apply in (board.apply, routes.apply, shapes.apply):
        if found := apply(run, frame, node, given):
            return found
    match node.function:
        case "distance":
            return One((amounts.distance(run, *given),))
        case "angle between":
            turn = amounts.fitted(ty.Number(wraps=True), given[0][0] - given[1][0])
            return One((amounts.smaller(turn, 360 - turn),))
        case "highest" | "lowest" if len(values) > 1:
            extreme = amounts.larger if node.function == "highest" else amounts.smaller
            return One((reduce(extreme, (each[0] for each in given)),))
        case "count" | "total" | "highest" | "lowest":
            return One((amounts.aggregate(run, frame, node, values[0]),))
        case "in play":
            return One(run.read(IN_PLAY, given[0][0]))
        case "victorious":
            return One(run.unknown(frame, ty.YES_NO))
        case "point":
            return One(tuple(amounts.real(each[0]) for each in given))
        case "set":
            assert isinstance(node.type, ty.Several)
            if node.type.repeats:
                return counted(node.type.item, lambda item: z3.Sum([z3.If(same(item, e), 1, 0) for e in given]))
            return Many(node.type.item, lambda item: some(*(same(item, each) for each in given)))
        case "turn number":
            return One((run.time.turn,))
        case "current phase":
            return One((run.time.phase,))
        case "active side":
            return run.time.side
        case "opponent":
            return One((1 - given[0][0],))
        case "takes part":
            return One((run.world.takes_part(given[0][0]),))
        case "in scenario":
            (title,) = find(node, ex.Constant)
            return One((run.world.is_in(title.value),))
        case "first":
            return sets.first(run, frame, many(values[0]))
        case "top":
            return sets.top(run, frame, given[0][0], many(values[2]))
        case "above all" | "below all":
            is_above = node.function == "above all"
            end = amounts.aggregate(run, frame, evolve(node, function="lowest" if is_above else "highest"), values[0])
            return One((end - 1 if is_above else end + 1,))
        case "before":
            raise AssertionError("only a property looks back")
    return _uninterpreted(run, frame, node, values)


def _uninterpreted(run: Run, frame: Frame, node: ex.Apply, values: list[Value]) -> Value:
    """Over-approximates a built-in that has no encoding: its result is any value that its row allows. If it reads no
    state, equal arguments give equal results."""
    row, world = BUILT_INS[node.function], run.world
    type = node.type if row.can_be_absent else ty.present(node.type)
    is_pure = not row.reads and all(isinstance(value, One) for value in values)
    inputs = [part for value in values for part in one(value).parts] if is_pure else list(frame.bound)
    domain = [each.sort() for each in inputs]
    key = (node.function, type, str(domain)) if is_pure else object()
    if isinstance(type, ty.Pool) or (isinstance(type, ty.Several) and isinstance(type.item, ty.Number)):
        raise Unsupported(f"`{node.function}`")
    if isinstance(type, ty.Several):
        item_type, has = type.item, world.function(key, ty.YES_NO, [*domain, *sorts(type.item)])
        return Many(
            item_type, lambda item: every(world.fits(item_type, item), *run.guessed(frame, has(*inputs, *item)))
        )
    if isinstance(type, ty.Number) and type.low is None and row.non_negative == "always":
        type = evolve(type, low=0)
    return unpack(type, run.guessed(frame, world.function(key, type, domain)(*inputs)))


def select(run: Run, frame: Frame, query: ex.Query) -> Many:
    type = query.variable.type
    source = evaluate(run, frame, query.source) if query.source else None
    item, inner = run.variable(frame, type)
    is_candidate = (
        every(source.has(item), run.world.fits(type, item)) if isinstance(source, Many) else run.exists(type, item)
    )
    inner = inner.bind(query.variable, One(item)).given(is_candidate)
    meets = every(is_candidate, run.test(inner, query.condition))
    if query.rank:
        rank = run.test(inner.given(meets), query.rank)
        other, _ = run.variable(inner, type)
        beaten = amounts.COMPARISONS[">" if query.extreme == "highest" else "<"](
            substituting(run, item, rank)(other), rank
        )
        meets = every(meets, z3.Not(z3.Exists(list(other), every(substituting(run, item, meets)(other), beaten))))
    has = substituting(run, item, meets)
    return source.only(has) if isinstance(source, Many) and source.times else Many(type, has)


def _collect(run: Run, frame: Frame, node: ex.Collect) -> Many:
    source = many(evaluate(run, frame, node.source))
    item, inner = run.variable(frame, source.type)
    found = evaluate(run, inner.bind(node.variable, One(item)).given(source.has(item)), node.item)
    if isinstance(found, Many):
        return sets.together(run, frame, source, item, found)
    having = source.only(substituting(run, item, every(source.has(item), one(found).present)))
    return evolve(having, amount=substituting(run, item, one(found).term))
