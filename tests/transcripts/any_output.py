"""A property of --update: any_output.py TSPEC [SEED]

Whatever a command prints and whatever was expected before, the updated test passes. It then fails
if one line of the output changes, and if one of its stored lines does.
"""

import random
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from runs import verdicts

CASES = 100
PIECES = [b"a", b"b", b"\n", b"\n", b"\n", b"\n", b" ", b"  ", b"\t", b"\r", b"\\", b"\\x41", b"*",
          b"$", b"$ ", b">", b"> ", b"#", b"[1]", b"[0]", b"...", b"... (none: a)", b" (?)",
          b" (re)",
          b" (glob)", b" (esc)", b"(esc)", b" (no-eol)", b" (*)", b" (equal)", b"```", b"~~~", b"{",
          b"{{", b"{{TMP}}", b"}}", b"\xff", b"\0", b"\x1b", b"\xc3\xa9", b"\xef\xbb\xbf", b"RUN",
          b"\xe2\x80\xae", b"NAME x"]
COMMAND = 'cat "$DATA/{0}.out"; (exit $(cat "$DATA/{0}.code"))'
# The text of a test, and the prefix of its stored lines.
KINDS = {
    "transcript.tspec": ("NAME t\nTRANSCRIPT\n  $ {command}\n  $ true\n", b"  "),
    "tabs.tspec": ("NAME t\r\nTRANSCRIPT\r\n\t$ {command}", b"\t"),
    "like.tspec": ("NAME t\nRUN {command} || true\nEXPECT_LIKE old\n", b"  "),
    "unordered.tspec": ("NAME t\nRUN {command} || true\nEXPECT_UNORDERED\n  old\n", b"  "),
    "tree.tspec": ("NAME t\nRUN {{ {command} || true; }} >file\nEXPECT_TREE . {name}.golden\n",
                   b""),
    "page.md": ("```console\n$ {command}\n\n$ true\n```\n", b""),
    "quoted.md": ("> - ~~~console\n>   $ {command}\n>   ~~~\n", b">   "),
    "scrut.md": ("```scrut\n$ {command}\n```\n", b""),
    "cram.t": ("Prose.\n\n  $ {command}\n  $ true\n", b"  "),
}


def write_outputs(rng: random.Random, folder: Path, names: list[str]) -> None:
    for name in names:
        # EXPECT_LIKE cannot say that there is no output.
        pieces = rng.choices(PIECES, k=rng.randint(1 if name.endswith(".tspec") else 0, 10))
        (folder / f"{name}.out").write_bytes(b"".join(pieces))
        (folder / f"{name}.code").write_text(str(rng.choice([0, 0, 1, 2])))


def with_one_line_changed(rng: random.Random, text: bytes,
                          is_candidate: Callable[[bytes], bool]) -> bytes | None:
    lines = text.split(b"\n")
    candidates = [number for number, line in enumerate(lines) if is_candidate(line)]
    if not candidates:
        return None
    number = rng.choice(candidates)
    lines[number] = lines[number].replace(b"a", b"Z", 1) if b"a" in lines[number] else b"Z"
    return b"\n".join(lines)


def main(tspec: str, seed: int) -> int:
    rng = random.Random(seed)
    faults: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "project.tspec").write_text("SUITE\nENV DATA={{ROOT}}\n")
        names = [f"{number}-{kind}" for kind in KINDS for number in range(CASES)]
        for name in names:
            text = KINDS[name.split("-")[1]][0].format(command=COMMAND.format(name), name=name)
            (folder / name).write_bytes(text.encode())

        def expect(status: str, among: list[str], when: str, *options: str) -> None:
            given = verdicts(tspec, folder, *options, *among)
            faults.extend(f"{when}: {name} {(folder / name).read_bytes()!r} "
                          f"{(folder / f'{name}.out').read_bytes()!r}" for name in among
                          if given[name.replace(".tspec", ".t")] != status)
            print(f"{when}: {len(given)} tests")

        for _ in range(2):
            write_outputs(rng, folder, names)
            expect("pass", names, "while updating", "--update")
            expect("pass", names, "after the update")

        def expect_failure_after_change(when: str, path_of: Callable[[str], Path],
                                        is_candidate: Callable[[str, bytes], bool]) -> None:
            originals = {}
            for name in names:
                text = path_of(name).read_bytes()
                if changed := with_one_line_changed(rng, text, partial(is_candidate, name)):
                    originals[name] = text
                    path_of(name).write_bytes(changed)
            assert len(originals) > len(names) / 10
            expect("fail", list(originals), when)
            for name, text in originals.items():
                path_of(name).write_bytes(text)

        expect_failure_after_change("with other output", lambda name: folder / f"{name}.out",
                                    lambda name, line: True)
        expect_failure_after_change(
            "with another stored line",
            lambda name: folder / (f"{name}.golden/file" if "tree" in name else name),
            lambda name, line: b"a" in line and b"$DATA" not in line and
            line.startswith(KINDS[name.split("-")[1]][1]))
    print("\n".join(faults[:20]), f"\n{len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 1))
