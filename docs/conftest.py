import pytest

import nncourse as nn


@pytest.fixture(autouse=True)
def back_to_english():
    yield
    nn.set_language("en")
