"""The code that all resolvers share, as ordinary source. The linker copies in the modules that a ruleset needs.

Everything here may use only the standard library, and shares one namespace once linked. A name without a leading
underscore is part of every resolver's public interface.
"""
