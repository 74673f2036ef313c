"""The manual agrees with the code."""

import json
import re
import runpy
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PUBLIC = re.compile(r"groundsight(?:\.sdk|\.testing|\.compat(?:\.\w+)*)?")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


def test_the_api_page_is_current():
    script = runpy.run_path(str(ROOT / "docs/generate_api.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"]()


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#\s:]*)(?:#([^)\s]+))?\)", re.sub(r"`[^`]*`", "", prose(page)))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    assert [path for path, _ in targets if not path.exists()] == []
    assert [(path, it) for path, it in targets if it and it not in anchors(path)] == []


@each_page
def test_examples_import_only_public_names(page):
    imports = re.findall(r"^from (groundsight\S*) import (\w.*)", page.read_text("utf-8"), re.M)
    for module, names in imports:
        assert PUBLIC.fullmatch(module)
        for name in re.sub(r" as \w+|\s*#.*", "", names).split(", "):
            assert hasattr(import_module(module), name) or import_module(f"{module}.{name}")


@pytest.mark.parametrize(
    ("page", "corner"), [("README.md", "Evidence"), ("docs/accuracy.md", "Measure")]
)
def test_the_headline_figures_are_those_that_runs_show(page, corner):
    shipped = json.loads((ROOT / "src/groundsight/judges/local/accuracy.json").read_text())
    table = next(b for b in prose(ROOT / page).split("\n\n") if b.startswith(f"| {corner} |"))
    rows = [line.strip("| ").split(" | ") for line in table.splitlines() if "---" not in line]
    if corner == "Evidence":
        rows = zip(*rows, strict=True)
    shown = {name: [cell.split()[0] for cell in cells] for name, *cells in rows}
    kinds = [shipped["local"][kind] for kind in ("passages", "documents", "photographs")]
    assert shown["AUC"] == [f"{kind['auc']:.2f}" for kind in kinds]
    assert shown["Right answers failed"] == [f"{k['answers']['right_failed']:.0%}" for k in kinds]
    assert shown["Wrong answers passed"] == [f"{k['answers']['wrong_passed']:.0%}" for k in kinds]
