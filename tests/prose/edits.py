"""Edits of a ruleset's text: those that a book could easily pass over, arrangements of the book, and variants."""

import re

from tests.diff.mutants import mutated

_STEP = re.compile(r" {2,}(?!says|tied|ruling|note|cite|>)\S")
_LINE = re.compile(r"  (forbid|allow|must|cancel|when|hide|stop|[^:]+ ([-+*]?=|at least|at most|rounded)) ?")


def _one_of(pattern, replacement):
    def edit(text, random):
        if not (found := list(re.finditer(pattern, text, re.MULTILINE))):
            return text
        match = random.choice(found)
        return text[: match.start()] + match.expand(replacement) + text[match.end() :]

    return edit


def _shifted(text, random):
    """The last step of a block moves out of it, or the step after a block moves in."""
    lines = [*text.splitlines(), ""]
    depths = [len(line) - len(line.lstrip()) for line in lines]
    ends = [at for at in range(len(lines) - 1) if depths[at] > max(depths[at + 1], 2) and _STEP.match(lines[at])]
    if ends and random.random() < 0.5:
        at = random.choice(ends)
        lines[at] = lines[at][2:]
    elif ends:
        at = random.choice(ends) + 1
        lines[at] = f"  {lines[at]}"
    return "\n".join(lines)


def _renamed_rule(text, random):
    """An `overrides` or an `after` names another rule."""
    names = re.findall(r"^rule (.+?)(?: overrides .*)?:", text, re.MULTILINE)
    pattern = rf"\b(overrides|after) ({'|'.join(map(re.escape, names))})\b"
    return _one_of(pattern, rf"\1 {random.choice(names)}")(text, random) if names else text


_OF_STRUCTURE = [
    _shifted,
    _renamed_rule,
    _one_of(r"^(rule .*) overrides .*:", r"\1:"),
    _one_of(r"^(rule .* overrides .*), [^,]*:", r"\1:"),
    _one_of(r"^(  when .*?) after .*?( if | unless |:| ->)", r"\1\2"),
    _one_of(r"^(  (?:forbid|allow|must|when) )[^,(\n]+, ", r"\1"),
    _one_of(r"^(  .*) (?:if|unless) [^:\n]*?(:| ->|$)", r"\1\2"),
    _one_of(r"(?<=[ (])(?<!\w )\(([^()\n]*)\)|(?<=(?:if|or|nd|ot) )\(([^(),\n]*)\)", r"\1\2"),
    _one_of(r"(?<=\w)\(([^(),:\n]+), ([^(),:\n]+)\)", r"(\2, \1)"),
    _one_of(r"^( +)(\S.*[^:\n])\n\1(\S.*[^:\n])$", r"\1\3\n\1\2"),
]


def edited(text, random):
    """One word, one line or one link between rules is changed. It may not compile."""
    return random.choice(_OF_STRUCTURE)(text, random) if random.random() < 0.5 else mutated(text, random)


def without_each_line(text):
    """Each line of each rule, with the text that lacks it. A rule's only line takes the rule with it."""
    for rule in re.finditer(r"^rule .*:\n((?:  .*\n)+)", text, re.MULTILINE):
        own = [each for each in re.finditer(r"^  \S.*\n(?:   .*\n)*", rule[1], re.MULTILINE) if _LINE.match(each[0])]
        for line in own:
            start, end = (rule.start(1) + at for at in line.span()) if own[1:] else rule.span()
            if sum(each[0] == line[0] for each in own) == 1:
                yield line[0], text[:start] + text[end:]


def declared(ruleset):
    """The names that a `passage` can have."""
    sorts = (ruleset.rules, ruleset.tracks, ruleset.events, ruleset.values, ruleset.facts, ruleset.tables)
    names = [name for sort in sorts for name in sort if name in ruleset.places and "'s " not in name]
    return sorted({*names, *ruleset.kinds.by_name})


def passages(names, random, title="Passage"):
    """Any of `names`, put together in any way."""
    left, found = random.sample(names, random.randint(0, len(names))), []
    while left and len(found) < 4:
        parts = [[left.pop() for _ in range(min(random.randint(1, 3), len(left)))] for _ in range(random.randint(1, 4))]
        lead, *others = (", ".join(each) for each in parts if each)
        found.append(f'passage "{title} {"ABCD"[len(found)]}": {lead}\n' + "".join(f"  part: {e}\n" for e in others))
    return found


def arranged(made, random):
    """Its text in chapters, with some passages."""
    header, *blocks = re.findall(r"^\S.*\n(?: .*\n)*", made.source.text, re.MULTILINE)
    chapters = [f'chapter "{title}"\n' for title in ("Second", "Third", "Fourth")[: random.randrange(4)]]
    for block in (*passages(declared(made.ruleset), random), *chapters):
        blocks.insert(random.randrange(len(blocks) + 1), block)
    return "".join([header, 'chapter "First"\n', *blocks])


def variant(text, random):
    """A base that lacks some of the last rules, and a variant that adds them and removes another."""
    blocks = re.findall(r"^\S.*\n(?: .*\n)*", text, re.MULTILINE)
    rules = {found[1]: each for each in blocks if (found := re.match(r"rule (.+?)(?: overrides .*)?:", each))}
    added = [*rules][random.randint(0, len(rules)) :]
    unnamed = [name for name in rules if name not in added and not re.search(rf"(overrides|after) .*{name}", text)]
    moved = [each for each in blocks if each.startswith("passage") and any(name in each for name in added)]
    own = [rules[name] for name in added]
    removed = [f"remove {name}\n" for name in random.sample(unnamed, min(len(unnamed), random.randrange(3)))]
    chapter = 'chapter "More"\n' * random.randrange(2)
    base = "".join(each for each in blocks if each not in (*own, *moved))
    return base, "".join(['variant "V" of "base.rules"\n', *removed, chapter, *own])
