"""Renders an expression as a noun phrase."""

from __future__ import annotations

import re
from typing import assert_never

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import BUILT_INS, MOVES, in_words_of
from ruledsl.model.constants import fold, number_of
from ruledsl.model.ruleset import Fact, Table, Value
from ruledsl.model.text import Slot
from ruledsl.model.walk import find
from ruledsl.prose import amounts, attributes, dice, events, piles, places, selections, sums, wording, words
from ruledsl.prose.clauses import inline, stated
from ruledsl.prose.draft import Cite, Draft, Noun, Term, owned, prefixed, say, series
from ruledsl.prose.printed import way_costing
from ruledsl.prose.scope import Scope, mention, unwrapped
from ruledsl.prose.text import Link, Numeral

_DIRECTIONS = {"row": ("down", "up"), "column": ("to the right", "to the left")}


def noun(scope: Scope, node: ex.Expression) -> Noun:
    if scope.is_enclosed and sums.is_compound(node):
        return sums.enclosed(evolve(scope, is_enclosed=False), node)
    if sums.encloses(node):
        scope = evolve(scope, is_enclosed=True)
    match node:
        case ex.Constant():
            return amounts.constant(scope, node)
        case ex.Variable() if node.type == ty.YES_NO:
            return events.whether(node.name)
        case ex.Read() if node.type == ty.YES_NO:
            return _whether(scope, node)
        case ex.Variable():
            return scope.names.get(node.name) or mention(scope.thing(node))
        case ex.Read():
            return attributes.noun(scope, scope.noun(node.subject), node.attribute)
        case ex.Narrow() | ex.Require() | ex.Fit():
            return scope.noun(node.subject)
        case ex.Consult():
            return _consult(scope, node)
        case ex.ByKind() if node.type == ty.YES_NO:
            return _whether(scope, node)
        case ex.ByKind():
            found = attributes.feature_of(scope, node)
            return attributes.noun(scope, scope.noun(node.subject), found[1]) if found else scope.noun(node.subject)
        case ex.Landmark():
            return places.landmark(node.name)
        case ex.Routes():
            raise AssertionError("routes are worded with the selection or the argument that draws on them")
        case ex.Arithmetic():
            return sums.arithmetic(scope, node)
        case ex.Round():
            return sums.rounded(scope, node) if node.stated else scope.noun(node.subject)
        case ex.Apply():
            return _apply(scope, node)
        case ex.Query():
            return selections.all_of(scope, node)
        case ex.Collect():
            source = unwrapped(node.source)
            if parts := _formula_over(scope, node):
                return _over(scope, "resulting", *parts)
            if isinstance(node.item.type, ty.Several) and (found := attributes.feature_of(scope, node.item)):
                return Noun(say("the {} of {}", found[1].name, scope.noun(source)), plural=True, heavy=True)
            if isinstance(source, ex.Query):
                return scope.bind(node.variable.name, selections.each(scope, source)).noun(node.item)
            each = Noun(say("each of {}", scope.noun(source)), heavy=True)
            return scope.bind(node.variable.name, each).noun(node.item)
        case ex.Roll() | ex.Handle():
            return dice.rolled(scope, node)
        case ex.CountDice():
            return dice.counted(scope, node)
        case ex.Compare() | ex.Present() | ex.Contains() | ex.Not() | ex.Logic() | ex.Quantified():
            return _whether(scope, node)
    assert_never(node)


def _whether(scope: Scope, node: ex.Expression) -> Noun:
    condition = scope.test(node)
    if draft := inline(condition):
        return Noun(say("whether {}", draft), heavy=True)
    definition = prefixed(say("the {} condition is met if ", Term("selection", node)), stated(condition))
    return Noun(say("whether the {} condition is met", Term("selection", node, (definition,))), heavy=True)


