"""A language and compiler for tabletop wargame rules."""
