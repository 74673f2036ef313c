"""Writes the requests that the steps send, with everything that users wrote fenced as data."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from string import Template

from groundsight.core.check import Piece
from groundsight.core.errors import Failure
from groundsight.core.record import Record
from groundsight.judges.chat.prompting import fenced
from groundsight.models import Ending, Reply, Request
from groundsight.models.messages import Part

_TEXT = {"type": "string"}


def queries_request(record: Record, count: int) -> Request:
    wanted = "one query" if count == 1 else f"{count} queries"
    task = Template(_prompt("queries")).substitute(count=wanted)
    return _request([task, *_question(record)], expected_tokens=20 * count)


def answer_request(record: Record, shown: Sequence[Piece] | None, *, reasons: bool) -> Request:
    """`shown` are numbered from 1; None asks for an answer without documents."""
    parts: list[Part] = [_prompt("unaided" if shown is None else "answer")]
    if reasons:
        steps = "choose the documents that bear on the question, and note what each of them says"
        steps = "work out what is asked and what you know of it" if shown is None else steps
        parts.append(Template(_prompt("reasoning")).substitute(steps=steps))
    for number, piece in enumerate(shown or (), 1):
        parts += [f"Document [{number}]:", *_document(piece)]
    if shown is not None and not shown:
        parts.append("No documents were found.")
    return _request([*parts, *_question(record)], expected_tokens=600 if reasons else 300)


def extraction_request(piece: Piece) -> Request:
    """It does not show the question, so one reply serves every question that meets the document."""
    return _request([_prompt("extraction"), *_document(piece)], expected_tokens=200)


def facts_request(question: str, answer: str) -> Request:
    schema = _object(facts={"type": "array", "items": _object(fact=_TEXT)})
    parts = [_prompt("facts"), fenced("question", question), fenced("answer", answer)]
    return _request(parts, schema=schema, expected_tokens=200)


def question_request(piece: Piece) -> Request:
    schema = _object(question=_TEXT, answer=_TEXT)
    return _request([_prompt("question"), *_document(piece)], schema=schema, expected_tokens=120)


def why_unusable(reply: Reply | Failure) -> str | None:
    """A reply that was cut off, or that declines in words, is still what the model had to say."""
    if isinstance(reply, Failure):
        return reply.message
    if reply.prompt_cut or not reply.text:
        return reply.problem or "the reply was empty"
    return None


def lines_of(reply: Reply) -> list[str]:
    """The items of a list, without their numbers, labels and quotes, or a line that leads in."""
    lines = reply.text.splitlines()
    if reply.ending is Ending.CUT_OFF and lines[1:]:
        lines.pop()
    opening = re.compile(r"^\s*(?:[-*•]\s+|\d{1,3}[.)]\s+)?(?:\**query ?\d*\**:\**)?", re.I)
    bare = [opening.sub("", line).strip() for line in lines if not line.startswith("```")]
    items = [part for line in bare for part in re.split(r'(?<="), *(?=")', line.strip("[]"))]
    plain = [item.rstrip(",").strip('"“”`* ') for item in items]
    return list(dict.fromkeys(item for item in plain if item and not item.endswith(":")))


@cache
def _prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _question(record: Record) -> list[Part]:
    pictures: list[Part] = ["The question comes with:", *record.images] if record.images else []
    return [*pictures, fenced("question", record.question or "")]


def _document(piece: Piece) -> list[Part]:
    parts = (
        piece.title and fenced("title", piece.title),
        piece.picture,
        *piece.more_pictures,
        piece.text and fenced("source", piece.text),
    )
    return [part for part in parts if part]


def _request(
    parts: Iterable[Part], schema: dict[str, object] | None = None, expected_tokens: int = 100
) -> Request:
    joined: list[Part] = []
    for is_text, run in groupby(parts, key=lambda part: isinstance(part, str)):
        own = list(run)
        joined += ["\n\n".join(map(str, own)) + "\n"] if is_text else own
    return Request(joined, schema=schema, expected_tokens=expected_tokens)


def _object(**properties: object) -> dict[str, object]:
    strict = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **strict}