def _consult(scope: Scope, node: ex.Consult) -> Noun:
    ruleset = scope.ruleset
    if (found := attributes.feature_of(scope, node)) and node.type != ty.YES_NO:
        return attributes.noun(scope, scope.noun(found[0]), found[1])
    if fixed := fold(node, ruleset.values):
        # A player wants the number itself, and a link leads to its name.
        shown = amounts.constant(scope, fixed)
        inlines = tuple(token for token in shown.words if isinstance(token, str | Numeral))
        target = "" if node.name in scope.shared.unlinked else scope.numbers.get(node.name, "")
        return evolve(shown, words=(Link(target, inlines, node.name),))
    if node.type == ty.YES_NO and (node.source != "table" or found):
        return _whether(scope, node)
    if node.source == "table":
        return _entry(scope, ruleset.tables[node.name], node)
    declared = ruleset.consulted(node.name)
    see = None if node.name in scope.shared.unlinked else Cite((node.name,))
    found_noun = named(scope, declared, [sums.operand(scope, each) for each in node.arguments], see)
    given = tuple(each.name if isinstance(each, ex.Variable) else "" for each in node.arguments)
    if given == scope.arguments and (brief := brief_name(declared)):
        found_noun = Noun((brief, *filter(None, [see])), words.is_plural(brief))
    if node.name in scope.shared.told_in_place:
        return evolve(found_noun, words=say("{} ({})", found_noun, amounts.described(scope, declared.type)))
    return found_noun


def named(scope: Scope, declared: Value | Fact | Table, arguments: list[Noun], see: Cite | None = None) -> Noun:
    """A value, fact or table for these arguments."""
    name = figure_name(declared)
    many, pointer = words.is_plural(name), (see,) if see else ()
    if isinstance(declared, Value) and declared.owner:
        found = attributes.noun(scope, arguments[0], attributes.as_feature(declared))
        return evolve(found, words=(*found.words, *pointer))
    if column := scope.shared.columns.get(declared.name):
        return attributes.noun(scope, arguments[0], column)
    if way := way_costing(declared, scope.ruleset):
        return Noun((*events.step_cost(scope, way, arguments), *pointer), heavy=True)
    if declared.notes.says and declared.type != ty.YES_NO:
        filling = {each.name: given for each, given in zip(declared.parameters, arguments, strict=True)}
        match declared.notes.says:
            case [str() as head, Slot() as slot] if re.fullmatch(r"the .+ of ", head) and _can_own(filling[slot.name]):
                feature = head.removeprefix("the ").removesuffix(" of ")
                if not words.PREPOSITIONS.intersection(feature.split()):
                    return owned(filling[slot.name], (feature, *pointer), plural=words.is_plural(feature))
        result = wording.as_noun(scope, declared.notes.says, filling)
        return Noun((*result.words, *pointer), result.plural, result.heavy)
    if len(arguments) == 1 and isinstance(ty.present(declared.parameters[0].type), ty.Piece):
        return owned(arguments[0], (name, *pointer), plural=many)
    if not arguments:
        return Noun(say("the {}{}", name, pointer), many)
    return Noun(say("the {}{} for {}", name, pointer, series(arguments)), many, heavy=True)


def _can_own(owner: Noun) -> bool:
    return (
        owner.referent is not None
        and not owner.plural
        and (owner.referent.thing.is_piece or owner.referent.thing.is_site)
    )


def brief_name(declared: Value | Fact | Table) -> str | None:
    """`the column shift`, which is enough where its arguments are those that the whole passage is about."""
    says = declared.notes.says
    if len(declared.parameters) < 2 or not (says and isinstance(says[0], str)) or not says[0].split():
        return None
    *head, last = says[0].split()
    is_named = " ".join(head).endswith(declared.name) and last in words.PREPOSITIONS
    return " ".join(head) if is_named and isinstance(ty.present(declared.type), ty.Number) else None


