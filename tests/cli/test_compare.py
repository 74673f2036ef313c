import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

import groundsight
from tests.support.reported import HOSTILE, answers, run_of
from tests.support.scripted import square, write_records

pytestmark = pytest.mark.usefixtures("word_judge")
GOOD = [n % 10 > 0 for n in range(40)]
WORSE = [n % 10 > 0 and n >= 15 for n in range(40)]


def compared(before, after, **settings):
    runs = run_of(before, "a"), run_of(after, "b", **settings)
    return groundsight.compare(*runs).summary["runs"][0]


def test_a_real_drop_is_found_with_the_records_behind_it(cli):
    run_of(answers(GOOD), "a"), run_of(answers(WORSE), "b")
    (found,) = json.loads(cli("compare", "a", "b", "--json").out)["runs"]
    change = found["metrics"]["faithfulness"]
    assert (change["verdict"], change["difference"]) == ("worse", pytest.approx(-13 / 40))
    assert (change["low"], change["high"]) == pytest.approx((-0.4767, -0.1733), abs=1e-4)
    assert found["metrics"]["answer_rate"]["verdict"] == "same"
    assert [it["id"] for it in found["changed_most"]][:2] == ["r1", "r2"]
    shown = cli("compare", "a", "b")
    assert shown.status == 0
    assert "worse" in shown.out and "detectable" in shown.out
    assert "r1: faithfulness 1.000 → 0.000 (-1.000)" in shown.out
    assert cli("compare", "a", "b", "--fail-on-drop").status == 1
    assert cli("compare", "b", "a", "--fail-on-drop").status == 0


@pytest.mark.parametrize("ids", [(True, True), (False, False), (True, False)])
def test_the_order_of_the_rows_does_not_matter(ids):
    found = compared(answers(GOOD, ids[0]), answers(GOOD, ids[1])[::-1])
    assert (found["pairs"], found["paired_by_id"]) == (40, 40 * all(ids))
    assert found["metrics"]["faithfulness"]["verdict"] == "same"


def test_one_question_is_told_apart_by_its_pictures_whatever_their_names():
    def records(colours, prefix):
        return [
            {"question": "Colour?", "image": square(it, f"{prefix}{n}.png"), "answer": "It is red."}
            for n, it in enumerate(colours)
        ]

    found = compared(records(["red", "blue"], "x"), records(["blue", "red", "green"], "x"))
    assert (found["pairs"], found["changed_most"]) == (2, [])
    assert found["unpaired"]["run"]["reasons"] == {"not_in_the_other_run": 1}


def test_what_cannot_be_paired_is_reported(cli):
    nameless = {"answer": "Bees fly.", "evidence": ["Bees fly."]}
    before = answers([True] * 5)
    after = [*before[:3], before[2], before[4] | {"id": "other"}, nameless]
    found = compared([*before, nameless], after)
    assert found["pairs"] == 2
    assert found["unpaired"]["run"] == {
        "records": 4,
        "reasons": {
            "not_in_the_other_run": 1,
            "repeated_id_or_question": 2,
            "no_id_question_or_picture": 1,
        },
        "first": ["r2", "r2", "other", "6"],
    }
    assert "Unpaired in the baseline" in cli("compare", "a", "b").out


def test_row_numbers_never_pair(cli):
    records = [{"answer": "Bees fly.", "evidence": ["Bees fly."]}] * 3
    run_of(records, "a"), run_of(records, "b")
    done = cli("compare", "a", "b")
    assert done.status == 2
    assert "No record could be paired" in done.out


def test_it_warns_of_other_signatures_reused_ids_and_lost_scores():
    after = answers(GOOD)
    after[0] |= {"question": "Something else?", "answer": ""}
    found = compared(answers(GOOD), after, k=3)
    assert "settings.k: 10 → 3" in found["warnings"][0]
    assert "different questions: 1" in found["warnings"][1]
    assert found["metrics"]["faithfulness"]["scored_in_one_run"] == 1


