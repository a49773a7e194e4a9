#!/usr/bin/env python3
"""Ends runs of a suite that never finishes, at random moments: interrupt.py SUITE TRIALS SEED

Prints each trial that gave a wrong exit code or report, or left a process or a folder.
"""
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from signal import SIGHUP, SIGINT, SIGKILL, SIGTERM

ENDINGS = [[SIGINT], [SIGTERM], [SIGHUP], [SIGINT, SIGINT], [SIGKILL], [SIGINT, SIGKILL]]
PATIENCE = 30
STALE = {"format": 1, "run": "old", "summary": {"tests": 1}, "tests": [{"status": "pass"}]}


def processes_using(folder: Path) -> list[str]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"TMPDIR={folder}".encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_text())
        except OSError:  # it has ended, or is another user's
            continue
    return found


def trial(suite: str, chance: random.Random, folder: Path) -> list[str]:
    ending, send = chance.choice(ENDINGS), chance.choice([os.kill, os.killpg])
    scratch, report = folder / "tmp", folder / "report.json"
    scratch.mkdir()
    report.write_text(json.dumps(STALE))
    with subprocess.Popen(["tspec", "run", "-j", "4", "--json", report, suite],
                          env=os.environ | {"TMPDIR": str(scratch)}, start_new_session=True,
                          stdout=subprocess.DEVNULL) as run:
        # What happens before tspec has read its options is out of its hands.
        while json.loads(report.read_text()) == STALE and run.poll() is None:
            time.sleep(0.001)
        time.sleep(chance.choice([0.02, 0.1, 0.4]) * chance.random())
        for number in ending:
            send(run.pid, number)
            time.sleep(0.02 * chance.random())
    # After SIGKILL it is the workers that clean up.
    deadline = time.monotonic() + (PATIENCE if SIGKILL in ending else 0)
    while (left := processes_using(scratch)) and time.monotonic() < deadline:
        time.sleep(0.02)

    # SIGKILL just before the first worker has started leaves the run's own folder, empty.
    faults = left + [path.name for path in scratch.glob("*/*" if SIGKILL in ending else "*")]
    if run.returncode not in [code for number in ending for code in (-number, 128 + number)]:
        faults.append(f"exit code {run.returncode}")
    statuses = {test["status"] for test in json.loads(report.read_text())["tests"]}
    if statuses and ("cancelled" not in statuses or statuses - {"pass", "cancelled"}):
        faults.append(f"statuses {statuses}")
    return [f"{ending}: {fault}" for fault in faults]


def main(suite: str, trials: int, seed: int) -> int:
    bad = 0
    for number in range(seed, seed + trials):
        with tempfile.TemporaryDirectory() as folder:
            faults = trial(suite, random.Random(number), Path(folder))
        bad += bool(faults)
        for fault in faults:
            print(f"seed {number}, {fault}")
    print(f"{trials} trials, {bad} bad")
    return 1 if bad else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
