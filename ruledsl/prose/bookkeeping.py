"""Keeps out of the book what the author has marked as `bookkeeping`, as long as no printed sentence rests on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Set

from attrs import evolve

from ruledsl.diagnostics import Diagnostic
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.examples import Example, Property
from ruledsl.model.text import Notes, Remark
from ruledsl.model.walk import find, walk


def _marked(ruleset: rs.Ruleset) -> dict[str, Notes]:
    """By name. The attributes of a marked kind go with it, and are not listed."""
    declared: list[rs.Kind | rs.Rule | rs.Value | ex.Attribute] = [*ruleset.kinds, *ruleset.attributes]
    declared += (*ruleset.rules.values(), *ruleset.values.values())
    return {each.name: each.notes for each in declared if each.notes.bookkeeping}


def unprinted(ruleset: rs.Ruleset, reworded: Callable[[], Set[str]]) -> frozenset[str]:
    """If any of it cannot be left out, none is, since the pieces of it rest on each other."""
    marked = _marked(ruleset)
    return frozenset(marked if marked and not any(warnings(ruleset, reworded)) else ())


def behind(ruleset: rs.Ruleset, entries: Sequence[rs.Entry]) -> list[object]:
    """All the bookkeeping, if these declarations read any. Words that stand for them stand for that too."""
    marked = _marked(ruleset)
    if not (marked and any(marked.keys() & set(_read(each)) for each in entries)):
        return []
    hidden = [each for each in ruleset.entries if getattr(each, "name", None) in marked]
    printed = (_own(each) for each in ruleset.entries if not isinstance(each, Example | Property))
    return [*hidden, *(each for each in find(list(printed), st.Change) if each.attribute.name in marked)]


def without(body: st.Body, names: frozenset[str]) -> st.Body:
    """`body` without the steps that only keep the books."""

    def kept(step: st.Statement) -> st.Statement | None:
        if isinstance(step, st.If):
            step = evolve(step, then=without(step.then, names), otherwise=without(step.otherwise, names))
            return step if step.then or step.otherwise else None
        if isinstance(step, st.ForEach):
            return evolve(step, body=inner) if (inner := without(step.body, names)) else None
        return None if _writes(step) and set(_writes(step)) <= names else step

    return tuple(filter(None, map(kept, body))) if names else body


def warnings(ruleset: rs.Ruleset, reworded: Callable[[], Set[str]]) -> Iterator[Diagnostic]:
    """`reworded` finds the declarations for which the author's own words are printed."""
    if not (marked := _marked(ruleset)):
        return
    names = frozenset(marked)
    worded = reworded()
    for entry in (e for chapter in ruleset.chapters if chapter.printed for e in chapter.entries):
        name = getattr(entry, "name", "")
        if isinstance(entry, rs.Rule) and name in marked:
            outcomes = [line.case.outcome for line in entry.clauses]
            if entry.overrides or any(not isinstance(e, cs.React) or without(e.body, names) for e in outcomes):
                yield _warning(marked[name], f"`{name}` does more than keep the books")
        elif name not in marked and name not in worded and not isinstance(entry, Example | Remark):
            for read in dict.fromkeys(each for each in _read(entry, names) if each in marked):
                yield _warning(marked[read], f"The book's words for `{name or 'the turn'}` need `{read}`")


def _warning(notes: Notes, cause: str) -> Diagnostic:
    assert notes.bookkeeping
    hint = "Give whatever rests on it a `says` that does without it, or take this line out."
    return Diagnostic("needed-bookkeeping", f"{cause}, so all is printed.", notes.bookkeeping, hint, severity="warning")


def _own(entry: rs.Entry) -> object:
    if isinstance(entry, rs.Event):
        return entry.parameters, entry.limits, entry.costs, entry.body
    return entry.default if isinstance(entry, rs.Value) else entry


def _writes(step: object) -> tuple[str, ...]:
    match step:
        case st.Change():
            return (step.attribute.name,)
        case st.Create():
            return (step.kind,)
        case st.Remove():
            return ty.kinds_in(step.subject.type)
    return ()


def _read(entry: rs.Entry, skipped: frozenset[str] = frozenset()) -> Iterator[str]:
    """The attributes, values and kinds that it rests on, apart from the steps that only write what is `skipped`."""
    root = _own(entry)
    bodies = [entry.body] if isinstance(entry, rs.Event) else [each.body for each in find(root, cs.React)]
    dropped = {id(node) for body in bodies for step in body if not without((step,), skipped) for node in walk(step)}
    for node in (each for each in walk(root) if id(each) not in dropped):
        match node:
            case ex.Read():
                yield node.attribute.name
            case rs.Cost():
                yield node.purse.name
            case ex.Consult():
                yield node.name
            case ex.Query() | ex.Narrow():
                yield from ty.kinds_in(node.type)
