"""Generates pictures from the rules. `figures` chooses and labels them; the other modules find data or draw."""
