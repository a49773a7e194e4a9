"""Compares `tspec mutate run` with and without test selection, and times one-line changes.

Usage: mutation_selection.py BUILD_FOLDER [PROJECT EVERY SOURCE...]

PROJECT is a folder with a suite, and each SOURCE a C file in it. Only the mutants that touch every
EVERYth line are tried, in a copy. The default is every 40th line of a generated program of over
2,000 lines, which has tests for three quarters of its commands.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measuring import report

COMMANDS = 120
CHANGED_LINES = 20  # evenly spread over the sampled lines that tests reach
SAME_VERDICT = {"NoCoverage": "Survived", "Timeout": "Killed"}


@dataclass
class Run:
    seconds: float
    cpu_seconds: float
    statuses: dict[str, str]  # by the mutant's place and id


def generate(folder: Path) -> None:
    def function(n: int) -> str:
        return f"""static int command{n}(int limit) {{
  int total = 0;
  int i;
  if (limit < 0) {{
    fputs("negative limit", stderr);
    return 2;
  }}
  for (i = 0; i < limit; i++) {{
    if (i % {n + 2} == 0) {{
      total += i * {n + 3};
    }} else {{
      total -= 1;
    }}
  }}
  printf("%d\\n", total);
  return 0;
}}

"""

    def test(n: int, limit: int) -> str:
        total = sum(i * (n + 3) if i % (n + 2) == 0 else -1 for i in range(limit))
        return f"NAME {n} to {limit}\nRUN {{{{ROOT}}}}/a {n} {limit}\nEXPECT_OUTPUT {total}\n\n"

    cases = "".join(f"    case {n}: return command{n}(atoi(words[2]));\n" for n in range(COMMANDS))
    folder.mkdir()
    (folder / "a.c").write_text(
        "#include <stdio.h>\n#include <stdlib.h>\n\n" + "".join(map(function, range(COMMANDS)))
        + "int main(int count, char** words) {\n  if (count != 3) return 2;\n"
        + f"  switch (atoi(words[1])) {{\n{cases}  }}\n  return 2;\n}}\n")
    (folder / "a.tspec").write_text("SUITE\nBUILD cc -o a a.c\n\n" + "".join(
        test(n, limit) for n in range(COMMANDS) if n % 4 for limit in (0, 300)))


def pretend_changed(changes: dict[Path, range]) -> None:
    """Commits the sources with other text on these lines, which count from 1."""
    originals = {source: source.read_bytes() for source in changes}
    for source, numbers in changes.items():
        source.write_bytes(b"".join(
            b"was %d\n" % number if number in numbers else line
            for number, line in enumerate(originals[source].splitlines(keepends=True), start=1)))
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "base"]):
        subprocess.run(["git", *arguments], check=True)
    for source, text in originals.items():
        source.write_bytes(text)


def mutate(tspec: str, sources: list[Path], *options: str) -> Run:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    command = [tspec, "mutate", "run", *map(str, sources), "--changed=HEAD", "--fresh", "--json"]
    start, used = time.perf_counter(), cpu()
    finished = subprocess.run([*command, *options], capture_output=True, text=True)
    if finished.returncode > 1:
        raise SystemExit(finished.stderr)
    print("".join(line for line in finished.stderr.splitlines(True) if "all tests" in line), end="")
    statuses = {
        f"{path}:{mutant['location']['start']['line']} {mutant['mutatorName']} {mutant['id']}":
        mutant["status"]
        for path, file in json.loads(finished.stdout)["files"].items()
        for mutant in file["mutants"]}
    return Run(time.perf_counter() - start, cpu() - used, statuses)


def change_line(tspec: str, sources: list[Path], place: str) -> Run:
    path, line = place.rsplit(":", 1)
    pretend_changed({Path(path): range(int(line), int(line) + 1)})
    return mutate(tspec, sources)


def measure(tspec: str, sources: list[Path], every: int) -> None:
    size = sum(len(source.read_bytes().splitlines()) for source in sources)
    pretend_changed({source: range(every, size, every) for source in sources})
    selected, whole = mutate(tspec, sources), mutate(tspec, sources, "--all-tests")
    count = len(whole.statuses)
    print(f"{size} lines, {count} mutants: {dict(Counter(selected.statuses.values()))}")
    differing = [
        f"{name}: {ours} with selection, {theirs} without"
        for name, ours in selected.statuses.items() for theirs in [whole.statuses[name]]
        if SAME_VERDICT.get(ours, ours) != SAME_VERDICT.get(theirs, theirs)]
    report("verdicts that differ", str(len(differing)), "0", not differing)
    print("".join(f"  {line}\n" for line in differing), end="")
    unbuilt = 100 * Counter(whole.statuses.values())["CompileError"] / count
    report("mutants that do not build", f"{unbuilt:.1f}%", "2%", unbuilt < 2)
    for clock, ours, theirs in [("clock", selected.seconds, whole.seconds),
                                ("CPU", selected.cpu_seconds, whole.cpu_seconds)]:
        report(f"selection, {clock}", f"{ours:.0f} s of {theirs:.0f} s, {ours / theirs:.2f} x",
               "0.5 x", ours <= theirs / 2)

    covered = sorted({name.split()[0] for name, status in selected.statuses.items()
                      if status != "NoCoverage"})
    changes = {place: change_line(tspec, sources, place)
               for place in covered[::-(-len(covered) // CHANGED_LINES)]}
    seconds = sorted(change.seconds for change in changes.values())
    quick = sum(each < 10 for each in seconds)
    report("one changed line",
           f"median {statistics.median(seconds):.1f} s, {quick} of {len(seconds)} under 10 s",
           "10 s", quick == len(seconds))
    place, slowest = max(changes.items(), key=lambda entry: entry[1].seconds)
    verdicts = dict(Counter(slowest.statuses.values()))
    print(f"  slowest: {place}, {slowest.seconds:.1f} s, {verdicts}")


def main() -> None:
    tspec = str(Path(sys.argv[1]).resolve() / "tspec")
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder) / "project"
        if sys.argv[2:]:
            shutil.copytree(sys.argv[2], project, ignore=shutil.ignore_patterns(".git"))
        else:
            generate(project)
        os.chdir(project)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        sources = [Path(name) for name in sys.argv[4:] or ["a.c"]]
        measure(tspec, sources, int(sys.argv[3]) if sys.argv[3:] else 40)


if __name__ == "__main__":
    main()
