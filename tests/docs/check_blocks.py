"""Runs the suites in the manual: check_blocks.py TSPEC TOP

docs/architecture.md says how to mark a block. tspec itself runs the console blocks.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import Block, find_blocks, find_directives, find_pages

# For each mark, the arguments that tspec gets and the exit code that it must give.
MODES = {
    "passes": (["run", "--no-skips"], 0),
    "skips": (["run"], 0),
    "fails": (["run"], 1),
    "invalid": (["check"], 2),
    "check": (["check"], 0),
    "module": (["check"], 0),
}


class Untrue(Exception):
    """A block does not do what its page says."""


class PageRunner:
    """Runs one page's blocks in order. Each suite gets a folder, with the modules above it."""

    def __init__(self, tspec: Path, scratch: Path, directives: list[str]) -> None:
        self.scratch = scratch
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.modules: dict[str, str] = {}
        self.directive = re.compile(rf"^(?:{'|'.join(directives)})=?(?:\s|$)", re.MULTILINE)
        (scratch / "bin").mkdir()
        (scratch / "bin/tspec").symlink_to(tspec)
        self.environment = os.environ | {"PATH": f"{scratch}/bin:{os.environ['PATH']}",
                                         "XDG_CACHE_HOME": f"{scratch}/cache",
                                         "LC_ALL": "C"}

    def check(self, block: Block) -> None:
        if block.language == "tspec":
            self.check_suite(block)
        elif block.marks and block.marks[0].startswith("file="):
            self.modules[block.marks[0].removeprefix("file=")] = block.text
        elif block.language != "console" and self.directive.search(block.text):
            raise Untrue("this looks like a suite, so fence it as `tspec` to have it checked")

    def check_suite(self, block: Block) -> None:
        names = [mark.removeprefix("file=") for mark in block.marks if mark.startswith("file=")]
        names += ["project.tspec"] * block.marks.count("project")
        modes = [mark for mark in block.marks if not re.match("file=|project$", mark)] or ["passes"]
        if len(names) > 1 or len(modes) > 1 or modes[0] not in MODES:
            raise Untrue(f"a block takes file=NAME and one of: {', '.join(MODES)}")
        name = names[0] if names else "example.tspec"
        self.folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for path, text in (self.modules | {name: block.text}).items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)
        if modes == ["module"]:
            self.modules[name] = block.text
        arguments, wanted = MODES[modes[0]]
        done = self.run(["tspec", *arguments, name])
        if done.returncode != wanted:
            raise Untrue(f"the exit code is {done.returncode}, not {wanted}:\n{done.stdout}")
        if wanted == 0 and "warning[" in done.stdout:
            raise Untrue(f"there is a warning:\n{done.stdout}")

    def run(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=300, check=False)


def main(tspec: Path, top: Path) -> int:
    checked = untrue = 0
    for page in find_pages(top):
        with tempfile.TemporaryDirectory() as scratch:
            runner = PageRunner(tspec, Path(scratch), find_directives(top))
            for block in find_blocks(page.read_text()):
                checked += block.language == "tspec"
                try:
                    runner.check(block)
                except Untrue as error:
                    untrue += 1
                    print(f"{page.relative_to(top)}:{block.line}: {error}")
    print(f"{checked} blocks checked, {untrue} untrue")
    return 0 if checked > 0 and untrue == 0 else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
