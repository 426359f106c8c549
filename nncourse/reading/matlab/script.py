"""The variables of a MATLAB script, found by reading it. Nothing in it is ever run."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np

from nncourse._support.language import tr
from nncourse.reading.matlab.matrices import Expression, Unreadable, filled_in
from nncourse.reading.matlab.tokens import Token, statements, tokens
from nncourse.reading.matlab.variables import Variable

MOST_VARIABLES = 1000
BLOCKS = {"if", "for", "parfor", "while", "switch", "try"}
BLOCK_ENDS = {"end", "endif", "endfor", "endwhile", "endswitch", "end_try_catch"}
SPAN = r"(:|[1-9]\d*(?::\d+)?)"
INDEXED = re.compile(rf"([\w.]+)\({SPAN}(?:,{SPAN}(?:,(\d+))?)?\)")  # x(2), x(2,:), x(:,:,2)
MAY_CHANGE_ANYTHING = {"load", "eval", "evalc", "evalin", "assignin", "run"}


def script_variables(text: str) -> dict[str, Variable]:
    """Each variable as the script leaves it. One that code computes or changes has a fault.

    >>> found = script_variables("a = [1 2]'; b = [a, -ones(2, 1)]; a(2) = 0")
    >>> found["b"].value.tolist(), found["a"].fault[:24]
    ([[1.0, -1.0], [2.0, -1.0]], 'Line 1 changes a by code')
    """
    first = next((token for token in tokens(text) if token.text != "\n"), None)
    if first and first.kind == "numbers":  # bare numbers
        text = f"data = [{text}\n\n]"
    script = Script()
    for number, statement in enumerate(statements(text)):
        word = statement[0].text
        if word == "function" and number or word == "return" and not script.blocks:
            break  # what follows does not run with the script
        if word != "function":
            script.read(statement)
    return script.variables


class Script:
    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.blocks = 0  # how many ifs and loops the statement is in
        self.cells = 0

    def read(self, statement: list[Token]) -> None:
        first, *rest = statement
        texts = [token.text for token in statement]
        sign = texts.index("=") if "=" in texts[:-1] and not self.blocks else 0
        self.blocks += first.text in BLOCKS
        if first.text in BLOCK_ENDS:
            self.blocks = max(self.blocks - 1, 0)
        elif first.kind == "name" and sign == 1:
            self._assign(first, rest[1:])
        elif indexed := INDEXED.fullmatch("".join(texts[:sign]).replace(" ", "")):
            self._fill(indexed, first.line, statement[sign + 1 :])
        elif targets := _targets(statement):
            for name in targets:
                self._spoil(name, first.line, self._used_in(statement))
        elif first.text == "[" and not self.variables:
            self._assign(first._replace(text="ans"), statement)
        elif first.text in ("clear", "clearvars"):
            for name in _cleared(rest, list(self.variables)):
                self._spoil(name, first.line)
        elif first.text in MAY_CHANGE_ANYTHING:
            for name in list(self.variables):
                self._spoil(name, first.line)

    def _used_in(self, source: list[Token]) -> list[Variable]:
        return [self.variables[token.text] for token in source if token.text in self.variables]

    def _assign(self, target: Token, source: list[Token]) -> None:
        name, used = target.text, self._used_in(source)
        expression = Expression(source, self.variables, self.cells)
        try:
            value = expression.value()
        except Unreadable as error:
            numbers = " ".join(token.text for token in source if token.kind == "numbers")
            is_data = len(numbers.replace(",", " ").split()) >= 6 and source[0].kind != "name"
            if name in self.variables and not is_data:
                self._spoil(name, target.line, used)
            else:
                self._spoil(name, target.line)
                fault = tr(t"{name} cannot be read. {error}")
                self.variables[name] = Variable(name, None, fault, _parts(name, used), is_data)
        else:
            self._spoil(name, target.line)
            for other in used:  # after `B = A'; A = B'`, A comes from B and no longer B from A
                self.variables[other.name] = replace(
                    self.variables[other.name], parts=other.parts - {name}
                )
            fault = next((variable.fault for variable in used if variable.fault), "")
            self.variables[name] = Variable(name, value, fault, _parts(name, used))
        self.cells = expression.cells

    def _fill(self, indexed: re.Match, line: int, source: list[Token]) -> None:
        """Data typed by element, row or page. Each page is a variable of its own."""
        name, *index, page = indexed.groups()
        if page:
            if (whole := self.variables.get(name)) and whole.shape != (0, 0):
                return self._spoil(name, line)
            name = f"{name}(:,:,{page})"
        old = self.variables.get(name) or Variable(name, np.empty((0, 0)))
        if old.fault or old.value is None:
            return None
        used, expression = self._used_in(source), Expression(source, self.variables, self.cells)
        self._spoil(name, line, used)
        try:
            value = filled_in(old.value, list(filter(None, index)), expression.value(), line)
            fault = next((variable.fault for variable in used if variable.fault), "")
        except Unreadable as error:
            value, fault = old.value, tr(t"Line {line} changes {name} by code. {error}")
        self.variables[name] = Variable(name, value, fault, old.parts | _parts(name, used))
        self.cells = expression.cells

    def _spoil(self, name: str, line: int, used: list[Variable] | None = None) -> None:
        """Mark the variable, and its fields or pages, as changed by code."""
        self.variables.setdefault(name, Variable(name, parts=_parts(name, used or [])))
        if len(self.variables) > MOST_VARIABLES:
            raise ValueError(
                tr(t"There are over {MOST_VARIABLES:,} variables. Join them in a matrix.")
            )
        for other, variable in self.variables.items():
            if not variable.fault and (other == name or other.startswith((f"{name}.", f"{name}("))):
                fault = tr(
                    t"Line {line} changes {other} by code, and scripts are never run. Remove that "
                    t"line, or run the script in MATLAB and save a .mat file."
                )
                self.variables[other] = replace(variable, fault=fault)


def _parts(name: str, used: list[Variable]) -> frozenset[str]:
    return frozenset(part for v in used for part in (v.name, *v.parts)) - {name}


def _targets(statement: list[Token]) -> list[str]:
    """The names assigned to, as in `X(1) = 0`, `[X, y] = f()`, `for X = 1:3` or `X += 1`."""
    targets: list[str] = []
    latest: list[str] = []
    in_a_list = False
    for token in statement:
        if token.depth == 0 and token.text in ("=", "++", "--"):
            targets += latest
        elif token.depth == 0 and token.text in ("[", "]"):
            in_a_list = token.text == "["
            latest = [] if in_a_list else latest
        elif token.kind == "name" and token.depth == in_a_list:
            latest = [*latest, token.text] if in_a_list else [token.text]
    return targets


def _cleared(arguments: list[Token], names: list[str]) -> list[str]:
    words = "".join(" " * token.spaced + token.text for token in arguments)
    patterns = words.translate(str.maketrans("(),'\"", "     ")).split()
    listed = [
        name
        for name in names
        if any(fnmatchcase(re.split("[.(]", name)[0], pattern) for pattern in patterns)
    ]
    if patterns[:1] == ["-except"]:
        return [name for name in names if name not in listed]
    return names if not patterns or re.fullmatch("all|variables|-.*", patterns[0]) else listed
