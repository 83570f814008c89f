"""Common mistakes about boards, maps, ways and the table. They are tried before the general ones, since a list of
labels such as `0701, 0702` looks like a number with a decimal comma."""

from ruledsl.syntax.advice.matching import Hint

_ANY = ".*"
_TOP = "declaration|stray|track"
_MAP = "map_line"
_NAME = "unknown-name|unknown-attribute|wrong-sort"
_SITE = "hex|square|area|hexside|border"
_LABEL = r"(?:[a-z]{0,3}\d+)"

_HEXES = "`hexes: 0101 to 1410, even columns lower`"
_EDGES = "Give each edge as its two spaces, as in `boom along 0101/0102, 0101/0201`."
_ROUTE = "Write its parts in this order: `route by sailing(ship) from harbour within 6 hexes to north edge`."
_NO_WAY = "This needs a way, such as `way sailing (ship: ship, here: hex, next: hex)`."
_ADJUST = r"To change what a step costs, write `cost of \1 += ...`."
NO_TABLE = 'This needs a table, such as `table: 48" by 36"`. On a board, use `is in`, or `hexes between(a, b)`.'

SYNTACTIC = [
    # The board
    Hint(_TOP, r"^hexes : \d+ ‸(by|x|\*) ", f"Give the top left hex and the bottom right one: {_HEXES}."),
    Hint(_TOP, r"^hexes : .* (even|odd) ‸", "Write `columns lower` for flat tops, or `rows right` for pointed ones."),
    Hint(
        _TOP, r"^(hexsides|borders) ‸: ", "Indent its attributes on the next lines: `features: any of boom, channel`."
    ),
    Hint("stray", r"^(board|grid) : ", f"Name the sort of board: {_HEXES}, `squares: ...` or `areas: ...`."),
    Hint("stray", r"^edges ‸$", "Write `hexsides:` on a board of hexes, or else `borders:`."),
    Hint(_TOP, r"^table : [^']*$", 'Give its width and its depth: `table: 48" by 36"`.'),
    Hint(_TOP, r'^((?:replace |extend )?map) (?!"")', r'Write the title between double quotes: `\1 "Title":`.'),
    Hint(_TOP, r"^(action|event|value) .*[(,] route by .*‸", "Give the route a name first: `route: route by ...`."),
    Hint("attribute", r"^base : ([\d.]+ \S+) ‸$", r"Give its type first: `base: base = \1`."),
    Hint("attribute", r"= ([\d.]+ \S+) ‸(?:by|x) ([\d.]+ \S+) ", r"Put a width and a depth in brackets: `(\1, \2)`."),
    # Maps and the legend
    Hint(_MAP, r"^table ", 'Write `size 36" by 24"`.'),
    Hint(_MAP, r'^(region|zone) ‸""', r"Its name has no quotes: `\1 north bay: ...`."),
    Hint(_MAP, r"^region .* ‸\(", "A region lists spaces. For a shape on a table, write `zone`."),
    Hint(_MAP, rf"^zone [\w ]+ : {_LABEL} ", "A zone is a shape on a table. For a list of spaces, write `region`."),
    Hint(_MAP, r"\b(circle|rectangle) at\b", 'Write a shape as `circle((12", 20"), 2")`, after `zone bay:` or `=`.'),
    Hint(_MAP, rf"^{_LABEL} ‸borders ", "Only areas need this. The grid says which of its spaces are neighbours."),
    Hint(_MAP, rf"^{_LABEL} ‸", "Put the state first, and then its spaces: `reef: 0203, 0204`."),
    Hint(_MAP, r"\b(through|along) ‸: ", r"Leave out the colon after `\1`."),
    Hint(_MAP, rf"\balong .*‸|: .*‸/|\bbetween {_LABEL} and ", _EDGES),
    Hint(_MAP, rf"\bthrough .*‸|\bfrom ‸{_LABEL} to ", "List every space on it: `channel through 0105, 0205, 0306`."),
    Hint(_MAP, r'\bnamed ‸|: .*‸(called )?""', 'Name a space so: `0604 named "Port Royal"`.'),
    Hint(_MAP, r"\b(column|row)s? \w+ ‸- ", r"Write a range with two dots: `\1s 1..3`."),
    Hint(_MAP, r": .*‸(-|\.\.) ", "For a block of spaces, write `to` between its corners: `0303 to 0306`."),
    Hint(_MAP, rf": .*‸(and )?{_LABEL} ", "Put a comma between two spaces."),
    Hint(_MAP, r"\bat ‸", "Put the two numbers in brackets: `North Bay at (2, 3)`."),
    Hint(_MAP, r"\b(adjacent|next to|neighbours|touches|connects)\b", "Write `North Bay borders South Bay`."),
    Hint(_MAP, rf"^[\w ]+? (= )?{_LABEL} (, {_LABEL} )*‸$", "Put a colon before the spaces: `reef: 0203, 0204`."),
    Hint(_MAP, r"^[\w ]+ ‸$", "Start its spaces on the same line: `reef: 0203,`. After a comma, a line goes on."),
    Hint("style", r"^[\w ]+ ‸$", 'Give a colour or a symbol. A `#` starts a comment, so write `reef: "#c00000"`.'),
    Hint("style", r"^[\w ]+ ‸, ", "Give each state a line of its own."),
    # Ways and routes
    Hint("way_line", r"^costs .*‸from ", "Write just the amount. A route's budget comes after `within`."),
    Hint("way_line", r"^costs .*‸(if|unless) ", "Give the usual cost here, and `cost of ... += ... if ...` in a rule."),
    Hint("way_line", r"^cost ", "Write `costs`."),
    Hint("way_line", r"^(forbid|allow|stop) ", "This goes in a rule of its own, under `rule some name:`."),
    Hint("clause", r"^([\w ]+?) costs ", _ADJUST),
    Hint("clause", r"^stop (?!‸)[\w ]+ ‸(if|unless) ", _NO_WAY, "+="),
    Hint(_ANY, r"\broute (?:from|to) ", "Name its way: `some route by sailing from ship to north edge`."),
    Hint(_ANY, r"\broute by .* to ‸(some|every) (\w+) ", r"Write `to a \2`."),
    Hint(_ANY, r"(=|if|unless|and|or|not) route by ", "To ask whether there is one, write `some route by ...`."),
    Hint(_ANY, r"\broute by .*‸(from|within) ", _ROUTE),
    # Lines and shapes
    Hint(_ANY, r"\b(hexes|squares) between (\w+) and (\w+) ", r"Write `\1 between(\2, \3)`."),
    Hint(_ANY, r"\b(crosses|overlaps|inside) ‸some (\w+) ", r"Ask for it first: `some \2 where ... \1 \2`."),
    Hint(_ANY, r"\bdoes ‸not (overlap|cross) ", "Deny the whole test, as in `not (ship overlaps reef)`."),
    Hint(
        _ANY,
        r"\bis within (?!\d)[\w ]+ ‸",
        'Write `is within 3" of` a thing, `is inside` a zone, or `is in` a region.',
        "of",
    ),
    Hint(_ANY, r"\) ‸(crosses|overlaps) |\bis in contact with ‸", NO_TABLE),
    # Examples
    Hint("step", r'^‸map ""', 'Write `given map "Title"`.'),
    Hint("step", r"^given ‸?(\w+) ‸?/ (\w+) 's ", "Write an edge as `hexside(0101, 0102)` or `border(a, b)`."),
    Hint("step", r"^given ‸\d+ ", "Name the attribute and its value, as in `given 0503's ground = reef`."),
]

