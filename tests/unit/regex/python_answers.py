"""Generates patterns and subjects, and prints what Python's `re` makes of them.

Usage: python_answers.py SEED COUNT

Each line is `invalid PATTERN` or `valid PATTERN`, or `SUBJECT START ANSWER` for the pattern above
it. Texts are in hexadecimal after an `x`. START is a byte offset for `search`, or `all` for
`finditer`. An answer lists the byte range of every group of every match.
"""

import random
import re
import sys
import warnings
from collections.abc import Iterable, Iterator

# Mostly places where PCRE2 on its own would read or match otherwise.
KNOWN_PATTERNS = r"""
    ^ ^$ \n^ $ (?-m:^a) (?-m:a$) a\Z \Aa a{,2} a{,} a{} a{1,2 {x} a{2,1} \v [\v] \u00e9 \U0001F600
    \u12 \U00110000 \x{41} \x4 [[:digit:]] [[:alpha:]]+ []a] [^]a] [a-] [\d-a] [a-\d] [b-a] [\b]
    \0 \01 \012 \141 \400 \8 (a)\1 (a)\11 (a)\18 [\1] [\8] \1(a) (a\1) \s \S \w+ \W \d \D \b \B
    (?a)\s (?a)\w+ (?a)\d (?a)\b (?a)\B (?a)[\W\d] (?a)[^\S\n] (?a).(?u:\w) (?i)i (?i)[h-j] (?i)k
    (?i)\u0131 (?i)[^\u0130] (?i)\u0390 (?ai)k (?ai)[^k] (?ai)\xe9 (?i)(a)\1 (?s). . (?x)a#b a(?i)b
    (?i)(?s)a. (?au)a (?a)(?u)a (?L)a (?-i)a (?i-i:a) (?-a:a) (?#c)(?i)a a(?#c)* (?#\))a (?#a \h \K
    \Qa\E \p{L} \R \z \G \e \cA \X \C (?<n>a) (?'n'a) (?R) (?1) (?|a) (*ANY)a (*FAIL) (?C) (a)\g1
    (?P<n>a)\k<n> (?P<n>a)(?P=n) (?P<n>a)(?P>n) (?P<n>a)(?P<n>b) (?P<é>a) (?P<€>a) (?P<1>a) (?P<>a)
    (?<=a|bb) (?<=a|b) (?<=a*) (?<=(a)\1) (a)(?<=\1) (a)?(?(1)b|1) (?(1)a|b)(a) (?(2)a)(b) (?(0)a)
    (a)(?(1)a|b|1) (?(?=a)a) a** a*+a a+?+ ^* \b+ (?:^)* (?=a)* (?:a|ab){2}+ (a*)* (a*)+ (a|b)* |a
    a| a*? a.*b [^\x00-\x7f] \udce9 (?:(a)|b)* ( ) [ \
    (?i)\u212a (?i)[^\u017f] [^é] é* a*(?>b*|1)a (a*?){,2}b (?:()|a)+b (a*){,2} (.*?)+b
    x|(?>\S{2,}a*?)a (..|.)x*a (.|)\S+?\S (?=a)b*a (\S(?:.)|\S)\n*a
""".split()

KNOWN_SUBJECTS = [
    "", "a", "aa\n", "ab\na\n\n", "a\r\nb\r", "aba", "aAsS", "a{,2} a{} {x}", "1] :] d] a-", "\v\f",
    "\0\1\b\t", "\x1c\x1f\x85\xa0\u180e\u2028", "é É_\u0663\xb2\u0301😀", "iI\u0130\u0131",
    "kK\u212a\u1fd3", "a\udce9b\udcff\n\udcc3", "\udced\udcb3\udca9a", "éééa", "bab", "baba",
]

PADDING = "." * 260 + "\n"

CHARACTERS = [*"aaaabbbAB1 _-\n\n\r", "é", "É", "\u212a", "\x1c", "😀", "\udce9"]
SINGLES: list[str] = [
    *"aaaabbbAk1 _-é..", *r"\n \d \w \s \D \W \S \x61 \141 \u00c9 \- \. ] }".split()
]
MEMBERS: list[str] = [*"abA1 _é^.", *r"a-b A-Z 0-9 \d \w \s \D \W \S \n \x80-\uffff \] [".split()]
ANCHORS = r"^ $ \A \Z \b \B".split()
COUNTS = "* * + + ? ? {2} {,2} {1,2} {2,} {0,1}".split()
OPENERS = "( ( ( (?: (?: (?> (?i: (?s: (?-m: (?x: (?-i:".split()
GLOBAL_FLAGS = [""] * 8 + "(?i) (?s) (?x) (?a) (?ai) (?is)".split()
FRAGMENTS = [*"ab1(()))[]]{}|*+?^$.\\-,#: \n", *r"(? (?P<n> (?x) (?i: (?<= (?# \1 \0 {1".split()]


