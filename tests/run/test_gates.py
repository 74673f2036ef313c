"""No way of gating a run passes a regression, and all of them agree."""

import json
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest

import groundsight
from groundsight.testing import assert_grounded
from tests.support.reported import answers, run_of
from tests.support.scripted import write_records

pytestmark = pytest.mark.usefixtures("word_judge")
GOOD = answers([True] * 30)
MISHAPS = {
    "lost": lambda record: None,
    "renamed": lambda record: record | {"id": f"new-{record['id']}"},
    "repeated id": lambda record: record | {"id": "r0", "question": "?"},
    "null answer": lambda record: record | {"answer": None},
    "empty answer": lambda record: record | {"answer": ""},
    "renamed answer": lambda record: {k.replace("answer", "said"): v for k, v in record.items()},
    "greeting": lambda record: record | {"answer": "Hi there! What can I do for you?"},
    "null evidence": lambda record: record | {"evidence": None},
    "blank evidence": lambda record: record | {"evidence": [" "]},
    "broken": lambda record: record | {"evidence": [{"image": "gone.png"}]},
    "judge fails": lambda record: record | {"answer": "It is garble."},
}


def evaluated(cli, records, *flags):
    file = write_records([record for record in records if record])
    return cli("eval", file, "--judge", "words", "--out", "new", "--overwrite", *flags)


def fails_in_junit(path="junit.xml"):
    return any(it.tag in ("failure", "error") for it in ElementTree.parse(path).iter())


@pytest.mark.parametrize("mishap", MISHAPS)
def test_every_way_of_gating_fails_when_most_records_go_missing(cli, mishap):
    run_of(GOOD, "old")
    held = ("--baseline", "old", "--junit", "junit.xml")
    records = GOOD[1:4] + [MISHAPS[mishap](it) for it in GOOD[4:]]

    assert evaluated(cli, records, "--metrics", "faithfulness", *held).status == 1
    assert fails_in_junit()
    assert cli("report", "new", *held[:2]).status == 1
    assert cli("compare", "old", "new", "--fail-on-drop").status == 1
    assert groundsight.compare("old", "new").dropped
    with pytest.raises(AssertionError, match="could be compared"):
        assert_grounded(groundsight.Run("new"), 0, min_coverage=0)


@pytest.mark.parametrize("seed", range(16))
def test_no_mishap_turns_a_failing_gate_into_a_pass_without_a_word(cli, seed):
    """The mishaps strike the wrong answers, which is what would hide them."""
    random, count = Random(seed), len(GOOD)
    wrong = random.randint(7, count - 1)
    kinds = random.sample(sorted(MISHAPS), random.randint(1, 3))
    records = answers([n >= wrong for n in range(count)])
    records[:wrong] = [MISHAPS[random.choice(kinds)](it) for it in records[:wrong]]
    run_of(GOOD, "old")
    flags = ("--fail-under", "faithfulness=0.9", "--baseline", "old", "--junit", "junit.xml")

    done = evaluated(cli, records, "--metrics", "faithfulness", *flags)

    run = groundsight.Run("new")
    floor, baseline = (
        next(it for it in run.summary["gates"] if it["gate"] == kind)
        for kind in ("fail_under", "baseline")
    )
    assert not baseline["passed"] or "scores could be compared" in baseline["message"]
    if floor["passed"] and run.metrics["faithfulness"]["scored"] < run.summary["records"]:
        assert "unscored" in floor["message"]
    assert baseline["message"] in done.out and floor["message"] in done.out
    assert done.status == 1 or 2 * wrong <= count
    assert fails_in_junit() == bool(done.status)
    assert cli("report", "new", *flags[:4]).status == done.status
    compared = cli("compare", "old", "new", "--fail-on-drop")
    assert baseline["message"] in compared.err
    assert compared.status or baseline["passed"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (answers([True] * 40, question="Sum up."), answers([False] * 40, question="Sum up.")),
        (answers([True] * 7), answers([False] * 5 + [True] * 2)),
        (GOOD, [it | {"evidence": []} for it in GOOD[:7]] + GOOD[7:]),
        ([it | {"answer": f"{it['answer']} [1]"} for it in GOOD], GOOD),
    ],
    ids=["one cluster", "small set", "a quarter unscored", "no more citations"],
)
def test_a_fall_that_cannot_be_tested_does_not_pass(cli, before, after):
    run_of(before, "old", None)
    assert evaluated(cli, after, "--baseline", "old").status == 1
    assert cli("compare", "old", "new", "--fail-on-drop").status == 1


