"""Logs of OpenAI's Chat Completions and Responses APIs, with or without the reply beside them."""

from collections.abc import Mapping
from typing import Any

from groundsight.core.errors import RecordError, shorten
from groundsight.readers.cells import as_list, unpack
from groundsight.readers.layouts.base import Fields, Layout, dig, take


def _adapt(row: Fields) -> Fields:
    request = unpack(take(row, "request", "body")) or {
        "messages": take(row, "messages"),
        "input": take(row, "input"),
    }
    reply = unpack(take(row, "response", "completion")) or {
        "choices": as_list(take(row, "choices")),
        "output": unpack(take(row, "output")),
    }
    reply = dig(reply, "body") or reply
    if problem := take(row, "error") or dig(reply, "error"):
        raise RecordError(
            f"the logged call failed: {shorten(str(dig(problem, 'message') or problem))}"
        )
    turns = _turns(dig(request, "messages") or dig(request, "input"))
    answer = _answer(reply)
    if answer is None and turns and turns[-1].get("role") == "assistant":
        answer = _text(turns.pop())
    asked = [turn for turn in turns if turn.get("role") == "user"]
    found = [turn for turn in turns if turn.get("role") == "tool" or "output" in turn]
    model = dig(reply, "model") or dig(request, "model") or row.get("model")
    return {
        "id": take(row, "custom_id", "id"),
        "question": next(filter(None, map(_text, reversed(asked))), None),
        "images": [picture for turn in asked for picture in _pictures(turn)] or None,
        "answer": answer,
        "evidence": [{"text": _text(turn)} for turn in found] or None,
        "tags": {"model": model} if isinstance(model, str) and model else None,
    }


def _turns(value: Any) -> list[Mapping[str, Any]]:
    turns = [
        {"role": "user", "content": it} if isinstance(it, str) else it for it in as_list(value)
    ]
    if not all(isinstance(turn, Mapping) for turn in turns):
        raise RecordError("field messages: each message must be an object")
    return turns


def _answer(reply: Any) -> str | None:
    if isinstance(reply, str):
        return reply
    if isinstance(message := dig(reply, "choices", 0, "message"), Mapping):
        return _text(message)
    if isinstance(output := dig(reply, "output"), str):
        return output
    messages = [item for item in _turns(output) if item.get("type", "message") == "message"]
    return "\n".join(map(_text, messages)) if messages else None


def _parts(turn: Mapping[str, Any]) -> list[Any]:
    content = turn.get("content") or turn.get("refusal") or turn.get("output") or []
    return content if isinstance(content, list) else [content]


def _text(turn: Mapping[str, Any]) -> str:
    texts = (
        it if isinstance(it, str) else dig(it, "text") or dig(it, "refusal") for it in _parts(turn)
    )
    return "\n".join(text for text in texts if isinstance(text, str))


def _pictures(turn: Mapping[str, Any]) -> list[Any]:
    parts = [part for part in _parts(turn) if dig(part, "type") in ("image_url", "input_image")]
    if any(not part.get("image_url") for part in parts):
        raise RecordError("a picture is logged only by its `file_id`, which cannot be read offline")
    return [dig(part, "image_url", "url") or part["image_url"] for part in parts]


OPENAI = Layout(
    "OpenAI chat log",
    ("messages", "request response", "custom_id body", "custom_id response", "input output"),
    "choices completion error",
    lambda _: _adapt,
)
