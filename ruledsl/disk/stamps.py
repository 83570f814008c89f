"""The checksum comment at the end of each output, by which a later build recognises the file as generated.

    <!-- Written by ruledsl: checksum 5f0c…, pictures 91ab… 07de… -->

It is in the file and not in a list beside it, so it stays true when some outputs are committed and others ignored, or
when they are copied elsewhere. The form is stored in users' folders: add to it, but go on reading this one.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable

from attrs import frozen

_FORMS = {"py": "# {}\n", "md": "\n<!-- {} -->\n", "html": "<!-- {} -->\n", "pdf": "% {}\n"}
_STAMP = re.compile(
    rb"Written by ruledsl: checksum (\w{16})(?:, (contents|errata) (\w{16}))?(?:, pictures((?: \w{16})+))?"
)


@frozen
class Stamp:
    """`contents` is a checksum of what the file prints, and `pictures` has those of the files that it links to."""

    contents: str = ""
    is_errata: bool = False
    pictures: tuple[str, ...] = ()
    is_edited: bool = False


def checksum(data: bytes) -> str:
    """It is the same for a checkout with Windows' line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]


def stamped(
    data: bytes, form: str, *, contents: str = "", is_errata: bool = False, pictures: Iterable[bytes] = ()
) -> bytes:
    """The checksum is that of the whole stamped file, less the checksum itself."""
    fields = {"errata" if is_errata else "contents": contents, "pictures": " ".join(map(checksum, pictures))}
    rest = "".join(f", {name} {value}" for name, value in fields.items() if value)
    # A PDF must end with its `startxref`. No offset in it points past that.
    at = data.rindex(b"startxref") if form == "pdf" else len(data)

    def whole(own: str) -> bytes:
        return data[:at] + _FORMS[form].format(f"Written by ruledsl: checksum {own}{rest}").encode() + data[at:]

    return whole(checksum(whole("")))


def read(data: bytes) -> Stamp | None:
    """Only the last one counts, since an author's text may quote another."""
    if not (every := list(_STAMP.finditer(data))):
        return None
    last = every[-1]
    own, label, contents, pictures = (each.decode() for each in last.groups(b""))
    is_edited = checksum(data[: last.start(1)] + data[last.end(1) :]) != own
    return Stamp(contents, label == "errata", tuple(pictures.split()), is_edited)
