"""Fails if a folder includes or links one that docs/architecture.md puts above it or beside it,
or if a Linux call stands outside base/linux.

Usage: check-layers.py TOP
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

MAY_USE: dict[str, set[str]] = {
    "base": set(),
    "grammar": {"base"},
    "stdlib": {"base"},
    "runtime": {"base"},
    "tools": {"base", "runtime"},
    "compiler": {"base", "grammar", "stdlib", "runtime"},
    "editors": {"base", "grammar", "stdlib", "compiler"},
    "driver": {"base", "grammar", "stdlib", "runtime", "tools", "compiler"},
    "cli": {"base", "grammar", "stdlib", "runtime", "tools", "compiler", "driver", "editors"},
}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](?:\.\./)*(\w+)/', re.MULTILINE)
LIBRARY = re.compile(r"\btspec_library\((\w+)")
MENTION = re.compile(r"\btspec_\w+")
LINUX = re.compile(
    r'"/(?:proc|sys)/|<(?:linux/\w+|sched|malloc|sys/(?:inotify|mman|mount|prctl|signalfd|syscall))'
    r"\.h>|\b(?:close_range|statx|syscall|wait4|\w+_np)\("
    r"|\b(?:__WALL|POLLRDHUP|F_SETPIPE_SZ|\w+_COARSE)\b")


def texts_of(top: Path, *patterns: str) -> Iterator[tuple[Path, str]]:
    for layer in MAY_USE:
        for path in sorted(path for each in patterns for path in (top / layer).rglob(each)):
            if "node_modules" not in path.parts:
                yield path.relative_to(top), path.read_text()


def uses(top: Path) -> Iterator[tuple[Path, str]]:
    """Each file, with each layer that it includes or links."""
    for path, text in texts_of(top, "*.[ch]pp", "*.[ch]pp.in", "*.def"):
        yield from ((path, used) for used in INCLUDE.findall(text) if used in MAY_USE)
    lists = list(texts_of(top, "CMakeLists.txt"))
    layer_of = {name: path.parts[0] for path, text in lists for name in LIBRARY.findall(text)}
    for path, text in lists:
        yield from ((path, layer_of[name]) for name in MENTION.findall(text) if name in layer_of)


def main(top: Path) -> int:
    wrong = {(path, used) for path, used in uses(top)
             if used != path.parts[0] and used not in MAY_USE[path.parts[0]]}
    for path, used in sorted(wrong):
        print(f"{path}: {path.parts[0]}/ may not use {used}/")
    calls = [(path, call) for path, text in texts_of(top, "*.[ch]pp")
             for call in LINUX.findall(text) if path.parts[:2] != ("base", "linux")]
    for path, call in calls:
        print(f"{path}: {call} is Linux's own, and belongs in base/linux/")
    return int(bool(wrong or calls))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
