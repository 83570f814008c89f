"""Words an action or an event: by its `says` line, by its name as a verb, or by its name as a noun."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from attrs import evolve

from ruledsl.english import counted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.clock import PERIODS
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Parameter, Ruleset
from ruledsl.model.text import Slot
from ruledsl.prose import amounts, dice, periods, wording, words
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Cite, Draft, Noun, Referent, Token, joined, owned, say, series
from ruledsl.prose.printed import reacting_rules
from ruledsl.prose.scope import Scope, introduced
from ruledsl.prose.text import Blank, Emphasis, Numeral


def is_clock_event(ruleset: Ruleset, event: Event) -> bool:
    return event.name not in ruleset.places and not event.is_action


def is_actor(parameter: Parameter) -> bool:
    type = parameter.type
    return isinstance(type, ty.Piece) or (isinstance(type, ty.Enumeration) and type.name == "side")


def is_group(parameter: Parameter) -> bool:
    return ty.is_set_of_pieces(parameter.type)


def title(event: Event) -> Draft:
    return (words.indefinite(event.name),) if words.is_noun(event.name) else (Emphasis((event.name,)),)


def citation(scope: Scope, event: Event) -> Cite:
    return Cite((event.name,) if event.name in scope.numbers else tuple(reacting_rules(event)))


def event_clause(scope: Scope, event: Event, arguments: Sequence[Noun | None]) -> Clause:
    """The clause for the event with these arguments. An argument that is None is omitted if the wording allows."""
    omitted = [each.name for each, given in zip(event.parameters, arguments, strict=True) if given is None]
    own = scope.within(event) if omitted else scope
    by_name = {
        each.name: given or _unspecified(own, each) for each, given in zip(event.parameters, arguments, strict=True)
    }
    if event.name in (END_TURN, END_PHASE):
        return clause(Noun((f"the {period_ended(scope.ruleset, event)}",)), "ends")
    if event.weighs_armies:
        return clause(by_name[event.parameters[0].name], "brings", "an army list")
    if is_clock_event(scope.ruleset, event):
        period, _, edge = event.name.rpartition(" ")
        name = _period_name(scope, period)
        return clause(Noun((f"{'a' if period in PERIODS else 'the'} {name}",)), edge)
    if event.is_way:
        return _step(scope, event, by_name)
    if event.notes.says:
        lengths = [each.name for each in event.parameters if each.name in omitted and amounts.unit_of(each.type)]
        says = event.notes.says
        for each in (each for each in event.parameters if is_group(each) and says[0] == Slot(each.name)):
            says, given = wording.in_the_singular(says), by_name[each.name]
            by_name[each.name] = evolve(given, plural=True) if isinstance(given.words[0], Blank) else given
        text = wording.without_amount(wording.without_slots(says, omitted), lengths)
        worded = wording.as_clause(scope, text, by_name)
        if worded.verb or not event.is_action:
            return worded
    if event.advances:
        return clause(by_name["target"], "takes", "{}", arguments[1] or _step_count(event, 1))
    if not event.is_action:
        found = clause(Noun(title(event)), "is", "resolved")
        names_piece = len(arguments) == 1 and arguments[0] and isinstance(event.parameters[0].type, ty.Piece)
        return evolve(found, rest=say("resolved for {}", *by_name.values())) if names_piece else found
    has_actor = bool(event.parameters) and is_actor(event.parameters[0])
    actor = by_name[event.parameters[0].name] if has_actor else Noun(("a player",))
    if verb := words.as_verb(event.name):
        return clause(actor, verb[0], "{}", verb[1])
    return clause(actor, "takes", "the {} action", Emphasis((event.name,)))


def moment(scope: Scope, event: Event) -> Draft | None:
    """`at the end of each turn`"""
    period, _, edge = event.name.rpartition(" ")
    if event.weighs_armies or not is_clock_event(scope.ruleset, event) or edge not in ("starts", "ends"):
        return None
    return (f"at the {edge[:-1]} of {'each' if period in PERIODS else 'the'} {_period_name(scope, period)}",)


def _period_name(scope: Scope, period: str) -> str:
    return period if period == "game" else periods.noun(scope.ruleset.clock, period)


def _step(scope: Scope, way: Event, given: Mapping[str, Noun]) -> Clause:
    """One step of a way. A rule about any step does not say which space is left."""
    here, next = way.parameters[-2:]
    is_any = given[here.name] == scope.previous
    if says := way.notes.says:
        return wording.as_clause(scope, wording.without_origin(says, here.name) if is_any else says, given)
    origin = () if is_any else say("from {} ", given[here.name])
    if verb := way_verb(way):
        return clause(given[way.parameters[0].name], verb, "{}into {}", origin, given[next.name])
    return clause(route_of(way, given), "passes", "{}into {}", origin, given[next.name])


def way_verb(way: Event) -> str | None:
    """`sails`, if the way is named after what its piece does."""
    is_verb = way.name in words.INTRANSITIVE and isinstance(way.parameters[0].type, ty.Piece)
    return verb[0] if is_verb and (verb := words.as_verb(way.name)) else None


def route_of(way: Event, given: Mapping[str, Noun]) -> Noun:
    """`a ship's supply line`"""
    name, first = words.route_name(way.name), way.parameters[0]
    return owned(given[first.name], name) if is_actor(first) else Noun((with_article(name),))


def step_cost(scope: Scope, way: Event, arguments: Sequence[Noun]) -> Draft:
    """`the cost for a ship to sail into a hex`"""
    pairs = zip(way.parameters, arguments, strict=True)
    vague = [each.name for each, noun in pairs if noun.referent and noun.referent.form == "a"]
    step = full_clause(scope, way, arguments, vague + [way.parameters[-2].name] * (arguments[-2] == scope.previous))
    if not step.verb or step.verb in words.AUXILIARIES:
        return say("the cost of the step in which {}", step.words)
    return say("the cost for {} to {}", step.lead, step.infinitive())


def _unspecified(scope: Scope, parameter: Parameter) -> Noun:
    """An indefinite noun for an argument. An amount is named by its unit, since its name would mean nothing here."""
    unit = amounts.unit_of(parameter.type)
    if unit and unit != ty.ANGLE:
        return Noun(("any distance" if unit in (ty.LENGTH, ty.HEXES) else scope.plural(unit),))
    return introduced(scope.names[parameter.name])


def period_ended(ruleset: Ruleset, event: Event) -> str:
    return "turn" if event.name == END_TURN else shortest_period(ruleset)


def shortest_period(ruleset: Ruleset) -> str:
    return "phase" if ruleset.clock.phases else "side's turn" if ruleset.clock.sides else "turn"


def step_name(event: Event) -> str:
    """What one step of a track is called: `hit`, `point of damage`."""
    return f"point of {event.name}" if words.is_mass(event.name) else event.name


def _step_count(event: Event, count: int) -> Noun:
    name = step_name(event)
    return Noun((Numeral(with_article(name) if count == 1 else counted(count, name), str(count), name),))


def mentioned_names(scope: Scope, event: Event) -> list[str]:
    """The parameters that the event's wording names."""
    worded = event_clause(scope, event, [Noun((Blank(each.name),)) for each in event.parameters]).words
    return [token.name for token in worded if isinstance(token, Blank)]