def figure_name(declared: Value | Fact | Table) -> str:
    """`to hit` is no noun, but `to-hit number` is."""
    if not declared.name.startswith("to ") or len(declared.name.split()) > 2:
        return declared.name
    return f"{declared.name.replace(' ', '-')} {'number' if isinstance(declared.type, ty.Number) else 'result'}"


def _entry(scope: Scope, table: Table, node: ex.Consult) -> Noun:
    if table.notes.says and not any(node.shifts) and table.type != ty.YES_NO:
        return named(scope, table, [sums.operand(scope, each) for each in node.arguments], Cite((table.name,)))
    if len(table.axes) == 1 and not any(node.shifts) and table.name.lower().endswith((" table", " chart")):
        return Noun(
            say("the result on {} for {}", table_name(table), _key(scope, node.arguments[0], closed=True)), heavy=True
        )
    if len(table.axes) == 1 and not any(node.shifts):
        return named(scope, table, [_key(scope, node.arguments[0], closed=True)], Cite((table.name,)))
    return Noun(say("the entry in {}, {}", table_name(table), keys(scope, node)), heavy=True)


def _key(scope: Scope, node: ex.Expression, *, closed: bool = False) -> Noun:
    given = sums.operand(scope, node) if closed else scope.noun(node)
    return Noun(say("a roll of {}", given), heavy=given.heavy) if find(node, ex.Roll) else given


def table_name(table: Table) -> Draft:
    suffix = "" if table.name.lower().endswith(("table", "chart")) else " table"
    return say("the {}{}{}", table.name, suffix, Cite((table.name,)))


def keys(scope: Scope, node: ex.Consult) -> Draft:
    """Where to look: `in the row for the score and the column for ...`"""
    found = []
    for line, key, shift in zip(("row", "column"), node.arguments, node.shifts, strict=False):
        given = _key(scope, key)
        draft = say("the {} for {}", line, given)
        if shift is not None:
            if (number := number_of(shift)) is None:
                draft = say("{}, shifted {} by {}", draft, _DIRECTIONS[line][0], sums.operand(scope, shift))
            else:
                draft = say("{}, {}", draft, shifted(scope, line, int(number)))
        found.append(Noun(draft, heavy=given.heavy or shift is not None))
    return say("in {}", series(found))


def shifted(scope: Scope, line: str, by: int) -> Draft:
    """`shifted 1 column to the left`"""
    return say("shifted {} {}", amounts.quantity(scope, str(abs(by)), line), _DIRECTIONS[line][by < 0])


def _apply(scope: Scope, node: ex.Apply) -> Noun:
    """The built-in's own wording, unless there is an idiom for these arguments."""
    arguments, template = node.arguments, in_words_of(scope.ruleset.board, BUILT_INS[node.function].wording)
    if arguments and (special := places.idiom(scope, node)):
        return special
    match node.function:
        case "count" if isinstance(counted := unwrapped(arguments[0]), ex.Query):
            return Noun(say(template, selections.several(scope, counted)), heavy=True)
        case "count":
            return Noun(say(template, _counted(scope, unwrapped(arguments[0]))), heavy=True)
        case "total" | "highest" | "lowest":
            return _aggregate(scope, node)
        case "before":
            if (found := attributes.feature_of(scope, arguments[0])) and not attributes.template(found[1]):
                return owned(scope.noun(found[0]), f"previous {found[1].name}", plural=words.is_plural(found[1].name))
            earlier = scope.noun(arguments[0])
            return Noun(say("what {} {} beforehand", earlier, "were" if earlier.plural else "was"), heavy=True)
        case "point" | "circle" | "rectangle" | "polygon" | "line" if fixed := fold(node, scope.ruleset.values):
            return amounts.constant(scope, fixed)
        case "circle" if isinstance(unwrapped(arguments[1]), ex.Constant):
            return Noun(say("the circle of radius {} about {}", *reversed(arguments_of(scope, node))), heavy=True)
        case "top":
            return piles.top(scope, node)
        case "first":
            return piles.first(scope, node)
        case "opponent":
            return owned(scope.noun(arguments[0]), "opponent")
        case "set":
            return Noun(series([scope.noun(each) for each in arguments]), plural=len(arguments) > 1)
    if node.type == ty.YES_NO:
        return _whether(scope, node)
    given = arguments_of(scope, node)
    if node.function in MOVES and given[3:]:  # with its base, the whole piece is meant
        given = [given[3], *given[1:3]]
    draft = say(template, *given) if template.count("{}") == len(given) else say(template, series(given))
    return Noun(draft, plural=isinstance(node.type, ty.Several), heavy=bool(given))


