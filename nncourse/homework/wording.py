"""The words in an exercise's code, which the catalog holds without a mark in the source."""

import inspect
import re
from collections.abc import Callable
from textwrap import indent
from typing import Any

from nncourse._support.language import tr

# A docstring as far as its example, or a comment. One inside the example stays as it is.
WORDS = re.compile(r'(?<=""")(?s:(.+?))(?=\n\n +>>>)|>>>.*|(?<=# )(.+)')


def advice_in(mistake: Callable[..., Any]) -> str:
    return " ".join(str(mistake.__doc__).split())


def texts_in(source: str) -> list[str]:
    """The prose of a function's docstring, and its comments."""
    return [
        inspect.cleandoc(prose or comment)
        for prose, comment in WORDS.findall(source)
        if prose or comment
    ]


def translated(source: str) -> str:
    """The function with those texts in the chosen language. A translation breaks its own lines."""

    def replace(found: re.Match[str]) -> str:
        if found.lastindex is None:
            return found[0]
        return indent(tr(inspect.cleandoc(found[0])), "    ").lstrip()

    return WORDS.sub(replace, source)
