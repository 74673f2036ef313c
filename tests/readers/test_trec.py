import gzip
import json
from pathlib import Path

import pytest

import groundsight
import groundsight.sdk

FAMILIES = {"ndcg_cut": "ndcg", "recall": "recall", "P": "precision", "map_cut": "map"}
QRELS = "q 0 d1 2\nq 0 d2 0\nq 0 d3 1\nq 0 d9 1\n"
RUN = "q Q0 d1 1 1 t\nq Q0 d2 2 1 t\nq Q0 d3 3 0.5 t\nq Q0 d4 4 7e-1 t\n"


def our_name(measure):
    family, _, k = measure.rpartition("_")
    if family := (FAMILIES | {"success": "hit_rate"}).get(family):
        return f"{family}@{k}"
    return {"map": "map", "recip_rank": "mrr"}.get(measure)


def write(qrels=QRELS, run=RUN):
    for name, content in (("qrels", qrels), ("run", run)):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return {"qrels": "qrels", "run": "run"}


@pytest.mark.parametrize(
    ("output", "qrels", "run", "level"),
    [
        ("out.test.aq", "qrels.test", "results.test", 1),
        ("out.test.aqc", "qrels.test", "results.trunc", 1),
        ("out.test.aql", "qrels.rel_level", "results.test", 2),
    ],
)
def test_every_value_in_trec_evals_own_tests(shared_data, output, qrels, run, level):
    folder = shared_data / "trec"
    lines = [line.split() for line in (folder / output).read_text().splitlines()]
    expected = {(name, it[1]): float(it[2]) for it in lines if (name := our_name(it[0]))}
    names = sorted({name for name, _ in expected})
    done = groundsight.evaluate(
        qrels=folder / qrels, run=folder / run, metrics=names, relevance_level=level
    )
    found = {(name, it["id"]): it["scores"][name] for it in done.results for name in names}
    found |= {(name, "all"): done.metrics[name]["mean"] for name in names}
    assert len(expected) == 164
    assert found == pytest.approx(expected, abs=5.1e-5)


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"qrels": "query-id\tcorpus-id\tscore\nq\td1\t2\nq\td2\t0\nq\td3\t1.0\nq\td 9\t1\n"},
        {"qrels": "\ufeff" + QRELS.replace("\n", "\r\n") + "\r\n", "run": RUN.encode("utf-16")},
        {"qrels": 'Labels\n\n"Grade";"Doc ID";"Note";"Query"\n2;d1;;q\n1;d3;"a;b";q\n1;d9;;q\n'},
        {"run": "qid,rank,docno,score\nq,1,d1,1\nq,2,d2,1\nq,3,d3,0.5\nq,4,d4,0.7\n"},
        {"run": gzip.compress(RUN.encode())},
        {"run": json.dumps({"q": {"d1": 1, "d2": 1, "d3": 0.5, "d4": 0.7}})},
        {"qrels": json.dumps({"q": {"d1": 2, "d2": 0, "d3": 1, "d9": 1}}, indent=1)},
    ],
)
def test_scores_rank_and_ties_fall_to_the_greater_id_in_every_format(files):
    run = groundsight.evaluate(**write(**files), metrics="ndcg@3,mrr")
    assert run.results[0]["scores"] == pytest.approx({"ndcg@3": 0.403030, "mrr": 0.5}, abs=1e-6)


