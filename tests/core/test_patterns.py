import importlib
import pickle
import pkgutil
import re

import groundsight
from groundsight.core.patterns import lazy_regex


def test_a_lazy_pattern_matches_as_a_compiled_one():
    pattern = lazy_regex(r"(a)+", re.I)
    assert pattern.sub("-", "bAab") == pattern.sub("-", "bab") == "b-b"
    assert pickle.loads(pickle.dumps(pattern)).fullmatch("aA")[1] == "A"


def test_every_lazy_pattern_compiles():
    kind, found = type(lazy_regex("")), []
    for package in ("text", "readers", "metrics"):
        folder = importlib.import_module(f"{groundsight.__name__}.{package}")
        for module in pkgutil.walk_packages(folder.__path__, f"{folder.__name__}."):
            values = vars(importlib.import_module(module.name)).values()
            found += [value.groups for value in values if isinstance(value, kind)]
    assert len(found) > 200