def _counted(scope: Scope, whole: ex.Expression) -> Draft:
    """`its passengers`, but `sailors in its crew`."""
    noun = scope.noun(whole)
    if isinstance(whole, ex.Roll | ex.Handle):
        return say("dice in {}", noun)
    if noun.referent and selections.is_group(scope, whole):
        return mention(noun.referent.thing, "bare").words
    found, item = attributes.feature_of(scope, whole), ty.single(ty.present(whole.type))
    if found and isinstance(item, ty.Piece) and not words.is_plural(found[1].name):
        return say("{} in {}", scope.kind_noun(item, many=True), noun)
    return noun.words


def arguments_of(scope: Scope, node: ex.Apply) -> list[Noun]:
    point = places.place if node.function in ("line", "bearing") else places.point  # as the conventions say
    words_for = {ty.Point: point, ty.Space: places.place, ty.Shape: places.outline}
    return [words_for.get(type(ty.present(each.type)), sums.operand)(scope, each) for each in node.arguments]


def _aggregate(scope: Scope, node: ex.Apply) -> Noun:
    word, first, template = node.function, unwrapped(node.arguments[0]), BUILT_INS[node.function].wording
    if sums.is_capped(node):
        return sums.capped(scope, node)
    if len(node.arguments) == 2:
        template = "the higher of {}" if word == "highest" else "the lower of {}"
    if len(node.arguments) > 1:
        return Noun(say(template, series(arguments_of(scope, node))), heavy=True)
    if isinstance(ty.present(first.type), ty.Pool):
        return dice.total(scope, first) if word == "total" else Noun(say(template, scope.noun(first)))
    if parts := _formula_over(scope, first):
        return _over(scope, word, *parts)
    if isinstance(first, ex.Collect) and (found := attributes.feature_of(scope, first.item)):
        among = "of" if word == "total" else "among"
        return Noun(say("the {} {} {} {}", word, found[1].name, among, scope.noun(first.source)), heavy=True)
    return Noun(say(template, scope.noun(first)), heavy=True)


def _formula_over(scope: Scope, node: ex.Expression) -> tuple[ex.Query, ex.Expression] | None:
    """The two parts of `... for each`, unless it only reads an attribute of each."""
    if not (isinstance(node, ex.Collect) and isinstance(query := unwrapped(node.source), ex.Query)):
        return None
    found = attributes.feature_of(scope, node.item)
    is_read = found is not None and unwrapped(found[0]) == node.variable
    return (query, unwrapped(node.item)) if query.variable == node.variable and not is_read else None


def _over(scope: Scope, word: str, query: ex.Query, item: ex.Expression) -> Noun:
    """`the total, over every ship, of twice that ship's price`. The formula is closed, as more may follow."""
    if isinstance(item, ex.Consult) and item.source != "table" and item.arguments == (query.variable,):
        name, among = figure_name(scope.ruleset.consulted(item.name)), "of" if word == "total" else "among"
        return Noun(say("the {} {}{} {} {}", word, name, Cite((item.name,)), among, scope.noun(query)), heavy=True)
    inner = selections.entered(scope, query).assuming(query.condition)
    head, every = word if word == "total" else f"{word} value", selections.each(scope, query)
    return Noun(say("the {}, over {}, of {}", head, every, sums.operand(inner, item)), heavy=True)
