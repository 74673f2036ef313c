import json
from pathlib import Path

import pytest

from tests.support.scripted import square, write_records


def test_it_shows_the_reading_every_problem_and_the_metrics(cli):
    rows = [f"Q?;It is red [1].;['{square('red')}'];x", "Q?;Red [2].;['gone.png'];x", "Q?;a;b;c;d"]
    Path("a.csv").write_text(
        "Results\nuser_input;response;retrieved_contexts;mine\n" + "\n".join(rows)
    )
    done = cli("validate", "a.csv")
    assert done.status == 3
    for expected in (
        "separated by ';', headed on line 2",
        "Ragas",
        "error: a.csv, line 4: field evidence[0].image: picture 'gone.png' not found",
        "warning: a.csv, line 4: no evidence for the citation [2]",
        "error: a.csv, line 5: has 5 cells",
        "3 records, 2 with errors",
        "kept but not used: mine",
        "citation_recall",
        "no record has `references`",
    ):
        assert expected in done.out
    assert not Path("groundsight-runs").exists()


def test_a_clean_file_passes_and_one_without_answers_is_pointed_to_map(cli):
    assert cli("validate", write_records([{"answer": "Yes."}])).status == 0
    done = cli("validate", write_records([{"reply": "Yes."}]))
    assert (done.status, "--map answer=COLUMN" in done.err) == (2, True)


@pytest.mark.parametrize(("extra", "status"), [({}, 0), ({"my_output": "Two."}, 2)])
def test_questions_alone_are_valid_unless_a_column_may_hold_answers(cli, extra, status):
    Path("set.jsonl").write_text(json.dumps({"question": "How many?", "references": ["2"]} | extra))
    done = cli("validate", "set.jsonl")
    assert done.status == status
    assert ("--map answer=" in done.err) == bool(extra)
    assert ("`audit` and `rag`" in done.out) != bool(extra)
