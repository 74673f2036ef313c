"""The models and fitted numbers behind `local`, `local:fast` and `local:MODEL`."""

from collections.abc import Mapping
from dataclasses import dataclass

from groundsight.judges.local.findings import PHOTOGRAPHS
from groundsight.judges.local.fitted import UNFITTED, Head, shipped
from groundsight.models.local.hub import TEXT_MODEL, VISION_MODEL
from groundsight.models.local.questions import Taps

FAST = "fast"
DETAILS = "details"
"""The head for the closer look at photographs, which only the default model takes."""


@dataclass(frozen=True)
class Recipe:
    name: str
    vision_model: str
    taps: Taps | None
    text_model: str
    heads: Mapping[str, Head]
    """By domain. That for passages serves only an entailment model that the user chose."""


def recipe_for(argument: str | None, text_model: str | None = None) -> Recipe:
    fitted = {key: Head(**numbers) for key, numbers in shipped("heads").items()}
    heads = {key: head for key, head in fitted.items() if key != FAST}
    vision_model, taps = VISION_MODEL, None
    if argument in (None, VISION_MODEL):
        gazing = tuple((layer, head) for layer, head in shipped("gaze")["heads"])
        taps = Taps(subject_layer=22, answer_layer=28, heads=gazing)
        heads[DETAILS] = Head(**shipped("details"))
    elif argument == FAST:
        taps = Taps(subject_layer=22, answer_layer=22, heads=(), early_exit=True)
        heads[PHOTOGRAPHS] = fitted[FAST]
    else:
        vision_model = str(argument)
        heads[PHOTOGRAPHS] = UNFITTED
    name = f"local:{argument}" if argument else "local"
    return Recipe(name, vision_model, taps, text_model or TEXT_MODEL, heads)
