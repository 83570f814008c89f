"""Condenses the steps of a result, as plain data, to what a player would tell of them. The book does so too."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_Data = Mapping[str, Any]


def _scenes(steps: Sequence[_Data], reactions: Mapping[str, Sequence[str]]) -> dict[int, int]:
    """For each roll, the place of the event that it is made for. `reactions` has the events that a rule reacts to."""
    latest: dict[str, int] = {}
    found = {}
    for at, step in enumerate(steps):
        if step["step"] == "event":
            latest[step["event"]] = at
        elif step["step"] in ("roll", "keep"):
            found[at] = max(latest.get(name, 0) for name in (step["rule"], *reactions.get(step["rule"], ())))
    return found


def _roll_key(step: _Data, scene: _Data) -> object:
    """Rolls are pooled if they are made for the same pieces, and each die is tested by itself in the same way."""
    tests = []
    for test in step.get("tests", ()):
        is_bare = len(step["faces"]) == 1 and test["roll"].get("dice") is not None
        if not ("count" in test or "select" in test or is_bare):
            return None
        against = test.get("against", {})
        needed = against.get("amount"), "holds" in test and against.get("piece")
        tests.append((test["roll"].get("dice"), test.get("operator"), needed))
    given = [each for each in scene.get("args", {}).values() if not isinstance(each, int)]
    return step["step"], step["rule"], step.get("die"), step.get("why"), tests, given


def _key(step: _Data, scene: _Data) -> object:
    match step["step"]:
        case "roll" | "keep":
            return _roll_key(step, scene)
        case "change":
            return [step.get(part) for part in ("piece", "place", "attribute", "until", "cause")]
        case "create" | "remove" | "draw":
            return step["step"], step["rule"]
        case "value":
            keys = None if step.get("terms") else step["args"]
            return None if "keys" in step else (step["value"], step["result"], step.get("terms"), step["rules"], keys)
        case "answer" if step["question"]["kind"] == "choice":
            return step["question"]["name"], step["question"]["for"]
    return step


def _condensed(steps: Sequence[_Data], scenes: Mapping[int, int], since: int = 0) -> list[list[int]]:
    """The places of the steps from `since` on, in groups that can each be told as one.

    Like rolls are told at the first of them, after the scores that they need, and like changes at the last. Nothing is
    merged across a move of the clock or a player's decision, other than the choice of a piece that then changes."""
    touched = {step.get("piece") for step in steps}
    removed = {step["piece"]: at for at, step in enumerate(steps) if step["step"] == "remove"}
    groups: list[list[int]] = []
    known: dict[str, list[int]] = {}
    choosers: dict[str, object] = {}
    for at, step in enumerate(steps):
        sort = step["step"]
        is_draw = sort == "roll" and at + 1 < len(steps) and _is_draw(step, steps[at + 1])
        if at < since or is_draw or (sort == "change" and removed.get(step.get("piece"), -1) > at):
            continue
        is_choice = sort == "answer" and step["question"]["kind"] == "choice"
        if (
            sort == "clock"
            or not at
            or (is_choice and not (isinstance(step["answer"], str) and step["answer"] in touched))
        ):
            known = {}
            groups.append([at])
            continue
        if is_choice:
            choosers[step["answer"]] = step["question"]["for"]
        key = _key(step, steps[scenes.get(at, 0)])
        if sort == "remove":  # each player's losses are told by themselves
            key = key, choosers.get(step["piece"])
        if key and repr(key) in known:
            known[repr(key)].append(at)
        else:
            groups.append(known.setdefault(repr(key), [at]) if key else [at])
    needing: dict[str, list[int]] = {}
    for group in groups:
        for name in _values_in(steps[group[0]].get("tests", ())):
            needing.setdefault(name, []).append(group[0])

    def place(group: list[int]) -> float:
        step = steps[group[0]]
        if step["step"] == "value" and (earlier := [at for at in needing.get(step["value"], ()) if at < group[0]]):
            return earlier[-1] - 0.5
        last = steps[group[-1]].get("answer")
        if isinstance(last, str) and removed.get(last, -1) > group[-1]:
            return removed[last] - 0.5
        return group[-1] if step["step"] in ("change", "remove", "answer") else group[0]

    is_idle = (steps[e[0]]["step"] == "change" and steps[e[0]]["from"] == steps[e[-1]]["to"] for e in groups)
    return sorted((group for group, idle in zip(groups, is_idle, strict=True) if not idle), key=place)


def _is_draw(roll: _Data, following: _Data) -> bool:
    """Whether the die only stands for a random draw."""
    return following["step"] == "draw" and following["rule"] == roll["rule"] and "tests" not in roll


def _values_in(workings: Sequence[_Data]) -> Iterator[str]:
    for each in workings:
        yield from [each["value"]] if "value" in each else ()
        yield from _values_in([*each.get("of", ()), *(each[part] for part in ("roll", "against") if part in each)])


def _pooled_arguments(rolls: Sequence[_Data], events: Sequence[_Data]) -> dict[str, Any] | None:
    """What to change in the first event's arguments, so that it stands for them all: one that is the number of dice is
    added up. None if they differ in any other."""
    found = {}
    for name, first in events[0]["args"].items():
        given = [each["args"][name] for each in events]
        if len(rolls) == len(events) and given == [len(each["faces"]) for each in rolls] and type(first) is int:
            found[name] = sum(given)
        elif any(each != first for each in given):
            return None
    return found
