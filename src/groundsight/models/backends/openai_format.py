"""OpenAI's wire format for chat and embeddings, which most other servers speak too."""

from typing import Any

from groundsight.models.backends.base import Options
from groundsight.models.backends.remote import Message, ended
from groundsight.models.messages import Ending, Reply
from groundsight.models.pictures import Encoded
from groundsight.models.tokens import patches, text_tokens

_WHOLE = "stop stop_sequence eos eos_token end end_turn complete completed"
_ENDINGS: dict[str | None, Ending] = {
    **dict.fromkeys((None, *_WHOLE.split()), Ending.COMPLETE),
    **dict.fromkeys(("length", "max_tokens", "model_length"), Ending.CUT_OFF),
    **dict.fromkeys(("content_filter", "refusal"), Ending.REFUSED),
}
_MOST_TOKENS = 10**9
_OLLAMA_WINDOW = 4096
_OLLAMA_TOKENS_A_PICTURE = 768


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


def read_chat(body: Any, messages: list[Message]) -> Reply:
    choice = _member(body, "choices")[0]
    message, usage = choice["message"], body.get("usage") or {}
    text = message.get("content") or ""
    if not isinstance(text, str):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    refusal = message.get("refusal")
    read, written, total = (_count(usage, name) for name in ("prompt", "completion", "total"))
    is_ollama = body.get("system_fingerprint") == "fp_ollama"
    reply = Reply(
        str(refusal or text),
        Ending.COMPLETE,
        read,
        max(written, total - read),  # xAI counts reasoning in the total alone
        str(message.get("reasoning_content") or message.get("reasoning") or ""),
        no_content=message.get("content") is None and not refusal,
        window_full=is_ollama and read <= _OLLAMA_WINDOW < _tokens_for_ollama(messages),
    )
    reason = "error" if choice.get("error") else choice.get("finish_reason")
    return ended(reply, "refusal" if refusal else reason, _ENDINGS)


def read_embeddings(body: Any) -> tuple[list[list[float]], int]:
    rows = sorted(_member(body, "data"), key=lambda row: row.get("index", 0))
    tokens = _count(body.get("usage") or {}, "prompt")
    return [[float(value) for value in row["embedding"]] for row in rows], tokens


def _count(usage: Any, name: str) -> int:
    count = int(usage.get(f"{name}_tokens") or 0)
    if count > _MOST_TOKENS:
        raise ValueError(f"its {name}_tokens is no possible count")
    return max(count, 0)


def _tokens_for_ollama(messages: list[Message]) -> int:
    """0 without pictures. Ollama reckons 768 tokens for each, and a model may take more."""
    parts = [part for _, each in messages for part in each]
    sizes = [part.size for part in parts if isinstance(part, Encoded)]
    pictures = sum(max(_OLLAMA_TOKENS_A_PICTURE, patches(size, 28)) for size in sizes)
    return pictures and pictures + sum(text_tokens(it) for it in parts if isinstance(it, str))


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
