"""Tells an example from its run: the position, then each action and what came of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from attrs import evolve

from ruledsl.book import outcomes
from ruledsl.book.cast import Cast, cast
from ruledsl.book.effects import moment
from ruledsl.english import with_article
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import walk
from ruledsl.prose import amounts, attributes, comparisons, words
from ruledsl.prose.clauses import chained, clause, stated
from ruledsl.prose.draft import Draft, Line, Noun, Sentences, joined, led, say, series
from ruledsl.prose.editing import edit
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Emphasis, Numeral
from ruledsl.testing.runs import Plain, Played, Run

_SETUP = ck.Place | ck.Edit | ck.SetClock
# So many actions that change one number are told as a table of its running total.
_LEAST_FOR_A_TABLE = 5


def tell(scope: Scope, run: Run, earlier: Sequence[Run]) -> tuple[Block, ...]:
    players = cast(scope, run)
    played, lines = run.played, []
    if base := continued(run, earlier):
        played = played[len(base.played) :]
        lines = [Line(say("this follows on from the example {}", Emphasis((base.example.title,))))]
    paragraphs: list[list[Line]] = []
    # A fact is told when an action asks for it.
    told = (each for each in _without_repeats(played, scope.ruleset.tables) if not isinstance(each.step, ck.Suppose))
    for is_setup, group in groupby(told, lambda each: isinstance(each.step, _SETUP)):
        steps = list(group)
        paragraphs += [_position(players.scope, steps)] if is_setup else _play(players, steps)
    if run.failure:
        paragraphs.append(
            [Line((Emphasis(("The example stops here, because the rules do not give what its author expected.",)),))]
        )
    paragraphs[:1] = [[*lines, *(paragraphs[0] if paragraphs else [])]]
    english = tuple(block for each in paragraphs for block in edit(each, scope.numbers))
    return scope.voice.generated(scope, run, "", english) if english else ()


def continued(run: Run, earlier: Sequence[Run]) -> Run | None:
    """The example that `run` follows on from, whose steps it does not tell again."""
    return max((each for each in earlier if _continues(run, each)), key=lambda each: len(each.played), default=None)


def _continues(run: Run, base: Run) -> bool:
    count = len(base.example.spans)
    return not base.failure and 0 < count <= len(run.played) and run.example.spans[:count] == base.example.spans


def _without_repeats(played: Sequence[Played], tables: Container[str]) -> Iterator[Played]:
    """What a table gives is told once in an example."""
    seen: list[Plain] = []
    for each in played:
        results = []
        for result in each.results:
            results.append({**result, "steps": [step for step in result["steps"] if step not in seen]})
            if result["status"] != "refused":
                seen += (step for step in result["steps"] if step["step"] == "value" and step["value"] in tables)
        yield evolve(each, results=tuple(results))


def _position(scope: Scope, steps: list[Played]) -> list[Line]:
    placed = [each.step for each in steps if isinstance(each.step, ck.Place)]
    # One that is named after its kind, and has nothing else to it, is clear enough where it is mentioned.
    placed = [each for each in placed if each.settings or not _is_eponymous(scope.names[each.piece], each.kind)]
    pieces = [_piece(scope, each) for each in placed]
    clock = {step.part: step.value for each in steps if isinstance(step := each.step, ck.SetClock)}
    lines = [Line(say("it is {}", moment(scope, clock)))] if clock else []
    for step in (each.step for each in steps if isinstance(each.step, ck.Edit)):
        found = comparisons.state(scope, scope.names[step.piece], step.attribute, step.value)
        lines.append(Line(say("suppose that {}", found.words)))
    if len(pieces) > 2:
        return [
            *lines[: bool(clock)],
            Line(("these pieces are in play",), tuple(map(tuple, pieces))),
            *lines[bool(clock) :],
        ]
    return [*lines[: bool(clock)], *(line for piece in pieces for line in piece), *lines[bool(clock) :]]


def _piece(scope: Scope, step: ck.Place) -> list[Line]:
    """Numbers and places follow the kind in one sentence, and states come in a second."""
    piece, has, states = scope.names[step.piece], [], []
    where: Draft = ()
    for attribute, value in step.settings:
        type, noun = ty.present(attribute.type), scope.noun(value)
        if attributes.is_place(attribute) and value.value is not None and not attribute.notes.says:
            where = say("{} {}", "in" if isinstance(type, ty.Hex) else "at", noun)
        elif isinstance(type, ty.Number) and value.value is not None and not attribute.notes.says:
            has.append(_amount(attribute, value, noun))
        else:
            states.append(comparisons.state(scope, piece, attribute, value))
    states.sort(key=lambda each: each.subject != piece)
    if _is_eponymous(piece, step.kind):
        placed = [clause(piece, "is", "{}", where)] if where else []
        return [Line(chained([*placed, *([clause(piece, "has", "{}", series(has))] if has else []), *states]))]
    rest = joined(filter(None, [(words.indefinite(step.kind),), where]), " ")
    opening = clause(piece, "is", "{}{}", rest, say("{} with {}", "," * bool(where), series(has)) if has else ())
    return [Line(opening.words), *([Line(chained(states))] if states else [])]


def _is_eponymous(piece: Noun, kind: str) -> bool:
    return piece.referent is not None and piece.referent.thing.role.lower().endswith(kind.lower())


def _amount(attribute: ex.Attribute, value: ex.Constant, noun: Noun) -> Draft:
    unit, name = amounts.unit_of(attribute.type), attribute.name
    if unit and (unit.startswith(f"{name} ") or words.one_of(name) in (unit, unit.split()[0])):
        return noun.words
    if words.is_plural(name) and not unit:
        return say("{} {}", noun, words.one_of(name) if value.value == 1 else name)
    return say("{} of {}", name if words.is_plural(name) else with_article(name), noun)


def _play(players: Cast, steps: list[Played]) -> list[list[Line]]:
    """A paragraph for each action, or one table for many that all change one number."""
    tally = _tally(players, [result for each in steps for result in each.results])
    turns: list[tuple[Plain | None, list[Line]]] = [(None, [])]
    changed: set[outcomes.Tally] = set()
    for is_action, run in groupby(steps, lambda each: isinstance(each.step, ck.Do)):
        if not is_action:
            tests = [each.step.condition for each in run if isinstance(each.step, ck.Expect)]
            turns[-1][1].extend(_expected(players.scope, ex.joined("and", *tests), changed))
            changed = set()
            continue
        for each in run:
            assert isinstance(each.step, ck.Do)
            for result in each.results:
                changed |= {
                    (str(a), s["value"]) for s in result["steps"] if s["step"] == "value" for a in s["args"].values()
                }
                changed |= {(effect["piece"], effect["attribute"]) for effect in result["effects"]}
                turns.append(
                    (result, [*outcomes.deed(players, each.step, result), *outcomes.outcome(players, result, tally)])
                )
    if not tally:
        return [lines for _, lines in turns if lines]
    return [*filter(None, [turns[0][1]]), [_totals(players, tally, [(r, lines) for r, lines in turns if r])]]


def _expected(scope: Scope, condition: ex.Expression | None, changed: set[outcomes.Tally]) -> Iterator[Line]:
    """What the author points out, unless the changes have just shown it."""

    def is_shown(test: ex.Expression) -> bool:
        reads = [_read(node) for node in walk(test) if isinstance(node, ex.Read | ex.Consult | ex.Query | ex.Apply)]
        return bool(reads) and all(each in changed for each in reads)

    if fresh := ex.joined("and", *(each for each in ex.parts("and", condition) if not is_shown(each))):
        yield led(("at this point ",), stated(scope.test(fresh)))


def _read(node: ex.Expression) -> outcomes.Tally | None:
    if isinstance(node, ex.Read) and isinstance(node.subject, ex.Variable):
        return node.subject.name, node.attribute.name
    if isinstance(node, ex.Consult) and len(node.arguments) == 1 and isinstance(node.arguments[0], ex.Variable):
        return node.arguments[0].name, node.name
    return None


def _tally(players: Cast, results: list[Plain]) -> outcomes.Tally | None:
    counts: Counter[outcomes.Tally] = Counter()
    for result in (each for each in results if each["status"] == "done"):
        for piece, name in dict.fromkeys((effect["piece"], effect["attribute"]) for effect in result["effects"]):
            attribute = players.attribute(piece, name)
            counts[piece, name] += bool(attribute and isinstance(attribute.type, ty.Number))
    return next((tally for tally, count in counts.most_common(1) if count >= _LEAST_FOR_A_TABLE), None)


def _totals(players: Cast, tally: outcomes.Tally, turns: list[tuple[Plain, list[Line]]]) -> Line:
    attribute = players.attribute(*tally)
    assert attribute

    def changes(result: Plain) -> list[Plain]:
        effects = result["effects"] if result["status"] == "done" else ()
        return [effect for effect in effects if (effect["piece"], effect["attribute"]) == tally]

    total = start = next(effect for result, _ in turns for effect in changes(result))["from"]
    rows: list[tuple[Draft, ...]] = [(("step",), ("what happens",), (attribute.name,))]
    for number, (result, lines) in enumerate(turns, 1):
        total = changes(result)[-1]["to"] if changes(result) else total
        rows.append(((Numeral(str(number)),), (Sentences(tuple(lines)),), players.noun(attribute.type, total).words))
    subject = attributes.noun(players.scope, players.named(tally[0]), attribute)
    lead = say("the last column follows {}, starting from {}", subject, players.noun(attribute.type, start))
    return Line(lead, rows=tuple(rows))
