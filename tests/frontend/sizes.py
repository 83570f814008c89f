"""Rules of any size, one shape for each limit. Run as a module, it tries them all under a cap on memory and time."""

import json
import resource
import struct
import sys
import zlib
from pathlib import Path

from ruledsl import limits
from ruledsl.decoding import Unreadable
from ruledsl.disk import files
from ruledsl.pipeline import compile_source
from ruledsl.python.loading import load

SHIP = 'ruleset "Sizes"\nkind ship:\n  hull: 0.. = 1\n  sunk: yes or no\n'
GO = SHIP + "action go (ship: ship):\n"
SAIL = 'example "Sailing":\n  given flagship: ship\n  do go(flagship)\n'


def lines(template, count):
    """Lines numbered from 1, in which `{n}` is the number, `{m}` the one before and `{pad}` so many spaces."""
    return "".join(template.format(n=n, m=n - 1, pad=" " * n) + "\n" for n in range(1, count + 1))


def parts(count):
    each = {f"{n}.rules": 'part of "game.rules"' for n in range(1, count)}
    return {"game.rules": SHIP + lines('include "{n}.rules"', count - 1), **each}


def variants(count):
    each = {f"{n}.rules": f'variant "V{n}" of "{n - 1}.rules"' for n in range(2, count)}
    return {"game.rules": f'variant "Top" of "{count - 1}.rules"', "1.rules": SHIP, **each}


def picture(data):
    return {"game.rules": 'picture "map"', "map": data}


def png(pixels):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = b"IHDR" + struct.pack(">IIBBBBB", pixels, 1, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (head, b"IDAT", b"IEND")))


def uses(count):
    """`v{n}` leads to 2 ** (n + 1) - 1 uses, and the sum names those that make up `count`."""
    terms, left = [], count
    while left:
        terms.append(f"v{(left + 1).bit_length() - 2}")
        left -= 2 ** ((left + 1).bit_length() - 1) - 1
    return f"value v0 = 1\n{lines('value v{n} = v{m} + v{m}', 12)}value top = {' + '.join(terms)}"


def depth(count):
    """Each value adds a level for itself, one for its use, and one for each sum."""
    full, rest = divmod(count - 1, 32)
    chain = lines("value v{n} = v{m}" + " + 1" * 30, full)
    return f"value v0 = 1\n{chain}value top = v{full}" + " + 1" * (rest - 2)


