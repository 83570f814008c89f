"""Reads a kit's PDF as a ruler would. All lengths are in millimetres."""

from functools import cache
from typing import NamedTuple

from ruledsl.book.kit.sizes import Sizes
from ruledsl.disk.files import read
from tests.printing.support import MILLIMETRE, Pdf, squeezed
from tests.support import ROOT, _checked, compiled, rulebook

SMUGGLERS = ROOT / "tests/kit/data/smugglers.rules"


class Shape(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    text: str = ""
    fill: tuple = ()

    @property
    def middle(self):
        return self.left + self.width / 2, self.top + self.height / 2


def shapes(objects):
    return [
        Shape(*(each[key] / MILLIMETRE for key in ("x0", "top", "width", "height")), "", each["non_stroking_color"])
        for each in objects
    ]


def sized(objects, width, height, within=0.01):
    return [e for e in shapes(objects) if abs(e.width - width) < within and abs(e.height - height) < within]


def lettered(page, found):
    """Each shape with the text on it, less its spaces."""
    letters = [(shape.middle, each["text"]) for shape, each in zip(shapes(page.chars), page.chars, strict=True)]

    def text(shape):
        x, y = shape.middle
        inside = (e for (a, b), e in letters if abs(a - x) < shape.width / 2 and abs(b - y) < shape.height / 2)
        return squeezed("".join(inside))

    return [each._replace(text=text(each)) for each in found]


class KitPdf(Pdf):
    def titled(self, *parts):
        """The pages whose running head has all of these."""

        def head(page):
            return squeezed("".join(each["text"] for each in page.chars if each["top"] < 11 * MILLIMETRE))

        return [page for page in self.pages if all(squeezed(each) in head(page) for each in parts)]

    def counters(self, side="fronts", size=16):
        """A sheet that is printed on one side has fronts."""
        backs = self.titled("Counters, sheet", "backs")
        pages = backs if side == "backs" else [each for each in self.titled("Counters, sheet") if each not in backs]
        return [each for page in pages for each in lettered(page, sized(page.rects, size, size))]


def printed(made, paper="a4", **sizes):
    chosen = Sizes(**sizes)
    return KitPdf(made.printed_kit(made.kit(chosen.spares), chosen, paper).data)


@cache
def game(name):
    if name == "smugglers":
        return _checked(read(str(SMUGGLERS)))
    classic = ROOT / f"tests/games/classics/{name}.rules"
    return compiled(classic.read_text(encoding="utf-8")) if classic.exists() else rulebook(name)


@cache
def kit_of(name, paper="a4", **sizes):
    return printed(game(name), paper, **sizes)
