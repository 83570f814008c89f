"""What one player may know, in a ruleset that hides things.

A *sight* is what a viewer sees of one piece. A view of a result is either the whole result, or is made only from the
sights before and after the action. Which it is depends on the rules, and on nothing that the viewer cannot see.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress as _suppress
from copy import deepcopy as _deepcopy
from hashlib import blake2b as _blake2b
from typing import Any, ClassVar, NamedTuple

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.errors import InputError, RuleError
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.pieces import Piece, _plain_piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Result, _Entry, _Needs, _plain, _Report


class _Secret(NamedTuple):
    """Hides these `slots`, or with none the whole piece. With a `disguise`, it shows only that kind and the slots."""

    slots: tuple[str, ...] = ()
    disguise: str = ""


class _Sight(NamedTuple):
    """`mask` stands for the piece in a view. It is the piece itself, unless that goes by an alias."""

    mask: Piece
    values: dict[str, Any]
    is_disguised: bool = False


_Sights = dict[Piece, _Sight]


def _pieces_in(values: Iterable[object]) -> list[Piece]:
    """Those that are among the values, or in a set that is."""
    items = (each for value in values for each in (value if isinstance(value, list | tuple) else [value]))
    return [each for each in items if isinstance(each, Piece)]


def _masked(value: object, sights: _Sights) -> Any:
    """A set of pieces is put in the viewer's order, since its own may tell what the disguised ones are."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], Piece):
        return tuple(sight.mask for each, sight in sights.items() if each in value)
    return (sights[value].mask if value in sights else None) if isinstance(value, Piece) else value


