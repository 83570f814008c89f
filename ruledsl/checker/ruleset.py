"""Checks a whole ruleset, in passes that each rely on those before."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from attrs import Factory, define, evolve

from ruledsl.attachments import Attachments, Fetcher
from ruledsl.checker import (
    army_lists,
    boards,
    chapters,
    derived,
    events,
    former_names,
    kinds,
    maps,
    piles,
    places,
    precedence,
    profiles,
    rolled,
    scenarios,
    sequence,
    setting,
    tables,
    tracks,
    traits,
    unit_types,
    values,
    ways,
    wording,
)
from ruledsl.checker.assemble import Assembly
from ruledsl.checker.cases import CaseChecker
from ruledsl.checker.examples import Examples
from ruledsl.checker.figures import figures_of
from ruledsl.checker.legend import check_legend
from ruledsl.checker.map_changes import check_map_changes
from ruledsl.checker.pictures import PictureLoader
from ruledsl.checker.properties import check_property
from ruledsl.checker.rosters import roster
from ruledsl.checker.rule_index import RuleIndex
from ruledsl.checker.symbols import Declared, Symbols
from ruledsl.diagnostics import Diagnostic, Label, Report, Span
from ruledsl.model.boards import Areas, Map
from ruledsl.model.cases import Case
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.examples import Example, Property, broken_by_variant
from ruledsl.model.ruleset import END_PHASE, END_TURN, GAME_OVER, Entry, Event, Origin, Rule, Ruleset, Value
from ruledsl.model.text import Remark
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms
from ruledsl.syntax.advice.semantic import with_hint
from ruledsl.variants.editions import Edition
from ruledsl.variants.targets import name_of

N = TypeVar("N")

_CITED = {dc.Value: "value", dc.Fact: "fact", dc.Table: "table", dc.Rule: "rule", dc.Always: "property"}
_ABOUT_ABSENCE = ("idle-override", "no-clock", "no-grid", "bad-map", "not-neighbours")
_ABOUT_A_NAME = ("unknown-name", "unknown-attribute", "unknown-placeholder", "wrong-sort", "duplicate-name")


def check(
    assembly: Assembly, report: Report, fetch: Fetcher | None = None, with_pictures: bool = True
) -> Ruleset | None:
    """The checked ruleset, or None if `report` has any error. Errors that follow from a syntax error are dropped."""
    checked: dict[Edition, Ruleset] = {}
    attachments = Attachments(assembly.folders, fetch)
    pictures = PictureLoader(attachments if fetch and with_pictures else None)
    for edition in (*assembly.edition.below, assembly.edition):
        own = Report()
        inherited = {id(entry) for base in edition.below for entry in base.entries}
        bases = tuple(checked[base] for base in edition.bases)
        earlier = [value for base in bases for value in base.values.values()]
        origin = Origin(edition.entries, inherited, assembly.vocabularies[edition], attachments)
        symbols = Symbols(own, attachments, pictures)
        checker = _Checker(edition.entries, CaseChecker(RuleIndex(symbols)), inherited, earlier)
        ruleset = checker.run(edition.title)
        check_map_changes(symbols, edition)
        imprint = wording.imprint(checker.symbols, assembly.imprints[edition], [base.imprint for base in bases])
        outdated = tuple(dict.fromkeys(checker.outdated.values()))
        if ruleset:
            checked[edition] = evolve(
                ruleset, bases=bases, outdated=outdated, imprint=imprint, path=edition.span.source.path, origin=origin
            )
        for found in maps.without_lost_names(own.diagnostics):
            if not any(_is_cascaded(found, faulty) for faulty in assembly.faulty):
                report.add(_blaming_variant(with_hint(found), edition))
        assert report.failed or not (own.failed or checker.rejected), "a declaration was dropped without an error"
        if own.failed:
            break  # every variant above would only repeat these errors
    return None if report.failed else checked[assembly.edition]


def recheck(ruleset: Ruleset, entries: tuple[dc.Entry, ...], report: Report) -> Ruleset | None:
    """`ruleset` with other entries, and without its pictures."""
    assert ruleset.origin
    symbols = Symbols(report, ruleset.origin.attachments)
    case_checker, earlier = CaseChecker(RuleIndex(symbols)), list(ruleset.values.values())
    checked = _Checker(entries, case_checker, ruleset.origin.inherited, earlier).run(ruleset.title)
    return None if report.failed or not checked else evolve(checked, origin=evolve(ruleset.origin, entries=entries))


def _blaming_variant(found: Diagnostic, edition: Edition) -> Diagnostic:
    """Points to the variant for an error in a base, since the base had none by itself."""
    sources = {entry.span.source for base in edition.below for entry in base.entries}
    if found.severity == "warning" or found.span.source not in sources:
        return found
    cause = Label(edition.span, "this variant changes what the line relies on; it can `replace` or `remove` that too")
    return evolve(found, related=(*found.related, cause))


def _is_cascaded(found: Diagnostic, faulty: Span) -> bool:
    """Whether `found` may only be there because the parser left out a part of `faulty`."""
    span = found.span
    if found.code in _ABOUT_ABSENCE or (span.source == faulty.source and faulty.start <= span.start <= faulty.end):
        return True
    name = re.escape(terms.name_key(span.text).strip('{}"'))
    return found.code in _ABOUT_A_NAME and bool(re.search(rf"(?<!\w){name}(?!\w)", terms.name_key(faulty.text)))


@define
class _Checker:
    """`results` has the checked form of each declaration that is not kept in the symbols, by the node's identity.
    `inherited` has the nodes that come from a base, and `outdated` the errors in its examples and properties, by title
    or name. `earlier` has the values that have their names already."""

    entries: Sequence[dc.Entry]
    case_checker: CaseChecker
    inherited: set[int]
    earlier: Sequence[Value]
    outdated: dict[tuple[bool, str], Diagnostic] = Factory(dict)
    results: dict[int, Entry] = Factory(dict)
    rejected: set[int] = Factory(set)

    @property
    def symbols(self) -> Symbols:
        return self.case_checker.symbols

    def nodes(self, *node_classes: type[N]) -> list[N]:
        return [entry for entry in self.entries if isinstance(entry, node_classes) and id(entry) not in self.rejected]

    def attempt(self, node: object, step: Callable[[], Entry | None]) -> None:
        """Runs one step of checking `node`. If it fails, later passes leave the node alone."""
        self.rejected.add(id(node))
        with self.symbols.report.recover():
            if result := step():
                self.results[id(node)] = result
            self.rejected.discard(id(node))
        if id(node) in self.rejected and isinstance(name := getattr(node, "name", None), terms.Name):
            self.symbols.broken.add(name.key)

    def run(self, title: str) -> Ruleset | None:
        """None if the sequence, the board or the table is rejected, since all that rests on it would be an error."""
        self.entries = list(self._spelled_out())
        kind_nodes, rosters = self._declare_names()
        plans = self._plan_tracks()
        self._declare_setting()
        value_profiles = self._declare_rows(rosters)
        is_unsure = any(isinstance(each, dc.Sequence) and id(each) in self.rejected for each in self.entries)
        if is_unsure or (terrain := self._declare_ground()) is None:
            return None
        kind_nodes += terrain
        setting.declare_inline(self.symbols, self.entries)
        kind_nodes = traits.with_numbers_apart(self.symbols, kind_nodes)
        for profile, rows in value_profiles:
            self.attempt(profile, partial(profiles.declare_columns, self.case_checker, profile, rows))
        of_values = {profile.name for profile, _ in value_profiles}
        listed = {row.name.text for node, rows in rosters if node.parent not in of_values for row in rows}
        formulas = [(owner, line) for owner, line in self._declare_kinds(kind_nodes, plans) if owner not in listed]
        formulas += rolled.derive_columns(self.symbols, kind_nodes, listed)
        self._declare_signatures(formulas, plans := [plan for plan in plans if plan.kind in self.symbols.kinds_by_name])
        valid = [k for k in kind_nodes if k.name.text in self.symbols.kinds_by_name and id(k) not in self.rejected]
        for kind in valid:
            kinds.resolve_defaults(self.symbols, kind)
        for kind in valid:
            kinds.check_defaults(self.symbols, kind)
        self._check_maps()
        self._check_bodies(plans)
        for profile, _ in value_profiles:
            self.attempt(profile, partial(profiles.entry, self.symbols, profile))
        for node, rows in rosters:
            self.attempt(node, partial(roster, self.symbols, node, rows))
        self._check_the_rest()
        ways.check_followed(self.symbols, self.nodes(dc.Way))
        army_lists.check_bans(self.symbols)
        renamed = former_names.check(self.symbols, self.nodes(dc.FormerName))
        return evolve(
            chapters.ruleset(title, self.symbols, self.entries, self.results, self.inherited), former_names=renamed
        )

    def _spelled_out(self) -> Iterator[dc.Entry]:
        """Each entry, and after it those that it implies."""
        for entry in self.entries:
            found: list[dc.Entry] = [entry]
            if isinstance(entry, dc.Scenario):
                found += scenarios.own_entries(entry)
            elif isinstance(entry, dc.Kind) and entry.ordered:
                found = piles.with_order(entry, self.entries, self.symbols.report)
            if id(entry) in self.inherited:
                self.inherited = self.inherited | set(map(id, found)) if found[1:] else self.inherited
            yield from found

    def _declare_names(self) -> tuple[list[dc.Kind], list[tuple[dc.Profiles, list[dc.Kind]]]]:
        symbols = self.symbols
        symbols.cited.built_in("action", END_TURN, END_PHASE)
        symbols.cited.built_in("reason", GAME_OVER)
        for node in self.nodes(dc.Sequence)[:1]:
            symbols.cited.entries[SEQUENCE] = Declared(SEQUENCE, "rule", node.span)
        kind_nodes: list[dc.Kind] = []
        rosters = []
        of_values = {node.name for node in self.nodes(dc.Kind) if node.is_profile}
        for entry in self.entries:
            if isinstance(entry, dc.Profiles):
                rosters.append((entry, list(kinds.profile_kinds(symbols, entry))))
                kind_nodes += rosters[-1][1] if entry.parent not in of_values else ()
            elif isinstance(entry, dc.Kind):
                kind_nodes += [entry] * (not entry.is_profile)
            elif isinstance(entry, dc.Scenario):
                self.attempt(entry, partial(scenarios.declare, symbols, entry))
            elif isinstance(entry, dc.Way):
                self.attempt(entry, partial(ways.declare_names, symbols, entry))
            elif isinstance(entry, dc.Event):
                self.attempt(
                    entry, partial(symbols.cited.declare, entry.name, "action" if entry.is_action else "event")
                )
            elif isinstance(entry, dc.Value | dc.Fact | dc.Table | dc.Rule | dc.Always):
                self.attempt(entry, partial(symbols.cited.declare, entry.name, _CITED[type(entry)]))
        for kind in kind_nodes:
            self.attempt(kind, partial(symbols.types.declare, kind.name, "kind"))
        return kinds.in_order(symbols, [kind for kind in kind_nodes if id(kind) not in self.rejected]), rosters

    def _declare_rows(self, rosters: list[tuple[dc.Profiles, list[dc.Kind]]]) -> list[tuple[dc.Kind, list[dc.Kind]]]:
        """Gives each valid `profile`, with its rows."""
        found = []
        for node in (each for each in self.nodes(dc.Kind) if each.is_profile):
            rows = [row for table, own in rosters if table.parent == node.name for row in own]
            self.attempt(node, partial(profiles.declare_rows, self.symbols, node, rows))
            found += [(node, rows)] * (id(node) not in self.rejected)
        return found

    def _plan_tracks(self) -> list[tracks.Plan]:
        plans: list[tracks.Plan] = []
        nodes = self.nodes(dc.Track)
        for node in nodes:
            with self.symbols.report.recover():
                plans.append(tracks.plan(self.symbols, node, nodes))
        return plans

    def _declare_setting(self) -> None:
        symbols = self.symbols
        seen: dict[type, setting.Setting] = {}
        for entry in self.entries:
            if isinstance(entry, setting.Setting):
                self.attempt(entry, partial(setting.declare_setting, symbols, entry, seen.get(type(entry))))
                seen[type(entry)] = entry
            elif isinstance(entry, dc.Measure | dc.Die | dc.Enumeration):
                self.attempt(entry, partial(setting.declare_term, symbols, entry))
        for node in self.nodes(dc.Sequence):  # after the sides
            self.attempt(node, partial(sequence.declare, symbols, node))

    def _declare_ground(self) -> list[dc.Kind] | None:
        """Gives the terrain, as kinds, or None after a fault."""
        symbols = self.symbols
        grounds = [entry for entry in self.entries if isinstance(entry, boards.Ground)]
        for ground in grounds:  # after the lengths, in which a table is measured
            self.attempt(
                ground, partial(boards.declare, symbols, ground, grounds[0] if ground is not grounds[0] else None)
            )
        if any(id(ground) in self.rejected for ground in grounds):
            return None
        nodes = self.nodes(dc.Terrain)
        with symbols.report.recover():
            return [boards.terrain_kind(symbols, node, nodes[:place]) for place, node in enumerate(nodes) if node.body]
        return None

    def _declare_kinds(self, nodes: list[dc.Kind], plans: list[tracks.Plan]) -> list[derived.Line]:
        symbols = self.symbols
        formulas: list[derived.Line] = []
        for node in nodes:
            with symbols.report.recover():
                counters = [plan.counter for plan in plans if plan.kind == node.name.text]
                formulas += [(node.name.text, line) for line in kinds.declare_kind(symbols, node, counters)]
        return formulas

    def _declare_signatures(self, formulas: list[derived.Line], plans: list[tracks.Plan]) -> None:
        symbols, case_checker = self.symbols, self.case_checker
        for name, (owner, line) in derived.declare(symbols, formulas, self.earlier).items():
            symbols.pending[name] = partial(values.check_derived, case_checker, name, owner, line)
        for value in self.nodes(dc.Value):
            symbols.pending[value.name.text] = partial(values.check_value, case_checker, value)
        for fact in self.nodes(dc.Fact):
            symbols.pending[fact.name.text] = partial(values.check_fact, symbols, fact)
        for table in self.nodes(dc.Table):
            symbols.pending[table.name.text] = partial(tables.check_table, symbols, table)
        tracks.declare_events(symbols, plans)
        for event in self.nodes(dc.Event):
            self.attempt(event, partial(events.declare_event, symbols, event))
        for way in self.nodes(dc.Way):
            self.attempt(way, partial(ways.declare, case_checker, way))
        has_phases = symbols.clock.phases or symbols.clock.sides or symbols.scenarios
        for name in [END_PHASE, END_TURN] if has_phases else [END_TURN]:
            symbols.events[name] = Event(name, is_action=True)
        army_lists.declare_event(symbols, self.nodes(dc.Rule))
        case_checker.rule_index.build(self.nodes(dc.Rule), {plan.name: plan.event for plan in plans}, self.inherited)
        for event in self.nodes(dc.Event):
            self.attempt(event, partial(events.resolve_defaults, symbols, event))

    def _check_maps(self) -> None:
        symbols, checked, nodes = self.symbols, list[Map](), self.nodes(dc.Map)
        for node in nodes:
            self.attempt(node, partial(maps.check_map, symbols, node, checked))
            if isinstance(map := self.results.get(id(node)), Map):
                checked.append(map)
            else:
                symbols.broken.add(terms.name_key(node.title.text))
        symbols.maps = checked
        for label, span in symbols.unverified:
            with symbols.report.recover():
                places.verify(label, span, checked)
        if isinstance(symbols.board, Areas) and not nodes:
            hint = 'Add a `map "Title":` with lines such as `North Bay borders South Bay`.'
            symbols.report.error(
                "bad-map", "Nothing says which areas are neighbours.", self.nodes(dc.Areas)[0].span, hint
            )

    def _check_bodies(self, plans: list[tracks.Plan]) -> None:
        symbols = self.symbols
        symbols.resolve_all()
        for sequence_node in self.nodes(dc.Sequence):
            self.attempt(sequence_node, partial(sequence.complete, symbols, sequence_node))
        for unit_type in (each for each in self.nodes(dc.UnitType) if each.name.text in symbols.kinds_by_name):
            with symbols.report.recover():
                unit_types.check(symbols, unit_type)
        for army_list in self.nodes(dc.ArmyList):
            self.attempt(army_list, partial(army_lists.check, symbols, army_list))
        for scenario in self.nodes(dc.Scenario):
            self.attempt(scenario, partial(scenarios.check, symbols, scenario))
        reactions: dict[str, list[Case]] = {"turn starts": symbols.arrivals}
        if symbols.arrivals:
            symbols.events.setdefault("turn starts", Event("turn starts", is_moment=True))
        for plan in plans:
            reactions.setdefault(plan.event, []).append(tracks.check_track(symbols, plan, plans))
        nodes = {node.name.text: node for node in self.nodes(dc.Event)}
        for name, event in list(symbols.events.items()):
            with symbols.report.recover():
                events.complete_event(self.case_checker, event, nodes.get(name), reactions.get(name, ()))
        symbols.footprints.forget()
        piles.check_one_at_a_time(symbols)
        with symbols.report.recover():
            for name, event in symbols.events.items():
                symbols.measure(name)
                symbols.events[name] = evolve(event, clashes=precedence.clashes(symbols, event.reactions))

    def _check_the_rest(self) -> None:
        symbols = self.symbols
        examples = Examples(symbols)
        printed = True
        for node in self.entries:
            if id(node) in self.rejected:
                continue
            if isinstance(node, dc.Chapter):
                printed = node.printed
            elif not printed and not isinstance(node, dc.Always | dc.Example | dc.Note | dc.FormerName):
                hint = "An unprinted chapter holds only examples and `always` properties."
                symbols.report.error("misplaced", "Players would never see this.", node.span, hint)
            match node:
                case dc.Rule():
                    self.attempt(node, partial(self._rule, node))
                case dc.Always():
                    self._check(node, partial(check_property, symbols, node))
                case dc.Example():
                    self._check(node, partial(examples.check, node, inherited=id(node) in self.inherited))
                case dc.Legend() if node is not (first := self.nodes(dc.Legend)[0]):
                    place = Label(first.span, "first declared here")
                    symbols.report.error(
                        "duplicate-name", "A ruleset has only one legend.", node.span, "Join them.", place
                    )
                case dc.Legend():
                    self.attempt(node, partial(check_legend, symbols, node))
                case dc.Note():
                    self.attempt(node, partial(self._remark, node))

    def _check(self, node: dc.Always | dc.Example, step: Callable[[], Property | Example]) -> None:
        """A variant may invalidate an inherited example or property. That fails its tests, but not its build."""
        is_example = isinstance(node, dc.Example)
        start = node.base if isinstance(node, dc.Example) else None
        key = (is_example, terms.name_key(name_of(node)))
        fault = self.outdated.get((True, terms.name_key(start.text))) if start else None
        if id(node) not in self.inherited:
            if fault:
                self.symbols.report.add(fault)
            self.attempt(node, step)
            return
        report, self.symbols.report = self.symbols.report, Report()
        with self.symbols.report.recover():
            self.results[id(node)] = evolve(step(), inherited=True)
        errors = [found for found in self.symbols.report.diagnostics if found.severity == "error"]
        self.symbols.report = report
        if fault or errors:
            self.outdated[key] = fault or broken_by_variant(errors[0], name_of(node), is_example=is_example)
            self.results.pop(id(node), None)

    def _rule(self, node: dc.Rule) -> Rule:
        clauses = tuple(clause for line in node.body if (clause := self.case_checker.clause(line)))
        worded = any("{" in note.text.text or note.role == "says" for note in node.notes)
        notes = wording.notes(
            self.symbols,
            node.notes,
            figures=figures_of(self.symbols, node) if worded else (),
            may_be_unprinted=True,
        )
        overrides = self.case_checker.rule_index.overrides[node.name.text]
        return Rule(node.name.text, overrides, clauses, notes, scenarios.scenario_of(node))

    def _remark(self, node: dc.Note) -> Remark | None:
        if node.role == "cite":
            hint = "Indent it under the rule that it cites for."
            self.symbols.report.error("misplaced", "This citation belongs to nothing.", node.span, hint)
        return next(iter(wording.notes(self.symbols, [node]).remarks), None)
