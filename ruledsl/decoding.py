"""Turns a file's bytes into text, however it was saved."""

from __future__ import annotations

import json
import re
import unicodedata

_DOCUMENT_SIGNATURES = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
_BREAK = re.compile("\r\n|[\r\v\x85\u2028\u2029]")


class Unreadable(Exception):
    """A file is missing, or is not text. The message says which."""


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


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", _BREAK.sub("\n", text.removeprefix("\ufeff")).rstrip("\x1a"))
