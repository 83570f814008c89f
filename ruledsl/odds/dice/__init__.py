"""The chances of what rules read from dice. This is the only package that imports icepool."""
