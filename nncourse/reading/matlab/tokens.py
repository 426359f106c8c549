"""Cut a MATLAB script into statements, and those into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nncourse._support.language import tr

DEEPEST = 40  # brackets within brackets
CLOSERS = {"[": "]", "(": ")", "{": "}"}

NUMBER = r"""[-+]?(?>(?:\d+(?:\.(?!\.\.)\d*)?|\.\d+)(?:[eEdD][-+]?\d+)?|NaN|nan|Inf|inf)(?!\w)"""
TOKEN = re.compile(
    rf"""
      (?P<space>   [^\S\n]+ | [%\#].* | \.\.\..*\n? )
    | (?P<factor>  (?<![\w.)\]}}']){NUMBER}[ ]*\.?\* )
    | (?P<numbers> (?<![\w)\]}}']){NUMBER} (?:(?:[ \t]*,[ \t]*|[ \t]+){NUMBER}(?![ ]*\.?\*))*+ )
    | (?P<name>    [A-Za-z]\w*(?:\.[A-Za-z]\w*)* )
    | (?P<string>  (?<![\w.)\]}}'])'(?:[^'\n]|'')*+' | "(?:[^"\n]|"")*+" )
    | (?P<sign>    \.' | [=~<>!]= | \+\+ | -- | . | \n )
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    """`numbers` is a run such as `1, -2 3`, and `factor` a number with its `*`."""

    kind: str
    text: str
    line: int
    spaced: bool = False  # in a matrix, [a -1] has two elements and [a-1] has one
    depth: int = 0  # the number of brackets around it


def tokens(text: str) -> Iterator[Token]:
    line, spaced = 1, False
    opened: list[Token] = []
    for match in TOKEN.finditer(_without_block_comments(text)):
        kind, word = str(match.lastgroup), match[0]
        if word in CLOSERS.values() and (not opened or CLOSERS[opened.pop().text] != word):
            raise ValueError(tr(t"The {word} on line {line} closes no bracket of its kind."))
        if kind != "space":
            token = Token(kind, word, line, spaced, len(opened))
            yield token
        if word in CLOSERS:
            opened.append(token)
            if len(opened) > DEEPEST:
                raise ValueError(tr(t"Line {line} is inside more than {DEEPEST} brackets."))
        line, spaced = line + word.endswith("\n"), kind == "space"
    if opened:
        raise ValueError(tr(t"The {opened[-1].text} on line {opened[-1].line} is never closed."))


def _without_block_comments(text: str) -> str:
    """Empty the lines from %{ to %}. Such blocks may be nested."""
    lines, depth = text.split("\n"), 0
    for n, line in enumerate(lines if "%{" in text else []):
        depth += line.strip() == "%{"
        if depth:
            lines[n] = ""
            depth -= line.strip() == "%}"
    return "\n".join(lines)


def statements(text: str) -> Iterator[list[Token]]:
    statement: list[Token] = []
    for token in tokens(text + "\n\n"):
        if token.depth or token.text not in ("\n", ";", ","):
            statement.append(token)
        elif statement:
            yield statement
            statement = []
