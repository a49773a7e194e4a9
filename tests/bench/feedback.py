"""Measures the time to five planted bugs, beside libFuzzer and AFL++: feedback.py TSPEC"""

import os
import shutil
import statistics
import string
import subprocess
import sys
import time
from pathlib import Path

from measuring import report_ratio
from peers import write

ROUNDS = 7
MOST_SECONDS = 15
BUGS = {
    "a magic number": "n >= 4 && u32(d) == 0xfeedc0de",
    "a magic word": 'n >= 8 && !memcmp(d, "GIF89a!;", 8)',
    "five bytes, one by one": "n >= 5 && is(0, 'F') && is(1, 'U') && is(2, 'Z') && is(3, 'Z')"
                              " && is(4, 0xff)",
    "a length field": "n >= 40 && u32(d) == 0x46464952 && u32(d + 4) == n - 8",
    "a second record": "n >= 8 && d[0] == 0x7f && d[1] >= 4 && n >= d[1] + 6u"
                       " && u32(d + 2 + d[1]) == 0x52444849",
}
SOURCE = """
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#define is(at, byte) (((volatile const uint8_t *)d)[at] == (byte))
static uint32_t u32(const uint8_t *at) { uint32_t n; memcpy(&n, at, 4); return n; }
static void crash(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  int log = open(REACHED, O_WRONLY | O_CREAT | O_APPEND, 0600);
  dprintf(log, "%ld.%09ld ", now.tv_sec, now.tv_nsec);
  abort();
}
int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) { if (BUG) crash(); return 0; }
#ifdef PROGRAM
int main(void) { uint8_t d[256]; return LLVMFuzzerTestOneInput(d, read(0, d, sizeof d)); }
#endif
"""
PROPERTY = "\nPROPERTY p\nFORALL data = binary(max: 256)\n"
LIBRARY = ("SUBJECT parse\nNATIVE ./lib.so LLVMFuzzerTestOneInput(data: buffer) -> int\n"
           f"{PROPERTY}ASSERT parse(data) == 0\n")
PROGRAM = f'SUBJECT parse\nRUN ./compared\n{PROPERTY}ASSERT parse(data).stdout == ""\n'
AFL = dict.fromkeys(["AFL_BENCH_UNTIL_CRASH", "AFL_SKIP_CPUFREQ", "AFL_NO_AFFINITY", "AFL_NO_UI",
                     "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "AFL_QUIET"], "1")


def build(bug: str) -> None:
    source = ["-O1", f"-DBUG={bug}", f'-DREACHED="{Path.cwd()}/reached"',
              write(Path("planted.c"), SOURCE), "-o"]
    subprocess.check_call(["clang-19", "-fsanitize=fuzzer", *source, "libfuzzer"])
    subprocess.check_call(
        ["clang-19", "-shared", "-fPIC", "-fsanitize=fuzzer-no-link", *source, "lib.so"])
    subprocess.check_call(["afl-clang-fast", "-DPROGRAM", *source, "compared"],
                          env=os.environ | AFL | {"AFL_LLVM_CMPLOG": "1"})


def time_to_bug(command: list[str]) -> float:
    """From the start, with an empty corpus, until the bug is first reached or the search ends."""
    for folder in (".tspec", "found"):
        shutil.rmtree(folder, ignore_errors=True)
    reached = Path("reached")
    reached.unlink(missing_ok=True)
    start = time.time()
    said = subprocess.run(command, env=os.environ | AFL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, check=False).stdout
    if reached.exists():
        return float(reached.read_text().split()[0]) - start
    if time.time() - start < MOST_SECONDS:
        raise SystemExit(f"{command} ended without the bug:\n{said.decode(errors='replace')}")
    return MOST_SECONDS


def main(tspec: str) -> None:
    write(Path("seeds/one"), string.ascii_letters)
    fuzz = [tspec, "fuzz", "-j", "1", "--for", f"{MOST_SECONDS}s"]
    rivals = {
        "libFuzzer": (write(Path("library.tspec"), LIBRARY),
                      ["./libfuzzer", "-max_len=256", f"-max_total_time={MOST_SECONDS}"]),
        "AFL++": (write(Path("program.tspec"), PROGRAM),
                  ["afl-fuzz", "-i", "seeds", "-o", "found", "-G", "256", "-V", str(MOST_SECONDS),
                   "-l", "2", "-c", "0", "--", "./compared"]),
    }
    for name, bug in BUGS.items():
        build(bug)
        for rival, (suite, command) in rivals.items():
            rounds = [(time_to_bug([*fuzz, suite]), time_to_bug(command)) for _ in range(ROUNDS)]
            own, other = (statistics.median(times) for times in zip(*rounds))
            report_ratio(f"{name}: {own:.3f} s", own, f"{rival} ({other:.3f} s)", other, 3)


if __name__ == "__main__":
    main(sys.argv[1])