@pytest.mark.parametrize(
    ("records", "flags"),
    [(GOOD, ("--limit", 5)), (answers([True] * 90), ()), (GOOD[:5], ("--min-coverage", 0.1))],
    ids=["a sample", "a set that grew", "allowed by name"],
)
def test_a_sample_or_a_larger_set_is_no_regression(cli, records, flags):
    run_of(GOOD, "old")
    assert evaluated(cli, records, "--baseline", "old", *flags).status == 0


def test_errors_that_no_gate_minds_are_still_no_pass(cli):
    run_of(GOOD, "old")
    partly = GOOD[0] | {"answer": f"{GOOD[0]['answer']} It is garble."}
    floor = ("--fail-under", "faithfulness=1")
    assert evaluated(cli, [partly, *GOOD[1:]], *floor).status == 3
    assert cli("report", "new", *floor).status == 3
    assert cli("report", "new", *floor, "--min-coverage", 1).status == 1
    assert cli("compare", "old", "new", "--fail-on-drop").status == 3
    with pytest.raises(AssertionError, match="must have no error"):
        assert_grounded(partly, judge="words")


def test_a_null_counts_as_empty():
    ranked = [{"evidence": found, "relevant": ["d"]} for found in ([{"id": "d"}], None)]
    assert groundsight.evaluate(ranked, "recall@10").metrics["recall@10"]["mean"] == 0.5
    run = run_of([GOOD[0], GOOD[1] | {"answer": None}], "run")
    assert run.metrics["answer_rate"]["mean"] == 0.5


@pytest.mark.parametrize("name", ["faithfulness", "pass_rate"])
def test_a_limit_needs_scores_on_half_of_the_records(cli, name):
    records = GOOD[:10] + [it | {"evidence": []} for it in GOOD[10:]]
    assert evaluated(cli, records, "--fail-under", f"{name}=1").status == 1
    assert cli("report", "new", "--fail-under", f"{name}=1", "--min-coverage", 0.3).status == 0


def test_a_limit_passes_over_records_to_which_its_metric_does_not_apply(cli):
    records = [GOOD[0] | {"relevant": ["p"]}, *GOOD[1:]]
    done = evaluated(cli, records, "--metrics", "mrr", "--fail-under", "mrr=1")
    assert (done.status, "29 no relevant" in done.out) == (0, True)


@pytest.mark.parametrize(
    ("flags", "name", "text"),
    [
        ("--fail-under faithfulness=0.9 --fail-under faithfulness=0.1", "a.yaml", ""),
        ("--fail-under recall=0.9,recall@10=0.1", "a.yaml", ""),
        ("--min-coverage 1 --min-coverage 0", "a.yaml", ""),
        ("", "a.yaml", "fail_under: {faithfulness: 0.9}\nfail_under: {answer_rate: 0.9}"),
        ("", "a.yaml", "fail_under: {faithfulness: 0.9}\nfail-under: {answer_rate: 0.9}"),
        ("", "a.yaml", "fail_under: {faithfulness: 0.9}\ngates: {faithfulness: 0.1}"),
        ("", "a.json", '{"fail_under": {"faithfulness": 0.9, "faithfulness": 0.1}}'),
    ],
)
def test_a_gate_that_is_given_twice_is_refused(cli, flags, name, text):
    Path(name).write_text(text)
    done = evaluated(cli, GOOD[:1], "--config", name, *flags.split())
    assert (done.status, "given twice" in done.err) == (2, True)


def test_a_gate_that_is_overridden_is_named(cli):
    Path("a.json").write_text(json.dumps({"fail_under": {"faithfulness": 0.9}}))
    done = evaluated(cli, answers([False]), "--config", "a.json", "--fail-under", "answer_rate=1")
    assert done.status == 0
    assert "a.json: fail_under ({'faithfulness': 0.9}) was replaced by --fail-under" in done.err
    with pytest.raises(AssertionError, match="faithfulness must be at least 1"):
        assert_grounded(answers([False]), judge="words", fail_under={"answer_rate": 1})


def test_junit_keeps_to_the_schema_of_jenkins(cli):
    evaluated(cli, GOOD[:1], "--junit", "junit.xml")
    root = ElementTree.parse("junit.xml").getroot()
    assert set(root.attrib) == {"name", "time", "tests", "failures", "errors"}
    assert "skipped" in root[0].attrib
