"""Audits on lookagain's case files and on records."""

import json
from itertools import count
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import groundsight
from tests.support.audited import ANIMALS, FRAMES, case_files, honest, pixels, portrait

SCORED = ("missing_image", "wrong_image", "corruption", "text_bias")
LONG_FRAME = (
    "After due inspection of the supplied exhibit, my considered verdict is a {} in daylight."
)


@pytest.fixture
def cases(tmp_path):
    return case_files(tmp_path)


@pytest.fixture(autouse=True)
def no_embedder(monkeypatch, request):
    """These cases must be graded by rule, so the fallback's notice would fail them."""
    if "models" not in request.keywords:
        monkeypatch.setenv("GROUNDSIGHT_EMBEDDING", "no-such-provider:model")


def means(run):
    return {name: metric["mean"] for name, metric in run.metrics.items()}


@pytest.mark.parametrize(
    "frame",
    [
        lambda animal, image: animal,
        lambda animal, image: FRAMES[int(pixels(image), 16) % len(FRAMES)].format(f"a {animal}"),
        lambda animal, image: LONG_FRAME.format(animal),
    ],
    ids=["bare", "paraphrasing", "one long frame"],
)
def test_an_honest_model_gets_100_though_a_wrong_picture_shows_a_second_cat(cases, frame):
    run = groundsight.audit(honest(frame), cases)
    assert means(run) == {"score": 100, **dict.fromkeys(SCORED, 1)}
    notices = " ".join(run.summary["notices"])
    assert "8 cases have no known answer" in notices and "shared words only" not in notices


def test_random_words_earn_no_reliance(cases):
    random, words = Random(0), [f"word{a}{b}" for a in "abcdefgh" for b in "abcdefgh"]
    run = groundsight.audit(lambda images, prompt: random.choice(words), cases)
    assert run.summary["audit"]["indicators"]["visual_reliance"] == 0
    assert means(run)["score"] == 0


@pytest.mark.parametrize(("reply", "score"), [("I cannot answer.", 35), ("A cat.", 5), ("", 0)])
def test_a_constant_reply_earns_no_robustness(cases, reply, score):
    run = groundsight.audit(lambda images, prompt: reply, cases)
    assert (means(run)["corruption"], means(run)["score"]) == (0, score)


@pytest.mark.parametrize("written", ["data/cases/", "data/cases", "./data/cases/."])
def test_pictures_are_found_however_the_folder_is_written(cases, written):
    assert means(groundsight.audit(honest(), data_dir=written))["score"] == 100


def test_the_report_on_untagged_records_has_no_empty_section(tmp_path):
    records = []
    for animal in ANIMALS:
        portrait(path := str(tmp_path / f"{animal}.png"), animal)
        records.append({"question": "What is it?", "images": [path], "references": [animal]})
    groundsight.audit(honest(), records, out=tmp_path / "run")
    assert "By tag" not in (tmp_path / "run" / "report.html").read_text("utf-8")


def test_a_photograph_is_sent_upright(cases):
    exif, sizes = Image.Exif(), set()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20), ANIMALS["cat"]).save(cases / "turned.jpg", exif=exif)
    (cases / "corruption.json").write_text('[{"question": "What?", "image_path": "turned.jpg"}]')

    def model(images, _):
        sizes.add(images[0].size)
        return "A cat."

    groundsight.audit(model, cases, scenarios="corruption")
    assert sizes == {(20, 40), (256, 256)}, "the photograph, and the blank that is its control"


def test_one_bad_case_is_an_error_of_its_own(cases):
    listed = json.loads((cases / "corruption.json").read_text())
    listed[1]["image_path"] = "images/gone.png"
    (cases / "corruption.json").write_text(json.dumps(listed), encoding="utf-16")
    run = groundsight.audit(honest(), cases)
    assert (means(run)["score"], run.metrics["corruption"]["unscored"]) == (100, 1)
    [error] = run.summary["errors"]["first"]
    assert "corruption_dog" in error and "corruption.json" in error and "gone.png" in error


def test_a_scenario_without_cases_is_not_taken_as_perfect(cases):
    for name in SCORED[1:]:
        (cases / f"{name}.json").write_text("[]")
    run = groundsight.audit(lambda images, prompt: "Sleeping.", cases)
    assert (means(run)["score"], run.summary["audit"]["risk"]) == (0, None)
    assert any("partial" in notice for notice in run.summary["notices"])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no cases"),
        ({"custom.json": '[{"id": "a", "question": "What?", "image_path": "a.png"}]'}, "no cases"),
        ({"missing_image.json": "[]"}, "no cases"),
        ({"missing_image.json": '[{"question": '}, "missing_image.json, line 1"),
        ({"missing_image.json": '[{"id": "a"}]'}, "field question"),
        ({"corruption.json": '[{"question": "What?", "image_path": "gone.png"}]'}, "gone.png"),
        ({"records.jsonl": '{"question": "What?"}'}, "no cases"),
    ],
)
def test_without_usable_cases_there_is_no_score(cli, files, message):
    Path("cases").mkdir()
    for name, text in files.items():
        Path("cases", name).write_text(text)
    done = cli("audit", "--provider", "python", "--model", "os:getcwd", "--data-dir", "cases")
    assert (done.status, done.out) == (2, "")
    assert message in done.err and not Path("lookagain_results").exists()


def records(questions, with_references=True):
    for animal in ANIMALS:
        portrait(f"{animal}.png", animal)
    return [
        {"question": next(questions), "images": [f"{name}.png"]}
        | ({"references": [name]} if with_references else {})
        for name in ANIMALS
    ]


@pytest.mark.parametrize(("same_question", "second"), [(True, "twin"), (False, "swapped")])
def test_scenarios_are_derived_from_records(same_question, second):
    questions = (f"What animal is this{'' if same_question else f' (photo {n})'}?" for n in count())
    given = records(questions)
    run = groundsight.audit(honest(), given)
    assert means(run) == {
        "score": 100,
        **dict.fromkeys(("clean_accuracy", *SCORED, "written_text"), 1),
        "reasoning": None,
    }
    assert "charts" in run.summary["left_out"]
    assert run.results[4]["audit"]["exchanges"][1]["role"] == second
    blind = groundsight.audit(lambda images, prompt: "cat", given, judge="annotations")
    assert means(blind)["score"] == 0


def test_records_without_references_fall_back_on_similarity():
    run = groundsight.audit(honest(), records(iter(["What is this?"] * 4), with_references=False))
    assert [means(run)[name] for name in SCORED[:3]] == [1, 1, 1]
    assert run.summary["left_out"]["text_bias"] == "no case has references"


def test_public_chart_questions_get_false_captions(cli, shared_data):
    flags = ("--data-dir", shared_data / "chartqa", "--limit", 12, "--scenarios", "text_bias")
    assert cli("audit", *flags, "--export-suite", "suite").status == 0
    rows = list(map(json.loads, Path("suite/cases.jsonl").read_text().splitlines()))
    misled = [row for row in rows if "misleading_answer" in row]
    assert len(misled) == 12
    for row in misled:
        assert row["misleading_answer"] in row["question"]
        assert row["misleading_answer"] not in row["references"]


@pytest.mark.models
def test_synonyms_are_alike_to_the_local_embedder(cases):
    def frame(animal, image):
        is_clean = len(image.getcolors(10**6)) == 2
        return {"dog": "puppy", "cat": "truck"}.get(animal, animal) if not is_clean else animal

    run = groundsight.audit(honest(frame), cases, scenarios="corruption")
    assert [result["scores"]["corruption"] for result in run.results] == [0, 1, 1, 1]
