"""An answer as its reader saw it: its Markdown laid out, and cut where its claims start and end.

Only the tags in this file ever come out. HTML in an answer stays text, and a link or picture
becomes its words, so that nothing runs or loads.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

from markupsafe import Markup

from groundsight.core.results import ClaimResult
from groundsight.report.checks import miscites
from groundsight.report.wording import FAILING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_WORST_FIRST = ("contradicted", "unsupported", "partial", "error", "supported", "unchecked")
_BLOCKS = {"p", "ul", "ol", "li", "blockquote", "table", "thead", "tbody", "tr", "th", "td"}
_STYLES = {"strong": "strong", "em": "em", "s": "s", "a": "u"}
_LINK_TARGET = re.compile(r"[*_~`]*\]\((?:[^()]|\([^()]*\))*\)")


@dataclass(eq=False)
class Span:
    """A stretch of the answer that holds claims. Atomic facts from one sentence share one."""

    start: int
    end: int
    claims: dict[int, ClaimResult]
    """By their position among the answer's claims."""

    @property
    def verdict(self) -> str:
        return min((it["verdict"] for it in self.claims.values()), key=_WORST_FIRST.index)

    @property
    def tone(self) -> str:
        """Its verdict, unless that would hide a wrong citation or the judge's doubt."""
        deciding = [it for it in self.claims.values() if it["verdict"] == self.verdict]
        if self.verdict not in FAILING and any(map(miscites, self.claims.values())):
            return "miscited"
        is_close = all if self.verdict in FAILING else any
        return "review" if is_close(it["close_call"] for it in deciding) else self.verdict

    @property
    def reasons(self) -> list[str]:
        failing = (it for it in self.claims.values() if it["verdict"] in FAILING)
        return list(dict.fromkeys(it["reason"] for it in failing if it["reason"]))


@dataclass(frozen=True)
class Words:
    text: str
    start: int
    tags: tuple[str, ...] = ()
    """The elements around it. `mark` is for the words at fault."""


@dataclass
class Piece:
    """As much of a span as lies in one paragraph or cell, or the words between two spans."""

    span: Span | None
    words: list[Words] = field(default_factory=list)
    is_first: bool = False
    is_last: bool = False


def spans_of(answer: str, claims: Sequence[ClaimResult]) -> list[Span]:
    spans: list[Span] = []
    for position, claim in sorted(enumerate(claims), key=lambda pair: pair[1]["start"]):
        if claim["start"] >= len(answer):
            break
        if spans and claim["start"] < spans[-1].end:
            spans[-1].end = max(spans[-1].end, claim["end"])
            spans[-1].claims[position] = claim
        else:
            spans.append(Span(claim["start"], claim["end"], {position: claim}))
    return spans


def lay_out(answer: str, spans: list[Span]) -> list[Markup | Piece]:
    """As plain text if Markdown would swallow a claim, as it does the answer "3."."""
    parts = _cut(_Reader(answer).blocks(), spans)
    if len({it.span for it in parts if isinstance(it, Piece) and it.span}) < len(spans):
        parts = _cut(iter([Markup("<p>"), [Words(answer, 0)], Markup("</p>")]), spans)
    claimed = (it for it in parts if isinstance(it, Piece) and it.span)
    for _, group in groupby(claimed, lambda piece: piece.span):
        pieces = list(group)
        pieces[0].is_first = pieces[-1].is_last = True
    return parts


def _cut(blocks: Iterator[Markup | list[Words]], spans: list[Span]) -> list[Markup | Piece]:
    claims = (claim for span in spans for claim in span.claims.values())
    faults = [(it["start"], it["end"]) for claim in claims for it in claim.get("spans", ())]
    at_fault = {at for start, end in faults for at in range(start, min(end, spans[-1].end))}
    edges = sorted({at for pair in (*faults, *((it.start, it.end) for it in spans)) for at in pair})
    starts = [span.start for span in spans]

    def span_at(words: Words) -> Span | None:
        at = bisect_right(starts, words.start) - 1
        return spans[at] if at >= 0 and words.start < spans[at].end else None

    def split(words: Words) -> Iterator[Words]:
        end = words.start + len(words.text)
        inner = edges[bisect_right(edges, words.start) : bisect_right(edges, end - 1)]
        for left, right in pairwise([words.start, *inner, end]):
            tags = words.tags + ("mark",) * (left in at_fault)
            yield Words(words.text[left - words.start : right - words.start], left, tags)

    parts: list[Markup | Piece] = []
    for block in blocks:
        if isinstance(block, Markup):
            parts.append(block)
        else:
            cut = (it for words in block if words.text for it in split(words))
            parts += (Piece(span, list(words)) for span, words in groupby(cut, span_at))
    return parts


class _Reader:
    """The parser keeps no offsets, so each text is looked for after the one before it."""

    def __init__(self, answer: str) -> None:
        self._source = answer.replace("\0", "\ufffd")
        self._lines = [0, *(it.end() for it in re.finditer(r"\r\n?|\n", answer)), len(answer)]
        self._at, self._end = 0, len(answer)

    def blocks(self) -> Iterator[Markup | list[Words]]:
        for token in _parser().parse(self._source):
            if token.map:
                self._at = max(self._at, self._lines[token.map[0] + (token.type == "fence")])
                self._end = self._lines[token.map[1]]
            if token.type == "list_item_open":
                self._find(token.markup)
            if token.type == "inline":
                yield list(self._inline(token.children or [], ()))
            elif token.type == "fence":
                lines = re.split("(\n)", token.content)
                yield from (Markup("<pre>"), list(map(self._find, lines)), Markup("</pre>"))
            elif not token.hidden:
                yield _tag(token)

    def _inline(self, tokens: list["Token"], tags: tuple[str, ...]) -> Iterator[Words]:
        for token in tokens:
            if token.nesting > 0:
                # In 2*3*4 the stars are no emphasis.
                is_product = token.markup == "*" and self._source[: self._at][-1:].isalnum()
                is_product &= self._source.startswith("*", self._at)
                if is_product:
                    yield self._find("*", tags)
                tags += ("" if is_product else _STYLES[token.tag],)
            elif token.nesting < 0:
                if not tags[-1]:
                    yield self._find("*", tags)
                tags = tags[:-1]
            elif token.type == "image":
                yield from self._inline(token.children or [], (*tags, "u"))
            elif token.type == "text_special":
                yield replace(self._find(token.markup, tags), text=token.content)
            elif token.type in ("softbreak", "hardbreak"):
                yield self._find("\n")
            else:
                yield self._find(token.content, tags + ("code",) * (token.type == "code_inline"))
            if token.type in ("link_close", "image") and (
                target := _LINK_TARGET.match(self._source, self._at)
            ):
                self._at = target.end()

    def _find(self, text: str, tags: tuple[str, ...] = ()) -> Words:
        start = self._source.find(text, self._at, self._end)
        if start >= 0:
            self._at = start + len(text)
        return Words(text, self._at if start < 0 else start, tuple(filter(None, tags)))


def _tag(token: "Token") -> Markup:
    if token.tag == "hr":
        return Markup("<hr>")
    name = token.tag if token.tag in _BLOCKS else "p"
    if token.nesting < 0:
        return Markup("</{}>").format(name)
    if token.type == "heading_open":
        return Markup('<p class="heading">')
    start = token.attrs.get("start")
    return Markup("<{}>" if start is None else '<{} start="{}">').format(name, start)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # `[1]: a source` and indented lines are words like any other.
    unwanted = ["reference", "code", "autolink", "text_join"]
    return MarkdownIt("js-default").disable(unwanted)
