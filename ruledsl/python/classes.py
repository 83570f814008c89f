"""A class for each kind."""

from __future__ import annotations

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind
from ruledsl.python.context import Context
from ruledsl.python.frames import method
from ruledsl.python.layout import wrap
from ruledsl.python.naming import docstring, string, tuple_of


def kind_class(context: Context, kind: Kind) -> str:
    kinds = context.ruleset.kinds
    base = context.classes[kind.parent] if kind.parent else "Piece"
    inherited = kinds[kind.parent].attributes if kind.parent else ()
    needs = {each.name: each.default is None for each in inherited}
    own = [each for each in kind.attributes if each not in inherited or needs[each.name] != (each.default is None)]
    doc = f"Any {kind.name}. Only the kinds under it have pieces." if kind.abstract else f"{with_article(kind.name)}."
    lines = [f"kind = {string(kind.name)}"]
    lines += [
        f"{context.slots[each.name]}: {_annotation(context, each.type)}" for each in own if each.name not in needs
    ]
    lines.append(f"_lineage: ClassVar[tuple[str, ...]] = {tuple_of(map(string, kinds.lineage(kind.name)))}")
    if own:
        lines.append(
            f"_fields = _attributes({', '.join([f'{base}._fields', *(_field(context, each) for each in own)])})"
        )
    body = [*(f"    {line}" for line in docstring(doc[0].upper() + doc[1:], 4)), ""]
    body += [part for line in lines for part in wrap(f"    {line}")]
    if not kind.abstract:
        body += ["", _constructor(context, kind)]
    return "\n".join([f"class {context.classes[kind.name]}({base}):", *body])


def _annotation(context: Context, type: ty.Type) -> str:
    return f"tuple[{context.annotation(type.item)}, ...]" if isinstance(type, ty.Several) else context.annotation(type)


def _field(context: Context, attribute: ex.Attribute) -> str:
    words = tuple_of(map(string, context.phrases.changes[attribute.owner, attribute.name]))
    slot, shape = string(context.slots[attribute.name]), context.shape(attribute.type)
    return f"_Field({string(attribute.name)}, {slot}, {shape}, {attribute.default is None}, {words})"


def _constructor(context: Context, kind: Kind) -> str:
    """`from_dict` reads the defaults from this signature too."""
    slots = [context.slots[each.name] for each in kind.attributes]
    parameters = [
        f"{slot}: {context.input_annotation(each.type)}"
        + (f" = {context.literal(each.default.value)}" if each.default else "")
        for slot, each in zip(slots, kind.attributes, strict=True)
    ]
    call = ", ".join(["self", "id", *(f"{slot}={slot}" for slot in slots)])
    return method(
        "__init__", ["id: str", *(["*", *parameters] if slots else [])], "None", "", [f"Piece.__init__({call})"]
    )
