"""Composes shell lines from stubs, and compares tspec's verdicts with a model of the strict rule.

The model knows nothing of how tspec enforces the rule. It predicts which stubs run, whether the
step passes, and with which exit code it fails.

Usage: strict_model.py TSPEC [COUNT [SEED]]
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

CRASH, MISSING = 139, 127
STUBS = {"zok": "exit 0", "zfail": "exit 3", "zbad": "exit 5", "zcrash": "kill -SEGV $$"}
STATUSES = {"zok": 0, "zfail": 3, "zbad": 5, "zcrash": CRASH, "zmissing": MISSING}


class Stop(Exception):
    """An unhandled failure ends the shell that it happens in."""

    def __init__(self, status: int) -> None:
        self.status = status


@dataclass
class Run:
    ran: list[int] = field(default_factory=list)
    failures: list[int] = field(default_factory=list)
    has_shell_error: bool = False
    is_concurrent: bool = False  # then no failure is sure to be the first

    def result(self, status: int, is_handled: bool) -> int:
        if status != 0 and not is_handled:
            self.failures.append(status)
            raise Stop(status)
        return status

    def discard(self, status: int, is_handled: bool) -> None:
        """A condition cannot handle a crash whose status it never gets."""
        if is_handled and status in (CRASH, MISSING):
            self.failures.append(status)


Action = Callable[[Run, bool], int]


@dataclass
class Code:
    text: str
    act: Action


def in_subshell(code: Code, run: Run, is_handled: bool) -> int:
    try:
        return code.act(run, is_handled)
    except Stop as stop:
        return stop.status


class Composer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.labels = 0
        self.functions: list[str] = []

    def script(self) -> Code:
        body = self.sequence(self.random.randint(0, 3))
        return Code("".join(self.functions) + body.text, body.act)

    def sequence(self, depth: int) -> Code:
        parts = [self.statement(depth) for _ in range(self.random.choice([1, 1, 2, 2, 3]))]
        text = self.random.choice(["; ", "\n"]).join(part.text for part in parts)
        return Code(text, lambda run, handled: [part.act(run, handled) for part in parts][-1])

    def statement(self, depth: int) -> Code:
        signs = self.random.choices(["&&", "||"], k=self.random.choice([0, 0, 0, 0, 1, 1, 2]))
        parts = [self.pipeline(depth) for _ in range(len(signs) + 1)]

        def act(run: Run, is_handled: bool) -> int:
            status = 0
            for i, part in enumerate(parts):
                if i == 0 or (status == 0) == (signs[i - 1] == "&&"):
                    status = part.act(run, is_handled or "||" in signs[i:])
            return status

        rest = "".join(f" {sign} {part.text}" for sign, part in zip(signs, parts[1:]))
        return Code(parts[0].text + rest, act)

    def pipeline(self, depth: int) -> Code:
        kind = self.random.random()
        if kind < 0.75:
            return self.command(depth)
        if kind < 0.85:
            return self.negation(self.stub(), self.sequence(0) if kind < 0.78 else None)
        stages = [self.command(depth) for _ in range(self.random.randint(2, 3))]

        def act(run: Run, is_handled: bool) -> int:
            before = len(run.failures)
            statuses = [in_subshell(stage, run, is_handled) for stage in stages]
            has_substitution = any(sign in text for sign in ("$(", "<(", "`", "zfunction"))
            run.is_concurrent |= has_substitution and len(run.failures) > before + 1
            return run.result(next((status for status in statuses if status), 0), is_handled)

        text = " | ".join(stage.text for stage in stages)
        return Code(text, act)

    def negation(self, stub: Code, argument: Code | None) -> Code:
        """`!` handles the failure of its command, but not those in that command's words."""
        def act(run: Run, is_handled: bool) -> int:
            if argument:
                run.discard(in_subshell(argument, run, is_handled), is_handled)
            status = stub.act(run, True)
            if status in (CRASH, MISSING) and not is_handled:
                return run.result(status, is_handled)
            return run.result(int(status == 0), is_handled)

        return Code(f"! {stub.text}" + (f" $( {argument.text} )" if argument else ""), act)

    def command(self, depth: int) -> Code:
        if depth == 0 or self.random.random() < 0.4:
            return self.redirected() if self.random.random() < 0.1 else self.stub()
        makers = [self.group, self.subshell, self.branch, self.for_loop, self.while_loop,
                  self.call, self.argument, self.assignment]
        return self.random.choice(makers)(depth - 1)

    def stub(self) -> Code:
        name = self.random.choices(list(STATUSES), weights=[36, 2, 1, 1, 1])[0]
        self.labels += 1
        label = self.labels

        def act(run: Run, is_handled: bool) -> int:
            if name in STUBS:
                run.ran.append(label)
            return run.result(STATUSES[name], is_handled)

        return Code(f"{name} {label}", act)

    def redirected(self) -> Code:
        stub = self.stub()
        if self.random.random() < 0.8:
            return Code(f"{stub.text} > file", stub.act)

        def act(run: Run, is_handled: bool) -> int:
            run.has_shell_error |= not is_handled
            return run.result(1, is_handled)

        return Code(f"{stub.text} < no/file", act)

    def group(self, depth: int) -> Code:
        body = self.sequence(depth)
        shape = self.random.choice(["{ %s; }", "{ %s; } > file", "case a in a) %s;; esac"])
        return Code(shape % body.text, body.act)

    def subshell(self, depth: int) -> Code:
        body = self.sequence(depth)
        return Code(f"( {body.text} )",
                    lambda run, handled: run.result(in_subshell(body, run, handled), handled))

    def branch(self, depth: int) -> Code:
        test, yes, no = self.sequence(depth), self.sequence(depth), self.sequence(0)
        return Code(f"if {test.text}; then {yes.text}; else {no.text}; fi",
                    lambda run, handled: (no if test.act(run, True) else yes).act(run, handled))

    def for_loop(self, depth: int) -> Code:
        body = self.sequence(depth)
        return Code(f"for i in 1 2; do {body.text}; done",
                    lambda run, handled: [body.act(run, handled) for _ in range(2)][-1])

    def while_loop(self, depth: int) -> Code:
        test, body = self.sequence(0), self.sequence(depth)

        def act(run: Run, is_handled: bool) -> int:
            if test.act(run, True) == 0:
                body.act(run, is_handled)
            return 0

        return Code(f"while {test.text}; do {body.text}; break; done", act)

    def call(self, depth: int) -> Code:
        body = self.sequence(depth)
        name = f"zfunction{len(self.functions)}"
        self.functions.append(f"{name}() {{ {body.text}; }}" + self.random.choice(["; ", "\n"]))
        return Code(name, body.act)

    def argument(self, depth: int) -> Code:
        """bash drops the status of these substitutions, and goes on."""
        body, stub = self.sequence(depth), self.stub()
        shapes = ["$( %s )", '"$( %s )"', "<( %s )"] + ["`%s`"] * ("`" not in body.text)
        shapes += ["$(( $( %s ) + 1 ))"] * ("case" not in body.text)  # bash itself misreads that
        shape = self.random.choice(shapes)

        def act(run: Run, is_handled: bool) -> int:
            before = len(run.failures)
            run.discard(in_subshell(body, run, is_handled), is_handled)
            run.is_concurrent |= shape.startswith("<") and len(run.failures) > before
            return stub.act(run, is_handled)

        return Code(f"{stub.text} {shape % body.text}", act)

    def assignment(self, depth: int) -> Code:
        body = self.sequence(depth)
        return Code(f"value=$( {body.text} )",
                    lambda run, handled: run.result(in_subshell(body, run, handled), handled))


