"""Checks scenarios. A scenario's own rules are ordinary ones, each line of which holds only while it is played."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.checker import forces, maps, wording
from ruledsl.checker.expressions import outermost
from ruledsl.checker.periods import check_period
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Problem
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.scenarios import Scenario, in_scenario
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import games, lines, terms


def own_entries(node: dc.Scenario) -> Iterator[dc.Rule | dc.Always]:
    title = node.title.text
    for entry in node.body:
        if isinstance(entry, dc.Rule):
            yield evolve(entry, body=tuple(_while_played(line, title) for line in entry.body))
        elif isinstance(entry, dc.Always):
            yield evolve(entry, body=tuple(_claimed_while_played(line, title) for line in entry.body))


def _claimed_while_played(line: lines.Claim, title: str) -> lines.Claim:
    if isinstance(line, lines.AfterClaim):
        return evolve(line, body=tuple(_claimed_while_played(each, title) for each in line.body))
    return lines.IfClaim(line.span, terms.InScenario(line.span, title), body=(line,))


def _while_played(line: lines.Clause, title: str) -> lines.Clause:
    test = terms.InScenario(line.span, title)
    return evolve(line, condition=terms.Logic(line.span, "and", (test, line.condition)) if line.condition else test)


def scenario_of(rule: dc.Rule) -> str | None:
    test = rule.body[0].condition if rule.body else None
    test = test.operands[0] if isinstance(test, terms.Logic) else test
    return test.title if isinstance(test, terms.InScenario) else None


def declare(symbols: Symbols, node: dc.Scenario) -> None:
    """What other declarations need to know of it."""
    symbols.cited.declare(terms.Name(node.title.span, node.title.text), "scenario")
    symbols.scenarios[node.title.text] = Scenario(node.title.text)
    symbols.has_absent_sides |= any(isinstance(line, games.Players) for line in node.body)
    for line in node.body:
        if isinstance(line, games.Formula):
            symbols.formulas.setdefault(line.fact.key, {})[node.title.text] = line


def check(symbols: Symbols, node: dc.Scenario) -> Scenario:
    """A later line stands in for an earlier one only if a variant has added it."""
    scenario = Scenario(node.title.text, symbols.maps[0].title if symbols.maps else None)
    seen: dict[object, terms.Node] = {}
    for line in node.body:
        with symbols.report.recover():
            if isinstance(line, dc.Rule | dc.Always | games.Deployment):
                continue
            about = line.side if isinstance(line, games.Brings) else getattr(line, "fact", None)
            first = seen.setdefault((type(line), about, line.span.source), line)
            if first is not line:
                label = Label(first.span, "first said here")
                raise Problem("duplicate-name", "A scenario has only one such line.", line.span, "Remove one.", label)
            scenario = scenario if isinstance(line, games.Brings) else _with_line(symbols, scenario, line)
    scope = evolve(
        outermost(symbols), map=next((each for each in symbols.maps or () if each.title == scenario.map), None)
    )
    muster = forces.Muster(scope, scenario)
    armies = {line.side: line for line in node.body if isinstance(line, games.Brings)}
    for line in node.body:
        with symbols.report.recover():
            if isinstance(line, games.Deployment):
                muster.read(line)
            elif isinstance(line, games.Brings) and line.side in armies:
                muster.bring(armies.pop(line.side))
    scenario = evolve(scenario, forces=tuple(muster.forces), pieces=tuple(muster.pieces), armies=tuple(muster.armies))
    symbols.scenarios[scenario.title] = evolve(scenario, notes=wording.notes(symbols, node.notes))
    if muster.arrivals:
        symbols.arrivals.append(_arrivals(scenario.title, muster.arrivals, node))
    return symbols.scenarios[scenario.title]


def _with_line(
    symbols: Symbols, scenario: Scenario, line: lines.GivenMap | games.Players | games.Lasts | games.Formula
) -> Scenario:
    match line:
        case lines.GivenMap():
            return evolve(scenario, map=maps.titled(symbols, line.title).title)
        case games.Players():
            check_period(symbols, "side's turn", line)
            named = {forces.side_named(symbols, each) for each in line.sides}
            return evolve(scenario, sides=tuple(each for each in symbols.clock.sides if each in named))
        case games.Lasts() if line.turns < 1:
            raise Problem("out-of-range", "A scenario lasts at least one turn.", line.span, "Write `lasts 1 turn`.")
        case games.Lasts():
            return evolve(scenario, length=line.turns)
    if not symbols.cited.get(line.fact, "fact"):
        advice = "Only a fact can be given a formula here. To change a value, write a rule."
        symbols.unknown(line.fact, "fact", symbols.cited.names("fact"), advice)
    return scenario


def _arrivals(title: str, arrivals: Sequence[tuple[int, st.Body]], node: dc.Scenario) -> cs.Case:
    number = ex.Apply(ty.WHOLE, "turn number")
    turns = sorted({turn for turn, _ in arrivals})
    tests = [ex.Compare(ty.YES_NO, number, "is", ex.Constant(ty.WHOLE, turn)) for turn in turns]
    bodies = [tuple(step for at, body in arrivals if at == turn for step in body) for turn in turns]
    steps = tuple(map(st.If, tests, bodies)) if turns[1:] else bodies[0]
    return cs.Case(title, ex.joined("and", in_scenario(title), ex.joined("or", *tests)), cs.React(steps), node.span)
