#!/usr/bin/env python3
"""Signals a command whose pipe is never read: stalled-reader.py SIGNAL FIFO COMMAND...

Makes the FIFO, which is also the command's stdout if one of its words is -. Prints its exit code.
"""
import os
import select
import signal
import subprocess
import sys


def main(name: str, fifo: str, command: list[str]) -> None:
    os.mkfifo(fifo)
    pipe = os.open(fifo, os.O_RDWR)
    with subprocess.Popen(command, stdout=pipe if "-" in command else subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        select.select([pipe], [], [])
        process.send_signal(signal.Signals[name])
    print(f"exit code {process.returncode}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
