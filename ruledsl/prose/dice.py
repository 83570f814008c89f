"""Words dice, both as a rolled result and as an instruction to roll."""

from __future__ import annotations

import re

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.model.walk import find
from ruledsl.prose import sums, words
from ruledsl.prose.draft import Draft, Entity, Line, Noun, PronounBarrier, say, series
from ruledsl.prose.scope import Scope, mention, unwrapped
from ruledsl.prose.text import Numeral, whole

_PAIRS = {"is": "equals", "is not": "differs from", "<": "is lower than", ">": "is higher than"}
_PAIRS |= {"<=": "is no higher than", ">=": "is at least as high as"}
_THE_DICE, _THE_TOTAL = "dice", "total"
_PLAIN_NAMES = (_THE_TOTAL, "score", "roll", "result", "die", "sum", "test", "throw")  # that say nothing of their own


def is_numbered(die: ty.Die) -> bool:
    return re.fullmatch(r"d\d+", die.name) is not None


def _dice(scope: Scope, roll: ex.Roll) -> Noun:
    name, count = roll.die.name, 1 if roll.count is None else number_of(roll.count)
    if count == 1:
        return Noun(say("a {}", Numeral(name, "1", name)) if is_numbered(roll.die) else (with_article(name),))
    many = Numeral(name) if is_numbered(roll.die) else scope.plural(name)
    if count is not None and is_numbered(roll.die):
        return Noun((Numeral(f"{count}{name}", str(count), name),))
    if count is not None:
        return Noun(say("{} {}", whole(int(count)), many))
    assert roll.count
    if each := each_counted(scope, roll.count):
        return Noun(say("{} for {}", _dice(scope, evolve(roll, count=None)), each), heavy=True)
    return Noun(say("as many {} as {}", many, scope.noun(roll.count)), heavy=True)


def _unwound(node: ex.Expression) -> tuple[ex.Expression, list[ex.Handle]]:
    handlings: list[ex.Handle] = []
    while isinstance(node, ex.Handle):
        handlings.insert(0, node)
        node = node.pool
    return node, handlings


def _handling(scope: Scope, node: ex.Handle) -> Draft:
    if node.handling == "sort":
        return ("sort them from highest to lowest",)
    if node.handling == "modify":
        return _modifier(scope, node)
    if node.selector in ("highest", "lowest"):
        is_one = node.operand is None or number_of(node.operand) == 1
        count = "die" if is_one or not node.operand else scope.noun(node.operand)
        which = say("the {} {}", node.selector, count)
        if not is_one and node.operand and number_of(node.operand) is None:
            which = say("as many of the {} dice as {}", node.selector, count)
    else:
        assert node.operand
        which = say("each die that shows {}", _face(scope, node.selector, node.operand))
    if node.most:
        return _reroll_some(scope, node, which, node.most)
    if node.handling == "keep":
        return say("keep only {}", which)
    if node.handling == "reroll":
        return say("reroll {} once" if node.once else "reroll {} until none does", which)
    if node.selector in ("highest", "lowest"):
        return say("roll an extra die for {}", which)
    return say("roll an extra die for {}, {}", which, "not counting extra dice" if node.once else "extra dice included")


def _reroll_some(scope: Scope, node: ex.Handle, each: Draft, most: ex.Expression) -> Draft:
    end = "highest" if node.selector in (">", ">=") else "lowest"
    if number_of(most) == 1 and node.operand and node.selector not in ("highest", "lowest"):
        which = "a single" if node.selector == "is" else f"the {end}"
        return say("reroll once {} die that shows {}", which, _face(scope, node.selector, node.operand))
    order = "" if node.selector == "is" else f", {end} first"
    limit = "no more of them than {}" if number_of(most) is None else "no more than {} of them"
    return say("reroll once {}, but {}{}", each, say(limit, scope.noun(most)), order)


def _modifier(scope: Scope, node: ex.Handle) -> Draft:
    assert node.operand
    match node.operand:
        case ex.Arithmetic(left=ex.Constant(value=0), operator="-", right=amount):
            return say("subtract {} from each die", sums.operand(scope, amount))
    return say("add {} to each die", sums.operand(scope, node.operand))


def _face(scope: Scope, operator: str, face: ex.Expression) -> Noun:
    if operator == "is" and isinstance(face, ex.Constant):
        if isinstance(face.value, str):
            return Noun((words.indefinite(face.value),))
        return Noun(say("{} {}", with_article(str(face.value)).split()[0], scope.noun(face)))
    return sums.bound(scope, operator, face)


def rolled(scope: Scope, node: ex.Roll | ex.Handle) -> Noun:
    source, handlings = _unwound(node)
    dice = _dice(scope, source) if isinstance(source, ex.Roll) else scope.noun(source)
    if not handlings:
        return dice
    steps = series([_handling(scope, each) for each in handlings], "and then")
    return Noun(say("{} after you {}", dice, steps), heavy=True)


def total(scope: Scope, pool: ex.Expression) -> Noun:
    dice = scope.noun(pool)
    if isinstance(pool, ex.Roll) and not dice.heavy:
        return dice
    if dice.referent and dice.referent.thing.role == _THE_DICE:
        return Noun(("the total rolled",))
    return Noun(say("the total of {}", dice), heavy=dice.heavy)


