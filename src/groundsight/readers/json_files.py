"""Reads JSON Lines and JSON. The content decides which a file is, since names often mislead."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from groundsight.core.errors import InputError, shorten
from groundsight.core.limits import MAX_DOCUMENT_BYTES, MAX_NESTING, MEGABYTE
from groundsight.core.patterns import lazy_regex
from groundsight.core.strict_json import valid_unicode
from groundsight.readers.files import InputFile, is_undecoded
from groundsight.readers.frames import saved_frame_rows
from groundsight.readers.source import TOO_DEEP, RawRows, Row, too_deep

# pandas writes a missing value as NaN.
_decoder = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_GAP = lazy_regex(r"\s*")
_WRAPPERS = (
    *("records", "data", "rows", "items", "samples"),
    *("examples", "predictions", "testCases", "logs"),  # LlamaIndex, DeepEval, lmms-eval
    *("conversationalTestCases", "testRunData", "evalId", "runs", "traces", "spans"),
)
_OPENS_A_FRAME = lazy_regex(r'\{"[^"]*":\s*\{"0":|\{"0":\s*\{')
_NOT_UTF8 = "is not valid UTF-8; save the file as UTF-8 or pass --encoding"
_NOT_RECORDS = ("#", "//", "```")
_SNIFFED = 4 * MEGABYTE


def read_json(file: InputFile) -> RawRows:
    if _has_a_record_a_line(file):
        return RawRows("JSON Lines", partial(_line_rows, file))
    return RawRows("JSON", partial(_document_rows, file))


def _has_a_record_a_line(file: InputFile) -> bool:
    with file.text() as text:
        head = text.read(_SNIFFED)
    lines = list(islice((line for line in head.split("\n") if line.strip()), 20))
    first = lines[0].strip("\ufeff \t") if lines else ""
    if not first.startswith(("[", "{")):
        return True
    if first in ("[", "{"):
        return False
    if len(lines) == 1:
        is_wrapper = re.search(rf'"(?:{"|".join(_WRAPPERS)}|relevant_docs)"\s*:', first)
        if len(head) == _SNIFFED:
            return not first.startswith("[") and not is_wrapper and not _OPENS_A_FRAME.match(first)
        return not first.startswith("[") and _wrapped(_parse_line("", first).data) is None
    whole = [line.startswith("{") and not _parse_line("", line).error for line in lines]
    if first.startswith("["):
        return any(whole) and not _parse_line("", first).error
    return any(whole) or len(head) == _SNIFFED


def _line_rows(file: InputFile) -> Iterator[Row]:
    for number, line in enumerate(file.lines(), 1):
        # Joined files have a byte order mark in the middle.
        if (line := line.strip("\ufeff \t\n\x1a")) and not line.startswith(_NOT_RECORDS):
            yield _parse_line(f"{file.name}, line {number}", line.removesuffix(","))


def _parse_line(place: str, line: str) -> Row:
    if is_undecoded(line):
        return Row(place, valid_unicode(line), _NOT_UTF8, len(line))
    try:
        data = _decoder.decode(line)
    except (ValueError, RecursionError) as error:
        return Row(place, line, _not_json(error), len(line))
    if line.count("[") + line.count("{") > MAX_NESTING and too_deep(data):
        return Row(place, line, TOO_DEEP, len(line))
    return Row(place, data, size=len(line), plain=True)


def _document_rows(file: InputFile) -> Iterator[Row]:
    text = _whole_text(file)
    line, counted = 1, 0
    try:
        for start, end, value in _values(text):
            line, counted = line + text.count("\n", counted, start), start
            if is_undecoded(text[start:end]):
                yield Row(f"{file.name}, line {line}", None, _NOT_UTF8)
            elif (rows := _wrapped(value)) is not None:
                for number, item in enumerate(rows, 1):
                    yield Row(
                        f"{file.name}, record {number}", item, size=(end - start) // len(rows)
                    )
            else:
                yield Row(f"{file.name}, line {line}", value, size=end - start)
    except (ValueError, RecursionError) as error:
        place = f"{file.name}, line {getattr(error, 'lineno', line)}"
        raise InputError(f"{place}: {_not_json(error)}") from None


def _whole_text(file: InputFile) -> str:
    with file.binary() as content:  # measured first, so that the refusal costs no memory
        size = 0
        while size <= MAX_DOCUMENT_BYTES and (chunk := content.read(MEGABYTE)):
            size += len(chunk)
    if size > MAX_DOCUMENT_BYTES:
        raise InputError(
            f"{file.name} is over the limit of {MAX_DOCUMENT_BYTES // MEGABYTE:,} MB for one JSON "
            "document; JSON Lines may be of any size"
        )
    with file.text() as text:
        return text.read()


def _values(text: str) -> Iterator[tuple[int, int, Any]]:
    """The items of a top-level list, or top-level values one after another, with their spans."""
    at = _skip(text, 0)
    in_list = text.startswith("[", at)
    at = _skip(text, at + in_list)
    while not (text.startswith("]", at) if in_list else at == len(text)):
        value, end = _decoder.raw_decode(text, at)
        yield at, end, value
        at = _skip(text, end)
        if text.startswith(",", at):
            at = _skip(text, at + 1)
        elif in_list and not text.startswith("]", at):
            raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
    if in_list and (at := _skip(text, at + 1)) < len(text):
        raise json.JSONDecodeError("Extra data", text, at)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _wrapped(value: Any) -> list[Any] | None:
    """The rows of `{"records": [...]}` and its like."""
    if isinstance(value, dict) and (rows := saved_frame_rows(value)):
        return rows
    if not isinstance(value, dict) or "answer" in value or "evidence" in value:
        return None
    queries, relevant = value.get("queries"), value.get("relevant_docs")
    if isinstance(queries, dict) and isinstance(relevant, dict):  # LlamaIndex's retrieval sets
        return [
            {"id": name, "query": query, "expected_ids": relevant.get(name)}
            for name, query in queries.items()
        ]
    run = value.get("testRunData", value)
    if isinstance(run, dict) and isinstance(
        conversations := run.get("conversationalTestCases", []), list
    ):
        cases = run.get("testCases")
        if conversations or isinstance(cases, list):  # DeepEval
            return (cases if isinstance(cases, list) else []) + conversations
    results = value.get("results")
    if isinstance(results, dict) and isinstance(results.get("results"), list):  # promptfoo
        return list(results["results"])
    lists = (value.get(key) for key in _WRAPPERS)
    return next((rows for rows in lists if isinstance(rows, list)), None)


def _not_json(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return f"not valid JSON: {shorten(str(error))}"
