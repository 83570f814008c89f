"""What a ruleset changes from an earlier one: as `marks` in its book, and as a `sheet` of its own.

The comparison is always of the English. In another language, the sentences that stand where it differs are marked.
"""
