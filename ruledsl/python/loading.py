"""Runs a generated resolver's source as a module, in memory."""

from __future__ import annotations

import hashlib
import linecache
import sys
from types import ModuleType


def load(source: str) -> ModuleType:
    """The module is named after its text, so that its games can be pickled and its tracebacks show its lines."""
    name = f"ruledsl_resolver_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    if name not in sys.modules:
        filename = f"<{name}>"
        linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
        module = ModuleType(name)
        exec(compile(source, filename, "exec"), vars(module))
        sys.modules[name] = module
    return sys.modules[name]
