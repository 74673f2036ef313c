"""The documents of a check, indexed once for all the claims about them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from groundsight.core.check import Ground
from groundsight.core.record import Box
from groundsight.documents.parts import Document
from groundsight.judges.local.excerpts import sentence_spans
from groundsight.judges.local.figures.sheets import Sheet
from groundsight.judges.local.figures.statements import Statement, Weights
from groundsight.judges.local.figures.terms import Spellings, initials_in, keys_of
from groundsight.text.language import without_accents
from groundsight.text.quantities import Form, Quantity, find_quantities, stated_scale

_LETTER_FOR_ZERO = re.compile(r"(?<=\d)[oO](?![a-zA-Z])|(?<=\d)[oO](?=[oO]+\b)")
_BARE = re.compile(r"[\d.,% -]+")
_MISREAD = str.maketrans("oil", "011")


@dataclass(frozen=True)
class Sentence:
    """Running text, a title or a header."""

    text: str
    piece: int
    box: Box | None = None

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(keys_of(self.text))

    @cached_property
    def figures(self) -> Sequence[Quantity]:
        text = _LETTER_FOR_ZERO.sub("0", self.text) if self.box else self.text
        return find_quantities(text) if re.search(r"\d|[a-z] ", text) else ()

    @cached_property
    def surroundings(self) -> list[Weights]:
        """For each figure, how closely each word of the sentence goes with it."""
        statement = Statement(self.text)
        spans = [(q.start, q.end) for q in self.figures if q.form is Form.AMOUNT]
        parts = dict(zip(spans, statement.parts(spans), strict=True))
        whole = (0, len(self.text))
        return [statement.weights(parts.get((q.start, q.end), whole)) for q in self.figures]

    @property
    def is_labelled(self) -> bool:
        return ": " in self.text and len(self.keys) < 9

    @property
    def ground(self) -> Ground:
        return Ground(self.piece, self.text, self.box)


class Evidence:
    def __init__(self, documents: Sequence[tuple[int, Document]]) -> None:
        """Each document comes with its piece's position in the check."""
        self.documents = documents
        self.sheets = [
            Sheet(table, piece, noun)
            for piece, document in documents
            for table, noun in (
                *((it, "table" if any(it.columns) else "document") for it in document.tables),
                *((chart.data, "chart") for chart in document.charts),
            )
            if table.rows and table.columns
        ]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [
            Sentence(block.text[start:end], piece, block.box)
            for piece, document in self.documents
            for block in document.blocks
            for start, end in sentence_spans(block.text)
        ]

    @cached_property
    def headings(self) -> list[Sentence]:
        """The titles and headers of the tables, which may hold figures too."""
        return [
            Sentence(text, sheet.piece, sheet.table.box)
            for sheet in self.sheets
            for text in dict.fromkeys(_headings(sheet))
        ]

    @cached_property
    def everything(self) -> list[Sentence]:
        """The sentences, headings and printed cells."""
        cells = [
            Sentence(entry.cell.text, sheet.piece, entry.cell.box)
            for sheet in self.sheets
            for column in sheet.columns
            for entry in column.entries.values()
            if not entry.cell.tolerance
        ]
        return [*self.sentences, *self.headings, *cells]

    @cached_property
    def lacks(self) -> str:
        """How a reason says that something is missing. On a picture, it may only be unread."""
        is_pictured = any(it.box for it in self.everything)
        return f"was not found in {'what was read of ' * is_pictured}the evidence"

    @cached_property
    def labels(self) -> frozenset[str]:
        """The terms of the few words that stand alone on a picture and went into no sheet."""
        loose = (it for it in self.sentences if it.box and len(it.keys) <= 3)
        return frozenset(key for it in loose for key in it.keys)

    @property
    def has_chart(self) -> bool:
        """Whether the values of any were read."""
        return any(it.noun == "chart" for it in self.sheets)

    @cached_property
    def has_loose_figures(self) -> bool:
        """Whether many stand alone on a picture, as those of a chart that was not read do."""
        return sum(bool(it.box and _BARE.fullmatch(it.text)) for it in self.sentences) >= 8

    @cached_property
    def scales(self) -> frozenset[float]:
        """Those that any note states, such as "in thousands" in the text beside a table."""
        stated = (stated_scale(each.text) for each in (*self.sentences, *self.headings))
        return frozenset(filter(None, stated))

    @cached_property
    def texts(self) -> list[str]:
        return [each.text for each in self.everything]

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(key for text in self.texts for key in keys_of(text))

    @cached_property
    def initials(self) -> frozenset[str]:
        return frozenset(key for text in self.texts for key, _ in initials_in(text))

    @cached_property
    def letters(self) -> str:
        return "|".join(map(squashed, self.texts))


def squashed(text: str) -> str:
    """Without spaces, marks and the differences that OCR misses, as between O and 0."""
    return re.sub(r"[\W_]+", "", without_accents(text).casefold()).translate(_MISREAD)


def _headings(sheet: Sheet) -> Iterator[str]:
    table = sheet.table
    yield from filter(None, (table.title, table.row_heading, table.unit))
    for line in (*sheet.columns, *sheet.rows):
        yield from line.headers
