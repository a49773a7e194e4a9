"""Has coverage.py turn the lines that ran into LCOV, under the project's own settings.

Usage: export.py LINES OUTPUT. LINES holds each path and its line numbers, all ended by NUL.
"""

import importlib
import os
import sys


def main(lines_file: str, output: str) -> None:
    with open(lines_file, "rb") as file:
        fields = file.read().split(b"\0")
    lines = {os.fsdecode(path): [int(line) for line in numbers.split()]
             for path, numbers in zip(fields[::2], fields[1::2])}
    coverage = importlib.import_module("coverage").Coverage(data_file=None)
    coverage.set_option("run:relative_files", False)
    coverage.get_data().add_lines(lines)
    coverage.lcov_report(outfile=output, ignore_errors=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Exception as error:
        sys.exit(str(error))
