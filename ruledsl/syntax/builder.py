"""Turns the parse tree of a line into its node. Each method is named after a rule of the grammar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from attrs import evolve, frozen
from lark import ParseTree, Tree

from ruledsl import limits
from ruledsl.diagnostics import Problem, Source, Span
from ruledsl.english import possessive
from ruledsl.syntax import ambiguities, armies, games, lines, maps, terms
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Expression, Name


def _logic(operator: str, span: Span, left: Expression, right: Expression) -> terms.Logic:
    earlier = left.operands if isinstance(left, terms.Logic) and left.operator == operator else (left,)
    return terms.Logic(span, operator, (*earlier, right))


# The rules whose children are their node's fields, in order.
_NODES: dict[str, Callable[..., object]] = {
    "name": Name,
    "owned_name": lambda span, kind, name: Name(span, f"{possessive(kind.text)} {name.text}"),
    "text": terms.Text,
    "yes": partial(terms.Truth, value=True),
    "no": partial(terms.Truth, value=False),
    "listing": lambda span, *items: terms.Listing(span, items),
    "call": terms.Call,
    "shifted": terms.Shifted,
    "possessive": terms.Possessive,
    "negative": terms.Negative,
    "arithmetic": terms.Arithmetic,
    "rounding": terms.Rounding,
    "rounded": terms.Rounded,
    "comparison": terms.Comparison,
    "is_a": terms.IsA,
    "is_among": terms.IsAmong,
    "is_within": terms.IsWithin,
    "is_in": terms.IsIn,
    "is_placed": terms.Meets,
    "meets": lambda span, *rest: terms.Meets(span, False, *rest),
    "test": terms.Test,
    "negation": terms.Not,
    "either": partial(_logic, "or"),
    "both": partial(_logic, "and"),
    "sort": partial(terms.Handled, handling="sort", selector="highest", operand=None, once=False),
    "whose": terms.Filter,
    "closed_selection": terms.Selection,
    "course": terms.Course,
    "described_goal": partial(terms.Selection, extreme=None, rank=None),
    "route_name": lambda span, called=None: (Name(Span(span.source, span.start, span.start + 5), "route"), called),
    "routes": lambda span, names, course, goal, extreme, rank: terms.Selection(
        span, names[0], names[1], None, (), extreme, rank, course=course, goal=goal
    ),
    "quantified": terms.Quantified,
    "such_that": lambda span, word, selection, test: terms.Quantified(span, word, selection, None, test),
    "ratio": terms.Ratio,
    "band": terms.Band,
    "rest": terms.Rest,
    "plain_members": terms.Members,
    "several_of": lambda span, name: terms.Members(span, (name,), several=True, repeats=True),
    "of_each": terms.OfEach,
    "modify": lambda span, pool, sign, amount: terms.Handled(span, pool, "modify", sign, amount, False),
    "assign": lines.Assign,
    "setting": lines.Setting,
    "remove": lines.Remove,
    "win": lines.Win,
    "follow": lines.Follow,
    "halt": lines.Halt,
    "offer": lines.Offer,
    "shuffle": lines.Shuffle,
    "put": lines.Put,
    "nothing": lines.Nothing,
    "let": partial(lines.Let, rolled=False),
    "roll": partial(lines.Let, rolled=True),
    "simultaneously": lines.Simultaneously,
    "choose": lines.Choose,
    "during": lines.During,
    "limit": lines.Limit,
    "limit_of_each": partial(lines.Limit, of_each=True),
    "gives": lines.Gives,
    "in_the_open": lines.InTheOpen,
    "cost": lines.Cost,
    "step_cost": lines.StepCost,
    "any_action": lines.AnyAction,
    "moment": lines.Moment,
    "forbid": lines.Forbid,
    "allow": lines.Allow,
    "stop": lines.Stop,
    "must": lines.Must,
    "hide": lambda span, all_but, *rest: lines.Hide(span, bool(all_but), *rest),
    "hide_piece": lambda span, *rest: lines.Hide(span, False, (), *rest),
    "cancel": lines.Cancel,
    "adjust": lines.Adjust,
    "each_claim": lines.EachClaim,
    "if_claim": lines.IfClaim,
    "after_claim": lines.AfterClaim,
    "given_value": lines.GivenValue,
    "given_turn": lines.GivenMoment,
    "given_moment": lines.GivenMoment,
    "given_map": lines.GivenMap,
    "given_scenario": lambda span, title, dice, answers: lines.GivenScenario(span, title, dice or (), answers or ()),
    "expect": lines.Expect,
    "expect_refusal": lines.ExpectRefusal,
    "expect_question": lines.ExpectQuestion,
    "stretch": lines.Range,
    "show": lines.Show,
    "vary": lines.Vary,
    "header": dc.Header,
    "part_of": dc.PartOf,
    "include": dc.Include,
    "replace": dc.Replace,
    "answer_fact": lambda span, name, formula: dc.Replace(span, dc.Value(span, name, (), None, formula, True)),
    "replace_cells": dc.ReplaceCells,
    "extend": dc.Extend,
    "some_kind": lambda span, name: dc.Kind(span, False, name, None),
    "some_table": lambda span, name: dc.Table(span, name, (), None),
    "withdraw": dc.RemoveDeclaration,
    "withdraw_map": partial(dc.RemoveDeclaration, titled=dc.Map),
    "withdraw_scenario": partial(dc.RemoveDeclaration, titled=dc.Scenario),
    "sequence": dc.Sequence,
    "stage": lambda span, manners, names: games.Stage(span, manners, names or ()),
    "manner": games.Manner,
    "each_side": lambda span, first: games.Manner(span, "each side", first),
    "alternate": lambda span, first, end: games.Manner(span, "alternate", first, None if end == "all pass" else end),
    "one_side": lambda span, side: games.Manner(span, "one side", side),
    "at_once": lambda span: games.Manner(span, "at once"),
    "repeat_stage": lambda span, end: games.Manner(span, "repeat", None, end),
    "only_if": lambda span, test: games.Manner(span, "if", None, test),
    "scenario": dc.Scenario,
    "formula": games.Formula,
    "players": games.Players,
    "lasts": games.Lasts,
    "placement": lambda span, turn, forces: games.Deployment(span, turn, None, body=forces or ()),
    "force": games.Force,
    "fitted_force": lambda span, force, fittings: evolve(force, span=span, fittings=fittings),
    "phases": dc.Phases,
    "sides": dc.Sides,
    "lengths": dc.Lengths,
    "hexes": lambda span, first, last, which, lines: dc.Grid(span, "hexes", first, last, which, lines == "rows right"),
    "squares": lambda span, first, last, count: dc.Grid(span, "squares", first, last, neighbours=count),
    "areas": lambda span, names: dc.Areas(span, "areas", names),
    "space_attributes": dc.Terrain,
    "edge_attributes": dc.Terrain,
    "tabletop": dc.Tabletop,
    "map": dc.Map,
    "legend": dc.Legend,
    "covers": lambda span, ground: maps.Cover(span, False, ground),
    "leaves_out": lambda span, ground: maps.Cover(span, True, ground),
    "size": maps.Size,
    "marked": maps.Marked,
    "marked_through": maps.MarkedThrough,
    "marked_along": maps.MarkedAlong,
    "named_space": maps.NamedSpace,
    "borders": maps.Borders,
    "position": maps.Position,
    "region": maps.Region,
    "zone": maps.Zone,
    "layer": maps.Layer,
    "file": maps.File,
    "synonym": maps.Synonym,
    "mark": lambda span, negated, name: maps.Mark(span, bool(negated), name),
    "valued_mark": lambda span, *rest: maps.Mark(span, False, *rest),
    "block": maps.Block,
    "strips": lambda span, word, *ends: maps.Strips(span, word.removesuffix("s"), *ends),
    "border": maps.Edge,
    "style": maps.Style,
    "measure": lambda span, name, fractions: dc.Measure(span, name, bool(fractions)),
    "die": dc.Die,
    "stored": dc.Attribute,
    "reset": lambda span, name, type, period: dc.Attribute(span, name, type, None, period),
    "profiles": dc.Profiles,
    "unit_type": lambda span, name, parent: dc.UnitType(span, False, name, parent),
    "some_unit_type": lambda span, name: dc.UnitType(span, False, name, None),
    "unit_member": armies.Member,
    "takers": armies.Takers,
    "thing": armies.Item,
    "upgrade": lambda span, name, takers, deal, price: armies.Upgrade(span, name, takers, deal[0], deal[1], price),
    "army_list": dc.ArmyList,
    "passage": dc.Passage,
    "passage_part": dc.PassagePart,
    "withdraw_passage": partial(dc.RemoveDeclaration, titled=dc.Passage),
    "withdraw_army_list": partial(dc.RemoveDeclaration, titled=dc.ArmyList),
    "brings": games.Brings,
    "part": games.Part,
    "former_name": lambda span, old, today: dc.FormerName(span, Name(old.span, old.text), today),
    "value_profile": lambda span, name: dc.Kind(span, True, name, None, is_profile=True),
    "numbered_trait": terms.Trait,
    "parameter": dc.Parameter,
    "value": dc.Value,
    "fact": dc.Fact,
    "key": dc.Key,
    "table": dc.Table,
    "action": partial(dc.Event, is_action=True),
    "event": partial(dc.Event, is_action=False),
    "way": partial(dc.Way, is_action=False),
    "always": dc.Always,
    "example": dc.Example,
    "odds": lambda span, chart, title, base: dc.Example(span, title, base, "chart" if chart else "table"),
    "track_step": dc.TrackStep,
    "track": dc.Track,
    "cell": dc.Cell,
    "heading": dc.Headings,
    "loose_figure": lambda span, _, rest: (span, rest),
    "loose_rest": lambda span, *_: span,
}

# Likewise, but the last child is the body, or None if that is on the lines below.
_BLOCKS: dict[str, Callable[..., object]] = {
    "branch": lines.Branch,
    "otherwise": lines.Otherwise,
    "for_each": lines.ForEach,
    "repeat": lines.Repeat,
    "pick": lines.Pick,
    "deployment": games.Deployment,
    "option": lines.Option,
}

# The rules that yield a word, a number or a tuple, and have no node of their own.
_VALUES: dict[str, Callable[..., object]] = {
    "several": lambda *items: items,
    "no_bound": lambda: None,
    "no_manner": lambda: (),
    "named_period": lambda name: name.text,
    "forever": lambda: None,
    "once": lambda: 1,
    "twice": lambda: 2,
    "nearest": lambda _: "nearest",
    "period": lambda word: word.removesuffix("s"),
    "is": lambda word: "not" in word,
    "is_kind": lambda word: "not" in word,
    "selector": lambda selector, operand: (selector, operand),
}

_Body = tuple[lines.Statement, ...] | None


@frozen
class Builder:
    source: Source

    def build(self, tree: ParseTree, depth: int = 0) -> Any:
        span = Span(self.source, 0, 0) if tree.meta.empty else Span(self.source, tree.meta.start_pos, tree.meta.end_pos)
        if depth > limits.NESTING:
            message = f"This lies within more than {limits.NESTING} operations."
            hint = "Name a part of the line with `let` or `value`."
            raise Problem("too-large", message, span, hint)
        rule, children = str(tree.data), []
        for child in tree.children:  # a tree, a token, or None for an `[optional]` part that is absent
            children.append(self.build(child, depth + 1) if isinstance(child, Tree) else getattr(child, "value", None))
        if rule in _VALUES:
            return _VALUES[rule](*children)
        if rule in _NODES:
            return _NODES[rule](span, *children)
        if rule in _BLOCKS:
            return _BLOCKS[rule](span, *children[:-1], body=children[-1] or ())
        if method := getattr(self, f"_{rule}", None):
            return method(span, *children)
        (word,) = children
        return word

    # Expressions

    def _quantity(self, span: Span, digits: str, unit: str | None = None) -> terms.Quantity:
        written = span.text[len(digits) :].lstrip()
        unit_span = Span(self.source, span.end - len(written), span.end)
        name = Name(unit_span, unit) if unit else None
        return terms.Quantity(span, digits.removesuffix("+"), name, digits.endswith("+"))

    def _whole(self, span: Span, digits: str) -> int:
        if "." in digits:
            raise Problem("whole-number", f"`{digits}` is not a whole number.", span, "A count has no decimals.")
        return int(digits)

    def _dice(self, span: Span, written: str) -> terms.Dice:
        count, _, sides = written.lower().partition("d")
        return terms.Dice(span, terms.Quantity(span, count, None) if count else None, int(sides))

    def _so_many(self, span: Span, count: Expression, unit: str) -> Expression:
        if unit[0] in "dD" and unit[1:].isdecimal():
            return terms.Dice(span, count, int(unit[1:]))
        return terms.CountedUnit(span, count, Name(span, unit))

    def _is_same(self, span: Span, negated: bool, other: Expression) -> terms.Comparison:
        return terms.Comparison(span, "is", other, negated)

    def _that(self, span: Span, predicate: terms.Predicate) -> terms.Filter:
        return terms.Filter(span, (), predicate)

    def _near(self, span: Span, reach: Expression, centre: Expression) -> terms.Filter:
        return terms.Filter(span, (), terms.IsWithin(span, False, reach, centre))

    def _open_selection(self, span: Span, selection: terms.Selection, where: Expression) -> terms.Selection:
        return evolve(selection, span=span, where=where)

    def _handle(
        self,
        span: Span,
        pool: Expression,
        handling: str,
        which: Expression | tuple[str, Expression],
        once: str | None,
    ) -> terms.Handled:
        selector, operand = which if isinstance(which, tuple) else ("is", which)
        return terms.Handled(span, pool, handling, selector, operand, bool(once))

    def _handle_some(
        self, span: Span, pool: Expression, handling: str, most: Expression, which: Expression | tuple[str, Expression]
    ) -> terms.Handled:
        return evolve(self._handle(span, pool, handling, which, "once"), most=most)

    def _loose_handling(self, span: Span, *parts: Any) -> NoReturn:
        figure, rest = parts[-2]
        raise ambiguities.loose_arithmetic(span, figure, rest)

    def _guard(self, span: Span, condition: Expression | None, exception: Expression | None) -> Expression | None:
        if exception is None:
            return condition
        negation = terms.Not(exception.span, exception)
        return negation if condition is None else _logic("and", span, condition, negation)

    # Types

    def _open_band(self, span: Span, low: terms.Bound, unit: str) -> terms.Band:
        """`1.. cm` has its unit at the end, like `1..6 cm`."""
        if not isinstance(low, terms.Quantity) or low.unit:
            raise Problem("syntax", f"`{unit}` does not fit here.", span, f"Write the range as `1.. {unit}`.")
        return terms.Band(span, evolve(low, unit=Name(span, unit)), None)

    def _named_type(self, span: Span, optional: str | None, names: tuple[Name, ...]) -> terms.Type:
        return terms.NamedType(span, bool(optional), names)

    def _range_type(self, span: Span, optional: str | None, band: terms.Band) -> terms.Type:
        return terms.RangeType(span, bool(optional), band)

    def _one_of(self, span: Span, optional: str | None, *names: Name) -> terms.Type:
        return terms.Members(span, names, optional=bool(optional))

    def _any_of(self, span: Span, *names: Name | terms.Trait) -> terms.Type:
        numbered = tuple(each for each in names if isinstance(each, terms.Trait))
        return terms.Members(span, tuple(e for e in names if isinstance(e, Name)), several=True, numbered=numbered)

    def _ladder(self, span: Span, *names: Name) -> terms.Type:
        return terms.Members(span, names, ordered=True)

    # Statements

    def _one_period(self, span: Span, period: str) -> lines.Duration:
        return lines.Duration(span, None, period)

    def _duration(self, span: Span, count: Expression, period: str | None) -> lines.Duration:
        """The name of a stage is read as the unit of its count: `2 gunnery phases`."""
        if period:
            return lines.Duration(span, count, period)
        if isinstance(count, terms.Quantity) and count.unit:
            return lines.Duration(span, evolve(count, unit=None), count.unit.text)
        if isinstance(count, terms.CountedUnit):
            return lines.Duration(span, count.count, count.unit.text)
        hint = "Write it as `for this turn` or `for 2 turns`."
        raise Problem("syntax", "This does not say for how long.", span, hint)

    def _become(
        self,
        span: Span,
        subject: Expression,
        negated: str | None,
        state: Name,
        duration: lines.Duration | None,
    ) -> lines.Statement:
        return lines.Become(span, subject, bool(negated), state, duration)

    def _cease(self, span: Span, _: str, state: Name, duration: lines.Duration | None) -> lines.Statement:
        return lines.Become(span, None, True, state, duration)

    def _bare(self, span: Span, path: Expression, duration: lines.Duration | None) -> lines.Statement:
        if isinstance(path, Name):
            return lines.Become(span, None, False, path, duration)
        if duration or not isinstance(path, terms.Call):
            hint = "Say what happens to it, as in `ship damaged` or `ship's hull -= 1`."
            raise Problem("syntax", "This names something, but does nothing with it.", span, hint)
        return lines.Invoke(span, path)

    def _restore(self, span: Span, change: lines.Statement) -> lines.Statement:
        if not isinstance(change, lines.Assign | lines.Become):
            raise Problem("syntax", "Only a status can be restored.", span, "Write it as `restore ship sound`.")
        return evolve(change, span=span, restore=True)

    def _create(
        self, span: Span, kind: Name, called: Name | None, settings: tuple[lines.Setting, ...] | None
    ) -> lines.Statement:
        return lines.Create(span, kind, called, settings or ())

    def _draw(self, span: Span, selection: terms.Selection, body: _Body) -> lines.Statement:
        return lines.Pick(span, None, selection, body=body or ())

    # Clauses and steps

    def _when(
        self,
        span: Span,
        triggers: tuple[Name | lines.Moment, ...],
        after: tuple[Name, ...] | None,
        condition: Expression | None,
        body: _Body,
    ) -> lines.When:
        return lines.When(span, triggers, after or (), condition, body=body or ())

    def _adjust_rounding(
        self, span: Span, value: Name, rounding: terms.Rounding, condition: Expression | None
    ) -> lines.Adjust:
        return lines.Adjust(span, value, rounding.direction, rounding.step, condition)

    def _given_piece(
        self, span: Span, name: Name, kind: Name, settings: tuple[lines.Setting, ...] | None
    ) -> lines.GivenPiece:
        return lines.GivenPiece(span, name, kind, settings or ())

    def _do(
        self,
        span: Span,
        call: Expression,
        times: int | None,
        dice: tuple[Expression, ...] | None,
        answers: tuple[Expression, ...] | None,
    ) -> lines.Do:
        return lines.Do(span, call, 1 if times is None else times, dice or (), answers or ())

    def _next_action(
        self, span: Span, call: Expression, times: int | None, answers: tuple[Expression, ...] | None
    ) -> lines.Do:
        return evolve(self._do(span, call, times, None, answers), follows=True)

    def _rounds(self, span: Span, times: tuple[lines.Range, ...] | None, until: Expression | None) -> lines.Rounds:
        if not times and not until:
            raise Problem("syntax", "This does not say how often.", span, "Add `10 times`, or `until` and a condition.")
        return lines.Rounds(span, times or (), until)

    # Declarations

    def _chapter(self, span: Span, unprinted: str | None, title: terms.Text) -> dc.Chapter:
        return dc.Chapter(span, not unprinted, title)

    def _enumeration(self, span: Span, name: Name, members: terms.Members) -> dc.Enumeration:
        return dc.Enumeration(span, name, members.names, members.ordered)

    def _kind(self, span: Span, abstract: str | None, ordered: str | None, name: Name, parent: Name | None) -> dc.Kind:
        return dc.Kind(span, bool(abstract), name, parent, bool(ordered))

    def _derived(self, span: Span, name: Name, value: Expression) -> dc.Attribute:
        return dc.Attribute(span, name, None, value)

    def _replace_attribute(self, span: Span, kind: Name, name: Name, value: Expression) -> dc.ReplaceAttribute:
        return dc.ReplaceAttribute(span, kind, self._derived(span, name, value))

    def _rule(self, span: Span, name: Name, overrides: tuple[Name, ...] | None) -> dc.Rule:
        return dc.Rule(span, name, overrides or ())

    def _profile(self, span: Span, name: Name) -> dc.Headings:
        return dc.Headings(span, (name,))
