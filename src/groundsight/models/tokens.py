"""Counts tokens roughly, without any provider's tokenizer."""

import math
from typing import NamedTuple

from groundsight.core.patterns import lazy_regex

_WORD_OR_MARK = lazy_regex(r"\w+|[^\w\s]+")
_IDEOGRAPH = lazy_regex("[\u3040-\u9fff\uac00-\ud7af]")
# Ollama keeps half of a window that is too small, and no window is under 2,048 tokens.
_SHORTEST_CUT_PROMPT = 1024


class Tokens(NamedTuple):
    input: int
    output: int


def text_tokens(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / 4)


def was_cut(text: str, counted: int) -> bool:
    """Whether a server that says it read `counted` tokens cannot have read all of `text`."""
    if counted < _SHORTEST_CUT_PROMPT:
        return False
    fewest = len(_WORD_OR_MARK.findall(text)) + len(_IDEOGRAPH.findall(text)) // 3
    return counted < 0.75 * fewest


def patches(size: tuple[int, int], side: int) -> int:
    return math.ceil(size[0] / side) * math.ceil(size[1] / side)
