"""Column names: the ones that mean something, however they are spelled."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Record

FIELDS = (*Record.model_fields, "image")
NUMBERED = lazy_regex(r"(image|evidence|reference|fact)s?[_.]?#?\(?([0-9]{1,4})\)?")
"""Spreadsheets hold a list as `image 1`, `image 2`, …"""


@lru_cache(maxsize=4096)
def spelling(column: str) -> str:
    """`Actual Output`, `actualOutput` and `actual-output` are all `actual_output`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.strip("\ufeff\u200b")).lower()
    return "_".join(re.split(r"[\s-]+", words.strip()))


def is_known(column: str, also: Iterable[str] = ()) -> bool:
    name = spelling(column)
    if name in _known() or NUMBERED.fullmatch(name) or name.startswith("tags."):
        return True
    return name in map(spelling, also)


@cache
def _known() -> frozenset[str]:
    from groundsight.readers.layouts import LAYOUTS

    return frozenset(FIELDS).union(*(layout.columns for layout in LAYOUTS))
