"""Which evidence a file name, a page number or a web address stands for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Evidence

PAGES = lazy_regex(
    r"(?:\b(?:pp?|pg)\.? ?|\b(?:pages?|slides?)[ =:]{1,2})"
    r"(?P<pages>\d{1,5}\b(?:(?: ?[-–,&] ?| and )\d{1,5}\b)*)",
    re.I,
)
FILE_END = r"\.(?:pdf|docx?|pptx?|xlsx?|csv|txt|md|html?|json|png|jpe?g)"
FILE = lazy_regex(rf"[^,;()]*{FILE_END}", re.I)
_PAGE_IN_ID = lazy_regex(
    r"(?P<file>.*?)(?:^|[#_:/ -])(?:page|slide|p)[=_ -]?(?P<page>\d{1,5})(?:\.\w+|&\w+=\d+)?",
    re.I,
)
_MOST_PAGES = 100


@dataclass(frozen=True, slots=True)
class _Location:
    names: frozenset[str]
    page: int | None

    @classmethod
    def of(cls, item: Evidence) -> Self:
        extra = item.model_extra or {}
        paged = _PAGE_IN_ID.fullmatch(item.id)
        names = [paged["file"] if paged else None if item.id.isdecimal() else item.id, item.title]
        names += [extra.get(key) for key in ("source", "file", "url")]
        page = paged["page"] if paged else str(extra.get("page"))
        forms = {form for name in names if isinstance(name, str) for form in _forms(name)}
        return cls(frozenset(forms - {""}), int(page) if page.isdecimal() else None)


class Locations:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self._evidence = evidence

    def find(self, name: str, pages: Sequence[int] = ()) -> list[int]:
        """The evidence from that file or address, on those pages. Either may be left empty."""
        wanted = _normal(name)
        files = [(at, it) for at, it in enumerate(self._all) if not name or wanted in it.names]
        on_page = [at for at, it in files if it.page in pages]
        return on_page or [at for at, it in files if name and (it.page is None or not pages)]

    @property
    def knows_pages(self) -> bool:
        return any(it.page is not None for it in self._all)

    @property
    def knows_files(self) -> bool:
        return any("." in name for it in self._all for name in it.names)

    @cached_property
    def _all(self) -> list[_Location]:
        return [_Location.of(item) for item in self._evidence]


def page_numbers(written: str) -> list[int]:
    """3, 4, 5 and 9 for "3-5, 9"."""
    ranges = re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", written)
    return [n for a, b in ranges for n in range(int(a), int(b or a) + 1)[:_MOST_PAGES]]


def _normal(name: str) -> str:
    name = re.sub(r"^https?://(?:www\.)?|[?&]utm_\w+=[^&]*|#.*", "", name.strip(" *_`\"'“”<>"))
    return name.rstrip("/").casefold()


def _forms(name: str) -> set[str]:
    whole = _normal(name)
    if name.startswith("http"):
        return {whole, whole.partition("/")[0]}
    file = whole.rpartition("/")[2]
    return {whole, file, file.rpartition(".")[0]}
