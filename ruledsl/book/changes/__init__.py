"""Shows what a ruleset changes from an earlier one: as `marks` in its book, or as a separate `sheet`.

The English texts are always the ones compared. A translation is marked at the sentences in the same positions.
"""
