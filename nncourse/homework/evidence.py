"""The failing case and its results, laid out as text."""

import inspect
from typing import Any

import numpy as np

from nncourse._support.language import columns, tr
from nncourse.homework.exercise import Case, Exercise

LONGEST_VALUE = 1200  # characters shown of any one value
MOST_PRINTED_LINES = 20
LABEL_COLUMNS = 14


def evidence(exercise: Exercise, case: Case, results: dict[str, Any], printed: str) -> str:
    arguments = zip(inspect.signature(exercise.solution).parameters, case)
    lines = [tr("The smallest case that fails:")]
    lines += [_line(f"  {name} = ", _show(value)) for name, value in arguments]
    lines += [_line(label, _show(value), LABEL_COLUMNS) for label, value in results.items()]
    if printed:
        shown = printed.rstrip().splitlines()
        shown[MOST_PRINTED_LINES:] = ["..."] if len(shown) > MOST_PRINTED_LINES else []
        lines.append(_line(tr("you printed:"), "\n".join(shown), LABEL_COLUMNS))
    return "\n".join(lines)


def _show(value: Any) -> str:
    try:
        return _as_code(value)
    except Exception:  # a list that holds itself, or a number with thousands of digits
        return f"<{type(value).__name__}>"


def _as_code(value: Any) -> str:
    if isinstance(value, tuple | list):
        items = ", ".join(map(_as_code, value[:LONGEST_VALUE]))
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, np.ndarray):
        has_tiny = value.dtype.kind == "f" and ((value != 0) & (np.abs(value) < 1e-5)).any()
        return np.array2string(value, separator=", ", precision=6, suppress_small=not has_tiny)
    return repr(value.item() if isinstance(value, np.generic) else value)


def _line(label: str, text: str, width: int = 0) -> str:
    label += " " * (width - columns(label))
    text = text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " ..."
    return label + text.replace("\n", "\n" + " " * columns(label))
