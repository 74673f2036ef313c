"""The values that are held against a figure, from sheets, running text and the answer itself."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from groundsight.core.check import Ground
from groundsight.judges.local.figures import operations
from groundsight.judges.local.figures.calculations import Calculation
from groundsight.judges.local.figures.equations import derivations
from groundsight.judges.local.figures.evidence import Evidence, Sentence
from groundsight.judges.local.figures.matching import Figure, Unit
from groundsight.judges.local.figures.outcomes import grounds_of, shown, written
from groundsight.judges.local.figures.sheets import Entry
from groundsight.judges.local.figures.statements import Weights
from groundsight.text.quantities import Form, Quantity
from groundsight.text.quantities.units import SCALES, comparable

_TEXT_WORTH, _TEXT_COST = 0.75, 0.3
_IN_FULL = 1e5
"""So large a value, on a picture that states no scale, is not in thousands."""
_LONGEST_QUOTE = 140
_SCALE_NAMES = {size: name for name, size in reversed(SCALES.items())}


@dataclass(slots=True)
class Candidate:
    kind: str
    """`lookup`, `computed`, `text` or `derived`."""
    score: float
    """How well the claim's words name it."""
    value: float
    fits: bool
    is_comparable: bool = True
    """Whether it is the same kind of thing as the figure, so that it could be what was meant."""
    is_same: bool = False
    """Whether it is printed with the figure's digits, in whatever unit."""
    is_reversed: bool = False
    """Whether it is a rise where the claim has a fall, or the other way round."""
    is_far: bool = False
    """Whether it was measured, and the figure is further from it than a misreading would be."""
    operation: operations.Operation = operations.LOOKUP
    entries: tuple[Entry, ...] = ()
    operands: Sequence[str] = ()
    sentence: Sentence | None = None
    printed: Quantity | None = None

    @property
    def source(self) -> object:
        return self.entries[0].sheet if self.entries else None

    @property
    def place(self) -> object:
        """The cell or the figure in a sentence, if it is printed and not worked out."""
        if self.kind == "text":
            return self.sentence, self.printed
        return self.entries[0] if self.kind == "lookup" else None

    @property
    def is_measured(self) -> bool:
        return any(entry.cell.tolerance for entry in self.entries)

    def is_beside(self, other: "Candidate") -> bool:
        """Whether both are short labelled values of one page, as around a pie."""
        ours, theirs = self.sentence, other.sentence
        return bool(
            ours
            and theirs
            and ours.piece == theirs.piece
            and all(it.is_labelled for it in (ours, theirs))
        )

    def grounds(self) -> tuple[Ground, ...]:
        return (self.sentence.ground,) if self.sentence else grounds_of(self.entries)

    def reason(self, instead_of: str | None) -> str:
        denial = f", not {instead_of}." if instead_of else "."
        if self.sentence and self.printed:
            quote = _around(self.sentence.text, self.printed)
            figure = self.sentence.text[self.printed.start : self.printed.end]
            return f"The text gives {figure}{denial[:-1]}: “{quote}”."
        if not self.entries:
            return f"The answer's own figures give {self._sum()}{denial}"
        first = self.entries[0]
        if self.operation is not operations.LOOKUP:
            return f"The {first.sheet.noun} gives {self._sum()}{denial}"
        unit = _stated_unit(first) if instead_of and self.is_same else ""
        where = f" for “{first.label}”" if first.label else ""
        return f"The {first.sheet.noun} gives {shown(first)}{unit}{where}{denial}"

    def reversal(self) -> str:
        if len(self.entries) == 1:
            return (
                self.reason(None)[:-1]
                + f", which is a {'rise' if self.entries[0].arrow > 0 else 'fall'}."
            )
        late, early = self.entries[:2]
        found, said = ("rise", "fall") if late.value > early.value else ("fall", "rise")
        change = f"a {found} from {shown(early)} to {shown(late)}"
        return f"The {late.sheet.noun} shows {change}, not a {said}."

    def _sum(self) -> str:
        texts = self.operands or [entry.cell.text for entry in self.entries]
        unit = "%" * (self.operation.gives == "percent")
        if self.operation.gives == "amount" and all(it.endswith("%") for it in texts):
            unit = (
                f" point{'s' * (abs(self.value) != 1)}"
                if self.operation is operations.DIFFERENCE
                else "%"
            )
        equals = "≈" if self.is_measured else "="
        return f"{self.operation.write(texts)} {equals} {written(self.value)}{unit}"


