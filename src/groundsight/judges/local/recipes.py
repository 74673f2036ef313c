"""The models and fitted numbers behind `local`, `local:fast` and `local:MODEL`."""

from collections.abc import Mapping
from dataclasses import dataclass

from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES, PHOTOGRAPHS
from groundsight.judges.local.fitted import UNFITTED, Head, shipped

VISION_MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
TEXT_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
FAST = "fast"
_FAST_SIDE = 384


@dataclass(frozen=True)
class Recipe:
    name: str
    vision_model: str
    text_model: str
    side: int | None
    """The size in pixels at which pictures are seen; None for the model's own."""
    heads: Mapping[str, Head]
    """By domain."""


def recipe_for(argument: str | None, text_model: str | None = None) -> Recipe:
    name = f"local:{argument}" if argument else "local"
    vision_model = argument if argument and argument != FAST else VISION_MODEL
    fitted = {key: Head(**numbers) for key, numbers in shipped("heads").items()}
    heads = {domain: fitted[domain] for domain in (PHOTOGRAPHS, CHARTS, PAGES, PASSAGES)}
    if argument == FAST:
        heads[PHOTOGRAPHS] = fitted[FAST]
    elif vision_model != VISION_MODEL:
        heads[PHOTOGRAPHS] = UNFITTED
    side = _FAST_SIDE if argument == FAST else None
    return Recipe(name, vision_model, text_model or TEXT_MODEL, side, heads)
