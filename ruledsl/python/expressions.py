"""Expressions as Python.

What may be absent is emitted with guards, which the nearest test takes up:

    victim's shelter is intact      becomes      victim.shelter is not None and victim.shelter.state == "intact"
"""

from __future__ import annotations

import re
from typing import assert_never

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.python import queries
from ruledsl.python.frames import Code, Frame, Level, guards_of
from ruledsl.python.naming import string, tuple_of

_OPERATORS = {"is": "eq", "is not": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_PATH = re.compile(r"[^\s()\[\]\"]+")


def value(frame: Frame, expression: ex.Expression) -> str:
    """`expression` as a plain Python expression, which is None if it is absent."""
    return emit(frame, expression).otherwise("None").text


def emit(frame: Frame, expression: ex.Expression) -> Code:
    code = _emit(frame, expression)
    if not code.guards:
        return code
    if not frame.known.isdisjoint(code.guards):
        code = evolve(code, guards=tuple(guard for guard in code.guards if guard not in frame.known))
    if isinstance(expression.type, ty.YesNo):
        return code.as_test()
    return code.otherwise("()") if isinstance(expression.type, ty.Several) else code


def _emit(frame: Frame, node: ex.Expression) -> Code:
    context = frame.context
    if context.dice and (own := context.dice(frame, node)):
        return own
    match node:
        case ex.Constant():
            text = context.literal(node.value)
            return Code(text, Level.SUM if text.startswith("-") else Level.ATOM)
        case ex.Variable():
            return _optional(frame, Code(frame.name(node)), node.type)
        case ex.Read():
            subject = emit(frame, node.subject)
            read = Code(f"{subject.at(Level.ATOM)}.{context.slots[node.attribute.name]}", guards=subject.guards)
            return _optional(frame, read, node.attribute.type)
        case ex.Narrow():
            return _narrow(frame, node)
        case ex.Require(subject=ex.Narrow(subject=piece)) if not frame.known and _is_always(
            frame, piece.type, node.type
        ):
            return Code(f"cast({string(context.annotation(node.type))}, {value(frame, piece)})")
        case ex.Require():
            subject = emit(frame, node.subject)
            return Code(f"_need({subject.otherwise('None').text}, {frame.cited})") if subject.guards else subject
        case ex.Fit():
            subject = emit(frame, node.subject)
            return evolve(fit(frame, subject, ty.present(node.type)), guards=subject.guards)
        case ex.Consult():
            return _consult(frame, node)
        case ex.ByKind():
            return _by_kind(frame, node)
        case ex.Arithmetic():
            return _arithmetic(frame, node)
        case ex.Round():
            subject, step = emit(frame, node.subject), context.literal(node.step.value)
            if isinstance(ty.present(node.subject.type), ty.Distance):
                return Code(
                    f"{subject.at(Level.ATOM)}.rounded({string(node.direction)}, {step})", guards=subject.guards
                )
            return Code(f"_round_{node.direction}({subject.text}, {step})", guards=subject.guards)
        case ex.Compare():
            return _within(frame, node) or _compare(frame, node)
        case ex.Present():
            return Code("True", guards=emit(frame, node.subject).guards)
        case ex.Contains():
            collection, item = emit(frame, node.collection), emit(frame, node.item)
            return Code(f"{item.at(Level.SUM)} in {collection.at(Level.SUM)}", Level.COMPARISON, item.guards)
        case ex.Not():
            return negate(emit(frame, node.operand))
        case ex.Logic():
            return _logic(frame, node)
        case ex.Apply():
            return _apply(frame, node)
        case ex.Query():
            return queries.select(emit, frame, node)
        case ex.Quantified():
            found = queries.exists(emit, frame, node)
            return found if node.quantifier == "some" else negate(found)
        case ex.Collect():
            return queries.collect(emit, frame, node)
        case ex.Roll():
            roll = (
                f"self._roll({context.die(node.die)}, {value(frame, node.count) if node.count else 1}, {frame.cited})"
            )
            return Code(roll if node.count else f"{roll}[0]")
        case ex.Handle():
            return _handle(frame, node)
        case ex.CountDice():
            return Code(
                f"_count({value(frame, node.pool)}, operator.{_OPERATORS[node.operator]}, {value(frame, node.other)})"
            )
    assert_never(node)


def _named(frame: Frame, code: Code) -> tuple[str, str]:
    """How to write `code` in a guard, and how after it. Anything but a path is worked out only once."""
    if _PATH.fullmatch(code.text):
        return code.text, code.text
    name = frame.temporary()
    return f"({name} := {code.text})", name


def _optional(frame: Frame, code: Code, type: ty.Type) -> Code:
    if not isinstance(type, ty.Maybe):
        return code
    first, later = _named(frame, code)
    return Code(later, guards=(*code.guards, f"{first} is not None"), raw=code.otherwise("None").at(Level.OR))


def _is_always(frame: Frame, type: ty.Type, narrower: ty.Type) -> bool:
    """Whether `type` is an abstract kind that has only pieces of the `narrower` kinds."""
    kinds = frame.context.ruleset.kinds
    if not isinstance(type, ty.Piece) or not isinstance(narrower, ty.Piece):
        return False
    return not any(kinds.is_a(kind, narrower.kinds) for kind in type.kinds) and all(
        kinds.is_a(kind.name, narrower.kinds) for kind in kinds.concrete(type.kinds)
    )


def _narrow(frame: Frame, node: ex.Narrow) -> Code:
    subject = emit(frame, node.subject)
    first, later = _named(frame, subject)
    guards = tuple(guard for guard in subject.guards if guard != f"{first} is not None")
    return Code(later, guards=(*guards, frame.context.is_instance(first, ty.present(node.type))))


def fit(frame: Frame, code: Code, type: ty.Type) -> Code:
    """`code`, stopped at the ends of a range."""
    if not isinstance(type, ty.Number) or type == type.unbounded:
        return code
    if not type.whole:
        return Code(f"{frame.context.shape(type)}.fit({code.text})")
    for function, end in (("max", type.low), ("min", type.high)):
        code = code if end is None else Code(f"{function}({code.text}, {end})")
    return code


def negate(test: Code) -> Code:
    """`not test`, turning the operator round where the test is one comparison."""
    turned = Code(f"not {test.at(Level.ATOM)}", Level.NOT)
    if test.level == Level.NOT:
        turned = Code(test.text.removeprefix("not "))
    elif test.text in ("True", "False"):
        turned = Code(str(test.text == "False"))
    elif test.level == Level.COMPARISON:
        masked, pairs = _masked(test.text), (("is not", "is"), ("not in", "in"), ("==", "!="), ("<=", ">"), (">=", "<"))
        for old, new in (*pairs, *(pair[::-1] for pair in pairs)):
            if (at := masked.find(f" {old} ")) >= 0:
                turned = Code(f"{test.text[:at]} {new} {test.text[at + len(old) + 2 :]}", Level.COMPARISON)
                break
    return evolve(turned, shows=test.refutes, refutes=test.shows)


def _masked(text: str) -> str:
    """`text` with its strings and brackets blanked out."""
    text = re.sub(r'"(?:[^"\\]|\\.)*"', lambda found: "_" * len(found[0]), text)
    while (shorter := re.sub(r"[(\[][^()\[\]]*[)\]]", lambda found: "_" * len(found[0]), text)) != text:
        text = shorter
    return text


def _consult(frame: Frame, node: ex.Consult) -> Code:
    context, ruleset = frame.context, frame.context.ruleset
    declared = ruleset.values.get(node.name) or ruleset.facts.get(node.name) or ruleset.tables[node.name]
    codes = [
        emit(frame, argument).otherwise("None") if isinstance(parameter.type, ty.Maybe) else emit(frame, argument)
        for argument, parameter in zip(node.arguments, declared.parameters, strict=True)
    ]
    arguments = [code.text for code in codes]
    if any(node.shifts):
        arguments.append(tuple_of(value(frame, shift) if shift else "0" for shift in node.shifts))
    if node.source == "fact":
        call = f"self._ask({', '.join([context.shape(declared.type), string(node.name), *arguments])})"
    else:
        call = f"self.{context.method(node.name, 'value')}({', '.join(arguments)})"
    return _optional(frame, Code(call, guards=guards_of(*codes)), declared.type)


def _by_kind(frame: Frame, node: ex.ByKind) -> Code:
    subject = emit(frame, node.subject)
    piece, later = _named(frame, subject)
    parts = []
    for variable, reading in node.readings:
        inner = evolve(frame, variables={**frame.variables, variable.name: later})
        parts.append(
            (emit(inner, reading).otherwise("None").at(Level.OR), frame.context.is_instance(piece, variable.type))
        )
        piece = later
    text = " else ".join([*(f"{code} if {test}" for code, test in parts[:-1]), parts[-1][0]])
    type = frame.context.ruleset.kinds.common_type([reading.type for _, reading in node.readings])
    assert type
    return _optional(frame, Code(text, Level.ANY, subject.guards), type)


def _arithmetic(frame: Frame, node: ex.Arithmetic) -> Code:
    left, right = emit(frame, node.left), emit(frame, node.right)
    guards = guards_of(left, right)
    if node.operator == "/":
        return Code(f"_divide({left.text}, {right.text}, {frame.cited})", guards=guards)
    if node.operator == "*" and number_of(node.right) == 1:
        return left
    level = Level.PRODUCT if node.operator == "*" else Level.SUM
    text = f"{left.at(level)} {node.operator} {right.at(Level(level + 1))}"
    if node.operator == "*" and number_of(node.left) is None and number_of(node.right) is None:
        return Code(f"_bounded({text})", guards=guards)  # squaring again and again would never end
    return Code(text, level, guards)


def _within(frame: Frame, node: ex.Compare) -> Code | None:
    """The commonest use of a distance between points, which need not be worked out."""
    if not isinstance(node.left, ex.Apply) or ty.present(node.left.type) != ty.Distance():
        return None
    if (
        node.left.function != "distance"
        or node.operator not in ("<=", ">")
        or ty.present(node.right.type) == ty.Distance()
    ):
        return None
    codes = [emit(frame, each) for each in (*node.left.arguments, node.right)]
    test = Code(f"_within({', '.join(code.text for code in codes)})")
    return evolve(test if node.operator == "<=" else negate(test), guards=guards_of(*codes))


def _compare(frame: Frame, node: ex.Compare) -> Code:
    left, right = emit(frame, node.left), emit(frame, node.right)
    type, sides = ty.present(node.left.type), [left.at(Level.SUM), right.at(Level.SUM)]
    operator = node.operator if node.operator != "is" else "is" if isinstance(type, ty.Piece) else "=="
    if isinstance(type, ty.Enumeration) and node.operator != "is":
        sides = [f"{frame.context.shape(type)}.rank[{side.text}]" for side in (left, right)]
    elif isinstance(type, ty.Several):
        sides = [f"[*{side.at(Level.ATOM)}]" for side in (left, right)]
    return Code(f"{sides[0]} {operator} {sides[1]}", Level.COMPARISON, guards_of(left, right))


def _logic(frame: Frame, node: ex.Logic) -> Code:
    is_and = node.operator == "and"
    if frame.context.asks(node.operands[:-1]):
        tests = (f"lambda: {emit(frame.in_lambda(), operand).text}" for operand in node.operands)
        return Code(f"self.{'_all' if is_and else '_any'}({', '.join(tests)})")
    level, texts = Level.AND if is_and else Level.OR, []
    learnt: tuple[str, ...] = ()
    for operand in node.operands:
        code = emit(frame.knowing(learnt), operand)
        texts.append(code.text if code.level == level else code.at(Level.NOT))
        learnt += code.shows if is_and else code.refutes
    return Code(
        f" {node.operator} ".join(texts), level, shows=learnt if is_and else (), refutes=() if is_and else learnt
    )


def _apply(frame: Frame, node: ex.Apply) -> Code:
    if node.function == "before":
        earlier = Code(f"self._before(lambda: {value(frame.in_lambda(), node.arguments[0])})")
        return _optional(frame, earlier, node.type)
    codes = [emit(frame, argument) for argument in node.arguments]
    given, level = ", ".join(code.text for code in codes), Level.ATOM
    match node.function:
        case "distance" | "neighbours" if ty.present(node.arguments[0].type) == ty.Hex():
            text = f"{frame.context.shape(ty.Hex())}.{node.function}({given})"
        case "highest" | "lowest" if frame.context.annotation(ty.present(node.type)) != "int":
            text = f"_{node.function}({'*' if len(codes) == 1 else ''}{given})"
        case "highest" | "lowest":
            default = ", default=0" if len(codes) == 1 else ""
            text = f"{'max' if node.function == 'highest' else 'min'}({given}{default})"
        case "in play":
            text, level = f"{codes[0].at(Level.ATOM)}._game is self", Level.COMPARISON
        case "point" | "set":
            text = tuple_of(code.text for code in codes)
        case "turn number" | "current phase" | "active side":
            text = {"turn number": "self.turn", "current phase": "self.phase", "active side": "self.side"}[
                node.function
            ]
        case "distance" | "neighbours":
            text = f"_Distance({given})"
        case "angle between":
            text = f"_angle_between({given})"
        case "victorious":
            text = f"self._has_won({given})"
        case "count" | "total":
            text = f"{'len' if node.function == 'count' else 'sum'}({given})"
        case _:
            assert_never(node.function)
    return Code(text, level, guards_of(*codes))


def _handle(frame: Frame, node: ex.Handle) -> Code:
    pool = value(frame, node.pool)
    if node.operand is None:
        return Code(f"sorted({pool}, reverse=True)")
    operand = value(frame, node.operand)
    if node.selector in _OPERATORS:
        picker = f"_matching(operator.{_OPERATORS[node.selector]}, {operand})"
    else:
        picker = f"_ranking({operand}, highest={node.selector == 'highest'})"
    if node.handling == "keep":
        return Code(f"self._keep({pool}, {picker}, {frame.cited})")
    assert isinstance(node.type, ty.Pool)
    return Code(
        f"self._{node.handling}({pool}, {frame.context.die(node.type.die)}, {picker}, {frame.cited}, once={node.once})"
    )
