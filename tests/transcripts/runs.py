"""What both seeded tests of transcripts need."""

import json
import os
import subprocess
from pathlib import Path


def run_in(folder: Path, *command: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, cwd=folder, env=os.environ | {"HOME": str(folder)}, check=False,
                          stdin=subprocess.DEVNULL, capture_output=True, timeout=600)


def verdicts(tspec: str, folder: Path, *arguments: str) -> dict[str, str]:
    done = run_in(folder, Path(tspec).resolve(), "run", "--no-history", "--json", "-", *arguments)
    assert done.returncode in (0, 1), done.stderr.decode(errors="replace")[-3000:]
    return {test["id"]: test["status"] for test in json.loads(done.stdout)["tests"]}


def printing(output: bytes) -> str:
    """A command that prints these bytes."""
    return "printf '" + "".join(f"\\{byte:03o}" for byte in output) + "'"
