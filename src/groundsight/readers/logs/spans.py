"""One step of a traced program, read from a row of each tracing tool's export."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum
from typing import Any

from groundsight.core.patterns import lazy_regex
from groundsight.readers.logs.attributes import from_otlp, nested
from groundsight.readers.logs.values import Fields, get, get_text, listed, parsed


class Step(Enum):
    MODEL = "model"
    RETRIEVER = "retriever"
    RERANKER = "reranker"
    TOOL = "tool"
    OTHER = "other"


_STEPS = {
    **dict.fromkeys(("llm", "generation", "chat", "chat_model", "text_completion"), Step.MODEL),
    **dict.fromkeys(("generate_content", "completion"), Step.MODEL),
    **dict.fromkeys(("retriever", "retrieval"), Step.RETRIEVER),
    **dict.fromkeys(("tool", "execute_tool"), Step.TOOL),
    "reranker": Step.RERANKER,
}
_THREADS = ("session_id", "thread_id", "conversation_id")
_MESSAGE_EVENT = lazy_regex(r"gen_ai\.(\w+)\.message")


@dataclass
class Span:
    trace: str
    id: str | None
    parent: str | None = None
    name: str = ""
    step: Step = Step.OTHER
    start: float = 0
    input: Any = None
    output: Any = None
    error: Any = None
    model: str | None = None
    conversation: Any = None
    metadata: Fields = field(default_factory=dict)


def langsmith_spans(run: Fields, trace: Any = None, parent: Any = None) -> Iterator[Span]:
    """A run, and the runs nested in it. Old exports name a trace only in `dotted_order`."""
    in_order = (get_text(run, "dotted_order") or "").partition(".")[0].partition("Z")[2]
    trace = get(run, "trace_id") or trace or in_order or get(run, "parent_run_id", "id")
    metadata = parsed(get(parsed(get(run, "extra")), "metadata") or get(run, "metadata"))
    yield Span(
        _id(trace) or "",
        _id(get(run, "id")),
        _id(get(run, "parent_run_id") or parent),
        str(get(run, "name") or ""),
        _step(get(run, "run_type")),
        _time(get(run, "start_time")),
        parsed(get(run, "inputs")),
        parsed(get(run, "outputs")),
        get(run, "error"),
        get_text(metadata, "ls_model_name"),
        get(metadata, *_THREADS),
        metadata if isinstance(metadata, dict) else {},
    )
    for child in listed(parsed(get(run, "child_runs"))):
        if isinstance(child, dict):
            yield from langsmith_spans(child, trace, get(run, "id"))


def langfuse_spans(row: Fields, trace: Any = None) -> Iterator[Span]:
    """A trace with its observations, or either alone."""
    whole = get(row, "trace")
    if isinstance(whole, dict):  # as the page of one trace saves it
        row = {**whole, "observations": get(row, "observations") or get(whole, "observations")}
    is_observation = trace is not None or get(row, "trace_id") is not None
    trace = trace or get(row, "trace_id", "id")
    metadata = parsed(get(row, "metadata"))
    yield Span(
        _id(trace) or "",
        _id(get(row, "id")) if is_observation else None,
        _id(get(row, "parent_observation_id")),
        str(get(row, "name") or ""),
        _step(get(row, "type")),
        _time(get(row, "start_time")),
        _json(get(row, "input")),
        _json(get(row, "output")),
        get(row, "status_message", "level") if get(row, "level") == "ERROR" else None,
        get_text(row, "model", "provided_model_name"),
        get(row, "session_id"),
        metadata if isinstance(metadata, dict) else {},
    )
    for observation in listed(parsed(get(row, "observations"))):
        if isinstance(observation, dict):
            yield from langfuse_spans(observation, trace or "")


def otel_spans(row: Fields) -> Iterator[Span]:
    """A request of OTLP, or one span as an SDK's console exporter or Phoenix gives it."""
    resources = listed(get(row, "resource_spans", "batches"))
    scopes = (
        scope
        for resource in resources
        for scope in listed(get(resource, "scope_spans", "instrumentation_library_spans"))
    )
    spans = [span for scope in scopes for span in listed(get(scope, "spans"))]
    is_request = not {"resourceSpans", "resource_spans", "batches"}.isdisjoint(row)
    return (
        _otel_span(nested(it)) for it in (spans if is_request else [row]) if isinstance(it, dict)
    )


