"""Turns any text into ReportLab's paragraph markup, each character in a font that has it."""

import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from groundsight.core.printable import printable

REGULAR, BOLD = "Helvetica", "Helvetica-Bold"
_FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "C:/Windows/Fonts",
)
_WIDE_FONTS = ("DejaVuSans.ttf", "Arial Unicode.ttf", "arial.ttf", "NotoSans-Regular.ttf")
# Every PDF reader knows these by name, so they need no font file. Each covers its encoding.
_EAST_ASIAN = {"gbk": "STSong-Light", "shift_jis": "HeiseiKakuGo-W5", "euc_kr": "HYGothic-Medium"}


def markup(text: str) -> str:
    """A character that no font has is written as its code point, so that none is lost."""
    text = printable(unicodedata.normalize("NFC", text).replace("\r", "").replace("\t", " "))
    parts = []
    for font, characters in groupby(text, _font_for):
        if font is None:
            parts.append("".join(f"[U+{ord(character):04X}]" for character in characters))
        else:
            run = escape("".join(characters))
            parts.append(run if font == REGULAR else f'<font name="{font}">{run}</font>')
    return "".join(parts).replace("\n", "<br/>")


@cache
def _font_for(character: str) -> str | None:
    if character.encode("cp1252", "ignore"):
        return REGULAR
    for font in _wide_fonts():
        if ord(character) <= 0xFFFF and ord(character) in font.face.charToGlyph:
            return str(font.fontName)
    for encoding, name in _EAST_ASIAN.items():
        if character.encode(encoding, "ignore"):
            return _registered(name)
    return None


@cache
def _registered(name: str) -> str:
    pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name


@cache
def _wide_fonts() -> list[TTFont]:
    installed = {
        path.name: path for folder in _FONT_FOLDERS for path in Path(folder).rglob("*.ttf")
    }
    fonts: list[TTFont] = []
    for name in filter(installed.__contains__, _WIDE_FONTS):
        try:
            fonts.append(TTFont(f"Wide{len(fonts)}", str(installed[name])))
        except (TTFError, OSError):
            continue
        pdfmetrics.registerFont(fonts[-1])
    return fonts
