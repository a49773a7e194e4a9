"""Compares --coverage, line for line, with each language's tool run by hand: by_hand_test.py TSPEC

Each program runs once with each of ARGUMENTS: under tspec in parallel, and by hand in a row.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TSPEC = Path(sys.argv.pop(1)).resolve()
ARGUMENTS = ["one", "two", "two three"]
Counts = dict[str, dict[int, int]]

C_FILES = {"src/main.c": """#include <stdio.h>
#include "twice.h"
static int unused(int n) {
  return n + 1;
}
int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    if (argv[i][0] == 't')
      printf("%d\\n", twice(i));
    else if (argv[i][0] == 'x')
      return unused(i);
  }
  return 0;
}
""", "src/twice.h": """static inline int twice(int n) {
  if (n > 5)
    return 0;
  return 2 * n;
}
"""}

CPP_FILES = {"main.cpp": """template <typename T>
T larger(T a, T b) {
  if (a > b)
    return a;
  return b;
}
int main(int argc, char**) {
  try {
    if (larger(argc, 2) > 2) throw larger(1.5, 2.5);
  } catch (double) {
    return 0;
  } catch (int) {
    return 1;
  }
}
"""}

RUST_FILES = {"main.rs": """mod words;
fn main() {
    for word in std::env::args().skip(1) {
        println!("{}", words::value(&word));
    }
}
""", "words.rs": """pub fn value(word: &str) -> u32 {
    match word {
        "one" => 1,
        "two" => 2,
        "four" => {
            4
        }
        _ => 0,
    }
}
"""}

PYTHON_FILES = {"main.py": '''"""A docstring."""
import subprocess
import sys

for word in sys.argv[1:]:
    if word == "three":
        subprocess.run([sys.executable,
                        __file__.replace("main.py", "child.py")], check=True)
    elif word == "four":
        print("never")
    elif word == "five":  # pragma: no cover
        print("excluded")
''', "child.py": "\ufeffdef unused():\r\n    return 1\r\n\r\n\r\nprint('é')"}

NODE_FILES = {"main.js": """#!/usr/bin/env node
// Offsets count 😀😀😀😀😀😀😀😀😀😀😀😀 twice.
function unused() {
  return 1;
}

for (const word of process.argv.slice(2)) {
  if (word === "three") {
    import("./é module.mjs").then((module) => module.greet(word));
  } else if (word === "four") {
    unused();
  }
}
""", "é module.mjs": "export function greet(word) {\r\n  if (!word) {\r\n    return;\r\n  }\r\n}"}

BASH_FILES = {"main.sh": """#!/bin/bash
set -eu
. "${0%/*}/lib.sh"
for word in "$@"; do
  case $word in
    one)
      greet "$word" ;;
    four)
      echo never ;;
    *)
      echo "$word" |
        tr a-z A-Z
  esac
