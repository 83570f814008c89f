"""Says which declarations have sentences of their own, and how the book's numbers are written."""

from __future__ import annotations

from string import ascii_lowercase

from ruledsl.model import boards
from ruledsl.model import ruleset as rs
from ruledsl.model.cases import Cancel
from ruledsl.model.examples import Property
from ruledsl.model.expressions import Attribute, Constant
from ruledsl.model.types import WHOLE
from ruledsl.syntax.vocabulary import cost_of

# An event with no body and at most this many reacting rules gets no entry: the text cites those rules directly.
_MAX_CITED = 3

Citable = rs.Value | rs.Fact | rs.Table | rs.Event | rs.Track | rs.Rule | Property


def list_key(title: str) -> str:
    """The key of an army list among the numbers. Its title may also be that of a rule or a scenario."""
    return f"army list {title}"


def part_number(chapter: int, passage: int, letter: int) -> str:
    """`6.1` for letter 0, and then `6.1a` to `6.1z`, `6.1aa`, `6.1bb` and so on."""
    rounds, place = divmod(letter - 1, len(ascii_lowercase))
    return f"{chapter}.{passage}{ascii_lowercase[place] * (rounds + 1)}"


def passage_number(number: str) -> str:
    """Without its letter."""
    return number.rstrip(ascii_lowercase)


def printed_order(number: str) -> list[int]:
    letters = number.removeprefix(passage := passage_number(number))
    letter = [(len(letters) - 1) * len(ascii_lowercase) + ascii_lowercase.index(letters[0]) + 1] if letters else []
    return [*map(int, passage.split(".")), *letter]


def own_attributes(node: rs.Entry) -> list[Attribute]:
    if not isinstance(node, rs.Kind | boards.Terrain):
        return []
    own = (each for each in node.attributes if each.owner == node.name)
    return [each for each in own if not (each.is_counter or (each.name, each.type) == (rs.PILE_ORDER, WHOLE))]


def inherited_defaults(kind: rs.Kind, ruleset: rs.Ruleset) -> dict[str, Constant | None]:
    return {each.name: each.default for each in ruleset.kinds[kind.parent].attributes} if kind.parent else {}


def adds_attributes(kind: rs.Kind, ruleset: rs.Ruleset) -> bool:
    """Whether it has any that its parent lacks, or starts otherwise."""
    inherited = inherited_defaults(kind, ruleset)
    return inherited != {e.name: e.default for e in kind.attributes if not e.is_counter or e.name in inherited}


def way_costing(entry: object, ruleset: rs.Ruleset) -> rs.Event | None:
    """The way of which `entry` is the cost. That is printed as part of the way's entry."""
    if not isinstance(entry, rs.Value):
        return None
    return next((way for way in ruleset.ways if entry.name == cost_of(way.name)), None)


def is_printed(entry: rs.Entry, ruleset: rs.Ruleset) -> bool:
    if way_costing(entry, ruleset):
        return False
    if isinstance(entry, boards.Legend) or (isinstance(entry, boards.Terrain) and not entry.attributes):
        return bool(entry.notes.remarks or entry.notes.cites)
    if isinstance(entry, rs.Event) and not (entry.is_action or entry.is_way):
        return (
            bool(entry.body or entry.result or entry.notes.remarks or entry.notes.cites)
            or len(reacting_rules(entry)) > _MAX_CITED
        )
    if isinstance(entry, rs.Glossary) and isinstance(entry.subject, str):
        return bool(entry.notes.remarks or entry.notes.cites or entry.has_fractions)
    if isinstance(entry, rs.Kind) and not (entry.notes.remarks or entry.notes.cites or entry.unit_type):
        # A kind that adds nothing needs no entry: its parent's entry, or the rules, already name it.
        return adds_attributes(entry, ruleset) or any(kind.parent == entry.name for kind in ruleset.kinds)
    return True


def reacting_rules(event: rs.Event) -> list[str]:
    """The rules that react to `event`, without those that are only exceptions to them."""
    exceptions = {index for case in event.reactions for index in case.beaten_by}
    cases = (case for index, case in enumerate(event.reactions) if index not in exceptions)
    return list(dict.fromkeys(case.rule for case in cases if not isinstance(case.outcome, Cancel)))
