"""Turns a checked ruleset into one standalone Python module."""
