"""Applies variants to their bases, and matches the declarations of two rulesets."""
