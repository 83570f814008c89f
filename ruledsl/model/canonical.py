"""The canonical form of each node, from which stored digests are made: saves' fingerprints, and translations' keys.

`FORMS` is a file format: a tag for the node, and then one for each field that counts. The tags stay as they are when
a class or a field is renamed; write `tag=attribute` for a field whose attribute has another name. A new field may
count only where it differs from its default, or the digest of every stored ruleset with that node would change: end
its tag with `?`.
"""

from __future__ import annotations

from fractions import Fraction

import attrs

from ruledsl.model import armies, boards, clock, profiles, scenarios
from ruledsl.model import cases as cs
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty

Scalar = str | int | Fraction | None

# An expression's type is left out where it follows from its parts.
FORMS: dict[type, str] = {
    ty.Number: "Number unit whole low high wraps facings?",
    ty.Distance: "Distance",
    ty.YesNo: "YesNo",
    ty.Point: "Point",
    ty.Shape: "Shape",
    ty.Base: "Base",
    ty.Space: "Hex",
    ty.Edge: "Edge",
    ty.Route: "Route way",
    ty.Enumeration: "Enumeration name members ordered",
    ty.Piece: "Piece kinds",
    ty.Die: "Die name faces face",
    ty.Pool: "Pool die",
    ty.Several: "Several item repeats?",
    ty.Maybe: "Maybe inner",
    ty.Absent: "Absent",
    ex.Constant: "Constant value",
    ex.Variable: "Variable type name",
    ex.Read: "Read subject attribute",
    ex.Narrow: "Narrow type subject",
    ex.Require: "Require subject",
    ex.Fit: "Fit type subject",
    ex.Consult: "Consult source name arguments shifts",
    ex.ByKind: "ByKind subject readings",
    ex.Arithmetic: "Arithmetic left operator right",
    ex.Round: "Round subject direction step stated",
    ex.Compare: "Compare left operator right",
    ex.Present: "Present subject",
    ex.Contains: "Contains collection item",
    ex.Not: "Not operand",
    ex.Logic: "Logic operator operands",
    ex.Landmark: "Landmark name",
    ex.Routes: "Routes way arguments start budget with_start",
    ex.Apply: "Apply function arguments",
    ex.Query: "Query variable source condition extreme rank",
    ex.Quantified: "Quantified quantifier query test",
    ex.Collect: "Collect source variable item",
    ex.Roll: "Roll die count",
    ex.Handle: "Handle pool handling selector operand once most?",
    ex.CountDice: "CountDice pool operator other",
    st.Duration: "Duration count period",
    st.Change: "Change subject attribute operation value duration",
    st.Raise: "Raise event arguments result?",
    st.Let: "Let variable value rolled",
    st.If: "If condition then otherwise",
    st.ForEach: "ForEach query body",
    st.Repeat: "Repeat times until body",
    st.Simultaneously: "Simultaneously body",
    st.Option: "Option name condition body",
    st.Choose: "Choose chooser options",
    st.Pick: "Pick chooser query body otherwise",
    st.Create: "Create kind variable settings",
    st.Remove: "Remove subject",
    st.Win: "Win winner",
    st.Follow: "Follow way route",
    st.Halt: "Halt way",
    st.Tally: "Tally variable operation value",
    st.Offer: "Offer chooser action arguments",
    st.End: "End period",
    st.Shuffle: "Shuffle pile steps",
    cs.Forbid: "Forbid over",
    cs.Allow: "Allow",
    cs.Stop: "Stop",
    cs.Must: "Must",
    cs.Hide: "Hide piece viewers attributes all_but",
    cs.Cancel: "Cancel",
    cs.Adjust: "Adjust operator operand",
    cs.React: "React body after",
    cs.Advance: "Advance",
    cs.Case: "Case rule condition outcome each beaten_by",
    cs.Clause: "Clause subjects case actor",
    profiles.Cell: "Cell value numbered is_dash",
    rs.Profile: "Profile subject notes has_fractions? columns",
    rs.Glossary: "Glossary subject notes has_fractions?",
    rs.Clock: "Clock phases sides notes set_up? turn?",
    clock.Stage: "Stage name manner parts side condition",
    scenarios.Force: "Force turn side count kind name place settings members? options?",
    scenarios.Scenario: "Scenario title map sides length forces pieces notes armies?",
    scenarios.Army: "Army side title",
    armies.Member: "Member kind least most link",
    armies.Item: "Item attribute member count",
    armies.Upgrade: "Upgrade name takers most is_for_all given taken price purse",
    armies.UnitType: "UnitType members options",
    armies.ArmyList: "ArmyList title forces pieces notes",
    rs.Lengths: "Lengths unit step notes",
    boards.Grid: "Grid columns rows first_is_lower=first_is_shifted notes layout?",
    boards.Areas: "Areas labels notes",
    boards.Tabletop: "Tabletop width depth notes",
    boards.Terrain: "Terrain type attributes notes",
    boards.Marking: "Marking attribute value sites",
    boards.Map: "Map title spaces borders markings landmarks size pieces notes",
    boards.Style: "Style subject colour symbol letters",
    boards.Legend: "Legend styles notes",
    rs.Parameter: "Parameter variable default among?",
    rs.Value: "Value name parameters type default cases owner notes",
    rs.Fact: "Fact name parameters type notes formulas?",
    rs.Band: "Band low high above",
    rs.Heading: "Heading labels test",
    rs.Axis: "Axis key rounding headings",
    rs.Table: "Table name axes type cells notes",
    rs.Limit: "Limit times span period holder",
    rs.Cost: "Cost amount payer purse remaining",
    rs.Event: "Event name parameters is_action body reactions clashes during limits costs bans duties advances notes"
    " is_way? stops? result? is_open?",
    rs.Track: "Track name kind counter event subject steps notes",
    rs.Rule: "Rule name overrides clauses notes scenario?",
    ck.Claim: "Claim condition after",
    ck.Property: "Property name claims notes",
    ck.Begin: "Begin scenario dice answers",
    ck.Place: "Place piece kind settings",
    ck.Edit: "Edit piece attribute value",
    ck.EditTerrain: "EditTerrain site attribute value",
    ck.SetClock: "SetClock part value",
    ck.Suppose: "Suppose fact arguments answer",
    ck.Do: "Do action arguments times dice answers",
    ck.Expect: "Expect condition pieces",
    ck.ExpectRefusal: "ExpectRefusal rules",
    ck.ExpectQuestion: "ExpectQuestion subject is_fact",
}


def canonical(node: object) -> tuple[str, dict[str, object]]:
    """The node's tag, and its fields by their tags."""
    tag, *fields = FORMS[type(node)].split()
    found = {}
    for field in fields:
        name = field.removesuffix("?")
        value = getattr(node, attribute := name.rpartition("=")[2])
        if name == field or value != attrs.fields_dict(type(node))[attribute].default:  # type: ignore[arg-type]
            found[name.partition("=")[0]] = value
    return tag, found
