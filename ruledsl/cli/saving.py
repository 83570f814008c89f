"""Gives a rules file that has been edited the encoding and the line ends that it had."""

from __future__ import annotations

from pathlib import Path

from ruledsl.decoding import decoded
from ruledsl.editor.denormalising import denormalised

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


def saved_like(path: Path, text: str) -> bytes:
    """In the encoding, with or without a byte order mark, that gives the old text its old bytes."""
    old = path.read_bytes()
    typed = decoded(str(path), old)
    candidates = ((mark, encoding) for encoding in _ENCODINGS for mark in ("", "\ufeff"))
    mark, encoding = next((mark, encoding) for mark, encoding in candidates if (mark + typed).encode(encoding) == old)
    return (mark + denormalised(text, typed)).encode(encoding)
