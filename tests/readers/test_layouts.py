import base64
import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight import evaluate
from groundsight.readers.columns import FIELDS
from groundsight.readers.layouts import LAYOUTS
from tests.support.reading import records_of, source_of
from tests.support.scripted import COLOURS, square, write_records

ASKED = {"question": "Q?", "answer": "A."}
PASSAGES = [{"id": "1", "text": "One."}, {"id": "2", "text": "Two."}]
PICTURE_PART = {"type": "image_url", "image_url": {"url": "a.png"}}
USER = {"role": "user", "content": [{"type": "text", "text": "Q?"}, PICTURE_PART]}
CHOICES = [{"message": {"role": "assistant", "content": "A."}}]
RESPONSES_INPUT = [
    {
        "role": "user",
        "content": [
            {"type": "input_text", "text": "Q?"},
            {"type": "input_image", "image_url": "a.png"},
        ],
    }
]
OUTPUT = [
    {"type": "reasoning"},
    {"type": "message", "content": [{"type": "output_text", "text": "A."}]},
]
PICTURED = {**ASKED, "images": ["a.png"]}

CASES = [
    (
        "Ragas",
        {
            "user_input": "Q?",
            "response": "A.",
            "retrieved_contexts": ["See chart.png", "a.png"],
            "retrieved_context_ids": [4, "b"],
            "reference_context_ids": [4],
            "reference": "R.",
        },
        {
            **ASKED,
            "evidence": [{"id": "4", "text": "See chart.png"}, {"id": "b", "image": "a.png"}],
            "relevant": {"4": 1},
            "references": ["R."],
        },
    ),
    (
        "Ragas",
        {**ASKED, "contexts": ["One.", "Two."], "ground_truth": "R."},
        {**ASKED, "evidence": PASSAGES, "references": ["R."]},
    ),
    (
        "DeepEval",
        {
            "name": "t",
            "input": "Q? [DEEPEVAL:IMAGE:a.png]",
            "actual_output": "A.",
            "retrieval_context": "One.|Two.",
            "expected_output": "R.",
        },
        {**PICTURED, "id": "t", "evidence": PASSAGES, "references": ["R."]},
    ),
    (
        "DeepEval",
        {
            "input": "Q?",
            "actual_output": "A.",
            "retrieval_context": "deepeval_source=s,deepeval_context=|a|\n|---|",
        },
        {**ASKED, "evidence": [{"id": "s", "text": "|a|\n|---|"}]},
    ),
    (
        "LlamaIndex",
        {
            "query": "Q?",
            "response": "A.",
            "contexts": ["One.", "Two."],
            "image_paths": ["a.png"],
            "passing": True,
        },
        {**ASKED, "evidence": [*PASSAGES, {"id": "a.png", "image": "a.png"}]},
    ),
    (
        "LlamaIndex",
        {"query": "Q?", "expected_ids": ["b"], "retrieved_ids": ["a", "b"]},
        {"question": "Q?", "evidence": [{"id": "a"}, {"id": "b"}], "relevant": {"b": 1}},
    ),
    (
        "OpenAI chat log",
        {"messages": [{"role": "system", "content": "S."}, USER, CHOICES[0]["message"]]},
        PICTURED,
    ),
    ("OpenAI chat log", {"messages": [USER], "choices": CHOICES}, PICTURED),
    (
        "OpenAI chat log",
        {
            "request": {"model": "m", "messages": [USER, {"role": "tool", "content": "One."}]},
            "response": {"choices": CHOICES},
        },
        {**PICTURED, "evidence": PASSAGES[:1], "tags": {"model": "m"}},
    ),
    (
        "OpenAI chat log",
        {
            "custom_id": "c",
            "body": {"messages": [USER]},
            "response": {"body": {"choices": CHOICES}},
        },
        {**PICTURED, "id": "c"},
    ),
    ("OpenAI chat log", {"input": RESPONSES_INPUT, "output": OUTPUT}, PICTURED),
    (
        "OpenAI chat log",
        {"messages": [USER], "choices": [{"message": {"content": None, "refusal": "No."}}]},
        {**PICTURED, "answer": "No."},
    ),
    (
        "VLMEvalKit",
        {
            "index": 3,
            "question": "Q?",
            "A": "Red",
            "B": "None",
            "answer": "B",
            "prediction": "A.",
            "image_path": "a.png",
            "l2-category": "c",
        },
        {
            **PICTURED,
            "id": "3",
            "question": "Q?\nA. Red\nB. None",
            "references": ["B"],
            "tags": {"l2_category": "c"},
        },
    ),
    (
        "lmms-eval",
        {
            "doc_id": 0,
            "input": "Q?",
            "target": "R.",
            "filtered_resps": ["A."],
            "input_media": ["a.png"],
        },
        {**PICTURED, "id": "0", "references": ["R."]},
    ),
    ("BEIR queries", {"_id": "q1", "text": "Q?"}, {"id": "q1", "question": "Q?"}),
    (
        "ViDoRe",
        {"query": "Q?", "image": "a.png", "image_filename": "p1"},
        {"question": "Q?", "images": ["a.png"], "relevant": {"p1": 1}},
    ),
    (
        "MAVIS",
        {
            "qid": "x",
            "Q": "Q?",
            "image": "a.png",
            "A": ["R."],
            "sub_answers": ["F."],
            "answer": "A.",
            "domain": "d",
            "pos_documents": [["c4-1"], ["77"]],
            "documents": ["One.", "A caption"],
            "documents_id": ["c4-1", "77"],
        },
        {
            **PICTURED,
            "references": ["R."],
            "facts": ["F."],
            "tags": {"domain": "d"},
            "relevant": {"c4-1": 1, "77": 1},
            "evidence": [
                {"id": "c4-1", "text": "One."},
                {"id": "77", "image": "corpus/images/77.jpg"},
            ],
        },
    ),
    ("MAVIS", {"qid": "x", "Q": "Q?", "answer": "Error"}, {"question": "Q?"}),
    (
        "visual-cot-eval",
        {
            "image_id": "i",
            "question": "Q?",
            "model_output": "A.",
            "ground_truth": "R.",
            "detected_objects": ["dog"],
        },
        {**ASKED, "id": "i", "references": ["R."], "detected_objects": ["dog"]},
    ),
    (None, {**PICTURED, "query": "q", "response": "r"}, PICTURED),
]


