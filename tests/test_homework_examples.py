"""Students paste a docstring's example into a cell, so it must leave their chapter intact."""

import doctest
import symtable

import pytest

from nncourse.homework.cells import homework_cells
from tools.course import NOTEBOOKS, read


def assigned(source):
    symbols = symtable.symtable(source, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_no_example_overwrites_a_variable_of_its_chapter(path):
    notebook = read(path)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    variables = set().union(*map(assigned, code))
    for _, exercise in homework_cells(notebook):
        example = doctest.script_from_examples(exercise.solution.__doc__)
        clashes = assigned(example) & variables
        assert not clashes, f"In {exercise.name}'s example, start these names with demo_"
