"""Fetches and checks the pictures that the author names."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import PureWindowsPath

from attrs import Factory, define

from ruledsl.checker import images
from ruledsl.diagnostics import Problem, Source
from ruledsl.model.text import Image
from ruledsl.syntax import declarations as dc

# Reads the file at a path within a folder. It raises `OSError` if it cannot, or if the file really lies elsewhere.
Fetcher = Callable[[str, str], bytes]

_WHERE = "Keep it in the folder of the ruleset's main file or below, and write its path from there."


@define
class PictureLoader:
    """`folders` has the folder of the ruleset that each file belongs to. With no `fetch`, no picture is read."""

    folders: Mapping[Source, str] = Factory(dict)
    fetch: Fetcher | None = None
    _seen: dict[tuple[str, str], Image] = Factory(dict)

    def image(self, node: dc.Picture) -> Image | None:
        written, span = node.path.text, node.path.span
        # This class reads both sorts of slash, and knows drives.
        path = PureWindowsPath(written)
        if path.anchor or ".." in path.parts or re.search(r"[:\0]", written):
            raise Problem("bad-picture", f"`{written}` is not under the ruleset's folder.", span, _WHERE)
        if not self.fetch:
            return None
        if (key := (self.folders[span.source], path.as_posix())) not in self._seen:
            try:
                self._seen[key] = images.image(self.fetch(*key))
            except OSError as error:
                raise Problem("bad-picture", f"`{written}` cannot be used: {error.strerror}.", span, _WHERE) from None
            except images.InvalidImage as error:
                hint = "Export it again as PNG, JPEG or plain SVG, with any pictures in it embedded."
                raise Problem("bad-picture", f"`{written}` {error}.", span, hint) from None
        return self._seen[key]
