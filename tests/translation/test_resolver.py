"""A translated resolver explains itself in its language, and speaks plain data as the English one does."""

import subprocess
import sys

import pytest

from ruledsl.python.loading import load
from tests.translation.desk import RULES, Desk, run

PIECES = {
    "onager": {"kind": "engine", "position": ["0 in", "0 in"]},
    "keep": {"kind": "wall", "position": ["1 in", "0 in"]},
}
SHOT = {"action": "shoot", "args": {"engine": "onager", "wall": "keep"}}


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("resolver"))
    assert run("build", desk.rules, "--lang", "all", "--format", "py", "-o", desk.folder).exit_code == 0
    return [load((desk.folder / "siege" / name).read_text(encoding="utf-8")) for name in ("siege.py", "siege_ru.py")]


def game_of(module, **settings):
    return module.Game.from_dict({"pieces": {**PIECES, "onager": PIECES["onager"] | settings}}, seed=1)


def test_an_explanation_has_the_words_of_the_book(modules):
    game = game_of(modules[1])
    result = game.shoot(game.piece("onager"), game.piece("keep"), answers=[True], dice=[4])
    assert result.explain().split("\n")[:3] == [
        "onager стреляет в стену keep.",
        "Видит ли onager стену keep? Ответ: Да.",
        "onager, «камни»: было 5 камней, стало 4 камня. (1.4 Выстрел)",
    ]
    assert "Стена выдерживает 5 попаданий." in result.explain()
    assert "ход 1, фаза починки" in game.end_phase().explain()


@pytest.mark.parametrize(
    ("stones", "told"),
    [
        (1, "1 камень, стало 0 камней"),
        (12, "12 камней, стало 11 камней"),
        (22, "22 камня, стало 21 камень"),
        (2_015, "2015 камней, стало 2014 камней"),
        (302, "302 камня, стало 301 камень"),
    ],
)
def test_amounts_take_their_plural_at_run_time(modules, stones, told):
    game = game_of(modules[1], stones=f"{stones} stones")
    assert told in game.shoot(game.piece("onager"), game.piece("keep"), answers=[True]).explain()


def test_only_the_text_of_plain_data_differs(modules):
    def without_text(data):
        if isinstance(data, dict):
            return {key: without_text(each) for key, each in data.items() if key not in ("text", "explanation")}
        return list(map(without_text, data)) if isinstance(data, list) else data

    requests = [SHOT, {**SHOT, "answers": [True]}, SHOT, {"action": "mend", "args": {"engine": "onager"}}]
    english, russian = ([*map(game.resolve, requests), game.to_dict()] for game in map(game_of, modules))
    assert without_text(russian) == without_text(english)
    assert russian[0]["question"]["text"] == "Видит ли onager стену keep?"
    assert russian[2]["reasons"][0]["text"] == "Машина может стрелять только один раз за ход."


def test_an_english_build_loads_no_translation_code(tmp_path):
    (tmp_path / "siege.rules").write_text(RULES, encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "ruledsl", "build", "siege.rules"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "ruledsl.prose.voice" in done.stderr
    assert "babel" not in done.stderr and "ruledsl.translation" not in done.stderr
