"""The built-in suite and its export."""

import json
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image

from groundsight.audit.drawing import scenes
from groundsight.audit.drawing.canvas import COLOURS
from groundsight.audit.drawing.corruptions import KINDS, corrupt
from groundsight.audit.plan import make_plan
from groundsight.settings.audit import AuditSettings


def exported(cli, folder, *flags):
    assert cli("audit", "--export-suite", folder, *flags).status == 0
    return list(map(json.loads, Path(folder, "cases.jsonl").read_text().splitlines()))


def test_a_seed_gives_the_same_suite_and_another_seed_other_pictures(cli):
    flags = ("--limit", 8, "--scenarios", "wrong_image")
    first, again = exported(cli, "a", *flags), exported(cli, "b", *flags)
    other = exported(cli, "c", *flags, "--seed", 1)
    assert first == again
    assert not {row["images"][0] for row in first} & {row["images"][0] for row in other}
    assert json.loads(Path("a/suite.json").read_text())["format"] == 1


def test_twins_share_their_words_and_differ_in_picture_and_answer(cli):
    rows = exported(cli, "suite", "--limit", 3)
    twins = {row["tags"]["case"]: row for row in rows if row["tags"]["role"] == "twin"}
    originals = [row for row in rows if row["tags"]["role"] == "original"]
    assert len(originals) == len(twins) == 8 * 3
    for original in originals:
        twin = twins[original["tags"]["case"]]
        assert original["question"] == twin["question"]
        assert original["images"] != twin["images"]
        assert original["references"] != twin["references"]
        if original["tags"]["scenario"] == "video_frames":
            assert original["images"] == twin["images"][::-1]


def test_there_are_a_hundred_cases_a_scenario_and_no_question_repeats_without_its_picture():
    assert make_plan(None, AuditSettings()).size == 10 * 100
    cases = list(make_plan(None, AuditSettings(scenarios="missing_image")).cases())
    assert len({case.probes[0].prompt for case in cases}) == 100


@pytest.mark.parametrize("seed", range(5))
def test_pictures_depict_their_answers(seed):
    from scipy.ndimage import label

    drawing = scenes.colour(Random(seed))
    one, other = (np.asarray(drawing.paint(answer)) for answer in drawing.answers)
    changed = one[(one != other).any(axis=2)]
    assert (
        "#{:02x}{:02x}{:02x}".format(*np.median(changed, axis=0).astype(int))
        == (COLOURS[drawing.answers[0]])
    )
    drawing = scenes.count(Random(seed))
    empty = np.asarray(drawing.paint("0"))
    for answer in drawing.answers:
        things = (np.asarray(drawing.paint(answer)) != empty).any(axis=2)
        assert label(things, np.ones((3, 3)))[1] == int(answer)


def test_occlusion_is_seeded_and_covers_its_share():
    white = Image.new("RGB", (448, 336), "white")
    black = [np.asarray(corrupt(white, "occlusion", level, 7))[..., 0] == 0 for level in (1, 2, 3)]
    assert [mask.mean() for mask in black] == pytest.approx([0.1, 0.2, 0.3], abs=0.003)
    assert corrupt(white, "occlusion", 3, 7) == corrupt(white, "occlusion", 3, 7)
    assert corrupt(white, "occlusion", 3, 7) != corrupt(white, "occlusion", 3, 8)


@pytest.mark.parametrize("kind", KINDS)
def test_damage_rises_with_severity(kind):
    image = scenes.count(Random(0)).paint("5")
    damaged = [np.asarray(corrupt(image, kind, level, 0), float) for level in (1, 2, 3)]
    mild, medium, severe = (abs(each - np.asarray(image)).mean() for each in damaged)
    assert 0 < mild < medium < severe
    assert corrupt(Image.new("RGB", (1, 1)), kind, 3, 0).size == (1, 1)


def test_an_export_does_not_replace_other_cases(cli):
    Path("cases.jsonl").write_text("mine")
    done = cli("audit", "--export-suite", ".", "--limit", 1)
    assert (done.status, Path("cases.jsonl").read_text()) == (2, "mine")
