"""How well one answer suits one picture."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from groundsight.cache import Cache
from groundsight.compat.mmrag_eval._running import shared_cache
from groundsight.core.check import Check, Piece
from groundsight.core.errors import Failure, RecordError
from groundsight.core.picture import Picture
from groundsight.core.score import Score
from groundsight.judges.base import Judge
from groundsight.judges.function import as_probability
from groundsight.metrics.fidelity import relative
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.loading import load_settings

CLIP_MODEL = "openai/clip-vit-base-patch32"
GroundingFunction = Callable[[str, str], Any]


def clip_similarity(image_path: str, text: str, model_name: str = CLIP_MODEL) -> float:
    """(cosine + 1) / 2 by any CLIP or SigLIP model. A long text is read whole, in parts."""
    check = Check(text, (Piece("", picture=Picture(image_path)),))
    ((_, verdict),) = _judge(model_name, shared_cache()).decide([check])
    if not isinstance(similarity := verdict.details.get("similarity"), float):
        raise RecordError(str(verdict.reason))
    return similarity


def score(
    image_path: str,
    answer: str,
    reference_answer: str | None = None,
    grounding_fn: GroundingFunction | None = None,
    model_name: str = CLIP_MODEL,
) -> dict[str, Any]:
    """Raises `ValueError` if `grounding_fn` returns anything but a number from 0 to 1."""

    def value(text: str) -> float:
        if grounding_fn is None:
            return clip_similarity(image_path, text, model_name)
        if isinstance(number := as_probability(grounding_fn(image_path, text)), Failure):
            raise RecordError(number.message)
        return number

    fidelity = value(answer)
    result = {"grounding_fidelity": fidelity, "method": "custom" if grounding_fn else "clip"}
    if reference_answer is None:
        return result
    reference = value(reference_answer)
    ratio = relative(Score(fidelity), Score(reference)).value
    return {**result, "reference_fidelity": reference, "relative_fidelity": ratio}


@lru_cache(maxsize=1)
def _judge(model: str, cache: Cache) -> Judge:
    from groundsight.judges.similarity import build

    return build(model, load_settings(JudgeSettings, {}), cache)
