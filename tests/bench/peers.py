"""Writes the same tests for each runner, and gives the command that runs them two at a time.

Test N runs `PROGRAM N` and looks for N in its output.
"""

from pathlib import Path

LIT = "/usr/lib/llvm-19/build/utils/lit/lit.py"


def write(path: Path, text: str) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)


def tspec_suite(folder: Path, program: str, count: int, shell: str = "") -> str:
    tests = (f"NAME {i}\nRUN {program} {i}\nEXPECT {i}\n\n" for i in range(count))
    defaults = f"SUITE\nSHELL {shell}\n\n" if shell else ""
    return write(folder / "all.tspec", defaults + "".join(tests))


def shelltest(folder: Path, program: str, count: int) -> list[str]:
    tests = (f"$ {program} {i}\n> /{i}/\n\n" for i in range(count))
    return ["shelltest", "--threads=2", write(folder / "all.test", "".join(tests))]


def in_two_halves(command: str, files: list[str]) -> list[str]:
    """For a runner that has no jobs of its own."""
    if len(files) == 1:
        return [command, *files]
    first, second = (" ".join(files[start::2]) for start in (0, 1))
    return ["/bin/sh", "-c", f"{command} {first} & {command} {second} && wait $!"]


def bats(folder: Path, program: str, count: int) -> list[str]:
    tests = [f'@test "{i}" {{\n  run {program} {i}\n  [[ $output =~ {i} ]]\n}}\n'
             for i in range(count)]
    halves = [write(folder / f"{i}.bats", "".join(tests[i::2])) for i in range(min(count, 2))]
    return in_two_halves("bats", halves)


def cram(folder: Path, program: str, count: int) -> list[str]:
    files = [write(folder / f"{i}.t", f"  $ {program} {i}\n  {i}\n") for i in range(count)]
    return in_two_halves("cram3", files)


def cram_in_one_shell(folder: Path, program: str, count: int) -> list[str]:
    tests = (f"  $ {program} {i}\n  {i}\n" for i in range(count))
    return ["cram3", write(folder / "all.t", "".join(tests))]


def lit(folder: Path, program: str, count: int) -> list[str]:
    write(folder / "lit.cfg", "import lit.formats\nconfig.name = 'bench'\n"
          "config.suffixes = ['.lit']\nconfig.test_format = lit.formats.ShTest(True)\n")
    for i in range(count):
        write(folder / f"{i}.lit", f"RUN: [[ $({program} {i}) =~ {i} ]]\n")
    return ["/usr/bin/python3", LIT, "--quiet", "-j2", str(folder)]
