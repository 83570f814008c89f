"""Computes the distributions of what rules read from dice. This is the only package that imports icepool."""
