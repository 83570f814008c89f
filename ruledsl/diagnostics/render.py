"""Diagnostics for the terminal and as plain data.

error[unknown-name]: Nothing is called `shp` here.
 --> fleet.rules:9:17
  |
9 |   when salvo -> shp damaged
  |                 ^^^
  = Did you mean `ship`?
"""

from rich.cells import cell_len
from rich.text import Text

from ruledsl.diagnostics.records import Diagnostic, Span

_CONTEXT = 100  # characters of a very long line that are shown on each side of the fault


def render(diagnostic: Diagnostic) -> Text:
    colour = "bold red" if diagnostic.severity == "error" else "bold yellow"
    width = max(len(str(span.line)) for span in (diagnostic.span, *(label.span for label in diagnostic.related)))
    text = Text.assemble(
        (f"{diagnostic.severity}[{diagnostic.code}]", colour),
        (f": {printable(diagnostic.message)}\n", "bold"),
    )
    text += _excerpt(diagnostic.span, "^", "", colour, width)
    for label in diagnostic.related:
        text += _excerpt(label.span, "-", f" {printable(label.text)}", "blue", width)
    return text + Text.assemble((f"{'':{width}} = ", "blue"), printable(diagnostic.hint), "\n")


def _excerpt(span: Span, mark: str, label: str, colour: str, width: int) -> Text:
    line = span.source.text[span.start - span.column + 1 :].partition("\n")[0]
    marked = span.text.partition("\n")[0]
    before = printable(line[: span.column - 1][-_CONTEXT:])
    after = printable(line[span.column - 1 + len(marked) :][:_CONTEXT])
    marked = printable(marked[: 2 * _CONTEXT])
    gutter = (f"{'':{width}} |", "blue")
    return Text.assemble(
        (f"{'':{width}}--> ", "blue"),
        f"{span}\n",
        gutter,
        (f"\n{span.line:{width}} |", "blue"),
        f" {before}{marked}{after}\n",
        gutter,
        (f" {' ' * cell_len(before)}{mark * max(1, cell_len(marked))}{label}\n", colour),
    )


def printable(text: str) -> str:
    """Keeps a file's control characters from reaching the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text.replace("\t", "    "))


def as_data(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        **_place(diagnostic.span),
        "related": [{"message": label.text, **_place(label.span)} for label in diagnostic.related],
    }


def _place(span: Span) -> dict[str, object]:
    return {"file": span.source.path, "line": span.line, "column": span.column, "text": span.text}
