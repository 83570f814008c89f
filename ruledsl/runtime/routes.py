"""Routes: finding them, weighing one that a player gives, and following one step by step."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import pairwise as _pairwise
from itertools import repeat as _repeat
from typing import Any, ClassVar, NamedTuple

from ruledsl.runtime.domains import _Domain, _PieceSource
from ruledsl.runtime.errors import InputError, RuleError, _invalid, _Unseen
from ruledsl.runtime.graphs import _Graph
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.keeping import _Keeping
from ruledsl.runtime.numbers import Number, _simplify
from ruledsl.runtime.pieces import Piece, _Named
from ruledsl.runtime.questions import _Deferred, _Questions
from ruledsl.runtime.results import _Refusal, _Report
from ruledsl.runtime.searching import _Leg, _Search, _Step, _Steps

_MAX_LEGS = 10_000


class _Path(NamedTuple):
    """One route in full. Until a player's has been weighed, it has no start, and no steps if it is only an end."""

    start: str = ""
    steps: tuple[_Leg, ...] = ()

    def legs(self, end: str) -> tuple[_Leg, ...]:
        return self.steps

    def cost(self, end: str) -> Number:
        return _simplify(sum(leg.cost for leg in self.steps))


class _Route(_Named):
    """A chain of steps between neighbours. A search finds many, so each works out its steps only when asked."""

    __slots__ = ("_arguments", "_course", "end")

    def __init__(self, end: str, course: _Path | _Search, arguments: tuple[Any, ...] = ()) -> None:
        self.end, self._course, self._arguments = end, course, arguments

    @property
    def id(self) -> str:  # type: ignore[override]
        return self.end

    @property
    def start(self) -> str:
        return self._course.start

    @property
    def cost(self) -> Any:
        return self._course.cost(self.end)

    @property
    def spaces(self) -> list[str]:
        """Those that it enters, in order."""
        return [leg.next for leg in self._legs]

    @property
    def _legs(self) -> tuple[_Leg, ...]:
        return self._course.legs(self.end)

    def _edges(self, graph: _Graph) -> list[str]:
        return [edge for leg in self._legs if (edge := graph.edge(leg.here, leg.next))]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Route) and self.end == other.end and self._legs == other._legs

    def __hash__(self) -> int:
        return hash(self.end)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Route, (self.end, _Path(self.start, self._legs), self._arguments)

    def __str__(self) -> str:
        return self.end

    def __repr__(self) -> str:
        return f"<route to {self.end!r}>"


class _Routes(_Domain[_Route]):
    """What a host gives is only a request, which the action then weighs."""

    def __init__(self, spaces: _Graph) -> None:
        self.spaces = spaces
        self.takes = f"a route: its end, or a list of the spaces that it enters, each {spaces.takes}"

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _Route:
        value = self.plain(value) if isinstance(value, _Route) else value
        if isinstance(value, str):
            return _Route(self.spaces.take(value, where, game), _Path())
        if not isinstance(value, list | tuple) or not 0 < len(value) <= _MAX_LEGS:
            raise _invalid(where, self.takes, value)
        legs = tuple(_Leg("", self.spaces.take(each, f"each of {where}", game), 0) for each in value)
        return _Route(legs[-1].next, _Path("", legs))

    def told(self, value: _Route) -> _Route:
        return _Route(value.end, _Path())

    def plain(self, value: _Route) -> object:
        return (isinstance(value._course, _Path) and value.spaces) or value.end

    def show(self, value: _Route) -> str:
        return value.end

    def schema(self) -> _Plain:
        return {"anyOf": [self.spaces.schema(), {"type": "array", "items": self.spaces.schema(), "minItems": 1}]}


class _Way(NamedTuple):
    """The methods that give its `_Steps` in this position, and for one step a `_Step`, the refusals, the rules that
    end a route with it, and its cost. `costs` names that value. It has a `fixed_cost` if all steps cost the same whole
    number."""

    steps: str
    step: str
    refusals: str
    stops: str
    cost: str
    costs: str
    fixed_cost: int = 0


