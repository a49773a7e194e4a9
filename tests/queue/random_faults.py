"""Kills, stops and disconnects the jobs of a queue and restarts its Redis, at seeded moments.
No test may be lost or counted twice, and no build may pass wrongly or hang.

Usage: random_faults.py TSPEC RUNS
"""

import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from servers import Redis, Relay

TESTS = 24
IDS = sorted(f"s.t[n={n}]" for n in range(TESTS))
SUITE = """NAME t
EACH n in range(%d)
RUN sleep 0.1; test {{n}} != %d; echo yes >{{ROOT}}/passed-{{n}}
RETURN_CODE 0
"""
FAULTS = ["kill", "terminate", "stop", "disconnect", "lose replies", "restart"]


class Build:
    def __init__(self, tspec: str, seed: int, folder: Path, exits: ExitStack) -> None:
        self.tspec, self.folder, self.exits = tspec, folder, exits
        self.random = random.Random(seed)
        self.failing = self.random.choice([-1, self.random.randrange(TESTS)])
        (folder / "s.tspec").write_text(SUITE % (TESTS, self.failing))
        self.persistence = self.random.choice(["none", "old snapshot", "journal"])
        journal = ["--appendonly", "yes"] if self.persistence == "journal" else []
        self.redis = exits.enter_context(closing(Redis(folder, *journal)))
        self.jobs: list[tuple[subprocess.Popen[bytes], Relay]] = []
        self.faults: list[str] = []

    def start(self, command: str, name: str, url: str, *options: str) -> subprocess.Popen[bytes]:
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                [self.tspec, command, "--queue", url, "--build", "b", "--json", f"{name}.json",
                 *options], cwd=self.folder, stdout=log, stderr=log,
                env=os.environ | {"GITHUB_RUN_ATTEMPT": "1", "TMPDIR": str(self.folder)})
        self.exits.callback(process.kill)
        return process

    def add_job(self, lease: str = "500ms") -> None:
        relay = self.exits.enter_context(closing(Relay(self.redis.port)))
        self.jobs.append((self.start("run", f"job-{len(self.jobs)}", relay.url, "--no-history",
                                     "-j", self.random.choice("12"), "--lease", lease), relay))

    def inflict(self, fault: str) -> None:
        self.faults.append(fault)
        job, relay = self.random.choice(self.jobs)
        if fault in ("kill", "terminate"):
            job.send_signal(signal.SIGKILL if fault == "kill" else signal.SIGTERM)
            self.add_job()
        elif fault == "stop":
            job.send_signal(signal.SIGSTOP)
            time.sleep(self.random.uniform(0.3, 1))
            job.send_signal(signal.SIGCONT)
        elif fault == "disconnect":
            relay.down_until = time.monotonic() + self.random.uniform(0.05, 1)
        elif fault == "lose replies":
            relay.replies_to_lose = self.random.randint(1, 3)
        else:
            if self.persistence == "old snapshot":
                self.redis.ask("save")
                time.sleep(0.15)
            self.redis.kill()
            self.redis.start()

    def results(self, name: str) -> list[tuple[str, str, str]]:
        path = self.folder / f"{name}.json"
        tests = json.loads(path.read_text())["tests"] if path.exists() else []
        return [(test["id"], test["status"], json.dumps(test["attempts"])) for test in tests]

    def run(self) -> str:
        for _ in range(3):
            self.add_job()
        for _ in range(self.random.randint(1, 3)):
            time.sleep(self.random.uniform(0.05, 0.35))
            self.inflict(self.random.choice(FAULTS))
        for job, _ in self.jobs:
            job.wait(60)
        self.check_passes(self.start("merge", "early", self.redis.url, "--queue-timeout", "100ms")
                          .wait(60), "early")
        # Whatever became of the others, a healthy job completes the build.
        self.add_job("15s")
        self.jobs[-1][0].wait(60)
        code = self.start("merge", "all", self.redis.url).wait(60)
        self.check_passes(code, "all")
        self.check_counts()
        return "passed" if code == 0 else "failed"

    def check_passes(self, code: int, name: str) -> None:
        results = self.results(name)
        if code == 0:
            assert sorted(id for id, status, _ in results if status == "pass") == IDS, "false pass"
        for id, status, _ in results:
            assert status != "pass" or (self.folder / f"passed-{id[6:-1]}").exists(), "false pass"

    def check_counts(self) -> None:
        results = self.results("all")
        assert sorted(id for id, _, _ in results) == IDS, "a test is lost or repeated"
        for id, status, attempts in results:
            assert len(json.loads(attempts)) == 1, f"{id} counts twice"
            expected = "fail" if id == f"s.t[n={self.failing}]" else "pass"
            assert status == expected or "two jobs died" in attempts, f"{id} is {status}"
        if "restart" in self.faults and self.persistence != "journal":
            return
        claims = Counter(id for number in range(len(self.jobs))
                         for id, status, _ in self.results(f"job-{number}")
                         if id in IDS and status != "cancelled")
        assert max(claims.values(), default=0) <= 1, "two jobs report one test"


def try_seed(seed: int) -> list[str]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, ExitStack() as exits:
        build = Build(os.path.abspath(sys.argv[1]), seed, Path(name), exits)
        try:
            outcome = build.run()
        except (AssertionError, subprocess.TimeoutExpired) as error:
            logs = "".join(f"{log.name}:\n{log.read_text()}" for log in Path(name).glob("*.log"))
            raise SystemExit(f"{logs}seed {seed}, after {build.faults}: {error}") from error
    return [outcome, *build.faults]


if __name__ == "__main__":
    with ThreadPoolExecutor(4) as pool:
        print(Counter(word for words in pool.map(try_seed, range(int(sys.argv[2])))
                      for word in words))
