"""Reads JSON Lines and JSON. The content decides which a file is, since names often mislead."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, shorten
from groundsight.core.limits import MAX_LINE_BYTES
from groundsight.core.strict_json import valid_unicode
from groundsight.readers.source import Row
from groundsight.readers.text_files import is_undecoded, numbered_lines, open_text

# pandas writes a missing value as NaN.
_decoder = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_GAP = re.compile(r"\s*")
_WRAPPERS = ("records", "data", "rows", "items", "examples", "samples")
_NOT_UTF8 = "is not valid UTF-8; save the file as UTF-8"


def json_rows(path: Path) -> Iterator[Row]:
    return _line_rows(path) if _has_a_record_a_line(path) else _document_rows(path)


def _has_a_record_a_line(path: Path) -> bool:
    with open_text(path) as file:
        lines = [line or "" for _, line in islice(numbered_lines(file), 20)]
    if not lines:
        return True
    first = lines[0].strip("\ufeff \t\n")
    if len(lines) == 1:
        return not first.startswith("[") and _wrapped(_parse_line("", first).data) is None
    if first in ("[", "{"):
        return False
    whole = [line.startswith("{") and not _parse_line("", line).error for line in lines]
    return any(whole[:-1] if first.startswith("[{") else whole) or not first.startswith(("[", "{"))


def _line_rows(path: Path) -> Iterator[Row]:
    with open_text(path) as file:
        for number, line in numbered_lines(file):
            place = f"{path}, line {number}"
            if line is None:
                yield Row(place, None, f"is over the limit of {MAX_LINE_BYTES // 2**20} MB")
            else:
                yield _parse_line(place, line)


def _parse_line(place: str, line: str) -> Row:
    line = line.strip("\ufeff \t\n")  # joined files have a byte order mark in the middle
    if is_undecoded(line):
        return Row(place, valid_unicode(line), _NOT_UTF8, len(line))
    try:
        return Row(place, _decoder.decode(line), size=len(line))
    except (ValueError, RecursionError) as error:
        return Row(place, line, _not_json(error), len(line))


def _document_rows(path: Path) -> Iterator[Row]:
    with open_text(path) as file:
        text = file.read()
    line, counted = 1, 0
    try:
        for start, end, value in _values(text):
            line, counted = line + text.count("\n", counted, start), start
            if (rows := _wrapped(value)) is not None and not is_undecoded(text):
                for number, item in enumerate(rows, 1):
                    yield Row(f"{path}, record {number}", item, size=(end - start) // len(rows))
            else:
                error = _NOT_UTF8 if is_undecoded(text[start:end]) else None
                yield Row(f"{path}, line {line}", value, error, end - start)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}, line {getattr(error, 'lineno', line)}: {_not_json(error)}"
        ) from None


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
    """The list in `{"records": [...]}` and its like."""
    if not isinstance(value, dict) or "answer" in value or "evidence" in value:
        return None
    lists = (value.get(key) for key in _WRAPPERS)
    return next((rows for rows in lists if isinstance(rows, list)), None)


def _not_json(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "is nested too deeply"
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return f"not valid JSON: {shorten(str(error))}"
