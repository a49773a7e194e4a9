"""Fails if the manual leaves out something that users can type: check_mentions.py TSPEC TOP"""

import re
import subprocess
import sys
from pathlib import Path

from pages import FENCED, find_directives, find_pages


def find_all(pattern: str, text: str) -> list[str]:
    found: list[str] = re.findall(pattern, text, re.MULTILINE)
    if not found:
        raise SystemExit(f"nothing matches {pattern}; has the format that it reads changed?")
    return found


def vocabulary(tspec: Path, top: Path) -> set[str]:
    def help_of(*command: str) -> str:
        return subprocess.check_output([tspec, *command, "--help"], text=True)

    library = (top / "runtime/plan/library.def").read_text()
    prelude = (top / "stdlib/prelude.tspec").read_text()
    commands = find_all(r"^  ([a-z]+)  ", help_of())
    helps = help_of() + "".join(help_of(command) for command in commands)
    return {
        *find_directives(top),
        *find_all(r'^FACT\(\w+, "(\w+)"', library),
        *find_all(r'^FUNCTION\(\w+, "(\w+\()', library),
        *find_all(r"^FN (\w+\()", prelude),
        *(f"tspec {command}" for command in commands),
        *find_all(r"(?:^  |(?<=-\w),)(--?[a-z][a-zA-Z-]*)", helps),
    }


def main(tspec: Path, top: Path) -> int:
    # Only code in running text and tables counts: to be used in an example is not to be explained.
    prose = "\n".join(FENCED.sub("", page.read_text()) for page in find_pages(top))
    code = "\n".join(re.findall(r"`([^`\n]+)`", prose))
    missing = [word for word in sorted(vocabulary(tspec, top))
               if not re.search(rf"(?<![\w-]){re.escape(word)}(?:(?<=\()|(?![\w-]))", code)]
    for word in missing:
        print(f"no page mentions `{word}`")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
