"""Usage: coverage.py BUILD FOLDER...

Prints the share of lines that the tests ran in each of the folders' modules, and fails when all together are under the
goal. A line of a kernel or a header counts once, however often it was compiled.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

GOAL = 90


def measure(build: Path, folders: list[str]) -> tuple[Counter[str], Counter[str]]:
    """The lines run, and all lines, by module."""
    command = [sys.executable, "-m", "gcovr", "--json=-", f"--txt={build}/missed.txt"]
    command += ["--merge-mode-functions=merge-use-line-min", "--gcov-ignore-parse-errors=all"]
    command += [f"--filter={folder}/" for folder in folders] + [f"{build}/obj/{folder}" for folder in folders]
    run: Counter[str] = Counter()
    lines: Counter[str] = Counter()
    for file in json.loads(subprocess.check_output(command))["files"]:
        module = "/".join(Path(file["file"]).parent.parts[:2])
        run[module] += len({line["line_number"] for line in file["lines"] if line["count"]})
        lines[module] += len({line["line_number"] for line in file["lines"]})
    return run, lines


def main(build: str, *folders: str) -> None:
    run, lines = measure(Path(build), [folder.rstrip("/") for folder in folders])
    rows = [(module, run[module], lines[module]) for module in sorted(+lines)] + [("all", run.total(), lines.total())]
    for name, covered, total in rows:
        print(f"{name:20} {covered:6} of {total:6} lines {100 * covered / total:6.1f}%")
    print(f"The lines that no test ran are listed in {build}/missed.txt")
    if 100 * run.total() < GOAL * lines.total():
        sys.exit(f"Coverage is under {GOAL}%.")


if __name__ == "__main__":
    main(*sys.argv[1:])