@pytest.mark.parametrize(("layout", "row", "expected"), CASES, ids=[str(case[0]) for case in CASES])
def test_each_layout_is_recognised_from_json_and_from_a_table(layout, row, expected):
    pd.DataFrame([row]).to_csv("a.csv", index=False)
    for path in (write_records([row]), "a.csv"):
        assert source_of(path).layout == layout
        assert records_of(path) == [expected]


def test_a_deepeval_test_run_brings_its_pictures():
    name, encoded = "f" * 32, base64.b64encode(Path(square("red")).read_bytes()).decode()
    case = {
        "input": "Q?",
        "actualOutput": "A.",
        "retrievalContext": [f"One. [DEEPEVAL:IMAGE:{name}]"],
    }
    cases = [{**case, "imagesMapping": {name: {"dataBase64": encoded}}}, case]
    Path("run.json").write_text(json.dumps({"testFile": None, "testCases": cases}))
    found, lost = records_of("run.json")
    assert found["evidence"] == [{"id": "1", "text": "One.", "image": COLOURS["red"]}]
    assert "record 2: DeepEval saved the picture" in lost


def test_a_vlmevalkit_row_may_point_at_another_rows_picture():
    red, blue = (base64.b64encode(Path(square(it)).read_bytes()).decode() for it in ("red", "blue"))
    cells = ["2", red, str([red, blue])]
    rows = [{"index": n, "question": "Q?", "image": cell} for n, cell in enumerate(cells, 1)]
    pd.DataFrame(rows).to_csv("a.tsv", sep="\t", index=False)
    pictures = [record["images"] for record in records_of("a.tsv")]
    assert pictures == [[COLOURS["red"]], [COLOURS["red"]], [COLOURS["red"], COLOURS["blue"]]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"custom_id": "c", "response": None, "error": {"message": "Quota"}}, "call failed: Quota"),
        (
            {"messages": [{"role": "user", "content": [{"type": "input_image", "file_id": "f"}]}]},
            "file_id",
        ),
        (
            {"user_input": "Q?", "retrieved_contexts": ["a"], "retrieved_context_ids": [1, 2]},
            "but 2 ids",
        ),
    ],
)
def test_a_row_that_cannot_be_adapted_fails_with_its_cause(row, message):
    (error,) = records_of(write_records([row]))
    assert "line 1" in error
    assert message in error


