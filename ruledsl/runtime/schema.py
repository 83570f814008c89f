"""The JSON Schema of plain data. It has the forms that a resolver writes, not every spelling that one takes."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ruledsl.runtime.domains import _Field
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.saving import _FORMATS, _Saving

# The keys that each call needs, and those that it may have. An action is a request with no call.
_CALLS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "": (("action",), ("args", "dice", "answers", "views")),
    "check": (("action",), ("args", "dice", "answers", "views")),
    "read": (("name",), ("args", "dice", "answers")),
    "add": (("pieces",), ("order", "views")),
    "edit": (("attributes",), ("piece", "place", "views")),
    "remove": (("piece",), ("views",)),
    "legal": ((), ("piece", "action")),
    "view": (("viewer",), ()),
    "map": ((), ()),
    "save": ((), ()),
    "log": ((), ()),
    "schema": ((), ()),
    "undo": ((), ()),
    "load": (("game",), ("seed", "history")),
    "replay": (("log",), ()),
}


def _object(properties: _Plain, required: Collection[str] = ()) -> _Plain:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _array(items: object) -> _Plain:
    return {"type": "array", "items": items}


def _ref(name: str) -> _Plain:
    return {"$ref": f"#/$defs/{name}"}


def _object_of(fields: Iterable[_Field], **fixed: str) -> _Plain:
    own = {field.name: field.domain.schema() for field in fields}
    needed = [field.name for field in fields if field.needed]
    return _object({key: {"const": value} for key, value in fixed.items()} | own, [*fixed, *needed])


def _of_one(schema: _Plain) -> _Plain:
    """What is about a piece, or else about a space or an edge."""
    return schema | {"oneOf": [{"required": ["piece"]}, {"required": ["place"]}]}


def _replies(winners: object) -> _Plain:
    """These are left open, since a later release may add keys."""

    def having(**properties: object) -> _Plain:
        return {"type": "object", "properties": properties, "required": list(properties)}

    text = {"type": "string"}
    effect = _of_one(having(attribute=text, rule=text, **{"from": {}, "to": {}}))
    effect["properties"] |= {"piece": text, "place": text}
    roll = having(rule=text, die=text, faces=_array({"type": ["integer", "string"]}), why=text)
    reason = having(rule=text, number=text, text=text, about=_array({}))
    asked = {"kind": {"enum": ["fact", "choice", "dice"]}, "for": {}, "options": {"type": ["array", "null"]}}
    question = having(name=text, text=text, args={"type": "object"}, dice={"type": "integer"}, **asked)
    status = {"enum": ["done", "allowed", "refused", "needs"]}
    result = having(status=status, effects=_array(effect), rolls=_array(roll), steps=_array(having(step=text)))
    views = {"type": "object", "additionalProperties": _ref("result")}
    result["properties"] |= {"explanation": text, "reasons": _array(reason), "question": question}
    result["properties"] |= {"value": {}, "views": views}
    pieces = {"type": "object", "additionalProperties": having(kind=text)}
    return {"result": result, "view": having(pieces=pieces, clock=_ref("moment"), winners=winners)}


def _schema(game: type[_Saving]) -> _Plain:
    text, whole = {"type": "string"}, {"type": ["integer", "string"], "pattern": "^-?[0-9]+$"}
    cycles: _Plain = {
        part: {"enum": list(names)} for part, names in (("side", game._SIDES), ("phase", game._PHASES)) if names
    }
    kinds = [_object_of(kind._fields.values(), kind=name) for name, kind in game._KINDS.items()]
    change = {"operation": text, "operand": {}, "rule": text, "until": _ref("moment"), "together": {"type": "boolean"}}
    changes = _array(_object(change, ("operation", "operand")))
    timer = {"attribute": text, "permanent": {}, "changes": changes}
    sorts = [_object_of(sort._fields.values()) for sort in getattr(game, "_SORTS", ())]
    ends = _array({"anyOf": [_ref("moment"), {"type": "null"}]})
    limit = {"action": text, "limit": whole, "for": {"type": ["string", "null"]}, "until": ends}
    keys: _Plain = {
        "$schema": text,
        "format": {"enum": list(_FORMATS)},
        "ruleset": _object({"title": {"const": game._RULESET["title"]}, "fingerprint": text}),
        "pieces": {"type": "object", "additionalProperties": {"anyOf": kinds} if kinds else False},
        "order": _array(text) | {"uniqueItems": True},
        "clock": _ref("moment"),
        "map": {"enum": list(getattr(game, "_MAPS", ()))},
        "cleared": _array(text),
        "places": {"type": "object", "additionalProperties": {"anyOf": sorts}},
        "place": text,
        "timers": _array(_of_one(_object(timer | {"piece": text, "place": text}, timer))),
        "limits": _array(_object(limit, limit)),
        "profiles": {"type": "object", "additionalProperties": {"type": "object"}},
        "created": {"type": "object", "additionalProperties": whole},
        "winners": {"type": ["array", "null"], "items": text},
        "scenario": {"enum": [*getattr(game, "_SCENARIOS", ()), None]},
        "sequence": _object({"first": _array(text), "last action": _ref("moment")}),
        "action": {"enum": list(game._ACTIONS)},
        "dice": _array({"type": ["integer", "string"]}),
        "answers": _array({}),
        "views": _array(text),
        "piece": text,
        "viewer": text,
        "attributes": {"type": "object"},
        "game": _ref("game"),
        "log": _ref("log"),
        "seed": whole,
        "history": {"type": "boolean"},
    }
    requests = []
    for call, (needed, optional) in _CALLS.items():
        fixed = {"call": {"const": call}} if call else {}
        own = fixed | {key: _ref(key) if key == "pieces" else keys.get(key) for key in (*needed, *optional)}
        own |= {key: {"anyOf": [own[key], {"type": "null"}]} for key in optional if own[key]}
        if "args" not in optional:
            request = _object(own, (*fixed, *needed))
            requests.append(_of_one(request) if call == "edit" else request)
            continue
        for name in game._VALUES if call == "read" else game._ACTIONS:
            args = _object_of(game._SIGNATURES[name].fields)
            required = (*fixed, *needed, *(["args"] if args["required"] else []))
            requests.append(_object(own | {needed[0]: {"const": name}, "args": args}, required))
    saved = {key: keys[key] for key in ("$schema", "format", "ruleset", "order", "clock", *game._SAVED)}
    saved |= {key: keys[key] for key in ("map", "cleared") if "places" in saved}
    saved |= {"limit names": {"type": "object", "additionalProperties": _array(text)}} if "limits" in saved else {}
    saved |= {"started": {"type": "boolean"}} if "scenario" in saved else {}
    if "sequence" in saved:
        cycles |= {"occurrence": {"type": "integer"}, "goes": _array({"type": "integer"})}
    log = {"start": _ref("game"), "requests": _array(_ref("request")), "end": _ref("game")}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": game._RULESET["title"],
        "anyOf": [_ref("game"), _ref("request"), _ref("log")],
        "$defs": {
            "game": _object(saved | {"pieces": _ref("pieces"), "dice": _object({"seed": whole, "rolled": whole})}),
            "request": {"anyOf": requests},
            "log": _object({"$schema": text, "format": keys["format"], **log}, ("start", "requests")),
            **_replies(keys["winners"]),
            "pieces": keys["pieces"],
            "moment": _object({"turn": {"type": "integer", "minimum": 1}, **cycles}),
        },
    }
