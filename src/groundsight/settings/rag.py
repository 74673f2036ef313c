"""The settings of the `groundsight rag` steps that read questions."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, SecretStr, model_validator

from groundsight.settings.base import CommaSeparated, Flag, Settings
from groundsight.settings.calls import CallSettings, EndpointSettings, LimitSettings
from groundsight.settings.judging import JudgeSettings
from groundsight.settings.rag_index import SearchSettings
from groundsight.settings.reading import Location, ReadingSettings

_PAPER_NAMES = {
    "vanilla": "plain",
    "cot": "reasoning",
    "ke": "extraction",
    "cot+ke": "reasoning+extraction",
    "image": "picture",
    "multi": "mixed",
}
PaperNames = BeforeValidator(lambda value: _PAPER_NAMES.get(str(value).lower(), value))
"""Lets a choice be spelled as in MAVIS."""


class StepSettings(ReadingSettings):
    data: Annotated[Location, Flag("QUESTIONS", positional=True)] = None
    """The records, each with a question, in any format that `groundsight eval` reads."""
    out: Annotated[Path, Flag("FILE")]
    """Where to write the records."""


class ModelSettings(CallSettings):
    model: Annotated[str | Callable[..., Any], Flag("SPEC")]
    """The chat model: openai:M, anthropic:M, gemini:M, http:M, hf:M or python:MODULE:FUNCTION."""
    temperature: Annotated[float | None, Flag("X"), Field(ge=0)] = 0.7
    """The sampling temperature."""
    top_p: Annotated[float | None, Flag("X"), Field(gt=0, le=1)] = 0.95
    """The nucleus sampling threshold."""
    max_tokens: Annotated[int | None, Flag("N"), Field(ge=1)] = 2048
    """The longest reply, hidden reasoning included."""
    picture_size: Annotated[int, Flag("PIXELS"), Field(ge=16)] = 512
    """Pictures are shrunk to this longest side before the model sees them."""


class SecondModelSettings(ModelSettings):
    judge: Annotated[str | Callable[[str, str], Any], Flag("SPEC")] = "local"
    """The judge, as in `groundsight eval`."""
    judge_base_url: Annotated[str | None, Flag("URL"), Field(repr=False)] = None
    """The judge's endpoint (default: the model's, if they share a provider)."""
    judge_api_key: Annotated[SecretStr | None, Flag("KEY")] = None
    """The judge's key (default: the model's, if they share an endpoint)."""

    def endpoint_for(
        self, spec: object, url: str | None = None, key: SecretStr | None = None
    ) -> EndpointSettings:
        return self.endpoint_beside(str(self.model).partition(":")[0], spec, url, key)

    def for_judge(self) -> JudgeSettings:
        endpoint = self.endpoint_for(self.judge, self.judge_base_url, self.judge_api_key)
        return JudgeSettings.of(self.part(LimitSettings), endpoint, judge=self.judge)


class DocumentSettings(Settings):
    documents: Annotated[Literal["text", "picture", "mixed", "gold", "none"], PaperNames] = "mixed"
    """What the model is given: retrieved text, retrieved pictures, both, the documents that are
    known to be relevant, or nothing."""
    extra_passages: Annotated[NonNegativeInt, Flag("N")] = 0
    """With --documents picture, add this many passages for each query."""
    corpus: Annotated[Location, Flag("CORPUS")] = None
    """Where to look documents up by id, if there is no index."""

    @model_validator(mode="after")
    def _passages_are_added_to_pictures(self) -> Self:
        if self.extra_passages and self.documents != "picture":
            raise ValueError("--extra-passages goes with --documents picture")
        return self


class RetrievalSettings(DocumentSettings, SearchSettings):
    seek: Annotated[Literal["text", "picture", "averaged", "fused"] | None, PaperNames] = None
    """Match the documents' text, their pictures, or both: in one ranking (averaged), or with
    passages and pictures in turn (fused). The default follows --documents."""
    precomputed: Annotated[Path | None, Flag("PATH")] = None
    """Read one of MAVIS's ctx_idxs files, or a folder of them, and search nothing."""


class PromptSettings(DocumentSettings):
    method: Annotated[
        Literal["plain", "reasoning", "extraction", "reasoning+extraction"], PaperNames
    ] = "plain"
    """Answer at once, reason first, or have each document put into prose first."""
    shuffle: bool = True
    """Show the documents in a random order."""
    max_characters: Annotated[PositiveInt | None, Flag("N")] = None
    """Cut each document's text to this length, for a model with a small context window."""


class DryRunSettings(Settings):
    dry_run: bool = False
    """Count the model calls and estimate their cost, without making them."""


class QueriesSettings(ModelSettings, DryRunSettings, StepSettings):
    n: Annotated[int, Flag("N"), Field(ge=1, le=100)] = 1
    """How many search queries to write for each question."""


class RetrieveSettings(RetrievalSettings, StepSettings):
    n: Annotated[NonNegativeInt | None, Flag("N")] = None
    """Use only the first N of a record's queries; 0 searches with the question itself."""
    format: Literal["records", "trec"] | None = None
    """What to write (default: a TREC run if the name ends in .trec, .run or .txt)."""


class AnswerSettings(PromptSettings, ModelSettings, DryRunSettings, StepSettings):
    index: Annotated[Path | None, Flag("DIR")] = None
    """The index to look gold documents up in."""


class BuildSettings(SecondModelSettings, SearchSettings, StepSettings):
    data: Annotated[Location, Flag("QUESTIONS", positional=True)] = None
    """Questions with long answers in `references` or `answer` (default: write questions from the
    index's documents)."""
    size: Annotated[PositiveInt | None, Flag("N")] = None
    """How many records to keep (default: 1000 of your questions, or 100 written ones)."""
    min_facts: Annotated[PositiveInt | None, Flag("N")] = None
    """The fewest supported facts in a record (default: 3, or 1 for a written question)."""
    blind_models: Annotated[list[str] | None, CommaSeparated, Flag("A,B")] = None
    """Drop a question that any of these answers rightly with no picture and no documents
    (default: --model). `none` drops nothing."""
    balance_by: Annotated[str, Flag("TAG")] = "domain"
    """Draw the same number of records for each value of this tag."""


class PrepareSettings(Settings):
    out: Annotated[Path, Flag("DIR")]
    """The folder to write."""
    source: Annotated[str, Flag("NAME|DIR")] = "seokwon99/MAVIS"
    """The questions' data set on the Hugging Face Hub, a copy of it, or a folder in the layout of
    MAVIS's own code."""
    documents_source: Annotated[str, Flag("NAME|DIR")] = "seokwon99/MAVIS_documents"
    """The documents' data set, or a copy of it."""
    revision: Annotated[str | None, Flag("NAME")] = None
    """The branch or tag to take from the Hub."""
    train: bool = False
    """Also write the train split."""
    webqa: Annotated[Path | None, Flag("DIR")] = None
    """Add the WebQA distractors from this folder, as packaged by UniVL-DR."""
