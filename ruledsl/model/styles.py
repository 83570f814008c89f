"""The colours and symbols that a legend can name."""

COLOURS = {
    "black": "#000000",
    "grey": "#8c8c8c",
    "white": "#ffffff",
    "red": "#c0392b",
    "orange": "#e08a2e",
    "yellow": "#e8d44d",
    "sand": "#e6d5a8",
    "brown": "#8a5a2b",
    "olive": "#8a8f3c",
    "green": "#4c9150",
    "blue": "#2f6db5",
    "purple": "#7d4f9e",
}
FOR_SPACES = ("plain", "trees", "buildings", "peaks", "waves", "reeds", "dots", "stripes", "crosses", "star", "flag")
# The first of these run along an edge, and the others across it, from the middle of one space to that of the next.
ALONG_EDGES = ("thick", "wavy", "dashed", "dotted", "toothed")
ACROSS_EDGES = ("track", "double track", "dashed track", "rails", "span")
SYMBOLS = (*FOR_SPACES, *ALONG_EDGES, *ACROSS_EDGES)
LETTERS = 3  # at most, in a sign of the author's own
