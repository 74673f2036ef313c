from importlib import import_module
from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "fixtures" / "released-names.txt").read_text().splitlines()


@pytest.mark.parametrize("line", LINES[1:], ids=lambda line: line.partition(":")[0])
def test_released_names_import_from_where_they_did(line):
    module, _, names = line.partition(": ")
    assert [name for name in names.split() if not hasattr(import_module(module), name)] == []
