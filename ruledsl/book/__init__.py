"""The rulebook: one document tree, and a writer for each format."""