def pairs(count):
    """Each of a hundred exceptions overrides the same rule, which has many lines."""
    bans = "rule base:\n" + lines("  forbid go if ship's hull is {n}", count // 100)
    exceptions = lines("rule r{n} overrides base:\n  allow go if ship's hull > {n}", 100)
    last = "rule lone:\n  forbid go\nrule last overrides lone:\n  allow go\n" * (count % 100)
    return f"{GO}  ship sunk\n{bans}{exceptions}{last}"


SHAPES = {
    "FILE_BYTES": {"a file": lambda n: "#" * n},
    "FILES": {"parts": parts},
    "FILE_DEPTH": {"variants": variants},
    "PICTURE_BYTES": {"a picture": lambda n: picture(png(1).ljust(n))},
    "PIXELS": {"pixels": lambda n: picture(png(n))},
    "INDENTS": {"indents": lambda n: GO + lines("{pad}repeat 1 times:", n - 2) + " " * n + "ship sunk\n" + SAIL},
    "LINE_WORDS": {"a line": lambda n: "die long: " + "1, " * ((n - 4) // 2) + "-1"[1 - n % 2 :]},
    "NESTING": {"operators": lambda n: "value deep = " + "not " * (n - 1) + "yes"},
    "NAME_LETTERS": {"a name": lambda n: f"kind {'k' * n}"},
    "TEXT_LETTERS": {"a note": lambda n: f'note "{"w" * n}"', "a paragraph": lambda n: f"> w\n> {'w' * (n - 2)}"},
    "DIGITS": {"a number": lambda n: f"value long = {'9' * n}"},
    "WORKED_OUT_DIGITS": {
        "a product": lambda n: f"value long = {10 ** ((n - 1) % 20)}" + f" * {10**20}" * ((n - 1) // 20)
    },
    "CHAIN": {
        "values, simplest first": lambda n: "value v0 = 1\n" + lines("value v{n} = v{m} + 1", n - 1),
        "values, simplest last": lambda n: lines("value v{m} = v{n} + 1", n - 1) + f"value v{n - 1} = 1",
        "events": lambda n: f"{GO}  e{n - 2}\nevent e0\n" + lines("event e{n}:\n  e{m}", n - 2) + SAIL,
        "kinds": lambda n: 'ruleset "Kinds"\nkind k0\n' + lines("kind k{n} is a k{m}", n - 1),
        "exceptions": lambda n: (
            f"{GO}  ship sunk\nrule r0:\n  forbid go if ship is sunk\n"
            + lines("rule r{n} overrides r{m}:\n  cancel if ship's hull > {n}", n - 1)
        ),
        "examples": lambda n: (
            f"{GO}  ship sunk\n{SAIL.replace('Sailing', '0')}"
            + lines('example "{n}" from "{m}":\n  do go(flagship)', n - 1)
        ),
    },
    "BRANCHES": {
        "branches": lambda n: (
            GO
            + "  if ship's hull is 1 -> ship sunk\n"
            + lines("  otherwise if seen(ship, {n}) -> ship's hull += {n}", n)
            + "fact seen (ship: ship, times: 0..): yes or no\n"
            + SAIL
        )
    },
    "DEPTH": {"depth": depth},
    "USES": {"uses": uses},
    "RIVALS": {"bans": lambda n: f"{GO}  ship sunk\nrule bans:\n" + lines("  forbid go if ship's hull is {n}", n)},
    "PAIRS": {"pairs": pairs},
    "SIDES": {"a die": lambda n: f"{GO}  roll score = d{n}"},
    "DICE": {"dice": lambda n: f"{GO}  roll score = {n}d6"},
    "ROUNDS": {
        "a repeat": lambda n: f"{GO}  repeat {n} times -> ship sunk",
        "a track": lambda n: f"wall: reserve {n - 1} hits; hit {n} -> destroyed",
    },
    "GRID": {"a grid": lambda n: f"hexes: 0101 to {n}{n}, even columns lower"},
    "CHOICES": {"a duty": lambda n: f"action go (paces: 1..{n})\nrule panic:\n  must go"},
    "TIMES": {"an example": lambda n: f'{GO}  ship sunk\nunprinted chapter "Checks"\n{SAIL[:-1]} {n} times'},
    "ODDS_ROWS": {
        "odds": lambda n: (
            f'{GO}  ship sunk\nunprinted chapter "Checks"\n{SAIL.replace("example", "odds")}'
            f"  repeat 1..{n} times\n  show flagship is sunk"
        )
    },
}

FLEET = 'example "A fleet":\n' + lines("  given s{n}: ship", 30) + "  do go(s1)\n"
# Each of these once took the stack, or time that grew as the square or as a power of its size.
MONSTERS = {
    "a thousand branches": GO + "  if ship is sunk -> nothing\n" + "  otherwise if ship is sunk -> nothing\n" * 1000,
    "deep values, simplest last": lines("value v{m} = v{n}" + " + 1" * 55, 29) + "value v29 = 1",
    "events that double": GO + "  e25\nevent e0\n" + lines("event e{n}:\n  e{m}\n  e{m}", 25) + SAIL,
    "a ring of events": lines("event e{m}:\n  e{n}", 400) + "event e400:\n  e0",
    "squares": "value v0 = 99\n" + lines("value v{n} = v{m} * v{m}", 15),
    "clashes": GO + "  ship sunk\n" + lines("rule r{n}:\n  when go -> ship's hull = {n}", 110),
    "a thousand indents": GO + lines("{pad}if yes:", 1000),
    "a bracket left open": "value v = (1\n" + "  1\n" * 20_000,
    "a quotation left open": 'note "a\n' + "  word\n" * 20_000,
    "no rules at all": lines("? {n}", 10_000),
    "loops in loops": GO + lines("{pad}for each ship called s{n}:", 8) + " " * 9 + "ship sunk\n" + FLEET,
}


def outcome(rules, folder):
    """The errors, as `code: message hint`. With none, the resolver has been loaded and the book's examples run."""
    folder.mkdir()
    for name, content in ({"game.rules": rules} if isinstance(rules, str) else rules).items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    try:
        made, found = compile_source(files.read(str(folder / "game.rules")), files.read, files.attachment)
    except Unreadable as error:
        return [f"bad-file: {error}"]
    if made:
        assert load(made.resolver).Game() and made.markdown
        found = [run.failure for run in made.runs.values() if run.failure]
    return [f"{each.code}: {each.message} {each.hint}" for each in found]


def main(folder):
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
    trials = {
        f"{name} {place}": shape(getattr(limits, limit) + step)
        for limit, shapes in SHAPES.items()
        for name, shape in shapes.items()
        for place, step in (("at", 0), ("past", 1))
    }
    for number, (name, rules) in enumerate((trials | MONSTERS).items()):
        print(json.dumps([name, outcome(rules, Path(folder, str(number)))]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
