"""The tables at the head of `Game`, by which the runtime knows a ruleset's kinds, actions and words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Kind, Limit, Parameter
from ruledsl.python import actions, clock
from ruledsl.python.context import Context
from ruledsl.python.frames import Frame
from ruledsl.python.identity import limit_name
from ruledsl.python.naming import string, tuple_of
from ruledsl.python.plain_data import unit_forms
from ruledsl.python.secrecy import Secrecy
from ruledsl.python.ways import can_be_listed, ways_name

SAVED = {"_Timers": "timers", "_Limits": "limits", "_Creation": "created", "_Victory": "winners"}


def class_tables(context: Context, secrecy: Secrecy, bases: Sequence[str]) -> Iterator[str]:
    ruleset, phrases = context.ruleset, context.phrases

    def table(name: str, type: str, pairs: Iterable[tuple[str, str]]) -> str:
        return f"{name}: ClassVar[dict[str, {type}]] = {{{', '.join(f'{string(key)}: {code}' for key, code in pairs)}}}"

    yield table("_RULESET", "str", (("title", string(ruleset.title)), ("fingerprint", string(context.fingerprint))))
    yield table(
        "_KINDS",
        "type[Piece]",
        ((each.name, context.classes[each.name]) for each in ruleset.kinds if not each.abstract),
    )
    saved = [part for base, part in SAVED.items() if base in bases]
    for name, items in (
        ("_INDEXED", context.indexed),
        ("_PHASES", ruleset.clock.phases),
        ("_SIDES", ruleset.clock.sides),
        ("_LASTING", [context.slots[name] for name in context.lasting]),
        ("_UNCOUNTED", secrecy.uncounted()),
        ("_SAVED", saved),
    ):
        if items:
            yield f"{name} = {_strings(items)}"
    if tracked := [(kind.name, found) for kind in ruleset.kinds if (found := list(_marks(context, kind)))]:
        type = "tuple[tuple[str, int, str, tuple[str, ...]], ...]"
        yield table("_MARKS", type, ((kind, tuple_of(found)) for kind, found in tracked))
    if "_Limits" in bases:
        limited = (action for action in ruleset.actions if action.limits)
        limits = ((action.name, tuple_of(_limit(context, each) for each in action.limits)) for action in limited)
        yield table("_LIMITS", "tuple[_Limit, ...]", limits)
    if secrecy.lines:
        yield f"_VIEWERS = {context.shape(secrecy.viewers())}"
        candid = (f"{_strings(key)}: {_strings(uses)}" for key, uses in secrecy.candid())
        yield f"_CANDID: ClassVar[dict[tuple[str, str], tuple[str, ...]]] = {{{', '.join(candid)}}}"
    yield table("_ACTIONS", "_Action", ((action.name, _action(context, action)) for action in ruleset.actions))
    if context.apart:
        yield table(
            "_STEPS", "str", ((each.name, string(context.method(f"take {each.name}"))) for each in ruleset.actions)
        )
    consulted = (*context.values, *ruleset.tables)
    yield table("_VALUES", "str", ((name, string(context.method(name, "value"))) for name in consulted))
    yield table("_SIGNATURES", "_Signature", _signatures(context))
    cited = ((name, _strings((each.number, each.title, each.text))) for name, each in context.citations.items())
    yield table("_CITATIONS", "tuple[str, str, str]", cited)
    yield table("_WORDS", "str", ((key, string(words)) for key, words in phrases.stock.items()))
    if phrases.headings:
        headings = ((name, tuple_of(map(_strings, axes))) for name, axes in phrases.headings.items())
        yield table("_HEADINGS", "tuple[tuple[str, ...], ...]", headings)
    if tongue := phrases.tongue:
        yield table("_TERMS", "str", ((name, string(term)) for name, term in tongue.terms.items()))
        units = (
            (spelling, tuple_of([_strings(forms), string(picks)]))
            for unit, (forms, picks) in tongue.units.items()
            for spelling in dict.fromkeys(unit_forms(ruleset, unit))
        )
        yield table("_UNITS", "tuple[tuple[str, ...], str]", units)


def _strings(texts: Iterable[str]) -> str:
    return tuple_of(map(string, texts))


def _marks(context: Context, kind: Kind) -> Iterator[str]:
    for track in () if kind.abstract else context.ruleset.tracks.values():
        if kind.attribute(track.counter.name) == track.counter:
            counter = string(context.slots[track.counter.name])
            for count, attribute, status in track.marks:
                members = attribute.type.members if isinstance(attribute.type, ty.Enumeration) else ()
                reached = _strings(members[members.index(str(status.value)) :])
                yield tuple_of([counter, str(count), string(context.slots[attribute.name]), reached])
            gone = (count for count, body in track.steps if st.Remove(track.subject) in body)
            yield from (tuple_of([counter, str(count), '""', "()"]) for count in gone)


def _limit(context: Context, limit: Limit) -> str:
    ticks = context.ruleset.clock.ticks(limit.period) if limit.period else 0
    holder = context.shape(limit.holder.type) if limit.holder else None
    return f"_Limit({string(limit_name(limit))}, {limit.span}, {ticks}, {holder})"


def _action(context: Context, action: Event) -> str:
    if action.name in (END_PHASE, END_TURN):
        grounds = clock.grounds_name(context, action.name)
    else:
        grounds = actions.grounds_name(context, action) if actions.can_be_refused(action) else ""
    methods = (context.public[action.name], grounds, ways_name(context, action) if can_be_listed(action) else "")
    return f"_Action({', '.join(map(string, methods))})"


def _signatures(context: Context) -> Iterator[tuple[str, str]]:
    ruleset, phrases = context.ruleset, context.phrases

    def signature(words: str, parameters: Sequence[Parameter], *rest: str, lengths: ty.Type = ty.A_LENGTH) -> str:
        frame = Frame.open(context, "", [each.variable for each in parameters])
        fields = (
            f"_Field({string(each.name)}, {string(frame.name(each.variable))}, "
            + context.shape(lengths if each.type == ty.A_LENGTH else each.type)
            + (f", False, default={context.literal(each.default.value)})" if each.default else ")")
            for each in parameters
        )
        return f"_Signature({', '.join([string(words), tuple_of(fields), *rest])})"

    for name, event in ruleset.events.items():
        yield name, signature(phrases.events[name], event.parameters)
    for name, fact in ruleset.facts.items():
        yield name, signature(phrases.questions[name], fact.parameters, context.shape(fact.type))
    for name, declared in context.values.items():
        # A translation words only the values that rules adjust. Any other goes by its title.
        words = phrases.values.get(name) or context.citations[name].title.replace("{", "{{").replace("}", "}}")
        yield name, signature(words, declared.parameters, context.shape(declared.type))
    for name, table in ruleset.tables.items():
        yield name, signature(phrases.values[name], table.parameters, context.shape(table.type), lengths=ty.Distance())
