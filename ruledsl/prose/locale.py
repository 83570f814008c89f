"""Builds the locale data of a translated resolver, which has to format values and amounts at run time."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import walk
from ruledsl.prose import amounts, dice, events
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Blank, Numeral, plain
from ruledsl.prose.voice import Voice

# Below a million, these samples distinguish the plural forms of every language.
_SAMPLES = (*map(str, (*range(100), *range(1100, 1200))), "0.5", "1.5", "2.5")


@frozen
class LocaleData:
    """`terms` has the members, options, dice and attributes that are numbers. `units` has the forms of each unit,
    with `{0}` for the number, and a letter for each sample number that picks its form."""

    terms: Mapping[str, str]
    units: Mapping[str, tuple[tuple[str, ...], str]]


def locale_data(scope: Scope) -> LocaleData:
    ruleset, voice = scope.ruleset, scope.voice
    nodes = list(walk([*ruleset.with_parameters, *ruleset.tracks.values()]))
    names = [member for each in ruleset.enumerations.values() for member in each.members]
    names += (each.name for each in ruleset.attributes if isinstance(ty.present(each.type), ty.Number))
    names += ruleset.board.labels if isinstance(ruleset.board, Areas) else ()
    terms = {name: voice.name(name) for name in (*names, *(n.name for n in nodes if isinstance(n, st.Option)))}
    for die in (node.die for node in nodes if isinstance(node, ex.Roll)):
        is_numbered = dice.is_numbered(die)
        terms[die.name] = (
            voice.amount(Numeral(die.name, "1", die.name)).text if is_numbered else voice.name(die.name, "title")
        )
        terms |= {face: voice.name(face) for face in die.faces if isinstance(face, str)}
    types = [each.type for each in ruleset.attributes]
    types += [type for node in nodes if (type := getattr(node, "type", None))]
    units = (
        ty.LENGTH if isinstance(each, ty.Point | ty.Shape | ty.Base) else amounts.unit_of(each)
        for each in map(ty.single, types)
    )
    return LocaleData(terms, {unit: _forms(scope, unit) for unit in dict.fromkeys(units) if unit})


def _forms(scope: Scope, unit: str) -> tuple[tuple[str, ...], str]:
    def form(figures: str) -> str:
        shown = plain([scope.voice.amount(amounts.quantity(scope, figures, unit))], template=True)
        return shown.replace(figures.replace(".", scope.voice.decimal), "{0}", 1)

    sample_forms = list(map(form, _SAMPLES))
    forms = tuple(dict.fromkeys(sample_forms))
    return forms, "".join(chr(ord("a") + forms.index(each)) for each in sample_forms)


def stock(voice: Voice) -> dict[str, str]:
    return {
        "yes": voice.label("yes", "yes"),
        "no": voice.label("no", "no"),
        "none": voice.label("none", "none"),
        "point": voice.pattern("explain point", "({across}, {up})"),
        "decimal": voice.decimal,
    }


def change(voice: Voice, attribute: ex.Attribute) -> tuple[str]:
    """One sentence serves every attribute, since a piece's id has no known gender or number to agree with."""
    blanks = {name: (Blank(name),) for name in ("piece", "old", "new")}
    sentence = voice.stock(
        "explain change",
        "{piece}: {attribute} was {old}, and is now {new}.",
        attribute=voice.name(attribute.name),
        **blanks,
    )
    return (plain(sentence, template=True),)


def moment(scope: Scope, event: Event) -> str:
    """The sentence that says that a period starts or ends."""
    voice, (period, _, edge) = scope.voice, event.name.rpartition(" ")
    if event.is_action:
        period, edge = events.period_ended(scope.ruleset, event), "ends"
    if period in scope.ruleset.clock.names:
        name = voice.name(period)
    elif period == "game":
        name = voice.label("game", "game")
    elif period == "side's turn":
        name = voice.label("side's turn", "side's turn")
    else:
        name = voice.label("turn", "turn") if period == "turn" else voice.label("phase", "phase")
    if edge == "ends":
        return plain(voice.stock("explain end", "This ends: {period}.", period=name), template=True)
    return plain(voice.stock("explain start", "This starts: {period}.", period=name), template=True)
