"""Stored digests come from explicit tags, and no node or field is left out of them by accident."""

import attrs

from ruledsl.model import boards, canonical, cases, examples, expressions, ruleset, statements, types
from ruledsl.model.canonical import FORMS
from ruledsl.python.identity import fingerprint
from tests.support import BUNKER, compiled

# Digests never meet these, or read them in a way of their own.
UNTAGGED = {"Typed", "Attribute", "Kind", "Kinds", "Roster", "Chapter", "Origin", "Ruleset"}
UNTAGGED |= {"Example", "Odds", "Asked", "Sweep", "Notes", "Remark", "Slot", "Figure", "Mention"}


def test_every_node_and_every_field_that_it_is_compared_by_has_a_tag():
    modules = (types, expressions, statements, cases, ruleset, boards, examples)
    classes = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    own = {each for each in classes if attrs.has(each) and each.__module__ in [m.__name__ for m in modules]}
    assert {each.__name__ for each in own - FORMS.keys() - {examples.Point}} == UNTAGGED
    for node_class, form in FORMS.items():
        tagged = {field.rpartition("=")[2].removesuffix("?") for field in form.split()[1:]}
        derived = {"type"} if issubclass(node_class, expressions.Typed) else set()
        assert {field.name for field in attrs.fields(node_class) if field.eq} - derived <= tagged, node_class


def test_a_renamed_class_with_a_renamed_and_an_unused_field_has_the_same_digest(monkeypatch):
    @attrs.frozen
    class Schedule:
        steps: tuple
        sides: tuple
        notes: object
        unused: int = 7

    rules = compiled(BUNKER).ruleset
    monkeypatch.setitem(canonical.FORMS, Schedule, "Clock phases=steps sides notes")
    renamed = attrs.evolve(rules, clock=Schedule(*attrs.astuple(rules.clock, recurse=False)[:3]))
    assert fingerprint(renamed) == fingerprint(rules)
    assert fingerprint(attrs.evolve(renamed, clock=Schedule(("move",), (), None))) != fingerprint(rules)
