"""OpenAI's wire format for chat and embeddings, which most other servers speak too."""

from typing import Any

from groundsight.models.backends.base import Options
from groundsight.models.backends.remote import Message
from groundsight.models.messages import Ending, Reply
from groundsight.models.pictures import Encoded

_ENDINGS = {"length": Ending.CUT_OFF, "content_filter": Ending.REFUSED}


def chat_body(
    model: str, system: str | None, messages: list[Message], options: Options, **picture: str
) -> dict[str, Any]:
    """`picture` holds further fields for each `image_url`."""
    turns = [{"role": role, "content": _content(parts, picture)} for role, parts in messages]
    opening = [{"role": "system", "content": system}] if system else []
    body = {"model": model, "messages": opening + turns, **options}
    if schema := body.pop("schema", None):
        described = {"name": "reply", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": described}
    return body


def read_chat(body: Any) -> Reply:
    choice = _member(body, "choices")[0]
    message, usage = choice["message"], body.get("usage") or {}
    text = message.get("content") or ""
    if not isinstance(text, str):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    refusal = message.get("refusal")
    return Reply(
        str(refusal or text),
        Ending.REFUSED if refusal else _ENDINGS.get(choice.get("finish_reason"), Ending.COMPLETE),
        int(usage.get("prompt_tokens") or 0),
        int(usage.get("completion_tokens") or 0),
        str(message.get("reasoning_content") or message.get("reasoning") or ""),
        no_content=message.get("content") is None and not refusal,
    )


def read_embeddings(body: Any) -> tuple[list[list[float]], int]:
    rows = sorted(_member(body, "data"), key=lambda row: row.get("index", 0))
    tokens = int((body.get("usage") or {}).get("prompt_tokens") or 0)
    return [[float(value) for value in row["embedding"]] for row in rows], tokens


def _member(body: Any, name: str) -> Any:
    """Some gateways report errors with status 200."""
    if not body.get(name):
        raise ValueError(body.get("error") or f"it has no {name}")
    return body[name]


def _content(parts: list[str | Encoded], picture: dict[str, str]) -> Any:
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts):
        return "\n".join(texts)  # text-only servers accept nothing else
    return [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {
            "type": "image_url",
            "image_url": {"url": f"data:{part.media_type};base64,{part.base64}", **picture},
        }
        for part in parts
    ]
