"""Checks what an `odds` block adds to an example: how often it is done, what is shown, and what is varied."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar, assert_never

from attrs import evolve

from ruledsl import limits
from ruledsl.checker import changes
from ruledsl.checker.conversion import condition, constant
from ruledsl.checker.quantities import as_number
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import AlreadyReported, Label, Problem, Span
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import walk
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines, terms

L = TypeVar("L", bound=terms.Node)


def question(scope: Scope, node: dc.Example, example: ck.Example, own: int) -> ck.Odds:
    """`example` has the steps of the block and of its base. Those from `own` on are the block's."""
    report, steps = scope.symbols.report, list(zip(example.steps, example.spans, strict=True))
    setup, actions = _own_actions(steps, own)
    if not any(isinstance(line, lines.Do) and not line.follows for line in node.body):
        if node.base and report.failed and not any(isinstance(step, ck.Do) for step, _ in setup):
            raise AlreadyReported  # the base may have lost its action to that error
        setup, borrowed = _borrowed_action(setup, own, node)
        actions = [*borrowed, *actions]
    odds = ck.Odds(
        example.title,
        tuple(step for step, _ in setup),
        tuple(span for _, span in setup),
        example.notes,
        map=example.map,
        actions=tuple((step, span) for step, span in actions if isinstance(step, ck.Do)),
        is_chart=node.form == "chart",
        span=node.span,
    )
    looking_back = evolve(scope, may_look_back=True)
    for line in node.body:
        with report.recover():
            match line:
                case lines.Rounds():
                    _only(line, node.body, "`repeat`")
                    until = _asked(scope, condition(looking_back, line.until), line.until) if line.until else None
                    odds = evolve(odds, times=tuple(sorted(set(_times(scope, line)))), until=until)
                case lines.Show():
                    shown = tuple(_asked(scope, _showable(looking_back, each), each) for each in line.items)
                    odds = evolve(odds, shown=(*odds.shown, shown))
                case lines.Vary():
                    _only(line, node.body, "`vary`")
                    odds = evolve(odds, sweep=_sweep(scope, line))
                case lines.Expect() | lines.ExpectRefusal() | lines.ExpectQuestion():
                    raise Problem("misplaced", "Odds expect nothing.", line.span, "Ask for its chance with `show`.")
                case lines.Do(dice=(first, *_)):
                    hint = "Leave out `rolling`. To start after a known roll, start `from` an example that has it."
                    raise Problem("misplaced", "Odds count every way that the dice can fall.", first.span, hint)
    if odds.sweep and odds.times[1:]:
        message, hint = "A table can vary one thing.", "Give one number of times, or leave this out."
        raise Problem("misplaced", message, odds.sweep.span, hint)
    return odds


_Placed = list[tuple[ck.Step, Span]]


def _own_actions(steps: _Placed, own: int) -> tuple[_Placed, _Placed]:
    first = next((at for at in range(own, len(steps)) if isinstance(steps[at][0], ck.Do)), len(steps))
    for step, span in steps[first:]:
        if isinstance(step, ck.Place | ck.Edit | ck.EditTerrain | ck.SetClock | ck.Suppose):
            raise Problem("misplaced", "In odds, all that is given comes first.", span, "Move it above every `do`.")
    return steps[:first], steps[first:]


def _borrowed_action(steps: _Placed, own: int, node: dc.Example) -> tuple[_Placed, _Placed]:
    """With no `do` of its own, a block counts the last one of its base that rolls dice, or else the last of all."""
    done = [(bool(step.dice), at) for at, (step, _) in enumerate(steps) if isinstance(step, ck.Do)]
    if not done:
        raise Problem("empty-block", "There is no action to count.", node.span, "Add one with `do`.")
    _, at = max(done)
    return [*steps[:at], *steps[own:]], [steps[at]]


def _only(line: L, body: Sequence[terms.Node], word: str) -> None:
    if (first := next(each for each in body if type(each) is type(line))) is not line:
        raise Problem("misplaced", f"Odds take one {word}.", line.span, "Keep one.", Label(first.span, "the first"))


