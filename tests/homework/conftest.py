from pathlib import Path

import pytest
from platforms import READERS

from engine.cli.commands import main


@pytest.fixture
def written(tmp_path):
    """What a command writes to its file. A string is split into words, and a path or a list is not."""

    def run(*pieces):
        words = [word for each in pieces for word in (each.split() if isinstance(each, str) else each)]
        assert main([*map(str, words), "-o", str(tmp_path / "written")]) == 0
        return Path(tmp_path / "written").read_bytes()

    return run


@pytest.fixture(params=READERS)
def bank(request, written):
    """The questions of a bank, as each platform reads them."""
    return lambda *pieces: READERS[request.param](written("quiz", *pieces, "--format", [request.param]))
