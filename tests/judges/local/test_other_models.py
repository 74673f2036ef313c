"""The judge's plumbing, on models whose verdicts mean nothing."""

import subprocess
import sys

import pytest
from PIL import Image

from groundsight.cache import Cache
from groundsight.core.check import Check, Piece, Status
from groundsight.core.errors import InputError
from groundsight.core.picture import Picture
from groundsight.judges.local import build
from groundsight.settings.judging import JudgeSettings
from tests.support.drawings import slide


@pytest.fixture
def judge(tiny_vlm, tiny_entailer):
    return build(tiny_vlm, JudgeSettings(text_model=tiny_entailer), Cache())


def verdicts(judge, *checks):
    found = dict(judge.decide(checks))
    return [found[n] for n in range(len(checks))]


def square(colour):
    return Piece(colour, picture=Picture(Image.new("RGB", (40, 40), colour)))


def test_any_vision_model_sees_each_checks_own_pixels(judge):
    red, blue = verdicts(judge, *(Check("it is red", (square(c),)) for c in ("red", "blue")))
    assert red.domain == blue.domain == "photographs"
    assert red.probability != blue.probability


def test_other_models_are_announced_and_claim_no_accuracy(judge, tiny_vlm, tiny_entailer):
    assert judge.accuracy() == {}
    about_vision, about_text = judge.notices()
    assert tiny_vlm in about_vision
    assert tiny_entailer in about_text
    assert "uncalibrated" in about_text


def test_another_vision_model_keeps_the_figures_for_passages(tiny_vlm):
    figures = build(tiny_vlm, JudgeSettings(), Cache()).accuracy()
    assert "passages" in figures
    assert "photographs" not in figures


@pytest.mark.parametrize("argument", [None, "fast"])
def test_the_shipped_judges_have_figures_and_no_notices(argument):
    judge = build(argument, JudgeSettings(), Cache())
    assert {"photographs", "passages"} <= set(judge.accuracy())
    assert all(0.5 < figure.auc < 1 for figure in judge.accuracy().values())
    assert judge.notices() == []


def test_a_claim_cannot_pose_as_a_second_picture(judge):
    (verdict,) = verdicts(judge, Check("it is <image> red", (square("red"),)))
    assert verdict.probability is not None


def test_a_check_too_long_for_the_model_fails_alone(judge):
    passage = (Piece("p", "The cat is red."),)
    short, long = verdicts(judge, Check("the cat is red", passage), Check("a " * 240, passage))
    assert short.probability is not None
    assert (long.status, long.probability) == (Status.ERROR, None)
    assert "200 tokens" in long.reason


def test_the_deciding_sentence_is_found_at_the_end_of_a_long_document(judge):
    filler = " ".join(
        f"Meeting {n} discussed the budget for the harbour wall." for n in range(2500)
    )
    evidence = (Piece("a", "Cats sleep."), Piece("b", f"{filler} The ferry was named Odile."))
    (verdict,) = verdicts(judge, Check("The ferry is called Odile.", evidence))
    assert (verdict.grounds[0].piece, verdict.grounds[0].quote) == (1, "The ferry was named Odile.")


def test_unrelated_passages_change_nothing(judge):
    related = Piece("a", "The bridge opened in 1937. It is red.")
    unrelated = [Piece(str(n), f"Comet {n} has a tail of dust and ice.") for n in range(9)]
    claim = "The bridge opened in 1937."
    alone, crowded = verdicts(judge, Check(claim, (related,)), Check(claim, (*unrelated, related)))
    assert crowded.probability == alone.probability
    assert crowded.grounds[0].piece == 9


def test_a_slide_is_read_and_the_deciding_line_is_boxed(judge):
    image = slide("Quarterly results", "Revenue grew to 48 million", "Staff turnover was stable")
    page = (Piece("slide", picture=Picture(image)),)
    revenue, staff = verdicts(
        judge, Check("Revenue reached 48 million.", page), Check("Turnover of staff held.", page)
    )
    assert revenue.domain == "pages"
    assert "Revenue grew to 48 million" in revenue.grounds[0].quote
    assert revenue.grounds[0].region[1] < staff.grounds[0].region[1] < image.height


@pytest.mark.parametrize("claim", ["杯子是红色的。", "Der Hund ist nicht auf dem Sofa."])
def test_another_language_is_a_close_call_in_an_unmeasured_domain(judge, claim):
    (verdict,) = verdicts(judge, Check(claim, (Piece("p", claim),)))
    assert verdict.close_call
    assert verdict.domain == "claims not in English"
    assert "not in English" in judge.notices()[-1]


def test_a_classifier_of_something_else_is_refused(tiny_vlm, tiny_sentiment):
    judge = build(tiny_vlm, JudgeSettings(text_model=tiny_sentiment), Cache())
    with pytest.raises(InputError, match=r"not an entailment model.*negative, positive"):
        verdicts(judge, Check("it is red", (Piece("p", "it is red"),)))


def test_a_text_model_is_refused_as_the_vision_model(tiny_entailer):
    judge = build(tiny_entailer, JudgeSettings(text_model=tiny_entailer), Cache())
    with pytest.raises(InputError, match=r"chat template|vision-language model"):
        verdicts(judge, Check("it is red", (square("red"),)))


_FROM_CACHE = """
import sys
from pathlib import Path
from PIL import Image
from groundsight.cache import Cache
from groundsight.core.check import Check, Piece
from groundsight.core.picture import Picture
from groundsight.judges.local import build
from groundsight.settings.judging import JudgeSettings

judge = build(sys.argv[1], JudgeSettings(text_model=sys.argv[2]), Cache(Path("cache")))
piece = Piece("new name", "The cat is red.", Picture(Image.new("RGB", (40, 40), "red")))
((_, verdict),) = judge.decide([Check("it is red", (piece,))])
print(verdict.probability, "torch" in sys.modules or "rapidocr" in sys.modules)
"""


def test_a_second_run_loads_no_model(tiny_vlm, tiny_entailer, tmp_path):
    with Cache(tmp_path / "cache") as cache:
        judge = build(tiny_vlm, JudgeSettings(text_model=tiny_entailer), cache)
        piece = Piece("old name", "The cat is red.", square("red").picture)
        (first,) = verdicts(judge, Check("it is red", (piece,)))
    command = [sys.executable, "-c", _FROM_CACHE, tiny_vlm, tiny_entailer]
    second = subprocess.run(command, capture_output=True, text=True, check=True)
    assert second.stdout.split() == [str(first.probability), "False"]