def generic_clause(scope: Scope, event: Event, used: Collection[str] | None = None) -> Clause:
    """The event with indefinite arguments: "a unit fires at a target". It keeps only the arguments that are `used` and
    whose names are not self-explanatory. An optional argument must not read as a condition, so it is either omitted or
    marked "if any"."""
    optional = [each.name for each in event.parameters if isinstance(each.type, ty.Maybe)]

    def argument(index: int, parameter: Parameter) -> Noun | None:
        is_kept = (
            index == 0
            or used is None
            or parameter.name in scope.narrowed
            or (event.is_way and index >= len(event.parameters) - 2)
            or (parameter.name in used and parameter.name not in optional and not _is_obvious(event, parameter))
        )
        return introduced(scope.names[parameter.name]) if is_kept and not (event.advances and index) else None

    found = event_clause(scope, event, [argument(*pair) for pair in enumerate(event.parameters)])
    if not optional:
        return found
    subject = evolve(found.subject, words=_mark_optional(found.subject.words, optional))
    return evolve(found, subject=subject, rest=_mark_optional(found.rest, optional, is_general=used is None))


def _mark_optional(draft: Draft, optional: Collection[str], *, is_general: bool = False) -> Draft:
    tokens: list[Token] = []
    for token in draft:
        before = tokens[-1] if tokens else None
        if not (isinstance(token, Referent) and token.thing.key in optional) or token.possessive:
            tokens.append(token)
        elif is_general and isinstance(before, str) and before.split()[-1:] == ["with"]:
            tokens[-1:] = (f"{before}or without ", token)
        else:
            tokens += (token, ", if any,")
    return tuple(tokens)


def _is_obvious(event: Event, parameter: Parameter) -> bool:
    says = event.notes.says or ()
    is_droppable = Slot(parameter.name) not in wording.without_slots(says, [parameter.name])
    return is_droppable and ty.present(parameter.type) == ty.Point()


def raise_clause(scope: Scope, event: Event, arguments: Sequence[ex.Expression]) -> Clause:
    """A step that raises the event, with the number of the rule that says what follows."""
    given = [_within_range(scope, each) for each in arguments]
    # An event's own entry gives its defaults, but not every event has one.
    defaults = [
        each.name
        for each, argument in zip(event.parameters, arguments, strict=True)
        if each.default and argument == each.default and (event.name in scope.numbers or each.default.value is None)
    ]
    if event.advances:
        found = advance_clause(scope, event, given[0], arguments[1])
    elif event.notes.says:
        found = full_clause(scope, event, given, defaults)
    else:
        complement = _complement(scope, event, given, defaults)
        found = Clause(Noun(say("resolve {}{}", title(event), complement)), open=len(given) > 1)
    return found.extended((citation(scope, event),))