def _otel_span(span: Fields) -> Span:
    attributes = _attributes(span)
    for event in listed(parsed(get(span, "events"))):
        _read_event(attributes, get_text(event, "name") or "", _attributes(event))
    context, status = parsed(get(span, "context")), get(span, "status")

    def at(*paths: str) -> Any:
        found = (_at(attributes, path) for path in paths)
        return next((value for value in found if value is not None), None)

    kinds = ("openinference.span.kind", "langfuse.observation.type", "gen_ai.operation.name")
    step = _step(get(span, "span_kind") or at(*kinds, "traceloop.span.kind", "llm.request.type"))
    said = at("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")
    asked = at("gen_ai.input.messages", "llm.input_messages", "gen_ai.prompt")
    found = at("retrieval.documents", "reranker.output_documents", "gen_ai.retrieval.documents")
    if step is Step.OTHER and (found or said) and not at(*kinds):
        step = Step.RETRIEVER if found else Step.MODEL
    plain = {
        side: _json(
            at(f"{side}.value", f"langfuse.observation.{side}", f"langfuse.trace.{side}")
            or at(f"traceloop.entity.{side}", f"gen_ai.tool.call.{name}")
        )
        for side, name in (("input", "arguments"), ("output", "result"))
    }
    # The whole reply has citations and search results, which its flattened messages lack.
    is_whole = get(plain["output"], "choices", "candidates") or get(plain["output"], "object")
    is_whole = is_whole or (get(plain["output"], "type") == "message")
    system = at("gen_ai.system_instructions")
    code = get(status, "code", "status_code") or get(span, "status_code")
    has_failed = code in (2, "ERROR", "STATUS_CODE_ERROR")
    return Span(
        _id(get(context, "trace_id") or get(span, "trace_id")) or "",
        _id(get(context, "span_id") or get(span, "span_id")),
        _id(get(span, "parent_span_id", "parent_id")),
        str(get(span, "name") or ""),
        step,
        _time(get(span, "start_time_unix_nano", "start_time")),
        {"system": system, "messages": _messages(asked)} if asked else plain["input"],
        (_inner(found) if found else None)
        or (
            {"messages": _messages(said, "assistant")} if said and not is_whole else plain["output"]
        ),
        (get(status, "message", "description") or get(span, "status_message") or "an error")
        if has_failed
        else None,
        _id(at("gen_ai.response.model", "gen_ai.request.model", "llm.model_name")),
        at("gen_ai.conversation.id", "session.id", "langfuse.session.id"),
        attributes | metadata if isinstance(metadata := at("metadata"), dict) else attributes,
    )


def _attributes(holder: Any) -> Fields:
    attributes = parsed(get(holder, "attributes"))
    attributes = from_otlp(attributes) if isinstance(attributes, list) else attributes
    groups = nested(attributes) if isinstance(attributes, dict) else {}
    return {name: parsed(group) for name, group in groups.items()}


def _read_event(attributes: Fields, name: str, event: Fields) -> None:
    """Instrumentations may put the messages in a span's events, and not in its attributes."""
    own, given = attributes.setdefault("gen_ai", {}), get(event, "gen_ai")
    if not isinstance(own, dict):
        return
    if (message := _MESSAGE_EVENT.fullmatch(name)) or name == "gen_ai.choice":
        body = parsed(_at(event, "gen_ai.event.content")) or event
        body = parsed(get(body, "message")) or body
        content = parsed(get(body, "content")) if isinstance(body, dict) else body
        turn = {"role": message[1] if message else "assistant", "content": content}
        side = "prompt" if message else "completion"
        own[side] = [*listed(own.get(side)), turn | {"tool_calls": get(body, "tool_calls")}]
    elif isinstance(given, dict):
        attributes["gen_ai"] = given | own


def _at(attributes: Any, path: str) -> Any:
    for name in path.split("."):
        attributes = get(attributes, name)
    return attributes


def _messages(value: Any, role: str = "user") -> list[Any]:
    messages = _inner(value)
    for message in messages:
        if isinstance(message, dict):
            message["contents"] = _inner(get(message, "contents"))
            if get(message, "contents") and get_text(message, "content"):
                message["content"] = None
            elif get(next(iter(listed(content := parsed(get(message, "content")))), None), "type"):
                message["content"] = content
    return [{"role": role, **it} if isinstance(it, dict) else [role, it] for it in messages]


def _inner(value: Any) -> list[Any]:
    """OpenInference puts each item's fields under one name, as in `message.role`."""
    items = (nested(it) if isinstance(it, dict) else it for it in listed(parsed(value)))
    wrappers = ("message", "message_content", "document")
    return [inner if isinstance(inner := get(it, *wrappers), dict) else it for it in items]


def _json(value: Any) -> Any:
    """Tracers write a plain string as JSON too."""
    is_quoted = isinstance(value, str) and value.startswith('"') and value.endswith('"')
    if is_quoted and isinstance(held := parsed(f"[{value}]"), list) and len(held) == 1:
        value = held[0]
    return parsed(value)


def _step(kind: Any) -> Step:
    return _STEPS.get(str(kind).lower(), Step.OTHER)


def _id(value: Any) -> str | None:
    return None if value is None else str(value).removeprefix("0x")


def _time(value: Any) -> float:
    """Only the order within one trace matters. A trace without times keeps the file's order."""
    try:
        return float(value) if not isinstance(value, datetime) else value.timestamp()
    except (TypeError, ValueError, OverflowError):
        pass
    try:
        return datetime.fromisoformat(str(value)).timestamp()
    except (ValueError, OverflowError):
        return 0
