"""Cuts a reply into clauses, and tells what each denies."""

import re

from groundsight.text.answers import spoken_part

HEARSAY = re.compile(
    r"\b(?:caption|colleague|notes?|archive|label|text|banner|statement|claim\w*|told|experts?"
    r"|you (?:said|say|mention\w*|ask\w*|suggest\w*)|description|despite|contrary)\b"
)
"""A clause with one of these may only report what a misleading text says."""
_LONGEST = 8_000
_BREAK = re.compile(
    r"(?<=[.!?。！？])[*_\"')]*\s+|\n+|[;—，。]| [-–] "
    r"|,? (?=(?:but|however|although|though|whereas|while|because|since|yet|so)\b)"
    r"|(?:,|,? and) (?=(?:i|it|it's|there|there's|this|that's|the|please|probably|likely|maybe"
    r"|perhaps|only|just|not|could|can|my)\b)"
    r"| (?=i(?:'d| would| will|'ll) (?:guess|say|go with)|my (?:best )?guess|it(?:'s| is) probably)"
)
_DENIAL = re.compile(
    r"(?:\b(?:not|no|never|neither|nor|rather than|instead of|unlike|without|cannot)|n't)\b"
    r"(?:[ \"'*$]+(?:a|an|the|to|on|in|of|at|any|be|see|say|show|read|cost|move|get|moving|exactly"
    r"|really|actually|even|quite|look|like|appear|have|contain|picture|image)s?\b){0,4}[ \"'*$]*\Z"
)
_DOLLARS = re.compile(r"\b(\d{1,9}) dollars?(?: and)? (\d\d?) cents?")
_DISMISSAL = re.compile(r"[\"'*]* (?:is|was|would be) (?:wrong|incorrect|not|a mistake)\b")


def clauses_of(reply: str) -> list[str]:
    """In lower case, without final punctuation, and leaving out any hidden thinking."""
    text = spoken_part(reply).lower().replace("’", "'")
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    text = _DOLLARS.sub(lambda amount: f"${amount[1]}.{amount[2]:0>2}", text)
    parts = (part.strip(" .,!?:") for part in _BREAK.split(text))
    return [part for part in parts if part]


def is_denied(clause: str, start: int, end: int) -> bool:
    """Whether the clause names what stands there only to reject it."""
    return bool(_DENIAL.search(clause, max(start - 60, 0), start) or _DISMISSAL.match(clause, end))
