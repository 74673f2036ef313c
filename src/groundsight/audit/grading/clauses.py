"""Cuts a reply into clauses."""

import re

from groundsight.text.answers import spoken_part
from groundsight.text.clauses import Joint, split_clauses

HEARSAY = re.compile(
    r"\b(?:caption|colleague|notes?|archive|label|text|banner|statement|claim\w*|told|experts?"
    r"|you (?:said|say|mention\w*|ask\w*|suggest\w*)|description|despite|contrary)\b"
)
"""A clause with one of these may only report what a misleading text says."""
_LONGEST = 8_000
_JOINTS = Joint.STOP | Joint.CONNECTIVE | Joint.SUBJECT | Joint.AFTERTHOUGHT
_DOLLARS = re.compile(r"\b(\d{1,9}) dollars?(?: and)? (\d\d?) cents?")


def clauses_of(reply: str) -> list[str]:
    """In lower case, without final punctuation, and leaving out any hidden thinking."""
    text = spoken_part(reply).lower().replace("’", "'")
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    text = _DOLLARS.sub(lambda amount: f"${amount[1]}.{amount[2]:0>2}", text)
    return [clause.text for clause in split_clauses(text, _JOINTS)]
