"""What must hold of every book, as functions that yield each fault and count what they tried."""

import re
from collections import Counter
from pathlib import Path
from random import Random

from attrs import Factory, define

from ruledsl.analysis.diff.compare import compare_statically
from ruledsl.book.document import Article, Figure
from ruledsl.diagnostics import Source
from ruledsl.disk.files import attachment, read
from ruledsl.pipeline import compile_source
from ruledsl.prose import stamps
from ruledsl.prose.plan.numbering import plan
from ruledsl.prose.printed import Citable
from ruledsl.prose.text import Emphasis
from ruledsl.variants.renames import pair
from tests.diff.judge import differ
from tests.diff.test_mutants import is_renamed
from tests.oracle.strategies import draft, game_draft, ground_draft
from tests.oracle.writer.frame import GRIDS, Frame
from tests.prose import edits
from tests.prose.small_games import small_game
from tests.prose.wordlist import book, links, phrases, words
from tests.support import ROOT

_GAMES = 60  # to look for a difference in play that the words do not show


def built(text, path="game.rules", files=None):
    """None if it does not compile. `files` stand in for those of the same name."""

    def load(name):
        return Source(name, files[Path(name).name]) if Path(name).name in (files or ()) else read(name)

    return compile_source(Source(path, text), load, attachment, with_pictures=False)[0]


def generated(number):
    """Successive numbers go through plain rulesets, boards and whole games. A very few do not compile."""
    if number % 4 < 2:
        phases, sides = ("march phase", "battle phase") * (number % 3 > 0), ("red", "blue") * (number % 5 > 0)
        frame = Frame(phases, sides, 'inches, rounded to 0.5"', [*GRIDS][number % len(GRIDS)], "even")
        return built(draft(number, frame).source())
    return built((ground_draft if number % 4 == 2 else game_draft)(number // 4).source())


def small(random):
    while not (made := built(small_game(random))):
        pass
    return made


def reworded(made, random):
    """With a tied `says` on some of its rules, passages and parts."""

    def worded(found):
        indent = "    " if found[1] == "  part" else "  "
        return found[0] + f'{indent}says "As agreed."\n' * (random.random() < 0.3)

    text = re.sub(r"^(rule|passage|  part)\b.*\n", worded, made.source.text, flags=re.MULTILINE)
    ruleset = built(text).ruleset
    found = {notes.says_at.end: stamps.stamp(ruleset, own, notes) for own, notes in stamps.wordings(ruleset)}
    marks = (found[at] for at in sorted(found))
    return built(re.sub(r'( +)says "As agreed."\n', lambda each: f'{each[0]}{each[1]}tied "{next(marks)}"\n', text))


def shipped(name):
    """Its files as one text, with all its wordings and without its examples."""
    path = ROOT / "rulebooks" / name / f"{name}.rules"

    def included(found):
        return re.sub(r"^part of .*\n", "", (path.parent / found[1]).read_text(encoding="utf-8"), flags=re.MULTILINE)

    text = re.sub(r'^include "(.*)"$', included, path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    text = re.sub(r"^(example|odds) .*\n(?: .*\n|\n)*", "", text, flags=re.MULTILINE)
    return built(text, str(path))


def _edit(old, new):
    return "\n".join(sorted(set(old.source.text.splitlines()) ^ set(new.source.text.splitlines()))) or "(the order)"


@define
class Hunt:
    """With `plays_all`, a mutant is played even if its book differs, to count those that change play."""

    random: Random
    plays_all: bool = False
    counts: Counter = Factory(Counter)

    def pair(self, old, new, known=None):
        is_same = (known or words(book(old))) == words(book(new))
        self.counts.update({"mutants": 1, "same words": is_same})
        if is_same or self.plays_all:
            found = compare_statically(pair(old.ruleset, new.ruleset))
            is_open = found.verdict != "proved" and not is_renamed(old, new, found)
            differs = is_open and differ(old, new, self.random, _GAMES if is_same else 4)
            self.counts.update({"changed play": differs, "same words, not proved": is_same and is_open})
            yield from [f"Play differs, but not the words:\n{_edit(old, new)}"] * (is_same and differs)

    def mutants(self, old, count):
        known, text = words(book(old)), old.source.text
        for _ in range(count * 20):
            if (
                count
                and (edited := edits.edited(text, self.random)) != text
                and (new := built(edited, old.source.path))
            ):
                count -= 1
                yield from self.pair(old, new, known)

    def lines(self, old, count):
        """A title is not enough, so only the sentences count. A condition that others imply may be merged with them."""
        known, found = words(book(old))[0], list(edits.without_each_line(old.source.text))
        for line, text in self.random.sample(found, min(count, len(found))):
            if new := built(text, old.source.path):
                self.counts["lines"] += 1
                is_condition = line.split()[0] in ("forbid", "allow", "cancel")
                if words(book(new))[0] == known and not (is_condition and not differ(old, new, self.random, _GAMES)):
                    yield f"Nothing states this line:\n{line}"

    def structure(self, made):
        """A link with no target is a constant that has no sentence, and prints as a plain number."""
        document, numbers = book(made), plan(made.ruleset).numbers
        articles = [each for each in document.parts() if isinstance(each, Article)]
        printed, targets = Counter(each.number for each in articles), document.targets()
        self.counts["books"] += 1
        yield from (f"{number} is printed twice." for number, times in printed.items() if times > 1)
        for entry in (e for chapter in made.ruleset.chapters if chapter.printed for e in chapter.entries):
            if _is_cited(entry) and numbers.get(entry.name) not in printed:
                yield f"`{entry.name}` has no printed number."
        yield from (f"`{name}` has {at}, which is not printed." for name, at in numbers.items() if at not in printed)
        found = (link for each in document.sections for phrase in phrases(each.parts) for link in links(phrase))
        yield from (f"A link to {link.target} leads nowhere." for link in found if link.target not in (*targets, ""))
        for each in articles:
            sentences = (phrase for phrase in phrases([each]) if not _is_reference(phrase))
            if not (any(sentences) or any(isinstance(part, Figure) for part in each.body)):
                yield f"{each.number} is empty."

    def variant(self, made):
        base_text, text = edits.variant(made.source.text, self.random)
        if (base := built(base_text)) and (new := built(text, files={"base.rules": base_text})):
            self.counts["variants"] += 1
            before, after = (plan(each.ruleset).numbers for each in (base, new))
            moved = (name for name in before.keys() & after.keys() if before[name] != after[name])
            yield from (f"`{name}` is {before[name]} in the base, but {after[name]} in a variant." for name in moved)
            yield from self.structure(new)


def _is_reference(phrase):
    return len(phrase) == 1 and isinstance(phrase[0], Emphasis)


def _is_cited(entry):
    """An event that only passes control to a few rules has no number: the book cites those."""
    is_bare = getattr(entry, "reactions", None) is not None and not (entry.is_action or entry.is_way or entry.body)
    return isinstance(entry, Citable) and not (is_bare or entry.notes.bookkeeping)
