"""Finds contradictions in rules with z3, without playing. `findings.py` is the entry point."""
