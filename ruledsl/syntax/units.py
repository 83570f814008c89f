"""The units that need no declaration, and the sizes of those of length."""

from fractions import Fraction

# Each spelling, with the unit that it stands for.
LENGTH_UNITS = {
    **dict.fromkeys(("″", "in", "inch", "inches"), "in"),
    **dict.fromkeys(("cm", "centimetre", "centimetres", "centimeter", "centimeters"), "cm"),
    **dict.fromkeys(("mm", "millimetre", "millimetres", "millimeter", "millimeters"), "mm"),
}
MILLIMETRES_IN = {"in": Fraction(254, 10), "cm": Fraction(10), "mm": Fraction(1)}
DEGREES = ("°", "degree", "degrees")
BUILT_IN_UNITS = (*LENGTH_UNITS, *DEGREES, "%", "hex", "hexes")