class PatternMaker:
    """Builds one pattern that is well formed, but for chance references and look-behinds."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.groups = 0
        self.closed: list[int] = []

    def alternatives(self, depth: int) -> str:
        return "|".join(self.sequence(depth) for _ in range(self.rng.choice([1, 1, 1, 2, 3])))

    def sequence(self, depth: int) -> str:
        return "".join(self.item(depth) for _ in range(self.rng.choice([0, 1, 1, 2, 2, 3, 3, 4])))

    def item(self, depth: int) -> str:
        kind = self.rng.random()
        if kind < 0.1:
            return self.rng.choice(ANCHORS)
        if kind < 0.15 and self.closed:
            return f"(?:\\{self.rng.choice(self.closed)})" + self.quantifier(["", "?"])
        if kind < 0.4 and depth > 0:
            return self.group(depth - 1)
        return self.single() + self.quantifier(["", "", "?", "+"])

    def single(self) -> str:
        if self.rng.random() < 0.75:
            return self.rng.choice(SINGLES)
        members = "".join(self.rng.choices(MEMBERS, k=self.rng.randint(1, 3)))
        return f"[{self.rng.choice(['', '^'])}{members}]"

    def quantifier(self, modes: list[str]) -> str:
        if self.rng.random() >= 0.35:
            return ""
        return self.rng.choice(COUNTS) + self.rng.choice(modes)

    def group(self, depth: int) -> str:
        kind = self.rng.random()
        if kind < 0.1:
            return self.rng.choice(["(?=", "(?!"]) + self.alternatives(depth) + ")"
        if kind < 0.2:
            body = self.single() + self.rng.choice(["", "|", ""]) + self.item(0)
            return self.rng.choice(["(?<=", "(?<!"]) + body + ")"
        if kind < 0.25 and self.closed:
            condition = self.rng.choice(self.closed)
            return f"(?({condition}){self.sequence(depth)}|{self.sequence(depth)})"
        opener = self.rng.choice(OPENERS)
        self.groups += opener == "("
        number = self.groups
        body = self.alternatives(depth)
        if opener == "(":
            self.closed.append(number)
        # Possessive groups are left out: they are broken in Python before 3.11.5.
        return f"{opener}{body})" + self.quantifier(["", "", "?"])


def generate(rng: random.Random, count: int) -> Iterator[tuple[str, list[str]]]:
    for pattern in KNOWN_PATTERNS:
        yield pattern, KNOWN_SUBJECTS
    for index in range(count):
        if index % 3 == 0:
            pattern = "".join(rng.choices(FRAGMENTS, k=rng.randint(1, 7)))
        else:
            pattern = rng.choice(GLOBAL_FLAGS) + PatternMaker(rng).alternatives(2)
        yield pattern, ["".join(rng.choices(CHARACTERS, k=rng.randint(0, 8))) for _ in range(4)]


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def describe(matches: Iterable[re.Match[str]]) -> str:
    def byte_range(match: re.Match[str], group: int) -> str:
        if match.start(group) < 0:
            return "unset"
        return "-".join(str(len(encode(match.string[:at]))) for at in match.span(group))

    return "".join(
        "(" + ",".join(byte_range(match, group) for group in range(match.re.groups + 1)) + ")"
        for match in matches
    ) or "none"


def print_answers(pattern: str, subjects: list[str]) -> None:
    try:
        regex = re.compile(pattern, re.MULTILINE)
    except (re.error, ValueError, OverflowError):
        print("invalid", "x" + encode(pattern).hex())
        return
    print("valid", "x" + encode(pattern).hex())
    for subject in subjects:
        print("x" + encode(subject).hex(), "all", describe(regex.finditer(subject)))
        # Long text takes tspec from PCRE2's interpreter to its JIT, with a program of its own
        # if the text is all ASCII.
        for tail in (subject, subject.encode("ascii", "ignore").decode()):
            match = regex.search(PADDING + tail, len(PADDING))
            found = describe([match] if match else [])
            print("x" + encode(PADDING + tail).hex(), len(PADDING), found)


def main() -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        print("unsuitable")
        return
    warnings.simplefilter("ignore")
    for pattern, subjects in generate(random.Random(int(sys.argv[1])), int(sys.argv[2])):
        print_answers(pattern, subjects)


if __name__ == "__main__":
    main()
