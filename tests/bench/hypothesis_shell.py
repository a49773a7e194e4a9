"""Prints how fast Hypothesis draws from a grammar like that of stdlib/shell.tspec.

The grammar has the same kinds of alternative and carries the same answer, but has fewer forms.
"""

import time
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

EXAMPLES = 3000
Form = tuple[str, str, str]
SPELLINGS = [("plain", "", ""), ("single", "'", "'"), ("double", '"', '"'), ("escaped", "\\", ""),
             ("ansi", "$'", "'"), ("brace", "{", ",}"), ("path", "/usr/bin/", "")]
DECORATIONS = [("bare", "", ""), ("assignment", "v=1 ", ""), ("after", "", " >/dev/null"),
               ("before", "2> /dev/null ", ""), ("here-string", "", " <<< x")]
COMPOUNDS = [("subshell", "( ", " )"), ("group", "{ ", "; }"), ("if", "if true; then ", "; fi"),
             ("for", "for i in 1; do ", "; done"), ("while", "while true; do ", "; break; done"),
             ("case", "case x in x) ", " ;; esac"), ("function", "{ f() { ", "; }; f; }"),
             ("substitution", ": $( ", ")"), ("quoted", ': "$( ', ')"'), ("process", ": <( ", ")")]


class Line(NamedTuple):
    text: str
    must_run: frozenset[str]
    may_run: frozenset[str]
    constructs: frozenset[str]


def call(head: str) -> Line:
    return Line(head, frozenset([head]), frozenset([head]), frozenset())


def wrap(form: Form, a: Line) -> Line:
    name, before, after = form
    return Line(before + a.text + after, a.must_run, a.may_run, a.constructs | {name})


def join(joint: str, a: Line, b: Line) -> Line:
    must_run = a.must_run if joint in ("&&", "||") else a.must_run | b.must_run
    return Line(f"{{ {a.text} {joint} {b.text}; }}", must_run, a.may_run | b.may_run,
                a.constructs | b.constructs | {joint})


def larger(lines: st.SearchStrategy[Line]) -> st.SearchStrategy[Line]:
    return (st.builds(wrap, st.sampled_from(COMPOUNDS), lines)
            | st.builds(join, st.sampled_from([";", "|", "&&", "||"]), lines, lines))


def main() -> None:
    heads = st.sampled_from(["ssh", "ls"]).map(call)
    spelled = st.builds(wrap, st.sampled_from(SPELLINGS), heads)
    simple = st.builds(wrap, st.sampled_from(DECORATIONS), spelled)
    lengths: list[int] = []

    @seed(1)
    @settings(max_examples=EXAMPLES, database=None, deadline=None, phases=[Phase.generate],
              suppress_health_check=list(HealthCheck))
    @given(st.recursive(simple, larger, max_leaves=12))
    def draw(line: Line) -> None:
        lengths.append(len(line.text))

    start = time.process_time()
    draw()
    rate = len(lengths) / (time.process_time() - start)
    print(f"{rate:.0f} lines a second, {sum(lengths) / len(lengths):.0f} characters on average")


if __name__ == "__main__":
    main()
