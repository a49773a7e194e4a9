"""Edits a project at random, and after each edit compares --cache with --no-cache.

Usage: random_edits.py TSPEC [EDITS [SEED]]
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

SUITE = """\
SUITE
CWD {{ROOT}}
ENV GIT_OPTIONAL_LOCKS=0
EXPECT_OUTPUT good

NAME shell reads through a link
RUN read -r word <link; echo "$word"

NAME shell finds a program
RUN tool

NAME shell lists and looks
RUN test ! -e extra/flag && test "$(echo data/*)" = 'data/a data/b data/c' && test -x data/c
    echo good

NAME python imports
RUN /usr/bin/python3 -ISB py/main.py

NAME git reads a reference and a setting
RUN git -C repo cat-file blob refs/tags/answer; git -C repo config answer.word
EXPECT_OUTPUT= "goodgood\\n"

NAME static C reads
RUN bin/static data/b

NAME C loads a library
RUN bin/dynamic
"""
STATIC = """\
#include <stdio.h>
int main(int count, char** words) {
  FILE* file = fopen(words[count - 1], "r");
  if (!file) return 1;
  for (int c; (c = getc(file)) != EOF;) putchar(c);
}
"""
DYNAMIC = "#include <stdio.h>\nconst char* word(void);\nint main(void) { puts(word()); }\n"
LIBRARY = 'const char* word(void) { return "good"; }\n'
TEXTS = {
    "t.tspec": SUITE,
    "data/a": "good\n",
    "data/b": "good\n",
    "data/c": "evil\n",
    "first/other": "",
    "second/tool": "#!/bin/sh\necho good\n",
    "third/tool": "#!/bin/sh\necho evil\n",
    "py/main.py": "import sys\nsys.path[:0] = ['early', 'py']\nimport words\nprint(words.WORD)\n",
    "py/words.py": "WORD = 'good'\n",
    "unused/notes": "good\n",
}
PROGRAMS = ["data/c", "second/tool", "third/tool"]
HOLD_THE_WORD = ["data/a", "data/b", "second/tool", "py/words.py", "repo/.git/config",
                 "lib/libword.so"]

Undo = Callable[[], object]


def build_project() -> None:
    for name, text in TEXTS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
        Path(name).chmod(0o755 if name in PROGRAMS else 0o644)
    for folder in ("bin", "lib", "early", "earlylib", "extra"):
        os.mkdir(folder)
    os.symlink("data/a", "link")
    for source, options in ((STATIC, "-static -o bin/static"),
                            (LIBRARY, "-shared -fPIC -o lib/libword.so"),
                            (DYNAMIC, "-Llib -lword -o bin/dynamic")):
        subprocess.run(["gcc", "-xc", "-", *options.split()], input=source.encode(), check=True)
    subprocess.run("git init -q repo && cd repo && git config answer.word good &&"
                   "git tag answer $(printf good | git hash-object -w --stdin)",
                   shell=True, check=True)


def overwrite(name: str, content: bytes) -> None:
    """Keeps the inode and the time."""
    before = os.stat(name)
    Path(name).write_bytes(content)
    os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


def edit_contents(name: str) -> Undo:
    old = Path(name).read_bytes()
    overwrite(name, old.replace(b"good", b"evil"))
    return lambda: overwrite(name, old)


def edit_mode(name: str) -> Undo:
    old = os.stat(name).st_mode
    os.chmod(name, old ^ 0o111)
    return lambda: os.chmod(name, old)


def point_link(target: str) -> None:
    os.remove("link")
    os.symlink(target, "link")


def edit_link(target: str) -> Undo:
    old = os.readlink("link")
    point_link(target)
    return lambda: point_link(old)


def add_file(name: str, like: str) -> Undo:
    shutil.copy(like, name)
    edit_contents(name)
    return lambda: os.remove(name)


def remove_file(name: str) -> Undo:
    aside = tempfile.mktemp(dir="..")
    os.rename(name, aside)
    return lambda: os.rename(aside, name)


def reorder_path(folders: list[str]) -> Undo:
    old = os.environ["PATH"]
    os.environ["PATH"] = ":".join([os.path.abspath(f) for f in folders] + ["/usr/bin", "/bin"])
    return lambda: os.environ.update(PATH=old)


def edit_input(dice: random.Random) -> tuple[str, Undo]:
    new, like = dice.choice([
        ("first/tool", "second/tool"), ("early/words.py", "py/words.py"), ("data/d", "data/a"),
        ("earlylib/libword.so", "lib/libword.so"), ("extra/flag", "data/a")])
    removable = [*HOLD_THE_WORD, "bin/static", "link", "repo/.git/refs/tags/answer"]
    kind = dice.choice(["contents", "contents", "mode", "link", "new", "removed", "PATH"])
    if kind == "contents":
        return kind, edit_contents(dice.choice(HOLD_THE_WORD))
    if kind == "mode":
        return kind, edit_mode(dice.choice([*PROGRAMS, "bin/static", "bin/dynamic", "data/a"]))
    if kind == "link":
        return kind, edit_link(dice.choice(["data/b", "data/c", "gone", "extra/../data/a"]))
    if kind == "new" and not os.path.exists(new):
        return kind, add_file(new, like)
    if kind == "PATH":
        return kind, reorder_path(dice.sample(["first", "second", "third"], 3))
    return "removed", remove_file(dice.choice(removable))


def edit_no_input(dice: random.Random) -> None:
    path = Path(dice.choice(["unused/notes", "unused/more", "bin/new", "lib/libother.so", "NEWS"]))
    if path.exists() and dice.random() < 0.3:
        path.unlink()
    else:
        path.write_text(str(dice.random()))


def statuses(tspec: str, option: str) -> list[str]:
    run = subprocess.run([tspec, "run", option, "--no-history", "--json", "-"], capture_output=True)
    return [test["status"] for test in json.loads(run.stdout)["tests"]]


def main(tspec: str, edits: int, seed: int) -> int:
    dice = random.Random(seed)
    build_project()
    reorder_path(["first", "second", "third"])
    os.environ["LD_LIBRARY_PATH"] = "earlylib:lib"
    previous = statuses(tspec, "--cache")
    assert set(previous) == {"pass"}, previous
    undos: list[Undo] = []
    counts: Counter[str] = Counter()
    while counts["edits"] < edits:
        roll = dice.random()
        if roll < 0.25:
            kind = "no input"
            edit_no_input(dice)
        elif undos and roll < 0.5 + len(undos) / 10:
            kind = "undone"
            undos.pop()()
        else:
            try:
                kind, undo = edit_input(dice)
            except FileNotFoundError:
                continue
            undos.append(undo)
        # In this order, because a failure drops the passes that it contradicts.
        cached = statuses(tspec, "--cache")
        real = statuses(tspec, "--no-cache")
        if [status.replace("cached", "pass") for status in cached] != real:
            print(f"edit {counts['edits']} ({kind}): {cached}, but really {real}")
            return 1
        counts.update({"edits": 1, kind: 1, "verdicts changed": sum(
            old.replace("cached", "pass") != new for old, new in zip(previous, real))})
        if kind == "no input":
            counts.update({"reused": cached.count("cached"), "reusable": real.count("pass")})
        previous = cached
    print(", ".join(f"{name}: {count}" for name, count in counts.items()))
    return int(counts["reused"] < 0.95 * counts["reusable"] or counts["verdicts changed"] == 0)


if __name__ == "__main__":
    program = os.path.abspath(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        os.mkdir(scratch + "/project")
        os.chdir(scratch + "/project")
        sys.exit(main(program, int((sys.argv[2:] or ["2000"])[0]), int((sys.argv[3:] or ["1"])[0])))
