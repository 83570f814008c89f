"""Describes a worked example from its run: the starting position, then each action and its result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, takewhile

from attrs import evolve

from ruledsl.book import outcomes
from ruledsl.book.cast import Cast, cast
from ruledsl.book.effects import moment
from ruledsl.english import with_article
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import find, walk
from ruledsl.prose import amounts, attributes, comparisons, words
from ruledsl.prose.clauses import chained, clause, stated
from ruledsl.prose.draft import Cite, Draft, Line, Noun, Sentences, joined, prefixed, say, series
from ruledsl.prose.editing import edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Emphasis, Numeral
from ruledsl.testing.runs import Plain, Played, Run

_SETUP = ck.Place | ck.Edit | ck.EditTerrain | ck.SetClock
# With this many actions that change one number, the example is shown as a table of its running total.
_MIN_TABLE_ROWS = 5


def tell(scope: Scope, run: Run, earlier: Sequence[Run]) -> tuple[Block, ...]:
    pieces = cast(scope, run)
    played, lines = run.played, []
    if base := base_example(run, earlier):
        played = played[len(base.played) :]
        lines = [Line(say("this follows on from the example {}", Emphasis((base.example.title,))))]
    elif played and isinstance(begin := played[0].step, ck.Begin):
        played, lines = played[1:], _describe_start(pieces, begin, played[0].results, played[1:])
    elif run.example.map and scope.ruleset.maps[1:]:
        lines = [Line(say("this is played on the map {}", Emphasis((run.example.map,))))]
    # The start of a scenario has its own paragraph, unless more set-up follows.
    is_apart = not base and bool(played) and played != run.played and isinstance(played[0].step, ck.Do)
    paragraphs: list[list[Line]] = [[]] if is_apart else []
    # A fact is described when an action asks for it.
    shown = (each for each in _without_repeats(played, scope.ruleset.tables) if not isinstance(each.step, ck.Suppose))
    for is_setup, group in groupby(shown, lambda each: isinstance(each.step, _SETUP)):
        steps = list(group)
        paragraphs += [_describe_setup(pieces.scope, steps)] if is_setup else _describe_play(pieces, steps)
    if run.failure:
        notice = "The example stops here, because the rules do not give what its author expected."
        paragraphs.append([Line((Emphasis((notice,)),))])
    paragraphs[:1] = [[*lines, *(paragraphs[0] if paragraphs else [])]]
    english = tuple(block for each in paragraphs for block in edit(each, scope.numbers))
    return scope.translator.generated(scope, run, "", english) if english else ()


def _describe_start(pieces: Cast, step: ck.Begin, results: Sequence[Plain], later: Sequence[Played]) -> list[Line]:
    """What happens at the start is told only if the example decides it, and the time only if it keeps that."""
    set_up = takewhile(lambda each: isinstance(each.step, _SETUP | ck.Suppose), later)
    keeps_time = not any(isinstance(each.step, ck.SetClock) for each in set_up)
    lines = [Line(say("a game of {}{} begins", Emphasis((step.scenario,)), Cite((step.scenario,))))]
    for result in results:
        is_told = step.dice or step.answers or result["status"] != "done"
        clock = [each for each in result["steps"] if each["step"] == "clock" and keeps_time][-1:]
        start = {"step": "event", "args": {}}  # an outcome is what follows its first step
        lines += outcomes.outcome(pieces, {**result, "steps": [start, *(result["steps"] if is_told else clock)]})
    return lines


def base_example(run: Run, earlier: Sequence[Run]) -> Run | None:
    """The earlier example that `run` continues, whose steps are not repeated."""
    return max((each for each in earlier if _continues(run, each)), key=lambda each: len(each.played), default=None)


def _continues(run: Run, base: Run) -> bool:
    count = len(base.example.spans)
    return not base.failure and 0 < count <= len(run.played) and run.example.spans[:count] == base.example.spans


def _without_repeats(played: Sequence[Played], tables: Container[str]) -> Iterator[Played]:
    """Keeps only the first of several identical table lookups in an example."""
    seen: list[Plain] = []
    for each in played:
        results = []
        for result in each.results:
            results.append({**result, "steps": [step for step in result["steps"] if step not in seen]})
            if result["status"] != "refused":
                seen += (step for step in result["steps"] if step["step"] == "value" and step["value"] in tables)
        yield evolve(each, results=tuple(results))


def _describe_setup(scope: Scope, steps: list[Played]) -> list[Line]:
    placed = [each.step for each in steps if isinstance(each.step, ck.Place)]
    # A piece that is named after its kind and has no settings needs no introduction.
    placed = [each for each in placed if each.settings or not _is_named_after_kind(scope.names[each.piece], each.kind)]
    pieces = [_describe_piece(scope, each) for each in placed]
    clock = {step.part: step.value for each in steps if isinstance(step := each.step, ck.SetClock)}
    lines = [Line(say("it is {}", moment(scope, clock)))] if clock else []
    for step in (each.step for each in steps if isinstance(each.step, ck.Edit | ck.EditTerrain)):
        owner = scope.names[step.piece] if isinstance(step, ck.Edit) else scope.noun(step.site)
        found = comparisons.state(scope, owner, step.attribute, step.value)
        lines.append(Line(say("suppose that {}", found.words)))
    listing = Line(("these pieces are in play",), tuple(map(tuple, pieces)))
    placing = [listing] if len(pieces) > 2 else [line for piece in pieces for line in piece]
    return [*lines[: bool(clock)], *placing, *lines[bool(clock) :]]


def _describe_piece(scope: Scope, step: ck.Place) -> list[Line]:
    """Numbers and places follow the kind in one sentence, and states come in a second."""
    piece, has, states = scope.names[step.piece], [], []
    where: Draft = ()
    for attribute, value in step.settings:
        type, noun = ty.present(attribute.type), scope.noun(value)
        if attributes.is_place(attribute) and value.value is not None and not attribute.notes.says:
            where = say("{} {}", "in" if isinstance(type, ty.Space) else "at", noun)
        elif isinstance(type, ty.Number) and value.value is not None and not attribute.notes.says:
            has.append(_amount(attribute, value, noun))
        else:
            states.append(comparisons.state(scope, piece, attribute, value))
    states.sort(key=lambda each: each.subject != piece)
    if _is_named_after_kind(piece, step.kind):
        placed = [clause(piece, "is", "{}", where)] if where else []
        return [Line(chained([*placed, *([clause(piece, "has", "{}", series(has))] if has else []), *states]))]
    rest = joined(filter(None, [(words.indefinite(step.kind),), where]), " ")
    opening = clause(piece, "is", "{}{}", rest, say("{} with {}", "," * bool(where), series(has)) if has else ())
    return [Line(opening.words), *([Line(chained(states))] if states else [])]


def _is_named_after_kind(piece: Noun, kind: str) -> bool:
    return piece.referent is not None and piece.referent.thing.role.lower().endswith(kind.lower())


def _amount(attribute: ex.Attribute, value: ex.Constant, noun: Noun) -> Draft:
    unit, name = amounts.unit_of(attribute.type), attribute.name + " rating" * attributes.is_trait(attribute)
    if unit and (unit.startswith(f"{name} ") or words.one_of(name) in (unit, unit.split()[0])):
        return noun.words
    if words.is_plural(name) and not unit:
        return say("{} {}", noun, words.one_of(name) if value.value == 1 else name)
    return say("{} of {}", name if words.is_plural(name) else with_article(name), noun)


def _describe_play(pieces: Cast, steps: list[Played]) -> list[list[Line]]:
    """A paragraph for each action, or one table for many that all change one number."""
    key = _running_total_key(pieces, [result for each in steps for result in each.results])
    actions: list[tuple[Plain | None, list[Line]]] = [(None, [])]
    changed: set[outcomes.AttributeKey] = set()
    for is_action, run in groupby(steps, lambda each: isinstance(each.step, ck.Do)):
        if not is_action:
            tests = [each.step.condition for each in run if isinstance(each.step, ck.Expect)]
            actions[-1][1].extend(_expectations(pieces.scope, ex.joined("and", *tests), changed))
            changed = set()
            continue
        for each in run:
            assert isinstance(each.step, ck.Do)
            for result in each.results:
                consulted = (step for step in result["steps"] if step["step"] == "value")
                changed |= {(str(arg), step["value"]) for step in consulted for arg in step["args"].values()}
                changed |= set(map(outcomes.changed_key, result["effects"]))
                lines = [*outcomes.describe_action(pieces, each.step, result), *outcomes.outcome(pieces, result, key)]
                actions.append((result, lines))
    if not key:
        return [lines for _, lines in actions if lines]
    return [*filter(None, [actions[0][1]]), [_running_totals(pieces, key, [(r, lines) for r, lines in actions if r])]]


def _expectations(scope: Scope, condition: ex.Expression | None, changed: set[outcomes.AttributeKey]) -> Iterator[Line]:
    """The author's expectations, except those that the changes just described already show."""

    def is_shown(test: ex.Expression) -> bool:
        reads = [_key_read(node) for node in walk(test) if isinstance(node, ex.Read | ex.Consult | ex.Query | ex.Apply)]
        # A change of place does not show whether that is in a region.
        return bool(reads) and not find(test, ex.Landmark) and all(each in changed for each in reads)

    if remaining := ex.joined("and", *(each for each in ex.parts("and", condition) if not is_shown(each))):
        yield prefixed(("at this point ",), stated(scope.test(remaining)))


