import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import groundsight
from groundsight.core.record import Record
from groundsight.metrics.case import Case
from groundsight.metrics.catalogue import find_metrics
from groundsight.settings.scoring import ScoringSettings
from tests.support.scripted import square, write_records

TEXTBOOK = "ndcg@3,recall@3,precision@3,map,map@3,mrr,hit_rate@3"
AUTORAG = "full_recall," + ",".join(
    f"autorag_{name}" for name in ("recall", "precision", "f1", "ndcg", "mrr", "map")
)


def scores(ids, relevant, names=TEXTBOOK, **options):
    record = Record.parse({"evidence": [{"id": name} for name in ids], "relevant": relevant})
    case = Case(record, ScoringSettings(**options))
    return {name: it(case).value for name, it in find_metrics(names.split(","), 10).items()}


def test_graded_labels_give_trec_evals_values():
    found = scores(["d2", "d1", "d4", "d3"], {"d1": 2, "d2": 0, "d3": 1, "d9": 1})
    expected = [0.403030, 1 / 3, 1 / 3, 1 / 3, 1 / 6, 0.5, 1]
    assert list(found.values()) == pytest.approx(expected, abs=1e-6)


def test_the_relevance_level_moves_recall_and_leaves_ndcg():
    labels = {"a": 1, "b": 2}
    strict = scores(["a", "x", "y", "b"], labels, relevance_level=2)
    assert (strict["recall@3"], strict["mrr"]) == (0, 0.25)
    assert strict["ndcg@3"] == scores(["a", "x", "y", "b"], labels)["ndcg@3"] > 0


def test_a_repeated_id_is_credited_once_and_reported():
    run = groundsight.evaluate([{"evidence": [{"id": "p7"}] * 2, "relevant": ["p7"]}], "ndcg@10")
    assert run.results[0]["scores"] == {"ndcg@10": 1}
    assert run.results[0]["details"]["ndcg@10"]["duplicate_ids"] == ["p7"]
    assert any("duplicate ids" in notice for notice in run.summary["notices"])


def test_a_repeat_still_takes_up_its_rank():
    assert scores("aab", ["a", "b"])["ndcg@3"] == pytest.approx(1.5 / (1 + 1 / math.log2(3)))


def test_no_labels_is_undefined_but_nothing_relevant_or_retrieved_is_zero():
    assert set(scores("ab", []).values()) == {None}
    assert set(scores("ab", {"a": 0}).values()) == {0}
    assert set(scores([], ["a"], f"{TEXTBOOK},{AUTORAG}").values()) == {0}


def test_groups_give_autorags_values():
    found = scores("AB", [["A", "B"], ["C"]], AUTORAG)
    assert list(found.values()) == pytest.approx([0, 0.5, 1, 2 / 3, 0.6131, 0.5, 0.5], abs=1e-4)


def test_autorags_mrr_and_map_are_not_the_textbook_ones():
    found = scores("AB", [["A"], ["B"]], "mrr,map,autorag_mrr,autorag_map")
    assert list(found.values()) == [1, 1, 0.75, 0.75]


def test_one_item_that_meets_every_group_is_a_perfect_ranking():
    found = scores("A", [["A", "B"], ["A", "C"]], "ndcg@10,autorag_ndcg,map,recall@1")
    assert set(found.values()) == {1}
    assert scores("BC", [["A", "B"], ["A", "C"]])["ndcg@3"] < 1


def test_autorags_gain_is_exponential():
    expected = (1 + 7 / math.log2(3)) / (7 + 1 / math.log2(3))
    assert scores("ab", {"a": 1, "b": 3}, AUTORAG)["autorag_ndcg"] == pytest.approx(expected)


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize(
    "spelling", ["./p/a.png", "p/../p/a.png", "p\\a.png", "{}/p/a.png", "file://{}/p/a.png"]
)
def test_two_spellings_of_a_path_are_one_picture(spelling, exists):
    folder = Path("set").absolute()
    (folder / "p").mkdir(parents=True)
    if exists:
        (folder / "p/a.png").write_text("ranking never opens this")
    other = spelling.format(folder)
    records = [
        {"evidence": ["p/a.png"], "relevant": [other]},
        {"evidence": [other, "p/a.png"], "relevant": ["p/a.png", other]},
        {"evidence": ["q/a.png"], "relevant": [other]},
    ]
    run = groundsight.evaluate(write_records(records, folder / "r.jsonl"), "ndcg@5")
    assert [result["scores"]["ndcg@5"] for result in run.results] == [1, 1, 0]


def test_ids_that_are_no_paths_are_taken_as_written():
    assert scores(["./doc"], ["doc"])["mrr"] == 0


@pytest.mark.parametrize(
    ("evidence", "relevant", "expected"),
    [
        (["d2", "d1"], ["d1"], 0.5),
        (["7", "1"], [1], 0.5),
        (["7", "8"], [1], 0),
        (["First passage.", "Second passage."], [2], 0.5),
        ([{"id": "page-1", "image": "red.png"}], ["./red.png"], 1),
    ],
)
def test_labels_find_bare_ids_ranks_and_pictures(evidence, relevant, expected):
    square("red")
    run = groundsight.evaluate([{"evidence": evidence, "relevant": relevant}], "mrr")
    assert run.metrics["mrr"]["mean"] == expected


names = st.sampled_from("abcdefg")
rankings = st.lists(names, max_size=9)
graded = st.dictionaries(names, st.integers(-1, 3), min_size=1)
labels = graded | st.lists(st.lists(names, min_size=1, max_size=3), min_size=1, max_size=4)
quick = settings(derandomize=True, max_examples=80, deadline=None, database=None)


@quick
@given(rankings, labels)
def test_scores_are_shares_that_ignore_names_and_the_order_of_labels(ids, relevant):
    found = scores(ids, relevant, f"{TEXTBOOK},{AUTORAG}")
    assert all(0 <= value <= 1 for value in found.values())
    if isinstance(relevant, dict):
        renamed = {name.upper(): grade for name, grade in reversed(relevant.items())}
    else:
        renamed = [[name.upper() for name in reversed(group)] for group in reversed(relevant)]
    same = scores([name.upper() for name in ids], renamed, f"{TEXTBOOK},{AUTORAG}")
    assert same == pytest.approx(found)


@quick
@given(rankings.filter(bool), labels, st.integers(0, 9))
def test_padding_with_a_repeat_or_an_unjudged_item_never_helps(ids, relevant, at):
    plain = scores(ids, relevant)
    for padding in (ids[0], "unjudged"):
        padded = scores([*ids[: at + 1], padding, *ids[at + 1 :]], relevant)
        assert all(padded[name] <= plain[name] + 1e-12 for name in plain)


@quick
@given(graded.filter(lambda grades: max(grades.values()) > 0))
def test_the_best_order_scores_one(grades):
    best = sorted(grades, key=grades.get, reverse=True)
    assert list(scores(best, grades, "ndcg@2,ndcg@9,map,mrr").values()) == pytest.approx([1] * 4)
