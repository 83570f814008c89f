"""Describes what a player is shown under one ruleset, where the other shows something else."""

from __future__ import annotations

from collections.abc import Sequence

from ruledsl.analysis.diff.runner import IN_PLAY
from ruledsl.analysis.diff.views import ALL, NONE, SOME, Subject, ViewDiff
from ruledsl.book.cast import Cast
from ruledsl.english import with_article
from ruledsl.model.types import YES_NO
from ruledsl.prose import attributes
from ruledsl.prose.clauses import clause, denial
from ruledsl.prose.draft import Draft, Line, say
from ruledsl.testing.runs import Plain

_MAX_REPORTED = 4
_ASPECT_NAMES = {
    "action": "which action was taken, and with what",
    "events": "what the action led to",
    "dice": "the dice",
    "reasons": "the reasons for the refusal",
    "rules": "which rules applied",
}


def describe_views(players: Cast, view_diffs: Sequence[ViewDiff], at: int) -> list[Line]:
    """`at` is 0 for the old rules. A shortened trace is mentioned only if no other view differs."""
    reported = [each for each in view_diffs if each.subject.aspect not in ("events", "rules")] or view_diffs
    return [Line(_sentence(players, each.subject, each.shown[at])) for each in reported[:_MAX_REPORTED]]


def _sentence(players: Cast, subject: Subject, how_much: str) -> Draft:
    viewer, thing = players.named(subject.viewer), _describe_subject(players, subject)
    if subject.aspect == "view":
        ending = "can be worked out" if how_much == ALL else "meets a fault in the rules"
        return say("the view for {} {}", viewer, ending)
    if how_much in (ALL, NONE):
        sees = clause(viewer, "sees", "{}", thing)
        return (sees if how_much == ALL else denial(sees)).words
    if kind := how_much.removeprefix(SOME).strip():
        return clause(viewer, "sees", "{} only as {}", thing, with_article(kind)).words
    return clause(viewer, "sees", "only some of {}", thing).words


def effect_on(players: Cast, id: str, attribute: str) -> Plain:
    """How a result would name this attribute of a piece, a space or an edge."""
    is_place = id not in players.kinds and attribute not in ("", IN_PLAY) and players.scope.ruleset.terrain
    return {"place" if is_place else "piece": id, "attribute": attribute}


def _describe_subject(players: Cast, subject: Subject) -> Draft:
    if not subject.piece:
        return (_ASPECT_NAMES.get(subject.aspect, ""),)
    about = effect_on(players, subject.piece, subject.attribute)
    piece, attribute = players.owner(about), players.changed(about)
    if not attribute:
        return say("{} come or go", piece) if subject.attribute == IN_PLAY else piece.words
    if attribute.type == YES_NO:
        own = say("whether {}", attributes.flag(players.scope, piece, attribute).words)
    else:
        own = attributes.noun(players.scope, piece, attribute).words
    return say("the change in {}", own) if subject.aspect == "change" else own
