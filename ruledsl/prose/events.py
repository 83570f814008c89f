"""How an action or an event is spoken of: by its `says` line, by its name as a verb, or by its name as a noun."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attrs import evolve

from ruledsl.english import counted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Parameter, Ruleset
from ruledsl.model.text import Slot
from ruledsl.prose import amounts, dice, wording, words
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Draft, Noun, Referent, See, Token, say, series
from ruledsl.prose.numbering import followers
from ruledsl.prose.scope import Scope, introduced
from ruledsl.prose.text import Blank, Emphasis, Numeral


def is_moment(ruleset: Ruleset, event: Event) -> bool:
    return event.name not in ruleset.places and not event.is_action


def is_actor(parameter: Parameter) -> bool:
    type = parameter.type
    return isinstance(type, ty.Piece) or (isinstance(type, ty.Enumeration) and type.name == "side")


def title(event: Event) -> Draft:
    return (words.indefinite(event.name),) if words.is_noun(event.name) else (Emphasis((event.name,)),)


def pointer(scope: Scope, event: Event) -> See:
    return See((event.name,) if event.name in scope.numbers else tuple(followers(event)))


def happening(scope: Scope, event: Event, arguments: Sequence[Noun | None]) -> Clause:
    """That the event happens to these arguments. One that is None is left out if the wording allows."""
    unwanted = [each.name for each, given in zip(event.parameters, arguments, strict=True) if given is None]
    own = scope.with_parameters(event.parameters) if unwanted else scope
    filling = {each.name: given or _unknown(own, each) for each, given in zip(event.parameters, arguments, strict=True)}
    if event.name in (END_TURN, END_PHASE):
        return clause(Noun((f"the {period_ended(scope.ruleset, event)}",)), "ends")
    if is_moment(scope.ruleset, event):
        period, _, edge = event.name.rpartition(" ")
        phases = scope.ruleset.enumerations.get("phase")
        is_named = phases is not None and period in phases.members
        return clause(Noun((amounts.member(scope, phases, period) if phases and is_named else f"a {period}",)), edge)
    if event.notes.says:
        lengths = [each.name for each in event.parameters if each.name in unwanted and amounts.unit_of(each.type)]
        said = wording.as_clause(
            scope, wording.without_amount(wording.without(event.notes.says, unwanted), lengths), filling
        )
        if said.verb or not event.is_action:
            return said
    if event.advances:
        return clause(filling["target"], "takes", "{}", arguments[1] or _so_many(event, 1))
    if not event.is_action:
        found = clause(Noun(title(event)), "is", "resolved")
        is_told = len(arguments) == 1 and arguments[0] and isinstance(event.parameters[0].type, ty.Piece)
        return evolve(found, rest=say("resolved for {}", *filling.values())) if is_told else found
    has_actor = bool(event.parameters) and is_actor(event.parameters[0])
    actor = filling[event.parameters[0].name] if has_actor else Noun(("a player",))
    if verb := words.as_verb(event.name):
        return clause(actor, verb[0], "{}", verb[1])
    return clause(actor, "takes", "the {} action", Emphasis((event.name,)))


def _unknown(scope: Scope, parameter: Parameter) -> Noun:
    """An argument that is not singled out. An amount goes by its sort, since its name would mean nothing here."""
    unit = amounts.unit_of(parameter.type)
    if unit and unit != ty.ANGLE:
        return Noun(("any distance" if unit in (ty.LENGTH, ty.HEXES) else scope.plural(unit),))
    return introduced(scope.names[parameter.name])


def period_ended(ruleset: Ruleset, event: Event) -> str:
    return "turn" if event.name == END_TURN else "phase" if ruleset.clock.phases else "side's turn"


def step_name(event: Event) -> str:
    """What one step of a track is called: `hit`, `point of damage`."""
    return f"point of {event.name}" if words.is_mass(event.name) else event.name


def _so_many(event: Event, count: int) -> Noun:
    name = step_name(event)
    return Noun((Numeral(with_article(name) if count == 1 else counted(count, name), str(count), name),))


def told(scope: Scope, event: Event) -> list[str]:
    """The parameters that the event's wording names."""
    if event.name not in scope.book.told:
        said = happening(scope, event, [Noun((Blank(each.name),)) for each in event.parameters]).words
        scope.book.told[event.name] = [token.name for token in said if isinstance(token, Blank)]
    return scope.book.told[event.name]


