import importlib
import sys
import textwrap

import pytest


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder on the import path. What is imported from it is forgotten after the test."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    yield folder
    for name, module in list(sys.modules.items()):
        is_ours = str(vars(module).get("__file__")).startswith(str(tmp_path)) if module else False
        if is_ours or name.startswith("autorag_research"):
            del sys.modules[name]


@pytest.fixture
def install(site, monkeypatch):
    """Lays a package out as pip would: `files` by path within it, and one entry point."""

    def install(package, files, group="groundsight.metrics", point=None, version="1.0"):
        # A folder for each, since two installs within one tick of the clock look like one.
        root = site / f"{package}-{version}"
        info = f"{package}-{version}.dist-info"
        contents = {
            f"{package}/{path}": text for path, text in ({"__init__.py": ""} | files).items()
        }
        contents[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {package}\nVersion: {version}"
        contents[f"{info}/entry_points.txt"] = f"[{group}]\n{point or f'{package} = {package}'}"
        for path, text in contents.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(textwrap.dedent(text), encoding="utf-8")
        monkeypatch.syspath_prepend(root)
        importlib.invalidate_caches()

    return install
