"""Finds the pages of the manual, their code blocks, and the directives that they may use."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCED = re.compile(r"^ *(?P<fence>```+|~~~+)(?P<info>.*)\n(?P<text>(?:.*\n)*?) *(?P=fence) *$",
                    re.MULTILINE)
INDENTED = re.compile(r"(?<=\n\n)(?: {4}.*\n)+")


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    marks: list[str]
    text: str


def find_pages(top: Path) -> list[Path]:
    return sorted([*top.glob("*.md"), *top.glob("docs/**/*.md"), *top.glob("examples/**/*.md")])


def find_blocks(page: str) -> list[Block]:
    def block(match: re.Match[str], info: str, text: str) -> Block:
        language, *marks = info.split() or [""]
        line = match.string.count("\n", 0, match.start()) + 1
        return Block(line, language, marks, textwrap.dedent(text))

    prose = FENCED.sub(lambda match: "\n" * match[0].count("\n"), page)
    return ([block(match, match["info"], match["text"]) for match in FENCED.finditer(page)] +
            [block(match, "", match[0]) for match in INDENTED.finditer(prose)])


def find_directives(top: Path) -> list[str]:
    table = (top / "grammar/directives.def").read_text()
    return re.findall(r"^DIRECTIVE\((\w+)", table, re.MULTILINE)
