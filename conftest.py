"""Settings for the tests, the docs' examples and the notebooks alike."""

import os

import pytest

import nncourse as nn

# Each core already has a pytest process. Tests of threading set their own number.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# The tests start many Python processes, which would each compile the libraries anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    nn.set_language("en")
