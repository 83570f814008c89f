"""Reasoning with facts that have not been asked yet. A test is a function that may raise `Needs` or `Broken`."""

from ruledsl.model.cases import Cancel
from tests.oracle.interpreter.state import Broken, Needs


class Reasoner:
    """`seen` gathers what was reached: the sorts of node, and the kinds of failure.

    The language leaves open whether a test that fails must fail the action when the others settle the matter.
    Here it does not, but a caller can tell from `seen` that it might have.
    """

    def __init__(self, seen):
        self.seen = seen

    def known(self, searches, enough=False):
        """All that the searches find without asking. Only if that is nothing does the first that stopped count."""
        found, stop = [], None
        for search in searches:
            try:
                found += search()
            except Needs as needs:
                stop = stop or needs
            except Broken as broken:
                stop = stop or broken
                self.seen.add(broken.kind)
            if found and enough:
                break
        if stop and not found:
            raise stop
        return found

    def any_of(self, tests):
        return bool(self.known((lambda test=test: [test] if test() else [] for test in tests), enough=True))

    def all_of(self, tests):
        return not self.any_of(lambda test=test: not test() for test in tests)


def stronger(ruleset, case, cases):
    """The cases that beat `case` when they hold, those at the top of a chain first."""
    involved = {each.rule for each in cases}

    def named(rule):
        return involved.intersection(ruleset.rules[rule].overrides if rule in ruleset.rules else ())

    def under(rule):
        return named(rule).union(*map(under, named(rule)))

    found = [each for each in cases if case.rule in (named if isinstance(each.outcome, Cancel) else under)(each.rule)]
    return sorted(found, key=lambda each: -len(under(each.rule)))
