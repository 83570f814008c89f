"""Turns the model into the intermediate form. `ir/program.py` puts the parts together."""
