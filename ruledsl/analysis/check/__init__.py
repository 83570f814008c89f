"""Finds contradictions in rules with z3, without playing. `findings.py` has the whole procedure."""
