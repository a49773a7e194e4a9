"""Measures tspec beside its peers, and prints each figure with its target.

Usage: bench.py BUILD_FOLDER [PART...]
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import peers
from measuring import Cost, interleaved, measure, report, report_ratio

HERE = Path(__file__).resolve().parent


def race(build: Path, title: str, program: str, count: int, rounds: int) -> dict[str, float]:
    """The slow peers get fewer rounds, in a race of their own."""
    os.chdir(tempfile.mkdtemp(dir="."))
    run = [str(build / "tspec"), "run", "-j", "2", peers.tspec_suite(Path(), program, count)]
    quick = {
        "tspec": run,
        "tspec --no-history": [*run, "--no-history"],
        "tspec, SHELL sh": [*run[:-1], peers.tspec_suite(Path("sh"), program, count, "sh")],
        "bare": ["env", "LANG=C.UTF-8", str(build / "tests/bench/bare_spawn"), str(count), "2",
                 program],
        "shelltest": peers.shelltest(Path("shelltest"), program, count),
        "cram, one shell": peers.cram_in_one_shell(Path("shared"), program, count),
    }
    slow = {peer.__name__: peer(Path(peer.__name__), program, count)
            for peer in (peers.cram, peers.lit, peers.bats)}
    seconds = dict(zip(quick, interleaved(rounds, *quick.values())))
    seconds.update(zip(slow, interleaved(max(rounds // 10, 1), *slow.values())))
    print(f"{title}:", ", ".join(f"{name} {time * 1000:,.1f} ms" for name, time in seconds.items()))
    megabytes = measure(run).megabytes
    print(f"{title}: tspec's peak memory is {megabytes:.0f} MB")
    os.chdir("..")
    return seconds


def bench_peers(build: Path) -> None:
    for title, program, count, rounds, targets in (
        ("one test", "echo", 1, 200, [("tspec", "shelltest", 0.7)]),
        ("1,000 shell tests", "echo", 1000, 19,
         [("tspec", "bare", 1.25), ("tspec, SHELL sh", "shelltest", 0.85)]),
        ("1,000 tests of a program", "/bin/echo", 1000, 19, [("tspec", "shelltest", 0.65)]),
    ):
        seconds = race(build, title, program, count, rounds)
        for own, base, most in targets:
            report_ratio(f"{title}, {own}", seconds[own], base, seconds[base], most)


def bench_scale(build: Path) -> None:
    for command, rounds in (("check", 9), ("list", 9), ("run", 1)):
        jobs = ["-j", "2"] if command == "run" else []
        lines = [[str(build / "tspec"), command, *jobs, peers.tspec_suite(Path(str(n)), "echo", n)]
                 for n in (10**4, 10**5)]
        few, many = interleaved(rounds, *lines)
        report_ratio(f"{command} of 100,000 tests: {many:.2f} s", many, "10,000", few, 12)
        if command == "check":
            megabytes = measure(lines[1]).megabytes
            report("check of 100,000 tests", f"{many:.2f} s, {megabytes:.0f} MB", "1 s and 400 MB",
                   many <= 1 and megabytes <= 400)


def bench_regex(build: Path) -> None:
    """Only the last line matches. grep counts, because it would stop early for /dev/null."""
    log = "".join(f"line {i:07} of an ordinary log, with nothing in it\n" for i in range(10**6))
    Path("log").write_text(log[:50_000_000].rpartition("\n")[0] + "\nERROR 42: the end\n")
    for pattern in (r"^ERROR \d+: .*end$", r"\b(fatal|ERROR)\s+\d+"):
        Path("log.tspec").write_text(
            f"NAME log\nRUN cat {{{{ROOT}}}}/log\nEXPECT {pattern}\n")
        own, grep = interleaved(31, [str(build / "tspec"), "run", "log.tspec"],
                                ["/bin/sh", "-c", 'cat log | grep -cP "$0" > count', pattern])
        report_ratio(f"{pattern} in 50 MB: {own * 1000:.0f} ms", own,
                     f"grep -P ({grep * 1000:.0f} ms)", grep, 1.5)


def searched_per_second(build: Path, jobs: int) -> float:
    search = [str(build / "tspec"), "fuzz", "--for", "10s", f"-j{jobs}", "--json", "search.json"]
    seconds = measure([*search, "search.tspec"]).seconds
    return float(json.loads(Path("search.json").read_text())["tests"][0]["examples"]) / seconds


def property_cost(build: Path, suite: str, examples: int) -> Cost:
    Path("property.tspec").write_text(f"{suite}EXAMPLES {examples}\n")
    return measure([str(build / "tspec"), "run", "property.tspec"])


def bench_properties(build: Path) -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    shell = (
        'USE shell\n\nPROPERTY lines\nFORALL line = shell.command(heads: ["one", "two"])\n'
        'ASSERT line.text != ""\n'
    )
    few, many = (property_cost(build, shell, count) for count in (10**5, 10**7))
    peer = subprocess.check_output(["/usr/bin/python3", str(HERE / "hypothesis_shell.py")])
    rate, peer_rate = 10**7 / many.seconds, float(peer.split()[0].replace(b",", b""))
    figure = f"{rate:,.0f}/s, {rate / peer_rate:.0f} x Hypothesis ({peer_rate:.0f}/s)"
    report("shell lines, one core", figure, "500 x", rate >= 500 * peer_rate)
    figure = f"{few.megabytes:.1f} MB and {many.megabytes:.1f} MB"
    report("memory at 10^5 and 10^7 lines", figure, "flat", many.megabytes < 1.05 * few.megabytes)
    Path("search.tspec").write_text(shell)

    native = (
        "SUBJECT absolute\nNATIVE libc.so.6 abs(n: int) -> int\n\n"
        "PROPERTY calls\nFORALL n = int(-1000, 1000)\nASSERT absolute(n) == abs(n)\n"
    )
    rate = 10**7 / property_cost(build, native, 10**7).seconds
    report("NATIVE calls, one core", f"{rate:,.0f}/s", "a million", rate >= 10**6)

    os.sched_setaffinity(0, cores)
    one, two = (searched_per_second(build, jobs) for jobs in (1, 2))
    figure = f"{two:,.0f}/s, {two / one:.2f} x {one:,.0f}/s"
    report("tspec fuzz, two cores against one", figure, "near 2 x", two >= 1.8 * one)


def script(name: str, target: str) -> Callable[[Path], None]:
    def run(build: Path) -> None:
        subprocess.run([sys.executable, str(HERE / name), str(build / target)], check=True)

    return run


def main() -> None:
    parts = {
        "peers": bench_peers,
        "scale": bench_scale,
        "transcripts": script("transcripts.py", "tspec"),
        "dialogues": script("dialogues.py", "tspec"),
        "caching": script("caching.py", "tspec"),
        "regex": bench_regex,
        "properties": bench_properties,
        "feedback": script("feedback.py", "tspec"),
        "allocation": script("allocation.py", "tspec"),
        "queue": script("shared_queue.py", "tspec"),
        "mutation": script("mutation.py", ""),
        "mutation-selection": script("mutation_selection.py", ""),
        "lsp": script("lsp_bench.py", ""),
    }
    if not set(sys.argv[2:]) <= set(parts):
        raise SystemExit(f"the parts are {', '.join(parts)}")
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in sys.argv[2:] or parts:
            parts[name](build)


if __name__ == "__main__":
    main()
