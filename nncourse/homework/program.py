"""Cut a notebook down to the statements that an answer needs.

A whole chapter takes far longer to run than its homework, and most of it draws figures.
"""

import ast
import dis
import re
import warnings
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType

from IPython.core.inputtransformer2 import TransformerManager

from nncourse._support.notebooks import Notebook
from nncourse.homework.grading_process import Program

NOT_PYTHON = (SyntaxError, ValueError, MemoryError, RecursionError)
TIMING_MAGIC = re.compile(r"^(%%(time|capture)\b.*|%time +)", re.MULTILINE)
RUN_MAGIC = re.compile(r"^%run +(?:-i +)?(?:\./)?(\w+)\.py *$", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    """A statement at the top level of a cell, with the global names that it uses and sets."""

    cell: int
    number: int
    node: ast.stmt
    uses: set[str]
    sets: set[str]
    is_ours: bool

    @property
    def is_definition(self) -> bool:
        """Whether it only makes a name for code: an import, a function or a class."""
        return isinstance(self.node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    @property
    def variables(self) -> set[str]:
        """The names that it sets to data. A function sets those that it declares `global`."""
        if isinstance(self.node, ast.FunctionDef):
            return self.sets - {self.node.name}
        return set() if isinstance(self.node, ast.Import | ast.ImportFrom) else self.sets


class Code:
    """The code of a notebook. `course_cells` holds the sources of the cells that we wrote."""

    def __init__(self, notebook: Notebook, course_cells: Container[str]) -> None:
        self.sources = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
        self.cells: list[str] = []
        self.statements: list[Statement] = []
        for source in self.sources:
            with suppress(*NOT_PYTHON), warnings.catch_warnings(action="ignore"):
                self._add(source, source in course_cells)

    def _add(self, source: str, is_ours: bool) -> None:
        code = source if is_ours else _without_magics(source)
        self.statements += [
            Statement(len(self.cells), number, node, *_names(node), is_ours)
            for number, node in enumerate(ast.parse(code).body)
        ]
        self.cells.append(code)

    def checks(self) -> dict[str, int]:
        """For each name given to `check`, how many statements come before the last such call."""
        return {
            name: position
            for position, statement in enumerate(self.statements)
            if not statement.is_definition
            for name in _checked(statement.node)
        }

    def defined(self) -> set[str]:
        return {name for s in self.statements if s.is_definition for name in s.sets}

    def was_attempted(self, name: str) -> bool:
        """Whether any cell, valid Python or not, sets out to define this function."""
        return any(re.search(rf"\bdef +{name}\b", source) for source in self.sources)

    def program(self, name: str) -> Program:
        """What Run All does for this function up to its last check, or to the end without one."""
        cells: dict[int, list[int]] = {}
        for statement in _needed(name, self.statements[: self.checks().get(name)]):
            cells.setdefault(statement.cell, []).append(statement.number)
        return [(self.cells[cell], numbers) for cell, numbers in cells.items()]


def _needed(name: str, statements: list[Statement]) -> list[Statement]:
    """The statements that can affect the name, directly or through others."""
    variables = {variable for statement in statements for variable in statement.variables}
    effects = [_effects(statement, statements, variables) for statement in statements]
    names = {name, "*"}
    while True:
        needed = [s for s, affected in zip(statements, effects) if affected & names]
        more = {used for statement in needed for used in statement.uses} - names
        if not more:
            return needed
        names |= more


def _effects(statement: Statement, statements: list[Statement], variables: set[str]) -> set[str]:
    """The names that the statement may affect. "*" stands for any."""
    if statement.is_ours or statement.is_definition:
        return statement.sets
    if statement.uses == {"sys"}:  # such as sys.setrecursionlimit(...) or sys.path.append(...)
        return statement.sets | {"*"}
    # A student's code may change any variable in place, also through a function that it calls.
    reached, functions = set(statement.uses), [s for s in statements if s.is_definition]
    while more := {n for s in functions if s.sets & reached for n in s.uses | s.sets} - reached:
        reached |= more
    is_check = any(_checked(statement.node))
    return statement.sets | (set() if is_check else reached & variables | _assigned_to(statement))


def _assigned_to(statement: Statement) -> set[str]:
    """The f of `f.cache = {}`."""
    return {
        node.value.id
        for node in ast.walk(statement.node)
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if isinstance(node.value, ast.Name)
    }


def _checked(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Attribute(attr="check") | ast.Name("check"), [ast.Name(name)]):
                yield name


def _without_magics(source: str) -> str:
    source = RUN_MAGIC.sub(r"from \1 import *", TIMING_MAGIC.sub("", source))
    return TransformerManager().transform_cell(source)


def _names(node: ast.stmt) -> tuple[set[str], set[str]]:
    """The global names that the statement uses, and those that it sets."""
    code = compile(ast.Module([node], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    uses, sets = set(), set()
    for step in _instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            uses.add(step.argval)
        elif step.opname in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            sets.add(step.argval)
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        sets.add("*")
    return uses, sets


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
