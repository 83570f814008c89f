"""The options of a player who has been asked a question."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ruledsl.runtime.domains import _Domain, _Field
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.options import _Decision, _Item, _Menu, _Sampling
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.players import _Players
from ruledsl.runtime.results import Question, _plain
from ruledsl.runtime.samples import _samples


class _Answers(_Menu):
    """`question` is as the player is told it. A choice's options may be stand-ins, and a fact's are only samples."""

    def __init__(
        self,
        game: _Players,
        question: Question,
        reaction: Sequence[object] | None,
        real: Mapping[Piece, Piece] | None = None,
    ) -> None:
        super().__init__(game, real)
        self.question, self.reaction = question, reaction
        self.domain = game._SIGNATURES[question.name].domain if question.kind == "fact" else None
        answers: Sequence[object] | None = question.options
        if self.domain and answers is None:
            answers = list(_samples(_Sampling(game, _Field("", "", self.domain), {}, lambda _: True, {})))
            self.given = partial(_given_answer, game, self.domain)
        self.items = [_answering(each) for each in answers or ()]

    def _sentence(self, item: _Item) -> str:
        game, answer = self.game, item[2]["answer"]
        if self.domain:
            shown = game._show(self.domain, answer)
        elif self.reaction is not None and (answer,) == (self.question.options or ())[:1]:
            shown = game._phrase(answer, self.reaction)[1].rstrip(".")
        else:
            shown = game._term(answer)
        shown = shown.capitalize() if isinstance(answer, bool) else shown
        sentence = game._WORDS["answer"].format(question=self.question.text, answer=shown)
        return sentence if self.domain else game._cited(self.question.name, sentence)

    def _spelled_out(self, place: int) -> str:
        return str(place + 1)

    def _plain(self, answer: object) -> object:
        return self.domain.plain(answer) if self.domain else _plain(answer)

    def data(self, place: int) -> _Plain:
        answer = self._plain(self.items[place][2]["answer"])
        return {"step": "answer", "action": None, "args": {}, "argument": None, "answer": answer}

    def decision(self, item: _Item) -> _Decision:
        answer = item[2]["answer"]
        if self.real is not None and isinstance(answer, Piece):
            answer = self.real[answer]
        elif self.real is not None and isinstance(answer, tuple):
            answer = tuple(self.real.get(each, each) for each in answer)
        return _Decision("answer", "", {"answer": self._plain(answer)})


def _answering(answer: object) -> _Item:
    return "answer", "", {"answer": answer}


def _given_answer(game: _Players, domain: _Domain[Any], given: object) -> _Item:
    return _answering(domain.take(given, "value", game))
