import json
from pathlib import Path

import pytest

import groundsight
from groundsight.run.labelling.labels import Label, Labels, labelled_claims
from tests.support.reported import answers, label_drawn, run_of
from tests.support.scripted import square

pytestmark = pytest.mark.usefixtures("word_judge")
RECORDS = answers([n % 4 > 0 for n in range(120)])


def person(line):
    """Finds a third of what the judge passes unsupported: the true rate is 0.5, not 0.75."""
    return "supported" if int(line.record["question"][15:-1]) % 4 > 1 else "unsupported"


def corrected(records=RECORDS):
    return run_of(records, "run").summary.get("corrected", {}).get("faithfulness")


def test_labels_from_the_draw_correct_the_next_summary(cli):
    label_drawn(run_of(RECORDS, "run"), 60, person)
    found = corrected()
    assert (found["raw"], found["labelled"], found["unlabelled"]) == (0.75, 60, 60)
    assert found["low"] < 0.5 < found["high"] < 0.75
    assert groundsight.Run("run").metrics["faithfulness"]["mean"] == 0.75
    assert "faithfulness, corrected" in Path("run/report.html").read_text()
    assert "labels on 60 random records" in cli("report", "run", "--out", "-").out


def test_labels_follow_the_content_and_not_the_id_or_row():
    label_drawn(run_of(RECORDS, "run"), 30, person)
    before = corrected()
    after = corrected([it | {"id": f"new{it['id']}", "tags": {"a": "b"}} for it in RECORDS[::-1]])
    assert (after["labelled"], after["mean"]) == (30, pytest.approx(before["mean"]))


@pytest.mark.parametrize("change", ["answer", "question", "evidence", "pixels"])
def test_a_label_lapses_when_its_content_changes_and_returns_with_it(change):
    record = answers([True], images=[square("red", "a.png")])[0]
    label_drawn(run_of([record], "run"), 1, lambda _: "partial")
    changed = record | {change: "There are apples in box 0. So."}
    if change == "pixels":
        square("blue", "a.png")
    assert list(labelled_claims(run_of([changed], "run"))) == []
    square("red", "a.png")
    (found,) = labelled_claims(run_of([record], "run"))
    assert (found.label.verdict, found.claim["verdict"]) == ("partial", "supported")
    assert found.claim["probability"] == 1


def test_labels_on_picked_records_correct_nothing():
    run = run_of(RECORDS, "run")
    labels = Labels(run.path)
    for line in run.lines():
        labels.save(line, 0, "supported", drawn=False)
    assert corrected() is None
    assert len(list(labelled_claims(run))) == 120


def test_the_sample_ends_where_too_many_were_skipped():
    label_drawn(run_of(RECORDS, "run"), 60, person, skip={3, *range(20, 30)})
    found = corrected()
    assert (found["labelled"], found["skipped"]) == (19, 1)


def test_old_labels_are_no_random_sample_of_a_run_that_has_grown():
    label_drawn(run_of(RECORDS[:40], "run"), 40, person)
    assert corrected(RECORDS[:40])["labelled"] == 40
    assert corrected() is None


def test_too_few_labels_give_no_estimate():
    label_drawn(run_of(RECORDS, "run"), 9, person)
    assert corrected() is None


def test_a_torn_or_newer_line_costs_no_other_label():
    run = run_of(RECORDS, "run")
    label_drawn(run, 5, person)
    with (run.path / "labels.jsonl").open("a") as file:
        file.write(json.dumps({"format": 2, "key": "k", "verdict": "supported"}) + '\n[]\n{"form')
    label_drawn(run, 12, person, skip=range(5))
    assert corrected()["labelled"] == 12
    assert "could not be read: 3." in groundsight.Run("run").summary["notices"][-1]


def test_labels_can_be_carried_to_another_folder(cli):
    label_drawn(run_of(RECORDS, "old"), 20, person)
    run_of(RECORDS, "new", k=3)
    assert cli("report", "new", "--labels-from", "old").status == 0
    assert groundsight.Run("new").summary["corrected"]["faithfulness"]["labelled"] == 20


def test_the_records_own_labels_count_only_when_declared_random():
    records = [it | {"label": n % 4 > 1} if n < 60 else it for n, it in enumerate(RECORDS)]
    assert "corrected" not in run_of(records, "run").summary
    found = run_of(records, "run", random_labels=True).summary["corrected"]["fully_supported"]
    assert (found["mean"], found["raw"], found["labelled"]) == (pytest.approx(0.5), 0.75, 60)
    assert (
        "nothing was corrected" in run_of(RECORDS, "run", random_labels=True).summary["notices"][-1]
    )


def test_both_kinds_of_label_are_kept_and_carried():
    run = run_of(RECORDS[:1], "old")
    (line,) = label_drawn(run, 1, lambda _: "partial")
    Labels(run.path).save(line, 0, "supported", drawn=False)
    new = run_of(RECORDS[:1], "new")
    assert Labels(new.path).adopt(run.path) == 2
    labels = Labels(new.path)
    assert [*labels.drawn.values(), *labels.picked.values()] == ["partial", "supported"]
    assert [it.label for it in labelled_claims(new)] == [Label("supported", drawn=False)]


def test_a_line_of_the_first_release_replaces_the_label_of_either_kind():
    history = [("a", "partial", False), ("a", "supported", True), ("b", "partial", False)]
    history += [("b", "partial", True), ("b", None, True), ("c", "unsupported", False)]
    lines = [{"format": 1, "key": key, "verdict": it, "drawn": drawn} for key, it, drawn in history]
    Path("labels.jsonl").write_text("\n".join(map(json.dumps, lines)))
    labels = Labels(Path())
    assert (labels.drawn, labels.picked) == ({"a": "supported"}, {"c": "unsupported"})
