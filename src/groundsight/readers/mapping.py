"""`--map`: reads a record's fields from the columns and paths that the user names."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from groundsight.core.errors import InputError, shorten, unknown_name
from groundsight.readers.columns import FIELDS, spelling
from groundsight.readers.logs.values import Fields, parsed

_EACH = "*"


class Paths:
    def __init__(
        self, mapping: Mapping[str, str], rows: Callable[[], Iterator[Fields]], file: str
    ) -> None:
        """Reads on until each path has matched a row, and refuses one that matches none."""
        self.wanted = {_target(field): path for field, path in mapping.items()}
        unmatched, columns = set(self.wanted.values()), dict[str, None]()
        for row in rows() if unmatched else ():
            columns |= dict.fromkeys(map(str, list(row)[: 1000 - len(columns)]))
            unmatched = {it for it in unmatched if not _column(row, it) and _find(row, it) is None}
            if not unmatched:
                break
        for path in sorted(unmatched):
            first = _steps(path)[0]
            if first == path or not _column(columns, first):
                raise InputError(f"--map: {file}: {unknown_name('column', path, columns)}")
            raise InputError(
                f"--map: {file}: no row has anything at {shorten(path)!r}; a path has a name or a "
                "position from 0 at each step, or * for every item of a list"
            )

    def read(self, row: Fields) -> tuple[Fields, set[str]]:
        """The mapped fields, and the columns that they use up."""
        used = {column for path in self.wanted.values() if (column := _column(row, path))}
        return {field: _find(row, path) for field, path in self.wanted.items()}, used


def _target(field: str) -> str:
    name = field if field.startswith("tags.") else spelling(field)
    if name not in FIELDS and not name.startswith("tags."):
        raise InputError(f"--map: {unknown_name('field', field, FIELDS)}")
    return "images" if name == "image" else name


def _column(row: Mapping[str, Any], name: str) -> str | None:
    if name in row:
        return name
    return next((it for it in row if spelling(str(it)) == spelling(name)), None)


def _steps(path: str) -> list[str]:
    return re.sub(r"\[(\*|-?\d*)\]", lambda found: f".{found[1] or _EACH}", path).split(".")


def _find(row: Fields, path: str) -> Any:
    return row[column] if (column := _column(row, path)) else _follow(row, _steps(path))


def _follow(value: Any, steps: list[str]) -> Any:
    if not steps:
        return value
    value, (step, *rest) = parsed(value), steps
    if isinstance(value, dict) and step != _EACH:
        # A name may itself hold dots.
        names = ((_column(value, ".".join(steps[:n])), n) for n in range(len(steps), 0, -1))
        return next((_follow(value[name], steps[n:]) for name, n in names if name), None)
    if step == _EACH and isinstance(value, list | dict):
        found = [_follow(it, rest) for it in (value.values() if isinstance(value, dict) else value)]
        if found and all(it is None for it in found):
            return None
        lists = (it if isinstance(it, list) else [it] for it in found if it is not None)
        return [item for items in lists for item in items]
    if isinstance(value, list) and re.fullmatch(r"-?\d{1,9}", step):
        return _follow(value[int(step)], rest) if -len(value) <= int(step) < len(value) else None
    return None
