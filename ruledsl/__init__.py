"""A language and compiler for tabletop wargame rules.

The names in `__all__` and in `ruledsl.strategies` are the whole public interface. Every other module is private.
"""

from typing import TYPE_CHECKING

__all__ = ["CompileError", "Diagnostic", "Odds", "Place", "Rules", "compile_file", "compile_text"]

if TYPE_CHECKING:
    from ruledsl.api import CompileError, Diagnostic, Odds, Place, Rules, compile_file, compile_text
else:

    def __getattr__(name: str) -> object:
        """The API loads the whole compiler, and a command loads only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ruledsl import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
