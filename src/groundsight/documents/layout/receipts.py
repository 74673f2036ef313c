"""Reads a till receipt line by line, since its columns are too ragged to read as a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from groundsight.documents.layout.phrases import Phrase, box_of, joined, rows_of
from groundsight.documents.parts import Cell, Row, Table
from groundsight.documents.scales import CURRENCY

_AMOUNT = re.compile(
    rf"[:=*]?(?P<figure>-?(?:{CURRENCY})?-?\d[\d,]*[.,]\d{{2,4}}-?)(?:[A-Z*#]{{1,3}}\d?)?"
)
_QUANTITY = re.compile(r"(?P<figure>\d{1,3})[xX]?")
_TOTAL = re.compile(r"total|summe|amount due|balance due|(?:net+|gross) am", re.I)
_HEADER = re.compile(r"\b(?:qty|quantity|price|amount|amt|disc|item|description|total)", re.I)
_NAME = re.compile(r"[^\W\d]{3}")
_MOST_WIDTH = 26
"""In heights of a line. A till prints up to about 48 letters across."""


def is_receipt(phrases: Sequence[Phrase]) -> bool:
    page, lines = joined(phrases), _lines(phrases)
    priced = [line for line in lines if any(_AMOUNT.fullmatch(word.text) for word in line)]
    return (
        page.width < _MOST_WIDTH * page.size
        and page.bottom - page.top > page.width
        and 2 <= len(priced) <= 0.7 * len(lines)
        and any(_TOTAL.search(joined(line).text) for line in priced)
    )


def read_receipt(phrases: Sequence[Phrase]) -> tuple[list[Table], list[Phrase]]:
    """Its items and its sums as two tables, and each printed line as one phrase."""
    lines = _lines(phrases)
    priced = [n for n, line in enumerate(lines) if any(_AMOUNT.fullmatch(w.text) for w in line)]
    end = next(n for n in priced if _TOTAL.search(joined(lines[n]).text))
    headers = [n for n in range(priced[0]) if len(_HEADER.findall(joined(lines[n]).text)) >= 2]
    items = list(_items(lines, [n for n in priced if n < end], max(headers, default=-1)))
    sums = [row for n in priced if n >= end for row in _sums(lines[n])]
    columns = (("Quantity",), ("Unit price",), ("Amount",))
    tables = [
        Table(columns, tuple(items), row_heading="Item", box=box_of(phrases)),
        Table(((),), tuple(sums), box=box_of(phrases)),
    ]
    return [table for table in tables if table.rows], [joined(row) for row in rows_of(phrases)]


def _lines(phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    return [[word for p in row for word in p.words or (p,)] for row in rows_of(phrases)]


def _items(lines: Sequence[Sequence[Phrase]], priced: Sequence[int], header: int) -> Iterator[Row]:
    """An item's name may have a line of its own, above or below the line of its figures."""
    is_name_below = bool(priced) and priced[0] == header + 1
    for n in priced:
        figures = [
            (word, found["figure"])
            for word in lines[n]
            if (found := _AMOUNT.fullmatch(word.text) or _QUANTITY.fullmatch(word.text))
        ]
        amount = [figure for figure in figures if _AMOUNT.fullmatch(figure[0].text)][-1]
        factors = _factors([figure for figure in figures if figure[0].x < amount[0].x], amount[1])
        name = [w for w in lines[n] if w.x < amount[0].x and not _AMOUNT.fullmatch(w.text)]
        name = [word for word in name if all(word is not factor for factor, _ in factors)]
        other = n + 1 if is_name_below else n - 1
        is_named = sum(len(w.text) for w in name if w.text.isalpha() and len(w.text) > 2) > 4
        if not is_named and other not in priced and header < other < len(lines):
            name = list(lines[other])
        cells = [Cell(text, box_of([word])) for word, text in (*factors, amount)]
        if name:
            yield Row((_label(name),), (*[Cell("")] * (3 - len(cells)), *cells))


def _factors(figures: Sequence[tuple[Phrase, str]], amount: str) -> list[tuple[Phrase, str]]:
    """The quantity and the unit price, if two figures multiply to the amount."""
    for pair in combinations(reversed(figures), 2):
        count, price = sorted(pair, key=lambda f: (_size(f[1]) % 1 > 0, len(f[1]), _size(f[1])))
        if abs(_size(count[1]) * _size(price[1]) - _size(amount)) < 0.011 < _size(amount):
            return [count, price]
    return []


def _size(figure: str) -> float:
    whole, _, cents = re.sub(r"^\D+|\D+$", "", figure).replace(",", ".").rpartition(".")
    return float(f"{whole.replace('.', '')}.{cents}" if whole else cents)


def _label(words: Sequence[Phrase]) -> str:
    return re.sub(rf"(?:[\s:=.,]|{CURRENCY})+$", "", joined(words).text)


def _sums(line: Sequence[Phrase]) -> Iterator[Row]:
    """Each amount that directly follows words. A line of several amounts is a summary of taxes."""
    label: list[Phrase] = []
    amounts = [_AMOUNT.fullmatch(word.text) for word in line]
    for n, (word, found) in enumerate(zip(line, amounts, strict=True)):
        if not found:
            is_apart = bool(label) and word.left - label[-1].right > 2 * word.size
            label = [word] if is_apart and _NAME.search(word.text) else [*label, word]
            continue
        text = _label(label) if label else ""
        if _NAME.search(text) and not any(amounts[n + 1 : n + 2]):
            yield Row((text,), (Cell(found["figure"], box_of([word])),))
        label = []
