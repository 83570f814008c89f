"""Guesses which declarations have only been given another name.

A wrong guess cannot make a proof wrong: a proof holds the two that were paired to the same form again.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from ruledsl.model import ruleset as rs
from ruledsl.variants.equivalence import Declared, Forms, declarations, moments


@frozen
class Pairing:
    """`renamed` gives the new name for an old one."""

    old: rs.Ruleset
    new: rs.Ruleset
    renamed: Mapping[str, str]

    def forms(self, *, deep: bool) -> tuple[Forms, Forms]:
        """Both go by the new names. In a proof, what has had its arguments shuffled is not what it was."""
        kinds = _shared_kinds(self.old, self.new)
        apart = {before.name: f"\0{before.name}" for before, _ in self.shuffled if deep}
        return Forms(self.old, kinds, {**self.renamed, **apart}, deep), Forms(self.new, kinds, {}, deep)

    @cached_property
    def shuffled(self) -> list[tuple[rs.Event | rs.Fact, rs.Event | rs.Fact]]:
        """The actions and facts in which an argument's name has moved to another place. A host goes by either."""
        old, new = (_put_to_players(each) for each in (self.old, self.new))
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


def _put_to_players(ruleset: rs.Ruleset) -> dict[str, rs.Event | rs.Fact]:
    return {**{each.name: each for each in ruleset.actions}, **ruleset.facts}


def _is_shuffled(old: Sequence[rs.Parameter], new: Sequence[rs.Parameter]) -> bool:
    before, after = ([each.name for each in own] for own in (old, new))
    if len(before) == len(after):
        return any(name in after and name != now for name, now in zip(before, after, strict=True))
    return [name for name in before if name in after] != [name for name in after if name in before]


def _shared_kinds(old: rs.Ruleset, new: rs.Ruleset) -> frozenset[str]:
    before, after = ({kind.name for kind in each.kinds if not kind.abstract} for each in (old, new))
    return frozenset(before & after)


def _whole(forms: Forms, declared: Declared) -> object:
    terms = (declared.is_action, forms.terms(declared)) if isinstance(declared, rs.Event) else None
    return forms.of(declared), terms


def _with_wording(forms: Forms, declared: Declared) -> object:
    names = tuple(each.name for each in getattr(declared, "parameters", ()))
    return _whole(forms, declared), declared.notes, names


def _core(forms: Forms, declared: Declared) -> object:
    """What is enough to know an event or value by, though the rules about it have changed too."""
    if isinstance(declared, rs.Event) and declared.body:
        return declared.is_action, forms.within(declared.parameters, declared.body)
    cases = declared.cases if isinstance(declared, rs.Value) else getattr(declared, "reactions", ())
    return (type(declared), frozenset(forms.alias(case.rule) for case in cases)) if cases else None


def pair(old: rs.Ruleset, new: rs.Ruleset) -> Pairing:
    """Each pair that is found can tell apart those that use it, so the surest are made first."""
    kinds, renamed = _shared_kinds(old, new), dict[str, str]()
    gone, come = _only_in(old, new), _only_in(new, old)

    def matches(key: Callable[[Forms, Declared], object], *, ties: bool) -> list[tuple[str, str]]:
        groups: dict[object, tuple[list[str], list[str]]] = {}
        for at, (ruleset, left, known) in enumerate(((old, gone, renamed), (new, come, {}))):
            forms = Forms(ruleset, kinds, known | dict.fromkeys(left, ""), deep=False)
            for name, declared in left.items():
                groups.setdefault(key(forms, declared), ([], []))[at].append(name)
        groups.pop(None, None)
        sure = (group for group in groups.values() if ties or len(group[0]) == len(group[1]) == 1)
        return [each for group in sure for each in zip(*group, strict=False)]

    while found := (
        matches(_whole, ties=False)
        or matches(_with_wording, ties=False)
        or matches(_whole, ties=True)[:1]
        or matches(_core, ties=False)
    ):
        for before, after in found:
            renamed[before] = after
            del gone[before], come[after]
    return Pairing(old, new, renamed)


def _only_in(ruleset: rs.Ruleset, other: rs.Ruleset) -> dict[str, Declared]:
    """A track has its kind's name, and a moment the clock's, so neither can be renamed by itself."""
    fixed = {*declarations(other), *ruleset.tracks, *(event.name for event in moments(ruleset))}
    return {name: each for name, each in declarations(ruleset).items() if name not in fixed}