def _asked(scope: Scope, expression: ex.Expression, node: terms.Node) -> ck.Asked:
    if not any(_can_vary(each) for each in walk(expression) if isinstance(each, ex.Expression)):
        piece = next((each.name for each in scope.locals.values() if isinstance(each, ex.Variable)), "ship")
        is_state = isinstance(expression.type, ty.Enumeration)
        hint = f"Say whose it is: `{piece} is {node.span.text}`." if is_state else "Ask about an attribute of a piece."
        raise Problem("no-odds", f"`{node.span.text}` is always the same, whatever the dice show.", node.span, hint)
    return ck.Asked(expression, scope.variables_in(expression), node.span)


def _can_vary(node: ex.Expression) -> bool:
    """Whether `node` itself, apart from its operands, can depend on the position."""
    match node:
        case ex.Read() | ex.Consult() | ex.Query() | ex.Apply() | ex.Routes():
            return True
        case ex.Constant() | ex.Variable() | ex.Narrow() | ex.Require() | ex.Fit() | ex.ByKind() | ex.Arithmetic():
            return False
        case ex.Round() | ex.Compare() | ex.Present() | ex.Contains() | ex.Not() | ex.Logic() | ex.Quantified():
            return False
        case ex.Collect() | ex.Roll() | ex.Handle() | ex.CountDice() | ex.Landmark():
            return False
    assert_never(node)


def _showable(scope: Scope, node: terms.Expression) -> ex.Expression:
    found = scope.check(node)
    return as_number(scope, found, node.span) if isinstance(ty.present(found.type), ty.Distance) else found


def _times(scope: Scope, line: lines.Rounds) -> Iterator[int]:
    for _, point in _points(line.times, line.span):
        times = constant(scope, point, ty.Number(low=1, high=limits.ROUNDS)).value
        assert isinstance(times, int)
        yield times


def _sweep(scope: Scope, line: lines.Vary) -> ck.Sweep:
    symbols, subject = scope.symbols, line.subject
    name = symbols.cited.get(subject, "value") if isinstance(subject, terms.Name) else None
    varied: ex.Consult | ex.Read
    if name and name not in symbols.owners:
        varied = ex.Consult(symbols.resolve(name, subject.span, symbols.values).type, "value", name, ())
    else:
        piece, attribute = changes.own_place(scope, subject, "`vary` takes a value, or one piece's own attribute.")
        varied = ex.Read(attribute.type, piece, attribute)
    points = (
        ck.Point(text, constant(scope, node, varied.type, pieces=True), node)
        for text, node in _points(line.points, line.span)
    )
    return ck.Sweep(varied, tuple(points), subject.span)


def _points(ranges: Sequence[lines.Range], span: Span) -> list[tuple[str, terms.Expression]]:
    """Each as it is written, or would be. A range goes up by one of its unit."""
    points: list[tuple[str, terms.Expression]] = []
    for each in ranges:
        if not each.last:
            points.append((each.first.span.text, each.first))
            continue
        (first, own), (last, unit) = _end(each.first), _end(each.last)
        if first > last or (own and own != unit):
            hint = "Write the lower end first, and both in one unit."
            raise Problem("out-of-range", "This range has nothing in it.", each.span, hint)
        for number in range(first, min(last, first + limits.ODDS_ROWS) + 1):
            size = terms.Quantity(each.span, str(abs(number)), unit)
            text = f"{number}{' ' * unit.text[0].isalpha()}{unit.text}" if unit else str(number)
            points.append((text, terms.Negative(each.span, size) if number < 0 else size))
    if len(points) > limits.ODDS_ROWS:
        raise Problem("too-large", "This table has too many rows.", span, f"It can have {limits.ODDS_ROWS}.")
    return points


def _end(node: terms.Expression) -> tuple[int, terms.Name | None]:
    size = node.operand if isinstance(node, terms.Negative) else node
    if not isinstance(size, terms.Quantity) or not size.digits.isdecimal():
        hint = "For other steps, list them: `0.5, 1, 1.5`."
        raise Problem("whole-number", "A range here runs between whole numbers.", node.span, hint)
    return int(size.digits) * (1 if size is node else -1), size.unit
