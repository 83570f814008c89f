"""The checked ruleset: every name resolved, every expression typed, every precedence worked out."""
