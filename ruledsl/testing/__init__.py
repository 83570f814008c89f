"""Runs examples and properties against the generated resolver."""
