"""The resolver in a form that can be paused.

Each block of a method that can roll dice becomes a function. It takes the names that are still needed, and returns what
is left to do: the next function, the values for it, and in the same form what is left to do once that method returns.
Two paths that leave the same to do, in the same position, are one.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any, assert_never

from attrs import frozen

from ruledsl.odds.blocks import Block, Call, Fork, Jump, Want, blocks_of, called
from ruledsl.odds.emitting import TABLE

Rest = tuple[Callable[..., Any], tuple[Any, ...], "Rest"] | None


@frozen
class Program:
    module: ModuleType
    entries: Mapping[str, Callable[..., Rest]]

    def start(self, method: str, arguments: tuple[object, ...]) -> Rest:
        return (
            (self.entries[method], arguments, None) if method in self.entries else (_whole, (method, *arguments), None)
        )


def _whole(game: object, below: Rest, method: str, *arguments: object) -> Rest:
    getattr(game, method)(*arguments)
    return below


def program(source: str) -> Program:
    tree = ast.parse(source)
    (game,) = (node for node in tree.body if isinstance(node, ast.ClassDef) and node.name == "Game")
    _share_created_pieces(game)
    module = ModuleType("ruledsl_odds")
    exec(compile(tree, "<resolver>", "exec"), vars(module))
    methods = {node.name: node for node in game.body if isinstance(node, ast.FunctionDef)}
    cut = [name for name in _rolling(methods) if name.startswith("_") and _returns_nothing(methods[name])]
    functions = (line for name in cut for line in _functions(methods[name], blocks_of(methods[name], cut)))
    exec(compile("\n".join(functions), "<blocks>", "exec"), vars(module))
    return Program(module, {name: vars(module)[f"{name}__0"] for name in cut})


def _share_created_pieces(game: ast.ClassDef) -> None:
    """Paths can only meet if a piece that both create is one object."""
    for node in list(ast.walk(game)):
        if isinstance(node, ast.Call) and node.args and called(node.args[0]) == "_new_id":
            shared = ast.parse(f"self.{TABLE}.shared").body[0].value  # type: ignore[attr-defined]
            node.func, node.args, node.keywords = shared, [ast.Call(node.func, node.args, node.keywords)], []
            ast.fix_missing_locations(node)


def _returns_nothing(method: ast.FunctionDef) -> bool:
    return isinstance(method.returns, ast.Constant) and method.returns.value is None


def _rolling(methods: Mapping[str, ast.FunctionDef]) -> list[str]:
    uses = {
        name: {node.attr for node in ast.walk(method) if isinstance(node, ast.Attribute)}
        for name, method in methods.items()
    }
    found = {"throw", "_draw"}
    while more := {name for name in uses.keys() - found if uses[name] & found}:
        found |= more
    return [name for name in methods if name in found]


def _functions(method: ast.FunctionDef, blocks: list[Block]) -> Iterator[str]:
    parameters = [each.arg for each in method.args.args[1:]]
    stored = (node.id for node in _names(blocks) if isinstance(node.ctx, ast.Store))
    fed = {block.end.then: block.end.name for block in blocks if isinstance(block.end, Want)}
    live = _liveness(blocks, {*parameters, *stored, *fed.values()})
    names = {block: f"{method.name}__{number}" for number, block in enumerate(blocks)}

    def carried(block: Block) -> list[str]:
        return sorted(live[block] - {fed.get(block, "")})

    def to(block: Block) -> str:
        while not block.lines and block not in fed and isinstance(block.end, Jump):
            block = block.end.then
        if not block.lines and not block.end and block not in fed:
            return "below__"
        return f"({names[block]}, ({''.join(f'{name}, ' for name in carried(block))}), below__)"

    for block in blocks:
        taken = parameters if block is blocks[0] else [*carried(block), *([fed[block]] if block in fed else [])]
        lines = list(map(ast.unparse, block.lines))
        match end := block.end:
            case None:
                lines.append("return below__")
            case Jump():
                lines.append(f"return {to(end.then)}")
            case Fork():
                lines += [f"if {ast.unparse(end.test)}: return {to(end.then)}", f"return {to(end.otherwise)}"]
            case Call():
                lines.append(f"return ({end.method}__0, ({_listed(end.arguments)}), {to(end.then)})")
            case Want():
                lines += [f"self.{TABLE}.want({_listed(end.arguments)})", f"return {to(end.then)}"]
            case _:
                assert_never(end)
        yield f"def {names[block]}({', '.join(['self', 'below__', *taken])}):"
        yield from (f"    {line}" for line in lines)


def _listed(expressions: Iterable[ast.expr]) -> str:
    return "".join(f"({ast.unparse(each)}), " for each in expressions)


def _parts(block: Block) -> list[ast.AST]:
    end = block.end
    last = [end.test] if isinstance(end, Fork) else end.arguments if isinstance(end, Call | Want) else []
    return [*block.lines, *last]


def _names(blocks: Iterable[Block]) -> Iterator[ast.Name]:
    nodes = (node for block in blocks for part in _parts(block) for node in ast.walk(part))
    return (node for node in nodes if isinstance(node, ast.Name))


def _liveness(blocks: list[Block], local: set[str]) -> dict[Block, set[str]]:
    """The local names that each block, or one after it, reads before they are set."""
    live: dict[Block, set[str]] = {block: set() for block in blocks}
    killed: dict[Block, set[str]] = {block: set() for block in blocks}
    for block in blocks:
        for part in _parts(block):
            bound = {node.target.id for node in ast.walk(part) if isinstance(node, ast.NamedExpr)}
            live[block] |= (_free(part) & local) - killed[block] - bound
            targets = part.targets if isinstance(part, ast.Assign) else [getattr(part, "target", None)]
            killed[block] |= bound | {each.id for each in targets if isinstance(each, ast.Name)}
        if isinstance(block.end, Want):
            killed[block].add(block.end.name)
    size = -1
    while size < (size := sum(map(len, live.values()))):
        for block in reversed(blocks):
            for following in (each for each in block.end or () if isinstance(each, Block)):
                live[block] |= live[following] - killed[block]
    return live


def _free(node: ast.AST) -> set[str]:
    match node:
        case ast.Name():
            return {node.id} if isinstance(node.ctx, ast.Load) else set()
        case ast.AugAssign(target=ast.Name(id=name)):
            return {name} | _free(node.value)
        case ast.AnnAssign(value=ast.expr() as value):
            return _free(value)
        case ast.Lambda():
            return _free(node.body) - {each.arg for each in node.args.args}
    inner = set[str]().union(*map(_free, ast.iter_child_nodes(node)))
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        own = {each.id for loop in node.generators for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
        return (inner - own) | _free(node.generators[0].iter)
    return inner
