"""Writes an amount in names and signs, in any language.

    2 * terrain cost(unit, destination)        2 × terrain cost
    lowest(target's models' armour) + 1        lowest armour (target's models) + 1

Only names that the book needs too are used, so a translation of the book is one of the sheet. That leaves out the names
of arguments and of rolls, except in English. What cannot be put this way raises `Unsaid`, and the sheet then points to
the rule.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

from attrs import evolve, field, frozen

from ruledsl.book.reference.naming import Book
from ruledsl.book.reference.pointers import MORE, title
from ruledsl.english import possessive
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.model.ruleset import Event, Value
from ruledsl.model.walk import find
from ruledsl.prose import attributes, piles, profiles, terse
from ruledsl.prose.printed import way_costing
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Numeral, Phrase, join_phrases, plain
from ruledsl.prose.voice import ENGLISH

SIGNS = {"is": "=", "is not": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥", "+": "+", "-": "−", "*": "×", "/": "÷"}


class Unsaid(Exception):
    """There is no short way to put this."""


def attempt(words: Callable[[], Phrase], longest: int = 80) -> Phrase:
    """What `words` gives, or nothing if that fails or has more than so many letters."""
    try:
        found = words()
    except Unsaid:
        return ()
    return found if len(plain(found)) <= longest else ()


@frozen
class Terms:
    """What a row is about. The `actor` goes without saying, and `dice` has what each named roll stands for.

    `roles` has the words for the two spaces of a step. The dice that were just `counted` are "that many"."""

    scope: Book
    variables: tuple[ex.Variable, ...] = ()
    actor: str | None = None
    roles: Mapping[str, Phrase] = field(factory=dict)
    dice: Mapping[str, ex.Expression] = field(factory=dict)
    counted: ex.CountDice | None = None

    @classmethod
    def of(cls, scope: Book, declared: Event | Value) -> Terms:
        variables = tuple(each.variable for each in declared.parameters)
        roles: dict[str, Phrase] = {}
        if declared.is_way if isinstance(declared, Event) else way_costing(declared, scope.ruleset):
            here, next = (each.name for each in variables[-2:])
            roles = {here: scope.voice.stock("sheet from", "from"), next: scope.voice.stock("sheet into", "into")}
        return cls(scope, variables, variables[0].name if variables else None, roles)

    def about(self, variable: ex.Variable) -> Terms:
        """With a further variable, which now goes without saying."""
        return evolve(self, variables=(*self.variables, variable), actor=variable.name)

    def meant(self, node: ex.Expression) -> ex.Expression:
        """`node` unwrapped, or its formula if the book gives that in place of its name."""
        node, spelling = unwrapped(node), self.scope.carrying.spelling
        is_spelled = isinstance(node, ex.Consult) and node.name in spelling.meanings
        return unwrapped(spelling.spelled(node)) if is_spelled else node

    def has_rival(self, variable: ex.Variable) -> bool:
        """Whether what is said of it could be taken for another."""
        kinds, own = self.scope.ruleset.kinds, ty.single(variable.type)
        others = (ty.single(each.type) for each in self.variables if each.name != variable.name)
        return any(each == own or kinds.overlap(ty.kinds_in(each), ty.kinds_in(own)) for each in others)

    def is_optional(self, variable: ex.Variable) -> bool:
        """What is said of such an argument holds only if it is given, which a few words cannot show."""
        return any(each.name == variable.name and isinstance(each.type, ty.Maybe) for each in self.variables)

    def role(self, variable: ex.Variable) -> Phrase:
        name = variable.noun or variable.name
        if variable.name in self.roles or self.is_optional(variable):
            raise Unsaid
        if name in self.scope.ruleset.kinds.by_name:
            return (kind_name(self.scope, name),)
        if self.scope.voice is not ENGLISH or name == "this":
            raise Unsaid
        if not isinstance(ty.present(variable.type), ty.Site | ty.Point):
            return (name,)
        return (self.scope.thing(variable).role if self.has_rival(variable) else self.scope.kind_noun(variable.type),)

    def owner(self, node: ex.Expression) -> Phrase:
        """The words for the piece or place that something is said of. There are none where that is plain."""
        match node := unwrapped(node):
            case ex.Variable() if node.name == self.actor:
                return ()
            case ex.Variable() if node.name in self.roles:
                return self.roles[node.name]
            case ex.Variable() if not (self.has_rival(node) or self.is_optional(node)):
                return attempt(lambda: self.role(node))
            case ex.Read() if attributes.is_place(node.attribute):
                return self.owner(node.subject)
            case ex.Apply(function="edge"):
                return ()
            case ex.Apply(function="end of route"):
                return self.scope.voice.stock("sheet route end", "destination")
        return amount(self, node)

    def owned(self, owner: ex.Expression, name: str) -> Phrase:
        if not (words := self.owner(owner)):
            return (name,)
        return (f"{possessive(plain(words))} {name}",) if self.scope.voice is ENGLISH else self.aside((name,), words)

    def aside(self, text: Phrase, detail: Phrase) -> Phrase:
        return self.scope.voice.stock("bracketed", "{text} ({detail})", text=text, detail=detail) if detail else text


def amount(terms: Terms, node: ex.Expression) -> Phrase:
    scope = terms.scope
    if fixed := fold(node, scope.ruleset.values):
        return terse.constant(scope, fixed)
    match node := terms.meant(node):
        case ex.Variable():
            if node.name in terms.dice:
                return amount(terms, terms.dice[node.name])
            if node.name in (each.name for each in terms.variables):  # the book may have no word for a step's result
                return terms.role(node)
        case ex.Read() if not piles.is_order(node.attribute):
            return terms.owned(node.subject, scope.voice.name(node.attribute.name))
        case ex.ByKind():
            variable, reading = node.readings[0]
            return terms.owned(node.subject, plain(amount(terms.about(variable), reading)))
        case ex.Collect() if isinstance(unwrapped(node.item), ex.Read | ex.Consult):
            return terms.aside(amount(terms.about(node.variable), node.item), amount(terms, node.source))
        case ex.Consult():
            return _consulted(terms, node)
        case ex.Arithmetic():
            return _arithmetic(terms, node)
        case ex.Round():
            return *operand(terms, node.subject), ", ", *rounding(terms, node.direction, node.step)
        case ex.Apply():
            return _applied(terms, node)
        case ex.Roll() | ex.Handle():
            return _dice(terms, node)
        case ex.CountDice() if node == terms.counted:
            return scope.voice.stock("sheet that many", "that many")
    raise Unsaid


def operand(terms: Terms, node: ex.Expression, *, loosest: str = "*/") -> Phrase:
    """In brackets, unless it is a single thing or its operator is among `loosest`."""
    words, inner = amount(terms, node), terms.meant(node)
    inner = unwrapped(terms.dice.get(inner.name, inner)) if isinstance(inner, ex.Variable) else inner
    is_loose = inner.operator not in loosest if isinstance(inner, ex.Arithmetic) else isinstance(inner, ex.Round)
    return ("(", *words, ")") if is_loose and not fold(node, terms.scope.ruleset.values) else words


def signed(terms: Terms, operator: str, node: ex.Expression) -> Phrase:
    """`+1`, `−cover` or `×2`"""
    fixed = fold(node, terms.scope.ruleset.values)
    if operator in "+-" and fixed and (number := number_of(fixed) or 0) < 0:
        return signed(terms, "-" if operator == "+" else "+", ex.Constant(fixed.type, -number))
    match unwrapped(node):
        case ex.Arithmetic(left=ex.Constant(value=0), operator="-", right=negated) if operator == "+":
            return signed(terms, "-", negated)
    return SIGNS[operator], *([] if fixed else ["\xa0"]), *operand(terms, node)


def rounding(terms: Terms, direction: str, step: ex.Expression) -> Phrase:
    voice = terms.scope.voice
    if direction == "up":
        words = voice.stock("sheet round up", "round up")
    elif direction == "down":
        words = voice.stock("sheet round down", "round down")
    else:
        words = voice.stock("sheet round", "round to nearest")
    return words if number_of(step) == 1 else terms.aside(words, amount(terms, step))


def kind_name(scope: Book, name: str) -> str:
    """A translation has no name for a kind that the book does not introduce."""
    kind = scope.ruleset.kinds[name]
    if not (scope.voice is ENGLISH or kind.parent or kind.attributes):
        raise Unsaid
    return scope.voice.name(name, "title" if name in scope.ruleset.tracks else "term")


def consulted_name(scope: Book, name: str) -> str:
    value = scope.ruleset.values.get(name)
    if name in scope.shared.columns:
        return scope.voice.name(scope.shared.columns[name].name)
    if value and profiles.rolled_column(scope.ruleset, value):
        return scope.voice.name(value.own_name)
    if scope.prints(name) and not (name in scope.ruleset.tables and " listed " in name):
        return title(scope, name)
    match value.notes.says if value and name in scope.numbers else None:
        case (str(words),):
            return words if scope.voice is ENGLISH else title(scope, name)
    raise Unsaid


def constants(terms: Terms, arguments: Iterable[ex.Expression]) -> Phrase:
    """The arguments that tell one use of a value from another, such as the `red` of `score(red)`."""
    fixed = (each for each in map(unwrapped, arguments) if isinstance(each, ex.Constant))
    return join_phrases([terse.constant(terms.scope, each) for each in fixed], ", ")


def ends(node: ex.Expression) -> list[str]:
    """The variables between which a distance or a gap is measured, if `node` is one and each end has just one."""
    node = unwrapped(node)
    if not (isinstance(node, ex.Apply) and node.function in ("distance", "gap")):
        return []
    names = [{each.name for each in find(end, ex.Variable)} for end in node.arguments]
    is_direct = all(len(each) == 1 for each in names) and not find(node.arguments, ex.Consult)
    is_direct &= all(isinstance(unwrapped(each.subject), ex.Variable) for each in find(node.arguments, ex.Read))
    return [name for each in names for name in each] if is_direct else []


def _consulted(terms: Terms, node: ex.Consult) -> Phrase:
    name, given = consulted_name(terms.scope, node.name), [unwrapped(each) for each in node.arguments]
    if any(isinstance(each, ex.Arithmetic) or find(each, ex.Roll) for each in given) or any(node.shifts):
        return name, MORE
    is_owned = given and (isinstance(given[0], ex.Variable) or ty.kinds_in(given[0].type))
    if is_owned and not given[1:] and not isinstance(ty.present(given[0].type), ty.Number):
        return terms.owned(given[0], name)
    # With several arguments, one that is not the actor's is named if it could be taken for that.
    first = given[0] if given else None
    if isinstance(first, ex.Variable) and first.name != terms.actor and terms.has_rival(first):
        return terms.aside(terms.owned(first, name), constants(terms, given))
    return terms.aside((name,), constants(terms, given))


def _arithmetic(terms: Terms, node: ex.Arithmetic) -> Phrase:
    if node.operator == "-" and number_of(node.left) == 0:
        return signed(terms, "-", node.right)
    if node.operator == "*" and isinstance(unit := node.right, ex.Constant) and _is_one_length(terms, unit):
        return *operand(terms, node.left, loosest=""), plain(amount(terms, unit)).removeprefix("1")
    is_sum = node.operator in "+-"
    left = operand(terms, node.left, loosest="+-*/" if is_sum else "*/")
    right = operand(terms, node.right, loosest={"+": "+-*/", "/": ""}.get(node.operator, "*/"))
    return *left, f" {SIGNS[node.operator]}\xa0", *right


def _is_one_length(terms: Terms, node: ex.Constant) -> bool:
    """Whether it is printed as 1″ or the like, so that `d6 × 1″` can be `d6″`."""
    is_length = isinstance(node.type, ty.Number) and node.type.unit == ty.LENGTH
    return is_length and bool(re.fullmatch(r"1\s?[^\d\s.,]+", plain(amount(terms, node))))


def _applied(terms: Terms, node: ex.Apply) -> Phrase:
    voice = terms.scope.voice
    if between := ends(node):
        # It must be plain between what: no third argument can have a place.
        if set(between) != {each.name for each in terms.variables if can_be_measured_to(each)}:
            raise Unsaid
        return voice.stock("sheet gap", "gap") if node.function == "gap" else voice.stock("sheet apart", "distance")
    if node.function == "turn number":
        return voice.stock("sheet turn number", "turn")
    if node.function == "active side":
        return voice.stock("sheet active side", "active side")
    if node.function not in ("total", "highest", "lowest", "count"):
        raise Unsaid
    items = join_phrases([amount(terms, each) for each in node.arguments], ", ")
    if node.function == "total" and isinstance(ty.present(node.arguments[0].type), ty.Pool):
        return items
    if node.function == "count":
        return voice.stock("sheet count", "number of {items}", items=items)
    if node.function == "total":
        return voice.stock("sheet total", "total {items}", items=items)
    items = ("(", *items, ")") if node.arguments[1:] else items
    if node.function == "highest":
        return voice.stock("sheet highest", "highest {items}", items=items)
    return voice.stock("sheet lowest", "lowest {items}", items=items)


def can_be_measured_to(variable: ex.Variable) -> bool:
    return isinstance(ty.single(variable.type), ty.Piece | ty.Point | ty.Space)


def _dice(terms: Terms, node: ex.Roll | ex.Handle) -> Phrase:
    voice = terms.scope.voice
    if isinstance(node, ex.Handle):
        pool = amount(terms, node.pool)
        if node.handling == "modify" and node.operand:
            change = signed(terms, "+", node.operand)
            return terms.aside(pool, voice.stock("sheet each die", "each {change}", change=change))
        if node.handling == "keep" and node.operand and node.selector in ("highest", "lowest"):
            kept = amount(terms, node.operand)
            if node.selector == "highest":
                return terms.aside(pool, voice.stock("sheet keep highest", "keep highest {count}", count=kept))
            return terms.aside(pool, voice.stock("sheet keep lowest", "keep lowest {count}", count=kept))
        return *pool, MORE
    name, fixed = node.die.name, number_of(fold(node.count, terms.scope.ruleset.values)) if node.count else 1
    is_numbered = name[0] == "d" and name[1:].isdecimal()
    if is_numbered and fixed is not None:
        return (voice.amount(Numeral(f"{fixed if fixed != 1 else ''}{name}", str(fixed), name)),)
    die = (voice.amount(Numeral(name, "1", name)),) if is_numbered else (voice.name(name, "title"),)
    count = node.count
    if not count or fixed == 1:
        return die
    if isinstance(counted := unwrapped(count), ex.CountDice):
        return *amount(evolve(terms, counted=counted), counted), "\xa0", *die
    if not (many := attempt(lambda: amount(terms, count))):
        return voice.stock("sheet some dice", "a number of {dice}", dice=die)
    return *(many if fixed else ("(", *many, ")")), "\xa0", *die
