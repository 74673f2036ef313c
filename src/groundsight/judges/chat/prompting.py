"""Writes checks into requests, with everything that users wrote fenced as data."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from groundsight.core.check import Check, Kind, Piece, Status
from groundsight.judges.chat.grounds import BoxOrder
from groundsight.models.messages import Part, Request

_TOKENS_A_VERDICT = 70
_ALL = (Status.SUPPORTED, Status.PARTIAL, Status.UNSUPPORTED, Status.CONTRADICTED)
_YES_OR_NO = (Status.SUPPORTED, Status.UNSUPPORTED)
_OFFERED = {
    Kind.CONTEXT: _YES_OR_NO,
    Kind.CRITERION: _YES_OR_NO,
    Kind.RELEVANCE: _ALL[:3],
    Kind.CONTRADICTION: (Status.SUPPORTED, Status.CONTRADICTED),
}
# Whatever could open a tag or a chat template's control token. "p < 0.05" stays as it is.
_TAG_OPENING = re.compile(
    r"<(?=[^\s\d=]|\s+(?:/|(?:source|title|question|lead_in|claim|sentence)\b))", re.IGNORECASE
)


@cache
def prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def fenced(tag: str, data: str, number: int | None = None) -> str:
    attribute = "" if number is None else f' id="{number}"'
    return f"<{tag}{attribute}>{_escaped(data)}</{tag}>"


def unfenced(text: str) -> str:
    return text.replace("&lt;", "<")


def list_schema(name: str, ids: list[int], **fields: Any) -> dict[str, Any]:
    """A list of flat objects, in the subset of JSON Schema that every provider enforces."""
    item = _object({"id": {"type": "integer", "enum": ids}, **fields})
    return _object({name: {"type": "array", "items": item}})


def verdict_request(
    checks: Mapping[int, Check], box_order: BoxOrder, *, again: bool, spans: bool = True
) -> Request:
    """`checks` are by id, and differ only in their claims."""
    shared = next(iter(checks.values()))
    offered = [status.value for status in _OFFERED.get(shared.kind, _ALL)]
    system = Template(prompt("judge")).substitute(
        task=prompt(shared.kind),
        verdicts=", ".join(f'"{word}"' for word in offered),
        box_order=", ".join(box_order),
    )
    parts = [part for at, piece in enumerate(shared.evidence, 1) for part in _source(at, piece)]
    if shared.dialogue:
        parts.append(fenced("question", shared.dialogue))
    for number, check in checks.items():
        if check.lead_in:
            parts.append(fenced("lead_in", check.lead_in, number))
        parts.append(fenced("claim", check.claim, number))
    if any(check.lead_in for check in checks.values()):
        system += f"\n\n{prompt('lead_in')}"
    if again:
        parts.append(prompt("again"))
    asks_spans = spans and shared.kind is Kind.SUPPORT
    if asks_spans:
        system += f"\n{prompt('spans')}"
    schema = list_schema(
        "verdicts",
        list(checks),
        reason={"type": "string"},  # before the verdict, so that the verdict follows from it
        verdict={"type": "string", "enum": offered},
        source={"type": "integer"},
        quote={"type": "string"},
        box={"type": "array", "items": {"type": "integer"}},
        **({"spans": {"type": "array", "items": {"type": "string"}}} if asks_spans else {}),
    )
    expected = _TOKENS_A_VERDICT * len(checks)
    return Request(_joined(parts), system, schema=schema, expected_tokens=expected)


def wording(kind: Kind, box_order: BoxOrder) -> str:
    """A hash of all that a request adds to its checks: prompts, layout and schema.

    Asking for spans is left out. It comes after the verdict, and so verdicts that were paid for
    without it still stand.
    """
    specimen = Check("claim", (Piece("id", "passage", title="title"),), "question", kind)
    return verdict_request({1: specimen}, box_order, again=True, spans=False).key


def _source(number: int, piece: Piece) -> Iterator[Part]:
    yield f'<source number="{number}">'
    if piece.title:
        yield fenced("title", piece.title)
    if piece.picture:
        yield piece.picture
    if piece.text:
        yield _escaped(piece.text)
    yield "</source>"


def _escaped(data: str) -> str:
    return _TAG_OPENING.sub("&lt;", data)


def _joined(parts: list[Part]) -> list[Part]:
    joined: list[Part] = []
    for part in parts:
        if joined and isinstance(part, str) and isinstance(last := joined[-1], str):
            joined[-1] = f"{last}\n{part}"
        else:
            joined.append(part)
    return joined


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