def test_an_absent_query_scores_zero_and_an_unjudged_one_is_left_out(cli):
    write(QRELS + "absent 0 d1 1\n", RUN + "unjudged Q0 d1 1 1 t\n")
    done = cli("eval", "--qrels", "qrels", "--run", "run", "--out", "out")
    run = groundsight.Run("out")
    assert done.status == 0
    assert {it["id"]: it["scores"]["mrr"] for it in run.results} == {"q": 0.5, "absent": 0}
    assert "not in the run, and score 0: 1" in done.out and "left out: 1" in done.out
    assert "diversity" not in run.metrics


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"qrels": RUN, "run": QRELS}, "qrels, line 1: expected QUERY 0 DOCUMENT GRADE"),
        ({"qrels": "q 0 d1 high\n"}, "qrels, line 1: the grade 'high' is not a number"),
        ({"qrels": QRELS + "q 0 d1 1\n"}, "two different grades"),
        ({"qrels": "query,doc,grade\nq,,1\n"}, "qrels, line 2: names no query or no document"),
        ({"qrels": "query,doc,grade\nq,d1,n/a\n"}, "line 2: the grade 'n/a' is not a number"),
        ({"qrels": "\n"}, "holds no judgements"),
        ({"run": RUN + "q Q0 d5 5 nan t\n"}, "run, line 5: the score 'nan' is not a number"),
        ({"run": RUN + "q Q0 d5"}, "run, line 5: expected QUERY Q0"),
        ({"run": b"q Q0 d\xff 1 1 t\n"}, "run, line 1: is not valid UTF-8"),
        ({"run": '{"q": ["d1"]}'}, "run, query 'q': expected an object"),
        ({"run": '{"q": '}, "not valid JSON"),
        ({"run": ""}, "holds no results"),
        ({"run": RUN.replace("q ", "7 ")}, "no query in common"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(cli, files, message):
    write(**files)
    done = cli("eval", "--qrels", "qrels", "--run", "run")
    assert done.status == 2 and message in done.err


def test_one_file_without_the_other_is_refused(cli):
    done = cli("eval", "--qrels", "qrels")
    assert done.status == 2 and "go together" in done.err


def deep_run(name="d{}", line="q{} Q0 {} 1 {} tag\n"):
    """Large enough to be read in bulk. Three queries take turns, and scores tie in fours."""
    lines = [(at % 3, name.format(at), at * 7919 % 15_000 // 12) for at in range(15_000)]
    ranked = sorted(((score, it) for query, it, score in lines if query == 0), reverse=True)
    return "".join(line.format(*it) for it in lines), [it for _, it in ranked]


@pytest.mark.parametrize(
    ("name", "line", "first_lines"),
    [
        ("d{}", "q{} Q0 {} 1 {} tag\n", ""),
        ("d{}", "q{}\tQ0\t{}\t1\t{}\ttag\r\n", "\n"),
        ('"d{}\\', "q{} Q0 {} 1 {} tag\n", ""),
        ("d {}", "q{}\tQ0\t{}\t1\t{}\ttag\n", ""),
        ("dé\u200b{}", "q{} Q0 {} 1 {} tag\n", ""),
        ("d{}", "q{}  Q0 {} 1 {}\n", ""),
        ("d{}", "q{} Q0 {} 1 {} tag\n", "#q0 Q0 d1 1 99 tag\n"),
    ],
)
def test_a_deep_run_is_ordered_scored_and_stored_as_a_short_one(name, line, first_lines):
    run, ranked = deep_run(name, line)
    done = groundsight.evaluate(**write(json.dumps({"q0": {ranked[6]: 1}}), first_lines + run))
    assert done.results[0]["scores"]["mrr"] == pytest.approx(1 / 7)
    evidence = [{"id": it} for it in ranked]
    record = {"id": "q0", "evidence": evidence, "relevant": {ranked[6]: 1.0}}
    stored = (done.path / "records.jsonl").read_text("utf-8")
    assert stored == json.dumps(record, ensure_ascii=False) + "\n"
    assert done.summary["notices"][0].endswith("left out: 2.")
    assert groundsight.evaluate([record]).results[0]["scores"] == done.results[0]["scores"]


@pytest.mark.parametrize("last", ["q0 Q0 d 1 nan tag", "q0 Q0 d 1 high tag", "q0 Q0 d 1"])
def test_a_wrong_line_of_a_deep_run_is_named(last):
    with pytest.raises(groundsight.InputError, match="line 15001"):
        groundsight.evaluate(**write("q0 0 d1 1\n", deep_run()[0] + last))


def test_users_functions_get_every_item_of_a_deep_run():
    run, ranked = deep_run()
    files, seen = write("q0 0 d3 1\n", run), []

    @groundsight.sdk.metric(metric_type=groundsight.sdk.MetricType.RETRIEVAL, fields=("evidence",))
    def depth(case):
        seen.append([item.id for item in case.record.evidence[:2] + case.record.evidence[2:]])
        seen.append([item["id"] for item in case.record.model_dump()["evidence"]])
        return len(case.record.evidence)

    def system(record):
        seen.append([item["id"] for item in json.loads(json.dumps(record))["evidence"]])
        return "An answer."

    done = groundsight.evaluate(**files, metrics=[depth, "mrr"], system=system)
    assert done.results[0]["scores"] == {"depth": 5000, "mrr": 1 / (ranked.index("d3") + 1)}
    assert seen == [ranked] * 3
    assert [item["id"] for item in next(done.iter_records())["evidence"]] == ranked
