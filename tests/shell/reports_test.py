"""Checks what users are told: the holes of the example guard, and mistakes in arguments."""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TSPEC, EXAMPLES = sys.argv[1:3]


class Reports(unittest.TestCase):
    def test_three_holes_are_reported_minimal(self) -> None:
        for seed in range(1, 9):
            # A new folder has no stored counterexamples.
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as root:
                shutil.copytree(Path(EXAMPLES, "guard"), Path(root, "guard"))
                run = subprocess.run(
                    [TSPEC, "run", "guard/guard.tspec", "--set=GUARD=buggy", f"--seed={seed}"],
                    cwd=root, capture_output=True, text=True, check=False)
                self.assertEqual(run.returncode, 1, run.stderr)
                self.assertCountEqual(
                    re.findall(r'= line: +\{text: "(.*?)", must_run', run.stdout),
                    ["(ssh)", "if true; then ssh; fi", "rm --recursive -f"])

    def test_bad_arguments_are_refused(self) -> None:
        for arguments, message in {
            "heads: ['a'], off: ['pype']": "`pype` is not a shell construct",
            "heads: ['a'], only: ['pype']": "`pype` is not a shell construct",
            "heads: []": "`heads` is empty",
            "heads: ['']": "must be a program",
            "heads: ['a', 'eval']": "must be a program",
            "heads: ['env'], indirect: true": "must be a program",
            r"heads: ['a\nb']": "must be a program",
            r"heads: ['a'], arguments: ['\n']": "cannot hold a newline",
        }.items():
            with self.subTest(arguments):
                run = subprocess.run([TSPEC, "sample", f"shell.command({arguments})"],
                                     capture_output=True, text=True, check=False)
                self.assertNotEqual(run.returncode, 0)
                self.assertIn(message, run.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
