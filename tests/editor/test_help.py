"""Completion, definitions, the outline and hover, in sound files and in faulty ones. `‸` is the cursor."""

import os
from random import Random

import pytest

from ruledsl.book.document import Article, Aside
from ruledsl.cli.lsp import DISK
from ruledsl.editor.checking import Checker
from ruledsl.editor.completion import completions
from ruledsl.editor.excerpts import Excerpt
from ruledsl.editor.formatter import formatted
from ruledsl.editor.hover import hover
from ruledsl.editor.navigation import definition
from ruledsl.editor.outline import outline
from ruledsl.editor.project import canonical_path, project
from ruledsl.editor.workspace import Buffer, Workspace
from ruledsl.prose.text import Chart, Items, Paragraph, Strong
from tests.editor.sea import FILES, SEA, STORM, WIND


def opened(name, text, **others):
    """No file is ever saved, so all that is found is found in the buffers."""
    texts = FILES | {f"{key}.rules": each for key, each in others.items()} | {f"{name}.rules": text.replace("‸", "")}
    workspace = Workspace(DISK, {canonical_path(path): Buffer(path, path, each, DISK) for path, each in texts.items()})
    return project(workspace.load(f"{name}.rules"), workspace.load), text.find("‸"), workspace


def completed(typed, before=WIND):
    """Each offer, as the text that it replaces and the text that it puts there."""
    within, offset, _ = opened("wind", before + typed)
    return [(within.file.source.text[each.start : offset], each.text) for each in completions(within, offset)]


@pytest.mark.parametrize(
    ("typed", "replaced", "first"),
    [
        ("  forbid open fire unless line of si‸", "line of si", "line of sight"),
        ("  forbid open fire unless Line  OF ‸", "Line  OF ", "line of sight"),
        ("  forbid cut and r‸ if runner is hove to\n", "cut and r", "cut and run"),
        ("  forbid open fire if target is a ship of‸", "ship of", "ship of the line"),
        ("  forbid open fire if ‸", "", "firer"),
        ("  forbid open fire if (1 +\n    long r‸", "long r", "long range"),
        ("  forbid open fire if firer's fleet's orders left > 2 act‸", "act", "action points"),
        ("  forbid open fire unl‸", "unl", "unless"),
        ("  forbid open fire if some pha‸", "pha", "phase"),
        ("  forb‸", "forb", "forbid"),
        ("  rul‸", "rul", "ruling"),
        ("enum‸", "enum", "enumeration"),
        ("rule gale overrides bl‸", "bl", "blind fire"),
        ("action tow (tug: ship o‸", "ship o", "ship of the line"),
        ("action tow (cable: len‸", "len", "length"),
        ("action tow (tug boat: ship):\n  let tow line = 1\n  if tow ‸", "tow ", "tow line"),
        ('example "More" from "A broadside":\n  do cut and run(old v‸', "old v", "old victory"),
        ('  note "As in {blind f‸}."', "blind f", "blind fire"),
        ("  > Out to {long‸", "long", "long range"),
        ("  forbid ! open fire unless line of‸", "line of", "line of sight"),
        ("rule !!:\n  forbid open f‸", "open f", "open fire"),
        ("value пушечный залп = 1\nvalue b = Пушечный з‸", "Пушечный з", "пушечный залп"),
        ("value a = later n‸\nvalue later name = 1\n", "later n", "later name"),
        ("table t by k\n  | 1 | long r‸ |\n", "long r", "long range"),
    ],
)
def test_the_first_offer(typed, replaced, first):
    assert completed(typed)[0] == (replaced, first)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("  forbid open fire if firer's ‸", ["fleet", "hull points", "hove to", "spare hull", "gun decks"]),
        ("  forbid open fire if firer's fleet's ‸", ["orders left", "flag"]),
        ("  forbid open fire if some fleet whose ‸", ["orders left", "flag"]),
        ('example "E":\n  given a: fleet with flag = red flag, ‸', ["orders left", "flag"]),
        ("  must ‸", ["hit", "open fire", "cut and run", "end turn", "end phase"]),
        ("rule gale overrides ‸", ["blind fire", "calm", "fort"]),
        ("  forbid open fire if run‸", ["runner"]),
        ("rule other:\n  forbid open fire if run‸", []),
        ("rule lo‸", []),
        ("  # the lo‸", []),
        ("  > The lo‸", []),
        ('  note "The lo‸"', []),
    ],
)
def test_only_what_fits_is_offered(typed, names):
    assert [text for _, text in completed(typed)] == names


