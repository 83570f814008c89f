"""Identifies the subject of generated text by a key and a digest that do not depend on its English wording.

    rule long shot:                                key      rule long shot
      forbid shoot if distance(a, b) > 12"   →     digest   of all the rest, with a gap for the number
                                                   figures  12 in

Catalogs store all three, so they are a file format: what goes into a digest must not change.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import assert_never

from attrs import frozen

from ruledsl.model import cases as cs
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model.armies import ArmyList
from ruledsl.model.boards import Terrain
from ruledsl.model.constants import fold, number_of
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Remark
from ruledsl.model.walk import find
from ruledsl.prose import periods, profiles
from ruledsl.prose.boards import Ground
from ruledsl.prose.printed import is_printed, own_attributes, reacting_rules
from ruledsl.prose.scope import Gathered, Scope
from ruledsl.prose.text import Numeral
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.testing.runs import Run
from ruledsl.translation.shapes import Encoder, says_shape, type_shape

# The steps of a resolver's result, and their fields, that go into the digest of an example.
_STEP_KINDS = {"event", "override", "value", "change", "roll", "answer", "draw", "create", "remove", "clock", "win"}
_STEP_FIELDS = {"step", "event", "args", "piece", "attribute", "from", "to", "until", "rule", "by", "value", "result"}
_STEP_FIELDS |= {"faces", "answer", "drawn", "winner", "turn", "side", "phase", "shifts"}
_STEP_KINDS |= {"route", "halt"}
_STEP_FIELDS |= {"place", "way", "start", "spaces", "costs", "cost", "at"}
_PREFIXES = {rs.Kind: "kind", rs.Value: "value", rs.Fact: "fact", rs.Table: "table", rs.Track: "track", rs.Rule: "rule"}

_PASSAGE = "passage"
_Subject = rs.Entry | ex.Attribute | Run


@frozen
class Meaning:
    """With `has_says`, the author wrote the text, so unchanged English does not imply an unchanged meaning."""

    key: str
    digest: str
    figures: tuple[Numeral, ...]
    has_says: bool = False


def meaning(scope: Scope, subject: object, part: str) -> Meaning:
    """`subject` and `part` are as for `PassageTranslator.generated`."""
    if isinstance(subject, Gathered):
        return _gathered(scope, subject)
    entry, node = subject if isinstance(subject, tuple) else (subject, subject)
    assert isinstance(entry, _Subject), entry
    encoder = Encoder(scope)
    has_says = isinstance(entry, rs.Rule) and entry.notes.says is not None and node is entry
    shape = [_run_shape(scope, node) if isinstance(node, Run) else encoder.encode_entry(node)]
    if node is not entry:
        shape.append(entry.sides if isinstance(entry, rs.Clock) else _signature(entry))
    if not has_says:
        shape += [
            encoder.wording,
            *(_outside_influences(scope, entry) if node is entry else ()),
            *(_referenced_entry(scope, name) for name in sorted(encoder.names)),
        ]
    digest = hashlib.sha256(json.dumps(shape, sort_keys=True, default=str).encode()).hexdigest()[:10]
    return Meaning(_key(entry) + (f", {part}" if part else ""), digest, tuple(encoder.figures), has_says)


def is_optional(key: str) -> bool:
    """Without the text of a passage's part, the book prints those of the declarations in it."""
    return key.startswith(f"{_PASSAGE} ")


def _gathered(scope: Scope, part: Gathered) -> Meaning:
    """A part of a passage means all that its declarations do, and rests on what the passage is about."""
    own = [meaning(scope, each, "") for each in part.entries if not isinstance(each, Ground | rs.Lengths)]
    fixed = [_referenced_entry(scope, e.name) for e in part.entries if isinstance(e, rs.Value)]
    encoder = Encoder(scope)
    described = [encoder.encode_attribute(each) for entry in part.entries for each in _described(entry)]
    shape = [[[e.key, e.digest] for e in own], fixed, described, _signature(part.head), says_shape(part.notes)]
    digest = hashlib.sha256(json.dumps(shape, sort_keys=True, default=str).encode()).hexdigest()[:10]
    terrain = (f"terrain {each.name}" for each in part.entries if isinstance(each, Terrain))
    first = next(chain((each.key for each in own), terrain))
    name = "the pieces" if part.role == "overview" else first + ", procedure" * (part.role == "procedure")
    has_says = bool(part.notes.says) or any(each.has_says for each in own)
    figures = (*(figure for each in own for figure in each.figures), *encoder.figures)
    return Meaning(f"{_PASSAGE} {name}", digest, figures, has_says)


def _described(entry: rs.Entry) -> Sequence[ex.Attribute]:
    """The attributes that a passage puts in sentences. The entry's own text has them in a table that is rebuilt."""
    return entry.columns if isinstance(entry, rs.Profile) else own_attributes(entry)


def _key(entry: _Subject) -> str:
    assert not isinstance(entry, Ground), "these are made of stock phrases"
    match entry:
        case Run():
            return f"example {entry.example.title}"
        case ex.Attribute():
            return f"attribute {entry.owner}'s {entry.name}"
        case rs.Event():
            return f"{'action' if entry.is_action else 'way' if entry.is_way else 'event'} {entry.name}"
        case rs.Glossary(subject=subject):
            return f"word {subject if isinstance(subject, str) else subject.name}"
        case rs.Roster():
            return f"profiles of {entry.parent}"
        case rs.Clock():
            return "turn"
        case ArmyList():
            return f"army list {entry.title}"
        case Scenario():
            return f"scenario {entry.title}"
        case ck.Property():
            return f"always {entry.name}"
        case rs.Kind() | rs.Value() | rs.Fact() | rs.Table() | rs.Track() | rs.Rule():
            return f"{_PREFIXES[type(entry)]} {entry.name}"
        case rs.Lengths() | Remark() | ck.Example():
            raise AssertionError("these have no generated text to translate")
    assert_never(entry)


