"""`rag run`: every step in turn.

It keeps no record of progress. Started again, each step finds its finished work in the index or
the cache, which under `--no-cache` is a checkpoint in the output folder.
"""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from groundsight.cache import Cache
from groundsight.core.errors import InputError, RunStopped, unknown_name
from groundsight.core.files import locked, write_json
from groundsight.core.strict_json import digest
from groundsight.models import open_model
from groundsight.models.calling.budget import shared_budget
from groundsight.rag import records
from groundsight.rag.answering import answer
from groundsight.rag.index.indexing import Indexed, build_index
from groundsight.rag.querying import write_queries
from groundsight.rag.records import Questions, StepSummary
from groundsight.rag.retrieving import retrieve
from groundsight.rag.scoring import ScoringStep
from groundsight.run.evaluation import run_evaluation
from groundsight.run.storage.folder import Run
from groundsight.settings.base import Model, Settings
from groundsight.settings.calls import LimitSettings
from groundsight.settings.cluster import ClusterSettings
from groundsight.settings.formats import FormatSettings
from groundsight.settings.gates import GateSettings
from groundsight.settings.rag import AnswerSettings, QueriesSettings, RetrieveSettings, StepSettings
from groundsight.settings.rag_index import IndexSettings
from groundsight.settings.rag_pipeline import PipelineSettings

FORMAT = 1
_MANIFEST = "pipeline.json"
_CHECKPOINT = ".checkpoint"
_QUESTIONS, _QUERIES, _RETRIEVED, _ANSWERS = _FILES = (
    *("questions.jsonl", "queries.jsonl", "retrieved.jsonl", "answers.jsonl"),
)
_NO_PART_OF_A_RESULT = {
    *Settings.model_fields,
    *GateSettings.model_fields,
    *ClusterSettings.model_fields,
    *LimitSettings.model_fields,
    *("out", "overwrite", "vary", "text_bias", "by", "metrics"),
    *("requests_per_minute", "tokens_per_minute", "input_price", "output_price"),
    *("base_url", "api_key", "judge_base_url", "judge_api_key", "encoder_base_url"),
}
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finished:
    run: Run
    steps: dict[str, StepSummary]

    @property
    def failed(self) -> int:
        """How many records got no answer."""
        return self.steps["answer"].failed


class Pipeline:
    """The questions and the index, which every variant of the settings shares."""

    def __init__(self, settings: PipelineSettings, variants: Sequence[PipelineSettings]) -> None:
        self._settings = settings
        self._variants = variants
        self._scorer = ScoringStep(settings, max(variant.k for variant in variants))
        self._index = settings.index
        self.indexed: Indexed | None = None

    def prepare(self, questions: Questions) -> None:
        settings = self._settings
        with records.record_writer(settings.out / _QUESTIONS) as write:
            for item in questions:
                write(item.fields)
        if settings.corpus and any(map(_searches, self._variants)):
            self._index = settings.index or settings.out / "index"
            log.info("Indexing %s.", settings.corpus)
            self.indexed = build_index(_narrowed(settings, IndexSettings, index=self._index))

    def run(self, variant: PipelineSettings, folder: Path) -> Finished:
        steps: dict[str, StepSummary] = {}
        data = self._settings.out / _QUESTIONS

        def step(model: type[Model], name: str) -> Model:
            # The questions were sampled, and brought under our own names, when they were copied.
            read = dict.fromkeys(("limit", *FormatSettings.own_fields()))
            own = {"cache": self._settings.cache, "cache_dir": self._settings.cache_dir}
            return _narrowed(
                variant, model, **read, **own, data=data, out=folder / name, index=self._index
            )

        for name in (_QUERIES, _RETRIEVED):  # other settings may have taken steps that these skip
            (folder / name).unlink(missing_ok=True)
        if _searches(variant) and variant.n:
            log.info("Writing queries.")
            steps["queries"] = _some_succeeded(write_queries(step(QueriesSettings, _QUERIES)))
            data = folder / _QUERIES
        if variant.documents not in ("gold", "none"):
            log.info("Retrieving.")
            steps["retrieve"] = _some_succeeded(retrieve(step(RetrieveSettings, _RETRIEVED)))
            data = folder / _RETRIEVED
        log.info("Answering.")
        steps["answer"] = _some_succeeded(answer(step(AnswerSettings, _ANSWERS)))
        log.info("Judging.")
        scoring = self._scorer.settings_for(
            folder / _ANSWERS, folder / "run", variant.documents, *_contents(folder / _ANSWERS)
        )
        return Finished(run_evaluation(None, scoring), steps)


