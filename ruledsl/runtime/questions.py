"""Facts and choices.

A fact is asked only when the result depends on it. So tests that might ask are first run speculatively, with asking
switched off: an unknown fact leaves the test undecided. If the other tests do not decide the result, the first such
fact is asked, and the undecided tests are run again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.errors import _T, RuleError, _invalid
from ruledsl.runtime.inputs import _lookup
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Question, _Needs, _plain, _Refusal, _Report

_Test = Callable[[], bool]
_Deferred = tuple[_Test, _Refusal]  # a test that may ask or fail, and the refusal that follows if it holds


class _Unknown(Exception):
    """A speculative test needs a fact. `ask` asks for it."""

    def __init__(self, ask: Callable[[], object]) -> None:
        self.ask = ask


def _available(*options: tuple[str, bool]) -> list[str]:
    return [name for name, is_open in options if is_open]


class _Questions(_PlainInterface):
    _speculating = False

    def _ask(self, domain: _Domain[_T], fact: str, *arguments: object) -> _T:
        key = (fact, *(tuple(each) if isinstance(each, list) else each for each in arguments))
        if key not in self._scratch:
            if self._speculating:
                raise _Unknown(partial(self._ask, domain, fact, *arguments))
            signature = self._SIGNATURES[fact]
            named = {field.name: value for field, value in zip(signature.fields, arguments, strict=True)}
            question = Question("fact", fact, self._phrase(fact, arguments)[1], None, domain.options, named, 0)
            self._scratch[key] = domain.take(self._answer(question), f"the answer to {fact!r}", self)
            self._log.append(("answer", question, self._scratch[key]))
        answer: _T = self._scratch[key]
        return answer

    def _choose(self, chooser: object, options: Sequence[_T], rule: str) -> _T:
        if len(options := [*dict.fromkeys(options)]) == 1:  # `several` members may repeat
            return options[0]
        text = self._WORDS["choice"].format(self._term(chooser))
        question = Question("choice", rule, text, chooser, tuple(options), {}, 0)
        answer = self._answer(question)
        names = [_plain(option) for option in options if not isinstance(option, Piece)]
        meant = (_lookup(answer, names) or self._find(answer) or answer) if isinstance(answer, str) else answer
        for option in options:
            if option == meant or self._is_meant(option, meant):
                self._log.append(("answer", question, option))
                return option
        raise _invalid(f"the choice in {rule!r}", f"one of {list(map(_plain, options))}", answer)

    def _choose_reaction(self, chooser: object, options: Sequence[str], rule: str, *arguments: object) -> str:
        """The first option is an action, which would have these arguments."""
        try:
            return self._choose(chooser, options, rule)
        except _Needs as stop:
            stop.reaction = arguments
            raise

    def _is_meant(self, option: object, answer: object) -> bool:
        return isinstance(answer, str) and _plain(option) == answer

    def _answer(self, question: Question) -> object:
        if callable(self._answers):
            busy, self._busy = self._busy, True
            try:
                return self._answers(question)
            finally:
                self._busy = busy
        if not self._answers:
            raise _Needs(question)
        return self._answers.pop()

    def _describe_answer(self, question: Question, answer: Any) -> _Report:
        domain = self._SIGNATURES[question.name].domain if question.kind == "fact" else None
        plain = self._plain_answer(question.kind, question.name, answer)
        shown = self._show(domain, answer) if domain else self._term(answer)
        shown = shown.capitalize() if isinstance(answer, bool) else shown
        sentence = self._WORDS["answer"].format(question=question.text, answer=shown)
        return {"question": self._plain_question(question), "answer": plain}, sentence

    def _speculate(self, test: Callable[[], _T]) -> _T | _Unknown | RuleError:
        """The test's result, or what stopped it. A failure does not count yet: another test may decide the result."""
        outer, self._speculating = self._speculating, True
        try:
            return test()
        except (_Unknown, RuleError) as stop:
            return stop
        finally:
            self._speculating = outer

    def _is_known_to_hold(self, test: _Test) -> bool:
        return self._speculate(test) is True

    def _ask_or_raise(self, stop: _Unknown | RuleError) -> None:
        if self._speculating or isinstance(stop, RuleError):
            raise stop
        stop.ask()

    def _any(self, *tests: _Test) -> bool:
        while True:
            stopped = []
            for test in tests:
                if isinstance(found := self._speculate(test), Exception):
                    stopped.append((test, found))
                elif found:
                    return True
            if not stopped:
                return False
            self._ask_or_raise(stopped[0][1])
            tests = tuple(test for test, _ in stopped)

    def _all(self, *tests: _Test) -> bool:
        return not self._some(tests, lambda test: not test())

    def _some(self, items: Iterable[_T], test: Callable[[_T], bool]) -> bool:
        return self._any(*(partial(test, item) for item in items))

    def _holds(self, rule: str, test: _Test, *rivals: tuple[str, _Test]) -> bool:
        """Whether `test` is true and no rival rule holds."""

        def wins(rival: tuple[str, _Test]) -> bool:
            return rival[1]() and not self._overridden(rule, rival[0])

        return self._all(test, lambda: not self._some(rivals, wins))

    def _resolve_deferred(self, refusals: list[_Refusal], deferred: Sequence[_Deferred]) -> list[_Refusal]:
        """Adds the refusal of each deferred test that holds. Facts are asked only while nothing refuses."""
        while True:
            tried = [(self._speculate(test), test, refusal) for test, refusal in deferred]
            refusals += [refusal for found, _, refusal in tried if found is True]
            stops = [found for found, _, _ in tried if isinstance(found, Exception)]
            if refusals or not stops:
                return refusals
            self._ask_or_raise(stops[0])
            deferred = [(test, refusal) for found, test, refusal in tried if isinstance(found, Exception)]

    def _ban_range(
        self, find: Callable[[], Sequence[_T]], deferred: list[_Deferred], refusal: _Refusal
    ) -> Sequence[_T]:
        """What a ban ranges over. An error is deferred, so that it is raised only if no other rule refuses."""
        try:
            return find()
        except RuleError:
            deferred.append((lambda: bool(find()), refusal))
            return ()

    def _unmet_duties(self, refusals: list[_Refusal], deferred: Sequence[_Deferred]) -> list[_Refusal]:
        """Resolves duties. The actions that it tries are never taken, so their log entries are dropped."""
        start, duties = len(self._log), {refusal[0] for _, refusal in deferred}
        try:
            return self._resolve_deferred(refusals, deferred)
        finally:
            self._log[start:] = [entry for entry in self._log[start:] if entry[0] == "answer" or entry[1] in duties]