def allowed_verdicts(run: Run) -> set[str]:
    if run.has_shell_error:
        return {"error"}
    abnormal = [status for status in run.failures if status in (CRASH, MISSING)]
    statuses = abnormal or run.failures or [0]
    return {str(status) for status in (statuses if run.is_concurrent else statuses[:1])}


def verdict_of(status: str, messages: list[str]) -> str:
    if status != "fail":
        return "0" if status == "pass" else status
    if "SIGSEGV" in messages[0]:
        return str(CRASH)
    found = re.search(r"(?:exited with|exit code) (\d+)", messages[0])
    return found[1] if found else messages[0]


def main(tspec: str, count: int = 5000, seed: int = 1) -> int:
    scripts = [Composer(seed * 1_000_000 + i).script() for i in range(count)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stub, ending in STUBS.items():
            (folder / stub).write_text(f'#!/bin/sh\nulimit -c 0; echo $1 >>"$RAN"; {ending}\n')
            (folder / stub).chmod(0o755)
        # A line that is expected to fail is rewritten in another way, and so is one that names
        # PIPESTATUS. No stub exits with 99.
        texts = (script.text + "\n# PIPESTATUS" * (i % 5 == 0) for i, script in enumerate(scripts))
        tests = (f"NAME {i}\nRUN= {json.dumps(text)}\nRETURN_CODE {i % 2 * 99}\n"
                 for i, text in enumerate(texts))
        defaults = "SUITE\nBIN .\nENV RAN={{ROOT}}/{{test.name}}.ran\n"
        (folder / "all.tspec").write_text("\n".join([defaults, *tests]))
        subprocess.run([tspec, "run", "--no-history", "--json", "report.json"],
                       cwd=folder, stdout=subprocess.DEVNULL, check=False)
        results = json.loads((folder / "report.json").read_text())["tests"]
        labels = {path.stem: path.read_text().split() for path in folder.glob("*.ran")}

    seen: Counter[str] = Counter()
    disagreements = 0
    for result in results:
        script, run = scripts[int(result["name"])], Run()
        in_subshell(script, run, False)
        attempt = result["attempts"][0]
        verdict = verdict_of(result["status"], [each["message"] for each in attempt["findings"]])
        ran = sorted(map(int, labels.get(result["name"], [])))
        seen[verdict] += 1
        if verdict not in allowed_verdicts(run) or ran != sorted(run.ran):
            disagreements += 1
            print(f"{script.text}\n  the model: {allowed_verdicts(run)} after {sorted(run.ran)}\n"
                  f"  tspec: {verdict} after {ran}\n")
    print(f"{len(results)} lines, {disagreements} disagreements; verdicts: {dict(seen)}")
    is_varied = all(seen[verdict] for verdict in ("0", "1", "3", "127", "139", "error"))
    return int(disagreements > 0 or len(results) != count or not is_varied)


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), *map(int, sys.argv[2:])))