def found(name, text):
    """The file of the definition, and its line with the name in brackets."""
    within, offset, workspace = opened(name, text)
    if not (span := definition(within, offset, workspace.load)):
        return None
    line, start = span.source.text.split("\n")[span.line - 1], span.column - 1
    return f"{os.path.basename(span.source.path)} {line[:start]}[{span.text}]{line[start + len(span.text) :]}"


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("  forbid cut an‸d run", "action [cut and run] (runner: ship)"),
        ("  forbid cut‸ and run", "action [cut and run] (runner: ship)"),
        ("  forbid open fire unless line of sight‸(firer, target)", "fact [line of sight] (viewer"),
        ("  forbid open fire if ‸target is hove to", "action open fire (firer: ship, [target]: ship)"),
        ("  forbid open fire if target's hull‸ points > 1", "  [hull points]: 0..6"),
        ("value v (f: fort) = f's hull‸ points", "  [hull points]: 0..9"),
        ("value v (f: ship) = f's fl‸eet", "  [fleet]: fleet"),
        ("value v (f: fl‸eet) = 1", "kind [fleet]:"),
        ("value v = 2 action po‸ints", "measure [action point]"),
        ("value v (f: fleet) = f is blue fl‸ag", "  flag: one of red flag, [blue flag]"),
        ("action a (f: fort):\n  f rui‸ned", "  state: whole < [ruined]"),
        ('  ruling "See {blind‸ fire}."', "rule [blind fire]:"),
        ('example "More" from "A bro‸adside":\n  do end turn', 'example ["A broadside"]:'),
        ('example "More" from "A broadside":\n  do cut and run(rai‸der)', "  given [raider]: ship"),
        ("  forbid ! unless line of‸ sight(", "fact [line of sight] (viewer"),
        ("rule !!\n  forbid cut and ‸run", "action [cut and run] (runner: ship)"),
    ],
)
def test_definitions_in_another_file(typed, place):
    assert found("wind", WIND + typed).startswith(f"sea.rules {place}")


def test_definitions_of_locals_files_and_what_a_variant_replaces():
    assert found("sea", SEA.replace("if lucky", "if ‸lucky")) == "sea.rules   roll [lucky shot] = d6"
    assert found("sea", SEA.replace('"wind', '"wi‸nd')) == 'wind.rules []part of "sea.rules"'
    assert found("storm", STORM.replace("long", "lo‸ng")) == 'sea.rules value [long range] = 12"'
    assert found("storm", STORM + "value v = lo‸ng range") == 'storm.rules replace value [long range] = 6"'
    assert found("storm", STORM.replace("calm", "ca‸lm")) == "wind.rules rule [calm]:"
    assert found("wind", WIND.replace("forbid", "for‸bid")) is None
    assert found("wind", WIND + "value v = nothing li‸ke it") is None


def test_the_outline_keeps_a_faulty_declaration():
    def shown(items):
        return [(each.name, shown(each.children)) if each.children else each.name for each in items]

    text = WIND + 'kind raft (:\n  oars: 0..\n  !\n> Words.\nchapter "End"\nsides: a, b\naction row (\n'
    assert shown(outline(opened("wind", text)[0].file)) == [
        "sea.rules",
        ("Wind", ["calm", ("raft", ["oars"])]),
        ("End", [("sides", ["a", "b"]), "row"]),
    ]


def hovered(name, text, checker=None, **others):
    within, offset, workspace = opened(name, text, **others)
    result = hover(within, offset, checker or Checker(), workspace)
    return result and result[0].markdown


CALM = "**3.1 Calm.** A ship that is hove to may not cut away."


@pytest.mark.parametrize(
    ("mark", "opening"),
    [
        ("rule bl‸ind", "**2.2 Open fire.** A ship may open fire."),
        ("forb‸id open", "**2.2 Open fire.** A ship may open fire."),
        ("unless line‸ of", "**2.2 Open fire.** A ship may open fire."),
        ("target's hu‸ll", "**1.1b.** A ship belongs to a fleet"),
        ("spa‸re hull", "**1.1b.** A ship belongs to a fleet"),
        ("fort: rese‸rve", "**1.3 Fort.**"),
        ("gunn‸ery", "**1.2 The turn.**"),
        ("rolli‸ng", "> **Example: A broadside.**"),
    ],
)
def test_hover_quotes_the_book(mark, opening):
    assert hovered("sea", SEA.replace(mark.replace("‸", ""), mark)).startswith(opening)


