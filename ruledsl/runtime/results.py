"""What an action gives back. A result keeps the action's log, and computes the rest only when asked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.pieces import Piece, _Named

_Entry = tuple[Any, ...]  # a tag, and what the `_describe_` method for that tag takes
_Refusal = tuple[str, str, tuple[object, ...]]  # a refusing rule, its sentence if not its whole text, and its objects
_Report = tuple[dict[str, Any], str]  # a step as plain data, and as a sentence
_EVALUATIONS = ("override", "value", "shifted", "route", "terms")  # the tags of entries that record no change


class _Described(NamedTuple):
    """An entry of the log, described. `notes` has the workings in `data` as they were logged, and `due` the sums that
    were worked out just after it, by the rule and the attribute that each is for."""

    entry: _Entry
    data: dict[str, Any]
    sentence: str
    notes: list[Any]
    due: dict[tuple[str, str], Any]


def _plain(value: object) -> Any:
    return value.id if isinstance(value, _Named) else value


class Effect(NamedTuple):
    """One change to one piece, space or edge. A piece that is created or removed changes its attribute `in play`. The
    `rule` is empty if the host made the change."""

    piece: Piece
    attribute: str
    old: Any
    new: Any
    rule: str


def _plain_effect(effect: Effect, domain: _Domain[Any]) -> dict[str, Any]:
    piece, attribute, old, new, rule = effect
    change = {"attribute": attribute, "from": domain.plain(old), "to": domain.plain(new), "rule": rule}
    return {piece._key: piece.id, **change}


class Reason(NamedTuple):
    """A rule that refuses an action. `about` has the pieces for which it does so, if it ranges over some, or
    the two spaces of a route's step."""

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

    # A game sets only what differs from these, since it makes a result for every action.
    status: Literal["done", "allowed", "refused", "needs"] = "done"
    question: Question | None = None
    value: Any = None
    _game: Any
    _log: list[_Entry]
    _refusals: tuple[_Refusal, ...] = ()
    _domain: _Domain[Any] | None = None  # of a value that has been read
    _trail_step: Sequence[_Entry] = ()  # in a game with secrets, the last step of the trail when the result was made
    _pause: tuple[Any, Any, Any] | None = None  # and for a choice: the player, with their sights and view then

    def __repr__(self) -> str:
        return f"<Result {self.status}>"

    @property
    def effects(self) -> list[Effect]:
        return [effect for effect, _ in self._effects()]

    def _effects(self) -> Iterator[tuple[Effect, _Domain[Any]]]:
        for entry in self._log:
            if entry[0] == "change":
                _, piece, slot, old, new, rule, _ = entry
                yield Effect(piece, piece._fields[slot].name, old, new, rule), piece._fields[slot].domain
            elif entry[0] in ("create", "remove"):
                yield Effect(entry[1], "in play", entry[0] == "remove", entry[0] == "create", entry[2]), _Domain()
            elif entry[0] == "sight":
                yield Effect(entry[1], "in sight", not entry[2], entry[2], ""), _Domain()

    @property
    def reasons(self) -> list[Reason]:
        merged: dict[tuple[str, str], dict[object, None]] = {}
        for rule, text, about in self._refusals:
            merged.setdefault((rule, text), {}).update(dict.fromkeys(about))
        cited = self._game._CITATIONS
        return [
            Reason(rule, cited[rule][0], text or cited[rule][2], tuple(about)) for (rule, text), about in merged.items()
        ]

    def _descriptions(self) -> list[_Described]:
        """A value or an override that is evaluated repeatedly is described once, until something changes."""
        game, steps = self._game, [_Described(("call",), {}, "", [], {})]
        seen: list[_Entry] = []
        terms: _Entry = ()
        for entry in self._log:
            if entry[0] == "note":
                game._note_working(steps, *entry[1:])
            elif entry[0] == "terms":
                terms = entry
                continue
            elif entry[0] != "call" and entry not in seen:
                data, sentence = getattr(game, f"_describe_{entry[0]}")(*entry[1:])
                steps.append(_Described(entry, {"step": entry[0], **data}, sentence, [], {}))
                seen = [*seen, entry] if entry[0] in _EVALUATIONS else seen if entry[0] == "answer" else []
                if terms:
                    game._note_terms(steps[-1], *terms[1:])
                elif entry[0] == "change" and steps[-2].due:
                    game._note_sum(*steps[-2:])
            terms = ()
        return steps[1:]

    def explain(self) -> str:
        """What happened and why, in short, in the book's words and with its rule numbers."""
        return self._explained(self._descriptions())

    def _explained(self, described: list[_Described]) -> str:
        words = self._game._WORDS
        lines = self._game._account(described, "read" if self._domain else self.status)
        if self.status == "refused":
            lines.append(words["refused"])
        for reason in self.reasons:
            about = words["regarding"].format(", ".join(map(self._game._term, reason.about)))
            is_general = reason.about and reason.text == self._game._CITATIONS[reason.rule][2]  # else it names them
            lines.append(f"{self._game._cite(reason.rule)}. {reason.text}{f' {about}' if is_general else ''}")
        return "\n".join([*lines, self.question.text] if self.question else lines)

    def view(self, viewer: str | Piece) -> dict[str, Any]:
        """What a side, or the player that a piece stands for, may know of this result, as plain data."""
        view: dict[str, Any] = self._game._view_of(self, viewer)
        return view

    def to_dict(self) -> dict[str, Any]:
        described = self._descriptions()
        steps = [each.data for each in described]
        effects = [_plain_effect(*each) for each in self._effects()]
        rolls = [
            {key: step[key] for key in ("rule", "die", "faces", "why")} for step in steps if step["step"] == "roll"
        ]
        data: dict[str, Any] = {"status": self.status, "effects": effects, "rolls": rolls, "steps": steps}
        data["explanation"] = self._explained(described)
        if self._domain:
            data["value"] = self._domain.plain(self.value)
        if self.status == "refused":
            data["reasons"] = [{**each._asdict(), "about": list(map(_plain, each.about))} for each in self.reasons]
        if self.question:
            data["question"] = self._game._plain_question(self.question)
        return data


class _Refused(Exception):
    def __init__(self, refusals: list[_Refusal]) -> None:
        self.refusals = tuple(refusals)


class _Needs(Exception):
    reaction: tuple[object, ...] | None = None  # the arguments of the action that the question offers

    def __init__(self, question: Question) -> None:
        self.question = question
