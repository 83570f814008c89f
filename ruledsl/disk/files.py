"""Finds and reads rules files and their attachments, the shipped ones too."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterable
from pathlib import Path

from ruledsl import limits
from ruledsl.attachments import check_size
from ruledsl.checker.links import SHIPPED, is_part
from ruledsl.decoding import Unreadable, decoded
from ruledsl.diagnostics import Source
from ruledsl.disk.reading import actual_path, as_source, read_bytes
from ruledsl.english import quoted


def read(path: str, limit: int = limits.FILE_BYTES) -> Source:
    """The file's text, decoded and normalised."""
    path = _shipped(path) if path.startswith(SHIPPED) else actual_path(path)
    return as_source(path, decoded(path, read_bytes(path, limit)))


def attachment(folder: str, name: str, limit: int) -> bytes:
    """A picture, or a file that a map is read from."""
    path = Path(os.path.realpath(actual_path(os.path.join(folder, name))))
    if not path.is_relative_to(os.path.realpath(folder)):
        raise OSError(errno.EACCES, "a link leads out of the ruleset's folder")
    if not path.is_file():
        raise OSError(errno.ENOENT, "there is no such file")
    check_size(path.stat().st_size, limit)
    return path.read_bytes()


def _rulebook_folder() -> Path:
    """A wheel has the rulebooks inside the package, and a clone has them beside it."""
    package = Path(__file__).parents[1]
    return package / "rulebooks" if (package / "rulebooks").is_dir() else package.parent / "rulebooks"


def is_shipped(path: str) -> bool:
    return path.startswith(SHIPPED) or Path(os.path.normpath(path)).is_relative_to(_rulebook_folder())


def _shipped_files() -> dict[str, str]:
    folder = _rulebook_folder()
    return {f"{SHIPPED}{each.relative_to(folder).as_posix()}": str(each) for each in sorted(folder.glob("*/*.rules"))}


def shipped_rulesets() -> list[str]:
    return [name for name, file in _shipped_files().items() if not is_part(read(file))]


def _shipped(path: str) -> str:
    if found := _shipped_files().get(path.replace("\\", "/")):
        return found
    raise Unreadable(f"There is no rulebook `{path}`. The shipped ones are {quoted(shipped_rulesets())}.")


def rulesets(paths: Iterable[Path]) -> list[Source]:
    """A folder stands for every rules file under it that is not a part of another."""
    sources: dict[Path, Source] = {}
    for path in paths:
        if path.is_dir():
            names = sorted(each for each in path.rglob("*") if is_rules_file(each, path))
            found = [source for source in (read(str(name)) for name in names) if not is_part(source)]
            if not found:
                raise Unreadable(f"There is no ruleset under `{path}`.")
        elif path.exists() and path.suffix.lower() != ".rules":
            raise Unreadable(f"`{path}` is not a rules file. Rename it, so that its name ends in `.rules`.")
        else:
            found = [read(str(path))]
        sources.update({Path(source.path).resolve(): source for source in found})
    return list(sources.values())


def is_rules_file(path: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return path.suffix.lower() == ".rules" and not is_hidden and path.is_file()
