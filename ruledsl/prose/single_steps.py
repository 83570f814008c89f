"""Words the steps that hold no others: a change, an event that is raised, a new piece, a result that is named."""

from __future__ import annotations

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.walk import find
from ruledsl.prose import amounts, attributes, changes, dice, events, nouns, periods, sums, words
from ruledsl.prose.clauses import Clause, clause, stated
from ruledsl.prose.draft import Cite, Line, Noun, PronounBarrier, Referent, prefixed, say, series
from ruledsl.prose.scope import Scope, mention, unwrapped
from ruledsl.prose.text import Emphasis

_Simple = st.Change | st.Raise | st.Remove | st.Win | st.Create | st.Follow | st.Halt | st.Tally | st.End | st.Shuffle


def is_simple(node: st.Statement) -> bool:
    """Whether it is one clause, and names nothing for later steps."""
    return isinstance(node, _Simple) and not st.named_by(node)


def is_order_dependent(body: st.Body) -> bool:
    """Whether a step reads what an earlier one changes, so that a plain "and" would hide the order."""
    changed: set[str] = set()
    for step in body:
        if isinstance(step, st.Follow | st.Shuffle | st.Tally):  # what these change is no attribute
            return True
        if changed and any(each.attribute.name in changed for each in find(step, ex.Read)):
            return True
        if isinstance(step, st.Change):
            changed.add(step.attribute.name)
    return False


def as_clause(scope: Scope, node: st.Statement) -> Clause:
    if isinstance(node, st.Change):
        return changes.change(scope, node)
    if isinstance(node, st.Raise):
        return events.raise_clause(scope, scope.ruleset.events[node.event], node.arguments)
    if isinstance(node, st.Remove):
        return clause(changes.subject(scope, node.subject), "is", "removed from play")
    if isinstance(node, st.Follow):
        return clause(scope.noun(node.route), "is", "followed step by step{}", Cite((node.way,)))
    if isinstance(node, st.Halt):
        return clause(Noun(("the route",)), "is", "followed no further")
    if isinstance(node, st.Tally):
        return changes.tally(scope, node)
    if isinstance(node, st.End):
        return clause(Noun(("this",)), "ends", "the {}", periods.noun(scope.ruleset.clock, node.period))
    if isinstance(node, st.Shuffle):
        return clause(scope.noun(node.pile), "is", "shuffled")
    if isinstance(node, st.Win):
        if node.winner:
            return clause(scope.noun(node.winner), "wins")
        return clause(Noun(("the game",)), "ends", "in a draw")
    assert isinstance(node, st.Create)
    return created(scope, node, Noun((_new(node.kind),)))


def _new(kind: str) -> str:
    return kind if words.is_mass(kind) else with_article(f"new {kind}")


def created(scope: Scope, node: st.Create, piece: Noun) -> Clause:
    places = [value for attribute, value in node.settings if attributes.is_place(attribute)][:1]
    owners = [value for attribute, value in node.settings if attributes.is_allegiance(attribute)][:1]
    where = [say(" {} {}", "in" if value.type == ty.Space() else "at", scope.noun(value)) for value in places]
    others = [
        say("{} as {} {}", scope.noun(value), "their" if piece.plural else "its", attribute.name)
        for attribute, value in node.settings
        if not any(value is each for each in (*places, *owners))
    ]
    where += [say(" for {}", scope.noun(each)) for each in owners]
    rest = say(
        "into play{}{}", tuple(t for each in where for t in each), say(", with {}", series(others)) if others else ()
    )
    return Clause(piece, "comes", rest, open=bool(others))


def create_named(scope: Scope, node: st.Create, variable: ex.Variable) -> tuple[list[Line], Scope]:
    thing = evolve(scope.thing(variable), kind=None)
    named = () if variable.name == node.kind else say(", {},", Referent(thing))
    piece = Noun((_new(node.kind), *named, PronounBarrier()))
    return [Line(created(scope, node, piece).words)], scope.bind(variable.name, thing)