SEMANTIC = [
    Hint(_NAME, rf"\bof ‸({_SITE})e?s from ", r"Write `\1`, for each of them."),
    Hint(
        _NAME,
        rf"^(?:create|given [\w ]+ :|kind [\w ]+ is an?) ‸({_SITE}) ",
        "The board has all its spaces and edges from the start. A map says what each is like.",
    ),
    Hint("wrong-sort", r"‸(hexside|border) (is|'s) ", r"Say which: `\1(here, next)`."),
    Hint(
        "wrong-type|arguments",
        r"‸(?:(?:hexside|border) \( \w+ / |here / next )",
        "Outside a map, write an edge as `hexside(a, b)` or `border(a, b)`.",
    ),
    Hint(_NAME, r"\bis ‸(?:adjacent|next) to (\w+) ", r"Write `is in neighbours(\1)`."),
    Hint(
        _NAME,
        r": ‸facing ",
        "Write `side facing`, `corner facing` or `side or corner facing`; or on a table, `direction`.",
    ),
    Hint(
        "unknown-name",
        r"facing (=|is) ‸(north|east|south|west)",
        "A direction is in degrees, clockwise from the top of the map: `90°`.",
    ),
    Hint(_NAME, r": ‸route [,)]", "Name its way: `route by sailing`."),
    Hint(_NAME, r": ‸route by ", _NO_WAY),
    Hint(
        _NAME,
        r": route by ‸[\w ]+ to ",
        "The player says where it ends. To limit that, write a rule about `route's end`.",
    ),
    Hint(_NAME, r"\broute by .* to ‸[\w ]+ within ", _ROUTE),
    Hint(_NAME, r"\broute by .* to an? ‸(\w+) ", r"If it is a state of the terrain, write `to a hex that is \1`."),
    Hint(_NAME, r"^follow ‸|\w ‸follows ", "Write `follow route`, with the name of the action's route."),
    Hint(_NAME, r"^‸cost (?!of )", "Write `costs`."),
    Hint(_NAME, r"^‸([\w ]+) 's cost [-+*]?= ", _ADJUST),
    Hint(
        _NAME,
        r"route 's ‸(length|steps|distance) ",
        "Write `route's cost`, or count its steps: `count(route's hexes)`.",
    ),
    Hint(
        "arguments",
        r"^do ‸[\w ]+ \( [\w ]+ (, [a-z]{0,3}\d{2,4} ){2,}\)",
        "Put the spaces of a route in brackets of their own: `do sail(ship, (0202, 0302))`.",
    ),
    Hint(_NAME, r"^given ‸map ", 'Write the title between double quotes: `given map "Title"`.'),
    Hint(_NAME, r"‸(?:the )?line from (\w+) to (\w+) ", r"Write `line(\1, \2)`."),
    Hint(_NAME, r"‸(?:[\w ]+ touches|base contact|touching) ", "Write `a is in contact with b`."),
    Hint(_NAME, r"\bis (not )?‸(inside|in contact with) ", NO_TABLE),
    Hint(_NAME, r"^zone [\w ]+ : ‸within ", 'A zone is a shape, such as `rectangle((0", 0"), (48", 9"))`.'),
    Hint(
        "off-map",
        r"\b(column|row)s? \w+ , ‸\w{1,2} ",
        r"Repeat the word, as in `\1 1, \1 3`, or give a range: `\1s 1..3`.",
    ),
    Hint("off-map", r"\bborders (.* , )?‸[\w ]+ and ", "Put commas between the areas."),
    Hint(
        "off-map",
        r"‸(all|everywhere|otherwise|the rest) $",
        "What most spaces are like is the default of the attribute.",
    ),
    Hint(_NAME, rf"^‸([\w ]+) (\d+) : {_LABEL} ", r"Write `\1 = \2:`."),
]
