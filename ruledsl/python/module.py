"""Puts a whole resolver together."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import END_PHASE, END_TURN, Ruleset
from ruledsl.prose.phrasebook import Phrasebook
from ruledsl.python import actions, chunks, linker, page
from ruledsl.python.calls import action_call, value_call
from ruledsl.python.catalogue import SAVED, class_tables
from ruledsl.python.classes import kind_class
from ruledsl.python.clock import clock_methods
from ruledsl.python.context import Context, DiceEmitter
from ruledsl.python.events import event_methods
from ruledsl.python.expressions import value
from ruledsl.python.frames import Frame
from ruledsl.python.naming import string
from ruledsl.python.secrecy import Secrecy
from ruledsl.python.values import table_methods, value_methods
from ruledsl.python.ways import can_be_listed, ways_method


@frozen
class Probe:
    """A condition that `ruledsl test` will weigh, with the variables that it is given."""

    rule: str
    parameters: tuple[ex.Variable, ...]
    condition: ex.Expression


@frozen
class Draft:
    """The rules as methods. This is most of the work, and serves for a resolver both with probes and without."""

    context: Context
    methods: tuple[str, ...]
    classes: tuple[str, ...]
    uses: frozenset[str]

    def source(self, probes: Mapping[str, Probe] | None = None) -> str:
        return page.source(self.parts(probes))

    def parts(self, probes: Mapping[str, Probe] | None = None) -> page.Parts:
        """With `probes`, the resolver also has the class `Proving`, with a method of each name."""
        context = self.context.fork()
        probing = None if probes is None else [_probe(context, name, probe) for name, probe in probes.items()]
        uses = self.uses if probing is None else self.uses | _uses("_Probes", *probing)
        bases = [*(["_Translated"] if context.phrases.tongue else []), *linker.mixins(uses)]
        tables = list(class_tables(context, Secrecy(context), bases))
        constants = [
            f"{context.aliases[name]} = Literal[{', '.join(map(string, each.members))}]"
            for name, each in context.ruleset.enumerations.items()
        ]
        constants += [f"{name} = {code}" for code, name in context.constants.items()]
        uses |= {*bases, *(repr(SAVED[base]) for base in bases if base in SAVED)}
        title, public = context.ruleset.title, [*context.classes.values(), *context.aliases.values()]
        return page.Parts(title, constants, self.classes, bases, tables, self.methods, probing, uses, public)


def draft(ruleset: Ruleset, phrases: Phrasebook, dice: DiceEmitter | None = None, *, apart: bool = False) -> Draft:
    """`dice` may emit any expression in its own way. `apart` gives each action's steps a method of their own."""
    context = Context(ruleset, phrases, dice, apart)
    secrecy = Secrecy(context)
    methods = (*_methods(context), *(secrecy.methods() if secrecy.lines else ()))
    classes = tuple(kind_class(context, kind) for kind in ruleset.kinds)
    uses = _uses(*methods, "_Secrets" if secrecy.lines else "") | _uses(*classes).difference(context.slots.values())
    return Draft(context, methods, classes, uses)


def generate(
    ruleset: Ruleset,
    phrases: Phrasebook,
    probes: Mapping[str, Probe] | None = None,
    dice: DiceEmitter | None = None,
    *,
    apart: bool = False,
) -> str:
    return draft(ruleset, phrases, dice, apart=apart).source(probes)


def _uses(*parts: str) -> frozenset[str]:
    return chunks.names_in("\n".join(parts))


def _methods(context: Context) -> Iterator[str]:
    ruleset = context.ruleset
    own = [event for name, event in ruleset.events.items() if name not in (END_TURN, END_PHASE)]
    yield from (action_call(context, each, partial(actions.taking, each)) for each in own if each.is_action)
    yield from (value_call(context, each) for each in context.values.values())
    yield from (value_call(context, each) for each in ruleset.tables.values())
    yield from clock_methods(context)
    for event in own:
        if event.is_action and actions.can_be_refused(event):
            yield from actions.grounds_methods(context, event)
        yield from event_methods(context, event)
    for declared in context.values.values():
        yield from value_methods(context, declared)
    for table in ruleset.tables.values():
        yield from table_methods(context, table)
    yield from (ways_method(context, action) for action in ruleset.actions if can_be_listed(action))


def _probe(context: Context, name: str, probe: Probe) -> str:
    """Nobody reads it, so its lines are not wrapped."""
    frame = Frame.open(context, probe.rule, probe.parameters)
    parameters = ", ".join(["self", *frame.signature(probe.parameters)])
    return f"    def {name}({parameters}) -> bool:\n        return {value(frame, probe.condition)}"