def _within_range(scope: Scope, argument: ex.Expression) -> Noun:
    """An argument stops at the ends of its parameter's range. The conventions give only the usual end, 0."""
    noun, type = scope.noun(argument), ty.present(argument.type)
    if not (isinstance(argument, ex.Fit) and isinstance(type, ty.Number)) or type.wraps or type.facings:
        return noun
    own = ty.present(argument.subject.type)
    low, high = (own.low, own.high) if isinstance(own, ty.Number) else (None, None)
    ends = [("at least", type.low)] if type.low and (low is None or low < type.low) else []
    ends += [("at most", type.high)] if type.high is not None and (high is None or high > type.high) else []
    limits = (
        series([say(f"{word} {{}}", amounts.typed_numeral(scope, end, type)) for word, end in ends]) if ends else ()
    )
    return evolve(noun, words=say("{} ({})", noun, limits)) if limits else noun


def advance_clause(scope: Scope, event: Event, target: Noun, count: ex.Expression) -> Clause:
    """The clause for advancing a track. The author's wording is for one step, unless it has a `count` slot."""
    number, says = number_of(count), event.notes.says
    if says and (number == 1 or "count" in wording.slots(says)):
        return event_clause(scope, event, [target, scope.noun(count)])
    if number is not None:
        return clause(target, "takes", "{}", _step_count(event, int(number)))
    if each := dice.each_counted(scope, count):
        steps = Noun(say("{}{} for {}", _step_count(event, 1), citation(scope, event), each), heavy=True)
        return clause(target, "takes", "{}", steps)
    many = Noun(say("as many {} as {}", scope.plural(step_name(event)), scope.noun(count)), heavy=True)
    return clause(target, "takes", "{}", many)


def full_clause(scope: Scope, event: Event, arguments: Sequence[Noun], omitted: Collection[str] = ()) -> Clause:
    """The clause for the event, naming every argument that is not `omitted`."""
    if not (
        event.notes.says or event.is_action or event.is_way or event.advances or is_clock_event(scope.ruleset, event)
    ):
        return clause(Noun(title(event)), "is", "resolved{}", _complement(scope, event, arguments, omitted))
    rest = _roles(scope, event, arguments, [*mentioned_names(scope, event), *omitted])
    found = event_clause(scope, event, arguments)
    if found.verb and not found.rest and rest[:1] == (" along ",):
        return evolve(found, rest=("along ", *rest[1:]), open=True)
    found = found.extended(rest)
    return evolve(found, open=True) if rest else found


def _complement(scope: Scope, event: Event, arguments: Sequence[Noun], omitted: Collection[str]) -> Draft:
    type = ty.present(event.parameters[0].type) if len(arguments) == 1 else None
    if isinstance(type, ty.Piece | ty.Point | ty.Space):
        return say(" {} {}", {ty.Point: "at", ty.Space: "in"}.get(type.__class__, "for"), arguments[0])
    return _roles(scope, event, arguments, omitted)


def _roles(scope: Scope, event: Event, arguments: Sequence[Noun], placed: Collection[str]) -> Draft:
    """`, with the attacker as the firer`, for each argument that is not already `placed` in the sentence."""
    unplaced = {each: noun for each, noun in zip(event.parameters, arguments, strict=True) if each.name not in placed}
    routes = [each for each in event.parameters if isinstance(each.type, ty.Route)]
    along = say(" along {}", unplaced.pop(routes[0])) if len(routes) == 1 and routes[0] in unplaced else ()
    flags = [
        _flag(each, unplaced.pop(each))
        for each in [*unplaced]
        if each.type == ty.YES_NO and _is_plain(each, unplaced[each])
    ]
    parts = [Noun(say("{} as {}", noun, role(scope, event, each)), heavy=noun.heavy) for each, noun in unplaced.items()]
    along += say(" ({})", joined(flags, "; ")) if flags else ()
    return say("{}, with {}", along, series(parts)) if parts else along


def _is_plain(flag: Parameter, given: Noun) -> bool:
    return given.words in (("yes",), ("no",), whether(flag.name).words)


def _flag(flag: Parameter, given: Noun) -> Draft:
    """A yes or no that is passed to an event, or passed on."""
    templates: dict[Draft, str] = {("yes",): "{}", ("no",): "not {}"}
    return say(templates.get(given.words, "{} or not, as before"), Emphasis((flag.name,)))


def whether(flag: str) -> Noun:
    return Noun(say("whether this counts as {}", Emphasis((flag,))))


def role(scope: Scope, event: Event, parameter: Parameter) -> Draft:
    """What the event's own rules call an argument."""
    if parameter.type == ty.YES_NO:
        return say("the answer to {}", Emphasis((parameter.name,)))
    thing = scope.argument(parameter, event.parameters)
    return (thing.role if thing.proper else f"the {thing.role}",)
