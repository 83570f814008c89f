"""Other ways to resolve `structures.rules`: by hand, and with two rule engines.

Each checks its arguments, changes the state, and keeps a result with its effects, which `undo` takes back. None
explains. The engines only make the decision, from the same five rows; the rest is the hand-written code.
"""

import json
from dataclasses import dataclass, field

WEAPONS = (
    *("pistol", "rifle", "submachine gun", "machine gun", "flamethrower", "mortar", "howitzer", "heavy howitzer"),
    *(f"class {number} gun" for number in range(1, 7)),
    "dive bomb",
)
KNOWN = frozenset(WEAPONS)
HEAVY = frozenset({"howitzer", "heavy howitzer", "class 6 gun", "dive bomb", "flamethrower"})
DAMAGING = {"house": HEAVY | {"mortar"}, "bunker": HEAVY | {"class 5 gun"}}
LAST_HIT = {"house": 3, "bunker": 6}
# The kind, the hits that it has taken, and what a damaging weapon then does. The first row that fits wins.
ROWS = (
    ("house", "== 2", "collapse"),
    ("house", "== 1", "wound"),
    ("house", "== 0", "damage"),
    ("bunker", "== 5", "collapse"),
    ("bunker", "< 5", "damage"),
)


@dataclass(slots=True, eq=False)
class Soldier:
    id: str
    status: str = "fit"


@dataclass(slots=True, eq=False)
class Structure:
    id: str
    kind: str
    hits: int = 0
    state: str = "intact"
    occupants: list = field(default_factory=list)


@dataclass(slots=True)
class Effect:
    piece: object
    attribute: str
    old: object
    new: object
    rule: str


@dataclass(slots=True)
class Result:
    status: str
    effects: list


def change(effects, piece, attribute, new, rule):
    old = getattr(piece, attribute)
    if new != old:
        effects.append(Effect(piece, attribute, old, new, rule))
        setattr(piece, attribute, new)


def wound(effects, target):
    for soldier in target.occupants:
        if soldier.status == "fit":
            change(effects, soldier, "status", "wounded", target.kind)


def collapse(effects, target):
    change(effects, target, "state", "light cover", target.kind)
    for soldier in target.occupants:
        change(effects, soldier, "status", "killed", target.kind)


class ByHand:
    def __init__(self, records):
        self.pieces, self.history = {}, []
        for id, record in records.items():
            if record["kind"] == "soldier":
                self.pieces[id] = Soldier(id)
                self.pieces[record["shelter"]].occupants.append(self.pieces[id])
            else:
                self.pieces[id] = Structure(id, record["kind"])

    def piece(self, id):
        return self.pieces[id]

    def strike(self, weapon, target):
        if not isinstance(weapon, str) or weapon not in KNOWN:
            raise ValueError(f"not a weapon: {weapon!r}")
        if not isinstance(target, Structure) or self.pieces.get(target.id) is not target:
            raise ValueError(f"not a structure in this game: {target!r}")
        effects, kind = [], target.kind
        if weapon in DAMAGING[kind] and target.hits < LAST_HIT[kind]:
            change(effects, target, "hits", target.hits + 1, kind)
            if target.hits == LAST_HIT[kind]:
                collapse(effects, target)
            elif kind == "house" and target.hits == 2:
                wound(effects, target)
        result = Result("done", effects)
        self.history.append(result)
        return result

    def undo(self):
        if not self.history:
            raise ValueError("there is nothing to undo")
        for effect in reversed(self.history.pop().effects):
            setattr(effect.piece, effect.attribute, effect.old)


class ByEngine(ByHand):
    def __init__(self, records, decide):
        super().__init__(records)
        self.decide = decide

    def strike(self, weapon, target):
        if not isinstance(weapon, str) or weapon not in KNOWN:
            raise ValueError(f"not a weapon: {weapon!r}")
        if not isinstance(target, Structure) or self.pieces.get(target.id) is not target:
            raise ValueError(f"not a structure in this game: {target!r}")
        effects = []
        if outcome := self.decide({"weapon": weapon, "kind": target.kind, "hits": target.hits}):
            change(effects, target, "hits", target.hits + 1, target.kind)
            if outcome != "damage":
                (collapse if outcome == "collapse" else wound)(effects, target)
        result = Result("done", effects)
        self.history.append(result)
        return result


def rule_engine_decision():
    """The rules are parsed once, and each tests its cheapest condition first."""
    from rule_engine import Rule

    rules = [
        (Rule(f'kind == "{kind}" and hits {hits} and weapon in {json.dumps(sorted(DAMAGING[kind]))}'), outcome)
        for kind, hits, outcome in ROWS
    ]
    return lambda facts: next((outcome for rule, outcome in rules if rule.matches(facts)), None)


def zen_decision():
    """One decision table, compiled once."""
    from zen import ZenEngine

    rows = [
        {
            "_id": str(number),
            "kind": json.dumps(kind),
            "hits": hits.removeprefix("== "),
            "weapon": json.dumps(sorted(DAMAGING[kind]))[1:-1],
            "outcome": json.dumps(outcome),
        }
        for number, (kind, hits, outcome) in enumerate(ROWS)
    ]
    inputs, outputs = (
        [{"id": n, "name": n, "field": n} for n in names] for names in (("kind", "hits", "weapon"), ("outcome",))
    )
    table = {"hitPolicy": "first", "inputs": inputs, "outputs": outputs, "rules": rows}
    nodes = [
        {"id": "in", "name": "in", "type": "inputNode"},
        {"id": "table", "name": "table", "type": "decisionTableNode", "content": table},
        {"id": "out", "name": "out", "type": "outputNode"},
    ]
    edges = [
        {"id": f"to {end}", "sourceId": start, "targetId": end} for start, end in (("in", "table"), ("table", "out"))
    ]
    decision = ZenEngine().create_decision(json.dumps({"nodes": nodes, "edges": edges}))
    return lambda facts: decision.evaluate(facts)["result"].get("outcome")
