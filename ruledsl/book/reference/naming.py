"""Knows what the book calls each declaration and where it states each rule, so that a reader can find them there.

Many names in the source are never printed: a plain ban is part of its action's sentence, and the author's words may
stand for a value. A shared ban is stated again under each action.
"""

from __future__ import annotations

import re

from attrs import field, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.text import Mention, Text
from ruledsl.prose.parts.carrying import Carrying
from ruledsl.prose.passages import Writer
from ruledsl.prose.printed import passage_number
from ruledsl.prose.scope import Scope


@frozen
class Book(Scope):
    """A scope with the plan of the book."""

    carrying: Carrying = field(kw_only=True)

    @classmethod
    def of(cls, writer: Writer) -> Book:
        return cls(writer.scope.shared, carrying=Carrying(writer.plan, writer.outline.gatherer))

    def prints(self, name: str) -> bool:
        """Whether the name of a rule, an event, a value, a fact or a table is among the book's words."""
        ruleset, carrying = self.ruleset, self.carrying
        if name in self.shared.titled:
            return True
        if name in ruleset.rules or name in carrying.spelling.meanings or name not in self.numbers:
            return False
        if name in ruleset.events or name in ruleset.tracks:
            return True
        declared, part = ruleset.consulted(name), carrying.plan.parts[self.numbers[name]]
        own = declared.own_name if isinstance(declared, rs.Value) else name
        if isinstance(declared, rs.Value) and name in carrying.unlinked and carrying.folding.is_constant(declared):
            return False
        if name in carrying.folding.named or has_words(part.notes.says, own):
            return True
        is_used = any(not carrying.is_worded(each, part) for each in carrying.folding.users.get(name, ()))
        return (is_used or not carrying.is_worded(declared, part)) and is_in_own_words(own, declared.notes)

    def passage_title(self, name: str) -> str:
        """The author's title for the passage that opens with it, unless that is an action's or its subject's."""
        passage = self.carrying.plan.passage_of(self.numbers[name])
        head, rule = passage.head, self.ruleset.rules.get(name)
        is_subject = rule and any(getattr(head, "name", None) in line.subjects for line in rule.clauses)
        is_other = is_subject or (isinstance(head, rs.Event) and head.is_action)
        is_other = is_other or (not rule and getattr(head, "name", None) != name)
        return passage.title if passage.number == self.numbers[name] and not is_other else ""

    def stating(self, subject: str, case: cs.Case) -> str:
        """The number under which a case is stated for this action, way or value. Empty if it is not printed."""
        home, own = self.numbers.get(case.rule, ""), self.numbers.get(subject, "")
        line = self.carrying.line_of(case)
        if not (home and own and line and self.carrying.is_carried(subject, line)):
            return home
        is_lead = own == passage_number(own)
        return home if is_lead and passage_number(home) == own else own

    def stating_exception(self, subject: str, case: cs.Case, exception: cs.Case) -> str:
        """Some are worded as an "unless" of the case that they beat."""
        line = self.carrying.line_of(exception)
        is_attached = line and self.carrying.is_attached(subject, line)
        return self.stating(subject, case) if is_attached else self.numbers.get(exception.rule, "")


def has_words(text: Text | None, words: str) -> bool:
    """Whether they are in it, perhaps with a longer ending."""
    plain = "".join(e if isinstance(e, str) else e.name if isinstance(e, Mention) else "{}" for e in text or ())
    return bool(re.search(rf"(?<!\w){re.escape(words)}", plain, re.IGNORECASE))


def is_in_own_words(name: str, notes: ex.Notes) -> bool:
    """Whether its `says`, if it has one, has each word of its name."""
    return not notes.says or all(has_words(notes.says, each) for each in name.split())


def prints_attribute(attribute: ex.Attribute) -> bool:
    """The `says` of a yes-or-no attribute stands for its name everywhere."""
    return attribute.type != ty.YES_NO or is_in_own_words(attribute.name, attribute.notes)
