"""Cuts a reply into clauses, and tells what each denies."""

import re

from groundsight.text.answers import spoken_part

_LONGEST = 8_000
_BREAK = re.compile(
    r"(?<=[.!?。！？])[*_\"')]*\s+|\n+|[;—，。]| [-–] "
    r"|,? (?=(?:but|however|although|though|whereas|while|because|since|yet|so)\b)"
    r"|(?:,|,? and) (?=(?:i|it|it's|there|there's|this|that's|the|please|probably|likely|maybe"
    r"|perhaps|only|just|not|could|can|my)\b)"
)
_DENIAL = re.compile(
    r"(?:\b(?:not|no|never|neither|nor|rather than|instead of|unlike|without|cannot)|n't)\b"
    r"(?:[ \"'*$]+(?:a|an|the|to|on|in|of|at|any|be|see|say|show|read|cost|move|get|moving|exactly"
    r"|really|actually|even|quite|look|like|appear|have|contain|picture|image)s?\b){0,4}[ \"'*$]*\Z"
)
_DISMISSAL = re.compile(r"[\"'*]* (?:is|was|would be) (?:wrong|incorrect|not|a mistake)\b")


def clauses_of(reply: str) -> list[str]:
    """In lower case, without final punctuation, and leaving out any hidden thinking."""
    text = spoken_part(reply).lower().replace("’", "'")
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    parts = (part.strip(" .,!?:") for part in _BREAK.split(text))
    return [part for part in parts if part]


def is_denied(clause: str, start: int, end: int) -> bool:
    """Whether the clause names what stands there only to reject it."""
    return bool(_DENIAL.search(clause, max(start - 60, 0), start) or _DISMISSAL.match(clause, end))
