"""A program that turns a .mat file on its input into named arrays on its output.

SciPy's reader can crash on a damaged file, so it runs here and not in the student's kernel.
"""

import io
import math
import pickle
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.io import matlab
from scipy.sparse import issparse

type Named = Iterator[tuple[str, np.ndarray | None]]


def arrays(content: bytes, room: int) -> Named:
    """Objects, such as strings and function handles, come as None. `room` is in numbers."""
    file = io.BytesIO(content)
    is_version_5 = matlab.matfile_version(file)[0] == 1
    for name, part in matlab.varmats_from_mat(file) if is_version_5 else [("", file)]:
        try:
            listed = matlab.whosmat(part)
        except TypeError:  # a string, table or categorical has no shape
            listed = [(name, (), "object")]
        for name, shape, kind in listed:
            if (room := room - math.prod(shape)) < 0:
                raise MemoryError
            if kind in ("function", "object", "opaque"):
                yield name, None
            elif not name.startswith("__"):
                stored = matlab.loadmat(part, variable_names=[name], simplify_cells=True)
                yield from _unpack(name, stored[name], room)


def _unpack(name: str, value: Any, room: int) -> Named:
    """A struct's fields are called `s.X`, and the matrices in a cell array `c{1}`, `c{2}` …"""
    if issparse(value):
        if math.prod(value.shape) > room:
            raise MemoryError
        value.tocsc().check_format(full_check=True)
        value = value.toarray()
    array = np.atleast_2d(np.array(value, object) if isinstance(value, list) else value)
    if isinstance(value, dict):
        for key, field in value.items():
            yield from _unpack(f"{name}.{key}", field, room)
    elif array.dtype.names or isinstance(value, matlab.MatlabFunction | matlab.mat_struct):
        yield name, None
    elif array.dtype == object and not all(map(np.isscalar, array.flat)):
        for n, cell in enumerate(array.T.flat, start=1):
            yield from _unpack(f"{name}{{{n}}}", cell, room)
    else:
        yield name, array


if __name__ == "__main__":
    try:
        pickle.dump(dict(arrays(sys.stdin.buffer.read(), int(sys.argv[1]))), sys.stdout.buffer)
    except MemoryError:
        pickle.dump(None, sys.stdout.buffer)
