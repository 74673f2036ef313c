"""The models and fitted numbers behind `local`, `local:fast` and `local:MODEL`."""

from collections.abc import Mapping
from dataclasses import dataclass

from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES, PHOTOGRAPHS
from groundsight.judges.local.fitted import UNFITTED, Head, shipped
from groundsight.judges.local.prompts import Taps
from groundsight.judges.local.sight import Eye

VISION_MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
TEXT_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
FAST = "fast"
ANY_TEXT_MODEL = "any text model"
"""The head for text that does not read the default model's hidden states."""


@dataclass(frozen=True)
class Recipe:
    name: str
    eye: Eye
    text_model: str
    heads: Mapping[str, Head]
    """By domain."""


def recipe_for(argument: str | None, text_model: str | None = None) -> Recipe:
    fitted = {key: Head(**numbers) for key, numbers in shipped("heads").items()}
    heads = {domain: fitted[domain] for domain in (PHOTOGRAPHS, CHARTS, PAGES, PASSAGES)}
    if argument in (None, VISION_MODEL):
        gazing = tuple((layer, head) for layer, head in shipped("gaze")["heads"])
        eye = Eye(VISION_MODEL, taps=Taps(subject_layer=22, answer_layer=28, heads=gazing))
    elif argument == FAST:
        eye = Eye(VISION_MODEL, Taps(subject_layer=22, answer_layer=22, heads=(), stops_early=True))
        heads |= {PHOTOGRAPHS: fitted[FAST], CHARTS: fitted[PAGES]}
    else:
        eye, heads[PHOTOGRAPHS] = Eye(str(argument)), UNFITTED
    if text_model not in (None, TEXT_MODEL):
        heads |= dict.fromkeys((CHARTS, PAGES, PASSAGES), fitted[ANY_TEXT_MODEL])
    name = f"local:{argument}" if argument else "local"
    return Recipe(name, eye, text_model or TEXT_MODEL, heads)
