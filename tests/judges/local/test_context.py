import pytest

from groundsight import Checker
from groundsight.samples import FOLDER

pytestmark = pytest.mark.models
PASSAGES = ["The bridge opened to traffic in 1932.", "Wolves hunt in packs of about eight."]


def relevant(question, evidence):
    with Checker(["context_relevance"]) as checker:
        checks = checker.check(question=question, evidence=evidence)["checks"]
    return [check["verdict"] == "supported" for check in checks]


def test_passages_and_charts_are_told_apart_by_their_subject():
    charts = [{"image": FOLDER / f"{name}-chart.png"} for name in ("fruit", "visitors")]
    assert relevant("When did the bridge open?", PASSAGES) == [True, False]
    assert relevant("How many crates of apples were sold?", charts) == [True, False]


@pytest.mark.slow
def test_photographs_are_looked_at():
    photographs = [{"image": FOLDER / f"{name}.jpg"} for name in ("cat", "rocket")]
    assert relevant("What colour is the cat?", photographs) == [True, False]
