"""What seats add to plain data, and to its JSON Schema."""

from __future__ import annotations

from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.schema import _array, _object, _ref

# The keys that each call needs, and those that it may have.
_SEAT_CALLS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "options": ((), ()),
    "choose": (("option",), ("value",)),
    "view": ((), ()),
    "undo": ((), ()),
    "news": ((), ("since",)),
}
_OPTION_KEYS = ("text", "step", "action", "args", "argument", "answer", "open", "value")


def _with_seats(schema: _Plain) -> _Plain:
    """As elsewhere, what depends on the position is left open."""
    text, optional, named = {"type": "string"}, {"type": ["string", "null"]}, schema["$defs"]
    step = {"enum": ["action", "part", "member", "back", "answer"]}
    known = {"text": text, "step": step, "action": optional, "args": {"type": "object"}, "argument": optional}
    named["option"] = _object({key: known.get(key, {}) for key in _OPTION_KEYS})
    keys = {"option": _ref("option"), "value": {}, "since": {"type": ["integer", "null"], "minimum": 0}}
    calls = (
        _object({"call": {"const": call}} | {key: keys[key] for key in (*needed, *others)}, ("call", *needed))
        for call, (needed, others) in _SEAT_CALLS.items()
    )
    named["seat"] = {"anyOf": list(calls)}
    attempt = {"player": text, "request": _object({"action": text, "args": {"type": "object"}}, ("action",))}
    inputs = {"answers": _array({}), "dice": _array({"type": ["integer", "string"]})}
    named["game"]["properties"] |= {"held": _object(attempt | inputs, attempt), "finished": _array(text)}
    steps = [
        _object({"call": {"enum": ["try", "hold"]}} | attempt | inputs, ("call", *attempt)),
        _object({"call": {"const": "finish"}, "player": text}, ("call", "player")),
    ]
    named["log"]["properties"]["requests"] = _array({"anyOf": [_ref("request"), *steps]})
    named["view"]["properties"]["question"] = {"type": "object", "properties": {"player": text}, "required": ["player"]}
    return schema
