"""Pictures and files inside messages, in each provider's spelling."""

import base64
import io
import mimetypes
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from groundsight.core import pdf
from groundsight.core.errors import RecordError
from groundsight.core.picture_sources import decode_inline, is_inline, is_url
from groundsight.readers.logs.values import Fields, get, get_text

_HOLDERS = (
    *("image_url", "image", "source", "inline_data", "file_data", "file", "document", "resource"),
    *("data", "base64", "bytes", "blob", "url", "uri", "file_uri", "file_url", "path", "content"),
)
_BASE64 = re.compile(rb"[A-Za-z0-9+/]{32,}={0,2}")
_WITHHELD = {
    "@@@langfuseMedia": "Langfuse keeps this picture apart from the trace; export the trace after "
    "calling `resolve_media_references` on it",
    "__REDACTED__": "the tracer left this picture out; raise OPENINFERENCE_BASE64_IMAGE_MAX_LENGTH",
    "<base64-data-removed>": "Inspect left this picture out; run it with --log-images",
}


@dataclass(frozen=True)
class Media:
    content: str | None
    """A data URI, base64, a path or a URL. None if only a provider's id for it was logged."""
    mime_type: str
    name: str | None

    def picture(self) -> str:
        if self.content is None:
            raise RecordError(
                "a picture is logged only by its `file_id`, which cannot be read offline"
            )
        for opening, cause in _WITHHELD.items():
            if self.content.startswith(opening):
                raise RecordError(cause)
        return self.content

    def passages(self) -> list[Fields]:
        """A text file, or each page of a PDF; nothing if the log does not hold the file."""
        content, named = self.content, {"title": self.name, "source": self.name}
        if content is None or is_url(content) or ("." in content and not is_inline(content)):
            return []
        data = decode_inline(content)
        if pdf.is_pdf(data):
            return [named | page for page in _pages(data)]
        if self.mime_type.startswith("text/") or self.mime_type.endswith(("json", "xml")):
            return [named | {"text": data.decode(errors="replace")}]
        return []


def media_of(part: Any) -> Media:
    mime_type = name = None
    while isinstance(part, dict):
        mime_type = mime_type or get_text(part, "mime_type", "media_type", "document_mimetype")
        name = name or get_text(part, "title", "filename", "display_name", "name")
        part = get(part, *_HOLDERS)
    if isinstance(part, bytes):  # LlamaIndex keeps base64 as bytes
        part = part.decode() if _BASE64.fullmatch(part) else base64.b64encode(part).decode()
    content = None if part is None else str(part)
    if content and content.startswith("data:"):
        mime_type = content[5:100].partition(";")[0]
    elif content and len(content) < 2000:
        mime_type = mime_type or mimetypes.guess_type(content)[0]
    return Media(content, mime_type or mimetypes.guess_type(name or "")[0] or "", name)


@lru_cache(maxsize=4)
def _pages(data: bytes) -> list[Fields]:
    """Models are shown each page's text and its picture, so both are evidence."""
    pages = []
    for number in range(1, pdf.page_count(data) + 1):
        pdf.render_page(data, number).convert("RGB").save(file := io.BytesIO(), "JPEG", quality=85)
        picture = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
        pages.append({"page": number, "text": pdf.page_text(data, number), "image": picture})
    return pages
