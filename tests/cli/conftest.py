from pathlib import Path

import pytest

from tests.service.samples import CONTRACT


@pytest.fixture
def run(command):
    Path("supply.txt").write_text(CONTRACT)
    return command
