"""A tiny CLIP with random weights tests the mechanics; one real model tests the sense."""

import json
import string

import numpy as np
import pytest

import groundsight
from groundsight.cache import Cache
from groundsight.compat.mmrag_eval.metrics.grounding_fidelity import clip_similarity
from groundsight.core.picture import Picture
from groundsight.models.local.dual_encoder import DualEncoder
from groundsight.samples import FOLDER
from tests.support.drawings import scene, shape

LONG = "The ball is red and round and it lies on a plain white ground in good light. " * 7


@pytest.fixture(scope="module")
def tiny_clip(tmp_path_factory):
    import torch
    from transformers import CLIPConfig, CLIPModel, CLIPTokenizer

    folder = tmp_path_factory.mktemp("clip")
    letters = [letter + end for letter in string.ascii_lowercase + "." for end in ("", "</w>")]
    vocabulary = {it: at for at, it in enumerate([*letters, "<|startoftext|>", "<|endoftext|>"])}
    CLIPTokenizer(vocab=vocabulary, merges=[]).save_pretrained(folder)
    small = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    text = {"vocab_size": 56, "bos_token_id": 54, "eos_token_id": 55, "num_attention_heads": 2}
    vision = {"image_size": 32, "patch_size": 16, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = CLIPConfig(text_config=small | text, vision_config=small | vision, projection_dim=8)
    CLIPModel(config).save_pretrained(folder)
    processor = {"image_processor_type": "CLIPImageProcessor", "size": 32, "crop_size": 32}
    (folder / "preprocessor_config.json").write_text(json.dumps(processor))
    return str(folder)


def judged(model, *records, **options):
    return groundsight.evaluate(records, judge=f"similarity:{model}", **options).results


def test_the_raw_value_is_the_models_own_cosine(tiny_clip):
    from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

    text = AutoTokenizer.from_pretrained(tiny_clip)("A red ball.", return_tensors="pt")
    pixels = AutoImageProcessor.from_pretrained(tiny_clip)(scene(1), return_tensors="pt")
    output = AutoModel.from_pretrained(tiny_clip)(**text, **pixels)
    expected = ((output.image_embeds @ output.text_embeds.T).item() + 1) / 2
    assert clip_similarity(scene(1), "A red ball.", tiny_clip) == pytest.approx(expected, abs=1e-6)


def test_fidelity_takes_the_whole_answer_and_the_best_picture(tiny_clip):
    answer, pictures = "A red ball. It lies still.", [scene(1), shape("red")]
    record = {"answer": answer, "evidence": pictures, "references": ["A ball."]}
    scores = judged(tiny_clip, record)[0]["scores"]
    ours, reference = (
        max(clip_similarity(picture, text, tiny_clip) for picture in pictures)
        for text in (answer, "A ball.")
    )
    assert scores["grounding_fidelity"] == pytest.approx(ours, abs=1e-6)
    assert scores["relative_fidelity"] == pytest.approx(ours / reference, abs=1e-5)


@pytest.mark.parametrize("text", [LONG, LONG.replace(".", ""), "x" * 500])
def test_no_part_of_a_long_text_is_dropped(tiny_clip, text):
    encoder = DualEncoder(tiny_clip, Cache())
    windows = encoder.windows(text)
    assert "".join(windows).replace(" ", "") == text.replace(" ", "")
    assert all(len(window.replace(" ", "")) <= 75 for window in windows)
    vectors = encoder.embed_texts([f"{text} dog", f"{text} cat"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1])
    assert not np.allclose(*vectors)
    ends = [clip_similarity(scene(1), f"{text} {end}", tiny_clip) for end in ("dog", "cat")]
    assert ends[0] != ends[1]


def test_an_absence_is_judged_by_its_opposite_in_every_picture(tiny_clip):
    records = [
        {"answer": answer, "images": [scene(1), shape("red")]}
        for answer in ("There is a dog.", "There is no dog.")
    ]
    present, absent = (it["claims"][0]["probability"] for it in judged(tiny_clip, *records))
    assert absent == pytest.approx(1 - present)


def test_a_second_run_loads_no_model(tiny_clip, monkeypatch):
    record = {"answer": LONG, "images": [scene(1)]}
    first = judged(tiny_clip, record)
    monkeypatch.setattr("groundsight.models.local.networks.dual_towers.Towers", None)
    assert judged(tiny_clip, record) == first


def test_passages_earn_no_score(tiny_clip):
    result = judged(tiny_clip, {"answer": "A ball.", "evidence": ["A ball."]})[0]
    assert result["unscored"]["faithfulness"] == "judge_cannot_read_evidence"
    assert result["unscored"]["grounding_fidelity"] == "no_evidence"


def test_a_folder_that_holds_no_such_model_is_refused(tmp_path):
    with pytest.raises(groundsight.InputError, match="cannot be loaded as a CLIP or SigLIP"):
        DualEncoder(str(tmp_path), Cache()).embed_pictures([Picture(scene(1))])


@pytest.mark.models
def test_siglip_finds_the_one_false_statement_at_the_end_of_a_long_answer():
    answer = LONG + "Two elephants are swimming in a muddy river."
    result = judged("", {"answer": answer, "images": [shape("red")]})[0]
    *true, false = result["claims"]
    assert (len(true), false["verdict"]) == (7, "unsupported")
    assert false["probability"] < min(claim["probability"] for claim in true) / 10
    assert 0.5 < result["scores"]["grounding_fidelity"] < 0.7


@pytest.mark.models
def test_siglip_passes_each_true_statement_about_a_photograph():
    answer = "A cup of espresso stands on a red saucer with a spoon on a wooden table. " * 8
    answer += "Two elephants are swimming in a muddy river."
    result = judged("", {"answer": answer, "images": [FOLDER / "coffee.jpg"]})[0]
    assert [claim["verdict"] for claim in result["claims"]] == ["supported"] * 8 + ["unsupported"]
