"""The clock's actions as methods."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN, Ruleset
from ruledsl.python import actions
from ruledsl.python.calls import action_call
from ruledsl.python.context import Context
from ruledsl.python.frames import Frame, indented, method
from ruledsl.python.naming import string
from ruledsl.python.statements import change
from ruledsl.python.ways import duty_methods

_PERIODS = ("phase", "side's turn", "turn")


def clock_methods(context: Context) -> Iterator[str]:
    ruleset = context.ruleset
    clock, step = ruleset.clock, context.method("end one phase")
    for part, members, index in (("phase", clock.phases, 2), ("side", clock.sides, 1)):
        type = context.aliases[part] if members else "None"
        now = f'cast({type}, self._moment(self._state["tick"])[{index}])' if members else "None"
        yield "    @property\n" + method(part, [], type, "", [f"return {now}"])
    if END_PHASE in ruleset.events:
        yield action_call(context, ruleset.events[END_PHASE], lambda _: [f"self.{step}()"])
    ticks = clock.ticks("turn")
    earlier = [f'while (self._state["tick"] + 1) % {ticks}:', f"    self.{step}()"] if ticks > 1 else []
    yield action_call(context, ruleset.events[END_TURN], lambda _: [*earlier, f"self.{step}()"])
    yield method(step, [], "None", "", _step(context))
    if _can_be_held_up(ruleset):
        weigh = grounds_name(context, END_PHASE)
        yield method(weigh, [], "list[_Ground]", "", _grounds(context))
        if earlier:
            yield method(grounds_name(context, END_TURN), [], "list[_Ground]", "", [*earlier, f"return self.{weigh}()"])
    for name in (END_PHASE, END_TURN):
        if name in ruleset.events and ruleset.events[name].bans:
            yield from actions.grounds_methods(context, ruleset.events[name])
    if owing := [action for action in ruleset.actions if action.duties]:
        yield from duty_methods(context, owing)


def _can_be_held_up(ruleset: Ruleset) -> bool:
    return any(action.duties or (action.name in (END_PHASE, END_TURN) and action.bans) for action in ruleset.actions)


def grounds_name(context: Context, action: str) -> str:
    """The method that gives all the grounds against one of the clock's actions, or "" if there can be none."""
    period = "turn" if action == END_TURN and context.ruleset.clock.ticks("turn") > 1 else "phase"
    return context.method(f"grounds against ending the {period}") if _can_be_held_up(context.ruleset) else ""


def _at_end_of(ruleset: Ruleset, period: str, lines: list[str]) -> list[str]:
    ticks = ruleset.clock.ticks(period)
    return [f"if ended % {ticks} == 0:", *indented(lines)] if lines and ticks > 1 else lines


def _counting(lines: list[str]) -> list[str]:
    uses_count = any(line.startswith("if ended") for line in lines)
    return ['ended = self._state["tick"] + 1', *lines] if uses_count else lines


def _grounds(context: Context) -> list[str]:
    ruleset, weighing = context.ruleset, "grounds"
    lines = [f"{declaration} = []" for declaration in actions.GATHERING]
    for name, period in ((END_PHASE, "phase"), (END_TURN, "turn")):
        if name in ruleset.events and (bans := ruleset.events[name].bans):
            lines += _at_end_of(
                ruleset, period, [actions.grounds_call(context, ruleset.events[name], "grounds, doubts")]
            )
            weighing = "self._weigh(grounds, doubts)" if context.is_doubtful(bans) else weighing
    if any(action.duties for action in ruleset.actions):
        lines.append(f"self.{context.method('duties')}(doubts)")
        weighing = "self._owed(grounds, doubts)"
    return _counting([*lines, f"return {weighing}"])


def _step(context: Context) -> list[str]:
    ruleset = context.ruleset
    frame = Frame.open(context, END_TURN, ())
    frame.names.taken.update(("ended", "grounds"))
    at_end_of = partial(_at_end_of, ruleset)

    def moment(name: str) -> list[str]:
        return [f"self.{context.method(f'on {name}')}()"] if name in ruleset.events else []

    def of_named_phases(edge: str) -> list[str]:
        named = [(phase, call) for phase in ruleset.clock.phases for call in moment(f"{phase} {edge}")]
        return [line for phase, call in named for line in (f"if self.phase == {string(phase)}:", f"    {call}")]

    weigh = grounds_name(context, END_PHASE)
    lines = [f"if grounds := self.{weigh}():", "    raise _Refused(grounds)"] if weigh else []
    lines += of_named_phases("ends")
    lines += [line for period in _PERIODS for line in at_end_of(period, moment(f"{period} ends"))]
    lines.append("self._tick()")
    lines += [line for period in _PERIODS for line in at_end_of(period, _resets(frame, period))]
    lines += [line for period in reversed(_PERIODS) for line in at_end_of(period, moment(f"{period} starts"))]
    return _counting(lines + of_named_phases("starts"))


def _resets(frame: Frame, period: str) -> list[str]:
    """Each kind returns to its own default, so a kind is passed over where one below it has another."""
    ruleset = frame.context.ruleset
    frame = evolve(frame, rule=END_PHASE if period != "turn" else END_TURN)
    lines: list[str] = []
    for kind in ruleset.kinds:
        for attribute in kind.attributes:
            above = ruleset.kinds[kind.parent].attribute(attribute.name) if kind.parent else None
            if attribute.reset != period or not attribute.default or (above and above.default == attribute.default):
                continue
            piece = ex.Variable(ty.Piece((kind.name,)), kind.name)
            others = [
                each.name
                for each in ruleset.kinds.under((kind.name,))
                if _differs(ruleset, each.name, attribute) and each is not kind
            ]
            is_other = ex.Present(ty.YES_NO, ex.Narrow(ty.Maybe(ty.Piece(tuple(others))), piece))
            pieces = ex.Query(ty.Several(piece.type), piece, None, ex.negation(is_other) if others else None)
            lines += change(frame, st.Change(pieces, attribute, "set", attribute.default), "reset")
    return lines


def _differs(ruleset: Ruleset, kind: str, attribute: ex.Attribute) -> bool:
    """Whether `kind` gives the attribute a default that its parent does not."""
    own, above = (ruleset.kinds[name].attribute(attribute.name) for name in (ruleset.kinds.lineage(kind) * 2)[:2])
    return bool(own and above and own.default != above.default)
