"""Where an answer's fenced code is."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text.sentences import Span

_FENCE = lazy_regex(
    r"^[ \t>]*+(?P<mark>`{3,}+|~{3,}+)(?P<language>[^`\n]*+)$|(?<=[^`\s])(?P<close>```)[ \t\r]*+$",
    re.M,
)
_PROSE = ("markdown", "md")


def outside_code(answer: str) -> list[Span]:
    if "```" not in answer and "~~~" not in answer:
        return [(0, len(answer))]
    edges = [0, *(edge for span in _code(answer) for edge in span), len(answer)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _code(answer: str) -> list[Span]:
    """Each code block with its fences. Of a block of Markdown, only the fences count."""
    spans = []
    opening: re.Match[str] | None = None
    for fence in _FENCE.finditer(answer):
        if opening is None:
            opening = fence if fence["mark"] else None
        elif (fence["mark"] or fence["close"]).startswith(opening["mark"]):
            is_prose = opening["language"].strip().lower() in _PROSE
            spans += (
                [opening.span(), fence.span()] if is_prose else [(opening.start(), fence.end())]
            )
            opening = None
    if opening:
        is_prose = opening["language"].strip().lower() in _PROSE
        spans.append((opening.start(), opening.end() if is_prose else len(answer)))
    return spans
