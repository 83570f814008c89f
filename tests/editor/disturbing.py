"""Spoils the layout of a rules file without changing what it says. It shares no code with the formatter."""

import re

_QUOTED = re.compile(r'((?<!\d)"(?:[^"]|"")*"|#.*|^ *>.*)', re.MULTILINE)
_SPACES = (" ", " ", "  ", "     ", "\t", "\u00a0")


def spaced(text, random):
    """Changes only what the formatter must put back: indentation, spaces, and the length of a run of blank lines."""
    pieces = _QUOTED.split(text)
    pieces[::2] = [_respaced(piece, random) for piece in pieces[::2]]
    step, lines = random.choice([" ", "   ", "    ", "\t"]), []
    for line in "".join(pieces).split("\n"):
        code = line.lstrip(" ")
        lines.append(step * ((len(line) - len(code)) // 2) + code + random.choice(["", "", " ", "\t"]))
        lines += [""] * (random.randrange(3) if not code else 0)
    return "\n" * random.randrange(3) + "\n".join(lines).rstrip("\n")


def _respaced(code, random):
    def around(sign):
        return random.choice(["", " ", "  "]) + sign[1] + random.choice(["", " ", "  "])

    code = re.sub(r"(?<=\S) +(?=\S)", lambda _: random.choice(_SPACES), code)
    return re.sub(
        r"(?<=[^\s(|+*<>-])[ ]?(->|[-+*<>]=|\.\.(?=\d)|, (?=\D)|\*(?!=)|[=/;|()])[ ]?(?=[^\s#])", around, code
    )


def commented(text, random):
    """Adds comments and blank lines anywhere but in the author's words, and drops colons. Returns the comments too."""
    comments, lines = [], []

    def comment():
        comments.append(f"# {len(comments)}: \"it's | {random.choice(['騎', 'é', '->', '(', ':'])}")
        return comments[-1]

    in_words = {text.count("\n", 0, at) for found in _QUOTED.finditer(text) for at in (found.start(), found.end())}
    for number, line in enumerate(text.split("\n")):
        if number not in in_words and line.count('"') % 2 == 0 and number - 1 not in in_words:
            if random.random() < 0.1:
                lines.append(random.choice(["", " " * random.randrange(12) + "@"]))
                lines[-1] = lines[-1].replace("@", comment()) if lines[-1] else ""
            line = line.removesuffix(":") if random.random() < 0.3 else line
            line += random.choice(["", " ", "    "]) + comment() if line and random.random() < 0.15 else ""
        lines.append(line)
    return "\n".join(lines), comments
