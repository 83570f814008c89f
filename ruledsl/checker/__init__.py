"""The checker: syntax nodes in, a `Ruleset` out. `ruleset.py` has the order of its passes."""
