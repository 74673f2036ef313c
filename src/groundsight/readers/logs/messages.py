"""Reads messages into a transcript. Logs mix dialects, so each part is known by its own shape."""

from typing import Any

from groundsight.core.errors import RecordError, shorten
from groundsight.readers import notices
from groundsight.readers.logs.citations import cite, read_grounding, read_search_results
from groundsight.readers.logs.media import media_of
from groundsight.readers.logs.passages import describing, passage, passages, tool_passages
from groundsight.readers.logs.pasted import labelled, split_prompt
from groundsight.readers.logs.transcript import KEYS, Exchange, Transcript
from groundsight.readers.logs.values import (
    Fields,
    as_text,
    get,
    get_text,
    listed,
    parsed,
    unwrapped,
)

_ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "chatbot", "aimessagechunk"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "ipython", "observation"), "tool"),
}
_TEXT = ("text", "input_text", "output_text", "refusal")
_PICTURE = ("image", "image_url", "input_image", "computer_screenshot")
_FILE = (
    *("document", "file", "input_file", "resource", "blob", "uri", "media", "text-plain"),
    *("inline_data", "file_data"),
)
_NOT_SAID = (
    *("thinking", "redacted_thinking", "reasoning", "reasoning_content", "cache_point"),
    *("mcp_list_tools", "step-start", "thought", "cache"),
)
_CALL = ("tool_use", "tool_call", "tool-call", "function_call", "custom_tool_call", "computer_call")
_SERVER_CALL = ("server_tool_use", "server_tool_call", "mcp_tool_use", "executable_code")
_RESULT = (
    *("tool_result", "tool-result", "function_response", "tool_call_response", "_call"),
    *("_call_output", "code_execution_result", "search_results"),
)
_UNTYPED = (
    *("text", "inline_data", "file_data", "image", "document", "json", "function_call"),
    *("tool_use", "function_response", "tool_result", "executable_code"),
    *("code_execution_result", "reasoning_content", "cache_point"),
)
_RETURNED = ("results", "output", "outputs", "response", "result", "content")
_ATTACHED = ("retrieval_context", "source_documents", "sources", "documents")


def role_of(message: Any) -> str | None:
    """None for what is no message."""
    if isinstance(message, list) and len(message) == 2 and isinstance(message[0], str):
        return _ROLES.get(message[0])  # LangChain's ("user", "…")
    message = unwrapped(message)
    name = get_text(message, "role", "from", "type")
    return _ROLES.get(name.lower()) if name else "user" if get(message, "parts") else None


def are_messages(value: Any) -> bool:
    return isinstance(value, list) and any(role_of(it) or _is_item(it) for it in value)


def read_messages(transcript: Transcript, messages: Any, role: str = "user") -> None:
    """`role` is that of bare text and of parts that lie outside any message."""
    loose: list[Any] = []
    for message in [*listed(messages), None]:
        if message is not None and not role_of(message) and not _is_item(message):
            if isinstance(message, dict) and "content" in message and "type" not in message:
                message = {"role": role, **message}
            elif isinstance(message, str | dict):
                loose.append(message)
                continue
            else:
                raise RecordError("field messages: each message must be an object")
        if loose:
            _read(transcript, {"role": role, "content": loose})
            loose = []
        if isinstance(message, list):
            _read(transcript, {"role": message[0], "content": message[1]})
        elif message is not None:
            _read(transcript, unwrapped(message))


def returned(transcript: Transcript, value: Any) -> list[Fields]:
    """The passages and pictures in what a tool returned."""
    value = unwrapped(parsed(value))
    if role_of(value) == "tool" or _are_parts(get(value, "content", "blocks")):
        documents = get(value, "artifact") or get(get(value, "raw_output"), "source_nodes")
        if documents and all(map(passage, listed(documents))):
            return passages(documents)
        return returned(transcript, get(value, "content", "blocks", "parts", "contents", "value"))
    if not _are_parts(listed(value)):
        return labelled(value) if isinstance(value, str) and value else tool_passages(value)
    found = []
    for part in listed(value):
        kind = _kind(part)
        if kind in _TEXT and not isinstance(part, str):
            found += returned(transcript, _text(part))
        elif kind in _PICTURE or kind in _FILE or kind in ("search_result", "web_search_result"):
            found += _attachment(transcript, part)
        elif kind.endswith(_RESULT):
            found += _result(transcript, part)
        elif kind in ("audio", "video"):
            transcript.notices.append(notices.unread_part(kind))
        else:
            found += tool_passages(get(part, "json", "value") or part)
    return found


