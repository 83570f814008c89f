"""A language and compiler for tabletop wargame rules.

The names in `__all__` and in `ruledsl.strategies` are the whole public interface. Every other module is private.
"""

from ruledsl.api import CompileError, Diagnostic, Odds, Place, Rules, compile_file, compile_text

__all__ = ["CompileError", "Diagnostic", "Odds", "Place", "Rules", "compile_file", "compile_text"]
