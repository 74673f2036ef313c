"""Plain cases that the shipped models and fitted numbers must get right."""

from importlib.resources import files

import numpy as np
import pytest
import torch
from PIL import Image

from groundsight.cache import Cache
from groundsight.core.check import Check, Kind, Piece, Status
from groundsight.core.picture import Picture
from groundsight.judges.local import build
from groundsight.judges.local.recipes import recipe_for
from groundsight.models.local.hub import VISION_MODEL, VQA_MODEL, WORD_MODEL
from groundsight.models.local.precision import Precision
from groundsight.models.local.questions import SHOWS, Question
from groundsight.models.local.vision import VisionModel
from groundsight.models.local.vqa import ANSWERS, VqaModel
from groundsight.models.local.word_reader import WordReader
from groundsight.settings.judging import JudgeSettings
from tests.support.drawings import shape

pytestmark = pytest.mark.models


def sample(name):
    return Piece(name, picture=Picture(files("groundsight.samples").joinpath(name).read_bytes()))


def text(*passages):
    return tuple(Piece(str(n), passage) for n, passage in enumerate(passages))


CAT, COFFEE, FRUIT = map(sample, ("cat.jpg", "coffee.jpg", "fruit-chart.png"))
RED = Piece("red", picture=Picture(shape("red", "rectangle")))
BRIDGE = text("The Harbour Bridge opened in 1932. It is 503 metres long and carries no trams.")
CURIE = text(
    "Marie Curie was born in Warsaw.", "Lemons are sour.", "Warsaw is the capital of Poland."
)
PAINTER = (RED, *text("The square was painted by Anna Berg in 1990."))
MINUTES = " ".join(f"Meeting {n} discussed the budget for the harbour wall." for n in range(2300))
LONG = text(f"{MINUTES} The new ferry was named Odile.")

CASES = [
    ("The square is red.", (RED,), True),
    ("It is red.", (RED,), True),
    ("It is blue.", (RED,), False),
    ("This is a tabby cat.", (CAT,), True),
    ("This is a tabby cat.", (COFFEE,), False),
    ("There are three cats.", (CAT,), False),
    ("There is no dog.", (CAT, COFFEE), True),
    ("There is no cat.", (COFFEE, CAT), False),
    ("A cup of coffee stands on a saucer.", (CAT, RED, COFFEE), True),
    ("Apples sold 48 crates.", (FRUIT,), True),
    ("Bananas sold 70 crates.", (FRUIT,), False),
    ("The Harbour Bridge is 503 m long.", BRIDGE, True),
    ("The bridge has been open since the 1930s.", BRIDGE, True),
    ("The Harbour Bridge is 305 metres long.", BRIDGE, False),
    ("The Harbour Bridge carries trams.", BRIDGE, False),
    ("Marie Curie was born in Warsaw.", BRIDGE, False),
    ("The dog chased the cat.", text("The cat chased the dog."), False),
    ("The firm's earnings went up.", text("The company's profits rose sharply."), True),
    ("Marie Curie was born in the capital of Poland.", CURIE, True),
    ("Marie Curie was born in the capital of Poland.", CURIE[1:], False),
    ("The square is red and was painted by Anna Berg.", PAINTER, True),
    ("The square is blue and was painted by Anna Berg.", PAINTER, False),
    ("The square is red and was painted by Tom Hill.", PAINTER, False),
    ("The Velm path is 2,500 metres long.", text("The Velm path is 2.5 km long."), True),
    ("The path is 250 metres long.", text("The path is 2.5 km long."), False),
    ("The ferry is not called Odile.", LONG, False),
    ("The ferry is called Odile.", LONG, True),
    ("The ferry is called Greta.", LONG, False),
]


@pytest.fixture(scope="module")
def judge():
    judge = build(None, JudgeSettings(), Cache())
    yield judge
    judge.close()


