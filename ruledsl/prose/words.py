"""Guesses the grammar of an English name from its spelling. A `says` line overrules every guess."""

import re

from ruledsl.english import plural, singular, with_article


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = _set("is are was were can cannot could may must will would should does do did had")
PREPOSITIONS = _set(
    "aboard about above across against along among as at behind below beside between beyond by for from in inside "
    "into near of off on onto out outside over past through to toward towards under using with within without"
)
DETERMINERS = _set("a an the its their his her this that each every some no any one")
ADVERBS = _set("already also always still now just first then")
# Names that need a noun after them: `the other unit`.
MODIFIERS = _set(
    "first second third fourth last next other own new old near far nearer farther nearest left right front rear enemy "
    "friendly hostile allied red blue green black white grey yellow north south east west big small heavy light"
)
INTRANSITIVE = _set(
    "advance aim attack bail board bombard brace cast charge climb close deploy dig disembark dismount dive dodge "
    "embark enter evade exit fall fight fire flee fly halt hide hold jump land leave march mount move pass pivot pull "
    "rally recoil recover regroup reload rest retire retreat roll run sail scout search shoot sprint stand start stop "
    "strike surrender swim turn wait walk wheel withdraw"
)
TRANSITIVE = _set(
    "activate add build buy call change claim declare draw drop end exchange form gain give issue launch lay load lose "
    "make open pay pick place play raise remove repair return reveal score send spend take throw unload use"
)
_PARTICLES = _set("in out up down back off away ahead forward on over")
_MASS = _set(
    "fire cover aim ground damage fatigue fuel ammunition stress heat smoke information contact sight speed course "
    "combat armour terrain infantry cavalry artillery morale strength movement firepower glory "
    "cargo crew powder ammo gold health energy"
)
_PARTICIPLES = _set(
    "been broken shaken hidden taken given seen known shown thrown drawn blown frozen fallen chosen beaten stricken "
    "dug hit lost spent sunk held shot left made built struck stuck caught won done gone run set cut burnt paid sent"
)
_ADJECTIVES = _set(
    "fit intact ready fresh alive dead active idle open empty full hot safe prone steady unsteady real visible "
    "adjacent afloat airborne elite calm weak sound whole free busy able light heavy unhurt healthy"
)
# What a space or an edge has, where anything else is what it is.
_LANDSCAPE = _set(
    "bridge building castle city depot fence ford fort fortress gate harbour hedge minefield port railway river road "
    "rubble smoke stream tower town track trench village wall wire wreck"
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905


def is_participle(word: str) -> bool:
    return word in _PARTICIPLES or word.removeprefix("un") in _PARTICIPLES or bool(re.search(r"\w\w[^e\W]ed$", word))


def is_adjective(name: str) -> bool:
    """Whether `name` reads well after "is"."""
    first = name.split()[0]
    if first in PREPOSITIONS or is_participle(first):
        return first == name or first in PREPOSITIONS or name.split()[1] in PREPOSITIONS | _PARTICLES | {"this", "last"}
    return name in _ADJECTIVES or bool(re.fullmatch(r"\w{3,}(ing|less|able|ible|ous|ful)", name))


def is_attributive(word: str) -> bool:
    """Whether `word` can stand before a noun."""
    return word.isalpha() and word not in (*PREPOSITIONS, "alive", "afloat") and is_adjective(word)


def is_nationality(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]\w+(ish|ench|ese|ian|ican|erman|oman|tch|iet|ied)", name))


def is_finite_verb(word: str) -> bool:
    return word in AUXILIARIES or (word not in PREPOSITIONS | DETERMINERS and _ends_in_s(word))


def _ends_in_s(word: str) -> bool:
    return bool(re.search(r"[^\Wsui]s$", word)) and word[-2:].islower()


def _split_head(name: str) -> tuple[str, str]:
    """`shots left` is `shots` and ` left`."""
    parts = name.split(" ")
    following = [*parts[1:], "this"]
    tails = (
        at
        for at, word in enumerate(parts)
        if at and (word in PREPOSITIONS or (_is_trailing(word) and following[at] in (*PREPOSITIONS, "this", "last")))
    )
    end = next(tails, len(parts))
    return " ".join(parts[:end]), "".join(f" {word}" for word in parts[end:])


def _is_trailing(word: str) -> bool:
    return is_participle(word) or word in ("remaining", "available")


def is_plural(name: str) -> bool:
    head = _split_head(name)[0]
    return _ends_in_s(head) or head.endswith(("men", "dice", "people"))


def is_mass(name: str) -> bool:
    return _split_head(name)[0].split()[-1] in _MASS


def is_store(name: str) -> bool:
    return name.split()[-1] in ("pool", "treasury", "purse", "stock", "supply", "reserve")


def is_counted(name: str) -> bool:
    """Whether a number can stand before it: `2 shots`, `3 fuel`."""
    return is_plural(name) or (
        is_mass(name) and name.split()[-1] not in ("speed", "morale", "armour", "course", "cover")
    )


def so_many(name: str, number: object) -> str:
    return one_of(name) if number == 1 and is_plural(name) else name


def one_of(name: str) -> str:
    """`shots left` gives `shot left`."""
    head, tail = _split_head(name)
    return (head.removesuffix("dice") + "die" if head.endswith("dice") else singular(head)) + tail


def indefinite(noun: str) -> str:
    if noun.startswith("other "):
        return f"an{noun}"
    return noun if is_plural(noun) or is_mass(noun) else with_article(noun)


def base_form(verb: str) -> str:
    """`throws` gives `throw`."""
    if verb in ("is", "are", "has", "does"):
        return {"has": "have", "does": "do"}.get(verb, "be")
    if len(verb) > 4 and verb.endswith("ies"):
        return verb[:-3] + "y"
    return re.sub(r"(?:(?<=ss|sh|ch|zz)|(?<=[xo])|(?<=ocus))es$|(?<!s)s$", "", verb)


def plural_form(verb: str) -> str:
    return {"is": "are", "was": "were"}.get(verb, verb if verb in AUXILIARIES - {"does"} else base_form(verb))


def third_person(verb: str) -> str:
    return "has" if verb == "have" else verb + "es" if verb.endswith("o") else plural(verb)


def as_verb(name: str) -> tuple[str, str] | None:
    """An action's name as a third-person verb and its complement, if the name is clearly a verb phrase."""
    first, _, rest = name.partition(" ")
    third = third_person(first)
    if first in INTRANSITIVE | TRANSITIVE and rest in _PARTICLES | _MASS:
        return third, rest
    if first in INTRANSITIVE and not rest:
        return third, ""
    if first in TRANSITIVE and rest.isalpha() and rest not in PREPOSITIONS and not is_adjective(rest):
        return third, indefinite(rest)
    return None


def is_noun(name: str) -> bool:
    """Whether an event's name can take an article."""
    first, *rest = name.split()
    return not is_participle(name.split()[-1]) and not (rest and (first in TRANSITIVE or rest[-1] in _PARTICLES))


def landscape(name: str) -> str | None:
    """`a wall`, if a yes-or-no attribute of the terrain is named after a thing."""
    if is_adjective(name) or not (name.split()[-1] in _LANDSCAPE or is_plural(name)):
        return None
    return name if name.endswith(("rubble", "wire")) else indefinite(name)


def route_name(way: str) -> str:
    """`supply line` is a route already, and `retreat` gives `retreat route`."""
    return way if re.search(r"\b(line|route|path|trail|chain)\b", way) else f"{way} route"


def ordinal(number: int) -> str:
    if 1 <= number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