def _key_read(node: ex.Expression) -> outcomes.AttributeKey | None:
    if isinstance(node, ex.Read) and isinstance(node.subject, ex.Variable):
        return node.subject.name, node.attribute.name
    if isinstance(node, ex.Read) and isinstance(node.subject, ex.Constant) and isinstance(node.subject.type, ty.Site):
        return str(node.subject.value), node.attribute.name
    if isinstance(node, ex.Consult) and len(node.arguments) == 1 and isinstance(node.arguments[0], ex.Variable):
        return node.arguments[0].name, node.name
    return None


def _running_total_key(pieces: Cast, results: list[Plain]) -> outcomes.AttributeKey | None:
    counts: Counter[outcomes.AttributeKey] = Counter()
    for result in (each for each in results if each["status"] == "done"):
        for piece, name in dict.fromkeys(map(outcomes.changed_key, result["effects"])):
            attribute = pieces.attribute(piece, name)
            counts[piece, name] += bool(attribute and isinstance(attribute.type, ty.Number))
    return next((key for key, count in counts.most_common(1) if count >= _MIN_TABLE_ROWS), None)


def _running_totals(pieces: Cast, key: outcomes.AttributeKey, actions: list[tuple[Plain, list[Line]]]) -> Line:
    attribute = pieces.attribute(*key)
    assert attribute

    def changes(result: Plain) -> list[Plain]:
        effects = result["effects"] if result["status"] == "done" else ()
        return [effect for effect in effects if outcomes.changed_key(effect) == key]

    total = start = next(effect for result, _ in actions for effect in changes(result))["from"]
    rows: list[tuple[Draft, ...]] = [(("step",), ("what happens",), (attribute.name,))]
    for number, (result, lines) in enumerate(actions, 1):
        total = changes(result)[-1]["to"] if changes(result) else total
        rows.append(((Numeral(str(number)),), (Sentences(tuple(lines)),), pieces.noun(attribute.type, total).words))
    subject = attributes.noun(pieces.scope, pieces.named(key[0]), attribute)
    lead = say("the last column follows {}, starting from {}", subject, pieces.noun(attribute.type, start))
    return Line(lead, rows=tuple(rows))
