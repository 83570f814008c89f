"""Cuts a failing ruleset down to the lines that matter."""

import re


def _indent(line):
    return len(line) - len(line.lstrip())


def _without_lines(lines, at):
    """`lines` without the one at `at` and those under it, and then with those put in its place."""
    end = next((end for end in range(at + 1, len(lines)) if _indent(lines[end]) <= _indent(lines[at])), len(lines))
    yield lines[:at] + lines[end:]
    if end > at + 1 and _indent(lines[at]):
        yield lines[:at] + [line[2:] for line in lines[at + 1 : end]] + lines[end:]


def _simpler_lines(lines, at):
    """`lines` with one pair of brackets in the line at `at` replaced by a constant, outermost first."""
    line, opened, pairs = lines[at], [], []
    for bracket in re.finditer(r"\w*\(|\)", line):
        if bracket[0] == ")":
            pairs.append((opened.pop(), bracket.end()))
        else:
            opened.append(bracket.start())
    for start, end in sorted(pairs):
        for constant in ("yes", "no", "1"):
            yield [*lines[:at], line[:start] + constant + line[end:], *lines[at + 1 :]]


def reduced(source, fails, tries=400):
    """A part of `source` of which `fails` is still true, found in at most `tries` calls."""
    lines = source.splitlines()

    def shrink(at, variants):
        nonlocal lines, tries
        for variant in variants(lines, at) if at < len(lines) else ():
            tries -= 1
            if tries >= 0 and fails("\n".join([*variant, ""])):
                lines = variant
                return True
        return False

    for outermost in (True, False):
        for at in reversed(range(1, len(lines))):
            if not (outermost and _indent(lines[at])):
                shrink(at, _without_lines)
    for at in range(len(lines)):
        while shrink(at, _simpler_lines):
            pass
    for at in reversed(range(1, len(lines))):
        shrink(at, _without_lines)
    return "\n".join([*lines, ""])
