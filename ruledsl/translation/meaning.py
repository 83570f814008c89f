"""What a piece of generated text is about, in terms that do not depend on its English.

    rule long shot:                                key      rule long shot
      forbid shoot if distance(a, b) > 12"   →     digest   of all the rest, with a gap for the number
                                                   figures  12 in

Catalogs store all three, so they are a file format, and what goes into a digest must stay as it is.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator

from attrs import frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model.constants import fold, number_of
from ruledsl.model.examples import Do, Edit, Odds, Place, Property, Step
from ruledsl.model.walk import find
from ruledsl.prose import pieces
from ruledsl.prose.numbering import followers, is_printed
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Numeral
from ruledsl.testing.runs import Run
from ruledsl.translation.shapes import Reader, says, sort_of

_STEPS = {"event", "override", "value", "change", "roll", "answer", "draw", "create", "remove", "clock", "win"}
_OF_A_STEP = {"step", "event", "args", "piece", "attribute", "from", "to", "until", "rule", "by", "value", "result"}
_OF_A_STEP |= {"faces", "answer", "drawn", "winner", "turn", "side", "phase", "shifts"}
_SORTS = {rs.Kind: "kind", rs.Value: "value", rs.Fact: "fact", rs.Table: "table", rs.Track: "track", rs.Rule: "rule"}


@frozen
class Meaning:
    """If the author has `worded` it, the same English is no sign of the same meaning."""

    key: str
    digest: str
    figures: tuple[Numeral, ...]
    worded: bool = False


def meaning(scope: Scope, subject: object, part: str) -> Meaning:
    """`subject` and `part` are those of `Voice.generated`."""
    entry, node = subject if isinstance(subject, tuple) else (subject, subject)
    reader = Reader(scope)
    is_worded = isinstance(entry, rs.Rule) and entry.notes.says is not None and node is entry
    shape = [_run(scope, node) if isinstance(node, Run) else reader.entry(node)]
    if node is not entry:
        shape.append(_signature(entry))
    if not is_worded:
        shape += [
            reader.asides,
            *_surroundings(scope, node),
            *(_mentioned(scope, name) for name in sorted(reader.names)),
        ]
    digest = hashlib.sha256(json.dumps(shape, sort_keys=True, default=str).encode()).hexdigest()[:10]
    return Meaning(_key(entry) + (f", {part}" if part else ""), digest, tuple(reader.figures), is_worded)


def _key(entry: object) -> str:
    match entry:
        case Run():
            return f"example {entry.example.title}"
        case ex.Attribute():
            return f"attribute {entry.owner}'s {entry.name}"
        case rs.Event():
            return f"{'action' if entry.is_action else 'event'} {entry.name}"
        case rs.Glossary(subject=subject):
            return f"word {subject if isinstance(subject, str) else subject.name}"
        case rs.Roster():
            return f"profiles of {entry.parent}"
        case rs.Clock():
            return "turn"
        case Property():
            return f"always {entry.name}"
    assert isinstance(entry, rs.Kind | rs.Value | rs.Fact | rs.Table | rs.Track | rs.Rule), entry
    return f"{_SORTS[type(entry)]} {entry.name}"


def _signature(entry: object) -> object:
    if not isinstance(entry, rs.Event | rs.Value | rs.Fact | rs.Table):
        return None
    result = None if isinstance(entry, rs.Event) else sort_of(entry.type)
    return [entry.name, [[each.name, sort_of(each.type)] for each in entry.parameters], result, says(entry.notes)]


def _mentioned(scope: Scope, name: str) -> object:
    """What a sentence can take from another entry that it names."""
    ruleset = scope.ruleset
    if event := ruleset.events.get(name):
        return [_signature(event), name in scope.numbers or followers(event)]
    value = ruleset.values.get(name)
    fixed = value and fold(ex.Consult(value.type, "value", name, ()), ruleset.values)
    shown = fixed and (number_of(fixed) is not None or fixed.value)
    return [_signature(value or ruleset.facts.get(name) or ruleset.tables[name]), shown]


def _surroundings(scope: Scope, entry: object) -> Iterator[object]:
    """What other entries add to the text of this one."""
    ruleset = scope.ruleset
    if isinstance(entry, rs.Kind):
        yield [[each.name, is_printed(each, ruleset)] for each in ruleset.kinds if each.parent == entry.name]
    elif isinstance(entry, rs.Value):
        yield sorted({cs.STAGES[c.outcome.operator] == "base" for c in entry.cases if isinstance(c.outcome, cs.Adjust)})
    elif isinstance(entry, rs.Event) and not entry.is_action:
        yield bool(entry.reactions)
    elif isinstance(entry, rs.Rule):
        for clause in entry.clauses:
            events = [ruleset.events[name] for name in clause.subjects if name in ruleset.events]
            yield any(case.beaten_by for event in events for case in event.bans if case.rule == entry.name)
            if isinstance(clause.case.outcome, cs.React) and not clause.case.outcome.body:
                yield [[bool(e.body), sorted([c.rule, len(c.beaten_by)] for c in e.reactions)] for e in events]


def _run(scope: Scope, run: Run) -> object:
    """An example is told from all that happened in it, numbers included, in the words of the entries that took part."""
    ruleset, reader, example = scope.ruleset, Reader(scope), run.example
    results = [result for each in run.played for result in each.results]
    steps = [step for result in results for step in result["steps"] if step["step"] in _STEPS]
    happened = [
        [reader.read(each.step) for each in run.played],
        [{key: step[key] for key in _OF_A_STEP.intersection(step)} for step in steps],
        [[result["status"], [reason["rule"] for reason in result.get("reasons", ())]] for result in results],
        example.times if isinstance(example, Odds) else bool(run.failure),
    ]
    named = {step.get("event") or step.get("value") or step.get("attribute") for step in steps} | reader.names
    named |= {each["question"]["name"] for each in (*steps, *results) if each.get("question")}
    named |= {name for each in run.played for name in _names(each.step)}
    declared = [
        each for some in (ruleset.events, ruleset.values, ruleset.facts, ruleset.tables) for each in some.values()
    ]
    attributes = [each for kind in ruleset.kinds for each in pieces.own_attributes(kind)]
    wording = sorted([each.name, *says(each.notes)] for each in (*declared, *attributes) if each.name in named)
    refused = {result["steps"][0]["event"] for result in results if result["status"] == "refused"}
    terms = [reader.read((each.during, each.limits, each.costs)) for each in ruleset.actions if each.name in refused]
    bases = [each.title for each in ruleset.examples if each.spans == example.spans[: len(each.spans)]]
    return [happened, wording, terms, bases, [[each.figures, each.unit] for each in reader.figures]]


def _names(step: Step) -> list[str]:
    """Those of its action or attributes."""
    match step:
        case Do():
            return [step.action]
        case Place():
            return [attribute.name for attribute, _ in step.settings]
        case Edit():
            return [step.attribute.name]
    return [each.attribute.name for each in find(step, ex.Read)]
