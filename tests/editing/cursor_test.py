"""What the language server says at the cursor: completion, hover and definitions."""

import unittest
from pathlib import Path
from urllib.parse import unquote

from client import CURSOR, EditorTest, covered, edited

MODULE = """\
\ufeffVAR greeting 😀
TYPE Point = {x: int, y: float}
# Doubles ``` it.
FN twice(n: int) -> int = 2 * n
FN _private() -> int = 1
FEATURE fast-disk true
COMPONENT core src/*

SERVICE redis
RUN true
READY up

SUBJECT guard
RUN cat
"""
START = 'USE "./m.tspec"\nUSE shell\nLET origin = Point(0, 0)\n\nNAME 😀\n'


class CursorTest(EditorTest):
    def setUp(self) -> None:
        super().setUp()
        self.save("m.tspec", MODULE)
        self.save("project.tspec", "LET everywhere = 5s\n")


class Completion(CursorTest):
    def labels(self, marked: str) -> set[str]:
        return {item["label"] for item in self.at_cursor("completion", marked)["items"]}

    def test_it_offers_what_fits(self) -> None:
        for marked, wanted, unwanted in [
            ("RUN true\nEXP‸", "EXPECT EXPECT_LINE THEN", "RUN NAME FORALL BUILD DISCOVER"),
            ("RUN true\nEXPECT_OUTPUT\nTHEN true\n‸", "EXPECT_OUTPUT STDIN", "TIMEOUT"),
            ("\n‸", "NAME SERVICE FN", "POLICY READY_PORT"),
            ("\nPROPERTY p\n‸\nASSERT true", "FORALL ASSERT", "SERVE"),
            ("RUN echo 😀 {{‸", "TMP greeting origin everywhere", "twice RUN"),
            ("RUN echo\n    {{‸}}\nTABLE a | b:int\n  1 | 2\nEXPECT (?P<c>.)", "a b c", ""),
            ("RUN {{origin.‸", "x y", "TMP"),
            ("NEEDS redis\nRUN {{redis.p‸}}", "port", ""),
            ("ASSERT ‸", "output len twice guard Point shell not", "_private"),
            ("ASSERT len(origin.‸", "x y twice", "output"),
            ("ASSERT shell.‸", "command", "len"),
            ("ASSERT near(1, 2, ‸", "within: origin", ""),
            ("ASSERT all([p.‸ for p in [origin]])", "x y", ""),
            ('ASSERT "{{ori‸', "origin", "len"),
            ("FN f(point: Point) -> int = 1 if (point.‸", "x y", ""),
            ("FN f(point: ‸", "Point int list", "origin"),
            ("GEN g() -> int = draw first = int(); draw second = ‸", "first one_of", "second"),
            ("FLAKY ‸", "until= reason= suites= if", "output"),
            ('SKIP reason="r" ‸', "if", "arch"),
            ('SKIP reason="r" if ‸', "arch", "reason="),
            ("FILE run.sh ‸", "mode=", ""),
            ("DISABLE_CHECKS ‸", "process-leak reason=", ""),
            ("PROMOTE ‸", "live runs= p90=", ""),
            ("NEEDS ‸", "redis", ""),
            ("REQUIRES_FEATURE !‸", "fast-disk", ""),
            ("COMPONENT all @‸", "core", ""),
            ("USE ‸", "shell ./m.tspec", "prelude ./project.tspec"),
            ("STREAM ‸", "stdout both", ""),
            ("TTY ‸", "off", ""),
            ("ALLOW ‸", "duplicate-name cannot-fail", "bad-regex"),
            ("TABLE\n  a | b:‸", "int words", ""),
            ("\nSUITE\nEXTENDS ‸", "m", "a"),
        ]:
            with self.subTest(marked):
                labels = self.labels(START + marked)
                self.assertEqual(set(wanted.split()) - labels, set())
                self.assertEqual(set(unwanted.split()) & labels, set())

    def test_it_is_silent_in_free_text(self) -> None:
        for marked in ("# EXP‸", "RUN ec‸", "RUN \\{{‸", 'ASSERT "a‸', "LET ‸", 'SKIP reason="a ‸',
                       "FILE f\n  ‸", "ENV ‸", "RUN a\n# {{‸\n    b"):
            self.assertEqual(self.labels(START + marked), set(), marked)

    def test_an_item_replaces_what_was_typed(self) -> None:
        for marked, label, wanted in [
            ("RUN 😀 {{gr‸}}", "greeting", "RUN 😀 {{greeting}}"),
            ("REQUIRES_FEATURE !fast-d‸", "fast-disk", "REQUIRES_FEATURE !fast-disk"),
            ('USE "./‸"', "./m.tspec", 'USE "./m.tspec"'),
            ("ti‸ 5", "TIMEOUT", "TIMEOUT 5"),
        ]:
            items = self.at_cursor("completion", START + marked)["items"]
            edits = [item["textEdit"] for item in items if item["label"] == label]
            self.assertEqual(edited(START + marked.replace(CURSOR, ""), edits), START + wanted)