def verdict(judge, *arguments, **options):
    ((_, found),) = judge.decide([Check(*arguments, **options)])
    return found


@pytest.mark.parametrize(("claim", "evidence", "holds"), CASES, ids=[case[0] for case in CASES])
def test_plain_cases(judge, claim, evidence, holds):
    assert verdict(judge, claim, evidence).credit == holds


def test_the_deciding_picture_is_named_and_boxed(judge):
    (ground,) = verdict(judge, "A cup of coffee stands on a saucer.", (CAT, RED, COFFEE)).grounds
    x, y, width, height = ground.region
    assert ground.piece == 2
    assert 0 <= x < x + width <= COFFEE.picture.size[0]
    assert 0 <= y < y + height <= COFFEE.picture.size[1]


def test_absence_is_contradicted_by_the_picture_that_shows_the_thing(judge):
    found = verdict(judge, "There is no cat.", (COFFEE, CAT))
    assert (found.status, found.grounds[0].piece) == (Status.CONTRADICTED, 1)


def test_a_claim_that_needs_two_pieces_names_both(judge):
    mixed = verdict(judge, "The square is red and was painted by Anna Berg.", PAINTER)
    hops = verdict(judge, "Marie Curie was born in the capital of Poland.", CURIE)
    assert {ground.piece for ground in mixed.grounds} == {0, 1}
    assert {ground.piece for ground in hops.grounds} == {0, 2}


def test_a_passage_that_says_otherwise_differs_from_one_that_is_silent(judge):
    otherwise = verdict(judge, "The Harbour Bridge is 305 metres long.", BRIDGE)
    silent = verdict(judge, "Marie Curie was born in Warsaw.", BRIDGE)
    assert (otherwise.status, silent.status) == (Status.CONTRADICTED, Status.UNSUPPORTED)


@pytest.mark.parametrize(
    ("kind", "claim", "evidence", "question", "holds"),
    [
        (Kind.COVERAGE, "The bridge opened in 1932.", BRIDGE, None, True),
        (Kind.COVERAGE, "The bridge is made of steel.", BRIDGE, None, False),
        (Kind.CONTRADICTION, "The cup is empty.", text("The cup is full."), None, False),
        (Kind.CONTRADICTION, "The cup is white.", text("The cup is full."), None, True),
        (Kind.CONTRADICTION, "A dog runs.", text("The cup is full."), None, True),
        (Kind.CORRECTNESS, "There are three cats.", text("3"), "How many cats are there?", True),
        (Kind.CORRECTNESS, "There are two cats.", text("3"), "How many cats are there?", False),
        (Kind.CORRECTNESS, "The ferry leaves.", text("14:04"), "When does the ferry leave?", False),
        (Kind.CORRECTNESS, "Twitter.", text("Target"), "Which account posts this tag?", False),
        (Kind.CORRECTNESS, "NYC", text("New York City"), "Which city is this?", True),
        (Kind.RELEVANCE, "Hot water is forced through coffee.", (), "How is espresso made?", True),
        (Kind.RELEVANCE, "Penguins live in Antarctica.", (), "How is espresso made?", False),
        (Kind.RELEVANCE, "A cat has green eyes.", (CAT,), "Describe the picture.", True),
        (Kind.RELEVANCE, "The cat wears a hat.", (CAT,), "What is the cat doing?", True),
        (Kind.RELEVANCE, "Taxes are due in April.", (CAT,), "Describe the picture.", False),
    ],
)
def test_the_other_kinds_of_check(judge, kind, claim, evidence, question, holds):
    assert verdict(judge, claim, evidence, question, kind).credit == holds


def test_a_flagged_claim_names_its_words_and_the_reason(judge):
    claim = "The Harbour Bridge is 305 metres long."
    found = verdict(judge, claim, BRIDGE)
    assert [claim[start:end] for start, end in found.spans] == ["305 metres"]
    assert "503 metres" in found.reason


