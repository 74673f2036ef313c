"""Logged calls of chat models, in any provider's format, with or without the reply beside them."""

from collections.abc import Callable, Iterator
from typing import Any

from groundsight.readers import notices
from groundsight.readers.cells import unpack
from groundsight.readers.columns import spelling
from groundsight.readers.layouts.base import Fields, Layout, take
from groundsight.readers.logs.calls import (
    MESSAGES,
    RETRIEVED,
    failed,
    is_reply,
    read_call,
    retrieved_in,
)
from groundsight.readers.logs.messages import are_messages, read_messages, role_of
from groundsight.readers.logs.spans import Span
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import get, listed, parsed, unwrapped

_REQUESTS = ("request", "body", "params", "kwargs", "request_body")
_REPLIES = (
    *("response", "completion", "response_body", "output", "output_text"),
    *("reply", "answer", "result", "content", "message"),
)
_ASKED = (*MESSAGES, "input", "prompt", "question", "query")
_BESIDE_THE_MESSAGES = ("system", "instructions", "system_instruction", "previous_response_id")
_OF_A_COMPLETION = ("choices", "candidates", "citations", "search_results")
_IN_A_REPLY = ("body", "error", "status", "choices", "candidates", "output", "content", "message")
_RETRIEVED = tuple(name for name in RETRIEVED if name != "evidence")
_OF_ANTHROPIC = ("document", "tool_use", "tool_result", "search_result")
_MARKS = (
    *MESSAGES,
    *("request response", "request_body", "input output", "choices", "candidates", "object output"),
    *("custom_id body", "custom_id response", "custom_id params", "custom_id result"),
    *("input response", "prompt response", "question response", "query response"),
    *("key request", "key response", "role content", "role blocks", "type content"),
)


def read_logged_call(row: Fields) -> Transcript:
    if problem := take(row, "error"):
        raise failed(problem)
    is_request = "model" in row or not row.keys().isdisjoint({"request", "body"})
    request = _take_request(row)
    reply = _take_reply(row, has_answer=role_of(_last_message(request)) == "assistant")
    transcript = read_call(request, reply)
    if reply is None and not is_request:
        transcript.end_on_an_answer()
    if reply is not None and transcript.last.answer is None:
        transcript.notices.append(notices.NO_ANSWER_IN_LOG)
    for names in (_RETRIEVED, ("search_results",)):
        if name := next((name for name in names if get(row, name)), None):
            transcript.last.retrieved(retrieved_in({"context": row.pop(name)}) or [])
    if not transcript.fields["tags"] and isinstance(model := row.get("model"), str) and model:
        transcript.fields["tags"] = {"model": model}
    transcript.fields["id"] = take(row, "custom_id", "id", "key")
    return transcript


def _take_request(row: Fields) -> Any:
    """From a column of its own, or else from the row itself."""
    for name in (name for name in _REQUESTS if get(row, name)):
        held = unpack(row[name])
        if (
            get(held, *_ASKED)
            or are_messages(held)
            or (name == "request" and not get(row, *_ASKED))
        ):
            del row[name]
            return held
    request = {name: take(row, name) for name in _BESIDE_THE_MESSAGES}
    if asked := next((name for name in _ASKED if get(row, name)), None):
        request[asked] = unpack(row.pop(asked)) if asked in MESSAGES else row.pop(asked)
    return request


def _take_reply(row: Fields, has_answer: bool) -> Any:
    """Beside messages that end on an answer, an `answer` or a `result` is something else."""
    if role_of(row) == "assistant":  # the row is itself the reply
        return {name: row.pop(name) for name in list(row) if name not in ("id", "tags")}
    if get(row, "choices", "candidates"):
        return {name: take(row, name) for name in _OF_A_COMPLETION}
    for name in (name for name in _REPLIES if row.get(name) is not None):
        held = parsed(row[name])
        if problem := get(get(held, "error"), "error"):  # Anthropic's batches nest it
            raise failed(problem)
        held = get(held, "message") if get(held, "type") == "succeeded" else held
        is_whole = is_reply(held) or are_messages(held)
        if is_whole or not has_answer or (held and name in ("response", "completion")):
            cell = row.pop(name)
            return held if is_whole or get(held, *_IN_A_REPLY, *_RETRIEVED) else {"answer": cell}
    return None


