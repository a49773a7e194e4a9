"""What the language server says about a whole file: errors, fixes, outline, layout and lenses."""

import subprocess
import unittest

from client import TSPEC, EditorTest, covered, edited, position_after

TEST = "NAME t\nRUN true\nRETURN_CODE 0\n"


class Diagnostics(EditorTest):
    def test_they_follow_the_buffer_and_not_the_disk(self) -> None:
        self.save("a.tspec", "NONSENSE\n")
        self.assertEqual(self.problems(TEST), [])
        self.assertEqual(
            self.problems(TEST + "ASSERT 1 == 'a'\n\nNAME half\nRUN"),
            [("type-mismatch", "== 'a'"), ("bad-argument", "RUN")],
        )

    def test_a_warning_is_one_and_can_be_allowed(self) -> None:
        text = TEST + "TABLE\n  n\n  # small\n"
        self.problems(text)
        self.assertEqual([each["severity"] for each in self.client.diagnostics(self.uri)], [2])
        self.assertEqual(self.problems(text + "ALLOW taken-as-text"), [])

    def test_positions_are_right_however_the_file_is_saved(self) -> None:
        text = "VAR a é日😀{{one}}\nNAME 😀\nRUN echo 😀\n    😀 {{two}} {{a}}\nEXPECT x\n"
        for saved in (text, text.replace("\n", "\r\n"), "\ufeff" + text):
            self.assertEqual(
                self.problems(saved), [("unknown-name", "{{one}}"), ("unknown-name", "{{two}}")]
            )

    def test_other_encodings_can_be_agreed(self) -> None:
        for name, character in (("utf-8", 13), ("utf-16", 9), ("utf-32", 8)):
            client = self.start({"general": {"positionEncodings": ["ebcdic", name, "utf-16"]}})
            self.assertEqual(self.announced["positionEncoding"], name)
            client.type(self.uri, "VAR a 日😀{{one}}\n" + TEST)
            [found] = client.diagnostics(self.uri)
            self.assertEqual(found["range"]["start"], {"line": 0, "character": character})

    def test_a_change_may_have_a_range(self) -> None:
        self.assertEqual(len(self.problems("VAR a 😀{{TPM}}\r\n" + TEST)), 1)
        span = {"start": position_after("VAR a 😀{{T"), "end": position_after("VAR a 😀{{TPM")}
        changes = [{"range": span, "text": "MP"}]
        params = {"textDocument": {"uri": self.uri, "version": 2}, "contentChanges": changes}
        self.client.notify("textDocument/didChange", params)
        self.assertEqual(self.client.diagnostics(self.uri), [])

    def test_unsaved_modules_and_projects_count(self) -> None:
        project = self.save("project.tspec", "VAR one 1\n")
        module = self.save("lib/m.tspec", "VAR two 2\n")
        self.assertEqual(self.problems("USE lib/m.tspec\n" + TEST + "EXPECT {{one}}{{two}}"), [])
        for count, uri in enumerate((project, module), start=1):
            self.client.type(uri, "")
            self.assertEqual(len(self.client.diagnostics(self.uri)), count)
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": module}})
        self.assertEqual(len(self.client.diagnostics(self.uri)), 1)

    def test_an_error_in_a_module_stands_at_its_use(self) -> None:
        self.save("m.tspec", "USE ./deep.tspec\n")
        deep = self.save("deep.tspec", "\ufeffLET a = 1 +\n")
        self.assertEqual(self.problems(TEST + "USE m.tspec"), [("bad-expression", "USE m.tspec")])
        [related] = self.client.diagnostics(self.uri)[0]["relatedInformation"]
        self.assertEqual(related["location"]["uri"], deep)
        self.assertEqual(related["location"]["range"]["start"], position_after("LET a = 1 +"))

    def test_paths_start_at_the_root(self) -> None:
        self.uri = self.save("sub/a.tspec", "")
        self.save("top.txt", "")
        self.assertEqual(self.problems(TEST + "EXPECT_FILE top.txt"), [])
        self.save("sub/project.tspec", "")
        self.assertEqual(self.problems(TEST + "EXPECT_FILE top.txt"), [("missing-file", "top.txt")])

    def test_equal_ids_are_found(self) -> None:
        self.assertEqual(self.problems(f"{TEST}\n{TEST}"), [("duplicate-name", "NAME t")])
        self.assertEqual(self.problems(f"{TEST}TABLE a\n 1\n 2\n 1"), [("duplicate-name", "1")])
        self.assertEqual(self.problems(f"{TEST}EACH a in [1]\n\n{TEST}EACH a in [2]"), [])
        self.assertEqual(self.problems(f"{TEST}\n{TEST}ALLOW duplicate-name"), [])

    def test_a_buffer_need_not_be_a_file(self) -> None:
        self.uri = "untitled:Untitled-1"
        self.assertEqual(self.problems(TEST + "TTI"), [("unknown-directive", "TTI")])
        self.assertEqual(self.client.ask("codeLens", self.uri), [])


