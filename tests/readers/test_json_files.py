import json
from pathlib import Path

import pytest

from groundsight import InputError, evaluate
from tests.support.scripted import write_records

RECORDS = [{"id": "007", "answer": "Größe: 三"}, {"answer": "NA\u2028two", "mine": {"a": [1]}}]
LINES = "\n".join(json.dumps(record, ensure_ascii=False) for record in RECORDS)


def read(path):
    run = evaluate(path, metrics="answer_rate")
    return list(run.iter_records()), run.results


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("utf-16-le"),
        ("\n \n" + LINES.replace("\n", "\r\n\r\n") + "\r\n").encode(),
        LINES.replace("\n", "\r").encode(),
        ("```json\n// mine\n" + LINES.replace("\n", ",\n") + "\n```").encode(),
        json.dumps(RECORDS).encode(),
        json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
        ("[" + LINES.replace("\n", ",\n") + "]").encode(),
        ("[" + LINES.replace("\n", ",\n") + "\n]").encode(),
        ("[\n" + LINES.replace("\n", ",\n") + "\n]").encode(),
        json.dumps({"records": RECORDS}).encode(),
        json.dumps({"data": RECORDS}, indent=1).encode(),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
    ],
    ids=range(15),
)
def test_every_ordinary_form_gives_the_same_records(name, content):
    Path(name).write_bytes(content)
    records, results = read(name)
    assert records == RECORDS
    assert [result["id"] for result in results] == ["007", "2"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"answer": "cut of', "not valid JSON"),
        ("[1, 2]", "must be an object"),
        ('{"answer": ["a"]}', "field answer: input should be a valid string"),
        ('{"evidence": [{"text": {}}]}', "field evidence[0].text"),
        ('{"images": [3]}', "field images[0]: a picture must be"),
        ('{"image_regions": [{"label": "a", "bbox": [1, 2]}]}', "field image_regions[0].bbox"),
        ('{"relevant": {"a": "high"}}', "field relevant: the grade of 'a'"),
        ('{"a":' * 100_000, "nested too deeply"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_line_fails_alone_and_is_named(line, message, position):
    lines = [{"answer": "Yes."}, {"answer": "No."}]
    lines.insert(position, line)
    _, results = read(write_records(lines, "answers.jsonl"))
    (error,) = results.pop(position)["errors"]
    assert error.startswith(f"answers.jsonl, line {position + 1}: ")
    assert message in error
    assert [result["scores"] for result in results] == [{"answer_rate": 1.0}] * 2


def test_what_json_cannot_hold_is_written_as_strict_json():
    line = '{"answer": "Half \\ud83d a pair.", "question": NaN, "big": 1e999}'
    records, results = read(write_records([line]))
    assert records == [{"answer": "Half \ufffd a pair.", "question": None, "big": None}]
    assert results[0]["errors"] == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no records"),
        (b"[]", "holds no records"),
        (b"\x89PNG\r\n\x1a\n\xff\xfe", "no record could be read"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
        (b'[\n{"answer": "a"}\n{"answer": "b"}]', r"a.json, line 3: not valid JSON"),
        (b'{"reply_text": "a"}', "no record has `answer`.*reply_text"),
    ],
)
def test_an_unusable_file_stops_the_run(content, message):
    Path("a.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read("a.json")