def test_more_runs_widen_each_interval():
    runs = [run_of(answers(it), name) for name, it in zip("abc", (GOOD, WORSE, WORSE), strict=True)]
    two, three = groundsight.compare(*runs[:2]), groundsight.compare("a", "b", "c")
    assert (two.summary["tests"], three.summary["tests"]) == (1, 2)
    assert three.differences[0]["low"] < two.differences[0]["low"]
    assert list(three.to_frame()["run"]) == ["b", "b", "c", "c"]


def test_a_rise_is_worse_where_lower_is_better():
    run_of(answers(WORSE), "a")
    after = run_of(answers(GOOD), "b")
    after.summary["lower_is_better"] = ["faithfulness"]
    assert groundsight.compare("a", after).dropped


@pytest.mark.parametrize("name", ["c.md", "c.html", "c.json"])
def test_users_text_stays_text(cli, name):
    for out, holds in (("a", True), ("b", False)):
        run_of(answers([holds], id=HOSTILE), out)
    done = cli("compare", "a", "b", "--out", name)
    written = Path(name).read_text()
    assert "onerror" in written and "onerror" in done.out
    assert "\x1b" not in written + done.out
    assert name == "c.json" or "<img" not in written


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["a"], "at least two runs"),
        (["a", "gone"], "gone is not a run folder"),
        (["a", "a", "--metrics", "faithfullness"], "did you mean 'faithfulness'"),
        (["a", "a", "--out", "x.txt"], "cannot tell the format"),
    ],
)
def test_bad_arguments_get_one_line(cli, arguments, problem):
    run_of(answers([True]), "a")
    done = cli("compare", *arguments)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert problem in done.err


class TestBaselineGate:
    def gate(self, cli, records, *flags, before=GOOD):
        run_of(answers(before), "a")
        file = write_records(records)
        return cli("eval", file, "--judge", "words", "--out", "b", "--baseline", "a", *flags)

    def test_a_significant_drop_fails_everywhere(self, cli):
        done = self.gate(cli, answers(WORSE), "--junit", "ci/j.xml", "--markdown", "ci/s.md")
        assert done.status == 1
        assert not groundsight.Run("b").passed
        (failure,) = ElementTree.parse("ci/j.xml").iter("failure")
        assert "from 0.900 to 0.575" in failure.get("message")
        assert "Seven wolves" in failure.text
        assert "FAILED: faithfulness" in Path("ci/s.md").read_text()

    def test_a_drop_within_chance_passes(self, cli):
        assert self.gate(cli, answers([*GOOD[:-2], False, False])).status == 0

    def test_only_the_named_metrics_are_held(self, cli):
        assert self.gate(cli, answers(WORSE), "--baseline-metrics", "answer_rate").status == 0

    @pytest.mark.parametrize(
        "records",
        [
            answers([False] * 3),
            [it | {"id": f"x{n}", "question": "?"} for n, it in enumerate(answers(GOOD))],
            answers(GOOD, evidence=[""]),
        ],
        ids=["too few", "no pairs", "no scores"],
    )
    def test_what_cannot_be_tested_does_not_pass(self, cli, records):
        assert self.gate(cli, records).status == 1

    @pytest.mark.parametrize(
        "flags",
        [
            ["--baseline", "gone"],
            ["--out", "a", "--overwrite"],
            ["--baseline-metrics", "map"],
            ["--junit", "a"],
            ["--markdown", "a/summary.json"],
        ],
    )
    def test_unusable_settings_stop_before_any_work(self, cli, flags):
        assert self.gate(cli, answers(WORSE), *flags).status == 2
        assert not Path("b").exists()
        assert groundsight.Run("a").metrics["faithfulness"]["mean"] == 0.9

    def test_a_finished_run_can_be_gated_without_changing_it(self, cli):
        run_of(answers(GOOD), "a"), run_of(answers(WORSE), "b")
        assert cli("report", "b", "--baseline", "a").status == 1
        assert cli("report", "b", "--fail-under", "faithfulness=0.6").status == 1
        assert cli("report", "b", "--fail-under", "faithfulness=0.5").status == 0
        assert cli("report", "b", "--fail-under", "map=0.5").status == 2
        assert groundsight.Run("b").summary["gates"] == []
