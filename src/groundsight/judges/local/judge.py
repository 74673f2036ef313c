"""The local judge: small open models on the user's own machine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple
from functools import cached_property
from typing import Any

from groundsight.cache import Cache
from groundsight.core.check import Assessment, Check, Ground, Judged, Kind, Status, Verdict
from groundsight.core.errors import Failure, InputError, RunStopped, describe
from groundsight.core.strict_json import digest
from groundsight.judges.base import Accuracy, ReadingJudge
from groundsight.judges.local import answers, comparisons
from groundsight.judges.local.context import weigh_context
from groundsight.judges.local.findings import (
    CHARTS,
    PAGES,
    PASSAGES,
    PHOTOGRAPHS,
    RELEVANCE,
    Finding,
)
from groundsight.judges.local.fitted import probability, shipped
from groundsight.judges.local.recipes import Recipe
from groundsight.judges.local.relevance import weigh_relevance
from groundsight.judges.local.support import Support
from groundsight.judges.local.verifiers import Models, open_verifiers
from groundsight.models.embeddings import open_embedder
from groundsight.models.local.hub import TEXT_MODEL, VISION_MODEL
from groundsight.models.local.questions import HOW_MANY, SHOWS
from groundsight.models.ocr import Ocr
from groundsight.settings.calls import CallSettings
from groundsight.text.language import is_english

_METHOD = 6
"""Raised when findings are combined differently; each verifier has a number of its own.