@contextmanager
def open_pipeline(
    settings: PipelineSettings, variants: Sequence[PipelineSettings]
) -> Iterator[Pipeline]:
    """Checks all that can be checked before it starts any work."""
    questions = _questions(settings)
    if any(map(_searches, variants)) and not (settings.corpus or settings.index):
        raise InputError("--corpus or --index is required")
    for variant in variants:
        with Cache() as cache, open_model(variant.model, variant, cache):
            pass
    checkpoint = settings.out / _CHECKPOINT
    kept = settings.model_copy(
        update={} if settings.cache else {"cache": True, "cache_dir": checkpoint}
    )
    pipeline = Pipeline(kept, variants)
    with _claimed(settings), shared_budget(settings.max_cost):
        pipeline.prepare(questions)
        yield pipeline
    records.remove_checkpoint(checkpoint)


def _questions(settings: PipelineSettings) -> Questions:
    if (data := settings.questions or settings.data) is None:
        raise InputError("--questions is required")
    step = _narrowed(settings, StepSettings, data=data, out=settings.out / _QUESTIONS)
    questions = Questions(step, "queries")
    inputs = (*questions.source.files, *questions.source.documents, settings.corpus)
    for name in _FILES:
        records.refuse_overwriting(settings.out / name, inputs)
    tags = {tag for item in questions for tag in item.record.tags}
    for tag in filter(None, (*(settings.by or ()), settings.cluster_by)):
        if tag not in tags:
            raise InputError(unknown_name("tag", tag, tags) if tags else "no question has tags")
    return questions


@contextmanager
def _claimed(settings: PipelineSettings) -> Iterator[None]:
    """Refuses a folder that holds other work."""
    out = settings.out
    chosen = {
        name: str(value.resolve() if isinstance(value, Path) else getattr(value, "__name__", value))
        for name, value in settings
        if name not in _NO_PART_OF_A_RESULT and value != type(settings).model_fields[name].default
    }
    with locked(out):
        if not settings.overwrite and (occupant := _occupant(out, digest(chosen))):
            raise InputError(f"{out} holds {occupant}; change --out or pass --overwrite")
        write_json(
            out / _MANIFEST, {"format": FORMAT, "identity": digest(chosen), "settings": chosen}
        )
        yield


def _occupant(out: Path, identity: str) -> str | None:
    try:
        earlier = json.loads((out / _MANIFEST).read_bytes())["identity"]
    except (OSError, ValueError, KeyError, TypeError):
        foreign = [name for name in (*_FILES, "run", _MANIFEST) if (out / name).exists()]
        return f"a {foreign[0]} that is not from this command" if foreign else None
    has_answers = (out / _ANSWERS).exists() or any(out.glob(f"*/{_ANSWERS}"))
    return "answers from other settings" if has_answers and earlier != identity else None


def _searches(settings: PipelineSettings) -> bool:
    return settings.documents not in ("gold", "none") and not settings.precomputed


def _narrowed(settings: Settings, model: type[Model], **changes: Any) -> Model:
    """One step's share of the settings. A None among `changes` leaves the step's default."""
    names = model.model_fields.keys() - {name for name, it in changes.items() if it is None}
    return model(**{name: it for name, it in (dict(settings) | changes).items() if name in names})


def _some_succeeded(outcome: StepSummary) -> StepSummary:
    if outcome.failed == outcome.records:
        raise RunStopped(f"every record failed; the first problem is {outcome.errors[0]}")
    return outcome


def _contents(answers: Path) -> tuple[set[str], set[str]]:
    """The fields that the records have, and the modalities of their evidence."""
    fields: set[str] = set()
    modalities: set[str] = set()
    with answers.open("rb") as file:
        for record in map(json.loads, file):
            fields.update(record)
            if "answer" in record:
                modalities.update(
                    "image" if "image" in it else "text" for it in record.get("evidence", ())
                )
    return fields, modalities
