"""Guesses which declarations have only been renamed.

A wrong guess cannot make a proof unsound, since the proof compares the forms of the paired declarations again.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from ruledsl.model import ruleset as rs
from ruledsl.variants.equivalence import Declared, Digests, declarations, moments


@frozen
class Pairing:
    """`renamed` gives the new name for an old one."""

    old: rs.Ruleset
    new: rs.Ruleset
    renamed: Mapping[str, str]

    def forms(self, *, deep: bool) -> tuple[Digests, Digests]:
        """Both use the new names. In deep forms, a declaration with reordered arguments differs from its old self."""
        kinds = _shared_kinds(self.old, self.new)
        distinct = {before.name: f"\0{before.name}" for before, _ in self.shuffled if deep}
        return Digests(self.old, kinds, {**self.renamed, **distinct}, deep), Digests(self.new, kinds, {}, deep)

    @cached_property
    def shuffled(self) -> list[tuple[rs.Event | rs.Fact, rs.Event | rs.Fact]]:
        """The actions and facts in which an argument's name has changed position. A host may use either."""
        old, new = (_actions_and_facts(each) for each in (self.old, self.new))
        pairs = ((each, new[now]) for name, each in old.items() if (now := self.new_name(name)) in new)
        return [(before, after) for before, after in pairs if _is_shuffled(before.parameters, after.parameters)]

    def new_name(self, old_name: str) -> str:
        return self.renamed.get(old_name, old_name)

    @cached_property
    def changed(self) -> frozenset[str]:
        """The declarations that were added, removed or edited, under both their names."""
        old, new = (
            {forms.alias(name): forms.of(each) for name, each in declarations(forms.ruleset).items()}
            for forms in self.forms(deep=False)
        )
        found = {name for name in old | new if old.get(name) != new.get(name)}
        return frozenset(found | {name for name, now in self.renamed.items() if now in found})


def _actions_and_facts(ruleset: rs.Ruleset) -> dict[str, rs.Event | rs.Fact]:
    return {**{each.name: each for each in ruleset.actions}, **ruleset.facts}


def _is_shuffled(old: Sequence[rs.Parameter], new: Sequence[rs.Parameter]) -> bool:
    before, after = ([each.name for each in own] for own in (old, new))
    if len(before) == len(after):
        return any(name in after and name != now for name, now in zip(before, after, strict=True))
    return [name for name in before if name in after] != [name for name in after if name in before]


def _shared_kinds(old: rs.Ruleset, new: rs.Ruleset) -> frozenset[str]:
    before, after = ({kind.name for kind in each.kinds if not kind.abstract} for each in (old, new))
    return frozenset(before & after)


def _full_key(forms: Digests, declared: Declared) -> object:
    terms = (declared.is_action, forms.terms(declared)) if isinstance(declared, rs.Event) else None
    return forms.of(declared), terms


def _key_with_wording(forms: Digests, declared: Declared) -> object:
    names = tuple(each.name for each in getattr(declared, "parameters", ()))
    return _full_key(forms, declared), declared.notes, names


def _loose_key(forms: Digests, declared: Declared) -> object:
    """A key that still identifies an event or value when the rules about it have changed too."""
    if isinstance(declared, rs.Event) and declared.body:
        return declared.is_action, forms.within(declared.parameters, declared.body)
    cases = declared.cases if isinstance(declared, rs.Value) else getattr(declared, "reactions", ())
    return (type(declared), frozenset(forms.alias(case.rule) for case in cases)) if cases else None


def pair(old: rs.Ruleset, new: rs.Ruleset) -> Pairing:
    """Each pair found helps to distinguish the declarations that use it, so the most certain pairs are made first."""
    kinds, renamed = _shared_kinds(old, new), dict[str, str]()
    removed, added = _only_in(old, new), _only_in(new, old)

    def matches(key: Callable[[Digests, Declared], object], *, ties: bool) -> list[tuple[str, str]]:
        groups: dict[object, tuple[list[str], list[str]]] = {}
        for at, (ruleset, left, known) in enumerate(((old, removed, renamed), (new, added, {}))):
            forms = Digests(ruleset, kinds, known | dict.fromkeys(left, ""), deep=False)
            for name, declared in left.items():
                groups.setdefault(key(forms, declared), ([], []))[at].append(name)
        groups.pop(None, None)
        accepted = (group for group in groups.values() if ties or len(group[0]) == len(group[1]) == 1)
        return [each for group in accepted for each in zip(*group, strict=False)]

    while found := (
        matches(_full_key, ties=False)
        or matches(_key_with_wording, ties=False)
        or matches(_full_key, ties=True)[:1]
        or matches(_loose_key, ties=False)
    ):
        for before, after in found:
            renamed[before] = after
            del removed[before], added[after]
    return Pairing(old, new, renamed)


def _only_in(ruleset: rs.Ruleset, other: rs.Ruleset) -> dict[str, Declared]:
    """Tracks are named after their kinds and clock events after the clock, so neither can be renamed by itself."""
    fixed = {*declarations(other), *ruleset.tracks, *(event.name for event in moments(ruleset))}
    return {name: each for name, each in declarations(ruleset).items() if name not in fixed}
