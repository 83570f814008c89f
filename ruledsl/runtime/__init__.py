"""The helpers that resolvers are built from, as ordinary source. The linker copies in those that a ruleset needs.

Everything here may use only the standard library, and shares one namespace once linked. A name without a leading
underscore is part of every resolver's public interface.
"""
