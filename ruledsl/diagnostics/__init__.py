"""Source locations, errors and warnings."""

from ruledsl.diagnostics.records import AlreadyReported, Diagnostic, Label, Problem, Report, Source, Span, suggestion

__all__ = ["AlreadyReported", "Diagnostic", "Label", "Problem", "Report", "Source", "Span", "suggestion"]
