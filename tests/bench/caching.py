"""Measures what observing costs and what the cache saves: caching.py TSPEC"""

import shutil
import sys
from pathlib import Path

from measuring import interleaved, report, report_ratio
from peers import tspec_suite

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/git-workflows"
# Properties always run, and so does a test that fails most of the time.
REUSABLE = ["-k", "not unchanged and not added"]


def main(tspec: str) -> None:
    selections: dict[str, list[str]] = {"git-workflows": [], "its reusable tests": REUSABLE}
    for name, selection in selections.items():
        cold, warm = (shutil.copytree(EXAMPLE, f"{name} {state}") for state in ("cold", "warm"))
        for copy in (cold, warm):
            Path(copy, "project.tspec").touch()
        run = [tspec, "run", "-j", "2", "--no-history", *selection]
        forget = ["sh", "-c", 'rm -rf "$0/.tspec"; exec "$@"', cold]
        plain, first, again = interleaved(
            9, [*forget, *run, cold], [*forget, *run, "--cache", cold], [*run, "--cache", warm])
        report_ratio(f"{name}, observed: {first:.2f} s", first, f"plain ({plain:.2f} s)", plain,
                     1.25)
        report_ratio(f"{name}, unchanged: {again * 1000:.0f} ms", again, "the first run", first,
                     0.1)
    many = [tspec, "run", "-j", "2", "--cache", tspec_suite(Path("many"), "/bin/echo", 10_000)]
    seconds = interleaved(5, many)[0]
    report("10,000 cached tests", f"{seconds:.2f} s", "under 1 s", seconds < 1)


if __name__ == "__main__":
    main(sys.argv[1])
