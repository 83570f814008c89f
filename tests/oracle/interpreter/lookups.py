"""Values, facts and tables."""

from ruledsl.model import expressions as ex
from ruledsl.model.cases import Adjust
from ruledsl.model.ruleset import Band
from tests.oracle.interpreter.measuring import compare, rounded
from tests.oracle.interpreter.state import Broken, Needs, Question, fit


def declaration(ruleset, node):
    return {"value": ruleset.values, "fact": ruleset.facts, "table": ruleset.tables}[node.source][node.name]


def consult(reader, node, names):
    declared = declaration(reader.ruleset, node)
    arguments = {
        parameter.name: reader.value(argument, names)
        for parameter, argument in zip(declared.parameters, node.arguments, strict=True)
    }
    if node.source == "table":
        shifts = [reader.value(shift, names) if shift else 0 for shift in node.shifts]
        return _look_up(reader, declared, arguments.values(), shifts)
    if node.source == "value":
        return work_out(reader, declared, arguments)
    if formula := dict(declared.formulas).get(reader.state.scenario):
        reader.seen.add("formula")
        return fit(reader.value(formula, arguments), declared.type)
    question = Question("fact", node.name, tuple(arguments.values()))
    if question not in reader.told.facts:
        raise Needs(question)
    return reader.told.facts[question]


def work_out(reader, value, names):
    def stage(*operators):
        for case in value.cases:
            adjust = case.outcome
            if isinstance(adjust, Adjust) and adjust.operator in operators and reader.holds(case, value.cases, names):
                reader.seen.add(adjust.operator)
                yield adjust.operator, reader.value(adjust.operand, names)

    def agreed(results):
        if any(each != results[0] for each in results):
            raise Broken("conflict")
        return results[0]

    if bases := [base for _, base in stage("=")]:
        result = agreed(bases)
    elif value.default:
        result = reader.value(value.default, names)
    else:
        raise Broken("gap")
    for operator, amount in stage("+=", "-="):
        result += amount if operator == "+=" else -amount
    for _, factor in stage("*="):
        result *= factor
    for _, least in stage("at least"):
        result = max(result, least)
    for _, most in stage("at most"):
        result = min(result, most)
    if roundings := [rounded(result, *rounding) for rounding in stage("up", "down", "nearest")]:
        result = agreed(roundings)
    return fit(result, value.type)


def _look_up(reader, table, keys, shifts):
    places = [
        min(max(_heading(reader, axis, key) + int(shift), 0), len(axis.headings) - 1)
        for axis, key, shift in zip(table.axes, keys, shifts, strict=True)
    ]
    row, column = [*places, 0][:2]
    return reader.value(table.cells[row][column], {})


def _heading(reader, axis, key):
    """Reads the labels as a player would, and not the tests that the checker made of them."""
    labels = [(place, label) for place, heading in enumerate(axis.headings) for label in heading.labels]
    if isinstance(labels[0][1], Band):
        labels.sort(key=lambda found: _ends(found[1]))
        if axis.rounding == "down":
            found = [place for place, band in reversed(labels) if _reaches(key, ">=", band.low)]
        elif axis.rounding == "up":
            found = [place for place, band in labels if _reaches(key, "<=", band.high)]
        else:
            found = [
                place for place, band in labels if _reaches(key, ">=", band.low) and _reaches(key, "<=", band.high)
            ]
    elif isinstance(labels[0][1], ex.Constant):
        found = [place for place, member in labels if member.value == key]
    else:
        found = [place for place, kind in labels if reader.is_a(key, (kind,))]
    found += [place for place, heading in enumerate(axis.headings) if not heading.labels]
    if not found:
        raise Broken("gap")
    return found[0]


def _ends(band):
    return band.low.value if band.low else float("-inf"), band.high.value if band.high else float("inf")


def _reaches(key, comparison, end):
    return end is None or compare(key, comparison, end.value)
