"""What an action gives back. A result keeps the action's log, and works out the rest only when asked."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ruledsl.resolver.runtime.pieces import Piece

if TYPE_CHECKING:
    from ruledsl.resolver.runtime.narrator import _Narrator

_Entry = tuple[Any, ...]  # a tag, and what the engine's `_tell_` method for that tag takes
_Ground = tuple[str, str, tuple[object, ...]]  # a refusing rule, its sentence if not its whole text, and its objects
_Told = tuple[dict[str, Any], str]  # a step as plain data, and as a sentence


def _plain(value: object) -> Any:
    return value.id if isinstance(value, Piece) else value


class Effect(NamedTuple):
    """One change to one piece. A piece that is created or removed changes its attribute `in play`."""

    piece: Piece
    attribute: str
    old: Any
    new: Any
    rule: str


class Reason(NamedTuple):
    """A rule that refuses an action. `about` has the pieces for which it does so, if it ranges over some."""

    rule: str
    number: str
    text: str
    about: tuple[object, ...]


class Question(NamedTuple):
    """What an action needs to know. `name` is the fact, the rule that offers the choice, or the die, of which
    `dice` more are needed."""

    kind: Literal["fact", "choice", "dice"]
    name: str
    text: str
    chooser: object
    options: tuple[object, ...] | None
    arguments: Mapping[str, object]
    dice: int


class Result:
    """The outcome of one action. Unless it is `done`, the game is unchanged, and the effects are those so far."""

    __slots__ = ("_game", "_grounds", "_log", "question", "status")

    def __init__(
        self,
        game: _Narrator,
        log: list[_Entry],
        status: Literal["done", "refused", "needs"] = "done",
        grounds: tuple[_Ground, ...] = (),
        question: Question | None = None,
    ) -> None:
        self._game, self._log, self._grounds = game, log, grounds
        self.status = status
        self.question = question

    def __repr__(self) -> str:
        return f"<Result {self.status}>"

    @property
    def effects(self) -> list[Effect]:
        effects = []
        for tag, *rest in self._log:
            if tag == "change":
                piece, slot, old, new, rule, _ = rest
                effects.append(Effect(piece, piece._fields[slot].name, old, new, rule))
            elif tag in ("create", "remove") and rest[1]:
                effects.append(Effect(rest[0], "in play", tag == "remove", tag == "create", rest[1]))
        return effects

    @property
    def reasons(self) -> list[Reason]:
        merged: dict[tuple[str, str], dict[object, None]] = {}
        for rule, text, about in self._grounds:
            merged.setdefault((rule, text), {}).update(dict.fromkeys(about))
        cited = self._game._CITATIONS
        return [
            Reason(rule, cited[rule][0], text or cited[rule][2], tuple(about)) for (rule, text), about in merged.items()
        ]

    def _told(self) -> list[_Told]:
        """A rule may weigh the same value or exception several times. That is told once, until something changes."""
        told: list[_Told] = []
        weighed: list[_Entry] = []
        for entry in self._log:
            if entry[0] != "state" and entry not in weighed:
                data, sentence = getattr(self._game, f"_tell_{entry[0]}")(*entry[1:])
                told.append(({"step": entry[0], **data}, sentence))
                weighed = (
                    [*weighed, entry] if entry[0] in ("override", "value") else weighed if entry[0] == "answer" else []
                )
        return told

    def explain(self) -> str:
        """What happened and why, in the book's words and with its rule numbers."""
        words, lines, quoted = self._game._WORDS, [], set()
        for step, sentence in self._told():
            if sentence and sentence not in quoted:
                lines.append(sentence)
            if step["step"] == "rule":
                quoted.add(sentence)
        if self.status == "refused":
            lines.append(words["refused"])
        for reason in self.reasons:
            about = words["regarding"].format(", ".join(map(self._game._term, reason.about)))
            lines.append(f"{self._game._cite(reason.rule)}. {reason.text}{f' {about}' if reason.about else ''}")
        return "\n".join([*lines, self.question.text] if self.question else lines)

    def to_dict(self) -> dict[str, Any]:
        steps = [step for step, _ in self._told()]
        data: dict[str, Any] = {"status": self.status, "effects": [], "rolls": [], "steps": steps}
        for step in steps:
            if step["step"] == "change":
                data["effects"].append({key: step[key] for key in ("piece", "attribute", "from", "to", "rule")})
            elif step["step"] in ("create", "remove"):
                was = step["step"] == "remove"
                change = {"attribute": "in play", "from": was, "to": not was}
                data["effects"].append({"piece": step["piece"], **change, "rule": step["rule"]})
            elif step["step"] == "roll":
                data["rolls"].append({key: step[key] for key in ("rule", "die", "faces", "why")})
        if self.status == "refused":
            data["reasons"] = [{**each._asdict(), "about": list(map(_plain, each.about))} for each in self.reasons]
        if self.question:
            data["question"] = self._game._plain_question(self.question)
        return data


class _Refused(Exception):
    def __init__(self, grounds: list[_Ground]) -> None:
        self.grounds = tuple(grounds)


class _Needs(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question
