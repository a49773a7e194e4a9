"""Opens the HTML report in Chromium: report_test.py TSPEC"""
# mypy: ignore-errors

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

TSPEC = Path(sys.argv.pop(1)).resolve()
MARKUP = "</text></svg><img src=x onerror=\"document.title='run'\">&amp;"
SUITE = rf"""
NAME draws
TTY 80x4
FILE markup
  {MARKUP}
RUN printf '\e[1;31mred\e[0m \e[44m漢\e[0m \e[38;2;1;2;3ma  b\e[0m\n'; read -rs; cat markup
WAIT red
PRESS Enter
WAIT <b>never</b>

NAME passes
RUN echo a
EXPECT a

NAME runs a script
RUN bash {{{{ROOT}}}}/*.sh
RETURN_CODE 0
"""
SCRIPT = f"if false; then\n\techo never\nfi\n# </table>{MARKUP}\n"


def start_browser(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "host-resolver-rules=MAP * ~NOTFOUND",
                 f"user-data-dir={folder}/profile"]:
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it refuses to start otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = Service(shutil.which("chromedriver"), env={**os.environ, "HOME": str(folder)})
    return webdriver.Chrome(service=service, options=options)


class Report(unittest.TestCase):
    page = "run.html"

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (folder / "t.tspec").write_text(SUITE)
        (folder / "<img src=x>.sh").write_text(SCRIPT)
        for command in ["run --html run.html --json run.json --coverage run.lcov",
                        "merge --html merged.html run.json"]:
            ended = subprocess.run([TSPEC, *command.split()], cwd=folder, capture_output=True)
            assert ended.returncode == 1, ended
        cls.browser = cls.enterClassContext(start_browser(folder))
        cls.url = (folder / cls.page).as_uri()

    def setUp(self):
        self.browser.get(self.url)

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts_of(self, figure):
        return {text.get_property("textContent").strip(): text
                for text in self.find("figure")[figure].find_elements(By.TAG_NAME, "text")}

    def test_each_step_has_its_screen(self):
        self.assertEqual([caption.text for caption in self.find("figcaption")],
                         ["line 7: WAIT red", "line 8: PRESS Enter", "line 9: WAIT <b>never</b>",
                          "at the end"])
        self.assertNotIn(MARKUP, self.texts_of(0))

    def test_colours_and_attributes_are_drawn(self):
        texts = self.texts_of(0)
        self.assertEqual(texts["red"].value_of_css_property("fill"), "rgb(205, 0, 0)")
        self.assertEqual(texts["red"].value_of_css_property("font-weight"), "700")
        self.assertEqual(texts["a  b"].value_of_css_property("fill"), "rgb(1, 2, 3)")
        self.assertEqual(self.find("figure rect")[0].value_of_css_property("fill"),
                         "rgb(0, 0, 238)")

    def test_text_stands_in_its_columns(self):
        texts = self.texts_of(0)
        cell = self.find("figure svg")[0].rect["width"] / 80
        start = texts["red"].rect["x"]
        self.assertEqual([round((texts[text].rect["x"] - start) / cell) for text in ["漢", "a  b"]],
                         [4, 7])
        self.assertEqual(round(texts["a  b"].rect["width"] / cell), 4)

    def test_markup_stays_text(self):
        self.assertIn(MARKUP, self.texts_of(-1))
        self.assertEqual(self.find("img, figcaption b"), [])
        self.assertNotEqual(self.browser.title, "run")

    def test_a_source_opens_to_show_its_lines(self):
        [summary] = self.find("#coverage summary")
        self.assertEqual(summary.text.split("\n"), ["50.0%", "<img src=x>.sh", "1 of 2 lines"])
        rows = self.find("#coverage tr")
        is_visible = "return arguments[0].checkVisibility()"
        self.assertFalse(self.browser.execute_script(is_visible, rows[0]))
        summary.click()
        self.assertTrue(self.browser.execute_script(is_visible, rows[0]))
        cells = [[cell.get_property("textContent") for cell in row.find_elements(By.XPATH, "*")]
                 for row in rows]
        self.assertEqual([row[:2] for row in cells], [["1", "1"], ["2", "0"], ["3", ""], ["4", ""]])
        self.assertEqual([row[2] for row in cells], SCRIPT.splitlines())
        colours = {row.value_of_css_property("background-color") for row in rows[:3]}
        self.assertEqual(len(colours), 3)

    def test_the_security_policy_blocks_nothing_of_the_page(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def test_the_search_box_finds_text_on_a_screen(self):
        self.find("input[type=search]")[0].send_keys("onerror")
        shown = [test.text for test in self.find("details > summary") if test.is_displayed()]
        self.assertTrue(any("t.draws" in text for text in shown), shown)
        self.assertFalse(any("t.passes" in text for text in shown), shown)


class MergedReport(Report):
    page = "merged.html"


if __name__ == "__main__":
    unittest.main()