def raise_for_result(scope: Scope, node: st.Raise, variable: ex.Variable) -> tuple[list[Line], Scope]:
    thing, result = evolve(scope.thing(variable), kind=None), scope.ruleset.events[node.event].result
    if result and (words.is_participle(thing.role) or thing.role == "dealt"):  # `taken` is "the losses taken"
        thing = evolve(thing, role=f"{result.name} {thing.role}", plural=words.is_plural(result.name))
    after = scope.bind(variable.name, thing)
    draft = as_clause(scope, node).words
    if not (result and variable.name == result.name):
        draft = say("{}, which gives {}{}", draft, after.noun(variable), PronounBarrier())
    return [Line(draft)], after


def offer(scope: Scope, node: st.Offer) -> Line:
    action = scope.ruleset.events[node.action]
    defaults = [
        each.name for each, given in zip(action.parameters, node.arguments, strict=True) if given == each.default
    ]
    chooser, taken = (
        scope.noun(node.chooser),
        events.full_clause(scope, action, list(map(scope.noun, node.arguments)), defaults),
    )
    see = Cite((action.name,))
    if taken.verb and taken.subject == chooser:
        return Line(say("as a reaction, {}{}", taken.modal("may"), see))
    wish = say("if {}{}", clause(chooser, "wishes").words, PronounBarrier())
    return Line(say("as a reaction, {}, {}{}", wish, taken.words, see))


def let(scope: Scope, node: st.Let) -> tuple[list[Line], Scope]:
    name, value = node.variable.name, unwrapped(node.value)
    is_named_set = isinstance(value.type, ty.Several)
    if node.rolled and not is_named_set and value.type != ty.YES_NO and not isinstance(value, ex.Consult):
        lines, thing = dice.roll(scope, node, is_alone=scope.rolls == 1)
        return lines, scope.bind(name, thing)
    thing = evolve(scope.thing(node.variable), kind=None)
    after = scope.bind(name, thing)
    if value.type == ty.YES_NO:
        return [prefixed(say("this counts as {} if ", Emphasis((name,))), stated(scope.test(value)))], after
    if isinstance(value, ex.Consult) and value.source == "table" and value.name not in scope.shared.columns:
        table = scope.ruleset.tables[value.name]
        draft = say("look up {} in {}, {}", mention(thing), nouns.table_name(table), nouns.keys(scope, value))
        if len(table.axes) == 1 and not any(value.shifts) and table.name.endswith(name):
            draft = say("look up {}", scope.noun(value))
        elif len(table.axes) == 1 and not any(value.shifts) and name == "result":
            draft = say("look up {} in {}", sums.operand(scope, value.arguments[0]), nouns.table_name(table))
        return [Line((*draft, PronounBarrier()))], after
    if isinstance(value, ex.Consult) and value.name in scope.shared.told_in_place:
        asked = nouns.named(scope, scope.ruleset.facts[value.name], [sums.operand(scope, e) for e in value.arguments])
        return [
            Line(say("the players decide {}: {}{}", asked, amounts.described(scope, value.type), PronounBarrier()))
        ], after
    if listed := sums.extreme_of_list(scope, mention(thing), value):
        return [listed], after
    noun = scope.noun(value)
    is_count = thing.plural and not sums.is_compound(value)
    if is_count and isinstance(first := noun.words[0], str) and first.startswith("the number of "):
        is_owned = first == "the number of " and any(isinstance(e, Referent) and e.possessive for e in noun.words[1:2])
        counted = (first.replace("the number of ", "" if is_owned else "the ", 1), *noun.words[1:])
        return [Line(say("count {} to get {}{}", counted, mention(thing), PronounBarrier()))], after
    if node.rolled and isinstance(value, ex.Consult):
        verb = "make" if value.name.endswith("roll") else "roll for"
        return [Line(say("{} {} to get {}", verb, noun, mention(thing)))], after
    if isinstance(noun.words[0], str) and f"{noun.words[0]} ".startswith(f"the {name} "):
        return [Line((*say("find {}", noun), PronounBarrier()))], after
    if_any = ", if any" if isinstance(node.variable.type, ty.Maybe) and value not in scope.present else ""
    return [Line(clause(mention(thing), "is", "{}{}", noun, if_any).words)], after
