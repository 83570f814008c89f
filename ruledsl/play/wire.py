"""Strict JSON parsing, and the JSON-lines protocol: one reply for each request."""

from __future__ import annotations

import json
from types import ModuleType
from typing import Any, NoReturn


class BadJson(Exception):
    """`line` and `column` are 0 if the fault has no one place."""

    def __init__(self, cause: str, line: int = 0, column: int = 0) -> None:
        super().__init__(cause)
        self.line, self.column = line, column


def parse(text: str) -> dict[str, Any]:
    try:
        data = json.loads(text, object_pairs_hook=_without_duplicates, parse_constant=_reject_constant)
    except json.JSONDecodeError as error:
        raise BadJson(f"this is not JSON ({_cause(text, error)})", error.lineno, error.colno) from None
    except (ValueError, RecursionError):
        raise BadJson("a number is too long, or the brackets are too deep") from None
    if not isinstance(data, dict):
        raise BadJson("this must be one JSON object, in `{` and `}`")
    return data


def _cause(text: str, error: json.JSONDecodeError) -> str:
    here, before = text[error.pos : error.pos + 1], text[: error.pos].rstrip()[-1:]
    if not text.strip():
        return "it is empty"
    if here and here in "“”„'‘’":
        return 'names and texts need straight double quotes, `"`'
    if "," in (before, here) and text[error.pos :].removeprefix(",").lstrip()[:1] in ("]", "}"):
        return "no comma may follow the last item"
    if here in ("/", "#", "`"):
        return "it cannot have comments, or backticks round it"
    if here.isspace():
        return f"U+{ord(here):04X} is not a plain space" if here not in "\n\t" else "a quotation is not closed"
    return error.msg[0].lower() + error.msg[1:]


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep the last of two equal keys, and so silently drop a piece."""
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise BadJson(f"the key {key!r} is given twice")
        data[key] = value
    return data


def _reject_constant(word: str) -> NoReturn:
    raise BadJson(f"{word} is not a number")


def failure(kind: str, message: str, **more: object) -> str:
    return json.dumps({"status": "error", "error": {"kind": kind, "message": message, **more}})


def request(line: bytes) -> dict[str, Any]:
    try:
        return parse(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadJson("this line is not UTF-8") from None
    except BadJson as error:
        raise BadJson(f"column {error.column}: {error}" if error.column else str(error)) from None


def reply(module: ModuleType, game: Any, line: bytes) -> str:
    """The reply is ASCII, so it passes through any pipe."""
    try:
        return json.dumps(game.resolve(request(line)))
    except (BadJson, module.InputError) as error:
        return failure("input", str(error))
    except module.RuleError as error:
        return failure(error.kind, str(error), rules=list(error.rules))
