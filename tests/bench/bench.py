"""Measures tspec beside its baselines, and prints each figure with its target.

Usage: bench.py BUILD_FOLDER [tests] [properties]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Cost:
    seconds: float
    megabytes: float


def measure(command: list[str]) -> Cost:
    """GNU time starts the command, because Linux would count Python's memory into its peak."""
    start = time.perf_counter()
    finished = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    return Cost(time.perf_counter() - start, int(finished.stderr.split()[-1]) / 1024)


def seconds_of(command: list[str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0)
    if status != 0:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start


def interleaved(rounds: int, *commands: list[str]) -> list[float]:
    """The median of each. They take turns, so that a busy moment hits all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for round_number in range(rounds + 1):
        for turn in range(len(commands)):
            index = (turn + round_number) % len(commands)
            times[index].append(seconds_of(commands[index]))
    return [statistics.median(each[1:]) for each in times]


def report(what: str, figure: str, target: str, is_met: bool) -> None:
    print(f"{what:<40} {figure:<40} {target}: {'met' if is_met else 'MISSED'}", flush=True)


def one_line_tests(count: int) -> str:
    name = f"{count}.tspec"
    Path(name).write_text("".join(f"NAME {i}\nRUN echo {i}\nEXPECT {i}\n\n" for i in range(count)))
    return name


def bench_tests(build: Path) -> None:
    run = [str(build / "tspec"), "run", "-j", "2"]
    one = [*run, one_line_tests(1)]
    [seconds] = interleaved(200, one)
    report("one test", f"{seconds * 1000:.1f} ms", "under 15 ms", seconds < 0.015)
    megabytes = measure(one).megabytes
    report("one test, peak memory", f"{megabytes:.0f} MB", "under 40 MB", megabytes < 40)

    many = [*run, one_line_tests(1000)]
    bare = [str(build / "tests/bench/bare_spawn"), "1000", "2"]
    usual, forgetful, floor = interleaved(40, many, [*many, "--no-history"], bare)
    figure = f"{usual * 1000:.0f} ms, {usual / floor:.2f} x {floor * 1000:.0f} ms bare"
    report("1,000 tests at -j 2", figure, "within 1.5 x", usual <= 1.5 * floor)
    added = 100 * (usual / forgetful - 1)
    report("of which history", f"{added:+.1f}%", "under 5%", added < 5)


def property_cost(build: Path, suite: str, examples: int) -> Cost:
    Path("property.tspec").write_text(f"{suite}EXAMPLES {examples}\n")
    return measure([str(build / "tspec"), "run", "property.tspec"])


def bench_properties(build: Path) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    shell = (
        'USE shell\n\nPROPERTY lines\nFORALL line = shell.command(heads: ["one", "two"])\n'
        'ASSERT line.text != ""\n'
    )
    few, many = (property_cost(build, shell, count) for count in (10**5, 10**7))
    peer = subprocess.check_output(["/usr/bin/python3", str(HERE / "hypothesis_shell.py")])
    rate, peer_rate = 10**7 / many.seconds, float(peer.split()[0].replace(b",", b""))
    figure = f"{rate:,.0f}/s, {rate / peer_rate:.0f} x Hypothesis ({peer_rate:.0f}/s)"
    report("shell lines, one core", figure, "200 x", rate >= 200 * peer_rate)
    figure = f"{few.megabytes:.1f} MB and {many.megabytes:.1f} MB"
    report("memory at 10^5 and 10^7 lines", figure, "flat", many.megabytes < 1.05 * few.megabytes)

    native = (
        "SUBJECT absolute\nNATIVE libc.so.6 abs(n: int) -> int\n\n"
        "PROPERTY calls\nFORALL n = int(-1000, 1000)\nASSERT absolute(n) == abs(n)\n"
    )
    rate = 10**7 / property_cost(build, native, 10**7).seconds
    report("NATIVE calls, one core", f"{rate:,.0f}/s", "a million", rate >= 10**6)


def main() -> None:
    benches: dict[str, Callable[[Path], None]] = {
        "tests": bench_tests,
        "properties": bench_properties,
    }
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[2:] or benches:
            benches[name](build)


if __name__ == "__main__":
    main()
