"""The closer look at photographs, with scripted models and the shipped weights."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from groundsight.core.check import Check, Piece
from groundsight.core.picture import Picture
from groundsight.judges.local.fitted import UNFITTED, shipped
from groundsight.judges.local.photographs import PhotographVerifier
from groundsight.judges.local.phrases import things_in
from groundsight.judges.local.recipes import DETAILS, recipe_for
from groundsight.models.local.questions import VisionOutput
from groundsight.models.local.vqa import ANSWERS
from groundsight.models.ocr import Line

PHOTO = Piece("photo", picture=Picture(Image.new("RGB", (800, 800))))
SIGN = Line("PEACE WAY HOTEL", (10, 20, 300, 40))


class Street:
    """Stands for both models. It sees two red buses waiting on the left, and no dog.

    On a whole claim it says `overall`.
    """

    def __init__(self, overall):
        self.overall, self.asked = overall, []

    def ask(self, questions):
        outputs = {question: self.output(question) for question in questions}
        self.asked += outputs
        return outputs

    def output(self, question):
        if isinstance(question, tuple):
            is_false = re.search(r"dog|reverses|five|green", question[1])
            logits = {"yes": -4 if is_false else 2, "2": 6, "red": 6}
            return dict.fromkeys(ANSWERS, 0) | logits
        left = np.tile([1.0, 1, 0, 0, 0, 0, 0, 0], 8 * len(shipped("gaze")["weights"]))
        return VisionOutput(self.overall, attention=left)


def finding(claim, vision):
    photographs = SimpleNamespace(read=lambda _: None)
    ocr = SimpleNamespace(lines=lambda _: [SIGN])
    head = recipe_for(None).heads[DETAILS]
    verifier = PhotographVerifier(photographs, ocr, vision, vision, UNFITTED, head)
    ((found,),) = verifier.verify([Check(claim, (PHOTO,))])
    return found


@pytest.mark.parametrize(
    ("template", "right", "wrong", "reason"),
    [
        ("A bus waits beside {}.", "a bench", "a small dog", 'could not find "a small dog"'),
        ("It is noon, and {}.", "a bus waits", "a bus reverses", 'not confirm "a bus reverses"'),
        ("A {} bus waits at the kerb.", "red", "green", "sees the bus as red, not green"),
        ("There are {} buses.", "two", "five", 'finds 2, not "five"'),
        ("A bus waits on the {}.", "left", "right", "further to the left, not to the right"),
        ('A sign reads "Peace {} Hotel".', "Way", "Bay", 'reads "PEACE WAY HOTEL"'),
    ],
)
def test_the_wrong_detail_lowers_the_odds_and_is_named(template, right, wrong, reason):
    true, false = (finding(template.format(word), Street(-2)) for word in (right, wrong))
    assert false.odds < min(true.odds, 0)
    assert [template.format(wrong)[start:end] for start, end in false.spans] == [wrong]
    assert reason in false.reason


def test_a_colour_counts_though_the_model_agrees_to_the_whole_claim():
    red, blue = (finding(f"A {it} bus waits.", Street(-2)).odds for it in ("red", "blue"))
    assert blue < red


def test_what_is_there_is_boxed_and_what_is_missing_is_not():
    x, _, width, _ = finding("A green bus waits.", Street(-2)).grounds[0].region
    assert x + width <= 400
    assert finding('It reads "Peace Bay Hotel".', Street(-2)).grounds[0].region == SIGN.box
    assert finding("A dog waits.", Street(-2)).grounds[0].region is None


@pytest.mark.parametrize(
    "claim",
    [
        "It feels like a lazy Sunday.",
        "Buses usually run every ten minutes.",
        "It could be a rally.",
    ],
)
@pytest.mark.parametrize("overall", [-6, 6])
def test_a_remark_is_neither_failed_nor_confirmed(claim, overall):
    assert 0 <= finding(claim, Street(overall)).odds < 0.62  # a close call


def test_a_remark_does_not_shelter_the_thing_that_it_is_about():
    assert finding("A small dog adds a cosy touch.", Street(-2)).odds < 0


def test_a_guess_at_the_end_of_a_claim_changes_nothing():
    plain, guessing = Street(1), Street(1)
    odds = finding("A red bus waits.", plain).odds
    assert finding("A red bus waits, perhaps for a late passenger.", guessing).odds == odds
    assert guessing.asked == plain.asked


def test_an_unrelated_picture_fails_without_a_closer_look():
    vision = Street(-8)
    assert finding("A red bus waits on the left.", vision).odds < -1
    assert len(vision.asked) == 1


@pytest.mark.parametrize(
    ("claim", "things"),
    [
        ("A boy in a red and white shirt holds a kite.", "A boy|a red and white shirt|a kite"),
        ("At the far right, two people stand by the rocks.", "two people|rocks"),
        ("The street is wet, so it may have rained.", "street|wet"),
    ],
)
def test_a_claim_is_cut_into_things_to_look_for(claim, things):
    assert "|".join(claim[it.start : it.end] for it in things_in(claim)) == things