def _read(transcript: Transcript, message: Fields) -> None:
    role = role_of(message)
    if role == "tool":
        transcript.last.answer, transcript.last.citations = _aside(transcript), []
        transcript.last.retrieved(returned(transcript, {**message, "role": "tool"}))
        return
    parts = _parts(message) if role else [message]
    if role in ("user", "system"):
        _read_prompt(transcript, parts, role)
    elif role is None and _kind(message) != "message":
        _read_answer(transcript, parts, {})
    else:
        _read_answer(transcript, _parts(message), message)
    if (attached := get(message, *_ATTACHED) or get(get(message, "context"), "citations")) is None:
        return
    transcript.last.retrieved(passages(attached))


def _read_prompt(transcript: Transcript, parts: list[Any], role: str) -> None:
    results = [part for part in parts if _kind(part).endswith(_RESULT)]
    if not results and role == "user" and transcript.last.answer is not None:
        transcript.exchanges.append(Exchange())
    exchange, texts = transcript.last, []
    for part in parts:
        kind = _kind(part)
        if kind in _TEXT:
            texts.append(_text(part))
        elif kind.endswith(_RESULT):
            exchange.answer, exchange.citations = _aside(transcript), []
            exchange.retrieved(_result(transcript, part))
        elif _is_picture(part):
            exchange.pictures.append(media_of(part).picture())
        elif kind in _FILE or kind == "search_result":
            exchange.retrieved(_attachment(transcript, part))
        elif kind not in _NOT_SAID:
            transcript.notices.append(notices.unread_part(kind))
    text, pasted = split_prompt("\n".join(texts))
    exchange.passages += pasted
    if role == "system":
        transcript.instructions += "" if pasted else text
    elif text:
        exchange.question = "\n".join(filter(None, [exchange.question, text]))


def _read_answer(transcript: Transcript, parts: list[Any], message: Fields) -> None:
    exchange, gap, origin = transcript.last, "\n\n", None
    calls = get(message, "tool_calls", "function_call") or get(
        get(message, "additional_kwargs"), "tool_calls"
    )
    for part in parts:
        kind = _kind(part)
        if kind in _NOT_SAID or get(part, "thought"):
            continue
        if kind in _TEXT:
            start = exchange.say(text := _text(part), gap)
            gap, origin = "", start if origin is None else origin
            for note in listed(get(part, "annotations", "citations")):
                cite(exchange, note, start, start + len(text))
        elif kind in _CALL or kind in _SERVER_CALL:
            calls, gap = calls or kind in _CALL, "\n\n"
        elif kind.endswith("_call_output"):
            exchange.answer, exchange.citations = _aside(transcript), []
            exchange.retrieved(_result(transcript, part))
        elif kind.endswith(_RESULT) and kind != "image_generation_call":
            exchange.retrieved(_result(transcript, part))
        else:
            transcript.notices.append(notices.unread_part(kind))
    if message and not parts and not calls:
        exchange.say("")
    _read_beside(transcript, message, origin or 0)
    if calls:
        exchange.answer, exchange.citations = _aside(transcript), []


def _read_beside(transcript: Transcript, message: Fields, origin: int) -> None:
    """What an assistant's message holds beside its parts."""
    exchange = transcript.last
    for holder in (message, get(message, "response_metadata"), get(message, "additional_kwargs")):
        for note in listed(get(holder, "annotations")):
            cite(exchange, note, origin, len(exchange.answer or ""))
        read_grounding(exchange, get(holder, "grounding_metadata"), origin)
        read_search_results(exchange, holder)
    for call in listed(get(message, "tools_called")):
        exchange.retrieved(returned(transcript, get(call, "output")))


def _aside(transcript: Transcript) -> str | None:
    """Words that lead to a tool's call are not the turn's answer."""
    if (transcript.last.answer or "").strip():
        transcript.notices.append(notices.SAID_ON_THE_WAY)
    return None


