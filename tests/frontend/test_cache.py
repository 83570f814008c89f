import pytest

from ruledsl.cache import kept

DATA = ([{"a": 1}], frozenset("xy"), None)


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Asks for `DATA`, and says whether it had to be made."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "input").write_text("one")

    def ask():
        calls = []
        assert kept("data", [tmp_path / "input"], lambda: calls.append(1) or DATA) == DATA
        return bool(calls)

    return ask


def test_it_is_made_once_for_each_state_of_its_files(ask, tmp_path):
    assert [ask(), ask()] == [True, False]
    (tmp_path / "input").write_text("two")
    assert [ask(), ask()] == [True, False]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-3], lambda data: data[:9] + b"\xff" + data[10:]])
def test_a_damaged_file_is_made_again(ask, tmp_path, damage):
    ask()
    (file,) = (tmp_path / "cache/ruledsl").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [ask(), ask()] == [True, False]


def test_it_works_where_nothing_can_be_written(ask, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert [ask(), ask()] == [True, True]