class _Ways(_Keeping, _Questions):
    _WAYS: ClassVar[dict[str, _Way]]

    def _steps_by(self, way: str, arguments: Sequence[object]) -> _Steps:
        own = self._WAYS[way]
        steps: _Steps = getattr(self, own.steps)(*arguments)
        steps.step = partial(getattr(self, own.step), *arguments)
        return steps

    def _search(self, way: str, start: str, budget: Number | None, arguments: Sequence[object]) -> _Search:
        steps = self._steps_by(way, arguments)
        search, _ = self._quietly(partial(steps.search, start, budget))
        self._count_steps(len(search.costs), way)
        return search

    def _routes(
        self, way: str, start: str, budget: Number | None, *arguments: object, with_start: bool = False
    ) -> list[_Route]:
        search = self._search(way, start, budget, arguments)
        ends = sorted(search.costs, key=search.steps.graph.spaces.__getitem__)
        if ends and not with_start:
            ends.remove(start)
        return [*map(_Route, ends, _repeat(search), _repeat(arguments))]

    def _graph_of(self, way: str) -> Any:
        """The map, or the board."""
        return getattr(self, "_graph", self._SIGNATURES[self._WAYS[way].costs].fields[-1].domain)

    def _origins(self, way: str, goals: Collection[str], budget: Number | None, *arguments: object) -> Collection[str]:
        if budget is not None and budget < 0:
            return ()
        steps, each = self._steps_by(way, arguments), self._WAYS[way].fixed_cost
        if budget is None:
            origins = steps.origins_by_steps(goals, None)
        else:
            origins = steps.origins_by_steps(goals, budget // each) if each else steps.origins_by_cost(goals, budget)
        self._count_steps(len(origins), way)
        return origins

    def _is_meant(self, option: object, answer: object) -> bool:
        """A route is meant by its end or by all its spaces, each by its label or its name."""
        if not (isinstance(option, _Route) and isinstance(option._course, _Search)):
            return super()._is_meant(option, answer)
        try:
            given = _Routes(option._course.steps.graph).take(answer, "the answer")
        except InputError:
            return False
        return given.end == option.end and given.spaces in ([], option.spaces)

    # An action's route

    def _plan(
        self, action: str, route: _Route, way: str, start: str, budget: Number | None, *arguments: object
    ) -> list[_Refusal]:
        """Fills in what a player has asked for, or gives the refusals of its first step that cannot be taken."""
        if isinstance(route._course, _Search):  # it has just been listed
            return []
        if not (spaces := route.spaces or self._towards(route.end, way, start, budget, arguments)):
            return self._no_route(action, route)
        walk = partial(self._walk, action, way, (start, *spaces), budget, arguments)
        (legs, rules, refusals), log = self._quietly(walk)
        if legs:
            adjusting = (rule for entry in log if entry[0] == "value" for rule in entry[2] or [entry[1]])
            winning = (entry[2] for entry in log if entry[0] == "override")
            self._log.append(("route", way, _Path(start, legs), tuple(dict.fromkeys([*adjusting, *winning, *rules]))))
        unsure = self._unsure.get(way, ())
        if refusals and all((self._WAYS[way].costs if legs else rule) in unsure for rule, _, _ in refusals):
            raise _Unseen
        if not refusals:
            route._course, route._arguments = _Path(start, legs), arguments
        return refusals

    def _unless_refused(
        self, plan: Callable[[], list[_Refusal]], refusals: list[_Refusal], deferred: list[_Deferred]
    ) -> list[_Refusal]:
        """A plan that would ask or fail does so only if nothing else refuses. If something does, it gives that."""
        if not isinstance(planned := self._speculate(plan), Exception):
            return planned
        others = self._resolve_deferred([*refusals], deferred)
        refusals.clear()
        deferred.clear()
        return others or plan()

    def _no_route(self, action: str, route: _Route) -> list[_Refusal]:
        return [(action, self._WORDS["no route"].format(self._term(route.end)), (route.end,))]

    def _towards(self, end: str, way: str, start: str, budget: Number | None, arguments: Sequence[object]) -> list[str]:
        """The cheapest route. If there is none, that which would be if no step were banned or ended one."""

        def freely(here: str, next: str) -> _Step:
            try:
                return getattr(self, self._WAYS[way].cost)(*arguments, here, next), False
            except RuleError:  # a step that is banned need have no cost
                return None

        if end not in (search := self._search(way, start, budget, arguments)).costs:
            steps = _Steps(search.steps.graph)
            steps.step = freely
            search, _ = self._quietly(partial(_Search, steps, start, None, end))
        return [leg.next for leg in search.legs(end)] if end in search.costs else []

    def _walk(
        self, action: str, way: str, spaces: Sequence[str], budget: Number | None, arguments: Sequence[object]
    ) -> tuple[tuple[_Leg, ...], list[str], list[_Refusal]]:
        """The legs as far as they could be priced, the rules that end the route, and any refusals."""
        own, graph = self._WAYS[way], self._graph_of(way)
        legs: list[_Leg] = []
        stops: list[str] = []
        spent: Number = 0
        for here, next in _pairwise(spaces):
            refusal = partial(self._step_refusal, here, next)
            if next not in graph.neighbours(here):
                return (), [], [refusal(action, "jump")]
            bans = getattr(self, own.refusals)(*arguments, here, next) if own.refusals else []
            if bans or stops:
                banned = [refusal(rule, "banned step", self._CITATIONS[rule][2]) for rule, _, _ in bans]
                return (), [], [*(refusal(rule, "after stop", self._CITATIONS[rule][2]) for rule in stops), *banned]
            legs.append(_Leg(here, next, getattr(self, own.cost)(*arguments, here, next)))
            spent += legs[-1].cost
            if budget is not None and spent > budget:
                limit = self._show(self._SIGNATURES[own.costs].domain, budget)
                return tuple(legs), [], [refusal(action, "too dear", limit=limit)]
            stops = getattr(self, own.stops)(*arguments, here, next) if own.stops else []
        return tuple(legs), stops, []

    def _step_refusal(self, here: str, next: str, rule: str, words: str, text: str = "", limit: str = "") -> _Refusal:
        sentence = self._WORDS[words].format(here=self._term(here), next=self._term(next), limit=limit)
        return rule, f"{sentence} {text}".strip(), (here, next)

    # Following a route. Whether it has been halted is a part of the game's state, so that it is undone with the rest.

    def _set_out(self, way: str, route: _Route) -> str | None:
        """Gives the halt of a route that this one is followed within, for `_arrive`."""
        path = _Path(route.start, route._legs)
        if path.steps and not any(entry[:3] == ("route", way, path) for entry in self._log):
            self._log.append(("route", way, path, ()))
        outer: str | None = self._state.get(f"halt of {way}")
        self._arrive(way, None)
        return outer

    def _halt(self, way: str, rule: str) -> None:
        self._put(self._state, f"halt of {way}", rule)

    def _goes_on(self, way: str, route: _Route, here: str) -> bool:
        if rule := self._state.get(f"halt of {way}"):
            self._log.append(("halt", rule, way, here))
        return not rule and all(each._game is self for each in route._arguments if isinstance(each, Piece))

    def _arrive(self, way: str, outer: str | None) -> None:
        if self._state.get(f"halt of {way}") != outer:
            self._put(self._state, f"halt of {way}", outer)

    # Explanations

    def _show(self, domain: _Domain[Any], value: Any) -> str:
        if isinstance(value, _Route):
            return self._WORDS["route to"].format(self._term(value.end))
        return super()._show(domain, value)

    def _describe_route(self, way: str, path: _Path, rules: tuple[str, ...]) -> _Report:
        domain, cost = self._SIGNATURES[self._WAYS[way].costs].domain, path.cost("")
        legs = ", ".join(f"{self._term(leg.next)} ({self._show(domain, leg.cost)})" for leg in path.steps)
        sentence = self._WORDS["route"].format(start=self._term(path.start), legs=legs, cost=self._show(domain, cost))
        data = {"way": way, "start": path.start, "spaces": [leg.next for leg in path.steps]}
        priced = {"costs": [domain.plain(leg.cost) for leg in path.steps], "cost": domain.plain(cost)}
        return {**data, **priced, "rules": list(rules)}, f"{sentence} ({'; '.join(map(self._cite, (way, *rules)))})"

    def _describe_halt(self, rule: str, way: str, at: str) -> _Report:
        return {"way": way, "at": at, "rule": rule}, self._cited(rule, self._WORDS["halt"].format(self._term(at)))

    def _describe_change(self, piece: Piece, slot: str, old: object, new: object, rule: str, why: int | str) -> _Report:
        """The route has told where the mover goes."""
        data, sentence = super()._describe_change(piece, slot, old, new, rule, why)
        domain = getattr(piece._fields[slot].domain, "inner", piece._fields[slot].domain)
        return data, "" if rule in self._WAYS and isinstance(domain, _Graph) and not why else sentence