def test_claims_that_share_a_reading_of_the_evidence_do_not_sway_each_other():
    reader = WordReader(WORD_MODEL, "cpu", Cache())
    ours = ("The bridge is long.", ("The bridge opened in 1932.", "It is 503 metres long."))
    other = ("Lemons opened the bridge.", ("Lemons are sour.", ours[1][1]))
    # Probes of another scale have another key, so the second reading is not from the cache.
    probes = np.eye(1680, dtype=np.float32)[::40]
    alone, together = (
        reader.read([ours], probes)[ours],
        reader.read([other, ours], 2 * probes)[ours],
    )
    assert together.tokens / 2 == pytest.approx(alone.tokens, abs=0.1)


def test_the_packed_path_equals_stock_calls_one_by_one():
    from transformers import AutoModelForImageTextToText, AutoProcessor

    claims = ["A cat.", "A cat with green eyes.", "A cup of coffee."]
    images = [each.picture.open().resize((512, 512), Image.LANCZOS) for each in (CAT, COFFEE)]
    pictures = [Picture(image) for image in images]
    questions = [Question(picture, claim) for picture in pictures for claim in claims]
    vision = VisionModel(VISION_MODEL, recipe_for(None).taps, "cpu", Cache())
    vision.precision = Precision.FLOAT32
    packed = vision.ask(questions)

    options = {"do_image_splitting": False, "size": {"longest_edge": 512}}
    processor = AutoProcessor.from_pretrained(VISION_MODEL, **options)
    model = AutoModelForImageTextToText.from_pretrained(VISION_MODEL, dtype=torch.float32)
    yes, no = processor.tokenizer.encode(" Yes No", add_special_tokens=False)
    for question in questions[1::2]:
        words = SHOWS.before + question.subject + SHOWS.after
        chat = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": words}]}]
        prompt = processor.apply_chat_template(chat, add_generation_prompt=True)
        inputs = processor(text=prompt, images=[question.picture.open()], return_tensors="pt")
        with torch.inference_mode():
            logits = model(**inputs).logits[0, -1]
        assert packed[question].yes == pytest.approx(float(logits[yes] - logits[no]), abs=0.15)


@pytest.mark.slow
def test_short_answers_equal_those_of_stock_calls():
    from transformers import BlipForQuestionAnswering, BlipProcessor

    asked = [(CAT.picture, it) for it in ("is there a cat?", "what color are the cat's eyes?")]
    ours = VqaModel(VQA_MODEL, "cpu", Cache())
    ours.precision = Precision.FLOAT32
    found = ours.ask(asked)

    processor = BlipProcessor.from_pretrained(ours.model.folder())
    model = BlipForQuestionAnswering.from_pretrained(ours.model.folder())
    pixels = processor.image_processor(
        CAT.picture.open(), size={"height": 480, "width": 480}, return_tensors="pt"
    ).pixel_values
    with torch.inference_mode():
        seen = model.vision_model(pixels, interpolate_pos_encoding=True)[0]
        for picture, question in asked:
            ids = processor.tokenizer(question, return_tensors="pt").input_ids
            ids[0, 0] = 30_523  # BLIP's own start of a question, which the stock processor lacks
            read = model.text_encoder(ids, encoder_hidden_states=seen)[0]
            start = torch.tensor([[model.decoder_start_token_id]])
            logits = model.text_decoder(start, encoder_hidden_states=read).logits[0, 0]
            expected = logits[processor.tokenizer.convert_tokens_to_ids(list(ANSWERS))].tolist()
            assert [*found[picture, question].values()] == pytest.approx(expected, abs=0.05)


def test_the_fast_judge_gets_plain_cases_right():
    judge = build("fast", JudgeSettings(), Cache())
    claims = ("This is a tabby cat.", "A cup of coffee stands on a saucer.")
    assert [verdict(judge, claim, (CAT,)).credit for claim in claims] == [1, 0]
