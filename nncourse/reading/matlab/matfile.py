"""The variables of a .mat file."""

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.io import loadmat, whosmat
from scipy.sparse import issparse

from nncourse._support.checks import LARGEST_EXACT_INTEGER
from nncourse.reading.matlab.variables import Variable, refuse_too_many


def mat_variables(content: bytes) -> dict[str, Variable]:
    """A struct's fields are called `s.X`, and the matrices in a cell array `c{1}`, `c{2}` …"""
    refuse_too_many(sum(math.prod(shape) for _, shape, _ in _with_scipy(whosmat, content)))
    stored = _with_scipy(loadmat, content, simplify_cells=True)
    return {
        variable.name: variable
        for name, value in stored.items()
        if not name.startswith("__")
        for variable in _unpack(name, value)
    }


def _with_scipy(read: Any, content: bytes, **options: Any) -> Any:
    try:
        return read(io.BytesIO(content), **options)
    except Exception as error:  # SciPy has no one exception for a file that it cannot read
        raise ValueError(
            f"This is not a .mat file of version 4 to 7 that holds plain matrices ({error}). In "
            "MATLAB, use save('data.mat', 'X', 'y', '-v7'). If it is text, rename it to .txt."
        ) from None


def _unpack(name: str, value: Any) -> Iterator[Variable]:
    if isinstance(value, dict):
        for key, field in value.items():
            yield from _unpack(f"{name}.{key}", field)
        return
    if issparse(value):
        refuse_too_many(math.prod(value.shape))
        value = value.toarray()
    array = np.atleast_2d(np.array(value, object) if isinstance(value, list) else value)
    if array.dtype.kind in "OU" and all(isinstance(cell, str) for cell in array.flat):
        yield Variable(name, array.astype(object))
    elif array.dtype == object and all(np.isscalar(cell) for cell in array.flat):
        yield Variable(name, array.astype(str).astype(object))
    elif array.dtype == object:
        for n, cell in enumerate(array.T.flat, start=1):
            yield from _unpack(f"{name}{{{n}}}", cell)
    elif array.ndim > 2 or array.dtype.kind not in "biuf":
        fault = f"{name} is not a real matrix of two dimensions. Convert it to one in MATLAB."
        yield Variable(name, fault=fault, holds_data=True)
    elif array.dtype.kind in "iu" and (abs(array.astype(float)) >= LARGEST_EXACT_INTEGER).any():
        yield Variable(name, array.astype(float), f"{name} holds whole numbers beyond 2**53.")
    else:
        yield Variable(name, array.astype(float))