def opening(scope: Scope, event: Event, used: Collection[str] | None = None) -> Clause:
    """The event in general: "a unit fires at a target". Of its arguments, it keeps those that are `used`, and even
    of those only the ones that a reader could not place by their names alone. One that is optional is never made to
    seem a condition: it is left out, or else marked."""
    optional = [each.name for each in event.parameters if isinstance(each.type, ty.Maybe)]

    def argument(index: int, parameter: Parameter) -> Noun | None:
        is_kept = (
            index == 0
            or used is None
            or (parameter.name in used and parameter.name not in optional and not _speaks_for_itself(event, parameter))
        )
        return introduced(scope.names[parameter.name]) if is_kept and not (event.advances and index) else None

    found = happening(scope, event, [argument(*pair) for pair in enumerate(event.parameters)])
    if not optional:
        return found
    subject = evolve(found.subject, words=_marked(found.subject.words, optional))
    return evolve(found, subject=subject, rest=_marked(found.rest, optional, is_general=used is None))


def _marked(draft: Draft, optional: Collection[str], *, is_general: bool = False) -> Draft:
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


def _speaks_for_itself(event: Event, parameter: Parameter) -> bool:
    says = event.notes.says or ()
    is_droppable = Slot(parameter.name) not in wording.without(says, [parameter.name])
    return is_droppable and ty.present(parameter.type) == ty.Point()


def raised(scope: Scope, event: Event, arguments: Sequence[ex.Expression]) -> Clause:
    """A step that raises the event, with the number of the rule that says what follows."""
    given = [scope.noun(each) for each in arguments]
    # An event's own entry gives its defaults, but not every event has one.
    defaults = [
        each.name
        for each, argument in zip(event.parameters, arguments, strict=True)
        if each.default and argument == each.default and (event.name in scope.numbers or each.default.value is None)
    ]
    if event.advances:
        found = advancing(scope, event, given[0], arguments[1])
    elif event.notes.says:
        found = in_full(scope, event, given, defaults)
    else:
        found = Clause(
            Noun(say("resolve {}{}", title(event), _about(scope, event, given, defaults))), open=len(given) > 1
        )
    return found.extended((pointer(scope, event),))


def advancing(scope: Scope, event: Event, target: Noun, count: ex.Expression) -> Clause:
    """That a track moves on. The author's wording is for one step, unless it has a place for the count."""
    number, says = number_of(count), event.notes.says
    if says and (number == 1 or "count" in wording.slots(says)):
        return happening(scope, event, [target, scope.noun(count)])
    if number is not None:
        return clause(target, "takes", "{}", _so_many(event, int(number)))
    if each := dice.each_counted(scope, count):
        return clause(
            target, "takes", "{}", Noun(say("{}{} for {}", _so_many(event, 1), pointer(scope, event), each), heavy=True)
        )
    many = Noun(say("as many {} as {}", scope.plural(step_name(event)), scope.noun(count)), heavy=True)
    return clause(target, "takes", "{}", many)


def in_full(scope: Scope, event: Event, arguments: Sequence[Noun], unsaid: Collection[str] = ()) -> Clause:
    """That the event happens, with every argument that is not to be left `unsaid`."""
    if not (event.notes.says or event.is_action or event.advances or is_moment(scope.ruleset, event)):
        return clause(Noun(title(event)), "is", "resolved{}", _about(scope, event, arguments, unsaid))
    rest = _roles(scope, event, arguments, [*told(scope, event), *unsaid])
    found = happening(scope, event, arguments).extended(rest)
    return evolve(found, open=True) if rest else found


def _about(scope: Scope, event: Event, arguments: Sequence[Noun], unsaid: Collection[str]) -> Draft:
    type = ty.present(event.parameters[0].type) if len(arguments) == 1 else None
    if isinstance(type, ty.Piece | ty.Point | ty.Hex):
        return say(" {} {}", {ty.Point: "at", ty.Hex: "in"}.get(type.__class__, "for"), arguments[0])
    return _roles(scope, event, arguments, unsaid)


def _roles(scope: Scope, event: Event, arguments: Sequence[Noun], placed: Collection[str]) -> Draft:
    """`, with the attacker as the firer`, for each argument that is not yet placed."""
    parts = [
        Noun(say("{} as {}", noun, role(scope, event, parameter)), heavy=noun.heavy)
        for parameter, noun in zip(event.parameters, arguments, strict=True)
        if parameter.name not in placed
    ]
    return say(", with {}", series(parts)) if parts else ()


def role(scope: Scope, event: Event, parameter: Parameter) -> Draft:
    """What the event's own rules call an argument."""
    if parameter.type == ty.YES_NO:
        return say("the answer to {}", Emphasis((parameter.name,)))
    thing = scope.argument(parameter, event.parameters)
    return (thing.role if thing.proper else f"the {thing.role}",)
