"""Compares two rulesets: their printed rules, and how they play."""
