"""Compiles a ruleset whose map is in files, and makes such files."""

import io
import zipfile
from xml.sax.saxutils import escape

from ruledsl.diagnostics import Source
from ruledsl.pipeline import compile_source

HEXES = "hexes: 0101 to 0403, even columns lower"
RULES = """\
ruleset "Coast"
sides: red, blue
measure MP
{board}
  ground: one of clear, woods, town, salt marsh = clear
  cover: any of hill, wall
  mined: yes or no
  height: -2..9 = 0
  depth: number = 0
  toll: MP = 0 MP
  holder: optional side
{edges}:
  features: any of river, road
"""


def rules(lines, board=HEXES):
    return RULES.format(board=board, edges="hexsides" if board.startswith("hexes") else "borders") + lines + "\n"


def attempt(files, *lines, board=HEXES, line=None, after=""):
    """The map is from the first of `files`, unless a `line` under it says otherwise."""

    def fetch(folder, name, limit):
        if name not in files:
            raise FileNotFoundError(2, "there is no such file")
        return files[name].encode() if isinstance(files[name], str) else files[name]

    opening = f'map "Coast":\n  {line}' if line else f'map "Coast" from "{next(iter(files))}":'
    text = rules("\n  ".join((opening, *lines)) + f"\n{after}", board)
    return compile_source(Source("game.rules", text), None, fetch)


def map_of(*arguments, **options):
    made, found = attempt(*arguments, **options)
    assert not found, [(each.message, each.hint) for each in found]
    return made.ruleset.maps[0]


def faults(*arguments, **options):
    made, found = attempt(*arguments, **options)
    assert not made and {each.code for each in found} == {"bad-map-file"}, found
    return [f"{each.message} {each.hint}" for each in found]


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in parts.items():
            file.writestr(name, text)
    return data.getvalue()


def xlsx(**sheets):
    """A sheet is a list of rows, or the XML within its `worksheet`."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else "<c/>"
        return f'<c t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"<c><v>{value}</v></c>"

    def body(rows):
        return f"<sheetData>{''.join('<row>' + ''.join(map(cell, row)) + '</row>' for row in rows)}</sheetData>"

    site = "http://schemas.openxmlformats.org"
    main, links = f'xmlns="{site}/spreadsheetml/2006/main"', f"{site}/officeDocument/2006/relationships"

    def relations(*targets):
        each = (f'<Relationship Id="{id}" Type="{links}/{type}" Target="{path}"/>' for id, type, path in targets)
        return f'<Relationships xmlns="{site}/package/2006/relationships">{"".join(each)}</Relationships>'

    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="{name}"/>' for n, name in enumerate(sheets, 1))
    parts = {
        "_rels/.rels": relations(("book", "officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{links}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations(*((name, "worksheet", f"worksheets/{name}.xml") for name in sheets)),
    }
    for name, rows in sheets.items():
        parts[f"xl/worksheets/{name}.xml"] = (
            f"<worksheet {main}>{rows if isinstance(rows, str) else body(rows)}</worksheet>"
        )
    return zipped(parts)


def ods_cell(value, attributes=""):
    if value == "":
        return f"<table:table-cell {attributes}/>"
    type = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    text = f"<text:p>{escape(str(value))}</text:p>"
    return f"<table:table-cell office:value-type={type} {attributes}>{text}</table:table-cell>"


def ods(**sheets):
    """A sheet is a list of rows, or the XML within its `table`."""

    def body(rows):
        return "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)

    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{each}="{urn}:{each}:1.0"' for each in ("office", "table", "text"))
    tables = "".join(
        f'<table:table table:name="{name}">{rows if isinstance(rows, str) else body(rows)}</table:table>'
        for name, rows in sheets.items()
    )
    content = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{urn}:manifest:1.0"/>',
            "content.xml": f"<office:document-content {spaces}>{content}</office:document-content>",
        }
    )
