"""What is wrong with a file, and the guards that its readers share."""

from __future__ import annotations

from xml.etree import ElementTree

from attrs import define

from ruledsl import limits
from ruledsl.decoding import Unreadable, decoded, normalised


class Fault(Exception):
    """`where` is a place within the file, such as `cell C4`. The message is a sentence of its own."""

    def __init__(self, message: str, hint: str, where: str = "") -> None:
        super().__init__(message)
        self.message, self.hint, self.where = message, hint, where


@define
class Budget:
    """Counts the cells or tiles of one file before they are made, since a few bytes can stand for very many."""

    noun: str
    hint: str
    spent: float = 0

    def spend(self, count: float) -> None:
        self.spent += count
        if not self.spent <= limits.CELLS:
            raise Fault(f"It has more than {limits.CELLS:,} {self.noun}.", self.hint)


def text_of(name: str, data: bytes) -> str:
    try:
        return normalised(decoded(name, data))
    except Unreadable as error:
        raise Fault(str(error), "A spreadsheet program calls that `CSV UTF-8`. It can also save XLSX or ODS.") from None


class _WithoutEntities(ElementTree.TreeBuilder):
    def doctype(self, name: str, pubid: str | None, system: str | None) -> None:
        raise Fault("It has a `DOCTYPE`, which could make it grow without limit.", "Save it again from its program.")


def xml(data: str | bytes) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(data, ElementTree.XMLParser(target=_WithoutEntities()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Fault(f"Its XML is damaged: {error}.", "Save it again from its program.") from None
