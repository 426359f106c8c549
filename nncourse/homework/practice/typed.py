"""Read what a person types: 1/3, 0.33, 33%, 2√5, "x3, x1", "{1, 2} {3}" or "2 x1 = x2 + 3".

Each function raises ValueError for text that it cannot read. Nothing typed is run as code.
"""

import ast
import math
import operator
import re
import unicodedata
from typing import Any

import numpy as np

LONGEST = 2000
EXACT = 9  # decimal places
EMPTY = ("none", "nothing", "无", "没有", "空", "空集", "∅", "ø", "φ", "-")
SIGNS = str.maketrans("−–—⁄÷×·、。【】〔〕负和与及", "---//**,.[][]-,,,")
NUMERALS = (
    "zero one two three four five six seven eight nine ten eleven twelve",
    "零 一 二 三 四 五 六 七 八 九 十 十一 十二",
)
WORDS = {name: str(n) for names in NUMERALS for n, name in enumerate(names.split())}
WORDS |= {"and": ",", "两": "2", "一共": "", "根号": "√", "等于": "=", "约等于": "≈", "约": "≈"}
WORD = re.compile("|".join(["[a-z]+", *sorted(WORDS, key=len, reverse=True)]))
NAME = r"(?<![a-z\d])[a-zω]_?\d*(\(x\))?\s*[=:]"  # as in "k1 = 2" and "ω1: 2"
OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def as_text(answer: Any) -> str:
    """Text, numbers and nested lists all become text, with words and Chinese signs made plain."""
    if np.iterable(answer) and not isinstance(answer, str):
        return f"[{', '.join(map(as_text, answer))}]"
    text = unicodedata.normalize("NFKC", str(answer)).replace("——", "-").translate(SIGNS).lower()
    text = WORD.sub(lambda word: WORDS.get(word[0], word[0]), text)
    return re.sub(r"第\s*(\d+)\s*类", r"ω\1", text).strip().removesuffix(".")


def closed_up(text: str) -> str:
    """The other reading of a space, in which "5 √2" and "1 2/7" are one number each."""
    text = re.sub(r"(?<=\d) +(?=√|sqrt)", "", text)
    return re.sub(r"(?<![\d./])(\d+) +(\d+/\d+)", r"(\1+\2)", text)


def ranges_filled(text: str) -> str:
    """Write out "4-6" as "4 5 6", but leave a chain such as "1-3-8" as it is."""
    return re.sub(
        r"(?<![-\dx])x?(\d\d?)\s*(?:[-~到至]|to)\s*x?(\d\d?)(?![-\d])",
        lambda ends: " ".join(map(str, range(int(ends[1]), int(ends[2]) + 1))) or ends[0],
        text,
    )


def numbers(text: str) -> list[tuple[float, int]]:
    """Each value, with the number of decimal places that it claims to have right."""
    text = text.replace(":", "=")
    text = re.sub(r"[\[{]", "(", re.sub(r"[\]}]", ")", text)).replace(")(", ") (")
    text = re.sub(r"\s*([*/=≈]|[-+](?=\s))\s*", r"\1", text)
    text = re.sub(r"(√|sqrt)\s+", r"\1", text)
    found = []
    for word in re.findall(r"[^\s,;]+", text):
        word = re.split("[=≈]", word)[-1]  # "d1=3" and "√5≈2.24" count as their last part
        while word.startswith("(") and word.count("(") > word.count(")"):
            word = word[1:]
        while word.endswith(")") and word.count(")") > word.count("("):
            word = word[:-1]
        if word:
            found.append((evaluate(word.replace("%", "/100")), _places(word)))
    return found


def _places(word: str) -> int:
    decimals = [len(digits) for digits in re.findall(r"\.(\d+)", word)]
    if word.endswith("%"):
        return min(decimals, default=0) + 2
    return min(decimals, default=EXACT if re.search("[/√s]", word) else 0)


def labels(text: str) -> list[int]:
    """The numbers of samples, nodes or classes, each with or without a name such as x or ω."""
    text = re.sub(NAME, " ", text)
    found = [int(digits) for digits in re.findall(r"\d+", text)]
    is_empty = text.strip("[]{}() ") in ("", *EMPTY)
    if re.search(r"\d[./]\d|(^|[^\d\s])\s*-\s*\d", text) or not (found or is_empty):
        raise ValueError(text)
    return found


def groups(text: str) -> list[list[int]]:
    """Lists of labels, each in brackets or set apart by a bar or a semicolon."""
    pieces = re.split(r"[|;()\[\]{}]", re.sub(NAME, "|", text))
    return [labels(piece) for piece in pieces if re.search(r"\d", piece)]


def line(text: str) -> list[float]:
    """The coefficients of w₁x₁ + w₂x₂ + … + w₀ = 0, from an equation in the plane or a list."""
    if "x" not in text and "y" not in text:
        return [value for value, _ in numbers(text)]
    left, _, right = text.replace("_", "").partition("=")

    def side(u: float, v: float) -> float:
        return evaluate(f"({left}) - ({right or 0})", x1=u, x2=v, x=u, y=v)

    w0 = side(0, 0)
    w1, w2 = side(1, 0) - w0, side(0, 1) - w0
    if not math.isclose(side(2, 3), 2 * w1 + 3 * w2 + w0, abs_tol=1e-9):
        raise ValueError(text)
    return [w1, w2, w0]


def evaluate(text: str, **variables: float) -> float:
    """The value of a formula with + − * / and square roots."""

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(int(number) | float(number)):
                return float(number)
            case ast.Name(name):
                return variables[name]
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](value(operand))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](value(left), value(right))
            case ast.Call(ast.Name("sqrt"), [argument], []):
                return math.sqrt(value(argument))
        raise ValueError(text)

    text = re.sub(r"(?:√|sqrt)\s*([\d.]+)", r"sqrt(\1)", text).replace("√", "sqrt")
    text = re.sub(r"(?<=[\d)])\s*(?=[sxy(])", "*", text)  # 2√5 and 3 x1 are products
    if not re.fullmatch(r"([-+*/().\d\sxy]|sqrt|(?<=\d)e[-+]?\d)+", text):
        raise ValueError(text)
    try:
        return value(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, KeyError, ArithmeticError, RecursionError) as error:
        raise ValueError(text) from error
