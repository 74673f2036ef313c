"""HTML and Markdown."""

import re
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdownify import MarkdownConverter

from groundsight.core.errors import RecordError
from groundsight.core.merged_cells import grid_of
from groundsight.core.patterns import lazy_regex
from groundsight.core.picture_sources import decode_inline, is_url, locate
from groundsight.readers import notices
from groundsight.readers.document_files.sections import Section, markdown_table

_UNSEEN = "head, script, style, template, nav, [hidden]"
_HIDING_STYLE = lazy_regex(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_DATA_URI = lazy_regex(r"data:image/[\w.+-]+;base64,[\w+/=]+")
_OPTIONS: dict[str, Any] = {
    "heading_style": "atx",
    "bullets": "-",
    "escape_asterisks": False,
    "escape_underscores": False,
    "strip": ["a", "b", "strong", "i", "em"],
}


class _Converter(MarkdownConverter):
    def convert_table(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """The library's own tables lose their columns under a cell that spans rows."""
        for element in el.find_all(["br", "p", "div", "li"]):
            element.insert_after(" ")
        caption = " ".join(el.caption.get_text().split()) if el.caption else ""
        table = markdown_table(grid_of(_rows(el), lambda cell: cell.get_text()))
        return f"\n\n{caption}\n\n{table}\n\n" if caption else f"\n\n{table}\n\n"


def read_html(markup: str | bytes, folder: Path | None) -> Section:
    """Linked pictures are looked for from `folder`."""
    section, page = Section(), _parsed(markup)
    for element in (*page.select(_UNSEEN), *page.find_all(style=_HIDING_STYLE)):
        element.extract()
    _take_pictures(page, folder, section)
    section.left_out += [notices.UNREAD_PICTURE] * len(page.select("svg:has(text), canvas"))
    section.left_out += [notices.EMBEDDED_OBJECT] * len(page.select("iframe, embed, video"))
    for raised in page.find_all("sup"):  # or "5" with the footnote 1 would read as 51
        raised.insert(0, " " if raised.get_text().startswith(("[", "(")) else "^")
    for table in reversed(page.find_all("table")):  # the innermost first
        _unwrap_layout(table)
    section.blocks.append(_Converter(**_OPTIONS).convert_soup(page).strip())
    return section


def read_markdown(text: str, folder: Path) -> Section:
    """The text stays as it was written, but for the data of pictures that stand in it."""
    section = Section(blocks=[_DATA_URI.sub("", text)])
    if "![" in text or "<img" in text:
        _take_pictures(_parsed(MarkdownIt().render(text)), folder, section)
    return section


def _parsed(markup: str | bytes) -> Any:
    with warnings.catch_warnings(action="ignore"):  # of XHTML, and of text that looks like a name
        return BeautifulSoup(markup, "lxml", huge_tree=True)


def _take_pictures(page: Any, folder: Path | None, section: Section) -> None:
    for element in page.find_all("img"):
        address, caption = element.get("src", "").strip(), element.get("alt", "")
        try:
            if is_url(address) or address.startswith("//"):
                section.left_out.append(notices.WEB_PICTURE)
            elif address.startswith("data:"):
                section.add_picture(decode_inline(address), caption)
            elif folder:
                name = unquote(re.split(r"[?#]", address)[0])
                section.add_picture(locate(str(folder / name), None), caption)
            else:
                section.left_out.append(notices.UNREAD_PICTURE)
        except RecordError:
            section.left_out.append(notices.UNREAD_PICTURE)
        element.replace_with(f" (Picture: {caption}) " if caption.strip() else " ")


def _rows(table: Any) -> list[list[Any]]:
    return [row.find_all(["td", "th"], recursive=False) for row in table.find_all("tr")]


def _unwrap_layout(table: Any) -> None:
    """A table that only lays the page out becomes its cells' contents, one under another."""
    rows = _rows(table)
    is_layout = table.get("role") == "presentation" or table.find("table")
    if is_layout or len(rows) < 2 or max(map(len, rows)) < 2:
        parts = table.find_all(["tr", "td", "th", "caption"])
        for element in [table, *(it for it in parts if it.find_parent("table") is table)]:
            element.name = "div"
