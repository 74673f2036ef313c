"""The exports of tracing tools, in which the rows of one trace make one record."""

from typing import Any

from groundsight.readers.layouts.base import Fields, Layout, Surroundings
from groundsight.readers.logs.spans import langfuse_spans, langsmith_spans, otel_spans
from groundsight.readers.logs.traces import read_trace
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import get, parsed

_OBSERVATIONS = ("SPAN", "GENERATION", "EVENT", "AGENT", "TOOL", "CHAIN", "RETRIEVER", "EMBEDDING")


def _adapter(_: Surroundings) -> Any:
    def adapt(row: Fields) -> Transcript | None:
        return read_trace(row.pop("spans"))

    return adapt


def _is_langfuse(row: Fields) -> bool:
    if "trace_id" in row and "type" in row:
        return str(get(row, "type")).upper() in _OBSERVATIONS
    is_trace = not row.keys().isdisjoint({"input", "output", "trace"})
    return is_trace and isinstance(parsed(row.get("observations") or []), list)


TRACES = (
    Layout(
        "LangSmith runs", ("run_type inputs", "run_type outputs"), "", _adapter, langsmith_spans
    ),
    Layout(
        "Langfuse traces",
        (
            *("observations input", "observations output", "observations trace"),
            *("trace_id type input", "trace_id type output", "html_path input"),
            "session_id timestamp input output",
        ),
        "",
        _adapter,
        langfuse_spans,
        _is_langfuse,
    ),
    Layout("Phoenix spans", ("context.trace_id", "context span_kind"), "", _adapter, otel_spans),
    Layout(
        "OpenTelemetry spans",
        ("resource_spans", "batches", "context attributes name", "trace_id attributes"),
        "",
        _adapter,
        otel_spans,
        lambda row: "batches" not in row or "scopeSpans" in str(row["batches"]),
    ),
)
