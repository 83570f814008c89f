"""Exact odds, counted by running the generated resolver. Start at `counting.py`."""
