"""Nothing that differs in play or in view is proved the same, or missing from the errata. For a longer run:

RULEDSL_ORACLE_SCALE=20 pytest tests/diff/test_mutants.py -s
"""

import re
from collections import Counter
from random import Random
from typing import get_args

import pytest

from ruledsl.analysis.diff.compare import compare_statically
from ruledsl.book.document import Marked
from ruledsl.diagnostics.render import render
from ruledsl.model import cases, expressions, statements
from ruledsl.model.walk import walk
from ruledsl.variants.renames import pair
from tests.diff.judge import differ
from tests.diff.mutants import OF_GAMES, ON_BOARDS, WRITTEN, built, mutated, worded
from tests.oracle.effort import SEED, batch, scaled
from tests.support import ROOT

LANGUAGE = (ROOT / "docs/language.md").read_text(encoding="utf-8")
DIFFERING = [each for each in WRITTEN if each.sign == "!"]


def both(mutant):
    found = [built(text) for text in (mutant.old, mutant.new)]
    assert all(made for made, _ in found), "\n".join(render(e).plain for _, errors in found for e in errors)
    return [made for made, _ in found]


def is_listed(old, new):
    return any(isinstance(each, Marked) for each in new.changes(old.ruleset).parts())


def test_each_row_of_the_languages_tables_has_a_mutant():
    """A row that points to another page has the mutants of that page."""
    rows = set(re.findall(r"^\| `([^`]+)`(?!.*boards\.md)", LANGUAGE, re.MULTILINE))
    constructs = {each.construct for each in WRITTEN}
    assert rows - constructs - {each.construct for each in (*ON_BOARDS, *OF_GAMES)} == set()
    assert [each for each in constructs if each not in LANGUAGE] == []


def test_each_node_of_the_model_has_a_mutant():
    def nodes(made):
        ruleset = made.ruleset
        declared = (ruleset.events, ruleset.values, ruleset.tables, ruleset.rules, ruleset.tracks)
        return set(walk([list(each.values()) for each in declared]))

    differing = [*DIFFERING, *(each for each in (*ON_BOARDS, *OF_GAMES) if each.sign == "!")]
    edited = [node for each in differing for old, new in [map(nodes, both(each))] for node in old ^ new]
    edited += [node.outcome for node in edited if isinstance(node, cases.Case)]
    unions = expressions.Expression, statements.Statement, cases.Outcome
    assert {each for union in unions for each in get_args(union)} - set(map(type, edited)) == set()


@pytest.mark.parametrize("mutant", WRITTEN, ids=lambda each: each.construct)
def test_a_construct(mutant):
    old, new = both(mutant)
    found = compare_statically(pair(old.ruleset, new.ruleset))
    assert (found.verdict == "proved") == (mutant.sign != "!")
    assert bool(found.revisions) == is_listed(old, new) == (mutant.sign != "=")


def test_the_judge_sees_what_is_written_to_differ():
    """It cannot see what a player knows at the moment of a choice, which is all that the printed order changes."""
    seen = [each for each in DIFFERING if each.construct != "printed order"]
    for mutant in Random(SEED).sample(seen, min(scaled(8), len(seen))):
        assert differ(*both(mutant), Random(SEED), 400), mutant


def with_a_secret(made, random):
    kind = random.choice([each for each in made.ruleset.kinds if each.attributes])
    what = random.choice(["", "all but {} of ", "{} of "]).format(random.choice(kind.attributes).name)
    return f"{made.source.text}\nkind player\nrule secrecy:\n  hide {what}{kind.name} from player\n"


def mutants_of(text, count, random):
    while count:
        if (edited := mutated(text, random)) != text and (new := built(edited)[0]):
            count -= 1
            yield built(text)[0], new


def is_renamed(old, new, found):
    """A proof passes over new names, but the judge's requests go by them."""
    before, after = (
        {own.name: [each.name for each in own.parameters] for own in made.ruleset.with_parameters}
        for made in (old, new)
    )
    pairs = ((names, after.get(name, names)) for name, names in before.items())
    has_new_argument_names = any(len(was) == len(now) and set(was) != set(now) for was, now in pairs)
    has_new_names = has_new_argument_names or pair(old.ruleset, new.ruleset).renamed
    return has_new_names or any(each.change == "renamed" for each in found.revisions)


def test_random_mutants():
    """Whatever is claimed to be the same is played under both resolvers."""
    random, counts, faults = Random(SEED), Counter(), []
    small = [each.old for each in DIFFERING if each.old.startswith("ruleset")]
    large = [with_a_secret(each, random) if at % 2 else each.source.text for at, each in enumerate(batch(scaled(2)))]
    texts = [*((each, 1) for each in random.choices(small, k=scaled(16))), *((each, 2) for each in large)]
    for old, new in (each for text, count in texts for each in mutants_of(worded(text), count, random)):
        found = compare_statically(pair(old.ruleset, new.ruleset))
        proved = [each.action for each in found.actions if each.verdict == "proved" and each.action == each.old_name]
        edit = set(old.source.text.splitlines()) ^ set(new.source.text.splitlines())
        if is_renamed(old, new, found):
            counts["renamings, not played"] += 1
            continue
        if differ(old, new, random, 6, proved):
            faults.append(("an action is proved", edit))
        if (differs := differ(old, new, random, 12)) and found.verdict == "proved":
            faults.append(("all is proved", edit))
        if differs and not (found.revisions and is_listed(old, new)):
            faults.append(("nothing is listed", edit))
        counts.update({"mutants": 1, "seen to differ": differs, "proved": found.verdict == "proved"})
        counts["proved actions played"] += len(proved)
    print(dict(counts))
    assert faults == []
    assert counts["seen to differ"] and counts["proved actions played"]
