import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

import nncourse as nn

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def in_chinese():
    nn.set_language("zh")


@pytest.fixture(scope="module")
def browser():
    chromium = needs(shutil.which("chromium"), "chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def needs(found, what):
    """Skip the test without this program or font. CI installs them all, so there it fails."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found
