"""Reads the columns of a `profile`, by their names (`gun's range`) or by their states (`gun is heavy`)."""

from __future__ import annotations

from ruledsl.checker import dice
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import member_of
from ruledsl.diagnostics import AlreadyReported, Problem, suggestion
from ruledsl.english import quoted, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.profiles import column_name
from ruledsl.syntax.terms import Name, name_key


def profile_of(scope: Scope, type: ty.Type) -> ty.Enumeration | None:
    inner = ty.present(type)
    return inner if isinstance(inner, ty.Enumeration) and inner.name in scope.symbols.columns else None


def read(scope: Scope, row: ex.Expression, name: Name) -> ex.Expression | None:
    symbols, profile = scope.symbols, profile_of(scope, row.type)
    if not profile or not (column := symbols.columns[profile.name].get(name.key)):
        return None
    if isinstance(column, str):
        value = symbols.resolve(column_name(profile.name, column), name.span, symbols.values)
        use = ex.Consult(ty.unless_absent(value.type, row.type), "value", value.name, (row,))
    else:
        table = symbols.resolve(column_name(profile.name, column.name), name.span, symbols.tables)
        use = ex.Consult(ty.unless_absent(table.type, row.type), "table", table.name, (row,), (None,))
    return dice.permitted(scope, use, name.span)


def state(scope: Scope, row: ex.Expression, name: Name) -> ex.Expression | None:
    """None also for the name of a row, which is compared as any member is."""
    profile = profile_of(scope, row.type)
    if not profile or member_of(profile, name):
        return None
    columns = scope.symbols.columns[profile.name]
    if (own := columns.get(name.key)) and (isinstance(own, str) or own.trait_of or own.type == ty.YES_NO):
        found = read(scope, row, name)
        assert found
        if isinstance(own, ex.Attribute) and own.trait_of:
            return above_zero(found)
        return found if found.type == ty.YES_NO else None
    holders = [
        (each.name, ex.Constant(among, member))
        for each in columns.values()
        if isinstance(each, ex.Attribute) and isinstance(among := ty.single(each.type), ty.Enumeration)
        if (member := member_of(among, name))
    ]
    if holders[1:]:
        message = f"`{name.text}` could be about {quoted((column_name(profile.name, e) for e, _ in holders), 'or')}."
        raise Problem("two-readings", message, name.span, "Name the column.")
    if not holders or not (found := read(scope, row, Name(name.span, holders[0][0]))):
        return None
    if isinstance(found.type, ty.Several):
        return ex.Contains(ty.YES_NO, found, holders[0][1])
    return ex.Compare(ty.YES_NO, found, "is", holders[0][1])


def above_zero(number: ex.Expression) -> ex.Expression:
    """The test for a trait that has a number."""
    return ex.Compare(ty.YES_NO, number, ">", ex.Constant(ty.WHOLE, 0))


def holder_of_trait(scope: Scope, traits: ex.Expression, name: Name) -> ex.Expression | None:
    """The piece or row whose `traits` these are, if `name` is one of them that has a number."""
    match traits:
        case ex.Read(subject=holder, attribute=held):
            kinds = scope.symbols.kinds.under((held.owner,))
            numbers = [each for kind in kinds for each in kind.attributes if each.trait_of == held.name]
        case ex.Consult(source="table", arguments=(holder,)) if profile := profile_of(scope, holder.type):
            own = (each for each in scope.symbols.columns[profile.name].values() if isinstance(each, ex.Attribute))
            numbers = [each for each in own if column_name(profile.name, each.trait_of or "") == traits.name]
        case _:
            return None
    return holder if any(name_key(each.name) == name.key for each in numbers) else None


def refuse_numbered_trait(scope: Scope, name: Name) -> None:
    """For a name that stands among the members of a set, and is none."""
    if any(
        each.trait_of and name_key(each.name) == name.key for kind in scope.symbols.kinds for each in kind.attributes
    ):
        hint = f"Give it by itself, as in `with {name.text} = 2` or `ship's {name.text} = 2`."
        raise Problem("bad-trait", f"`{name.text}` has a number, so it is kept apart from the set.", name.span, hint)


def missing(scope: Scope, profile: ty.Enumeration, name: Name) -> Exception:
    if name.key in scope.symbols.broken:
        return AlreadyReported()
    names = [each if isinstance(each, str) else each.name for each in scope.symbols.columns[profile.name].values()]
    subject = with_article(profile.name)
    message = f"{subject[0].upper()}{subject[1:]} has no `{name.text}`."
    advice = f"It has {quoted(names[:12])}." if names else "Declare it under the `profile` line."
    return Problem("unknown-attribute", message, name.span, suggestion(name.text, names, advice))
