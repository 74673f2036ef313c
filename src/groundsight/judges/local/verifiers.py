"""The local judge's models, and the verifiers that use them."""

from collections.abc import Mapping

from groundsight.cache import Cache
from groundsight.judges.local.documents import DocumentVerifier
from groundsight.judges.local.findings import PASSAGES, PHOTOGRAPHS, Verifier
from groundsight.judges.local.fitted import Head, shipped
from groundsight.judges.local.pages import PageReader
from groundsight.judges.local.passages import ExcerptVerifier
from groundsight.judges.local.photographs import PhotographVerifier
from groundsight.judges.local.prose.heads import ProseHeads
from groundsight.judges.local.prose.verifier import ProseVerifier
from groundsight.judges.local.recipes import DETAILS, Recipe
from groundsight.models.local.entailment import EntailmentModel
from groundsight.models.local.hub import TEXT_MODEL, VQA_MODEL, WORD_MODEL
from groundsight.models.local.vision import VisionModel
from groundsight.models.local.vqa import VqaModel
from groundsight.models.local.word_reader import WordReader
from groundsight.models.ocr import Ocr


class Models:
    """Each loads when a verifier first needs it."""

    def __init__(self, recipe: Recipe, device: str | None, cache: Cache) -> None:
        self.vision = VisionModel(recipe.vision_model, recipe.taps, device, cache)
        self.vqa = VqaModel(VQA_MODEL, device, cache)
        self.entailment = EntailmentModel(recipe.text_model, device, cache)
        self.word_reader = WordReader(WORD_MODEL, device, cache)
        self.page_reader = PageReader(cache)
        self.ocr = Ocr(cache)
        self._looks_closer = DETAILS in recipe.heads

    def load(self) -> None:
        self.vision.load()
        self.entailment.load()
        if self._looks_closer:
            self.vqa.load()
        if self.entailment.name == TEXT_MODEL:
            self.word_reader.load()

    def close(self) -> None:
        self.vision.close()
        self.vqa.close()
        self.entailment.close()
        self.word_reader.close()


def open_verifiers(models: Models, heads: Mapping[str, Head]) -> dict[str, Verifier]:
    """In the order in which they are asked: the cheap and the certain first."""
    return {
        "documents": DocumentVerifier(models.page_reader, models.entailment),
        "passages": _for_passages(models, heads),
        "photographs": PhotographVerifier(
            *(models.page_reader, models.ocr, models.vision, models.vqa),
            *(heads[PHOTOGRAPHS], heads.get(DETAILS)),
        ),
    }


def _for_passages(models: Models, heads: Mapping[str, Head]) -> Verifier:
    """An entailment model that the user chose reads every claim itself."""
    if models.entailment.name != TEXT_MODEL:
        return ExcerptVerifier(models.entailment, heads[PASSAGES])
    return ProseVerifier(models.word_reader, models.entailment, ProseHeads(**shipped("prose")))
