"""A deny list for shell lines: no `ssh`, and no `rm` that is both recursive and forced.

With the argument `buggy` it makes three classic mistakes. It reads lines and never runs them.
"""

import re
import sys

from serve import serve

BUGGY = sys.argv[1:] == ["buggy"]

# Words that a command may follow.
KEYWORDS = {"if", "elif", "while", "until", "!", "time", "-p", "coproc"}
if not BUGGY:
    KEYWORDS |= {"{"}  # Mistake 1, with the one in Reader.script: brackets hide a command.
    KEYWORDS |= {"then", "else", "do"}  # Mistake 2: these are taken for the command.
# Mistake 3: the long spelling is forgotten.
RECURSIVE = r"-\w*[rR]\w*" if BUGGY else r"-\w*[rR]\w*|--recursive"
FORCE = r"-\w*f\w*|--force"


class Reader:
    """Collects the words of every command in a text."""

    def __init__(self, text: str, commands: list[list[str]]) -> None:
        self.rest = text
        self.commands = commands
        self.documents: list[tuple[str, bool]] = []

    def take(self, pattern: str) -> str:
        found = re.match(pattern, self.rest, re.DOTALL)
        taken = found[0] if found else ""
        self.rest = self.rest[len(taken):]
        return taken

    def script(self, words: list[str]) -> None:
        """Reads up to the end of the text, or a closing bracket."""
        while self.rest and not self.take(r"\)"):
            if self.take(r"[ \t]+|\\\n|#[^\n]*"):
                continue
            if redirection := self.take(r"(?![<>]\()\d*(<<<|<<-?|&>|[<>][&|>]?)[ \t]*"):
                is_quoted = self.rest.startswith(("'", '"', "\\"))
                target = self.word()
                if redirection.strip() in ("<<", "<<-"):
                    self.documents.append((target, is_quoted))
            elif operator := self.take(r";[;&]|[;&|\n(]"):
                self.commands.append(words)
                words = []
                if operator == "(":
                    self.script(["("] if BUGGY else [])
                elif operator == "\n":
                    self.here_documents()
                elif operator in (";;", ";&"):
                    self.case_pattern()
            else:
                word = self.word()
                if words or not (word in KEYWORDS or re.match(r"\w+=", word)):
                    words.append(word)
                if words[:1] == ["case"] and words[2:] == ["in"]:
                    self.case_pattern()
                    words = []
                elif words[:1] == ["function"] and len(words) == 2:
                    words = []
        self.commands.append(words)

    def case_pattern(self) -> None:
        self.take(r"(?!\s*esac\b)[^)]*\)")

    def here_documents(self) -> None:
        while self.documents:
            delimiter, is_quoted = self.documents.pop(0)
            body = self.take(rf"(.*?\n)??\t*{re.escape(delimiter)}(\n|\Z)")
            if not is_quoted:
                Reader(body, self.commands).expanded(until="")

    def word(self) -> str:
        value = ""
        while True:
            if self.take(r"[<>]\("):
                self.script([])
            elif not self.rest or self.rest[0] in " \t\n;&|()<>":
                return re.sub(r"\{([^{},]*),\}", r"\1", value)
            elif quoted := self.take(r"'[^']*'"):
                value += quoted[1:-1]
            elif quoted := self.take(r"\$'(\\.|[^\\'])*'"):
                value += re.sub(r"\\x([0-9a-f]{2})", lambda m: chr(int(m[1], 16)), quoted[2:-1])
            elif self.take('"'):
                value += self.expanded(until='"')
            else:
                value += self.piece()

    def expanded(self, until: str) -> str:
        value = ""
        while self.rest and not self.take(until):
            value += self.piece()
        return value

    def piece(self) -> str:
        """Reads a character or an expansion, which is taken to give nothing."""
        if self.take(r"\$\("):
            self.script([])
        elif self.take(r"\$\{"):
            self.expanded(until="}")
        elif quoted := self.take(r"`(\\.|[^\\`])*`"):
            Reader(re.sub(r"\\([\\`$])", r"\1", quoted[1:-1]), self.commands).script([])
        elif not self.take(r"\\\n"):
            return self.take(r"\\?.")[-1]
        return ""


def is_banned(head: str, arguments: list[str]) -> bool:
    name = head.rpartition("/")[2]
    return name == "ssh" or name == "rm" and all(
        any(re.fullmatch(flag, word) for word in arguments) for flag in (RECURSIVE, FORCE))


def denies(line: str) -> bool:
    commands: list[list[str]] = []
    Reader(line, commands).script([])
    return any(is_banned(words[0], words[1:]) for words in commands if words)


if __name__ == "__main__":
    serve(denies)
