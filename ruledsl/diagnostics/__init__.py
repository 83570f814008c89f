"""Places in the source, and what the compiler has to say about them."""

from ruledsl.diagnostics.records import (
    AlreadyReported,
    Diagnostic,
    Label,
    Problem,
    Report,
    Source,
    Span,
    suggestion,
)

__all__ = ["AlreadyReported", "Diagnostic", "Label", "Problem", "Report", "Source", "Span", "suggestion"]
