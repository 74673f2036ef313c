"""The part of a long list that one page shows."""

import math
from dataclasses import dataclass
from urllib.parse import urlencode

from flask import request

from groundsight.stats.intervals import Indices


@dataclass(frozen=True)
class Page:
    number: int
    last: int
    rows: Indices

    @classmethod
    def of(cls, rows: Indices, size: int) -> "Page":
        last = max(math.ceil(len(rows) / size), 1)
        number = min(max(request.args.get("page", 1, type=int), 1), last)
        return cls(number, last, rows[(number - 1) * size : number * size])


def link(**changed: str | int) -> str:
    """This page's address with other arguments, from its first page unless one is named."""
    kept = {name: value for name, value in request.args.items() if name != "page"}
    return f"?{urlencode(kept | changed)}"
