"""Numbers the entries of a ruleset, and generates their English sentences."""