class Edits(EditorTest):
    def test_did_you_mean_is_a_quick_fix(self) -> None:
        self.save("base.tspec", "")
        start = "FEATURE kernel-6 true\nCOMPONENT core x\nLET point = {width: 1}\n" + TEST
        for line, wrong, right in [
            ("% x", "EXPCET", "EXPECT"),
            ('%= "x"', "STDNI", "STDIN"),
            ("% x", "STDOUT", "EXPECT_STDOUT"),
            ("EXPECT 😀 {{%.width}}", "piont", "point"),
            ("EXPECT {{point.%}}", "widht", "width"),
            ("ASSERT point.% == 1", "widht", "width"),
            ("ASSERT output.%() == ''", "stirp", "strip"),
            ("ASSERT %(output) == ''", "stirp", "strip"),
            ("LET a: % = ''", "strnig", "string"),
            ("TABLE a:%\n 1", "itn", "int"),
            ("REQUIRES_FEATURE kernel-6 !%", "kernle-6", "kernel-6"),
            ('USE "%"', "shlel", "shell"),
            ("ALLOW %", "duplicate-nmae", "duplicate-name"),
            ("\nSUITE\nPATHS x @%", "croe", "core"),
        ]:
            text = start + line.replace("%", wrong)
            self.client.type(self.uri, text)
            span = {"start": position_after(start), "end": position_after(text)}
            actions = self.client.ask("codeAction", self.uri, range=span, context={})
            fixed = [edited(text, each["edit"]["changes"][self.uri]) for each in actions]
            self.assertEqual(fixed, [start + line.replace("%", right)])

    def test_only_the_fixes_asked_for_are_given(self) -> None:
        self.client.type(self.uri, TEST + "TTI")
        for line, only, count in ((3, "quickfix", 1), (3, "source", 0), (0, "quickfix", 0)):
            place = {"line": line, "character": 0}
            span = {"start": place, "end": place}
            actions = self.client.ask("codeAction", self.uri, range=span, context={"only": [only]})
            self.assertEqual(len(actions), count)

    def test_formatting_is_that_of_fmt(self) -> None:
        for text in ("# 😀\r\nNAME  😀\r\nTTY\r\n", "TTY\n\n\nTTY\n", "\ufeff\nTTY", "TTY\r\nTTY\n"):
            self.client.type(self.uri, text)
            wanted = subprocess.check_output([TSPEC, "fmt", "-"], input=text.encode()).decode()
            self.assertEqual(edited(text, self.client.ask("formatting", self.uri)), wanted)
        for text, answer in ((TEST, ()), ("NONSENSE  a", None)):
            self.client.type(self.uri, text)
            edits = self.client.ask("formatting", self.uri)
            self.assertEqual(edits if edits is None else tuple(edits), answer)


class Overview(EditorTest):
    def test_the_outline_has_blocks_and_definitions(self) -> None:
        text = "FN f() -> int = 1\n\nSUITE\n\nRUN true\nNAME 😀 t\nLET a = 1\nNONSENSE\n\nNAME"
        self.client.type(self.uri, text)
        symbols = self.client.ask("documentSymbol", self.uri)
        self.assertEqual([each["name"] for each in symbols], ["f", "SUITE", "😀 t", "NAME"])
        self.assertEqual(covered(text, symbols[2]["selectionRange"]), "😀 t")
        self.assertEqual(covered(text, symbols[2]["range"]), text.split("\n\n")[2])
        self.assertEqual([each["name"] for each in symbols[2]["children"]], ["a"])

        plain = self.start({})
        plain.type(self.uri, text)
        flat = plain.ask("documentSymbol", self.uri)[3]
        self.assertEqual((flat["containerName"], flat["location"]["uri"]), ("😀 t", self.uri))

    def test_each_lens_selects_its_test_with_all_its_rows(self) -> None:
        self.save("project.tspec", "ALLOW duplicate-name\nSUITE\nRUN true\nRETURN_CODE 0\n")
        self.save("other/a.tspec", "")
        text = "NAME t\n\nNAME t\n\nNAME t 2\nEACH n in [1, 2]\n\nNAME a: *\n\nNAME a: bc\n"
        self.uri = self.save("-x/a.tspec", text)
        self.client.type(self.uri, text)
        selected = {}
        for lens in self.client.ask("codeLens", self.uri):
            self.assertEqual(lens["command"]["command"], "tspec.run")
            self.assertRegex(covered(text, lens["range"]), "^NAME ")
            [test] = lens["command"]["arguments"]
            self.assertEqual(test["uri"], self.uri)
            command = [TSPEC, "list", "./-x/a.tspec", "--filter=" + test["filter"]]
            alone = {"TEST_FILTER": ""}
            listed = subprocess.check_output(command, cwd=self.folder, env=alone, text=True)
            selected[test["id"]] = [each.removeprefix(test["id"]) for each in listed.splitlines()]
        self.assertEqual(
            selected,
            {
                "-x/a.t": [""],
                "-x/a.t #2": [""],
                "-x/a.t 2": ["[n=1]", "[n=2]"],
                "-x/a.a: *": [""],
                "-x/a.a: bc": [""],
            },
        )


if __name__ == "__main__":
    unittest.main()
