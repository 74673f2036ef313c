"""The exports of tracing tools, in which the rows of one trace make one record."""

from groundsight.readers.layouts.base import Adapter, Fields, Layout, Surroundings
from groundsight.readers.logs.spans import langfuse_spans, langsmith_spans, otel_spans
from groundsight.readers.logs.traces import read_trace
from groundsight.readers.logs.values import get, listed, parsed

_OBSERVATIONS = ("SPAN", "GENERATION", "EVENT", "AGENT", "TOOL", "CHAIN", "RETRIEVER", "EMBEDDING")


def _adapter(_: Surroundings) -> Adapter:
    return lambda row: read_trace(row.pop("spans"))


def _is_open_telemetry(row: Fields) -> bool:
    resources = listed(get(row, "resource_spans", "batches"))
    is_span = get(row, "span_id") or get(parsed(row.get("context")), "span_id")
    return any(get(it, "scope_spans", "resource") for it in resources) or bool(
        is_span and "answer" not in row
    )


def _is_langfuse(row: Fields) -> bool:
    if "trace_id" in row and "type" in row:
        return str(get(row, "type")).upper() in _OBSERVATIONS
    has_steps = any(get(it, "type", "trace_id") for it in listed(parsed(row.get("observations"))))
    return has_steps or row.get("observations") == [] or "html_path" in row or "bookmarked" in row


TRACES = (
    Layout(
        "LangSmith runs", ("run_type inputs", "run_type outputs"), "", _adapter, langsmith_spans
    ),
    Layout(
        "Langfuse traces",
        (
            *("observations input", "observations output", "observations trace"),
            *("trace_id type input", "trace_id type output", "html_path input"),
            "bookmarked input output",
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
        _is_open_telemetry,
    ),
)
