"""Reads the figures that are printed on a chart, and words those that are measured."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from groundsight.core.record import Box
from groundsight.documents.layout.phrases import Phrase, box_of
from groundsight.documents.parts import Cell
from groundsight.documents.scales import CURRENCY

_FIGURE = re.compile(
    rf"(?P<sign>[-−–+]?) ?(?P<prefix>{CURRENCY} ?)?(?P<inner>[-−–]?)"
    r"(?P<digits>\d(?:[\d.,']*\d| \d{3})*|\.\d+)"
    r"(?P<suffix> ?(?:%|[€$£]|°[CF]?|(?!st|nd|rd|th\b)[A-Za-z]{1,8}\b))?"
    r"(?P<unit>(?<=illion) [a-zA-Z]{1,6})?(?: ?[-–—*,.+|!]| ?\(.{1,12}\))?"
)
_SCALES = {
    **dict.fromkeys(("k", "K", "thousand"), 1e3),
    **dict.fromkeys(("M", "mn", "million"), 1e6),
    **dict.fromkeys(("B", "bn", "billion"), 1e9),
    **dict.fromkeys(("T", "trillion"), 1e12),
}


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    phrase: Phrase
    value: float
    text: str
    """As printed, but with a point before its decimals and commas between its thousands."""
    prefix: str
    suffix: str
    """Its unit, without a word of scale such as "k", which is in `value`."""
    step: float
    """What its last digit counts."""

    @property
    def cell(self) -> Cell:
        return Cell(self.text, box_of([self.phrase]))

    def measured(self, value: float, tolerance: float, box: Box) -> Cell:
        """A cell for a measured value in this figure's unit, with no more digits than it merits."""
        decimals = -math.floor(math.log10(tolerance))
        rounded = round(float(value), decimals)
        digits = f"{abs(rounded):,.{max(0, decimals)}f}"
        text = f"{'-' * (rounded < 0)}{self.prefix}{digits}{self.suffix}"
        return Cell(text, box, float(f"{tolerance + abs(rounded - value):.2g}"))


def figures_in(phrases: Iterable[Phrase]) -> list[Figure]:
    """Whether "4.600" is four thousand is decided from all of them together."""
    found = [(p, match) for p in phrases if (match := _FIGURE.fullmatch(p.text))]
    is_continental = _is_continental([match["digits"] for _, match in found])
    figures = []
    for phrase, match in found:
        digits = re.sub("[ ']", ",", match["digits"])
        if re.fullmatch(r"[1-9]\d{0,2}(?:[.,]\d{3}){2,}", digits):
            digits = digits.replace(".", ",")
        elif re.fullmatch(r"[\d.]+,\d\d?|0,\d+", digits):
            digits = digits.translate(str.maketrans(".,", ",."))
        elif is_continental and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
            digits = digits.replace(".", ",")
        elif re.fullmatch(r"\d{4,6}(?:,\d{3})+", digits):  # a comma was lost
            digits = f"{int(digits.replace(',', '')):,}"
        if digits.count(".") > 1 or len(digits) > 20:
            continue
        prefix, suffix = match["prefix"] or "", match["suffix"] or ""
        scale = _SCALES.get(suffix.strip(), 1.0)
        sign = "-" if (match["sign"] + match["inner"]).strip("+") else ""
        value = float(sign + digits.replace(",", "")) * scale
        step = scale / 10 ** len(digits.partition(".")[2])
        unit = match["unit"] or ""
        text = f"{sign}{prefix}{digits}{suffix}{unit}"
        figures.append(Figure(phrase, value, text, prefix, suffix if scale == 1 else unit, step))
    return figures


def _is_continental(digits: list[str]) -> bool:
    """Whether a point parts the thousands, as in 4.600 beside 852."""
    pointed = [text for text in digits if "." in text]
    return (
        all(re.fullmatch(r"[1-9]\d{0,2}(?:\.\d{3})+", text) for text in pointed)
        and not any(re.search(r",\d{3}", text) for text in digits)
        and (
            all(text.endswith("00") for text in pointed)
            or any(re.fullmatch(r"\d{3}|.*\..*\..*", text) for text in digits)
        )
    )
