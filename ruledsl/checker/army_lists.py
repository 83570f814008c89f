"""Checks army lists, and the event that `forbid army list` is about."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.checker import wording
from ruledsl.checker.expressions import outermost
from ruledsl.checker.forces import Muster
from ruledsl.checker.periods import check_period
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Label, Problem
from ruledsl.model import expressions as ex
from ruledsl.model.armies import ARMY_LIST, ArmyList
from ruledsl.model.ruleset import Event, Parameter
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Notes, Slot
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import games, lines, terms


def declare_event(symbols: Symbols, rules: Sequence[dc.Rule]) -> None:
    """Only if a rule names it, and the author has nothing else of that name."""
    clauses = (line for rule in rules for line in rule.body if isinstance(line, lines.Forbid | lines.Allow))
    named = (name for line in clauses if isinstance(line.actions, tuple) for name in line.actions)
    if ARMY_LIST in symbols.cited.entries or not (use := next((e for e in named if e.key == ARMY_LIST), None)):
        return
    with symbols.report.recover(), symbols.declaring(ARMY_LIST):
        check_period(symbols, "side's turn", use)
        symbols.cited.built_in(ARMY_LIST, ARMY_LIST)
        side, notes = (
            ex.Variable(symbols.enumerations["side"], "side"),
            Notes(says=(Slot("side"), " brings an army list")),
        )
        symbols.events[ARMY_LIST] = Event(ARMY_LIST, (Parameter(side),), notes=notes, weighs_armies=True)


def check_bans(symbols: Symbols) -> None:
    event = symbols.events.get(ARMY_LIST)
    for case in event.bans if event and event.weighs_armies else ():
        if symbols.footprints.of(case).asks:
            hint = "Use only what the pieces store, and values."
            symbols.report.error("misplaced", "Nobody can be asked a fact about an army list.", case.span, hint)


def check(symbols: Symbols, node: dc.ArmyList) -> ArmyList:
    key = terms.name_key(node.title.text)
    if first := symbols.army_lists.get(key):
        message, place = f'There is already an army list "{first[0].title.text}".', Label(first[0].span, "the first")
        raise Problem("duplicate-name", message, node.title.span, "Give one another title, or write `replace`.", place)
    symbols.army_lists[key] = node, None
    check_period(symbols, "side's turn", node)
    musters = {side: Muster(outermost(symbols), Scenario(""), prefix=f"{side} ") for side in symbols.clock.sides}
    for side, muster in musters.items():
        muster.read(games.Deployment(node.span, None, terms.Name(node.span, side), body=node.body))
        if len(muster.forces) < len(node.body):  # for the next side, the messages would be the same
            raise AlreadyReported
    forces = tuple(evolve(each, side=None) for each in next(iter(musters.values())).forces)
    pieces = tuple((side, tuple(muster.pieces)) for side, muster in musters.items())
    result = ArmyList(node.title.text, forces, pieces, wording.notes(symbols, node.notes), node.span)
    symbols.army_lists[key] = node, result
    return result
