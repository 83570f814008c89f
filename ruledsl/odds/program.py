"""Compiles the rules to continuation-passing style, so that a count can pause them.

Each block of an action, or of an event that can roll dice, becomes a method. It takes the locals that are still needed,
and returns a continuation: the next method, the values for it, and the continuation to follow once that function
returns. Two paths with the same continuation, in the same position, are merged.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any, assert_never

from attrs import evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.program import Program
from ruledsl.ir.traversal import bound, callees, reads, walk
from ruledsl.odds.blocks import Block, Fork, Give, Invoke, Jump, blocks_of
from ruledsl.odds.lazy_dice import on_table, with_lazy_dice
from ruledsl.odds.table import DiceTable
from ruledsl.python.loading import load
from ruledsl.python.module import source
from ruledsl.runtime.dice import _Rolls

Continuation = tuple[Callable[..., Any], tuple[Any, ...], "Continuation"] | None


@frozen
class Pausable:
    """`entries` names the first method of each action."""

    module: ModuleType
    entries: Mapping[str, str]


def pausable(program: Program, probes: Sequence[ir.Function]) -> Pausable:
    sections = {title: list(map(with_lazy_dice, section)) for title, section in program.sections.items()}
    program = evolve(program, sections=sections)
    rolling, actions = _rolling(program.functions), {ir.Key("action", name) for name in program.actions}
    cut = [each for each in program.functions if each.key in actions or (each.key in rolling and _is_step(each))]
    giving: dict[object, bool] = {each.key: bool(each.result) for each in cut}
    labels = {each.key: f"_block{number}_" for number, each in enumerate(cut)}
    methods = [method for each in cut for method in _methods(each, blocks_of(each.body, rolling, giving), labels)]
    module = load(source(program, [*map(with_lazy_dice, probes), *methods]))
    return Pausable(module, {key.subject: f"{labels[key]}_0" for key in actions})


def _is_step(function: ir.Function) -> bool:
    """Whether it is only ever called by a statement of its own."""
    return not function.result or (isinstance(function.key, ir.Key) and function.key.role == "event")


def _rolling(functions: Sequence[ir.Function]) -> set[object]:
    """The functions that can reach dice. The end of `simultaneously` can, since it runs the deferred calls."""
    calls = {each.key: set(callees(each.body)) for each in functions}
    found: set[object] = {DiceTable.throw, DiceTable.handle, DiceTable.read, DiceTable.release, _Rolls._draw}
    while more := {key for key, called in calls.items() if key not in found and called & found}:
        found |= more
    return found


def _methods(function: ir.Function, blocks: list[Block], labels: Mapping[ir.Callee, str]) -> Iterator[ir.Function]:
    live, below = _liveness(blocks), ir.Local("below", "any")
    keys = {block: ir.Key("block", labels[function.key], number) for number, block in enumerate(blocks)}

    def rest(key: ir.Key, values: ir.Tuple, then: ir.Expression) -> ir.Tuple:
        return ir.tuple_of(ir.Reference(key), values, then)

    def to(block: Block) -> ir.Expression:
        while not block.lines and not block.reading and isinstance(block.end, Jump):
            block = block.end.then
        is_empty = not (block.lines or block.end or block.reading)
        return below if is_empty else rest(keys[block], ir.tuple_of(*live[block]), below)

    for block, key in keys.items():
        lines = block.lines
        match end := block.end:
            case None:
                result: ir.Expression = below
            case Jump():
                result = to(end.then)
            case Give():
                result = on_table(DiceTable.giving, below, end.value)
            case Fork():
                lines, result = [*lines, *logic.when(end.test, ir.Exit("return", to(end.then)))], to(end.otherwise)
            case Invoke():
                result = rest(ir.Key("block", labels[end.function]), end.arguments, to(end.then))
            case _:
                assert_never(end)
        taken = function.parameters if block is blocks[0] else (*live[block], *filter(None, [block.reading]))
        body = (*lines, ir.Exit("return", result))
        yield ir.Function(key, f"{key.subject}_{key.number}", function.rule, (below, *taken), "any", body)


def _liveness(blocks: list[Block]) -> dict[Block, dict[ir.Local, None]]:
    """The locals that each block, or one after it, reads before they are set."""
    live: dict[Block, dict[ir.Local, None]] = {block: {} for block in blocks}
    killed: dict[Block, set[ir.Local | None]] = {block: {block.reading} for block in blocks}
    results = {block.end.value for block in blocks if isinstance(block.end, Give)}  # set anew, perhaps only in a branch
    for block in blocks:
        for part in (*block.lines, *(each for each in block.end or () if isinstance(each, ir.Node))):
            assigned = (each for each in walk(part) if isinstance(each, ir.Assign) and not each.declares)
            updated = [e.variable for e in assigned if e.variable in results or e.variable in reads(e.value)]
            killed[block] |= bound(part).difference(updated)
            live[block] |= dict.fromkeys(each for each in (*reads(part), *updated) if each not in killed[block])
    size = -1
    while size < (size := sum(map(len, live.values()))):
        for block in reversed(blocks):
            for following in (each for each in block.end or () if isinstance(each, Block)):
                live[block] |= dict.fromkeys(each for each in live[following] if each not in killed[block])
    return live