The models' cached answers stay valid.
"""
CLOSE = 0.15
_CHECKS_A_STEP = 24


class LocalJudge(ReadingJudge):
    kinds = frozenset(Kind) - {Kind.CRITERION}

    def __init__(self, recipe: Recipe, settings: CallSettings, cache: Cache) -> None:
        super().__init__(cache)
        self._recipe = recipe
        self._models = Models(recipe, settings.device, cache)
        self._embedder = open_embedder("local", settings, cache)
        self._ocr = Ocr(cache)
        self._verifiers = open_verifiers(self._models, recipe.heads)
        self._support = Support(self._verifiers.values())
        self._met_other_language = False

    def signature(self) -> dict[str, Any]:
        return self._signature | self._topics | {"answers": shipped("answers")}

    def identity(self, check: Check) -> Any:
        topics = self._topics if check.kind in (Kind.RELEVANCE, Kind.CONTEXT) else None
        evidence = [piece.key for piece in check.evidence]
        return [
            self._digest,
            topics,
            check.kind,
            check.claim,
            check.context,
            check.lead_in,
            evidence,
        ]

    def read(self, checks: Sequence[Check]) -> Iterator[tuple[int, Any]]:
        for step in _steps(checks):
            yield from zip(step, self._read([checks[n] for n in step]), strict=True)

    def verdict(self, check: Check, reading: Any) -> Verdict:
        chance = probability(reading["odds"])
        failing = Status.CONTRADICTED if reading["contradicted"] else Status.UNSUPPORTED
        in_english = is_english(check.claim)
        self._met_other_language |= not in_english
        return Verdict(
            Status.SUPPORTED if chance >= 0.5 else failing,
            chance,
            close_call=abs(chance - 0.5) < CLOSE or not in_english,
            reason=reading["reason"],
            spans=tuple((start, end) for start, end in reading["spans"] if chance < 0.5),
            grounds=tuple(
                Ground(each["piece"], each["quote"], each["region"] and tuple(each["region"]))
                for each in reading["grounds"]
            ),
            domain=reading["domain"] if in_english else answers.OTHER_LANGUAGE,
        )

    def assess(self, judged: Judged) -> Assessment:
        return answers.assess([verdict for _, verdict in judged])

    def accuracy(self) -> Mapping[str, Accuracy]:
        figures = shipped("accuracy")["local"] | shipped("accuracy").get(self._recipe.name, {})
        if documents := figures.pop(answers.DOCUMENTS, None):
            figures |= dict.fromkeys((PAGES, CHARTS), documents)
        unmeasured = {domain for domains in self._other_models().values() for domain in domains}
        return {name: Accuracy(**each) for name, each in figures.items() if name not in unmeasured}

    def notices(self) -> list[str]:
        notices = [
            f"The local judge was not fitted or measured with {model}, so its probabilities are "
            "uncalibrated. `groundsight check-judge` measures it on labelled records."
            for model in self._other_models()
        ]
        if self._met_other_language:
            notices.append(
                "Some claims are not in English. The local judge's models were trained and "
                "measured on English, so those verdicts are close calls "
                "and their answers need review."
            )
        return notices

    def prepare(self) -> None:
        self._models.load()

    def close(self) -> None:
        self._models.close()
        self._embedder.close()

    @cached_property
    def _signature(self) -> dict[str, Any]:
        """What every reading depends on: not the topic model, nor the heads for whole answers."""
        return {
            "name": self._recipe.name,
            "vision_model": asdict(self._models.vision.model),
            "text_model": asdict(self._models.entailment.model),
            "precision": {
                "vision": self._models.vision.precision,
                "text": self._models.entailment.precision,
            },
            "vision": self._models.vision.identity,
            "prompts": ["…".join(astuple(prompt)[:2]) for prompt in (SHOWS, HOW_MANY)],
            "ocr": self._models.page_reader.identity,
            "heads": digest({name: asdict(head) for name, head in self._recipe.heads.items()}),
            "method": _METHOD,
            "verifiers": {name: each.identity for name, each in self._verifiers.items()},
        }

    @cached_property
    def _topics(self) -> dict[str, Any]:
        return {"topic_model": self._embedder.signature(), "context": digest(shipped("context"))}

    @cached_property
    def _digest(self) -> str:
        return digest(self._signature)

    def _other_models(self) -> dict[str, tuple[str, ...]]:
        """Models that the user chose, each with the domains that depend on it."""
        chosen = {
            self._recipe.vision_model: (PHOTOGRAPHS, RELEVANCE),
            self._recipe.text_model: (PASSAGES, CHARTS, PAGES),
        }
        return {
            name: used for name, used in chosen.items() if name not in (VISION_MODEL, TEXT_MODEL)
        }

    def _read(self, checks: Sequence[Check]) -> list[Any]:
        """A check that breaks a model fails alone."""
        try:
            return [_reading(finding) for finding in self._find(checks)]
        except (InputError, RunStopped):
            raise
        except Exception as error:
            if len(checks) == 1:
                return [Failure(describe(error))]
        return [reading for check in checks for reading in self._read([check])]

    def _find(self, checks: Sequence[Check]) -> list[Finding]:
        match checks[0].kind:
            case Kind.SUPPORT | Kind.COVERAGE:
                return self._support.find(checks)
            case Kind.CONTRADICTION:
                return comparisons.consistency(checks, self._models.entailment)
            case Kind.CORRECTNESS:
                return comparisons.correctness(checks, self._models.entailment)
            case Kind.CONTEXT:
                return weigh_context(checks, self._embedder, self._ocr, self._support.find)
            case _:
                return weigh_relevance(
                    checks, self._embedder, self._models.vision, self._recipe.heads
                )


def _reading(finding: Finding) -> dict[str, Any]:
    return {
        "odds": finding.odds,
        "domain": finding.domain,
        "grounds": [asdict(ground) for ground in finding.grounds],
        "contradicted": finding.contradicted,
        "spans": finding.spans,
        "reason": finding.reason,
    }


def _steps(checks: Sequence[Check]) -> Iterator[list[int]]:
    """Batches of one kind, small enough to show progress, that end where the evidence changes."""
    for kind in Kind:
        step: list[int] = []
        for position, check in enumerate(checks):
            if check.kind is not kind:
                continue
            if len(step) >= _CHECKS_A_STEP:
                before, now = ([p.key for p in each.evidence] for each in (checks[step[-1]], check))
                if before != now or len(step) >= 3 * _CHECKS_A_STEP:
                    yield step
                    step = []
            step.append(position)
        if step:
            yield step