done
if [[ $# == 2 ]]; then
  (echo subshell)
elif (($# > 2)); then
  echo never
fi
""", "lib.sh": """greet() {
  local name=$1
  echo "hello $name" >&2
}
unused() {
  echo never
}
"""}

# c8 converts V8's ranges to lines with this library.
V8_TO_LCOV = """
const fs = require("fs"), url = require("url"), convert = require("v8-to-istanbul");
(async () => {
  for (const name of fs.readdirSync("v8")) {
    for (const script of JSON.parse(fs.readFileSync("v8/" + name)).result) {
      if (!script.url.startsWith("file:")) continue;
      const path = url.fileURLToPath(script.url), converter = convert(path);
      await converter.load();
      converter.applyCoverage(script.functions);
      const { s, statementMap } = converter.toIstanbul()[path];
      console.log("SF:" + path);
      for (const id in s) console.log(`DA:${statementMap[id].start.line},${s[id]}`);
    }
  }
})();
"""


class ByHand(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é"))).resolve()

    def shell(self, command: str, **variables: str) -> str:
        ended = subprocess.run(["bash", "-ec", command], cwd=self.root, capture_output=True,
                               env={**os.environ, **variables}, text=True, timeout=300)
        self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)
        return ended.stdout

    def run_by_hand(self, program: str, **variables: str) -> None:
        self.shell("\n".join(f"{program} {words}" for words in ARGUMENTS), **variables)

    def relative(self, path: str) -> str:
        return str((self.root / path).resolve().relative_to(self.root))

    def read_lcov(self, text: str) -> Counts:
        counts: Counts = {}
        for record in text.split("SF:")[1:]:
            lines = counts.setdefault(self.relative(record.split("\n")[0]), {})
            for line, count in re.findall(r"^DA:(\d+),(\d+)", record, re.MULTILINE):
                lines[int(line)] = lines.get(int(line), 0) + int(count)
        return counts

    def read_gcov(self, text: str) -> Counts:
        counts: Counts = {}
        for listing in text.split(":Source:")[1:]:
            lines = counts.setdefault(self.relative(listing.split("\n")[0]), {})
            for count, line in re.findall(r"^ *(\d+|#####|=====)\*?: *(\d+):", listing, re.M):
                # The sum over a template's instances comes first.
                lines.setdefault(int(line), int(count) if count.isdigit() else 0)
        return counts

    def measure(self, files: dict[str, str], build: str, program: str) -> Counts:
        for name, text in files.items():
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).write_bytes(text.encode())
        self.shell(build)
        (self.root / "t.tspec").write_text("".join(
            f"NAME {words}\nRUN {program} {words}\nRETURN_CODE 0\n\n" for words in ARGUMENTS))
        before = set(self.root.rglob("*"))
        output = self.shell('"$TSPEC" run -j3 --no-history --coverage out.lcov', TSPEC=str(TSPEC))
        self.assertNotRegex(output, "Not measured|warnings")
        made = {path.name for path in set(self.root.rglob("*")) - before}
        self.assertEqual(made, {"out.lcov"})
        counts = self.read_lcov((self.root / "out.lcov").read_text())
        self.assertEqual(set(counts), set(files))
        self.assertLessEqual({0, 1}, {min(n, 1) for file in counts.values() for n in file.values()})
        return counts

    def compare_gcov(self, files: dict[str, str], compiler: str, gcov: str) -> None:
        main = next(iter(files))
        counts = self.measure(files, f"mkdir out; {compiler} --coverage {main} -o out/prog",
                              "{{ROOT}}/out/prog")
        self.run_by_hand("out/prog")
        self.assertEqual(counts, self.read_gcov(self.shell(f"{gcov} -t out/*.gcda")))

    def compare_llvm(self, files: dict[str, str], compiler: str) -> None:
        counts = self.measure(files, f"{compiler} {next(iter(files))} -o prog", "{{ROOT}}/prog")
        self.run_by_hand("./prog", LLVM_PROFILE_FILE="%p.profraw")
        self.assertEqual(counts, self.read_lcov(self.shell(
            "llvm-profdata-19 merge *.profraw -o sum\n"
            "llvm-cov-19 export -format=lcov -instr-profile=sum prog")))

    def test_gcc(self) -> None:
        self.compare_gcov(C_FILES, "gcc", "gcov")

    def test_gcc_with_templates_and_exceptions(self) -> None:
        self.compare_gcov(CPP_FILES, "g++", "gcov")

    def test_clang_with_gcov_files(self) -> None:
        self.compare_gcov(C_FILES, "clang-19", "llvm-cov-19 gcov")

    def test_clang_with_profiles(self) -> None:
        self.compare_llvm(CPP_FILES, "clang++-19 -fprofile-instr-generate -fcoverage-mapping")

    def test_clang_without_a_build_id(self) -> None:
        self.compare_llvm(
            C_FILES, "clang-19 -fprofile-instr-generate -fcoverage-mapping -Wl,--build-id=none")

    def test_rust(self) -> None:
        self.compare_llvm(RUST_FILES, "/usr/bin/rustc -C instrument-coverage")

    def test_python(self) -> None:
        counts = self.measure(PYTHON_FILES, ":", "/usr/bin/python3 {{ROOT}}/main.py")
        self.run_by_hand("/usr/bin/python3 -m coverage run -p main.py")
        self.assertEqual(counts, self.read_lcov(self.shell(
            "coverage() { /usr/bin/python3 -m coverage $@ >&2; }\n"
            "coverage run -p child.py; coverage combine\n"
            "coverage lcov main.py child.py; cat coverage.lcov")))

    def test_node(self) -> None:
        counts = self.measure(NODE_FILES, ":", "node {{ROOT}}/main.js")
        self.run_by_hand("node main.js", NODE_V8_COVERAGE="v8")
        self.assertEqual(counts, self.read_lcov(self.shell(
            'node -e "$SCRIPT"', SCRIPT=V8_TO_LCOV, NODE_PATH="/usr/share/nodejs")))

    def test_bash(self) -> None:
        counts = self.measure(BASH_FILES, ":", "bash {{ROOT}}/main.sh")
        (self.root / "start").write_text(
            "exec 9>>trace; BASH_XTRACEFD=9 PS4='+$BASH_SOURCE:$LINENO:'; set -x")
        self.run_by_hand("BASH_ENV=start bash ./main.sh")
        traced = re.findall(r"^\++(.+\.sh):(\d+):", (self.root / "trace").read_text(), re.M)
        expected: Counts = {
            name: {number: 0 for number, line in enumerate(text.split("\n"), 1) if "never" in line}
            for name, text in BASH_FILES.items()}
        for name, line in traced:
            expected[self.relative(name)][int(line)] = 1
        self.assertEqual(counts, expected)


if __name__ == "__main__":
    unittest.main()
