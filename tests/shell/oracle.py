"""Runs generated lines in real bash, among logging stubs, and checks what was said to run."""

import argparse
import fcntl
import json
import os
import select
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypedDict

HEADS = ["zorp", "quux7", "blib"]
ODD_HEADS = ["zo rp", "q'u\"x", "$(blib);`#\\", "v=zorp", "é*", "42", "EOF"]
ARGUMENTS: list[list[str]] = [["push", "--force"], ["status"], [], ["-n", "-e", "7"]]
ODD_ARGUMENTS = [["a b", ""], ["it's", '"$(blib)"', "`blib`\\"], ["{}", ";", "*"], ["v=1", "EOF"]]
LAUNCHERS = ["env", "xargs", "sh"]
WRAPPERS = ["nohup", "timeout", "nice", "setsid", "stdbuf", "flock", "find"]
SEPARATOR = "\x1f"
DEADLINE_SECONDS = 60


class Line(TypedDict):
    text: str
    must_run: list[str | list[str]]
    may_run: list[str | list[str]]


def as_logged(commands: list[str | list[str]]) -> set[str]:
    return {each if isinstance(each, str) else SEPARATOR.join(each) for each in commands}


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is not installed")


def make_stubs(folder: Path, codes: dict[str, int], helpers: list[str], whole: bool) -> None:
    folder.mkdir()
    arguments = f'for word; do line="$line{SEPARATOR}$word"; done\n' if whole else ""
    for head, code in codes.items():
        stub = folder / head
        stub.write_text(
            f"#!/bin/sh\nline={shlex.quote(head)}\n{arguments}"
            f"printf '%s\\n' \"$line\" >>\"$LOG\"\nexit {code}\n")
        stub.chmod(0o755)
    for name in helpers:
        (folder / name).symlink_to(program(name))


def breach(line: Line, folder: Path) -> str:
    """Says what is wrong with the line's answer, or nothing."""
    log, errors = folder.parent / "log", folder.parent / "errors"
    log.write_text("")
    # Every descendant inherits this pipe, so it closes when the last of them has ended.
    ended, low = os.pipe()
    held = fcntl.fcntl(low, fcntl.F_DUPFD, 100)  # Out of reach of the redirections in lines.
    os.close(low)
    with errors.open("w") as stderr:
        bash = subprocess.Popen(
            [program("bash"), "--norc", "-c", line["text"]], cwd=folder,
            env={"PATH": str(folder), "LOG": str(log)}, pass_fds=[held],
            stdin=subprocess.DEVNULL, stdout=stderr, stderr=stderr, start_new_session=True)
    os.close(held)
    hangs = not select.select([ended], [], [], DEADLINE_SECONDS)[0]
    os.close(ended)
    if hangs:
        os.killpg(bash.pid, signal.SIGKILL)
    bash.wait()
    if hangs:
        return "it does not end"
    # `time` and `select` print too, but only complaints start with the name of a program.
    said = errors.read_text(errors="replace")
    if any(f"{name}: " in said for name in ["/dev/stdin", "/dev/fd/63", *LAUNCHERS, *WRAPPERS]):
        return said
    ran = set(log.read_text().split("\n")[:-1])
    is_right = as_logged(line["must_run"]) <= ran <= as_logged(line["may_run"])
    return "" if is_right else f"it ran {sorted(ran)}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tspec")
    parser.add_argument("--lines", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--indirect", action="store_true")
    parser.add_argument("--odd", action="store_true", help="use heads full of shell syntax")
    parser.add_argument("--script", action="store_true", help="check whole commands")
    parser.add_argument("--arguments", action="store_true", help="give shell.command some")
    options = parser.parse_args()
    heads = ODD_HEADS + HEADS[:1] if options.odd else HEADS
    tails = ARGUMENTS + ODD_ARGUMENTS if options.odd else ARGUMENTS
    commands = [[head, *tail] for head in heads for tail in tails]
    arguments = [word for tail in tails for word in tail] if options.arguments else []
    call = (f"script(commands: {json.dumps(commands)}" if options.script
            else f"command(heads: {json.dumps(heads)}")
    generator = (f"shell.{call}, dirs: ['.'], indirect: {json.dumps(options.indirect)}, "
                 f"arguments: {json.dumps(arguments)})")
    helpers = LAUNCHERS + (WRAPPERS if options.script else []) if options.indirect else []
    sample = subprocess.check_output(
        [options.tspec, "sample", generator, f"-n{options.lines}", f"--seed={options.seed}"])
    lines: list[Line] = [json.loads(row) for row in sample.splitlines()]
    exits = {"0": [0], "1": [1], "mixed": [0, 1]}
    breaches = 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, codes in exits.items():
            folder = Path(scratch, name)
            make_stubs(folder, {head: codes[i % len(codes)] for i, head in enumerate(heads)},
                       helpers, options.script)
            for line in lines:
                if problem := breach(line, folder):
                    breaches += 1
                    print(f"with exit codes {name}: {json.dumps(line)}\n  {problem}", flush=True)
    exact = sum(as_logged(line["must_run"]) == as_logged(line["may_run"]) != set()
                for line in lines)
    print(f"{len(lines)} lines, {breaches} breaches, {exact} with equal sets that are not empty")
    return int(breaches > 0 or len(lines) != options.lines or 2 * exact < len(lines))


if __name__ == "__main__":
    sys.exit(main())