def from_sheet(
    figure: Figure, calculations: Iterable[Calculation], noted: frozenset[float]
) -> Iterator[Candidate]:
    """`noted` are the scales that the evidence states somewhere, for a table that states none."""
    for calculation in calculations:
        operation, entries, value, score, _ = calculation
        first = entries[0]
        scales = (first.scale,) if first.scale > 1 else noted
        if operation is operations.LOOKUP:
            for printed in first.figures:
                if printed.form in (Form.AMOUNT, Form.YEAR, Form.ORDINAL):
                    yield _lookup(figure, first, printed, score, scales)
        elif math.isfinite(value):
            yield _computed(figure, calculation, scales)


def _computed(figure: Figure, calculation: Calculation, scales: Iterable[float]) -> Candidate:
    operation, entries, value, score, is_asked = calculation
    said, first = figure.quantity, entries[0]
    unit: Unit = first.unit if operation.gives == "amount" else (None, 1)
    if operation.gives != "amount" or (first.amount and first.amount.scale > 1):
        scales = (1.0,)
    slack = sum(entry.cell.tolerance for entry in entries)
    if operation.gives != "amount":
        slack *= (100 if figure.is_percent else 1) / (abs(entries[-1].value) or 1)
    slack = min(slack, abs(value) / 5)
    fits = figure.fits(value, unit, scales, slack)
    if not fits and operation is operations.DIFFERENCE and first.value * entries[1].value < 0:
        fits = figure.fits(first.value + entries[1].value, unit, scales, slack)
    if operation is operations.GROWTH and not _is_dated(*entries):
        fits &= said.direction * value >= 0  # a rise is a share of the smaller value
    found = Candidate(
        "computed", score, value, fits, is_asked and comparable(said.measure, unit[0])
    )
    found.operation, found.entries = operation, entries
    found.is_reversed = fits and _is_reversed(said, operation, entries)
    is_gap = operation is operations.DIFFERENCE and not _is_dated(*entries)
    if is_gap and value < 0 <= said.value:
        found.entries, found.value = entries[::-1], -value
    return found


def _lookup(
    figure: Figure, entry: Entry, printed: Quantity, score: float, scales: Iterable[float]
) -> Candidate:
    unit = (printed.measure, printed.unit) if printed.measure else entry.unit
    is_in_full = bool(entry.cell.box) and not scales and abs(printed.value) >= _IN_FULL
    if printed.scale > 1 or entry.is_share or is_in_full:
        scales = (1.0,)
    fits = figure.fits(printed.value, unit, scales, entry.cell.tolerance * printed.scale)
    if figure.is_percent and not unit[0] and abs(printed.value) <= 1:
        fits |= figure.fits(100 * printed.value, unit, (1.0,), 100 * entry.cell.tolerance)
    is_comparable = comparable(figure.quantity.measure, unit[0]) and printed.form is Form.AMOUNT
    is_comparable &= len(entry.figures) == 1 and not (
        (figure.quantity.measure or figure.quantity.decimals) and entry.is_count
    )
    is_comparable &= not (figure.is_percent and abs(printed.value) > 100 and not entry.is_share)
    is_comparable &= len(entry.keys) < 4 and not entry.is_code
    is_same = figure.has_digits_of(printed)
    if entry.cell.tolerance:
        is_same = abs(figure.quantity.number - printed.number) <= entry.cell.tolerance
    fits |= is_same and not unit[0] and printed.scale == figure.quantity.scale == 1
    is_reversed = fits and figure.quantity.direction * entry.arrow < 0
    slack = (3 * entry.cell.tolerance + 0.2 * abs(printed.number)) * printed.scale
    is_far = bool(entry.cell.tolerance) and not figure.fits(printed.value, unit, scales, slack)
    flags = is_comparable, is_same, is_reversed, is_far
    return Candidate("lookup", score, printed.value, fits, *flags, entries=(entry,))


def _is_reversed(said: Quantity, operation: operations.Operation, entries: Sequence[Entry]) -> bool:
    if (
        operation not in (operations.DIFFERENCE, operations.GROWTH)
        or min(it.value for it in entries) < 0
    ):
        return False
    late, early = ((it.row.period or 0) + (it.column.period or 0) for it in entries)
    return (
        _is_dated(*entries)
        and 0 < late - early < 200
        and said.direction * (entries[0].value - entries[1].value) < 0
    )


