"""Makes seeds of the project's examples, docs and tests.

seeds.py FOLDER COUNT puts at most COUNT, chosen at random, into each FOLDER/TARGET/.
"""

import hashlib
import random
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LONGEST = 8192
FENCE = re.compile(r"^```\w*.*\n((?:.*\n)*?)```$", re.M)
FIXTURE = re.compile(r"^FILE .*\n((?:\n*[ \t].*\n)+)", re.M)
STRING = re.compile(r'R"\((.*?)\)"|"((?:[^"\\\n]|\\.)+)"')
TEST = re.compile(r"^(NAME|PROPERTY) ", re.M)
PLACEHOLDER = re.compile(r"\{\{[\w.]+\}\}")


def read(*patterns: str) -> list[str]:
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return [path.read_text(errors="replace") for path in paths if path.is_file()]


def fixtures(texts: list[str]) -> list[str]:
    return [textwrap.dedent(body) for text in texts for body in FIXTURE.findall(text)]


def documents() -> list[str]:
    """Suites, the code blocks of pages, and the files that either hold."""
    texts = read("stdlib/*.tspec", *(f"{folder}/**/*.{ending}" for folder in ("examples", "tests")
                                     for ending in ("tspec", "suite")))
    texts += [block for page in read("*.md", "docs/*.md") for block in FENCE.findall(page)]
    return texts + fixtures(texts)


def strings(*patterns: str) -> list[str]:
    return [raw or re.sub(r'\\(["\\])', r"\1", plain.replace("\\n", "\n"))
            for text in read(*patterns) for raw, plain in STRING.findall(text)]


def suites(texts: list[str]) -> Iterator[str]:
    """Each test with its file's definitions. Those of a project go where the targets look."""
    for text in texts:
        blocks = re.split(r"\n\n+(?=\S)", text)
        shared = "".join(block + "\n\n" for block in blocks if not TEST.search(block))
        if re.search(r"^(POLICY|ALLOCATION|MUTATE|PROFILE|DISCOVER|UNCLAIMED_OK)\b", shared, re.M):
            yield f"NAME a\nRUN a\nEXPECT a\n\f\f{shared}"
        elif re.search(r"^[A-Z_]+ ", text, re.M):
            yield from [shared + block + "\n" for block in blocks if TEST.search(block)] or [shared]


def arguments(texts: list[str], keywords: str) -> list[str]:
    return [line for text in texts for line in re.findall(f"^(?:{keywords}) (.+)", text, re.M)]


def seeds() -> dict[str, list[str]]:
    texts = documents()
    tests = list(suites(texts + strings("tests/unit/compiler/*.cpp", "tests/editing/*.cpp")))
    cases = [line.split(" => ")[0] for text in read("tests/unit/compiler/library_cases.txt")
             for line in text.splitlines() if " => " in line]
    tests += [f"NAME a\nLET v = {case}\nRUN a {{{{v}}}}\nEXPECT a\n" for case in cases]
    patterns = arguments(texts, r"EXPECT|EXPECT_(?:NONE|STD\w+|REGEX\w*)|READY")
    patterns += strings("tests/unit/regex/*.cpp")
    commands = arguments(texts, "RUN|THEN|SETUP") + strings("tests/unit/compiler/values_test.cpp")
    programs = read(*(f"examples/**/*.{ending}" for ending in ("sh", "py", "c", "js")),
                    "base/*.cpp", "scripts/*") + fixtures(read("tests/unit/mutation/*"))
    sources = [part + "\n" for text in programs for part in [text, *text.split("\n\n")]]
    return {
        "check": tests,
        "format": tests,
        "compile": tests,
        "regexes": [f"{pattern}\f{pattern}" for pattern in patterns],
        "quoting": [PLACEHOLDER.sub("@", command) + "\fit's \"$(a)\" *\f\\\n`b`"
                    for command in commands if PLACEHOLDER.search(command)],
        "readers": [text for text in texts if text.startswith(("{", "[", "<"))]
        + read("fuzz/reports/*"),
        "strict": commands,
        "pages": [part for page in read("docs/*.md") for part in page.split("\n#")]
        + [text for text in texts if "$ " in text],
        "patterns": [f"{text}\f{text}" for text in texts if re.search(r"\((re|glob)\)$", text)],
        "screens": [drawn for command in commands
                    if (drawn := re.sub(r"\\(033|e|x1b)", "\x1b", command)) != command],
        "mutants": sources + read("fuzz/reports/verdicts.jsonl"),
    }


def main() -> None:
    for target, texts in seeds().items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        fitting = sorted({text.encode() for text in texts if len(text) <= LONGEST})
        for seed in random.sample(fitting, min(len(fitting), int(sys.argv[2]))):
            (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    main()
