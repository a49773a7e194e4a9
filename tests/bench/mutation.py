"""Measures what a mutant costs beside its build and tests alone.

Usage: mutation.py BUILD_FOLDER [script] [compiled] [slow]

Alone means `tspec run -j 1` with the mutant patched in, once for each mutant. The figure for
`tspec mutate run -j 1` is the whole run, with its copies, clean runs and repeats.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measuring import report

LIMITS = range(10, 110, 10)
ROUNDS = 3


def suite(command: str) -> str:
    """Only every other limit is tested at its boundary, so some mutants survive."""
    values = [limit + offset for limit in LIMITS[::2] for offset in (0, 1)]
    return "".join(
        f"NAME {value}\nRUN {command} {value}\n"
        f"EXPECT_OUTPUT {next(limit for limit in LIMITS if value <= limit)}\n\n"
        for value in values
    )


def script() -> dict[str, str]:
    lines = [f'if [ "$1" -le {limit} ]; then echo {limit}; exit 0; fi\n' for limit in LIMITS]
    return {"a.sh": "".join(lines), "a.tspec": suite("sh {{ROOT}}/a.sh")}


def compiled() -> dict[str, str]:
    lines = "".join(f'  if (n <= {limit}) return puts("{limit}") == EOF;\n' for limit in LIMITS)
    head = "#include <stdio.h>\n#include <stdlib.h>\nint main(int, char** words) {\n"
    return {
        "a.c": f"{head}  int n = atoi(words[1]);\n{lines}}}\n",
        "a.tspec": "SUITE\nBUILD cc -o a a.c\n\n" + suite("{{ROOT}}/a"),
    }


def slow() -> dict[str, str]:
    """The worst case: with one test, stopping at the first failure saves nothing."""
    values = [limit + offset for limit in LIMITS for offset in (0, 1)]
    answers = " ".join(str(limit) for n in values for limit in LIMITS if 0 <= limit - n < 10)
    loop = f"for n in {' '.join(map(str, values))}; do sh $A $n || echo failed; done | xargs"
    work = "A={{ROOT}}/a.sh; head -c 20000000 /dev/zero | sha256sum >/dev/null"
    return script() | {"a.tspec": f"NAME all\nRUN {work}; {loop}\nEXPECT_OUTPUT {answers}\n"}


def cost_of(command: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, used = time.perf_counter(), cpu()
    if subprocess.run(command, capture_output=True).returncode > 1:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start, cpu() - used


def alone(command: list[str], source: Path, mutants: list[str]) -> tuple[float, float]:
    original = source.read_text()
    costs = []
    for text in mutants:
        source.write_text(text)
        costs.append(cost_of(command))
    source.write_text(original)
    return sum(cost[0] for cost in costs), sum(cost[1] for cost in costs)


def mutants_of(tspec: str, source: Path) -> list[str]:
    listed = subprocess.run([tspec, "mutate", "results", "--json"], capture_output=True).stdout
    texts = []
    for mutant in json.loads(listed)["files"][source.name]["mutants"]:
        lines = source.read_text().splitlines(keepends=True)
        start, end = (
            len("".join(lines[:place["line"] - 1])) + place["column"] - 1
            for place in (mutant["location"]["start"], mutant["location"]["end"]))
        text = "".join(lines)
        texts.append(text[:start] + mutant["replacement"] + text[end:])
    return texts


def measure(tspec: str, name: str, files: dict[str, str]) -> None:
    for path, text in files.items():
        Path(path).write_text(text)
    source = Path(next(iter(files)))
    mutate = [tspec, "mutate", "run", source.name, "-j", "1", "--fresh"]
    run = [tspec, "run", "-j", "1", "--no-history"]
    hasty = [*run, "--fail-fast"]
    cost_of(mutate)
    mutants = mutants_of(tspec, source)
    rounds = [
        (cost_of(mutate), alone(run, source, mutants), alone(hasty, source, mutants))
        for _ in range(ROUNDS)
    ]
    for index, clock in enumerate(["clock", "CPU"]):
        ours, whole, first = (
            1000 * statistics.median(costs[side][index] for costs in rounds) / len(mutants)
            for side in range(3))
        figure = f"{ours:.0f} ms, {ours / whole:.2f} x; {ours / first:.2f} x --fail-fast"
        report(f"{name}, {len(mutants)} mutants, {clock}", figure, "1.2 x", ours <= 1.2 * whole)


def main() -> None:
    cases: dict[str, Callable[[], dict[str, str]]] = {
        case.__name__: case for case in (script, compiled, slow)}
    tspec = str(Path(sys.argv[1]).resolve() / "tspec")
    for name in sys.argv[2:] or cases:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
            os.chdir(folder)
            os.environ["XDG_CACHE_HOME"] = cache
            measure(tspec, name, cases[name]())


if __name__ == "__main__":
    main()