class _Secrets(_PlainInterface):
    _VIEWERS: ClassVar[_Domain[Any]]
    # What cannot reach a secret unless an argument has one, with the secret attributes that it uses: the whole of an
    # action, as (action, ""); its own rolls, as (action, "<dice>"); or a refusal against it, as (action, rule).
    # Under "<request>" are the secret attributes that the action can change, and under "<arguments>" and "<rolled>"
    # those that its later arguments and its dice steer. A change to one of its "<signs>" shows who has taken it.
    # A seat's news has "<own dice>" in place of "<dice>", and "<all dice>" for those of its events too.
    _DISCLOSABLE: ClassVar[dict[tuple[str, str], tuple[str, ...]]]
    # The kinds that rules create and that can be hidden. The number in such an id would tell how many others there are.
    _ALIASED: ClassVar[tuple[str, ...]] = ()
    _TELLING: ClassVar[dict[str, tuple[str, ...]]] = {}  # by kind, the attributes that the book's lists tie to an id
    _OPEN: ClassVar[tuple[str, ...]] = ()  # the events that happen in the open
    _latest: Sequence[_Entry] = ()  # the step that was last done, until it is undone

    def view(self, viewer: str | Piece) -> dict[str, Any]:
        """What a side, or the player that a piece stands for, may know of the game."""
        sights = self._sights(self._viewer(viewer))
        pieces = {mask.id: _plain_piece(mask, values) for mask, values, _ in sights.values() if mask._key == "piece"}
        winners = [name for each in self.winners if (name := self._known_as(each, sights))] if self.over else None
        clock, seen = self._time_at(self._state["tick"])[0], {each: sight.values for each, sight in sights.items()}
        return {"pieces": pieces, "clock": clock, "winners": winners, **self._view_of_map(seen)}

    def _secrets(self, piece: Piece, viewer: Any) -> Iterator[_Secret]:
        raise NotImplementedError

    def _viewer(self, viewer: object) -> object:
        return self._VIEWERS.take(viewer, "viewer", self)

    def _mask(self, piece: Piece, disguise: str = "") -> Piece:
        """The disguise goes into the alias, so that nobody can learn a piece's kind by trying others before it."""
        digest = _blake2b(ascii((self._seed, piece.id, disguise)).encode(), digest_size=5)
        mask, kind = object.__new__(Piece), disguise or piece.kind
        vars(mask).update(id=f"{kind} #{digest.hexdigest()}", kind=kind, _fields=piece._fields)
        return mask

    def _is_numbered(self, piece: Piece) -> bool:
        """One that a scenario starts with is in the book, so its number tells nothing."""
        if piece.kind not in self._ALIASED or not piece.id.removeprefix(f"{piece.kind} ").isdigit():
            return False
        scenario = getattr(self, "_SCENARIOS", {}).get(self._state.get("scenario"))
        return not (scenario and piece.id in scenario.pieces)

    def _find(self, id: str) -> Piece | None:
        kind = id.rpartition(" #")[0]
        if id in self._pieces or not kind:
            return self._pieces.get(id)
        among = self._by_kind.get(kind, ())
        return next((piece for piece in among if id in (self._mask(piece, kind).id, self._mask(piece).id)), None)

    def _known_as(self, winner: str, sights: _Sights) -> str | None:
        if winner in self._SIDES:
            return winner
        return next(
            (sight.mask.id for each, sight in sights.items() if (each._key, each.id) == ("piece", winner)), None
        )

    def _sights(self, viewer: object) -> _Sights:
        """Disguised pieces come last, by their aliases: the order in which they joined may tell what they are."""
        plain: _Sights = {}
        disguised: _Sights = {}
        with self._querying(None, None):
            for piece in self.pieces.values():
                secrets = list(self._secrets(piece, viewer))
                if _Secret() in secrets:
                    continue
                shown = (s for s in piece._fields if all((s in each.slots) == bool(each.disguise) for each in secrets))
                values = {slot: vars(piece)[slot] for slot in shown}
                if kinds := [each.disguise for each in secrets if each.disguise]:
                    disguised[piece] = _Sight(self._mask(piece, max(kinds, key=piece._lineage.index)), values, True)
                elif secrets and any(slot not in values for slot in self._TELLING.get(piece.kind, ())):
                    disguised[piece] = _Sight(self._mask(piece), values)
                else:
                    plain[piece] = _Sight(self._mask(piece) if self._is_numbered(piece) else piece, values)
            for site in self._sites():  # what is hidden of it shows as it is printed
                hidden = {slot for each in self._secrets(site, viewer) for slot in each.slots}
                values = {slot: (self._printed(site) if slot in hidden else vars(site))[slot] for slot in site._fields}
                plain[site] = _Sight(site, values)
        sights = plain | dict(sorted(disguised.items(), key=lambda pair: pair[1].mask.id))
        for sight in sights.values():
            sight.values.update({slot: _masked(value, sights) for slot, value in sight.values.items()})
        return sights

    def _commit(self) -> Result:
        step = self._last_step()
        result = super()._commit()
        result._trail_step = self._latest = step
        return result

    def _result(self, log: list[_Entry], **parts: object) -> Result:
        return super()._result(log, _trail_step=self._latest, **parts)

    def undo(self) -> None:
        """Takes back the last action that was done, or the last `add`, `edit` or `remove`."""
        super().undo()
        self._latest = []

    def _replace_with(self, other: Any) -> None:
        super()._replace_with(other)
        self._latest = []

    def _view_of(self, result: Result, viewer: object, *, is_news: bool = False) -> _Plain:
        """News also tells of an action whose pieces have come into sight, or are known to have left play, by it."""
        self._require_idle()
        if result._domain:
            raise InputError("a value that has been read has no views")
        if result._trail_step is not self._latest:
            raise InputError("the game has changed since this result, so its views can no longer be worked out")
        has_left = isinstance(viewer, Piece) and any(entry[:2] == ("remove", viewer) for entry in result._log)
        viewer = viewer if has_left else self._viewer(viewer)
        tag, action, *arguments = result._log[0]
        after = self._sights(viewer)
        with self._rewound(self._latest if result.status == "done" else ()):
            before = self._sights(viewer) if result.status == "done" else after
            is_own = bool(arguments) and self._players_behind(arguments[0], before) == {viewer}
        is_named = tag == "event" and all(_masked(each, before) is each for each in _pieces_in(arguments))
        if is_named and all(self._is_disclosable(action, "", arguments, sights) for sights in (before, after)):
            return result.to_dict()
        gone = self._known_to_have_left(viewer, before, result._log[0]) if is_news else []
        changes = _differences(before, after, gone)
        if is_news and result.status == "done":
            shown = {each: after[each] for each in _pieces_in(arguments) if each in after}
            before, after = shown | before, after | {each: before[each] for each in gone}
        is_seen = tag == "event" and all(each in before for each in _pieces_in(arguments))
        is_done = result.status == "done"
        is_reported = is_seen and (
            is_own or (is_done and action in self._OPEN) or self._is_public(action, arguments, before, after)
        )
        log = [self._as_seen(result._log[0], before)] if is_reported else []
        if is_done:
            is_open = is_reported and self._is_open(action, "<rolled>", arguments, before, after)
            is_plain = is_news and is_reported and self._is_open(action, "<request>", arguments, before, after)
            has_all_dice = is_plain and self._is_disclosable(action, "<all dice>", arguments, before)
            has_own_dice = (is_reported and action in self._OPEN) or (
                is_open and self._is_disclosable(action, "<own dice>" if is_news else "<dice>", arguments, before)
            )
            rollers = {action: has_own_dice}
            for entry in result._log[1:]:
                if entry[0] == "event" and entry[1] in self._OPEN:
                    rollers[entry[1]] = all(each in before or each in after for each in _pieces_in(entry[2:]))
                    log += [self._as_seen(entry, after | before)] if rollers[entry[1]] else []
                elif entry[0] in ("roll", "keep") and (has_all_dice or rollers.get(entry[1])):
                    log.append(entry)
            log += changes
            log += [entry for entry in result._log if entry[0] == "clock"]
            names = (
                self._known_as(entry[2], after) if entry[2] else None for entry in result._log if entry[0] == "win"
            )
            log += [("win", "", name) for name in names if name or not self.winners]
        refusals = tuple(
            (rule, text, tuple(_masked(each, before) for each in about))
            for rule, text, about in result._refusals
            if rule == "game over" or (is_reported and self._is_disclosable(action, rule, [*arguments, *about], before))
        )
        if not result.question or not result._pause or result._pause[0] != viewer:
            return self._result(log, status=result.status, _refusals=refusals).to_dict()
        _, sights, view = result._pause
        given = result.question.options or ()
        pieces = [sight.mask for piece, sight in sights.items() if piece in given]
        options = (*pieces, *(each for each in given if not isinstance(each, Piece)))
        chooser = _masked(result.question.chooser, sights) or result.question.chooser
        text = self._WORDS["choice"].format(self._term(chooser))
        question = result.question._replace(options=options, chooser=chooser, text=text)
        log += _differences(before, sights)
        return self._result(log, status=result.status, question=question).to_dict() | {"view": _deepcopy(view)}

    def _as_seen(self, event: _Entry, sights: _Sights) -> _Entry:
        pairs = zip(self._SIGNATURES[event[1]].fields, event[2:], strict=True)
        return *event[:2], *(field.domain.told(_masked(each, sights)) for field, each in pairs)

    def _roll_back(self, stop: BaseException) -> Result:
        """A choice is made in the position that the action has come to, which is about to be taken back."""
        pause = None
        if isinstance(stop, _Needs) and stop.question.kind == "choice":
            with _suppress(RuleError):
                if viewer := self._owner(stop.question.chooser):
                    pause = viewer, self._sights(viewer), self.view(viewer)
        result = super()._roll_back(stop)
        result._pause = pause
        return result

    def _known_to_have_left(self, viewer: object, before: _Sights, step: _Entry) -> list[Piece]:
        """The pieces that are out of play, and could not have gone out of the viewer's sight in any other way."""
        return []

    def _owner(self, chooser: Any) -> Any:
        """The player who makes a choice: the chooser, or the only player among a piece's attributes."""
        held = [vars(chooser)[slot] for slot in chooser._fields] if isinstance(chooser, Piece) else []
        for candidates in ([chooser], held):
            if players := {each for each in candidates if self._is_viewer(each)}:
                return players.pop() if len(players) == 1 else None
        return None

    def _players_behind(self, actor: object, sights: _Sights) -> set[object]:
        """The players that `actor` is or belongs to, by attributes that are not optional, as far as those are seen.
        A piece with a secret from the viewer is not known to be the viewer's."""
        players, pending = set[object](), list[object](_pieces_in([actor])) or [actor]
        for each in pending:
            if self._is_viewer(each):
                players.add(each)
            elif isinstance(each, Piece):
                if each not in sights or len(sights[each].values) < len(each._fields):
                    return set()
                held = (vars(each)[slot] for slot, field in each._fields.items() if not hasattr(field.domain, "inner"))
                pending += [value for value in held if value not in pending]
        return players

    def _is_viewer(self, value: object) -> bool:
        try:
            return isinstance(value, str | Piece) and self._viewer(value) == value
        except InputError:
            return False

    def _is_public(self, action: str, arguments: Sequence[Any], before: _Sights, after: _Sights) -> bool:
        """An action that can change a secret is itself one, unless the viewer can see anyway who has taken it."""
        if action in ("end phase", "end turn") or self._is_open(action, "<request>", arguments, before, after):
            return True
        signs = self._DISCLOSABLE.get((action, "<signs>"), ())
        if not signs or arguments[0] not in before or arguments[0] not in after:
            return False
        old, new = before[arguments[0]].values, after[arguments[0]].values
        is_evident = any(old[slot] != new[slot] for slot in signs if slot in old and slot in new)
        return is_evident and self._is_open(action, "<arguments>", arguments, before, after)

    def _is_open(self, action: str, part: str, arguments: Sequence[object], *moments: _Sights) -> bool:
        """Whether the viewer sees all that this part of the action can steer."""
        uses_no_secret = self._DISCLOSABLE.get((action, part)) == ()
        return uses_no_secret or all(self._is_disclosable(action, part, arguments, sights) for sights in moments)

    def _describe_sight(self, piece: Piece, is_seen: bool, has_left: bool = False) -> _Report:
        """The viewer may not be able to tell whether a piece has left play or only hidden itself."""
        sentence = self._WORDS["seen" if is_seen else "remove" if has_left else "unseen"].format(piece.id)
        return {"piece": piece.id, "kind": piece.kind, "seen": is_seen}, sentence

    def _is_disclosable(self, action: str, rule: str, arguments: Sequence[object], sights: _Sights) -> bool:
        uses = self._DISCLOSABLE.get((action, rule))
        return uses is not None and all(
            piece in sights
            and not sights[piece].is_disguised
            and all(slot in sights[piece].values for slot in uses if slot in piece._fields)
            for piece in _pieces_in(arguments)
        )


def _differences(
    before: Mapping[Piece, _Sight], after: Mapping[Piece, _Sight], gone: Sequence[Piece] = ()
) -> list[_Entry]:
    left = [before[each].mask for each in gone]
    old, new = ({(each.mask._key, each.mask.id): each for each in sights.values()} for sights in (before, after))
    log: list[_Entry] = [
        ("sight", sight.mask, False, sight.mask in left) for name, sight in old.items() if name not in new
    ]
    for name, (mask, values, _) in new.items():
        was = old[name].values if name in old else {}
        changed = (slot for slot in values if slot in was and _plain(was[slot]) != _plain(values[slot]))
        log += [("change", mask, slot, was[slot], values[slot], "", 0) for slot in changed]
        log += [] if name in old else [("sight", mask, True)]
    return log