def test_hover_tells_apart_entries_that_share_a_name():
    tracks = (
        "kind mast:\n  calm: yes or no\nmast: reserve 0 cuts; cut 1 -> calm\nmast: reserve 3 burns; burn 4 -> calm\n"
    )
    assert hovered("wind", WIND + tracks.replace("calm:", "ca‸lm:")).startswith("**3.1 Mast")
    assert hovered("wind", WIND + tracks.replace("0 c", "‸0 c")).startswith("**3.2 ")
    assert hovered("wind", WIND + tracks.replace("3 b", "‸3 b")).startswith("**3.3 ")


def test_hover_tells_apart_derived_attributes_that_share_a_name():
    kinds = "kind mast:\n  price = 1\nkind keel:\n  price = 2\nrule tax:\n  keel's price += 1\n"
    assert "Price (mast)" in hovered("wind", WIND + kinds.replace("price = 1", "pri‸ce = 1"))
    assert "Price (keel)" in hovered("wind", WIND + kinds.replace("price +=", "pri‸ce +="))


def test_hover_follows_the_variant_and_says_what_is_not_printed():
    assert hovered("wind", WIND.replace("calm", "ca‸lm")) == CALM
    assert hovered("storm", STORM.replace("calm", "ca‸lm")) == f"{CALM} *Exception: Sweeps (4.1).*"
    assert hovered("sea", SEA.replace("measure a", "measure ‸a")).endswith("this.*\n\n    measure action point\n")
    assert hovered("sea", SEA.replace("Guns", "Gu‸ns")) is None


def test_hover_while_there_are_errors():
    cursor, checker = WIND.replace("calm", "ca‸lm"), Checker()
    first, note = hovered("wind", cursor + "  forbid open fire if\n", checker).split("\n\n")
    assert (first, "left out" in note) == (CALM, True)
    hovered("wind", cursor, checker)
    first, note = hovered("wind", cursor, checker, sea=SEA.replace("kind ship:", "kind ship !")).split("\n\n")
    assert (first, "before the present errors" in note) == (CALM, True)
    changed = cursor.replace(" if ", " unless ") + "value v =\n"
    assert "unless it is hove to" in hovered("wind", changed, checker)
    assert hovered("wind", WIND + "rule g‸ale:\n  forbid", checker).endswith("    rule gale:\n      forbid\n")


def test_no_half_typed_file_makes_anything_fail():
    """The server would hide a failure, so they are looked for here."""
    random, checker = Random(1), Checker()
    for turn in range(int(os.environ.get("RULEDSL_KEYSTROKES", "100"))):
        name = random.choice(["sea", "sea", "wind", "storm"])
        text = FILES[f"{name}.rules"]
        at = random.randrange(len(text))
        typed = random.choice(["", "", *'"(|:#>{\n\t騎🎲\0', "'s ", "\n  ", " called ", '\ninclude "storm.rules"\n'])
        rest = random.choice([at, at + 1, at + 30, text.find("\n", at), len(text)])
        within, offset, workspace = opened(name, f"{text[:at]}{typed}‸{text[rest:]}")
        assert all(each.start <= offset for each in completions(within, offset))
        definition(within, offset, workspace.load)
        assert all(each.extent.start <= each.span.start for each in outline(within.file))
        if turn % 5 == 0:
            assert "format" not in [fault.code for fault in formatted(within.file.source, workspace.load)[1]]
            checker.diagnostics(within, workspace)
            hover(within, offset, checker, workspace)


def test_a_hover_in_plain_text_has_no_markup():
    rows = tuple(((cell,), (Strong(("x_y",)),)) for cell in "ab")
    steps = Items(((Paragraph((("Roll:",),)), Items(((Paragraph((("one",),)),),))),), ordered=True)
    entry = Article("1.2", "Fire", (steps, Chart((("Key",), ("Cell",)), rows), Aside("Note", ("Be fair.",))))
    text = "1.2 Fire\n1. Roll:\n   - one\nKey | Cell\na | x_y\nb | x_y\nNote. Be fair.\n\nIt is old."
    assert Excerpt(entry, "It is old.").plain == text
