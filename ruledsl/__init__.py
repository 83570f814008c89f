"""A language and compiler for tabletop wargame rules.

The names in `__all__` and in `ruledsl.strategies` are the whole public interface. Every other module is private.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruledsl.api import CompileError, Diagnostic, Odds, Place, Rules, compile_file, compile_text
else:

    def __getattr__(name):
        """The command line imports this package too, and should not pay for the interface."""
        if name not in __all__:
            raise AttributeError(f"module 'ruledsl' has no attribute {name!r}")
        from ruledsl import api

        return getattr(api, name)


__all__ = ["CompileError", "Diagnostic", "Odds", "Place", "Rules", "compile_file", "compile_text"]