def _signature(entry: object) -> object:
    if not isinstance(entry, rs.Event | rs.Value | rs.Fact | rs.Table):
        return None
    result = None if isinstance(entry, rs.Event) else type_shape(entry.type)
    parameters = [[each.name, type_shape(each.type)] for each in entry.parameters]
    return [entry.name, parameters, result, says_shape(entry.notes)]


def _referenced_entry(scope: Scope, name: str) -> object:
    """The parts of another entry that can affect a sentence that names it."""
    ruleset = scope.ruleset
    if event := ruleset.events.get(name):
        return [_signature(event), name in scope.numbers or reacting_rules(event)]
    value = ruleset.values.get(name)
    fixed = value and fold(ex.Consult(value.type, "value", name, ()), ruleset.values)
    shown = fixed and (number_of(fixed) is not None or fixed.value)
    return [_signature(ruleset.consulted(name)), shown]


def _outside_influences(scope: Scope, entry: _Subject) -> Iterator[object]:
    """What other entries add to the text of this one."""
    ruleset = scope.ruleset
    assert not isinstance(entry, Ground)
    match entry:
        case rs.Kind():
            yield [[each.name, is_printed(each, ruleset)] for each in ruleset.kinds if each.parent == entry.name]
        case rs.Value():
            stages = (cs.STAGES[c.outcome.operator] for c in entry.cases if isinstance(c.outcome, cs.Adjust))
            yield sorted({stage == "base" for stage in stages})
            if table := profiles.rolled_column(ruleset, entry):
                yield list(profiles.unlisted(ruleset, entry, table).values())
        case rs.Event(is_way=True):
            yield from _outside_influences(scope, ruleset.values[cost_of(entry.name)])
        case rs.Event():
            yield from () if entry.is_action else [bool(entry.reactions)]
            if (covered := periods.covering(ruleset.clock, entry.during)) != list(entry.during):
                yield covered
        case rs.Rule():
            for clause in entry.clauses:
                events = [ruleset.events[name] for name in clause.subjects if name in ruleset.events]
                yield any(case.beaten_by for event in events for case in event.bans if case.rule == entry.name)
                if isinstance(clause.case.outcome, cs.React) and not clause.case.outcome.body:
                    yield [[bool(e.body), sorted([c.rule, len(c.beaten_by)] for c in e.reactions)] for e in events]
        case rs.Roster() | rs.Glossary() | rs.Clock() | rs.Lengths() | rs.Fact() | rs.Table() | rs.Track():
            pass
        case Scenario() | ArmyList() | ck.Property() | Remark() | ck.Example() | ex.Attribute() | Run():
            pass
        case _:
            assert_never(entry)


def _run_shape(scope: Scope, run: Run) -> object:
    """An example's text depends on all that happened, numbers included, and on the wording of the entries used."""
    ruleset, encoder, example = scope.ruleset, Encoder(scope), run.example
    results = [result for each in run.played for result in each.results]
    steps = [step for result in results for step in result["steps"] if step["step"] in _STEP_KINDS]
    happened = [
        [encoder.encode(each.step) for each in run.played],
        [{key: step[key] for key in _STEP_FIELDS.intersection(step)} for step in steps],
        [[result["status"], [reason["rule"] for reason in result.get("reasons", ())]] for result in results],
        example.times if isinstance(example, ck.Odds) else bool(run.failure),
    ]
    named = {step.get("event") or step.get("value") or step.get("attribute") for step in steps} | encoder.names
    named |= {each["question"]["name"] for each in (*steps, *results) if each.get("question")}
    named |= {name for each in run.played for name in _step_names(each.step)}
    declared = ruleset.with_parameters
    owners: list[rs.Entry] = [*ruleset.kinds, *ruleset.terrain.values()]
    attributes = [each for owner in owners for each in own_attributes(owner)]
    wording = sorted([each.name, *says_shape(each.notes)] for each in (*declared, *attributes) if each.name in named)
    refused = {result["steps"][0]["event"] for result in results if result["status"] == "refused"}
    terms = [encoder.encode((each.during, each.limits, each.costs)) for each in ruleset.actions if each.name in refused]
    routes = (own.among for each in ruleset.actions if each.name in refused for own in each.parameters)
    terms += map(encoder.encode, filter(None, routes))
    bases = [each.title for each in ruleset.examples if each.spans == example.spans[: len(each.spans)]]
    played_on = [example.map] if ruleset.maps[1:] else []
    return [happened, wording, terms, bases, [[each.figures, each.unit] for each in encoder.figures], *played_on]


def _step_names(step: ck.Step) -> list[str]:
    """The names of the action or the attributes that the step uses."""
    match step:
        case ck.Do():
            return [step.action]
        case ck.Begin():
            return []
        case ck.Place():
            return [attribute.name for attribute, _ in step.settings]
        case ck.Edit() | ck.EditTerrain():
            return [step.attribute.name]
        case ck.SetClock() | ck.Suppose() | ck.Expect() | ck.ExpectRefusal() | ck.ExpectQuestion():
            return [each.attribute.name for each in find(step, ex.Read)]
    assert_never(step)
