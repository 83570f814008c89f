"""What each request costs after a keystroke in the longest shipped file, against compiling its ruleset once.

python -m tests.benchmarks.editor_latency
"""

from statistics import median
from time import process_time

from ruledsl.cli.lsp import DISK
from ruledsl.editor.checking import Checker
from ruledsl.editor.completion import completions
from ruledsl.editor.formatter import formatted
from ruledsl.editor.hover import hover
from ruledsl.editor.navigation import definition
from ruledsl.editor.outline import outline
from ruledsl.editor.project import canonical_path, project
from ruledsl.editor.workspace import Buffer, Workspace
from tests.support import ROOT

KEYSTROKES = 15


def main():
    path = str(max((ROOT / "rulebooks").rglob("*.rules"), key=lambda each: each.stat().st_size))
    text, checker = DISK.read(path).text, Checker()
    cursor = text.rindex("\n  do ") + len("\n  do ") + 2
    requests = {
        "errors": lambda within, files: checker.diagnostics(within, files),
        "completion": lambda within, files: completions(within, cursor),
        "definition": lambda within, files: definition(within, cursor, files.load),
        "outline": lambda within, files: outline(within.file),
        "formatting": lambda within, files: formatted(within.file.source, files.load),
        "hover, once checked": lambda within, files: hover(within, cursor, checker, files),
    }
    costs, typed = {}, 0
    for name, request in requests.items():
        samples = []
        for _ in range(KEYSTROKES):
            typed += 1  # a text that has never been seen, so that nothing about it is remembered
            buffer = Buffer(path, path, text[: cursor - 2] + " " * typed + text[cursor - 2 :], DISK)
            files, cursor = Workspace(DISK, {canonical_path(path): buffer}), cursor + typed
            if name.startswith("hover"):
                checker.diagnostics(project(buffer.source, files.load), files)
            start = process_time()
            answer = request(project(buffer.source, files.load), files)
            samples.append(process_time() - start)
            assert answer or name == "errors"
            cursor -= typed
        costs[name] = median(samples)
    print(f"{path}, {text.count(chr(10))} lines; median CPU time")
    for name, cost in costs.items():
        print(f"{name:20} {cost * 1000:5.0f} ms  {cost / costs['errors']:.2f} of a compile")


if __name__ == "__main__":
    main()
