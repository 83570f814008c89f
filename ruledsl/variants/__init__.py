"""Lays variants over their bases, and matches the declarations of two rulesets."""
