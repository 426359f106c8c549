"""Right answers to the homework, written differently from the worked solutions.

A module's EQUIVALENT lists, for each exercise, the mutants that are right too, and why.
"""

import importlib


def answers_to(exercise):
    module = exercise.solution.__module__.rpartition(".")[2]
    return importlib.import_module(f"{__name__}.{module}")
