import os

import pytest

from tools.browser import CHROMIUM


@pytest.fixture(autouse=True, scope="session")
def _needs_chromium():
    if CHROMIUM is None:
        message = "browser tests need Chromium or Chrome on PATH"
        pytest.fail(message) if os.environ.get("CI") else pytest.skip(message)
