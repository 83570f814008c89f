"""Reads a map of Tiled's, as XML or JSON, into pytiled-parser's objects.

Its `parse_map` opens whatever paths a map names. So the files are opened here, and it is given their layers and
tilesets, with templates filled in. It does not limit what it unpacks, so that is measured first.
"""

from __future__ import annotations

import base64
import json
import posixpath
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import Element

from attrs import Factory, define, frozen
from pytiled_parser import Layer, Tileset
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as xml_layer
from pytiled_parser.parsers.tmx import tileset as xml_tileset

from ruledsl import limits
from ruledsl.mapfiles.faults import Budget, Fault, text_of, xml

_Json = dict[str, Any]
_AGAIN = "Open it in Tiled, and save it again."
_NO_MARKS = ("color", "file", "object")  # types of property


@frozen
class TiledMap:
    """`shifted` is `even` or `odd`, of tiles that are counted from 0. An infinite map has no `size`."""

    orientation: str
    size: tuple[int, int] | None
    tile: tuple[int, int]
    side: int
    axis: str
    shifted: str
    tilesets: tuple[Tileset, ...]
    layers: tuple[Layer, ...]


def read_map(name: str, read: Callable[[str], bytes], budget: Budget) -> TiledMap:
    """`read` takes a path from the ruleset's folder."""
    files = _Files(name, read, budget)
    with unchecked():
        root = files.document(name)
        head: Mapping[str, Any] = root.attrib if isinstance(root, Element) else root
        if "orientation" not in head:
            raise Fault("It is not a map of Tiled's.", "Name the map, and not a tileset.")
        tilesets, layers = files.xml_map(root) if isinstance(root, Element) else files.json_map(root)
        return TiledMap(
            str(head["orientation"]),
            None if int(head.get("infinite", 0)) else (int(head["width"]), int(head["height"])),
            (int(head["tilewidth"]), int(head["tileheight"])),
            int(head.get("hexsidelength", 0)),
            str(head.get("staggeraxis", "y")),
            str(head.get("staggerindex", "odd")),
            tuple(sorted(tilesets, key=lambda each: each.firstgid)),
            tuple(layers),
        )


@contextmanager
def unchecked() -> Iterator[None]:
    """The library checks nothing, so a damaged file raises whatever its first use does."""
    try:
        yield
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        RuntimeError,
        AssertionError,
        zlib.error,
        OSError,
        EOFError,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "a part of it is damaged"
        raise Fault(f"It cannot be read as a map of Tiled's: {cause}.", _AGAIN) from None


