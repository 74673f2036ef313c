"""The logs of Inspect AI, and the results of promptfoo."""

from typing import Any

from groundsight.readers.layouts.base import Fields, Layout, dig, take
from groundsight.readers.logs.calls import QUESTIONS, failed, read_call, retrieved_in
from groundsight.readers.logs.messages import are_messages
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import as_text, get, get_text, listed, parsed

_ATTACHED = "attachment://"
_OF_INSPECTS_OWN = ("events", "events_data", "store", "model_usage", "role_usage", "timelines")


def _inspect(row: Fields) -> Transcript:
    attachments = parsed(take(row, "attachments"))
    asked, messages, output, target = (
        _attached(parsed(take(row, name)), attachments)
        for name in ("input", "messages", "output", "target")
    )
    for name in _OF_INSPECTS_OWN:
        row.pop(name, None)
    if problem := take(row, "error"):
        raise failed(problem)
    transcript = read_call({"input": messages or asked}, None)
    if transcript.last.answer is None:
        transcript = read_call({"input": messages or asked}, output)
    if not transcript.last.passages and (found := retrieved_in(parsed(row.get("metadata")))):
        transcript.last.retrieved(found)
    name, epoch, model = take(row, "id"), row.get("epoch"), get_text(output, "model")
    transcript.fields = {
        "id": name if str(epoch or 1) == "1" else f"{name} (epoch {epoch})",
        "references": listed(target) or None,
        "tags": {"model": model} if model else None,
    }
    return transcript


def _attached(value: Any, attachments: Any) -> Any:
    """Inspect stores each picture and long text once, and refers to it by a hash."""
    if isinstance(value, list):
        return [_attached(item, attachments) for item in value]
    if isinstance(value, dict):
        return {key: _attached(item, attachments) for key, item in value.items()}
    if isinstance(value, str) and value.startswith(_ATTACHED):
        return dig(attachments, value.removeprefix(_ATTACHED)) or value
    return value


def _promptfoo(row: Fields) -> Transcript:
    case, reply = parsed(take(row, "test_case")), parsed(take(row, "response"))
    variables = parsed(take(row, "vars")) or get(case, "vars")
    prompt, provider = parsed(take(row, "prompt")), parsed(take(row, "provider"))
    output = dig(reply, "output")
    # `error` also holds the reason of an assertion that failed, beside a good output.
    if output is None and (problem := get(reply, "error") or get(row, "error")):
        raise failed(problem)
    raw = parsed(get(prompt, "raw"))
    transcript = read_call(
        {"input": raw} if are_messages(raw) or isinstance(raw, str) else {}, None
    )
    exchange = transcript.last
    exchange.question = get_text(variables, *QUESTIONS) or exchange.question
    given = (retrieved_in(it) for it in (output, get(reply, "metadata"), variables))
    if (found := next((it for it in given if it is not None), None)) is not None:
        exchange.passages = found
        exchange.searched = True
    if not exchange.pictures:
        exchange.pictures = listed(get(variables, "image", "images", "image_url"))
    output = get_text(output, "answer", "response", "text") or output
    exchange.answer = None if output is None else as_text(output)
    model = get_text(provider, "label", "id")
    transcript.fields = {
        "references": listed(get(variables, "reference", "ground_truth", "expected")) or None,
        "tags": {"model": model, "prompt": get_text(prompt, "label")} if model else None,
    }
    return transcript


INSPECT = Layout(
    "Inspect AI",
    ("epoch input target", "epoch messages output"),
    "attachments error",
    lambda _: _inspect,
)
PROMPTFOO = Layout(
    "promptfoo",
    ("vars response", "vars prompt provider", "test_case response"),
    "",
    lambda _: _promptfoo,
)
