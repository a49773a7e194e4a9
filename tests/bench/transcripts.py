"""Measures transcripts beside cram, and their growth: transcripts.py TSPEC"""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from measuring import interleaved, report_ratio
from peers import write


def bench_ag(tspec: str) -> None:
    """Its two files that fail with Debian's ag are run too."""
    if "TSPEC_DATA" not in os.environ:
        print("ag's suite is left out: TSPEC_DATA is not set")
        return
    shutil.copytree(Path(os.environ["TSPEC_DATA"], "cram/ag"), "ag")
    os.chmod("ag", 0o755)
    os.symlink("/usr/bin/ag", "ag/ag")
    files = "ag/tests/*.t ag/tests/fail/*.t"
    write(Path("shell/run"), f'rm -f ag/tests/*.err; "$@" {files}; test $? = 1\n')
    own, cram = interleaved(15, ["sh", "shell/run", tspec, "run", "-j2"],
                            ["sh", "shell/run", "cram3"])
    report_ratio(f"ag's suite: {own * 1000:.0f} ms", own, f"cram ({cram * 1000:.0f} ms)", cram, 0.5)


def echoes(count: int) -> str:
    return "".join(f"  $ echo {i}\n  {i}\n" for i in range(count))


def bench_echoes(tspec: str) -> None:
    cram_file = write(Path("echoes.t"), echoes(1000))
    suite = write(Path("echoes.tspec"), "NAME t\nTRANSCRIPT\n" + echoes(1000))
    *own, cram = interleaved(41, [tspec, "run", suite], [tspec, "run", cram_file],
                             ["cram3", cram_file])
    for kind, seconds in zip(("TRANSCRIPT", ".t"), own):
        report_ratio(f"1,000 echos, {kind}: {seconds * 1000:.0f} ms", seconds,
                     f"cram ({cram * 1000:.0f} ms)", cram, 1)


def patterns(lines: int) -> str:
    forms = ("{0}", "{0}* (glob)", "{0}x? (re)", "...")
    return f"  $ seq 0 {lines - 1}\n" + "".join(f"  {forms[i % 4].format(i)}\n"
                                                for i in range(lines))


def bench_growth(tspec: str) -> None:
    kinds: dict[str, Callable[[int], str]] = {
        "commands": lambda lines: echoes(lines // 2),
        "patterns": patterns,
    }
    for kind, body in kinds.items():
        few, many = interleaved(5, *(
            [tspec, "run", write(Path(f"{lines}.tspec"), "NAME t\nTRANSCRIPT\n" + body(lines))]
            for lines in (10**4, 10**5)))
        report_ratio(f"100,000 lines of {kind}: {many:.2f} s", many, "10,000", few, 12)


if __name__ == "__main__":
    for part in (bench_ag, bench_echoes, bench_growth):
        part(sys.argv[1])
