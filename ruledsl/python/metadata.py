"""The class attributes of `Game`, by which the runtime knows a ruleset's kinds, actions and words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.ir import nodes as ir
from ruledsl.ir.program import Program
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.model.ruleset import Event, Kind, Limit, Parameter
from ruledsl.model.walk import find
from ruledsl.prose.phrasebook import is_outcome
from ruledsl.python import clock, forces, maps
from ruledsl.python.identity import fingerprint, limit_name
from ruledsl.python.interface import parameter_names
from ruledsl.python.layout import Code, call, class_table, row, string, strings, tuple_of
from ruledsl.python.plain_data import unit_forms
from ruledsl.python.symbols import Symbols
from ruledsl.runtime.errata import _Errata
from ruledsl.runtime.lifecycle import _Creation, _Victory
from ruledsl.runtime.limits import _Limits
from ruledsl.runtime.maps import _Maps
from ruledsl.runtime.scenarios import _Scenarios
from ruledsl.runtime.sequence import _Sequence
from ruledsl.runtime.timers import _Timers
from ruledsl.syntax.vocabulary import cost_of

_SQUARES = {"in": 2, "cm": 5, "mm": 50}  # the side of those by which points are indexed, in each unit
_SAVED = {_Maps: "places", _Timers: "timers", _Limits: "limits", _Creation: "created", _Victory: "winners"}
_SAVED |= {_Scenarios: "scenario", _Sequence: "sequence", _Errata: "profiles"}


def metadata(program: Program, symbols: Symbols, bases: Sequence[type]) -> Iterator[Code]:
    ruleset, slots, disclosure = program.ruleset, symbols.slots, program.disclosure
    yield class_table(
        "_RULESET", "str", (("title", string(ruleset.title)), ("fingerprint", string(fingerprint(ruleset))))
    )
    yield class_table(
        "_KINDS", "type[Piece]", ((e.name, symbols.classes[e.name]) for e in ruleset.kinds if not e.abstract)
    )
    for name, items in (
        ("_INDEXED", [slots[name] for name in symbols.indexed]),
        ("_POINTS", [slots[name] for name in symbols.points]),
        ("_BASES", [slots[name] for name in program.effects.bases if symbols.points]),
        ("_PHASES", ruleset.clock.phases),
        ("_SIDES", ruleset.clock.sides),
        ("_TEMPORARY", [slots[name] for name in program.effects.temporary]),
        ("_ALIASED", disclosure.aliased()),
        ("_SAVED", [part for base, part in _SAVED.items() if any(issubclass(each, base) for each in bases)]),
    ):
        if items:
            yield row(f"{name} = ", strings(items))
    yield from clock.declarations(program, symbols)
    yield from forces.declarations(symbols)
    if symbols.points:
        yield Code(f"_SQUARE = {_SQUARES[ruleset.lengths.unit]}")
    if maps.has_map(ruleset):
        yield from maps.declarations(symbols)
    if ruleset.ways:
        yield class_table("_WAYS", "_Way", ((way.name, _way(symbols, way)) for way in ruleset.ways))
    if tracked := [(kind.name, tuple_of(found)) for kind in ruleset.kinds if (found := list(_marks(symbols, kind)))]:
        yield class_table("_MARKS", "tuple[tuple[str, int, str, tuple[str, ...]], ...]", tracked)
    if limited := [each for each in ruleset.actions if each.limits]:
        limits = ((action.name, tuple_of(_limit(symbols, each) for each in action.limits)) for action in limited)
        yield class_table("_LIMITS", "tuple[_Limit, ...]", limits)
    if disclosure.lines:
        yield Code(f"_VIEWERS = {symbols.domain(disclosure.viewers())}")
        parts = ((strings(key), strings(map(slots.__getitem__, uses))) for key, uses in disclosure.disclosable())
        yield class_table("_DISCLOSABLE", "tuple[str, ...]", parts, key="tuple[str, str]")
        if announced := [each.name for each in ruleset.events.values() if each.is_open]:
            yield row("_OPEN = ", strings(announced))
    actions = ((name, _action(symbols, name, each)) for name, each in program.actions.items())
    yield class_table("_ACTIONS", "_Action", actions)
    consulted = (*program.values, *ruleset.tables)
    yield class_table("_VALUES", "str", ((name, string(symbols.name(ir.Key("value", name)))) for name in consulted))
    yield class_table("_SIGNATURES", "_Signature", _signatures(program, symbols))
    yield from _what_is_told(program)
    yield from _words(program, symbols)


def _what_is_told(program: Program) -> Iterator[Code]:
    ruleset, rolling = program.ruleset, dict[str, list[str]]()
    events = ruleset.events.values()
    always = [
        each.name for each in events if is_outcome(each) or each.is_open or (each.is_action and not each.advances)
    ]
    yield row("_ALWAYS_TOLD = ", strings([*always, *ruleset.tracks]))
    if scenes := program.phrases.scenes:
        yield class_table("_SCENES", "str", ((name, string(words)) for name, words in scenes.items()))
    for event in events:
        for case in (each for each in event.reactions if find(each.outcome, ex.Roll)):
            rolling.setdefault(case.rule, []).append(event.name)
    if rolling:
        yield class_table("_ROLLING", "tuple[str, ...]", ((rule, strings(names)) for rule, names in rolling.items()))


def _words(program: Program, symbols: Symbols) -> Iterator[Code]:
    phrases = program.phrases
    cited = ((name, strings((each.number, each.title, each.text))) for name, each in symbols.citations.items())
    yield class_table("_CITATIONS", "tuple[str, str, str]", cited)
    yield class_table("_WORDS", "str", ((key, string(words)) for key, words in phrases.stock.items()))
    if headings := [(name, tuple_of(map(strings, axes))) for name, axes in phrases.headings.items()]:
        yield class_table("_HEADINGS", "tuple[tuple[str, ...], ...]", headings)
    if locale := phrases.locale:
        yield class_table("_TERMS", "str", ((name, string(term)) for name, term in locale.terms.items()))
        units = (
            (spelling, tuple_of([strings(forms), string(picks)]))
            for unit, (forms, picks) in locale.units.items()
            for spelling in dict.fromkeys(unit_forms(program.ruleset, unit))
        )
        yield class_table("_UNITS", "tuple[tuple[str, ...], str]", units)


def _marks(symbols: Symbols, kind: Kind) -> Iterator[Code]:
    for track in () if kind.abstract else symbols.ruleset.tracks.values():
        if kind.attribute(track.counter.name) == track.counter:
            counter = symbols.slots[track.counter.name]
            for count, attribute, status in track.marks:
                members = attribute.type.members if isinstance(attribute.type, ty.Enumeration) else ()
                reached = members[members.index(str(status.value)) :]
                yield symbols.literal((counter, count, symbols.slots[attribute.name], reached))
            gone = (count for count, body in track.steps if st.Remove(track.subject) in body)
            yield from (symbols.literal((counter, count, "", ())) for count in gone)


def _limit(symbols: Symbols, limit: Limit) -> Code:
    holder = symbols.domain(ty.single(limit.holder.type)) if limit.holder else "None"
    return call("_Limit", string(limit_name(limit)), str(limit.span), string(limit.period or ""), holder)


def _action(symbols: Symbols, name: str, action: ir.Action) -> Code:
    private = (symbols.name(key) if key else "" for key in (action.refusals, action.candidates))
    return call("_Action", *map(string, (symbols.public[name], *private)), *["is_exact=True"] * action.is_exact)


def _way(symbols: Symbols, way: Event) -> Code:
    roles = {"steps": True, "step": True, "refusals": way.bans, "stops": way.stops}
    methods = [symbols.name(ir.Key(role, way.name)) if is_there else "" for role, is_there in roles.items()]
    cost = symbols.ruleset.values[cost_of(way.name)]
    each = None if cost.cases or not cost.default else number_of(fold(cost.default, symbols.ruleset.values))
    fixed = [f"fixed_cost={each}"] if isinstance(each, int) and each > 0 else []
    return call("_Way", *map(string, (*methods, symbols.name(ir.Key("value", cost.name)), cost.name)), *fixed)


def _signatures(program: Program, symbols: Symbols) -> Iterator[tuple[str, Code]]:
    ruleset, phrases = program.ruleset, program.phrases

    def field(parameter: Parameter, slot: str, lengths: ty.Type) -> Code:
        domain = symbols.domain(lengths if parameter.type == ty.A_LENGTH else parameter.type)
        default = (
            [Code("False"), row("default=", symbols.literal(parameter.default.value))] if parameter.default else []
        )
        return call("_Field", string(parameter.name), string(slot), domain, *default)

    def signature(
        words: str, parameters: Sequence[Parameter], *result: ty.Type, lengths: ty.Type = ty.A_LENGTH
    ) -> Code:
        fields = (field(*pair, lengths) for pair in zip(parameters, parameter_names(symbols, parameters), strict=True))
        return call("_Signature", string(words), tuple_of(fields), *map(symbols.domain, result))

    for name, event in ruleset.events.items():
        yield name, signature(phrases.events[name], event.parameters)
    for name, fact in ruleset.facts.items():
        yield name, signature(phrases.questions[name], fact.parameters, fact.type)
    for name, declared in program.values.items():
        # A translation words only the values that rules adjust. Any other goes by its title.
        words = phrases.values.get(name) or symbols.citations[name].title.replace("{", "{{").replace("}", "}}")
        yield name, signature(words, declared.parameters, declared.type)
    for name, table in ruleset.tables.items():
        yield name, signature(phrases.values[name], table.parameters, table.type, lengths=ty.Distance())