def _is_dated(late: Entry, early: Entry) -> bool:
    return (late.row.period, late.column.period) != (early.row.period, early.column.period)


def from_sentences(figure: Figure, weights: Weights, evidence: Evidence) -> Iterator[Candidate]:
    said = figure.quantity
    spelled = {evidence.spellings.of(key): weight for key, weight in weights.items()}
    # A row that is called "15" is no value, though a count or an age may name it.
    headings = [it for it in evidence.headings if not (said.measure and it.text.isdecimal())]
    for sentence in (*evidence.sentences, *headings):
        for printed, near in zip(sentence.figures, sentence.surroundings, strict=True):
            unit = printed.measure, printed.unit
            is_same = figure.has_digits_of(printed)
            if printed.form is not Form.AMOUNT and not (is_same and printed.form is not Form.TIME):
                continue
            scales = (1.0,) if printed.scale > 1 else evidence.scales and evidence.scales | {1.0}
            scales = (1.0,) if figure.is_percent else scales
            fits = figure.fits(printed.value, unit, scales)
            fits = (fits and not figure.is_open) or (
                is_same and printed.value == said.value and fits
            )
            fits |= is_same and (printed.measure, printed.unit, printed.scale) == (
                said.measure,
                said.unit,
                said.scale,
            )
            worth = sum(weight * spelled.get(key, 0) for key, weight in near.items())
            is_like = printed.measure == said.measure and (printed.scale > 1) == (said.scale > 1)
            is_like &= printed.form is Form.AMOUNT and len(sentence.keys) > 2
            score = _TEXT_WORTH * worth - _TEXT_COST
            found = Candidate("text", score, printed.value, fits, is_like, is_same)
            found.sentence, found.printed = sentence, printed
            yield found


def from_answer(
    figure: Figure, stated: Sequence[Figure], weights: Weights, is_level: bool
) -> list[Candidate]:
    """A score above 0 marks an operation that the claim asks for."""
    found = []
    for operation, operands, value in derivations(figure, stated):
        cue = max((weights.get(key, 0) for key in operation.cues - {"percent"}), default=0)
        if is_level and operation.cues is operations.CHANGE_CUES:
            cue = 0
        is_alike = operation.gives != "amount" or operands[0].is_percent == figure.is_percent
        is_alike |= figure.quantity.measure == "points" or (
            operation is operations.DIFFERENCE and not figure.is_percent
        )
        if math.isfinite(value) and (is_alike or operation is operations.PRODUCT):
            rounding = sum(it.quantity.step for it in operands if it.quantity.decimals) / 4
            fits = figure.fits(value, (None, 1), (), rounding * (operation.gives == "amount"))
            fits &= operation is not operations.GROWTH or figure.quantity.direction * value >= 0
            measures = {it.quantity.measure for it in operands}
            is_all = len(operands) == sum(
                it is not figure and it.quantity.measure in measures for it in stated
            )
            is_likely = (
                not (operation is operations.SHARE and value > 100)
                and operation is not operations.PRODUCT
            )
            score = 1.5 * cue - 0.6 + 0.5 * (is_all and is_likely and cue > 0.5)
            score -= 0.6 * (operation is operations.SHARE and operands[0].is_percent)
            found.append(Candidate("derived", score, value, fits))
            found[-1].operation, found[-1].operands = operation, [it.text for it in operands]
    return found


def _stated_unit(entry: Entry) -> str:
    """What the headers add to a cell: " million", or the table's unit."""
    if entry.scale in _SCALE_NAMES and entry.amount and entry.amount.scale == 1:
        return f" {_SCALE_NAMES[entry.scale]}"
    return f" ({entry.sheet.table.unit})" if entry.sheet.table.unit else ""


def _around(text: str, figure: Quantity) -> str:
    """The sentence, or as many whole words of it around the figure as make a short quotation."""
    text = text.rstrip(". ")
    if len(text) > _LONGEST_QUOTE:
        start = text.find(" ", figure.start - 60) + 1 if figure.start > 60 else 0
        end = text.rfind(" ", figure.end, figure.end + 50) if len(text) > figure.end + 50 else None
        text = "… " * bool(start) + text[start : end and max(end, figure.end)] + " …" * bool(end)
    return " ".join(text.split())
