"""Replaces the values and events that the plan has folded away with what they stand for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from attrs import evolve, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.walk import find, rewritten, walk
from ruledsl.prose import bookkeeping, stamps
from ruledsl.prose.plan.folding import Folding
from ruledsl.prose.plan.nodes import Member, Plan
from ruledsl.prose.plan.uses import own_nodes

T = TypeVar("T")


@frozen
class Spelling:
    """`meanings` has the formula or the steps of each name that is spelled out."""

    ruleset: rs.Ruleset
    meanings: Mapping[str, ex.Expression | st.Body]
    unprinted: frozenset[str]

    def spelled(self, root: T) -> T:
        """`root` itself, if it has nothing to replace."""
        if not any(map(self._is_replaced, walk(root))):
            return root
        result: T = rewritten(root, self._replace)
        return result

    def _is_replaced(self, node: object) -> bool:
        if isinstance(node, ex.Consult | st.Raise):
            return _name(node) in self.meanings
        return isinstance(node, st.Change | st.Create | st.Remove) and not bookkeeping.without((node,), self.unprinted)

    def _replace(self, node: Any) -> Any:
        if isinstance(node, ex.Consult) and node.name in self.meanings:
            return self._meaning(node, self.ruleset.values[node.name].parameters)
        if isinstance(node, ex.Not):
            return ex.negation(node.operand)
        if isinstance(node, ex.Logic):
            return ex.joined(node.operator, *node.operands)
        if isinstance(node, tuple) and node and isinstance(node[0], st.Statement):
            return bookkeeping.without(tuple(step for each in node for step in self._steps(each)), self.unprinted)
        return node

    def _steps(self, step: st.Statement) -> Any:
        if isinstance(step, st.Raise) and step.event in self.meanings:
            return self._meaning(step, self.ruleset.events[step.event].parameters)
        return (step,)

    def _meaning(self, use: ex.Consult | st.Raise, parameters: Sequence[rs.Parameter]) -> Any:
        return self.applied(self.meanings[_name(use)], parameters, use.arguments)

    def applied(self, root: T, parameters: Sequence[rs.Parameter], arguments: Sequence[ex.Expression]) -> T:
        """`root` spelled out, with the arguments in place of the parameters."""
        given = dict(zip((each.name for each in parameters), arguments, strict=True))
        result: T = rewritten(self.spelled(root), lambda e: given.get(e.name, e) if isinstance(e, ex.Variable) else e)
        return result

    def within(self, root: object) -> Iterator[str]:
        """The names that `spelled` would replace, at any depth."""
        for node in walk(root):
            if isinstance(node, ex.Consult | st.Raise) and (name := _name(node)) in self.meanings:
                yield from (name, *self.within(self.meanings[name]))


def _name(use: ex.Consult | st.Raise) -> str:
    return use.name if isinstance(use, ex.Consult) else use.event


def spelling(plan: Plan, folding: Folding) -> Spelling:
    """A name is spelled out if it shares its number with a user, and that changes nothing at any of its uses."""
    ruleset, meanings = folding.ruleset, dict[str, ex.Expression | st.Body]()
    declarations: list[rs.Value | rs.Event] = [*ruleset.values.values(), *ruleset.events.values()]
    for declared in declarations:
        users = folding.users.get(declared.name, ())
        if not any(plan.number_of(each) == plan.number_of(declared) for each in users):
            continue
        meaning: ex.Expression | st.Body | None
        if isinstance(declared, rs.Value):
            is_spelled = folding.can_spell_out(declared) and not folding.is_constant(declared)
            meaning = declared.default if is_spelled else None
        else:
            meaning = folding.steps_of(declared)
        is_circular = any(_name(e) == declared.name for e in _uses(meaning, meanings))
        hosts = (own_nodes(each, ruleset) for each in users)
        if (
            meaning
            and not is_circular
            and all(_fits(declared, meaning, each, _names(folding, users)) for each in hosts)
        ):
            meanings[declared.name] = meaning
    return Spelling(ruleset, meanings, stamps.unprinted(ruleset))


def _uses(root: object, meanings: Mapping[str, object]) -> Iterator[ex.Consult | st.Raise]:
    for node in walk(root):
        if isinstance(node, ex.Consult | st.Raise):
            yield from (node, *_uses(meanings.get(_name(node)), meanings))


def _names(folding: Folding, users: Sequence[Member]) -> set[str]:
    """The variables of `users`, and of all that they may be spelled out in themselves."""
    ruleset, found, pending = folding.ruleset, set[str](), [*users]
    for user in pending:
        found |= {each.name for each in find(own_nodes(user, ruleset), ex.Variable)}
        lines = user.clauses if isinstance(user, rs.Rule) else ()
        declared = [getattr(user, "action", user), *(ruleset.events.get(e) for line in lines for e in line.subjects)]
        for each in (each for each in declared if isinstance(each, rs.Event | rs.Value)):
            found |= {parameter.name for parameter in each.parameters}
            if folding.steps_of(each) if isinstance(each, rs.Event) else folding.can_spell_out(each):
                pending += [host for host in folding.users[each.name] if all(host is not e for e in pending)]
    return found


def _fits(declared: rs.Value | rs.Event, meaning: object, user: object, taken: set[str]) -> bool:
    """An argument is worked out once, beforehand, and one that is absent stops the whole. A value that only some
    kinds have is worded by its name."""
    own = {each.name for each in find(meaning, ex.Variable)} - {each.name for each in declared.parameters}
    by_kind = find([each.readings for each in find(user, ex.ByKind)], ex.Consult)
    if own & taken or any(each.name == declared.name for each in by_kind):
        return False
    uses = (each for each in walk(user) if isinstance(each, ex.Consult | st.Raise) and _name(each) == declared.name)
    arguments = [each for use in uses for each in use.arguments]
    if any(isinstance(each.type, ty.Maybe) or find(each, ex.Roll) for each in arguments):
        return False
    return isinstance(declared, rs.Value) or all(isinstance(each, ex.Variable | ex.Constant) for each in arguments)


def spelled_ruleset(spelling: Spelling) -> rs.Ruleset:
    ruleset = spelling.ruleset
    if not (spelling.meanings or spelling.unprinted):
        return ruleset
    return evolve(
        ruleset,
        values={name: spelling.spelled(each) for name, each in ruleset.values.items()},
        events={name: spelling.spelled(each) for name, each in ruleset.events.items()},
        rules={name: spelling.spelled(each) for name, each in ruleset.rules.items()},
    )
