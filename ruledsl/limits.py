"""How much a ruleset may hold. Each limit keeps some pass within its stack, memory or time; docs/limits.md lists them.

Those of play are in `runtime`, since they are copied into each resolver.
"""

# Files
FILE_BYTES = 1_000_000
TRANSLATION_BYTES = 4_000_000
SAVED_GAME_BYTES = 200_000_000
FILES = 200
FILE_DEPTH = 16
PICTURE_BYTES = 20_000_000
PIXELS = 40_000_000
ERRORS = 100

# Lines
INDENTS = 12
LINE_WORDS = 600
NESTING = 60
NAME_LETTERS = 200
TEXT_LETTERS = 10_000
DIGITS = 30
WORKED_OUT_DIGITS = 300

# Declarations that build on each other
CHAIN = 30
BRANCHES = 100
DEPTH = 120
USES = 10_000
RIVALS = 500
PAIRS = 5_000

# What rules name
SIDES = 1_000
DICE = 10_000
ROUNDS = 10_000
GRID = 99
CORNERS = 100
CHOICES = 1_000
TIMES = 1_000
ODDS_ROWS = 200
EXAMPLE_STEPS = 20_000_000
ODDS_STEPS = 100_000_000
