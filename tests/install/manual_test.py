"""The man page in man, and completion in the real shells, against --help: manual_test.py TSPEC

Lines are only completed and shown. No shell is asked to run one.
"""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import unittest
from pathlib import Path

TSPEC = str(Path(sys.argv.pop(1)).resolve())
OPTION = r"(?<![\w-])--[a-z][a-z-]*"

# Ctrl-T lists what could follow, and Ctrl-O shows the line and clears it.
SETUP = {
    "bash": r"""source ../completion; PS1=; bind 'set page-completions off'
        bind 'set completion-query-items -1'; bind '"\C-t": possible-completions'
        show() { printf '<%s>%s\n' "$READLINE_LINE" END; READLINE_LINE=; }
        bind -x '"\C-o": show'
        """,
    "zsh": r"""PS1=; LISTMAX=999; fpath=(${PWD:h} $fpath); autoload compinit; compinit -u -D
        show() { printf '\n<%s>%s\n' "$BUFFER" END; BUFFER=; }; zle -N show
        bindkey -e; bindkey '^T' list-choices '^O' show; unsetopt auto_list
        """,
}


def tspec(*words: str) -> str:
    return subprocess.check_output([TSPEC, *words], text=True)


def read_help(*path: str) -> dict[str, tuple[set[str], set[str]]]:
    """The long options and the subcommands of this command and of all below it."""
    options, _, rest = tspec(*path, "--help").partition("Subcommands:\n")
    names = re.findall(r"^  ([a-z][a-z-]*)  ", rest, re.MULTILINE)
    spellings = " ".join(re.findall(r"^  (-\S+)", options, re.MULTILINE))
    commands = {" ".join(["tspec", *path]): (set(re.findall(OPTION, spellings)), set(names))}
    for name in names:
        commands |= read_help(*path, name)
    return commands


COMMANDS = read_help()


class Shell:
    def __init__(self, name: str, home: Path) -> None:
        self.name = name
        self.folder = home / "work"
        self.folder.mkdir()
        (self.folder / "my suite.tspec").touch()
        (home / ("_tspec" if name == "zsh" else "completion")).write_text(tspec("completion", name))
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "vt100"}
        if name != "fish":
            self.start(home)

    def start(self, home: Path) -> None:
        (home / ".bashrc").write_text(SETUP["bash"])
        (home / ".zshrc").write_text(SETUP["zsh"])
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(self.folder)
            os.execvpe(self.name, [self.name, "-i"], self.environment)
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", 500, 200, 0, 0))
        self.read_until(r"\x1b\[\?2004h")  # the line editor has the terminal

    def stop(self) -> None:
        if self.name != "fish":
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
            os.close(self.terminal)

    def read_until(self, pattern: str) -> str:
        screen = ""
        while not re.search(pattern, screen):
            if not select.select([self.terminal], [], [], 120)[0]:
                raise TimeoutError(f"{self.name} showed only {screen!r}")
            screen += os.read(self.terminal, 65536).decode()
        return screen

    def press(self, keys: str) -> str:
        os.write(self.terminal, keys.encode() + b"\x0f")
        return re.sub(r"\x1b\[[?\d;]*[A-Za-z]|\0+", " ", self.read_until(">END"))

    def ask_fish(self, line: str) -> list[str]:
        script = "source ../completion; complete -C $argv[1]"
        offers = subprocess.check_output(["fish", "--no-config", "-c", script, line], text=True,
                                         cwd=self.folder, env=self.environment)
        return [offer.split("\t")[0] for offer in offers.splitlines()]

    def offers(self, line: str) -> str:
        if self.name == "fish":
            return "\n".join(self.ask_fish(line))
        # zsh puts a description behind each.
        return re.sub(r" -- .*", "", self.press(line + "\x14").replace(line, "\n", 1))

    def complete(self, line: str) -> str:
        if self.name != "fish":
            return str(re.findall(r"<(.*)>END", self.press(line + "\t"))[-1]).rstrip()
        offers = [offer.replace(" ", "\\ ") for offer in self.ask_fish(line)]
        return (line[:line.rindex(" ") + 1] + offers[0] if len(offers) == 1 else line).rstrip()


class Completion(unittest.TestCase):
    def check(self, name: str) -> None:
        with tempfile.TemporaryDirectory() as home:
            shell = Shell(name, Path(home))
            try:
                self.check_against_help(shell)
                self.check_values(shell)
            finally:
                shell.stop()

    def check_against_help(self, shell: Shell) -> None:
        for path, (options, commands) in COMMANDS.items():
            with self.subTest(path):
                self.assertEqual(set(re.findall(OPTION, shell.offers(path + " -"))), options)
                if commands:
                    self.assertEqual(commands - set(shell.offers(path + " ").split()), set())

    def check_values(self, shell: Shell) -> None:
        for typed, added in [
            ("tspec hist", "ory"),
            ("tspec completion z", "sh"),
            ("tspec run my", "\\ suite.tspec"),
            ("tspec run --flaky o", "nly"),
            ("tspec run --flaky=o", "nly"),
            ("tspec run --json my", "\\ suite.tspec"),
            ("tspec run --json=my", "\\ suite.tspec"),
            ("tspec run --changed my", "\\ suite.tspec"),
            ("tspec run --seed my", ""),
            ("tspec run -j 2 --tag list --fail-fas", "t"),
            ("tspec list --fail-f", ""),
        ]:
            with self.subTest(typed):
                self.assertEqual(shell.complete(typed), typed + added)

    def test_bash(self) -> None:
        self.check("bash")

    def test_zsh(self) -> None:
        self.check("zsh")

    def test_fish(self) -> None:
        self.check("fish")


class ManPage(unittest.TestCase):
    def test_says_what_help_says(self) -> None:
        shown = subprocess.run(["man", "--warnings=w", "-l", "-"], input=tspec("manual"), text=True,
                               capture_output=True, check=True,
                               env={"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"})
        self.assertEqual(shown.stderr, "")
        _, *parts = re.split(r"^(?:   (tspec [a-z -]+)|DIRECTIVES)\n", shown.stdout, flags=re.M)
        sections = dict(zip(parts[::2], parts[1::2]))
        self.assertEqual(sections.keys() - {None}, COMMANDS.keys() - {"tspec"})
        self.assertIn("--fail-fast", COMMANDS["tspec run"][0])
        for path in COMMANDS.keys() - {"tspec"}:
            self.assertLessEqual(COMMANDS[path][0] - {"--help"},
                                 set(re.findall(OPTION, sections[path])), path)
        for text in ["'a.*:-b.*'", "--changed[=REF]", "--flaky run|skip|only", "3 nothing was",
                     'USE "./common.tspec"', "`man -l -`"]:
            self.assertIn(text, " ".join(shown.stdout.split()))


if __name__ == "__main__":
    unittest.main()
