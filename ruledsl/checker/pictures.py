"""Fetches and checks the pictures that the author names."""

from __future__ import annotations

from attrs import Factory, define

from ruledsl import limits
from ruledsl.attachments import WHERE, Attachments, inner_path
from ruledsl.checker import images
from ruledsl.diagnostics import Problem
from ruledsl.model.text import Image
from ruledsl.syntax import declarations as dc


@define
class PictureLoader:
    """With no `attachments`, no picture is read."""

    attachments: Attachments | None = None
    _seen: dict[bytes, Image] = Factory(dict)

    def image(self, node: dc.Picture) -> Image | None:
        written, span = node.path.text, node.path.span
        if not (path := inner_path(written)):
            raise Problem("bad-picture", f"`{written}` is not under the ruleset's folder.", span, WHERE)
        if not self.attachments:
            return None
        try:
            if (data := self.attachments.read(span.source, path, limits.PICTURE_BYTES)) not in self._seen:
                self._seen[data] = images.image(data)
        except OSError as error:
            raise Problem("bad-picture", f"`{written}` cannot be used: {error.strerror}.", span, WHERE) from None
        except images.InvalidImage as error:
            hint = "Export it again as PNG, JPEG or plain SVG, with any pictures in it embedded."
            raise Problem("bad-picture", f"`{written}` {error}.", span, hint) from None
        return self._seen[data]
