"""Shows that the checks of the manual catch a page that is wrong: checks_test.py TSPEC"""

import contextlib
import io
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

import check_blocks
import check_mentions

PASSING = "NAME t\nRUN echo hi\nEXPECT hi\n"
FAILING = "NAME t\nRUN echo hi\nEXPECT bye\n"
SOURCES = {
    "grammar/directives.def": "DIRECTIVE(NAME, Line)\nDIRECTIVE(EXPECT, Text)\n",
    "runtime/plan/library.def": 'FACT(arch, "arch")\nFUNCTION(lower, "lower(text: string)")\n',
    "stdlib/prelude.tspec": "FN abs(x: T) -> T = x\n",
}


def fenced(info: str, text: str) -> str:
    return f"```{info}\n{text}```\n\n"


def complaints(check: Callable[[Path, Path], int], page: str) -> str:
    """What the check prints about a manual of one new page, or nothing if it accepts it."""
    with tempfile.TemporaryDirectory() as top, contextlib.redirect_stdout(io.StringIO()) as printed:
        for name, text in (SOURCES | {"docs/more/new.md": page}).items():
            Path(top, name).parent.mkdir(parents=True, exist_ok=True)
            Path(top, name).write_text(text)
        return printed.getvalue() if check(Path(sys.argv[1]).resolve(), Path(top)) != 0 else ""


class ChecksTest(unittest.TestCase):
    def test_accepts_a_true_page(self) -> None:
        page = fenced("tspec fails", FAILING) + fenced("tspec file=a.tspec", PASSING)
        self.assertEqual(complaints(check_blocks.main, page), "")

    def test_refuses_an_untrue_block(self) -> None:
        for block, complaint in [
            (fenced("tspec", FAILING), "is 1, not 0"),
            (fenced("tspec", PASSING + 'SKIP reason="x"\n'), "is 1, not 0"),
            (fenced("tspec fails", PASSING), "is 0, not 1"),
            (fenced("tspec check", "NAME t\n"), "is 2, not 0"),
            (fenced("tspec", PASSING + "TABLE\n  n\n  # small\n"), "a warning"),
            (fenced("tspec fials", FAILING), "one of"),
            (fenced("", PASSING), "looks like a suite"),
            ("Text.\n\n    NAME t\n", "looks like a suite"),
        ]:
            with self.subTest(block):
                page = fenced("tspec", PASSING) + block
                self.assertIn(complaint, complaints(check_blocks.main, page))

    def test_names_what_is_not_mentioned(self) -> None:
        said = complaints(check_mentions.main, "`NAME`, `EXPECT_LINE` and `--update-slo`")
        for word in ["EXPECT", "arch", "lower(", "abs(", "--update", "--jobs", "-k", "tspec plan"]:
            self.assertIn(f"`{word}`", said)
        for word in ["NAME", "--update-slo"]:
            self.assertNotIn(f"`{word}`", said)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
