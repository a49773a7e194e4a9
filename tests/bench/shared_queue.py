"""Replays real durations through real jobs and a Redis, and measures what the queue costs.

Usage: shared_queue.py TSPEC, with TSPEC_DATA naming the folder that holds durations/
"""

import heapq
import json
import lzma
import os
import re
import resource
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from measuring import report, report_ratio

sys.path.append(str(Path(__file__).resolve().parents[1] / "queue"))
from servers import Redis  # type: ignore[import]  # noqa: E402

TSPEC = sys.argv[1]
SECONDS_OF_A_REPLAY = 30


def run_together(jobs: list[list[str]]) -> None:
    processes = [subprocess.Popen([TSPEC, "run", "-j1", "--no-history", *arguments],
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                 for arguments in jobs]
    assert [process.wait() for process in processes] == [0] * len(jobs)


def run_build(url: str, name: str, jobs: int, suite: str) -> float:
    """From before the first job starts until the last has ended."""
    place = ["--queue", url, "--build", name]
    start = time.perf_counter()
    run_together([[suite, *place]] * jobs)
    seconds = time.perf_counter() - start
    subprocess.run([TSPEC, "merge", *place], check=True, capture_output=True)
    return seconds


def ideal_queue(durations: list[float], jobs: int) -> float:
    """Costs nothing, and hands the tests out in this order."""
    ends = [0.0] * jobs
    for seconds in durations:
        heapq.heapreplace(ends, ends[0] + seconds)
    return max(ends)


def replay(url: str, data: Path, jobs: int) -> None:
    """The model knows only the earlier sets."""
    records = [json.loads(line) for line in lzma.decompress(data.read_bytes()).splitlines()]
    last = [one for one in records if one["run"] == records[-1]["run"]]
    ids = {one["unit"]: f"replay.t{number}" for number, one in enumerate(last)}
    actual = {ids[one["unit"]]: one["seconds"] for one in last}
    bound = max(sum(actual.values()) / jobs, max(actual.values()))
    scale = SECONDS_OF_A_REPLAY / bound
    Path("earlier.jsonl").write_text("".join(
        json.dumps(one | {"unit": ids[one["unit"]]}) + "\n"
        for one in records if one["run"] != records[-1]["run"] and one["unit"] in ids))
    subprocess.run([TSPEC, "alloc", "model", "earlier.jsonl", "--holdout", "0d", "-o", "m.json"],
                   check=True, capture_output=True)
    Path("project.tspec").write_text("ALLOCATION\nMODEL m.json\n")
    Path("replay.tspec").write_text("SUITE\nTIMEOUT 5m\nRETURN_CODE 0\n" + "".join(
        f"\nNAME {id.partition('.')[2]}\nRUN sleep {seconds * scale:.6f}\n"
        for id, seconds in actual.items()))
    model: dict[str, float] = json.loads(Path("m.json").read_text())["units"]
    unseen = sum(model.values()) / len(model)
    order = sorted(actual, key=lambda id: -model.get(id, unseen))
    ideal = ideal_queue([actual[id] * scale for id in order], jobs)
    name = f"{data.name.partition('.')[0]}, {len(actual):,} tests on {jobs} jobs"
    seconds = run_build(url, name, jobs, "replay.tspec")
    report_ratio(f"{name}: {seconds:.1f} s", seconds,
                 f"ideal; {seconds / SECONDS_OF_A_REPLAY:.2f} x bound", ideal, 1.05)
    Path("project.tspec").unlink()


def processor_seconds(redis: Redis) -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    in_redis = re.findall(r"^used_cpu_(?:sys|user):([\d.]+)", redis.ask("info", "cpu"), re.M)
    return children.ru_utime + children.ru_stime + sum(map(float, in_redis))


def cost_of_many(redis: Redis, tests: int, jobs: int) -> None:
    """The tests are skipped. Each job still compiles them all, as it does for a fixed shard."""
    Path("many.tspec").write_text(
        f"NAME t\nEACH a in range({tests // 100})\nEACH b in range(100)\n"
        'SKIP reason="no work"\nRUN true\nRETURN_CODE 0\n')
    before = processor_seconds(redis)
    seconds = run_build(redis.url, "many", jobs, "many.tspec")
    each = (processor_seconds(redis) - before) / tests * 1000
    before = processor_seconds(redis)
    run_together([["many.tspec", f"--shard={n + 1}/{jobs}"] for n in range(jobs)])
    sharded = (processor_seconds(redis) - before) / tests * 1000
    elapsed = seconds / tests * 1000
    report(f"{tests:,} tests on {jobs} jobs, clock", f"{elapsed:.2f} ms each", "1 ms", elapsed < 1)
    report("the same, CPU", f"{each:.2f} ms each, {each - sharded:.2f} ms more than in shards",
           "1 ms more", each - sharded < 1)


def main() -> None:
    histories = Path(os.environ.get("TSPEC_DATA", "")) / "durations"
    with closing(Redis(Path.cwd())) as redis:
        for name in ("npq", "hypha") if histories.is_dir() else ():
            for jobs in (4, 16):
                redis.ask("flushall")
                replay(redis.url, histories / f"{name}.jsonl.xz", jobs)
        cost_of_many(redis, 100_000, 32)


if __name__ == "__main__":
    main()
