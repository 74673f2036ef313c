"""What a run writes: a line of `results.jsonl`, and `summary.json`. All are plain dicts.

A key that is `NotRequired` is absent where it does not apply, and from runs of earlier releases.
"""

from typing import Any, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from groundsight.core.strict_json import Json

FORMAT = 1
"""The version of a run folder."""


class SpanResult(TypedDict):
    """The characters `answer[start:end]`."""

    start: int
    end: int


class GroundResult(TypedDict):
    """The part of the evidence that decided a check: an item's id, and a quote or a box in it."""

    decided_by: str
    quote: str | None
    region: list[float] | None
    picture: str | None


class CheckResult(TypedDict):
    """One question to the judge, with its verdict and its weightiest ground."""

    purpose: str
    claim: str
    evidence: list[str]
    verdict: str
    probability: float | None
    close_call: bool
    reason: str | None
    decided_by: str | None
    quote: str | None
    region: list[float] | None
    picture: str | None
    together_with: NotRequired[list[GroundResult]]
    domain: NotRequired[str]
    judge: NotRequired[str]
    details: NotRequired[Json]


class ClaimResult(TypedDict):
    """One claim of an answer, with its verdict against all of the evidence."""

    text: str
    start: int
    end: int
    citations: list[str]
    dangling: list[str]
    verdict: str
    probability: float | None
    close_call: bool
    reason: str | None
    spans: NotRequired[list[SpanResult]]
    checks: list[CheckResult]


class PictureResult(TypedDict):
    """A picture that was read, and where the record holds it."""

    field: str
    position: int
    id: str
    digest: str
    size: list[int]


class RecordResult(TypedDict):
    """All that was found out about one record."""

    id: str
    row: int
    verdict: NotRequired[str | None]
    """`pass`, `fail` or `review`; None if nothing was judged."""
    probability: NotRequired[float | None]
    """That the whole answer is supported; None from a judge that gives none."""
    cause: NotRequired[str | None]
    """The leading cause of an answer that went wrong, such as `evidence_lacked`."""
    latency: NotRequired[float]
    """The seconds that `system` took to answer."""
    scores: dict[str, float | None]
    unscored: dict[str, str]
    errors: list[str]
    claims: list[ClaimResult]
    checks: list[CheckResult]
    details: dict[str, Any]
    tags: dict[str, str]
    cluster: str
    pictures: list[PictureResult]
    trace_id: NotRequired[str]
    span_id: NotRequired[str]
    conversation_id: NotRequired[str]
    audit: NotRequired[Json]


class MetricSummary(TypedDict):
    """A metric's mean with its 95% interval, and why some records have no score."""

    mean: float | None
    low: float | None
    high: float | None
    scored: int
    unscored: int
    reasons: dict[str, int]
    clusters: int
    details: NotRequired[Any]


class GateResult(TypedDict):
    gate: str
    metric: str
    passed: bool
    message: str


class ClaimCounts(TypedDict):
    verdicts: dict[str, int]
    close_calls: int
    dangling_citations: int


class ErrorCounts(TypedDict):
    records: int
    first: list[str]


class Trust(TypedDict):
    """How many checks a judge decided on one kind of evidence, and its accuracy there if known."""

    judge: str | None
    domain: str | None
    checks: int
    accuracy: Json | None


class Latency(TypedDict):
    """In seconds."""

    median: float | None
    p95: float | None


class SystemSummary(TypedDict):
    """The user's function that gave the answers."""

    name: str
    answered: int
    failed: int
    latency: Latency


class Summary(TypedDict):
    """A whole run."""

    format: int
    created: str
    kind: str
    source: str
    sample: dict[str, int | None] | None
    cluster_by: str | None
    signature: Json
    records: int
    metrics: dict[str, MetricSummary]
    verdicts: NotRequired[dict[str, int]]
    """How many answers `pass`, `fail` and need `review`."""
    causes: NotRequired[dict[str, int]]
    """How many answers have each leading cause, the commonest first."""
    system: NotRequired[SystemSummary]
    claims: ClaimCounts
    errors: ErrorCounts
    notices: list[str]
    left_out: dict[str, str]
    lower_is_better: NotRequired[list[str]]
    gates: list[GateResult]
    trust: list[Trust]
    usage: Json
    seconds: float
    audit: NotRequired[Json]
    corrected: NotRequired[Json]
    baseline: NotRequired[Json]
    agreement: NotRequired[Json]
