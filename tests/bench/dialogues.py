"""Measures a dialogue beside expect: dialogues.py TSPEC"""

import sys
from pathlib import Path

from measuring import interleaved, report_ratio
from peers import write

EXCHANGES = 1000
PROGRAM = 'while printf "? " && read -r n; do echo "= $((n * 2))"; done\n'


def main(tspec: str) -> None:
    program = write(Path("double.sh"), PROGRAM)
    numbers = range(EXCHANGES)
    suite = write(Path("double.tspec"), (
        f"NAME t\nTTY\nRUN sh {{{{ROOT}}}}/{Path(program).name}\nWAIT \\?\n"
        + "".join(f"SEND {n}\nPRESS Enter\nWAIT ^= {2 * n}\\n\\?\n" for n in numbers)
        + "PRESS C-d\n"))
    script = write(Path("double.exp"), (
        f"log_user 0\nspawn sh {program}\n"
        'expect_after timeout {exit 1} eof {exit 1}\nexpect -ex "? "\n'
        + "".join(f'send "{n}\\r"\nexpect -re {{\\n= {2 * n}\\r\\n\\?}}\n' for n in numbers)
        + 'send "\\004"\nexpect eof\n'))
    own, expect = interleaved(21, [tspec, "run", suite], ["expect", script])
    report_ratio(f"{EXCHANGES:,} exchanges: {own * 1000:.0f} ms", own,
                 f"expect ({expect * 1000:.0f} ms)", expect, 1)


if __name__ == "__main__":
    main(sys.argv[1])
