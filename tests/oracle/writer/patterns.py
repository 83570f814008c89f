"""Writes text from patterns, in which `{test}` stands for any one of the patterns or names listed under `test`.

`{test place=spot}` makes `spot` the only place in that part. A pattern is passed over if it needs a sort of name that
there is none of, or stands inside another that has the same name after `called`. That is what bounds their depth.
"""

import re

from tests.oracle.writer.steps import block


class Unsayable(Exception):
    pass


def listed(text):
    """A pattern for each line. One that is indented, or an `otherwise`, belongs to the line above."""
    return re.split(r"\n(?! |otherwise)", text.strip())


class Patterns:
    """`lines` and `rules` are as a `Draft` takes them."""

    def __init__(self, random, patterns):
        self.random, self.patterns = random, patterns
        self.pick = random.choice
        self.lines, self.rules = [], []

    def chance(self, probability):
        return self.random.random() < probability

    def say(self, pattern, **names):
        return self._filled(pattern, self.patterns | names, frozenset())

    def _filled(self, pattern, names, taken):
        own = set(re.findall(r"called (\w+)", pattern))
        if own & taken:
            raise Unsayable

        def part(found):
            indent, sort, key, name = found.groups()
            inner = names | {key: [name]} if key else names
            options = inner.get(sort, ())
            for option in self.random.sample(options, len(options)):
                try:
                    text = self._filled(option, inner, taken | own)
                except Unsayable:
                    continue
                return indent + text.replace("\n", "\n" + indent.lstrip("\n"))
            raise Unsayable

        return re.sub(r"(\n *|)\{([\w ]+?)(?: (\w+)=(\w+))?\}", part, pattern)

    def declare(self, head, /, *patterns, **names):
        lines = [line for each in patterns for line in self.say(each, **names).splitlines()]
        self.lines += block(self.say(head, **names), lines) if lines else [self.say(head, **names)]

    def rule(self, pattern, overrides=(), **names):
        """Gives its name."""
        name = f"<{len(self.rules)}>"
        head = f"rule {name}" + f" overrides {', '.join(overrides)}" * bool(overrides)
        self.rules.append(block(head, self.say(pattern, **names).splitlines()))
        return name

    def family(self, pattern, exceptions, **names):
        """A rule, and perhaps a chain of others that each override the last."""
        name = self.rule(pattern, **names)
        options = exceptions
        while self.chance(0.35):
            line = self.pick(options)
            name = self.rule(line, [name], **names)
            options = [*exceptions, pattern] if not line.startswith("cancel") else [line]
