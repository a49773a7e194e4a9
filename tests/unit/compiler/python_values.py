"""Prints generated expressions, each with a tab and Python's value: python_values.py SEED COUNT.

Both languages read the same text. Python is told only that integers have 64 bits, and that one
in «» must become a float without being rounded.
"""

import ast
import json
import math
import random
import re
import sys
from typing import Any

# <type> stands for any expression of that type, in brackets; [type] for a literal.
LITERALS = {
    "int": "0 1 -1 2 3 -7 10 255 3037000500 4611686018427387904 9223372036854775807 "
    "9223372036854775806 -9223372036854775808 -9223372036854775807".split(),
    "small": "0 1 2 3 5 -1 -2 -4".split(),
    "float": "0.0 -0.0 0.5 1.5 2.5 -3.5 0.1 1e-7 1e16 9.3e18 1e308 -7.25".split(),
    "bool": ["true", "false"],
    "str": ['""', '"a"', '"ab"', '"a,b,"', '" é x "', '"日本語"', '"É😀a"', '"b\\na\\n"', '"12"'],
    "part": ['"a"', '","', '"é"', '"本"', '"ab"'],
    "ints": ["[1]", "[3, 1, 2]", "[0, 0, -5, 9223372036854775807]", "[1][:0]"],
    "strs": ['["a"]', '["é", "z", ""]', '["b", "a", "b"]'],
    "math": "+ - * // %".split(),
    "exact": "+ - // %".split(),
    "order": "== != < <= > >=".split(),
}
FORMS = {
    "int": [
        "<int> [math] <int>", "<int> [math] [small] [math] <int>", "-<int> [math] [small]",
        "len(<str>)", "len(<ints>)", "<ints>[[small]]", "<ints>[<int>]", "abs(<int>)",
        "min(<int>, <int>)", "max(<ints>)", "int(<float>)", "round(<float>)", "floor(<float>)",
        "ceil(<float>)", "<int> if <bool> else <int>", "<str>.find(<str>)", "<str>.count([part])",
        "<ints>.count(<int>)", "triangle([small])", "scale(by=<int>, x=[small])", "int(str(<int>))",
        "pow(<int>, abs([small]))", "sum([x % 99 for x in <ints>])",
    ],
    "float": [
        "<float> [math] <float>", "<float> / <float>", "«<int>» [exact] <float>",
        "<int> * <float>", "[small] / [small]",
        "-<float>", "abs(<float>)", "float(<int>)", "max(<float>, <float>)",
    ],
    "bool": [
        "<int> [order] <int>", "<int> [order] <int> [order] <int>", "<float> [order] <float>",
        "<str> [order] <str> [order] <str>", "<ints> [order] <ints>", "<strs> [order] <strs>",
        "<int> [order] <float>", "<float> [order] <int>", "<float> in <ints>",
        "<bool> and <bool> or <bool>", "<bool> or not <bool> and <bool>", "not <int> in <ints>",
        "<str> in <str>", "<str> not in <strs>", "<str>.startswith(<str>)", "<str>.endswith(<str>)",
        "all([x > <int> for x in <ints>])", "any([s in <str> for s in <strs>])",
    ],
    "str": [
        "<str> + <str>", "<str> * [small]", "<str>[[small]]", "<str>[<int>]", "<str>[<int>:<int>]",
        "<str>[[small]:]", "<str>[:[small]]", "<strs>[[small]]", "str(<int>)", "str(<float>)",
        "<str>.upper()", "<str>.lower()", "<str>.strip()", "<str>.rstrip(<str>)",
        "<str>.replace([part], <str>)", "<str>.join(<strs>)", "<str>.removesuffix(<str>)",
        "<str>.removeprefix(<str>)", "<str> if <bool> else <str>",
    ],
    "ints": [
        "[<int>, <int>]", "<ints> + <ints>", "<ints> * [small]", "<ints>[<int>:<int>]",
        "<ints>[[small]:[small]]", "sorted(<ints>)", "range([small], [small], [small])",
        "[x [math] <int> for x in <ints> if x [order] <int>]", "[len(s) for s in <strs>]",
        "[x [math] y for x in <ints> for y in [x, [small]]]",
    ],
    "strs": [
        "[<str>, <str>]", "<str>.split([part])", "<str>.split()", "<str>.splitlines()",
        "sorted(<strs>)", "[s + <str> for s in <strs> if <bool>]", "<strs>[[small]:]",
    ],
}


def generate(kind: str, depth: int) -> str:
    if depth == 0 or random.random() < 0.1:
        return random.choice(LITERALS[kind])

    def fill(hole: re.Match[str]) -> str:
        if hole[1]:
            return f"({generate(hole[1], depth - 1)})"
        return random.choice(LITERALS[hole[2]])

    return re.sub(r"<([a-z]+)>|\[([a-z]{4,})\]", fill, random.choice(FORMS[kind]))


def fitting(value: object) -> object:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError
    return value


def unrounded(value: int) -> int:
    if float(value) != value:
        raise ValueError
    return value


class CheckIntegers(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Call)):
            return ast.Call(ast.Name("fitting", ast.Load()), [node], [])
        return node


NAMES: dict[str, Any] = {
    "true": True,
    "false": False,
    "fitting": fitting,
    "unrounded": unrounded,
    "floor": math.floor,
    "ceil": math.ceil,
    "range": lambda *bounds: list(range(*bounds)),
    "triangle": lambda n: sum(range(n + 1)),
    "scale": lambda x, by: x * by,
}


def answer(text: str) -> str:
    text = text.replace("«", "unrounded(").replace("»", ")")
    tree = ast.fix_missing_locations(CheckIntegers().visit(ast.parse(text, mode="eval")))
    assert isinstance(tree, ast.Expression)
    try:
        value = eval(compile(tree, "", "eval"), NAMES)
    except OverflowError:
        return "error: overflow"
    except ZeroDivisionError:
        return "error: division by zero"
    except IndexError:
        return "error: index"
    except ValueError:
        return "error: "
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def main() -> None:
    random.seed(int(sys.argv[1]))
    for _ in range(int(sys.argv[2])):
        text = generate(random.choice(list(FORMS)), random.randint(1, 3))
        written = text.replace("«", "").replace("»", "")
        sys.stdout.buffer.write(f"{written}\t{answer(text)}\n".encode())


if __name__ == "__main__":
    main()
