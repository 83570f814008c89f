"""Which entries the book prints, and under what numbers."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from ruledsl.model import ruleset as rs
from ruledsl.model.cases import Cancel
from ruledsl.model.checks import Example, Property
from ruledsl.model.text import Remark

# An event that only passes on to this many rules needs no entry: the text points straight at them.
_MOST_POINTERS = 3


@frozen
class Division:
    """A printed chapter, with the number of each entry. One that is only a preface has no number."""

    number: str
    title: str
    entries: tuple[tuple[str, rs.Entry], ...]


@frozen
class Numbering:
    """`numbers` has everything that can be cited by name."""

    divisions: tuple[Division, ...]
    numbers: Mapping[str, str]


def number(ruleset: rs.Ruleset) -> Numbering:
    divisions: list[Division] = []
    numbers: dict[str, str] = {}
    chapters = 0
    for chapter in (each for each in ruleset.chapters if each.printed):
        is_preface = chapter.title is None and all(isinstance(entry, Remark) for entry in chapter.entries)
        chapters += not is_preface
        entries: list[tuple[str, rs.Entry]] = []
        count = 0
        for entry in chapter.entries:
            if isinstance(entry, Remark | Example):
                entries.append(("", entry))
            elif is_printed(entry, ruleset):
                count += 1
                entries.append((f"{chapters}.{count}", entry))
                if isinstance(entry, rs.Value | rs.Fact | rs.Table | rs.Event | rs.Track | rs.Rule | Property):
                    numbers[entry.name] = entries[-1][0]
                elif isinstance(entry, rs.Clock):
                    numbers[rs.END_TURN] = numbers[rs.END_PHASE] = entries[-1][0]
        title = chapter.title or ("General" if any(each.title for each in ruleset.chapters) else "Rules")
        divisions.append(Division("" if is_preface else str(chapters), title, tuple(entries)))
    return Numbering(tuple(divisions), numbers)


def printed_order(number: str) -> list[int]:
    return [int(part) for part in number.split(".")]


def is_printed(entry: rs.Entry, ruleset: rs.Ruleset) -> bool:
    if isinstance(entry, rs.Event) and not entry.is_action:
        return bool(entry.body or entry.notes.remarks or entry.notes.cites) or len(followers(entry)) > _MOST_POINTERS
    if isinstance(entry, rs.Glossary) and isinstance(entry.subject, str):
        return bool(entry.notes.remarks or entry.notes.cites)
    if isinstance(entry, rs.Kind) and not (entry.notes.remarks or entry.notes.cites):
        # If it adds nothing, its name in its parent's entry, or in the rules, is all that there is to say.
        above = ruleset.kinds[entry.parent].attributes if entry.parent else ()
        inherited = {each.name: each.default for each in above}
        own = {each.name: each.default for each in entry.attributes if not each.is_counter or each.name in inherited}
        return own != inherited or any(kind.parent == entry.name for kind in ruleset.kinds)
    return True


def followers(event: rs.Event) -> list[str]:
    """The rules that react to `event`, without those that are only exceptions to them."""
    exceptions = {index for case in event.reactions for index in case.beaten_by}
    cases = (case for index, case in enumerate(event.reactions) if index not in exceptions)
    return list(dict.fromkeys(case.rule for case in cases if not isinstance(case.outcome, Cancel)))