class Hover(CursorTest):
    def test_it_gives_help_and_types(self) -> None:
        for marked, *parts in [
            ("TIME‸OUT 5", "Limits each phase"),
            ('STD‸IN= "a"', "Standard input"),
            ("RUN 😀 {{T‸MP}}", "TMP: string", "own folder"),
            ("RUN {{origin.y‸}}", "y: float"),
            ("RUN {{‸everywhere}}", "everywhere: duration", "= 5s"),
            ("LET ‸names = lines(output)", "names: list[string]"),
            ("EACH n in [1.5]\nRUN {{‸n}}", "n: float"),
            ("TABLE\n  ‸a:words\n  1", "a: list[string]"),
            ("ASSERT ‸twice(1) == 2", "````tspec\n# Doubles ``` it.\ntwice(n: int) -> int\n````"),
            ("ASSERT output.‸lines() == []", "lines(text: string) -> list[string]", "the lines"),
            ("ASSERT ‸exit_code == ", "exit_code: int"),
            ("ASSERT [‸size for size in [size('1B')]] == []", "size: size"),
            ("ASSERT near(1, 2, ‸within: 1)", "within: float"),
            ("FN f(p: ‸Point) -> int = 1", "{x: int, y: float}"),
            ("\nPROPERTY p\nFORALL l = shell.command(['a'])\nASSERT l.‸must_run", "list[string]"),
            ("ALLOW ‸cannot-fail", "so it proves"),
        ]:
            with self.subTest(marked):
                shown = self.at_cursor("hover", START + marked)["contents"]["value"]
                for part in parts:
                    self.assertIn(part, shown)

    def test_it_marks_the_word_and_is_silent_elsewhere(self) -> None:
        text = "\ufeffVAR a 😀{{TMP}}\r\n"
        found = self.at_cursor("hover", text.replace("TM", "TM" + CURSOR))
        self.assertEqual(covered(text, found["range"]), "TMP")
        for marked in ("RUN out‸put", "# R‸UN", "‸", "NONS‸ENSE", "ASSERT 'out‸put'"):
            self.assertIsNone(self.at_cursor("hover", marked), marked)

    def test_markdown_is_only_for_those_who_ask(self) -> None:
        self.client = self.start({})
        shown = self.at_cursor("hover", "LET ‸a = 1")["contents"]
        self.assertEqual(shown, {"kind": "plaintext", "value": "a: int\nLET a = 1"})


class Definition(CursorTest):
    def target(self, marked: str) -> tuple[Path, str]:
        """The file, and its text from the definition to the end of that line."""
        [location] = self.at_cursor("definition", marked)
        path = Path(unquote(location["uri"].removeprefix("file://")))
        is_open = location["uri"] == self.uri
        text = marked.replace(CURSOR, "") if is_open else path.read_text("utf-8-sig")
        start = location["range"]["start"]
        line_end = {"line": start["line"] + 1, "character": 0}
        return path, covered(text + "\n", {"start": start, "end": line_end})

    def test_it_crosses_files(self) -> None:
        for marked, name, start in [
            ("RUN {{‸greeting}}", "m", "greeting 😀"),
            ("RUN {{‸everywhere}}", "project", "everywhere = "),
            ("RUN {{‸origin.x}}", "a", "origin = "),
            ("RUN {{origin.‸y}}", "m", "y: float"),
            ("VAR greeting own\nRUN {{‸greeting}}", "a", "greeting own"),
            ("TABLE 😀 | b\n  1 | 2\nRUN {{‸b}}", "a", "b\n"),
            ("ASSERT m.‸twice(1", "m", "twice(n"),
            ("ASSERT ‸guard('')", "m", "guard\n"),
            ("LET p: ‸Point = origin", "m", "Point = "),
            ("FN f(a: int, n: int) -> int = ‸n", "a", "n: int"),
            ("ASSERT [‸n for n in [1]]", "a", "n in"),
            ("NEEDS ‸redis", "m", "redis\n"),
            ("NEEDS redis\nRUN {{‸redis.port}}", "m", "redis\n"),
            ("REQUIRES_FEATURE !fast-‸disk", "m", "fast-disk true"),
            ("USE ./‸m.tspec", "m", "VAR greeting"),
            ("\nSUITE\nEXTENDS ‸m", "m", "VAR greeting"),
            ("USE ‸shell", "shell", "# "),
            ("ASSERT shell.‸command()", "shell", "command("),
            ("ASSERT ‸clamp(1, 2, 3)", "prelude", "clamp(x"),
        ]:
            with self.subTest(marked):
                path, line = self.target(START + marked)
                self.assertEqual((path.stem, line[: len(start)]), (name, start))

    def test_what_is_built_in_has_none(self) -> None:
        self.assertEqual(self.at_cursor("definition", "ASSERT ‸env('A') == TMP"), [])

    def test_a_standard_module_is_a_read_only_file_without_errors(self) -> None:
        for marked in ("USE ‸shell", "LET a = ‸clamp(1, 2, 3)"):
            path, _ = self.target(marked)
            self.assertTrue(path.is_relative_to(self.folder / ".cache/tspec"))
            self.assertEqual(path.stat().st_mode & 0o222, 0)
            self.client.type(path.as_uri(), path.read_text())
            self.assertEqual(self.client.diagnostics(path.as_uri()), [])


if __name__ == "__main__":
    unittest.main()
