#!/usr/bin/env python3
"""Runs a command as the foreground job of a new terminal, and prints what appears there.

Usage: on-terminal.py [PROMPT KEYS]... -- COMMAND...
Types each KEYS, which may hold escapes such as \\x03, once its PROMPT has appeared.
"""
import os
import pty
import sys


def read_screen(terminal: int) -> bytes:
    try:
        return os.read(terminal, 65536)
    except OSError:  # how a terminal signals its end
        return b""


def main() -> int:
    dashes = sys.argv.index("--")
    script, command = sys.argv[1:dashes], sys.argv[dashes + 1:]
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvp(command[0], command)
    screen = b""
    while text := read_screen(terminal):
        screen += text
        sys.stdout.buffer.write(text.replace(b"\r", b""))
        sys.stdout.buffer.flush()
        if script and script[0].encode() in screen:
            os.write(terminal, script[1].encode().decode("unicode_escape").encode())
            script = script[2:]
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return code if code >= 0 else 128 - code


if __name__ == "__main__":
    sys.exit(main())
