"""Builds the rulebook as one document tree, with a writer for each output format."""