def _last_message(request: Any) -> Any:
    return next(reversed(listed(get(request, *MESSAGES, "input") or request)), None)


def _held(row: Fields, *names: str) -> Any:
    """A field of the row, or of the request or the reply in it."""
    holders = [parsed(get(row, name)) for name in (*_REQUESTS, *_REPLIES)]
    holders += [get(it, "body", "message") for it in holders]
    return next(filter(None, (parsed(get(it, *names)) for it in (row, *holders))), None)


def _is_call(row: Fields) -> bool:
    replies = listed(_held(row, "choices", "candidates"))
    return bool(
        any(
            isinstance(_held(row, name), list) and are_messages(_held(row, name))
            for name in MESSAGES
        )
        or any(are_messages(_held(row, name)) for name in ("input", "output"))
        or any(get(it, "message", "content", "delta", "finish_reason") for it in replies)
        or any(role_of(it) == "assistant" for it in (row, *(parsed(row.get(n)) for n in _REPLIES)))
        or ("custom_id" in row and not row.keys().isdisjoint({*_REQUESTS, *_REPLIES}))
        or (isinstance(parsed(row.get("request")), dict) and _held(row, "input", "contents"))
    )


def _is_anthropic(row: Fields) -> bool:
    messages = listed(_held(row, "messages"))
    parts = (part for message in messages for part in listed(get(message, "content")))
    return bool(
        any(get(it, "type") in _OF_ANTHROPIC or isinstance(get(it, "source"), dict) for it in parts)
        or _held(row, "stop_reason")
        or any(get(it, "type") == "message" for it in (row, _held(row, "response", "message")))
    )


def _is_langchain(row: Fields) -> bool:
    messages = map(unwrapped, listed(_held(row, "messages")))
    return any(role_of(it) and get(it, "type") and not get(it, "role") for it in messages)


def _layout(name: str, is_its: Callable[[Fields], Any]) -> Layout:
    columns = (*_REQUESTS, *_REPLIES, *_ASKED, *_BESIDE_THE_MESSAGES, *_OF_A_COMPLETION)
    others = " ".join([*columns, *_RETRIEVED, "error"])
    return Layout(
        name,
        _MARKS,
        others,
        lambda _: read_logged_call,
        fits=lambda row: _is_call(row) and bool(is_its(row)),
    )


def _as_a_span(row: Fields) -> Iterator[Span]:
    """Messages in rows of their own are joined as a trace's spans are."""
    named = {spelling(str(column)): cell for column, cell in row.items()}
    name = get(named, "conversation_id", "session_id", "thread_id", "chat_id", "conversation")
    yield Span(str(name or 1), None, input={**row, **named})


def _joined(row: Fields) -> Transcript:
    spans = row.pop("spans")
    transcript = Transcript(fields={"id": spans[0].trace})
    read_messages(transcript, [span.input for span in spans])
    transcript.end_on_an_answer()
    return transcript


CHAT_LOGS = (
    Layout(
        "chat messages, one a row",
        ("role content", "role parts", "type content", "type data", "lc kwargs"),
        "",
        lambda _: _joined,
        _as_a_span,
        lambda row: role_of(row) == "user",
    ),
    _layout("Gemini log", lambda row: _held(row, "contents", "candidates")),
    _layout("Anthropic Messages log", _is_anthropic),
    _layout("Perplexity log", lambda row: _held(row, "search_results", "citations")),
    _layout("LangChain messages", _is_langchain),
    _layout("ShareGPT", lambda row: _held(row, "conversations")),
    _layout("OpenAI chat log", lambda _: True),
)