RUN = "1 Q0 8 1 2.0 mine\n1 Q0 7 2 1.0 mine\n"


def test_a_beir_folder_is_joined_with_a_run(cli):
    Path("set/qrels").mkdir(parents=True)
    write_records(
        [{"_id": "1", "text": "Q?"}, {"_id": "2", "text": "Not in this split?"}],
        "set/queries.jsonl",
    )
    write_records(
        [{"_id": "7", "title": "T", "text": "One."}, {"_id": "8", "text": "Two."}],
        "set/corpus.jsonl",
    )
    Path("set/qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\n1\t7\t2\n")
    Path("set/qrels/train.tsv").write_text("query-id\tcorpus-id\tscore\n2\t8\t1\n")
    Path("run.txt").write_text(RUN)
    asked = {"id": "1", "question": "Q?", "relevant": {"7": 2}}
    evidence = [{"id": "8", "text": "Two."}, {"id": "7", "title": "T", "text": "One."}]
    assert records_of("set") == [asked]
    assert records_of("set", run="run.txt") == [{**asked, "evidence": evidence}]
    done = cli("eval", "set", "--run", "run.txt", "--metrics", "mrr")
    assert "0.500" in done.out
    assert "layout of BEIR" in done.out


@pytest.mark.parametrize("dash", "-_")
def test_a_vidore_folder_is_joined_with_a_run(dash):
    query, page, picture = (
        f"query{dash}id",
        f"corpus{dash}id",
        {"bytes": Path(square("red")).read_bytes()},
    )
    parts = {
        "queries": [{query: 1, "query": "Q?", "answer": "R."}],
        "corpus": [{page: 7, "image": picture}],
        "qrels": [{query: 1, page: 7, "score": 1.0}],
    }
    for name, rows in parts.items():
        Path("set", name).mkdir(parents=True)
        pd.DataFrame(rows).to_parquet(f"set/{name}/test-00000-of-00001.parquet")
    Path("run.txt").write_text(RUN)
    evidence = [{"id": "8"}, {"id": "7", "image": COLOURS["red"]}]
    assert source_of("set").layout == "ViDoRe"
    assert records_of("set", run="run.txt") == [
        {
            "id": "1",
            "question": "Q?",
            "references": ["R."],
            "relevant": {"7": 1},
            "evidence": evidence,
        }
    ]


def test_labels_without_pictures_get_the_annotations_judge():
    row = {"image_id": "i", "model_output": "Step 1: There is a dog.", "detected_objects": ["dog"]}
    run = evaluate(write_records([row]))
    assert run.summary["signature"]["judge"]["name"] == "annotations"
    assert run.metrics["chain_score"]["mean"] == 1


KEYS = sorted(
    {*FIELDS, "content", "role", "type", "image_url", "url", "body", "message", "node"}.union(
        *(it.columns for it in LAYOUTS)
    )
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from(["", "user", "a.png", "image_url", "['", "[[]]", "{}", "[DEEPEVAL:IMAGE:a]"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3)
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(CASES), st.data())
def test_a_damaged_row_of_any_layout_is_a_record_or_that_rows_error(case, data):
    row = case[1] | data.draw(st.dictionaries(st.sampled_from(sorted(case[1])), VALUES, max_size=2))
    (entry,) = source_of([row]).entries()
    assert (entry.record is None) == str(entry.error).startswith("record 1: ")


@pytest.mark.parametrize(
    ("cells", "references"),
    [
        ({"answer": "[2031, 2034]"}, ["[2031, 2034]"]),
        ({"answer": "['sofa', 'couch']"}, ["sofa", "couch"]),
        ({"answer": "['Peru', 'Chile']", "answer_format": "List"}, ["['Peru', 'Chile']"]),
    ],
)
def test_a_vlmevalkit_list_is_one_reference_unless_it_holds_alternatives(cells, references):
    pd.DataFrame([{"index": 1, "question": "Q?", "prediction": "A", **cells}]).to_csv("a.csv")
    assert [record["references"] for record in records_of("a.csv")] == [references]