def _result(transcript: Transcript, part: Fields) -> list[Fields]:
    kind = _kind(part)
    holder = get(part, "function_response", "tool_result", "code_execution_result") or part
    value = get(holder, *_RETURNED)
    if kind == "file_search_call":
        transcript.notices += [notices.NO_SEARCH_RESULTS] * (part.get("results") is None)
        return [
            {**(passage(it) or describing(it)), KEYS: [get(it, "file_id")]} for it in listed(value)
        ]
    pictures = returned(transcript, get(holder, "parts"))
    if isinstance(value, dict) and len(value) == 1 and get(value, *_RETURNED):
        value = get(value, *_RETURNED)
    if get(value, "type") == "web_fetch_result":
        return [it | {"source": value.get("url")} for it in returned(transcript, value["content"])]
    return returned(transcript, value) + pictures


def _attachment(transcript: Transcript, part: Fields) -> list[Fields]:
    if _is_picture(part):
        return [{"image": media_of(part).picture()}]
    kind, source = _kind(part), get(part, "source", "resource")
    if kind.endswith("search_result"):
        text = "\n".join(map(_text, listed(get(part, "content"))))
        return [{**describing(part), "text": text or None}]
    media, key = media_of(part), f"document {transcript.documents}"
    transcript.documents += 1
    named = {"title": media.name, "source": media.name}
    if get(source, "type") == "text" or get_text(source, "text") or get_text(part, "text"):
        found = [named | {"text": get_text(source, "data", "text") or get_text(part, "text")}]
    elif get(source, "type") == "content":
        blocks = listed(get(source, "content"))
        text = "\n".join(_text(block) for block in blocks if not _is_picture(block))
        pictures = [{"image": media_of(it).picture()} for it in blocks if _is_picture(it)]
        found = [named | it for it in ({"text": text}, *pictures) if any(it.values())]
    elif not (found := media.passages()):
        transcript.notices.append(notices.unread_part(media.mime_type or kind))
        found = [{"source": media.name or shorten(media.content or "", 200) or None}]
    return [it | {KEYS: [key, f"{key} page {it.get('page')}"]} for it in found]


def _parts(message: Any) -> list[Any]:
    content = get(message, "content", "parts", "blocks", "contents", "value", "refusal", "text")
    content = content or get_text(get(message, "audio"), "transcript")
    if isinstance(content, dict) and not _are_parts([content]):
        content = as_text(content)
    pictures = [{"type": "image", "image": it} for it in listed(get(message, "images"))]
    return listed(content) + pictures


def _kind(part: Any) -> str:
    if not isinstance(part, dict):
        return "text"
    if part.get("state") == "output-available":  # Vercel's AI SDK names such a part by its tool
        return "tool_result"
    kinds = (name for name in _UNTYPED if get(part, name) is not None)
    blank = "text" if part.get("text") == "" else "cache" if not any(part.values()) else "unknown"
    return get_text(part, "type", "block_type") or next(kinds, blank)


def _text(part: Any) -> str:
    if not isinstance(part, dict):
        return as_text(part)
    text = get(part, "text", "refusal", "content")
    return as_text(get(text, "value") or text or "")


def _is_picture(part: Any) -> bool:
    kind = _kind(part)
    if kind in _FILE:
        return media_of(part).mime_type.startswith("image") or get(part, "modality") == "image"
    return kind in _PICTURE


def _holds_media(part: Fields) -> bool:
    """A listing of files has parts' types too, and a `path` or a `url`, but is data."""
    content = get(part, "source", "resource", "data", "base64", "image", "image_url", "file_id")
    is_sourced = isinstance(content, str) and content == part.get("source")
    return bool(content or get(part, "block_type")) and not is_sourced and not get(part, "text")


def _is_item(item: Any) -> bool:
    """An entry of OpenAI's Responses that has no role."""
    kind = get_text(item, "type") or ""
    is_other = kind in ("message", "reasoning", "mcp_list_tools", "search_results")
    return is_other or kind.endswith(("_call", "_call_output"))


def _are_parts(value: Any) -> bool:
    """Whether these are typed parts of a message, and not data that a tool returned."""
    kinds = (*_TEXT, "search_result", "web_search_result", "json", "audio")
    return isinstance(value, list) and any(
        isinstance(part, dict)
        and (
            str(get(part, "type", "block_type")).endswith(_RESULT)
            or (get(part, "type", "block_type") in kinds and "page_content" not in part)
            or (_kind(part) in (*_PICTURE, *_FILE) and _holds_media(part))
            or (len(part) == 1 and isinstance(get(part, "json", "image", "inline_data"), dict))
            or (len(part) == 1 and isinstance(get(part, "json"), list))
        )
        for part in value
    )
