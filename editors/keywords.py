"""Copies the keywords of grammar/directives.def into the editors' grammars.

    python3 editors/keywords.py [--check] [TOP]

With --check it writes nothing, and fails if a grammar is out of date.
"""

import argparse
import re
import sys
from pathlib import Path

ROW = re.compile(r'DIRECTIVE\((\w+), (\w+), [^,]+, (\w+), "((?:[^"\\]|\\.)*)", "(.*)"\)')

# What the table's shapes and examples do not tell.
SPECIAL = {"BUILD": "shell", "FEATURE": "shell", "FINGERPRINT": "shell", "INTERPRETER": "shell",
           "SERVE": "shell", "TABLE": "table", "TRANSCRIPT": "lines", "EXPECT_LIKE": "lines",
           "EXPECT_UNORDERED": "lines", "EXPECT_SCREEN": "lines"}

# Where each grammar has the list of one kind, and what stands between two keywords.
GRAMMARS = {
    "editors/vscode/syntaxes/tspec.tmLanguage.json": (r"(?<=\(\?<{kind}>)[^)]*", "|"),
    "editors/vim/syntax/tspec.vim": (r"(?<=^let s:{kind} = ')[^']*", " "),
}


def kind_of(shape: str, count: str, example: str, summary: str) -> str:
    if count == "Once" and summary.startswith("Starts "):
        return "head"
    if example == "command":
        return "shell"
    if example.startswith("regex"):
        return "regex"
    if shape.endswith("Code"):
        return "code"
    return "text" if shape.endswith("Text") or shape == "Fixture" else "words"


def read_keywords(table: str) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for line in re.findall(r"^DIRECTIVE.*", table, re.MULTILINE):
        row = ROW.fullmatch(line.rstrip())
        if not row:
            raise SystemExit(f"cannot read this row of the table: {line}")
        keyword, shape, *rest = row.groups()
        kinds.setdefault(SPECIAL.get(keyword) or kind_of(shape, *rest), []).append(keyword)
        if shape in ("Text", "OptionalText", "Fixture") and SPECIAL.get(keyword) != "lines":
            kinds.setdefault("escaped", []).append(keyword + "=")
    return kinds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("top", nargs="?", type=Path, default=Path(__file__).resolve().parents[1])
    options = parser.parse_args()
    kinds = read_keywords((options.top / "grammar/directives.def").read_text())
    is_stale = False
    for name, (place, separator) in GRAMMARS.items():
        old = new = (options.top / name).read_text()
        for kind, keywords in kinds.items():
            new, count = re.subn(place.format(kind=kind), separator.join(sorted(keywords)), new,
                                 flags=re.MULTILINE)
            if count != 1:
                raise SystemExit(f"{name} must have one list of the kind `{kind}`")
        if new != old and options.check:
            print(f"{name} differs from the table of directives; run: python3 editors/keywords.py")
            is_stale = True
        elif new != old:
            (options.top / name).write_text(new)
    return 1 if is_stale else 0


if __name__ == "__main__":
    sys.exit(main())