def _one_die(scope: Scope, pool: ex.Expression) -> Draft:
    dice = scope.noun(pool)
    return (words.one_of(dice.referent.thing.role),) if dice.referent else say("die from {}", dice)


def each_counted(scope: Scope, count: ex.Expression) -> Draft | None:
    """`each die that shows a 6`, if that is what `count` counts."""
    node = unwrapped(count)
    if not isinstance(node, ex.CountDice) or isinstance(node.other.type, ty.Pool):
        return None
    return say("each {} that shows {}", _one_die(scope, node.pool), _face(scope, node.operator, node.other))


def counted(scope: Scope, node: ex.CountDice) -> Noun:
    pool = scope.noun(node.pool)
    if isinstance(node.other.type, ty.Pool):
        first, second = _one_die(scope, node.pool), _one_die(scope, node.other)
        template = "the number of pairs in which the {} {} the {}, pairing the dice in order"
        return Noun(say(template, first, _PAIRS[node.operator], second), heavy=True)
    dice = say("{}", pool.referent.thing.role) if pool.referent else say("dice among {}", pool)
    return Noun(say("the number of {} that show {}", dice, _face(scope, node.operator, node.other)), heavy=True)


def on_a_roll(scope: Scope, test: ex.Expression) -> Draft | None:
    """`on 4+`, for a test of the passage's only roll against a fixed score."""
    if not (
        isinstance(test, ex.Compare) and fold(test.right, scope.ruleset.values) and not sums.is_compound(test.right)
    ):
        return None
    rolled = scope.noun(test.left)
    role = rolled.referent.thing.role if rolled.referent else ""
    if rolled.referent and rolled.referent.thing.is_rolled and role == _THE_TOTAL and test.operator != "is not":
        return say("on a total of {}", sums.bound(scope, test.operator, test.right))
    if rolled.words != ("the total rolled",) and role != "roll":
        return None
    if test.operator == ">=":
        return say("on {}+", scope.noun(test.right))
    return say("on {}", _face(scope, test.operator, test.right))


def roll(scope: Scope, node: st.Let, *, is_alone: bool) -> tuple[list[Line], Entity]:
    """The instruction, and what the result is called from then on. A roll that `is_alone` needs no name."""
    thing = evolve(scope.thing(node.variable), kind=None, is_rolled=True)
    source, handlings = _unwound(unwrapped(node.value))
    if isinstance(node.value.type, ty.Pool):
        role = thing.role if words.is_plural(thing.role) else f"{thing.role} dice"
        thing = evolve(thing, role=role, plural=True)
    if isinstance(source, ex.Roll):
        dice = _dice(scope, source)
        if is_alone:
            thing = evolve(thing, role=_THE_DICE if thing.plural and isinstance(node.value.type, ty.Pool) else "roll")
            thing = evolve(thing, plural=thing.role == _THE_DICE, proper=False)
        first = say("roll {}", dice) if is_alone else say("for {}, roll {}", mention(thing), dice)
        if is_alone and node.variable.name.endswith((" check", " test", " save")):
            first = say("for the {}, {}", node.variable.name, first)
        steps = [first, *(_handling(scope, each) for each in handlings)]
        comma = dice.heavy or len(steps) > 2
        return [Line((*series(steps, "and" if len(steps) < 3 else "then", comma=comma), PronounBarrier()))], thing
    if modified := _modified(scope, node.value):
        is_taken = _THE_TOTAL in {*scope.names, *scope.results} - {node.variable.name}
        if is_alone and thing.role in _PLAIN_NAMES and not (thing.plural or is_taken):
            return [Line((*series(modified), PronounBarrier()))], evolve(thing, role=_THE_TOTAL)
        template = "{}, to get {}" if len(modified) > 2 else "{} to get {}"
        return [Line((*say(template, series(modified), mention(thing)), PronounBarrier()))], thing
    verb = "are" if thing.plural else "is"
    return [Line(say("roll for {}, which {} {}", mention(thing), verb, scope.noun(node.value)))], thing


def _modified(scope: Scope, node: ex.Expression) -> list[Noun] | None:
    """`d6 + a - b` as `roll a d6`, `add a` and `subtract b`."""
    node = unwrapped(node)
    if isinstance(node, ex.Apply) and node.function == "total" and isinstance(node.arguments[0].type, ty.Pool):
        node = node.arguments[0]
    source, handlings = _unwound(node)
    if isinstance(source, ex.Roll):
        dice = _dice(scope, source)
        return [Noun(say("roll {}", dice), heavy=dice.heavy), *(Noun(_handling(scope, each)) for each in handlings)]
    if isinstance(node, ex.Arithmetic) and not find(node.right, ex.Roll) and (earlier := _modified(scope, node.left)):
        verb = {"+": "add", "-": "subtract", "*": "multiply by", "/": "divide by"}[node.operator]
        amount = sums.operand(scope, node.right)
        return [*earlier, Noun(say("{} {}", verb, amount), heavy=amount.heavy)]
    return None
