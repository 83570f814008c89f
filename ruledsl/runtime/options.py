"""A player's options. A bot reads few of those that it is offered, so their words and plain data wait until asked for.

An option's *step* says what choosing it does:

    action    takes the action
    part      settles some of an action's arguments, and leaves the rest to further decisions
    member    adds one to the set that is being built
    back      takes back the last of those two, at a dead end
    answer    answers the question at which the game is held
"""

from __future__ import annotations

from collections import Counter as _Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ruledsl.runtime.domains import _Domain, _Field
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.pieces import Piece, _Pieces
from ruledsl.runtime.players import _Players

_Values = dict[str, Any]  # some of an action's arguments, by name
_Item = tuple[str, str, _Values]  # a step, its action, and the arguments so far
_OPEN = "…"


class _Sampling(NamedTuple):
    """A request for useful values of `field`, after the other `values`. Only those that it `accepts` may be given, and
    if it `wants_one` any will do. A sampler notes in `aims` the piece that a value leads towards."""

    game: _Players
    field: _Field
    values: _Values
    accepts: Callable[[Any], bool]
    aims: dict[Any, Piece]
    wants_one: bool = False
    hints: tuple[Any, ...] = ()


class _Decision(NamedTuple):
    """An option that has been chosen, as plain data with the true ids of pieces, so that it holds in any copy."""

    step: str
    action: str
    args: _Plain


def _innermost(domain: _Domain[Any]) -> _Domain[Any]:
    """Of one item of a set, or of a value that is present."""
    return getattr(domain, "item", None) or getattr(domain, "inner", domain)


def _swapped(value: Any, pieces: Mapping[Any, Piece]) -> Any:
    if isinstance(value, list | tuple):
        return tuple(pieces[each] for each in value)
    return None if value is None else pieces[value]


def _holds_pieces(field: _Field) -> bool:
    return isinstance(_innermost(field.domain), _Pieces)


def _are_there(game: _Players, action: str, args: _Plain, pieces: Mapping[str, Piece]) -> bool:
    """Whether every piece that the arguments name is among `pieces`."""
    fields = (field for field in game._SIGNATURES[action].fields if _holds_pieces(field))
    named = (args[field.name] for field in fields if args.get(field.name) is not None)
    return all(isinstance(id, str) and id in pieces for e in named for id in (e if isinstance(e, list) else [e]))


def _typed(game: _Players, action: str, args: _Plain, pieces: Mapping[str, Piece]) -> _Values:
    """The arguments of a decision. Their pieces are not tested, since a disguised one may be of another kind."""
    fields = (field for field in game._SIGNATURES[action].fields if field.name in args)
    return {
        e.name: _swapped(args[e.name], pieces) if _holds_pieces(e) else e.domain.take(args[e.name], repr(e.name), game)
        for e in fields
    }


class _Menu:
    """The options of one player at one moment, in `game` as they see it. `real` has the piece that each of its pieces
    stands for, unless it is the real game. They are about the `argument`, if one is being decided."""

    def __init__(self, game: _Players, real: Mapping[Piece, Piece] | None = None, argument: str | None = None) -> None:
        self.game, self.real, self.argument = game, real, argument
        self.items: list[_Item] = []
        self.given: Callable[[object], _Item | None] | None = None  # the option for a value of the player's own
        self.aims: dict[Any, Piece] = {}
        self._texts: list[str] = []

    def is_only(self, action: str) -> bool:
        return len(self.items) == 1 and self.items[0][:2] == ("action", action)

    def text(self, place: int) -> str:
        if not self._texts:
            texts = [self._sentence(item) for item in self.items]
            for mark in (self._spelled_out, lambda place: str(place + 1)):
                counts = _Counter(texts)
                texts = [f"{text} ({mark(at)})" if counts[text] > 1 else text for at, text in enumerate(texts)]
            self._texts = texts
        return self._texts[place]

    def _shown(self, item: _Item) -> list[str]:
        step, action, values = item
        return [
            self.game._show(field.domain, values[field.name]) + f", {_OPEN}" * (step == "member" and is_current)
            if field.name in values
            else _OPEN
            for field in self.game._SIGNATURES[action].fields
            for is_current in [field.name == self.argument]
        ]

    def _sentence(self, item: _Item) -> str:
        words = self.game._WORDS["back"] if item[0] == "back" else self._words(item[1], item[2])
        aim = self.aims.get(item[2].get(self.argument or "")) if self.aims else None
        return words.format(*self._shown(item)).replace(f"{_OPEN}.", _OPEN) + (f" (→ {aim.id})" if aim else "")

    def _words(self, action: str, values: _Values) -> str:
        words, fields, _ = self.game._SIGNATURES[action]
        usual = {at for at, each in enumerate(fields) if each.name in values and values[each.name] == each.default}
        shorter = self.game._SHORTER.get(action, ())
        return next((text for places, text in shorter if usual.issuperset(places)), words)

    def _spelled_out(self, place: int) -> str:
        """For options that an author's own wording does not tell apart."""
        item = self.items[place]
        return ", ".join([self.game._CITATIONS[item[1]][1], *self._shown(item)])

    def data(self, place: int) -> _Plain:
        step, action, values = self.items[place]
        fields = (field for field in self.game._SIGNATURES[action].fields if field.name in values)
        args = {field.name: field.domain.plain(values[field.name]) for field in fields}
        return {"step": step, "action": action, "args": args, "argument": self.argument}

    def decision(self, item: _Item) -> _Decision:
        """A route is spelled out, so that the real game does not find another round something hidden."""
        step, action, values = item
        args = {}
        for field in (field for field in self.game._SIGNATURES[action].fields if field.name in values):
            value = values[field.name]
            value = _swapped(value, self.real) if self.real is not None and _holds_pieces(field) else value
            args[field.name] = (not _holds_pieces(field) and getattr(value, "spaces", None)) or field.domain.plain(
                value
            )
        return _Decision(step, action, args)


class _Option:
    """One thing that a player may decide. Its arguments and its answer are plain data."""

    __slots__ = ("_menu", "_place")

    def __init__(self, menu: _Menu, place: int) -> None:
        self._menu, self._place = menu, place

    @property
    def text(self) -> str:
        return self._menu.text(self._place)

    @property
    def step(self) -> str:
        """`action`, `part`, `member`, `back` or `answer`."""
        return self._menu.items[self._place][0]

    @property
    def action(self) -> str | None:
        """An answer has none, since the action that asks may be secret."""
        return self._menu.items[self._place][1] or None

    @property
    def args(self) -> dict[str, Any]:
        """The arguments that are settled once this is chosen."""
        args: _Plain = self._menu.data(self._place)["args"]
        return args

    @property
    def answer(self) -> Any:
        return self._menu.data(self._place).get("answer")

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, **self._menu.data(self._place), "open": bool(self._menu.given)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Option) and self._menu.data(self._place) == other._menu.data(other._place)

    def __hash__(self) -> int:
        return hash((self.step, self.action))

    def __repr__(self) -> str:
        return f"<Option {self.text!r}>"


def _options_of(menu: _Menu) -> list[_Option]:
    return [_Option(menu, place) for place in range(len(menu.items))]
