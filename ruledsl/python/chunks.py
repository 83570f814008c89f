"""Cuts the runtime's source into its definitions, and finds the names that some source uses.

This goes by the layout that the formatter gives, since parsing would take longer than all the rest of a build's
linking. A test holds it to what Python's own parser finds.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import frozen

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
_TEXT = "|".join((r'"{3}[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"{3}', _STRING, _STRING.replace('"', "'")))
# An f-string; a string, a comment or a function's own name; a name in use; the keyword of an argument.
_TOKEN = re.compile(rf"""(?:f({_STRING})|r?(?:{_TEXT})|#.*|def \w+|(\.?\w++)(?!=[^=])|\w+)[^\w"'#.]*+""")
_QUOTED = re.compile(r'\((?:(?<=_log\.append\()\s*\(|(?<=\bcast\())\s*"([^"]*)"')
_STATEMENT = re.compile(r"^(?:[#@].*\n)*(def |class )?(\w+).*\n(?:\n*[ )}].*\n)*", re.MULTILINE)
_METHOD = re.compile(r"\n+(?:    @.*\n)*    def (\w+).*(?:\n+(?:     |    \)).*)*")


@frozen
class Chunk:
    """Some source and the names that it uses. For a class, that is all but its `methods`."""

    name: str
    text: str
    uses: frozenset[str]
    methods: tuple[Chunk, ...] = ()


def names_in(source: str) -> frozenset[str]:
    """Identifiers, attributes as `.name`, and in quotes the tags of log entries."""
    found = set()
    for formatted, name in set(_TOKEN.findall(source)):
        found.add(name)
        for field in re.findall(r"\{([^{}]*)", formatted) if formatted else ():
            found |= names_in(field)
    for quoted in _QUOTED.findall(source):
        found.update((repr(quoted), *re.findall(r"[A-Z]\w*", quoted)))
    return frozenset(found - {""})


def definitions(source: str) -> Iterator[Chunk]:
    for statement in _STATEMENT.finditer(source.split('"""', 2)[2]):
        text, sort, name = statement[0].rstrip(), statement[1], statement[2]
        if name not in ("from", "import", "if"):
            methods = [Chunk(m[1], m[0], names_in(m[0])) for m in _METHOD.finditer(text)] if sort == "class " else []
            text = _METHOD.sub("", text) if methods else text
            yield Chunk(name, text, names_in(text) - {name}, tuple(methods))


def imports(source: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each name from the standard library, with the module that it is from, if any, and how it is imported."""
    for module, names in re.findall(r"^(?:from (?!ruledsl|__future__)(\S+) )?import (.*)", source, re.MULTILINE):
        yield from ((name.split()[-1], (module, name)) for name in names.split(", "))