@define
class _Files:
    name: str
    read: Callable[[str], bytes]
    budget: Budget
    _documents: dict[str, Element | _Json] = Factory(dict)

    def document(self, path: str) -> Element | _Json:
        if path not in self._documents:
            text = text_of(path, self.read(path)).lstrip()
            try:
                self._documents[path] = (
                    _xml_document(text) if text.startswith("<") else json.loads(text, object_hook=_used)
                )
            except json.JSONDecodeError as error:
                raise Fault(f"Its JSON is damaged at line {error.lineno}.", _AGAIN) from None
        return self._documents[path]

    def _linked(self, written: str) -> Element | _Json:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self.name), written.replace("\\", "/")))
        try:
            if len(self._documents) > limits.TILESETS:
                raise Fault(f"The map has more than {limits.TILESETS} tilesets and templates.", "Join some of them.")
            return self.document(path)
        except Fault as fault:
            raise Fault(fault.message, fault.hint, f"in `{written}`") from None

    def _tileset(self, head: Mapping[str, Any], embedded: Element | _Json) -> Tileset:
        own, first = self._linked(head["source"]) if "source" in head else embedded, int(head["firstgid"])
        self.budget.spend(len(own if isinstance(own, Element) else own.get("tiles", ())))
        return xml_tileset.parse(own, first, "") if isinstance(own, Element) else json_tileset.parse(own, first, "")  # type: ignore[arg-type]

    def _measure(self, head: Mapping[str, Any], compression: str | None, data: object) -> None:
        self.budget.spend(count := abs(int(head["width"]) * int(head["height"])))
        if compression not in (None, "", "zlib", "gzip"):
            hint = "In the map's properties, set Tile Layer Format to CSV, or to Base64 with zlib or gzip."
            raise Fault(f"Its layers are packed with `{compression}`.", hint)
        if compression:
            unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # with either header
            unpacker.decompress(base64.b64decode(str(data)), 4 * count + 1)
            if not unpacker.eof or unpacker.unused_data:
                raise Fault("A layer does not unpack to the size that it states.", _AGAIN)

    def xml_map(self, root: Element) -> tuple[list[Tileset], list[Layer]]:
        for layer in root.iter("layer"):
            for data in layer.findall("data"):
                if not data.get("encoding"):
                    raise Fault("Its layers are in an old format.", "In its properties, set Tile Layer Format to CSV.")
                if not len(data) and not (data.text or "").strip() and root.get("infinite") == "1":
                    layer.remove(data)
                    continue
                for part in data.findall("chunk") or [data]:
                    self._measure((layer if part is data else part).attrib, data.get("compression"), part.text)
        for each in list(root.iter("object")):
            if written := each.attrib.pop("template", None):
                if not isinstance(template := self._linked(written), Element):
                    raise _mixed(written)
                (model,) = template.iter("object")
                self.budget.spend(sum(len(part.attrib.get("points", "")) // 4 + 1 for part in model.iter()))
                own, each.attrib = list(each), model.attrib | each.attrib
                properties = Element("properties")
                properties.extend(part for owner in (model, each) for part in owner.iterfind("properties/property"))
                each[:] = [properties, *own, *model]  # of each sort of child, the library reads the first
            each.attrib = {"width": "0", "height": "0"} | each.attrib
        layers = (xml_layer.parse(each, "") for each in root if each.tag in ("layer", "objectgroup", "group"))
        return [self._tileset(each.attrib, each) for each in root.findall("tileset")], list(layers)

    def json_map(self, root: _Json) -> tuple[list[Tileset], list[Layer]]:
        layers = list(root["layers"])
        for layer in layers:
            layers += layer.get("layers", ())
            for part in layer.get("chunks", [layer] if "data" in layer else ()):
                self._measure(part, layer.setdefault("compression", ""), part["data"])
            for each in layer.get("objects", ()):
                if written := each.pop("template", None):
                    if isinstance(template := self._linked(written), Element):
                        raise _mixed(written)
                    model = template["object"]
                    self.budget.spend(sum(len(part) for part in model.values() if isinstance(part, list)))
                    properties = [*model.get("properties", ()), *each.get("properties", ())]
                    each.update(model | each, properties=properties)
        tilesets = [self._tileset(each, each) for each in root["tilesets"]]
        return tilesets, [json_layer.parse(each, "") for each in root["layers"]]


def _mixed(written: str) -> Fault:
    return Fault("One of the map and this template is XML, and the other JSON.", "Save both alike.", f"in `{written}`")


# What only matters to a picture of the map is dropped unread. The library fails on some that Tiled writes, such as
# a colour that is not set, or an image layer with no image.


def _xml_document(text: str) -> Element:
    root = xml(text)
    for parent in list(root.iter()):
        kept = (each for each in parent if each.tag not in ("image", "imagelayer", "wangsets"))
        parent[:] = [each for each in kept if each.tag != "property" or each.get("type") not in _NO_MARKS]
    for tileset in root.iter("tileset"):  # older files lack these
        tileset.attrib = {"tilecount": "0", "columns": "0"} | tileset.attrib
    for tile in root.iter("tile"):
        tile[:] = tile.findall("properties")
    return root


def _used(part: _Json) -> _Json:
    for key, unused in (("layers", ("imagelayer",)), ("properties", _NO_MARKS)):
        if isinstance(part.get(key), list):
            part[key] = [each for each in part[key] if each.get("type") not in unused]
    return {key: value for key, value in part.items() if key not in ("image", "wangsets", "objectgroup")}
