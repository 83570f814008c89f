"""Writes the entries of values and facts, and the lines of rules that adjust values."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Fact, Table, Value
from ruledsl.prose import amounts, bans, conditions, nouns, profiles, sums, words
from ruledsl.prose.clauses import Clause, clause, denial, inline, stated
from ruledsl.prose.draft import Cite, Draft, Line, Noun, Referent, prefixed, say, series
from ruledsl.prose.printed import passage_number
from ruledsl.prose.scope import Scope, introduced, unwrapped
from ruledsl.prose.text import Numeral

_FACTORS: dict[ty.Exact | None, str] = {2: "doubled", 3: "tripled", Fraction(1, 2): "halved"}


def _generic_arguments(scope: Scope, declared: Value | Fact) -> list[Noun]:
    return [introduced(scope.names[each.name]) for each in declared.parameters]


def _noun(scope: Scope, declared: Value | Fact) -> Noun:
    if scope.is_about_arguments and (brief := nouns.brief_name(declared)):
        return Noun((brief,), words.is_plural(brief))
    return nouns.named(scope, declared, _generic_arguments(scope, declared), Cite((declared.name,)))


def _proposition(scope: Scope, declared: Value | Fact) -> Clause:
    return conditions.proposition(scope, declared, _generic_arguments(scope, declared))


def _has_modifiers_by_it(scope: Scope, declared: Value) -> bool:
    """Whether all of them are in its own passage."""
    homes = {scope.numbers.get(name, "") for name in (declared.name, *(each.rule for each in declared.cases))}
    return len({*map(passage_number, homes)}) == 1


def value(scope: Scope, declared: Value, modifiers: Sequence[Line] | None = None) -> list[Line]:
    """`modifiers` follow its formula, if the passage gives them."""
    scope, default = scope if scope.is_about_arguments else scope.with_parameters(declared.parameters), declared.default
    lead = proviso(declared)
    if default is None:
        if declared.type == ty.YES_NO:
            return [Line(say("other rules say whether {}", _proposition(scope, declared).words))]
        return [Line(clause(_noun(scope, declared), "is", "set by other rules").words)]
    if table := profiles.rolled_column(scope.ruleset, declared):
        return [*_listed(scope, declared, table), *(modifiers or ())]
    listed = sums.extreme_of_list(scope, _noun(scope, declared), default)
    lines = [prefixed(say(lead), listed or _setting(scope, declared, default))]
    lines = [_with_final_it(lines[0])] if declared.owner else lines
    if lead and modifiers is not None:
        start = clause(_noun(scope, declared), "is", "normally {}", scope.noun(default))
        operators = {each.outcome.operator for each in declared.cases if isinstance(each.outcome, cs.Adjust)}
        if number_of(default) == 0 and operators <= {"+=", "-="} and _has_modifiers_by_it(scope, declared):
            start = Clause(Noun(say("add up these modifiers to find {}", _noun(scope, declared))))
        lines = [listed or Line(start.words), *modifiers]
    type = ty.present(declared.type)
    is_bounded = isinstance(type, ty.Number) and type != type.unbounded and (bool(type.facings) or not type.wraps)
    if is_bounded and (lead or not isinstance(unwrapped(default), ex.Constant)):
        lines.append(Line(say("the final figure is always {}", amounts.described(scope, type))))
    return lines


def _with_final_it(line: Line) -> Line:
    """`a port's ships are all the ships in it`, where no other one thing is named."""
    things = [each for each in line.opening if isinstance(each, Referent) and each.form != "plural"]
    last = line.opening[-1]
    if len(things) != 2 or not isinstance(last, Referent) or last.thing != things[0].thing or last.possessive:
        return line
    is_clear = last.thing.pronoun == "it" and any(getattr(each, "form", "") == "plural" for each in line.opening)
    return evolve(line, opening=(*line.opening[:-1], "it")) if is_clear else line


def _listed(scope: Scope, declared: Value, table: Table) -> list[Line]:
    """A column of kinds that has dice in it. A kind whose roster lacks the column gets its cell here."""
    given = clause(_noun(scope, declared), "is", "given in its profile{}", Cite((table.name,)))
    lines = [Line(say("{}{}", proviso(declared), given.words))]
    for cell, kinds in profiles.unlisted(scope.ruleset, declared, table).items():
        whose = series([words.indefinite(kind) for kind in kinds], "or")
        lines.append(Line(say("for {} it is {}", whose, scope.noun(cell))))
    return [*lines, Line(("roll any dice afresh each time",))]


def proviso(declared: Value) -> str:
    """What opens the sentence that gives its default, if rules adjust that."""
    stages = {cs.STAGES[case.outcome.operator] for case in declared.cases if isinstance(case.outcome, cs.Adjust)}
    return "unless a rule says otherwise, " if "base" in stages else "before modifiers, " if stages else ""


def _setting(scope: Scope, declared: Value | Fact, operand: ex.Expression) -> Line:
    if declared.type != ty.YES_NO:
        return Line(clause(_noun(scope, declared), "is", "{}", scope.noun(operand)).words)
    proposition = _proposition(scope, declared)
    if isinstance(operand, ex.Constant):
        return Line((proposition if operand.value else denial(proposition)).words)
    return prefixed(say("{} if ", proposition.words), stated(scope.test(operand)))


def fact(scope: Scope, declared: Fact) -> list[Line]:
    scope = scope.with_parameters(declared.parameters)
    if declared.type == ty.YES_NO:
        return [Line(say("the players decide whether {}", _proposition(scope, declared).words))]
    type, line = declared.type, Line(say("the players decide {}", _noun(scope, declared)))
    if isinstance(type, ty.Number) and type.high is None and not type.low and not type.facings:
        return [Line(say("{}, in {}", line.words, amounts.unit_name(scope, type.unit)))] if type.unit else [line]
    return [Line(say("{}: {}", line.words, amounts.described(scope, type)))]


def formula(scope: Scope, declared: Fact, answer: ex.Expression) -> list[Line]:
    """How a scenario settles the fact."""
    scope = scope.with_parameters(declared.parameters)
    return [_setting(scope, declared, answer)]


def _and_otherwise(scope: Scope, declared: Value | Fact, line: Line) -> list[Line]:
    """It is also set to no when the test fails."""
    otherwise = _proposition(scope, declared).short_negation()
    if line.items or any(isinstance(each, str) and "," in each for each in line.words):
        return [line, Line(say("otherwise, {}", otherwise))]
    return [Line(say("{}, and otherwise {}", line.words, otherwise))]


def adjustment(scope: Scope, line: cs.Clause) -> list[Line]:
    declared, outcome, test = scope.ruleset.values[line.subjects[0]], line.case.outcome, line.case.condition
    assert isinstance(outcome, cs.Adjust)
    scope = scope.within(declared)
    if outcome.operator != "=":
        found = clause(_noun(scope, declared), "is", "{}", _effect(scope.assuming(test), outcome))
        is_open = test is not None and sums.change(scope, outcome.operand).heavy
        return [bans.conditional(scope, say("{},", found.words) if is_open else found.words, test)]
    setting = _setting(scope.assuming(test), declared, outcome.operand)
    if declared.type != ty.YES_NO or isinstance(outcome.operand, ex.Constant):
        return [bans.conditional(scope, setting.words, test)]
    if test is None:
        return _and_otherwise(scope, declared, setting)
    whether = say("whether {} is decided by {}", _proposition(scope, declared).words, scope.noun(outcome.operand))
    return [bans.conditional(scope, say("{}, but only", whether), test)]


def _effect(scope: Scope, outcome: cs.Adjust) -> Draft:
    if cs.STAGES[outcome.operator] == "round":
        return sums.rounding(scope, outcome.operator, outcome.operand)
    if outcome.operator == "*=" and (verb := _FACTORS.get(number_of(outcome.operand))):
        return (verb,)
    lead = {"+=": "increased by", "-=": "reduced by", "*=": "multiplied by", "=": "set to"}
    lead |= {"at least": "never less than", "at most": "never more than"}
    return say("{} {}", lead[outcome.operator], sums.change(scope, outcome.operand))


def modifiers(scope: Scope, lines: Sequence[cs.Clause]) -> Line | None:
    """Many adjustments of one value, as a table."""
    declared = scope.ruleset.values[lines[0].subjects[0]]
    scope = scope.within(declared)
    outcomes = [line.case.outcome for line in lines if isinstance(line.case.outcome, cs.Adjust)]
    tests = [inline(scope.test(line.case.condition)) if line.case.condition else ("always",) for line in lines]
    if len(lines) < 3 or not all(tests):
        return None
    if all(each.operator == "=" for each in outcomes):
        lead = clause(
            _noun(scope, declared) if declared.type != ty.YES_NO else _whether(scope, declared), "is", "as follows"
        )
        head, cells = declared.own_name, [scope.noun(each.operand).words for each in outcomes]
    else:
        lead = Clause(Noun(say("apply every row that fits to {}", _noun(scope, declared))))
        head, cells = "modifier", [_modifier(scope, each) for each in outcomes]
    rows = [(test or (), cell) for test, cell in zip(tests, cells, strict=True)]
    return Line(lead.words, rows=((("when",), (head,)), *rows))


def _whether(scope: Scope, declared: Value) -> Noun:
    return Noun(say("whether {}", _proposition(scope, declared).words))


def _modifier(scope: Scope, outcome: cs.Adjust) -> Draft:
    first = scope.noun(outcome.operand).words[0]
    if outcome.operator in ("+=", "-=") and isinstance(first, Numeral) and (number_of(outcome.operand) or 0) > 0:
        return ("+" if outcome.operator == "+=" else "−", first)
    return _effect(scope, outcome)
