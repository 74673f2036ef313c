"""Tells the numbers that only say what is meant, as in "Scope 1" and "ages 18–29", from values."""

import re

from groundsight.judges.local.figures.evidence import Evidence
from groundsight.judges.local.figures.matching import Figure
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.figures.terms import keys_of
from groundsight.text.quantities import Form, Quantity

_ENDS_A_CODE = re.compile(r"\w[/:#]\Z|(?:[a-z]|\b(?:19|20)\d\d)[-–]\Z")
_NUMBERS_A_THING = re.compile(
    r"\b(?:top|first|last|bottom|(?:ages?|aged)(?: group)?(?: of)?(?: \d+ ?(?:to|and|[-–]))?|round"
    r"|hour|no\.|#) ?\Z",
    re.I,
)
_NAMES_A_BAND = re.compile(r"\d+ ?[-–] ?\d+ (?:age )?(?:group|band|bracket|year[- ]olds?)\b")
_NAMES_A_POINT = re.compile(r"\bat (?!about|around|only|just|least|most|over|under|\w+ly)[a-z]+ \Z")
_SAYS_PER = re.compile(r"\b(?:per|every|out of each) \Z")
_TWO_YEARS = re.compile(r"(?:19|20)\d\d ?/ ?(?:19|20)?\d\d")


def is_identifier(
    figure: Figure, statement: Statement, evidence: Evidence, has_others: bool
) -> bool:
    """`has_others` is whether the claim has more figures than this."""
    text, said = statement.text, figure.quantity
    if _is_so_worded(figure, statement) or _is_in_label(figure, evidence):
        return True
    if follows_per(text, said):  # unless the evidence counts per another number
        bases = {
            q.value for it in evidence.everything for q in it.figures if follows_per(it.text, q)
        }
        return not bases or said.value in bases
    if _NUMBERS_A_THING.search(text[: said.start]):
        return not said.measure and not said.decimals
    keys = [term.key for term in statement.terms]
    at = next((n for n, term in enumerate(statement.terms) if term.end > said.start), 0)
    pairs = {" ".join(keys[n : n + 2]) for n in (at - 1, at) if 0 <= n < len(keys) - 1}
    asked = keys_of(statement.question)
    if pairs & {" ".join(asked[n : n + 2]) for n in range(len(asked) - 1)}:
        return not re.match(r"(?:is|was|were|are|did|does|do|has)\b", statement.question, re.I)
    if said.measure not in (None, "time") or said.decimals or said.scale > 1:
        return False
    lines = [line for sheet in evidence.sheets for line in (*sheet.rows, *sheet.columns)]
    is_label = has_others and any((f"{said.value:g}",) in line.header_keys for line in lines)
    return is_label or any(pairs & line.keys for line in lines)


def follows_per(text: str, said: Quantity) -> bool:
    return bool(_SAYS_PER.search(text[: said.start]))


def is_point(text: str, said: Quantity) -> bool:
    """As the 5 is in "33.5 at depth 5"."""
    return bool(_NAMES_A_POINT.search(text[: said.start]))


def _is_so_worded(figure: Figure, statement: Statement) -> bool:
    """Whether the words around it tell, whatever the evidence is."""
    text, said = statement.text, figure.quantity
    dates = (it for it in statement.quantities if it.form is Form.DATE and it.end < said.start)
    ends_period = any(text[it.end : said.start] in (" to ", "-", "–") for it in dates)
    return bool(
        re.match(r"[^\W\d_]|[:/]\d", text[said.end :])
        or _ENDS_A_CODE.search(text[: said.start])
        or _NAMES_A_BAND.match(text, said.start)
        or _TWO_YEARS.fullmatch(figure.text)
        or (figure.is_small and is_point(text, said))
        or (not said.measure and ends_period and said.value <= 31)
        or (not said.measure and figure.text.lower().startswith("one"))
    )


def _is_in_label(figure: Figure, evidence: Evidence) -> bool:
    """As the size is in "Evian 1.25 L"."""
    if figure.quantity.measure in (None, "share") or not figure.text[0].isdigit():
        return False
    labels = (row.label for sheet in evidence.sheets for row in sheet.rows)
    printed = re.compile(rf"(?<![\d.]){re.escape(figure.text.replace(' ', ''))}", re.I)
    return any(printed.search(it.replace(" ", "")) for it in labels)
