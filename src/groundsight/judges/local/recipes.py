"""The models and fitted numbers behind `local`, `local:fast` and `local:MODEL`."""

from collections.abc import Mapping
from dataclasses import dataclass

from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES, PHOTOGRAPHS
from groundsight.judges.local.fitted import UNFITTED, Head, shipped
from groundsight.models.local.hub import TEXT_MODEL, VISION_MODEL
from groundsight.models.local.questions import Taps

FAST = "fast"
DETAILS = "details"
"""The head for the closer look at photographs, which only the default model takes."""
ANY_TEXT_MODEL = "any text model"
"""The head for text that does not read the default model's hidden states."""
ANY_VISION_MODEL = "any vision model"
"""The head for charts that reads nothing of the model but its odds of "Yes"."""


@dataclass(frozen=True)
class Recipe:
    name: str
    vision_model: str
    taps: Taps | None
    text_model: str
    heads: Mapping[str, Head]
    """By domain."""


def recipe_for(argument: str | None, text_model: str | None = None) -> Recipe:
    fitted = {key: Head(**numbers) for key, numbers in shipped("heads").items()}
    stand_ins = (FAST, ANY_TEXT_MODEL, ANY_VISION_MODEL)
    heads = {key: head for key, head in fitted.items() if key not in stand_ins}
    vision_model, taps = VISION_MODEL, None
    if argument in (None, VISION_MODEL):
        gazing = tuple((layer, head) for layer, head in shipped("gaze")["heads"])
        taps = Taps(subject_layer=22, answer_layer=28, heads=gazing)
        heads[DETAILS] = Head(**shipped("details"))
    elif argument == FAST:
        taps = Taps(subject_layer=22, answer_layer=22, heads=(), early_exit=True)
        heads |= {PHOTOGRAPHS: fitted[FAST], CHARTS: fitted[PAGES]}
    else:
        vision_model = str(argument)
        heads |= {PHOTOGRAPHS: UNFITTED, CHARTS: fitted[ANY_VISION_MODEL]}
    if text_model not in (None, TEXT_MODEL):
        heads |= dict.fromkeys((CHARTS, PAGES, PASSAGES), fitted[ANY_TEXT_MODEL])
    name = f"local:{argument}" if argument else "local"
    return Recipe(name, vision_model, taps, text_model or TEXT_MODEL, heads)
