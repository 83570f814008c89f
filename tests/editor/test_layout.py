"""The one layout, case by case."""

from textwrap import dedent

import pytest

from ruledsl.diagnostics import Source
from ruledsl.disk.files import read
from ruledsl.editor import formatter
from tests.support import compiled
from tests.test_docs import fences


def tidy(text):
    result, faults = formatter.formatted(Source("game.rules", text), read)
    assert not faults
    return result


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("value  cover( a :ship,b:ship )=pace (a)* - 2", "value cover (a: ship, b: ship) = pace(a) * -2"),
        ("value x=1 -2+(3)-( -4 )", "value x = 1 - 2 + (3) - (-4)"),
        ("value x = + 1", "value x = +1"),
        ("value x=not(a)and(b or c)", "value x = not (a) and (b or c)"),
        ('value x: -1 .. + 3=4cm+5 %+45 °+2"', 'value x: -1..+3 = 4 cm + 5% + 45° + 2"'),
        ("value x : 1 ..hexes", "value x: 1.. hexes"),
        ("value x: 0 .. .5", "value x: 0.. .5"),
        ("value x: 1..=1", "value x: 1.. = 1"),
        ("value x = (y)d6", "value x = (y) d6"),
        ("value x = ship 's  hull", "value x = ship's hull"),
        ("enumeration gun:88mm  gun,88 mm gun,T-34", "enumeration gun: 88mm gun, 88 mm gun, T-34"),
        ("hexes:0101 to 3020 ,odd columns lower", "hexes: 0101 to 3020, odd columns lower"),
        (
            "fort:reserve 1 hit;hit 2→light cover ,occupants killed",
            "fort: reserve 1 hit; hit 2 → light cover, occupants killed",
        ),
        ("VALUE Range=2×3", "VALUE Range = 2 × 3"),
        ('picture  "a.png"“A  map”  80mm', 'picture "a.png" “A  map” 80 mm'),
        ("kind\u00a0army:\t", "kind army"),
        (">Two  spaces,and # stay. ", "> Two  spaces,and # stay."),
    ],
)
def test_spaces_within_a_line(written, expected):
    assert tidy(written) == tidy(expected) == expected + "\n"


CASES = {
    "indentation and colons": """
        kind ship
        \thull: 0..6
        event leak (ship: ship):
             says "{ship} leaks"
        rule leaks
           when leak

                 ship's hull -= 1
        ---
        kind ship:
          hull: 0..6

        event leak (ship: ship)
          says "{ship} leaks"

        rule leaks:
          when leak:
            ship's hull -= 1
        """,
    "blank lines": """


        ruleset "Sea"
        value a = 1
        value b = 2



        value c = 3
        # About the next.
        chapter "Wind"
        > One paragraph
        > of two lines.


        > Another.
        >
        > A third.

        ---
        ruleset "Sea"

        value a = 1
        value b = 2

        value c = 3

        # About the next.
        chapter "Wind"

        > One paragraph
        > of two lines.

        > Another.
        >
        > A third.
        """,
    "lines that run on": """
        value a = (1 +   # one

                   # two
                   2
        )
        value b =
         3
         ruling "A long
                 quotation."
        ---
        value a = (1 +  # one
          # two
          2
          )
        value b =
            3
          ruling "A long
            quotation."
        """,
    "comments": """
            #The top.
        kind ship: # a ship
             hull: 0..6      # what is left
        # masts: 1..3
             crew: 0..9
             # flag: yes or no
        # The next.
        kind raft
          # Nothing yet.
        ---
        #The top.
        kind ship:    # a ship
          hull: 0..6  # what is left
          # masts: 1..3
          crew: 0..9
          # flag: yes or no

        # The next.
        kind raft
          # Nothing yet.
        """,
    "tables": """
        table result by score,odds:whole number:
          || .. 1 : 1|2:1 ..|
          |--|:-:|--|
          | .. - 1 |+ 1|-
          # The usual case.
          |0,1| 100 | |  # rare
        ---
        table result by score, odds: whole number
          |      | ..1:1 | 2:1.. |
          | ---- | ----- | ----- |
          | ..-1 | +1    | -     |
          # The usual case.
          | 0, 1 | 100   |       |  # rare
        """,
    "wide and combining characters": """
        table pace by troops
          |騎兵|8|
          |стре\u0301лки|4|
          |🐎 horse|12|
          |foot|4|
        ---
        table pace by troops:
          | 騎兵     | 8  |
          | стре\u0301лки  | 4  |
          | 🐎 horse | 12 |
          | foot     | 4  |
        """,
    "a colon that keeps two lines apart": """
        event now or:
          says "it is now"
        ---
        event now or:
          says "it is now"
        """,
}


@pytest.mark.parametrize("name", CASES)
def test_whole_files(name):
    written, expected = dedent(CASES[name])[1:].split("---\n")
    assert tidy(written) == tidy(expected) == expected


def test_a_file_with_no_rules():
    assert [tidy(text) for text in ("", " \n\n", "  # note")] == ["", "", "# note\n"]


@pytest.mark.parametrize(
    "harm",
    [
        lambda text: text.replace("- 1", "1"),
        lambda text: text.replace("88mm", "88 mm"),
        lambda text: text.replace("# why", ""),
        lambda text: text.replace("\n\n>", "\n>"),
        lambda text: text.replace("  note", "note"),
    ],
)
def test_a_layout_that_would_change_the_file_is_refused(harm, monkeypatch):
    text = 'value 88mm range = - 1  # why\n  note "x"\n> One.\n\n> Two.\n'
    monkeypatch.setattr(formatter, "layout", lambda source, lines, spacing: harm(source.text))
    result, faults = formatter.formatted(Source("game.rules", text), read)
    assert (result, [fault.code for fault in faults]) == (None, ["format"])


def test_the_example_in_the_docs():
    (written,), (expected,) = fences("editors.md", "text"), fences("editors.md", "rules")
    assert tidy(written) == expected
    assert compiled(expected).markdown == compiled(written).markdown


@pytest.mark.parametrize("opening", ["part of", "include", 'variant "Ours" of'])
@pytest.mark.parametrize("path", ["/sea.rules", "C:/sea.rules", "//club/share/sea.rules"])
def test_a_whole_path_is_not_even_looked_for(opening, path):
    """The compiler refuses these, and merely opening a stranger's file in an editor must do no more."""
    sought = []

    def load(wanted):
        sought.append(wanted)
        return Source(wanted, "")

    formatter.formatted(Source("ours.rules", f'{opening} "{path}"\n'), load)
    assert sought == []
