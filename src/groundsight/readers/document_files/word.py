"""Word documents."""

from typing import IO

import mammoth

from groundsight.core.patterns import lazy_regex
from groundsight.readers import notices
from groundsight.readers.archives import open_archive
from groundsight.readers.document_files import drawings
from groundsight.readers.document_files.sections import Section
from groundsight.readers.document_files.web import read_html

_STYLES = "p[style-name='Title'] => h1:fresh"
_OTHER_PARTS = {
    lazy_regex(r"word/charts/chart\d*\.xml"): drawings.read_chart,
    lazy_regex(r"word/(?:diagrams/data|header|footer)\d*\.xml"): drawings.read_words,
}


def read_word(content: IO[bytes]) -> list[Section]:
    """Charts, diagrams, headers and footers follow the text, since mammoth passes them over."""
    archive = open_archive(content)
    converted = mammoth.convert_to_html(
        content, style_map=_STYLES, include_embedded_style_map=False, external_file_access=False
    )
    section, names = read_html(converted.value, None), archive.namelist()
    for pattern, read in _OTHER_PARTS.items():
        parts = (read(archive.read(name)) for name in sorted(names) if pattern.fullmatch(name))
        section.blocks += dict.fromkeys(parts)
    objects = sum(name.startswith("word/embeddings/oleObject") for name in names)
    section.left_out += [notices.EMBEDDED_OBJECT] * objects
    section.left_out += [notices.EQUATION for it in converted.messages if "oMath" in it.message]
    return [section]
