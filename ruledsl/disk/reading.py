"""Reads and decodes a text file, however it was saved. Rejects pipes, devices and links to other types of file."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from pathlib import Path

from ruledsl.checker.links import Unreadable
from ruledsl.diagnostics import Source
from ruledsl.syntax.terms import name_key

_DOCUMENT_SIGNATURES = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
_BREAK = re.compile("\r\n|[\r\v\x85\u2028\u2029]")


def actual_path(path: str) -> str:
    """The file that `path` means. Windows and macOS ignore letter case, and macOS may decompose accents."""
    folder, name = os.path.split(path)
    if os.path.lexists(path) or not name:
        return path
    folder = actual_path(folder)
    try:
        alike = [each for each in os.listdir(folder or ".") if name_key(each) == name_key(name)]
    except (OSError, ValueError):
        return path
    return os.path.join(folder, name if len(alike) != 1 else alike[0])


def read_bytes(path: str, limit: int) -> bytes:
    """Messages quote a file, so a link must not lead to one of another type, nor a name to a pipe or a device."""
    try:
        if not os.path.isfile(path):
            raise Unreadable(_why_missing(path))
        if Path(os.path.realpath(path)).suffix.lower() != (suffix := Path(path).suffix.lower()) and suffix:
            raise Unreadable(f"`{path}` is a link to something that is not a `{suffix}` file.")
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise Unreadable(f"`{path}` cannot be read: {getattr(error, 'strerror', error)}.") from None
    if len(data) > limit:
        raise Unreadable(f"`{path}` is larger than {limit // 1_000_000} MB, the limit for one file.")
    return data


def _why_missing(path: str) -> str:
    if os.path.exists(path):
        return f"`{path}` is not an ordinary file."
    if os.path.isfile(f"{path}.txt"):
        return f"There is no file `{path}`, but there is `{path}.txt`. Rename that, to take off the `.txt`."
    return f"There is no file `{path}`."


def decoded(path: str, data: bytes) -> str:
    if data.startswith(_DOCUMENT_SIGNATURES):
        raise Unreadable(f"`{path}` is a word processor's document. Save it again as plain text, in UTF-8.")
    encoding = json.detect_encoding(data)
    unicode_cause = "it may be damaged, or be UTF-16 with no byte order mark"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(_BREAK.sub("\n", error.object[: error.start].decode(encoding, "replace")).split("\n"))
        cause = unicode_cause if 0 in data else "it may be in an older encoding, such as Windows-1252 or Windows-1251"
    else:
        # UTF-16 in the wrong encoding often decodes all the same: full of NULs, or with U+0A00 for each line break.
        if text.count("\0") <= len(text) / 20 and "\u0a00" not in text:
            return text
        line, cause = 1, unicode_cause
    raise Unreadable(f"{path}:{line}: this is not UTF-8 text; {cause}. Save it again as UTF-8.")


def as_source(path: str, text: str) -> Source:
    text = _BREAK.sub("\n", text.removeprefix("\ufeff")).rstrip("\x1a")
    return Source(path, unicodedata.normalize("NFC", text))
