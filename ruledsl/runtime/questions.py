"""Facts and choices.

A fact is asked only when the result depends on it. So tests that might ask are first tried *quietly*, when a
fact that is not yet known leaves the test open. If the others do not settle the matter, the first such fact is
asked, and the open tests are tried again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.errors import _T, RuleError, _wrong
from ruledsl.runtime.exchange import _Exchange
from ruledsl.runtime.inputs import _spelled
from ruledsl.runtime.results import Question, _Needs, _plain, _Refusal, _Told

_Test = Callable[[], bool]
_Deferred = tuple[_Test, _Refusal]  # a test that may ask or fail, and the refusal that follows if it holds


class _Unknown(Exception):
    """A quiet test needs a fact. `ask` asks for it."""

    def __init__(self, ask: Callable[[], object]) -> None:
        self.ask = ask


def _available(*options: tuple[str, bool]) -> list[str]:
    return [name for name, is_open in options if is_open]


class _Questions(_Exchange):
    _quiet = False

    def _ask(self, domain: _Domain[_T], fact: str, *arguments: object) -> _T:
        key = (fact, *(tuple(each) if isinstance(each, list) else each for each in arguments))
        if key not in self._scratch:
            if self._quiet:
                raise _Unknown(partial(self._ask, domain, fact, *arguments))
            signature = self._SIGNATURES[fact]
            named = {field.name: value for field, value in zip(signature.fields, arguments, strict=True)}
            question = Question("fact", fact, self._worded(fact, arguments)[1], None, domain.options, named, 0)
            self._scratch[key] = domain.take(self._answer(question), f"the answer to {fact!r}", self)
            self._log.append(("answer", question, self._scratch[key]))
        answer: _T = self._scratch[key]
        return answer

    def _choose(self, chooser: object, options: Sequence[_T], rule: str) -> _T:
        if len(options) == 1:
            return options[0]
        question = Question(
            "choice", rule, self._WORDS["choice"].format(self._term(chooser)), chooser, tuple(options), {}, 0
        )
        answer = self._answer(question)
        names = [option for option in options if isinstance(option, str)]
        meant = (_spelled(answer, names) or self._find(answer) or answer) if isinstance(answer, str) else answer
        for option in options:
            if option is meant or (isinstance(meant, str) and _plain(option) == meant):
                self._log.append(("answer", question, option))
                return option
        raise _wrong(f"the choice in {rule!r}", f"one of {list(map(_plain, options))}", answer)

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

    def _tell_answer(self, question: Question, answer: Any) -> _Told:
        domain = self._SIGNATURES[question.name].domain if question.kind == "fact" else None
        plain = self._plain_answer(question.kind, question.name, answer)
        shown = self._show(domain, answer) if domain else self._term(answer)
        shown = shown.capitalize() if isinstance(answer, bool) else shown
        sentence = self._WORDS["answer"].format(question=question.text, answer=shown)
        return {"question": self._plain_question(question), "answer": plain}, sentence

    def _quietly(self, test: _Test) -> bool | _Unknown | RuleError:
        """The test's result, or what stopped it. A failure does not count yet: another test may settle the matter."""
        quiet, self._quiet = self._quiet, True
        try:
            return test()
        except (_Unknown, RuleError) as stop:
            return stop
        finally:
            self._quiet = quiet

    def _get_past(self, stop: _Unknown | RuleError) -> None:
        if self._quiet or isinstance(stop, RuleError):
            raise stop
        stop.ask()

    def _any(self, *tests: _Test) -> bool:
        while True:
            stopped = []
            for test in tests:
                if isinstance(found := self._quietly(test), Exception):
                    stopped.append((test, found))
                elif found:
                    return True
            if not stopped:
                return False
            self._get_past(stopped[0][1])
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
        """Adds each doubt that is known to hold. It asks about the others only while nothing refuses."""
        while True:
            tried = [(self._quietly(test), test, refusal) for test, refusal in deferred]
            refusals += [refusal for found, _, refusal in tried if found is True]
            stops = [found for found, _, _ in tried if isinstance(found, Exception)]
            if refusals or not stops:
                return refusals
            self._get_past(stops[0])
            deferred = [(test, refusal) for found, test, refusal in tried if isinstance(found, Exception)]

    def _ban_range(
        self, find: Callable[[], Sequence[_T]], deferred: list[_Deferred], refusal: _Refusal
    ) -> Sequence[_T]:
        """What a ban ranges over. If that fails, it fails again as a doubt, unless something else refuses."""
        try:
            return find()
        except RuleError:
            deferred.append((lambda: bool(find()), refusal))
            return ()

    def _unmet_duties(self, refusals: list[_Refusal], deferred: Sequence[_Deferred]) -> list[_Refusal]:
        """Weighs duties. The actions that it tries are never taken, so their reasoning is dropped."""
        start, duties = len(self._log), {refusal[0] for _, refusal in deferred}
        try:
            return self._resolve_deferred(refusals, deferred)
        finally:
            self._log[start:] = [entry for entry in self._log[start:] if entry[0] == "answer" or entry[1] in duties]
