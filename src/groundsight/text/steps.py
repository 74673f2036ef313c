"""Groups the claims of a reasoning chain into steps that observe, infer or conclude."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from groundsight.core.claim import THINKING, Claim
from groundsight.core.patterns import lazy_regex
from groundsight.text.bare_answers import bare_answer
from groundsight.text.blocks import Block, Form, read_blocks
from groundsight.text.claims import split_claims
from groundsight.text.thinking import find_thinking

_HINT = lazy_regex(
    r"<(?:caption|answer|conclusion)|boxed|answer|conclusion|correct [oc]"
    r"|答案|结论|步|ステップ|(?:step|schritt|étape|paso|шаг)(?: ?\d|[ -]by)|first(?:ly)?,"
    r"|\bi (?:can )?(?:see|notice|observe)\b|^[ \t*(>#]{0,8}1[.)]",
    re.I | re.M,
)
_CONSEQUENCE = lazy_regex(
    r"(?:so|thus|therefore|hence|consequently|in (?:conclusion|summary)|as a result|it follows)\b"
    r"|所以|因此",
    re.I,
)
_INFERENCE = lazy_regex(
    r"(?:if|suppose|assuming|(?:this|that|which|it) (?:\w+ )?(?:means|suggests|implies|indicates"
    r"|gives|leaves|matches)|(?:i|we) (?:can )?(?:infer|deduce|conclude|know|get|have))\b",
    re.I,
)
_CALCULATION = lazy_regex(
    r"[\d)°] ?[-+*/×÷<>≠] ?[\d(].*=|=.*[\d)°] ?[-+*/×÷] ?[\d(]|^[^a-z]*\d[^a-z]*$"
)
_COMPARISON = lazy_regex(r"\d\W{0,2}(?:is (?:not )?(?:\w+ than|equal to)|[<>≠]) ?\d")
_SEEING = lazy_regex(
    r"\b(?:there (?:is|are)|(?:i|we) (?:can )?see|(?:image|picture) shows)\b", re.I
)
_ANSWERING = lazy_regex(
    r"\b(?:answer|correct (?:option|choice)) (?:is|would be|must be)\b|答案", re.I
)
_PREMISE = lazy_regex(r"\b(?:since|because|given|so|as)\b.", re.I)
_ORDERED = lazy_regex(r"first(?:ly)?,|i (?:can )?(?:see|notice|observe)\b", re.I)
_THINKING = ("think", "caption")
_ANSWER_MARKS = ("answer", "final_answer", "conclusion")


class Role(StrEnum):
    OBSERVE = "observe"
    INFER = "infer"
    CONCLUDE = "conclude"


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    start: int
    end: int
    role: Role
    claims: tuple[int, ...]
    """Positions among the answer's claims."""
    observations: tuple[int, ...]
    """Those of `claims` that say what the evidence shows."""
    inferences: tuple[int, ...]


def has_steps(answer: str) -> bool:
    """Whether the answer is a chain of reasoning, and not ordinary prose or a plain list."""
    # It is asked of every record before a run, so most answers must not get as far as claims.
    if not (_HINT.search(answer) or find_thinking(answer)) or not (
        claims := split_claims(answer, thinking=True)
    ):
        return False
    blocks = list(read_blocks(answer))
    if find_thinking(answer) or any(it.label == "step" or it.section in _THINKING for it in blocks):
        return True
    texts = [claim.text for claim in claims if not claim.unchecked]
    if len(texts) < 2:
        return False
    if "\\boxed" in answer or re.search(r"(?i)step[ -]by[ -]step[.:]", answer):
        return True
    if any(map(_ANSWERING.search, texts)) or _gives_bare_answer(answer, blocks):
        return True
    numbered = any(block.label == "number" for block in blocks)
    ordered = any(_ORDERED.match(claim.text) for claim in claims)
    return numbered + ordered + bool(_CONSEQUENCE.match(texts[-1])) >= 2


