"""Works out which parts of an action's result can be shown to a player, in a ruleset that hides things.

Code is *disclosable* if it can reach a secret only through the pieces that it is given. The viewer can see whether
those have one, so showing such a result, or cutting it down, tells the viewer nothing new.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from ruledsl.ir import taint
from ruledsl.ir.effects import Effects
from ruledsl.ir.lowering.cases import condition_of
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Case, Forbid, Hide
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Ruleset
from ruledsl.model.walk import walk
from ruledsl.variants.equivalence import reach

_NEWS_DICE = ("<own dice>", "<all dice>")


@frozen
class Disclosure:
    effects: Effects

    @property
    def ruleset(self) -> Ruleset:
        return self.effects.ruleset

    @cached_property
    def lines(self) -> list[tuple[Case, Hide]]:
        cases = (clause.case for rule in self.ruleset.rules.values() for clause in rule.clauses)
        return [(case, case.outcome) for case in cases if isinstance(case.outcome, Hide)]

    def viewers(self) -> ty.Type:
        """The type of the players. Any piece of the same root kind is one, even if nothing is hidden from it."""
        type = self.lines[0][1].viewers.variable.type
        return ty.Piece((self.ruleset.kinds.lineage(type.kinds[0])[-1],)) if isinstance(type, ty.Piece) else type

    def aliased(self) -> list[str]:
        """The kinds of which rules create pieces that a viewer may not see, or not recognise."""
        masked = tuple(hide.piece.name for _, hide in self.lines if hide.all_but or not hide.attributes)
        created = dict.fromkeys(each.kind for each in self.effects.statements if isinstance(each, st.Create))
        return [kind for kind in created if self.ruleset.kinds.is_a(kind, masked)]

    @cached_property
    def telling(self) -> dict[str, list[str]]:
        """By kind, the attributes that can be hidden and in which the book's lists of such pieces differ. The lists
        give the ids too, so an id would tell what is hidden."""
        if not self.lines:
            return {}
        ruleset, found = self.ruleset, dict[str, dict[str, None]]()
        armies = [place for each in ruleset.army_lists for _, own in each.pieces for place in own]
        written = {name for name, _ in self.effects.footprints.of(self.effects.statements).writes}
        for scenario in ruleset.scenarios:
            listed = [(each.kind, dict(each.settings)) for each in (*scenario.pieces, *armies)]
            listed += [(each.kind, dict(each.settings)) for each in scenario.forces if each.turn]
            groups: dict[object, dict[str, object]] = {}
            for kind, settings in listed:
                given = {own.name: constant for own, constant in settings.items()}
                values = {
                    e.name: getattr(given.get(e.name, e.default), "value", None) for e in ruleset.kinds[kind].attributes
                }
                lines = [hide for _, hide in self.lines if ruleset.kinds.is_a(kind, (hide.piece.name,))]
                hidden = [
                    name for name in values if any(name in each.attributes and not each.all_but for each in lines)
                ]
                fixed = tuple(value for name, value in values.items() if name not in (*hidden, *written))
                first = groups.setdefault((kind, fixed), values)
                found.setdefault(kind, {}).update((name, None) for name in hidden if first[name] != values[name])
        return {kind: list(names) for kind, names in found.items() if names}

    def disclosable(self) -> Iterator[tuple[tuple[str, str], list[str]]]:
        """Each whole action, and each refusing rule, that is disclosable, with the secret attributes that it uses."""
        events = self.ruleset.events
        for action in self.ruleset.actions:
            parts: dict[str, list[object]] = {}
            if action.name not in (END_PHASE, END_TURN):
                routes = [each.among for each in action.parameters if each.among]
                own: list[object] = [action.limits, action.costs, routes]
                parts = {"": [own, action.body, action.reactions, action.bans], action.name: own}
                ways = (events[each.way] for each in routes)
                parts |= {case.rule: [routes] for way in ways for case in (*way.bans, *way.stops)}
                if steps := _rolling(action):
                    parts["<dice>"] = parts["<own dice>"] = [own, action.body[:steps]]
                if self.effects.footprints.of((action.body, action.reactions)).rolls:
                    parts["<all dice>"] = [own, action.body, action.reactions]
                for part, names in self._steering(action):
                    yield (action.name, part), names
            for each in (action, *([events[END_PHASE]] if action.name == END_TURN and END_PHASE in events else [])):
                for rule, nodes in self._bans(each):
                    parts.setdefault(rule, []).extend([nodes, [each.among for each in action.parameters]])
            for rule, nodes in parts.items():
                if (
                    uses := self._uses(nodes, [cost.purse for cost in action.costs], is_for_dice=rule in _NEWS_DICE)
                ) is not None:
                    yield (action.name, rule), uses

    @cached_property
    def _writes(self) -> dict[str, set[taint.Write]]:
        own = (each for each in self.ruleset.actions if each.name not in (END_PHASE, END_TURN))
        return {each.name: taint.of_request(self.effects, each) for each in own}

    @cached_property
    def _steering_actions(self) -> list[str]:
        return [name for name, writes in self._writes.items() if self._secret(writes) != []]

    def is_always_told(self, action: Event) -> bool:
        """Whether every player learns of it each time that it is taken."""
        named = tuple(kind for each in action.parameters for kind in ty.kinds_in(each.type))
        hidden = tuple(hide.piece.name for _, hide in self.lines if not (hide.attributes or hide.all_but))
        return action.name not in self._steering_actions and not self.ruleset.kinds.overlap(named, hidden)

    def _steering(self, action: Event) -> Iterator[tuple[str, list[str]]]:
        """The parts of `_Reporting._DISCLOSABLE` that say whether an action and its dice may be shown."""
        steered = {"<request>": self._writes[action.name]}
        if steps := _rolling(action):
            steered["<rolled>"] = taint.of_rolls(self.effects, action, steps)
        if action.name in self._steering_actions and (signs := self._signs(action.name)):
            steered["<arguments>"] = taint.of_arguments(self.effects, action)
            yield "<signs>", signs
        yield from ((part, names) for part, writes in steered.items() if (names := self._secret(writes)) is not None)

    def _signs(self, action: str) -> list[str]:
        """The attributes that, among the actions that steer a secret, only this one changes, and only on the actor.
        A reference is never one, since any removal may clear it."""
        stored = (each for kind in self.ruleset.kinds for each in kind.attributes)
        others = {each.name for each in stored if ty.kinds_in(each.type)}
        for name in self._steering_actions:
            others.update(each.attribute for each in self._writes[name] if name != action or each.argument != 0)
        return sorted({each.attribute for each in self._writes[action]} - others)

    def _secret(self, writes: set[taint.Write]) -> list[str] | None:
        """The written attributes that may be hidden. None if one neither belongs nor refers to an argument."""
        references = set(filter(self._may_refer_to_hidden, writes))
        secret = {
            write
            for _, hide in self.lines
            for write in writes
            if not (hide.attributes or hide.all_but) or (write.attribute in hide.attributes) != hide.all_but
            if hide.piece.name in write.kinds or self.ruleset.kinds.overlap(write.kinds, (hide.piece.name,))
        }
        places = [*(each.argument for each in secret), *(each.referent for each in references)]
        return None if None in places else sorted({each.attribute for each in secret | references})

    def _may_refer_to_hidden(self, write: taint.Write) -> bool:
        """A reference to a hidden piece reads as none, so it can hold a secret even if it is not itself hidden."""
        kinds = self.ruleset.kinds
        hidden = tuple(hide.piece.name for _, hide in self.lines if not (hide.attributes or hide.all_but))
        attributes = [kind.attribute(write.attribute) for kind in kinds.under(write.kinds)]
        attributes += [
            own.attribute(write.attribute) for own in self.ruleset.terrain.values() if own.name in write.kinds
        ]
        return any(kinds.overlap(ty.kinds_in(each.type), hidden) for each in attributes if each)

    def _bans(self, action: Event) -> Iterator[tuple[str, list[object]]]:
        def tests(index: int) -> list[object]:
            return [condition_of(action.bans, index), *map(tests, action.bans[index].beaten_by)]

        for index, case in enumerate(action.bans):
            if isinstance(case.outcome, Forbid):
                over = case.outcome.over
                yield case.rule, [tests(index), over if self.effects.may_ask(over) else self._membership(over)]

    def _membership(self, among: ex.Expression | None) -> object:
        """The nodes that decide whether a given piece is `among` some. A refusal's reason names that piece."""
        match among:
            case ex.Query(rank=None):
                return [among.condition, self._membership(among.source)]
            case ex.Consult(source="value") if not (declared := self.ruleset.values[among.name]).cases:
                return [among.arguments, self._membership(declared.default)]
        return among

    def _uses(self, root: object, paid: Sequence[ex.Attribute], *, is_for_dice: bool) -> list[str] | None:
        """The secret attributes that `root` uses. None if it may reach a secret other than through its arguments. What
        a removal does to other pieces has no say in the dice, unless that is read."""
        kinds = self.ruleset.kinds
        used, found = {each.name for each in paid}, set[str]()
        for node in self._reach(root):
            match node:
                case ex.Read() | st.Change():
                    used.add(node.attribute.name)
                    found.update(ty.kinds_in(node.attribute.type))
                case ex.Query(source=None) | ex.Consult(source="fact"):
                    found.update(ty.kinds_in(node.type))
                case st.Create():
                    found.add(node.kind)
                    used.update(attribute.name for attribute, _ in node.settings)
                case Case(outcome=Advance()):
                    used.add(self.ruleset.tracks[node.rule].counter.name)
                case st.Remove() if not is_for_dice:
                    return None  # every reference to the piece changes, whoever holds it
                case st.End() | st.Offer():
                    return None  # the clock's rules, and another action's, may reach anything
        secret = set[str]()
        for _, hide in self.lines:
            is_masking = hide.all_but or not hide.attributes
            own = set() if is_masking else used.intersection(hide.attributes)
            if own and isinstance(hide.piece.type, ty.Site):
                return None
            is_renaming = any(name in hide.attributes for names in self.telling.values() for name in names)
            if (is_masking or is_renaming or own) and kinds.overlap(tuple(found), (hide.piece.name,)):
                return None
            secret |= own
        return sorted(secret)

    def _reach(self, root: object) -> Iterator[object]:
        """Every node under `root`, and under the events, tracks, values and tables that it uses."""
        pending, seen = [root], set[str]()
        while pending:
            for node in reach(self.ruleset, pending.pop()):
                yield node
                if isinstance(node, ex.Consult) and node.name not in seen:
                    seen.add(node.name)
                    pending.append(self.ruleset.consulted(node.name))
                elif isinstance(node, ex.Routes) and node.way not in seen:
                    seen.add(node.way)
                    pending.append(self.ruleset.events[node.way].step_rules(self.ruleset.values))


def _rolling(action: Event) -> int:
    """The number of its steps up to and including the last that rolls."""
    return max((place for place, step in enumerate(action.body, 1) if _rolls(step)), default=0)


def _rolls(step: st.Statement) -> bool:
    return any(isinstance(e, ex.Roll | ex.Handle) or (isinstance(e, st.Pick) and not e.chooser) for e in walk(step))
