"""Fills in the items of evidence that name a file, as `{"file": "deck.pptx", "page": 3}` does.

An item stays one item, whatever the file holds, so that ranks and citations keep their meaning.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from groundsight.core import pdf, picture_sources
from groundsight.core.bare_ids import bare_ids
from groundsight.core.errors import RecordError, shorten, unknown_name
from groundsight.core.limits import MAX_PICTURES_AN_ITEM
from groundsight.core.picture_sources import locate, split_page, unquoted
from groundsight.core.strict_json import Json
from groundsight.readers import notices
from groundsight.readers.document_files.reading import SUFFIXES, read_document
from groundsight.readers.document_files.sections import Section

_AS_TEXT = (".csv", ".tsv", ".json", ".jsonl", ".xml", ".yaml", ".yml", ".log", ".tex")


@dataclass
class EvidenceFiles:
    base: Path | None
    opened: set[Path]
    """Gains the documents that records name, so that no output takes the place of one."""
    notices: list[str] = field(default_factory=list)

    def filled(self, record: Json) -> Json:
        """`record` itself if it names no file. Raises `RecordError`."""
        items = [] if bare_ids(record.get("evidence")) else _listed(record.get("evidence"))
        self._note_pdfs([*items, *_listed(record.get("images") or record.get("image"))])
        if not any(map(_names_file, items)):
            return record
        read = []
        for at, item in enumerate(items):
            try:
                read.append(self._item(item) if _names_file(item) else item)
            except RecordError as error:
                # A ranking is scored by its ids, wherever its files are.
                if "answer" in record or "relevant" not in record or "id" not in item:
                    raise RecordError(f"field evidence[{at}]: {error}") from None
                read.append(item)
                self.notices.append(notices.UNREAD_FILE)
        return record | {"evidence": read}

    def _item(self, item: Json) -> Json:
        name, page = split_page(unquoted(os.fsdecode(item["file"]).strip()))
        page = _page(item.get("page", item.get("slide"))) or page
        path = locate(name, self.base, "file")
        self.opened.add(path)
        try:
            page, text, pictures = self._content(path, name, page, item.get("sheet"))
            if not text.strip() and not pictures:
                raise RecordError(f"holds no text or picture{f' on page {page}' if page else ''}")
            if len(pictures) > MAX_PICTURES_AN_ITEM:
                raise RecordError(
                    f"has over {MAX_PICTURES_AN_ITEM} pictures or PDF pages; name a `page`, or "
                    "find the parts that matter with `rag index` and `rag retrieve`"
                )
        except RecordError as error:
            raise RecordError(f"file {shorten(name, 200)!r} {error}") from None
        found = {
            "id": f"{name}#page={page}" if page else name,
            "text": text.strip(),
            "image": next(iter(pictures), None),
            "more_images": pictures[1:],
        }
        own = {key: it for key, it in item.items() if it not in (None, "")}
        return {key: it for key, it in found.items() if it} | own

    def _content(
        self, path: Path, name: str, page: int | None, sheet: Any
    ) -> tuple[int | None, str, list[Any]]:
        suffix = path.suffix.lower()
        if suffix in picture_sources.SUFFIXES:
            return page, "", [f"{name}#page={page}" if page else name]
        if suffix == ".pdf":
            pages = _pages(pdf.page_count(path), page)
            texts = (pdf.page_text(path, it) for it in pages[:MAX_PICTURES_AN_ITEM])
            return page, "\n\n".join(texts), [f"{name}#page={it}" for it in pages]
        if suffix not in (*SUFFIXES, *_AS_TEXT):
            raise RecordError(
                "is of a kind that is not read; save it as PDF, .docx, .pptx or .xlsx"
            )
        sections = read_document(path)
        if sheet is not None:
            page = _sheet_number(sections, str(sheet))
        if page and sections and sections[0].page is None:
            self.notices.append(notices.NO_FIXED_PAGES)
        elif page:
            sections = [sections[_pages(len(sections), page)[0] - 1]]
        else:
            self.notices += [notices.HIDDEN_SHEET for it in sections if it.is_hidden]
            sections = [it for it in sections if not it.is_hidden]
        self.notices += [notice for it in sections for notice in it.left_out]
        sources = dict.fromkeys(figure.source for it in sections for figure in it.figures)
        self.opened.update(it for it in sources if isinstance(it, Path))
        pictures = [str(it) if isinstance(it, Path) else it for it in sources]
        return page, "\n\n".join(filter(None, (it.text for it in sections))), pictures

    def _note_pdfs(self, items: list[Any]) -> None:
        """A report can be a PDF, and so can a picture."""
        for item in items:
            name = item.get("image") if isinstance(item, dict) else item
            if isinstance(name, str | Path) and ".pdf" in str(name)[-20:].lower():
                with suppress(RecordError):
                    self.opened.add(locate(split_page(str(name))[0], self.base))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _names_file(item: Any) -> bool:
    """Beside a `text` or an `image`, `file` only says where they came from."""
    if not isinstance(item, dict) or not item.get("file"):
        return False
    has_content = item.get("text") or item.get("image") or item.get("bytes")
    return isinstance(item["file"], str | os.PathLike) and not has_content


def _page(given: Any) -> int | None:
    if given is None or given == "":
        return None
    if not (text := str(given).removesuffix(".0")).isdecimal() or text[9:] or int(text) < 1:
        raise RecordError(f"`page` counts from 1, so it cannot be {shorten(repr(given), 20)}")
    return int(text)


def _pages(count: int, page: int | None) -> range:
    if page and page > count:
        raise RecordError(f"has no page {page}, only {count}")
    return range(page, page + 1) if page else range(1, count + 1)


def _sheet_number(sections: list[Section], name: str) -> int:
    numbers = {it.title: it.page for it in sections if it.page}
    if name not in numbers:
        raise RecordError(f"has an {unknown_name('sheet', name, numbers)}")
    return numbers[name]
