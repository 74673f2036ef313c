"""Finds what a reply finally answers, apart from the reasoning that leads to it."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text.inline import unformatted
from groundsight.text.sentences import split_sentences
from groundsight.text.thinking import spoken_part

_BOX = lazy_regex(r"\\boxed ?\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,300}+\}){0,300}+\}){1,600}+)\}")
_ANNOUNCEMENT = lazy_regex(
    r"(?:\b(?:answer(?: to (?:the|this|your) \w+)?|(?:correct|right|best) (?:option|choice))"
    r" (?:is|would be|should be)(?! (?:not|unknown|unclear|based|in the|found|given)\b)[*_]{0,2}:?"
    r"|(?:^|(?<=[.!?] )|\b(?:final|correct|short|my) )[#*_ ]{0,8}answer[*_]{0,2} ?:"
    r"|^[#*_ ]{1,8}(?:final )?answer[*_]{0,2}$|^####(?= -?\d[\d.,]*$)|答案[是为：:]{1,2})"
    r"(?:[*_]{2}(?=\s))?\s*",
    re.I | re.M,
)
_ITEM = lazy_regex(r"\s*(?:[-*•]|\d+[.)]) ")
_LONGEST_ANNOUNCED = 2_000


def final_answer(reply: str) -> str:
    """The last answer that `reply` marks (by a tag, a box or "the answer is"), else all it says."""
    text = spoken_part(reply)
    opening = max((match.end() for match in _ANNOUNCEMENT.finditer(text)), default=0)
    announced = _announced(text[opening:]) if opening else ""
    boxes = list(_BOX.finditer(text))
    if boxes and (not announced or boxes[-1].end() > opening):
        return unformatted(boxes[-1][1])
    return announced or text


def _announced(rest: str) -> str:
    """The sentence, or the list, that follows an announcement."""
    lines = rest[:_LONGEST_ANNOUNCED].splitlines() or [""]
    if _ITEM.match(lines[0]):
        return "\n".join(line for line in lines if _ITEM.match(line))
    line = next((line for line in lines if re.search(r"\w|\[\]", line)), "")
    sentences = split_sentences(line)
    # In "B. Paris", the full stop belongs to the label.
    count = 2 if re.match(r"\W*[A-J]\W*\. ", line) and len(line.split()) < 8 else 1
    return line[: sentences[:count][-1][1]].strip() if sentences else line
