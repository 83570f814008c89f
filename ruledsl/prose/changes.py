"""Words a change to a piece as a clause: "it is damaged", "the target loses 1 life until the end of the turn"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.prose import amounts, attributes, dice, periods, piles, places, selections, sums, words
from ruledsl.prose.clauses import Clause, clause, denial, inline
from ruledsl.prose.draft import Draft, Noun, say, series
from ruledsl.prose.scope import Scope, unwrapped
from ruledsl.prose.text import Numeral, whole

_HALF_TURN = 180


def subject(scope: Scope, node: ex.Expression) -> Noun:
    query = unwrapped(node)
    return selections.select(scope, query).noun("every") if isinstance(query, ex.Query) else scope.noun(node)


def change(scope: Scope, node: st.Change) -> Clause:
    owner, attribute, value = subject(scope, node.subject), node.attribute, unwrapped(node.value)
    if isinstance(value, ex.Apply) and value.function in ("above all", "below all"):
        found = piles.put(owner, on_top=value.function == "above all")
    elif isinstance(attribute.type, ty.Several) and node.operation != "set":
        found = membership(scope, owner, attribute, value, gains=node.operation == "add")
    elif moved := _moved(scope, owner, node) or _decided(scope, owner, node):
        found = moved
    elif node.operation in ("add", "subtract"):
        found = _adjusted(scope, owner, attribute, value, gains=node.operation == "add")
    else:
        found = becoming(scope, owner, attribute, value)
        type = ty.present(attribute.type)
        if isinstance(type, ty.Enumeration) and type.ordered and node.operation == "set":
            found = clause(attributes.noun(scope, owner, attribute), "is", "restored to {}", scope.noun(value))
    if not node.duration:
        return found
    return evolve(found.extended((", " if found.open else " ", *duration(scope, node.duration))), inner="for")


def tally(scope: Scope, node: st.Tally) -> Clause:
    result = scope.noun(node.variable)
    if node.operation != "set":
        template = "add to {} {}" if node.operation == "add" else "take from {} {}"
        amount = sums.change(scope, node.value)
        if amount.heavy:
            return Clause(Noun(say(template, result, amount)), open=True)
        return Clause(Noun(say("add {} to {}" if node.operation == "add" else "take {} from {}", amount, result)))
    is_test = node.variable.type == ty.YES_NO and not isinstance(node.value, ex.Constant)
    if is_test:
        return clause(result, "is", "now decided by {}", scope.noun(node.value))
    return clause(result, "becomes", "{}", scope.noun(node.value))


def _moved(scope: Scope, owner: Noun, node: st.Change) -> Clause | None:
    """A piece that goes from its own point towards something, away from it, or in a direction."""
    match unwrapped(node.value):
        case ex.Apply(
            function="towards" | "away from" | "onwards" as how, arguments=(ex.Read() as start, other, length, *_)
        ):
            is_own = (unwrapped(start.subject), start.attribute) == (unwrapped(node.subject), node.attribute)
            if is_own and attributes.is_place(node.attribute):
                way = {"away from": "directly away from", "onwards": "in the direction of"}.get(how, how)
                aim = sums.operand(scope, other) if how == "onwards" else places.outline(scope, other)
                return clause(owner, "moves", "{} {} by {}", way, aim, sums.change(scope, length))
    return None


def _decided(scope: Scope, owner: Noun, node: st.Change) -> Clause | None:
    """A state that the players give, by a fact that is asked only here and about this piece."""
    value, type = unwrapped(node.value), node.attribute.type
    if not (
        isinstance(value, ex.Consult) and value.name in scope.shared.told_in_place and ty.present(value.type) == type
    ):
        return None
    is_about_it = unwrapped(node.subject) in map(unwrapped, value.arguments)
    if not (isinstance(type, ty.Enumeration) and is_about_it) or (type.ordered and node.operation == "set"):
        return None
    if any(isinstance(ty.present(each.type), ty.Number) for each in value.arguments):
        return None
    state = attributes.in_state(scope, owner, node.attribute, type.members)
    return Clause(Noun(say("the players decide whether {}", state.words)), open=True, inner="or")


def duration(scope: Scope, node: st.Duration) -> Draft:
    count = number_of(fold(node.count, scope.ruleset.values))
    if count == 1:
        return (f"until the end of the {periods.noun(scope.ruleset.clock, node.period)}",)
    several = periods.several(scope.ruleset.clock, node.period)
    if count is None:
        return say("for as many {} as {}", several, scope.noun(node.count))
    return say("for {} {}", Numeral(str(count), str(count)), several)


def membership(scope: Scope, owner: Noun, attribute: ex.Attribute, value: ex.Expression, *, gains: bool) -> Clause:
    verb = "gains" if gains else "loses"
    if isinstance(attribute.type, ty.Several) and attribute.type.repeats:
        given = evolve(value, type=attribute.type) if isinstance(value, ex.Constant) else value
        return attributes.holding(scope, owner, attribute, verb, scope.noun(given))
    if not (isinstance(value, ex.Constant) and isinstance(value.value, tuple) and value.value):
        return clause(attributes.noun(scope, owner, attribute), verb, "{}", scope.noun(value))
    names = [str(each) for each in value.value]
    if len(names) == 1 and (attributes.template(attribute) or attributes.is_state(attribute, names)):
        return _as_new_state(attributes.in_state(scope, owner, attribute, names), holds=gains)
    if things := attributes.landscape(scope, attribute, names):
        return clause(owner, verb, "{}", series(things if gains else [f"its {name}" for name in names]))
    return clause(
        owner, verb, "the {} {}", series(names), attribute.name if names[1:] else words.one_of(attribute.name)
    )


def _adjusted(scope: Scope, owner: Noun, attribute: ex.Attribute, value: ex.Expression, *, gains: bool) -> Clause:
    unit, amount, number = amounts.unit_of(attribute.type), sums.change(scope, value), number_of(value)
    verb = "gains" if gains else "loses"
    is_fixed = number is not None and number > 0
    if is_fixed and unit and unit.startswith(f"{attribute.name} ") and not attribute.notes.says:
        return clause(owner, verb, "{}", amount)
    is_plain = attributes.is_tally(attribute) and not words.is_participle(attribute.name.split()[-1])
    if is_plain and is_fixed:
        return clause(owner, verb, "{} {}", amount, words.so_many(attribute.name, number))
    if is_plain and (each := dice.each_counted(scope, value)):
        return evolve(clause(owner, verb, "{} {} for {}", whole(1), words.so_many(attribute.name, 1), each), open=True)
    if is_plain and number is None and not attribute.is_counter:
        return clause(owner, verb, "{} equal to {}", attribute.name, evolve(amount, heavy=True))
    noun = attributes.noun(scope, owner, attribute)
    if gains and owner.referent and words.is_store(attribute.name) and not amount.heavy:
        return clause(owner, "adds", "{} to {}", amount, noun)
    found = clause(noun, "is", "{} by {}", "increased" if gains else "reduced", amount)
    if attribute.is_counter and number is None and _may_be_negative(value):
        return evolve(found.extended((", counting less than 0 as 0",)), open=True, inner="counting")
    return found


def _may_be_negative(amount: ex.Expression) -> bool:
    type = ty.present(amount.type)
    return isinstance(type, ty.Number) and (type.low is None or type.low < 0)


def becoming(scope: Scope, owner: Noun, attribute: ex.Attribute, value: ex.Expression) -> Clause:
    """The clause that says that the attribute takes this value."""
    type, fixed = ty.present(attribute.type), value.value if isinstance(value, ex.Constant) else ()
    if isinstance(fixed, bool):
        return _as_new_state(attributes.flag(scope, owner, attribute), holds=fixed, is_flag=True)
    if fixed == 0 and attributes.is_tally(attribute) and getattr(type, "low", None) == 0 and " " not in attribute.name:
        return clause(owner, "loses", "all {}", attribute.name)
    if attributes.is_trait(attribute) and fixed == 0:
        return attributes.trait(owner, "loses", attribute)
    if fixed is None:
        return _as_new_state(attributes.present(scope, owner, attribute, holds=True), holds=False)
    if isinstance(fixed, str) and isinstance(type, ty.Enumeration):
        found = attributes.in_state(scope, owner, attribute, [fixed])
        is_final_status = type.ordered and words.is_participle(fixed) and fixed.endswith("ed")
        if attributes.template(attribute) or is_final_status or fixed.split()[0] in words.PREPOSITIONS:
            return _as_new_state(found, holds=True)
        return evolve(found, verb="becomes")
    noun = scope.noun(value)
    is_optional = isinstance(value.type, ty.Maybe) and isinstance(attribute.type, ty.Maybe)
    if noun.referent and isinstance(value, ex.Variable) and is_optional and value not in scope.present:
        or_none = Noun(say("{} or none", noun), heavy=True)
        return clause(attributes.noun(scope, owner, attribute), "becomes", "{}", or_none)
    if type == ty.YES_NO:
        state = attributes.flag(scope, owner, attribute)
        if test := inline(scope.test(value)):
            draft = say(
                "{} if {}, and otherwise {}", _as_new_state(state, holds=True).words, test, state.short_negation()
            )
            return Clause(Noun(draft), open=True, inner="otherwise")
        whether = Noun(say("whether {}", state.words))
        return clause(whether, "is", "now decided by {}", noun)
    if attributes.template(attribute):
        return _as_new_state(attributes.having(scope, owner, attribute, noun), holds=True)
    if (attribute.name, type) == ("facing", ty.A_DIRECTION):
        match value:
            case ex.Variable():
                return clause(owner, "turns", "to face {}", noun)
            case ex.Arithmetic(left=ex.Variable() as ahead, operator="+" | "-") if number_of(value.right) == _HALF_TURN:
                return clause(owner, "turns", "to face directly away from {}", scope.noun(ahead))
    if attributes.is_place(attribute):
        return clause(owner, "is", "placed {} {}", "in" if isinstance(type, ty.Space) else "at", noun)
    return clause(attributes.noun(scope, owner, attribute), "becomes", "{}", noun)


def new_states(clauses: Sequence[Clause]) -> Clause | None:
    """`it is now holed and ablaze`, for changes to different attributes that may be made in any order."""
    first = clauses[0]
    is_alike = all((each.subject, each.verb) == (first.subject, "is") and not each.negated for each in clauses)
    rests = ["".join(token if isinstance(token, str) else "?" for token in each.rest) for each in clauses]
    states = [each.removeprefix("now ") for each in rests]
    are_short = all(re.fullmatch(r"(in )?[\w-]+", each) for each in states)
    if not (clauses[1:] and is_alike and are_short and states != rests):
        return None
    return evolve(clause(first.subject, "is", "now {}", series(states)), inner="and")


def _as_new_state(state: Clause, *, holds: bool, is_flag: bool = False) -> Clause:
    """Adds "now" or "no longer" to a state. A status that is a participle needs no "now": "it is sunk"."""
    opening = state.rest[0].split() if state.rest and isinstance(state.rest[0], str) else [""]
    is_participle = bool(opening) and words.is_participle(opening[0])
    if not state.verb or "not" in opening or "no" in opening or state.verb == "cannot":
        return Clause(Noun(say("it now counts as true that {}", (state if holds else denial(state)).words)))
    is_general = state.subject.quantifier == "every"
    if is_general and not holds and state.verb == "is":
        return clause(state.subject, "ceases", "to be {}", state.rest)
    if (
        holds
        and is_participle
        and (is_general or not is_flag)
        and state.verb == "is"
        and opening[0].endswith("ed")
        and not state.rest[1:]
    ):
        return state
    adverb = "now" if holds else "no longer"
    if state.verb in words.AUXILIARIES:
        return evolve(state, rest=say("{} {}", adverb, state.rest) if state.rest else (adverb,))
    if state.verb == "has" and is_participle:
        return Clause(
            Noun(
                say(
                    "{} {} {} as having {}",
                    state.lead,
                    adverb,
                    "count" if state.subject.plural else "counts",
                    state.rest,
                )
            )
        )
    return Clause(Noun(say("{} {} {}", state.lead, adverb, state.predicate())), open=state.open)