def split_steps(answer: str, claims: Sequence[Claim]) -> list[Step]:
    """A labelled or numbered step holds all that stands under it. Any other claim is a step."""
    blocks = list(read_blocks(answer))
    starts = [block.start for block in blocks]
    homes = [max(0, bisect_right(starts, claim.start) - 1) for claim in claims]
    owners, answers = _owners(blocks), _answer_blocks(blocks)
    last = max(
        (at for at, claim in enumerate(claims) if claim.unchecked in (None, THINKING)), default=-1
    )
    roles = [
        _role(claim, answers[home] or "\\boxed" in answer[claim.start : claim.end], at == last)
        for at, (claim, home) in enumerate(zip(claims, homes, strict=True))
    ]

    def owner(at: int) -> int | None:
        leaves = roles[at] is Role.CONCLUDE and blocks[homes[at]].form is Form.PARAGRAPH
        return None if leaves and owners[homes[at]] != homes[at] else owners[homes[at]]

    steps = []
    for key, run in groupby(range(len(claims)), owner):
        members = list(run)
        groups = [[at] for at in members if roles[at]] if key is None else [members]
        steps += [_step(group, claims, roles) for group in groups]
    return steps


def _gives_bare_answer(answer: str, blocks: Sequence[Block]) -> bool:
    last = blocks[-1]
    is_short = bare_answer(answer[last.start : last.end]) is not None
    return is_short and _answer_blocks(blocks)[-1]


def _owners(blocks: Sequence[Block]) -> list[int | None]:
    """For each block, the one that opens its step."""
    opening = "step" if any(block.label == "step" for block in blocks) else "number"
    owners: list[int | None] = []
    current: int | None = None
    for at, block in enumerate(blocks):
        opener = None if current is None else blocks[current]
        nested = opener is not None and opening == "number" and block.indent > opener.indent
        if block.label == opening and not nested:
            current = at
        elif opener:
            ends_list = opener.form is Form.ITEM and block.form is not Form.ITEM and not nested
            if ends_list or block.section != opener.section or block.label in _ANSWER_MARKS:
                current = None
        owners.append(current)
    return owners


def _answer_blocks(blocks: Sequence[Block]) -> list[bool]:
    """Whether each block is marked as the answer, by a tag, a label or the heading above it."""
    marked, after_heading = [], False
    for block in blocks:
        labelled = block.label in _ANSWER_MARKS
        marked.append(
            labelled or block.section in _ANSWER_MARKS or (after_heading and not block.label)
        )
        after_heading = labelled and block.start == block.end
    return marked


def _role(claim: Claim, is_answer: bool, is_last: bool) -> Role | None:
    if claim.unchecked not in (None, THINKING):
        return None
    text = claim.text[:600]
    consequence = _CONSEQUENCE.match(text)
    answering = _ANSWERING.search(text)
    calculates = bool(_CALCULATION.search(text) or _COMPARISON.search(text))
    # "There is a cat, so the answer is B" observes too, and its premise must hold.
    has_premise = answering and _PREMISE.search(text, consequence.end() if consequence else 0)
    if has_premise and not calculates and not is_answer:
        return Role.OBSERVE
    if is_answer or answering or (consequence and is_last):
        return Role.CONCLUDE
    if calculates or _INFERENCE.match(text) or (consequence and not _SEEING.search(text)):
        return Role.INFER
    return Role.OBSERVE


def _step(members: Sequence[int], claims: Sequence[Claim], roles: Sequence[Role | None]) -> Step:
    played = {roles[at] for at in members}
    role = next((role for role in (Role.OBSERVE, Role.CONCLUDE) if role in played), Role.INFER)
    return Step(
        " ".join(claims[at].text for at in members),
        claims[members[0]].start,
        claims[members[-1]].end,
        role,
        tuple(members),
        tuple(at for at in members if roles[at] is Role.OBSERVE),
        tuple(at for at in members if roles[at] is Role.INFER),
    )
