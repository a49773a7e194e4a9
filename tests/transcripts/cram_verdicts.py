"""Holds tspec's verdicts against cram's on generated files: cram_verdicts.py TSPEC [SEED]

cram itself first writes each file's output. Some lines then become patterns, and some are spoilt.
The commands are built-ins and `cat`, and stay in the test's folder.
"""

import collections
import random
import re
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from runs import printing, run_in, verdicts

FILES = 1000
PIECES = [b"a", b"bc", b"12", b" ", b"\n", b"\n", b"\n", b"\t", b"\r", b"\r\n", b"\\", b"*", b"?",
          b".", b"\xc3\xa9", b"\xff", b"\0", b"\x1b[0m", b"[1]", b"...", b" (?)", b" (re)", b"#"]
COMMANDS = ["true", "false", "(exit 42)", "(exit 80)", "echo $?", "x=$((x + 1)); echo $x",
            "echo a >&2; echo b", "mkdir -p d && cd d && echo ${PWD##*/}", "IFS=a; w=bab; echo $w",
            "f() { echo in f; return 3; }", "f", "alias say='echo said'", "say it", "# a comment",
            "cat <<END\none $x\n\nEND", "echo a \\\nb", "if true; then\necho yes\nfi", "cat",
            "echo $TESTFILE $TESTSHELL $LANG $LC_ALL $TZ $COLUMNS", "false | true", "! true",
            "false; echo on", "no_such_command_x", "cat <missing", "read line; echo $line",
            "test -p /dev/stdin && echo pipe", "echo '{{x}}'", "exec 9>lock", "echo ${y-unset}"]


def commands_only(rng: random.Random) -> str:
    lines = []
    for _ in range(rng.randint(1, 5)):
        if rng.random() < 0.3:
            lines += [rng.choice(["Prose.", "", " one space", "$ not a command"]), ""]
        command = (rng.choice(COMMANDS) if rng.random() < 0.5 else
                   printing(b"".join(rng.choices(PIECES, k=rng.randint(1, 8)))))
        lines.append("  $ " + command.replace("\n", "\n  > "))
    if rng.random() < 0.03:
        lines.insert(rng.choice([0, len(lines)]), "  $ exit 80")
    return "\n".join(lines) + "\n"


def as_pattern(rng: random.Random, text: str) -> str:
    cut = rng.randint(0, len(text))
    start, end = text[:cut], text[cut + rng.randint(0, 2):]
    if rng.random() < 0.5:
        middle = rng.choice([".*", ".", r"\w+", "[", ""])
        return f"{re.escape(start)}{middle}{re.escape(end)} (re)"
    start, end = (re.sub(r"[*?\\]", r"\\\g<0>", part) for part in (start, end))
    return start + rng.choice(["*", "?", "*?", ""]) + end + " (glob)"


def varied(rng: random.Random, text: str) -> str:
    lines = []
    for line in text.splitlines():
        is_output = line.startswith("  ") and line[2:4] not in ("$ ", "> ")
        choice = rng.random() if is_output else 1
        if choice < 0.15:
            lines.append("  " + as_pattern(rng, line[2:]))
        elif choice < 0.3:
            escaped = line if "\\" in line else line + " (esc)"  # cram crashes on a bad escape
            lines += rng.choice([[], [line, line], [line + " "], [line + "x"], [line.rstrip()],
                                 ["", line], [escaped], ["  ..."], [line + " (?)"],
                                 [line.removesuffix(" (no-eol)")], [line.removesuffix(" (esc)")],
                                 [line.replace("\\xc3\\xa9", "é").removesuffix(" (esc)")]])
        else:
            lines.append(line)
    return "\n".join(lines) + rng.choice(["\n", "\n", "", "\nThe end.\n"])


def cram_verdicts(folder: Path) -> dict[str, str]:
    done = run_in(folder, "cram3", "--quiet", "--xunit-file=report.xml", folder)
    assert not done.stderr, done.stderr.decode()
    # Its diffs hold bytes that XML cannot.
    report = re.sub(rb"<!\[CDATA\[.*?\]\]>", b"", (folder / "report.xml").read_bytes(), flags=re.S)
    return {Path(case.attrib["classname"]).name:
            "skip" if case.find("skipped") is not None else
            "fail" if case.find("failure") is not None else "pass"
            for case in ElementTree.fromstring(report).iter("testcase")}


def main(tspec: str, seed: int) -> int:
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        paths = [folder / f"{number}.t" for number in range(FILES)]
        for path in paths:
            path.write_text(commands_only(rng))
        cram_verdicts(folder)
        for path in paths:
            actual = path.with_suffix(".t.err")
            path.write_text(varied(rng, (actual if actual.exists() else path).read_text()))
        wanted = cram_verdicts(folder)
        given = verdicts(tspec, folder, *(path.name for path in paths))
        different = [path for path in paths if given[path.name] != wanted[path.name]]
        for path in different[:10]:
            print(f"cram: {wanted[path.name]}, tspec: {given[path.name]}\n{path.read_text()}\n")
    counts = collections.Counter(wanted.values())
    print(f"{len(different)} of {FILES} differ; cram has {dict(counts)}")
    return 1 if different or min(counts["pass"], counts["fail"]) < FILES / 4 else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1))
