"""Sentence boundaries in plain text of any script and length."""

import re
from collections.abc import Iterator

import sentencex

from groundsight.core.patterns import lazy_regex

Span = tuple[int, int]

# The segmenter is quadratic in unclosed quotes, so it never sees more than this at once.
_WINDOW = 2_000
_LINE = lazy_regex(r"[^\n\r\v\f\x85\u2028\u2029]+")
_WORD = lazy_regex(r"[^\W_]")
_INNER_STOP = lazy_regex(r"[.!?…;։۔؟।॥።。！？．｡][\s\S]|[^\x00-\u052f][\s\S]")
_FINISHED = lazy_regex(r"[.!?:…。！？؟।][\"'”’)\]*_]*$")
_DANGLING_WORD = lazy_regex(r"(?:,|\b(?:the|an?|of|and|or|in|to|by|with|for|from|that|at))$")
_WRAPPED_LINE = 40
# What would make the segmenter hold several sentences together, or cannot be passed to it.
_MISLEADING = lazy_regex(r"\([^()]*\)|\[[^\[\]]*\]|(?P<stray>[(\[\n\r\ud800-\udfff])")
_QUOTE = lazy_regex(r'(?<!\w)"[^"]*"|(?P<stray>")')
# Words and acronyms that the segmenter takes for abbreviations, even before a capital.
_WHOLE_WORD = lazy_regex(
    r"(?:\b(?:[Mm]ay|[Nn]o|me|art|arc|fed|ill|min|ore|HR|ID)|['’](?:re|ll)|\d (?:[mgsl]|km"
    r"|cm|mm|kg|ft|in|mi|sec|hrs?))(?=\. +[A-Z])"
)
_NO_BOUNDARY = lazy_regex(
    r"(?:\b[Aa]m|\b[Vv]om|\b[Zz]um|\bde[mnr]|\b[Ii]m|\b[Ss]eit) \d{1,2}\.\Z"
    r"|\b(?:vs?|e\.g|i\.e|cf|Sdn|SDN|Pvt|Pty|Pte)\.\Z"
)
_SHORT_MONTH = lazy_regex(r"[-–](?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.\Z")
_ABBREVIATION = lazy_regex(r"\b(?:[A-Za-z]\.){2,}\Z|\b(?:al|etc)\.\Z|[!?][\"”’)]\Z")


def split_sentences(text: str) -> list[Span]:
    """The `(start, end)` of each sentence. Only white space lies outside them."""
    return [span for start, end in _unwrapped_lines(text) for span in split_line(text, start, end)]


def wraps(line: str, following: str) -> bool:
    """Whether the break between two stripped lines is only there to keep them short."""
    tail = line[-12:]
    if _FINISHED.search(tail):
        return False
    if following[0].islower():
        return len(line) >= _WRAPPED_LINE or bool(_DANGLING_WORD.search(tail))
    return following[0].isalnum() and " " in line and bool(_DANGLING_WORD.search(tail))


def split_line(text: str, start: int, end: int) -> list[Span]:
    """The sentences of `text[start:end]`, in which a line break is just a space."""
    start, end = trim(text, start, end)
    if not _INNER_STOP.search(text, start, end):
        return [(start, end)] if start < end else []
    spans: list[Span] = []
    for cut in _boundaries(text, start, end):
        first, last = trim(text, start, cut)
        start = cut
        if first == last:
            continue
        if spans and _continues(text, spans[-1], first, last):
            first = spans.pop()[0]
        spans.append((first, last))
    return spans


def trim(text: str, start: int, end: int) -> Span:
    part = text[start:end].lstrip()
    start = end - len(part)
    return start, start + len(part.rstrip())


def _unwrapped_lines(text: str) -> Iterator[Span]:
    start, end, previous = 0, 0, ""
    for match in _LINE.finditer(text):
        line = match[0].strip()
        adjacent = text[end : match.start()] in ("\n", "\r\n")
        if not (previous and line and adjacent and wraps(previous, line)):
            yield start, end
            start = match.start()
        end, previous = match.end(), line
    yield start, end


def _boundaries(text: str, start: int, end: int) -> Iterator[int]:
    while start < end:
        stop = min(start + _WINDOW, end)
        window = _QUOTE.sub(_blank_stray, _MISLEADING.sub(_blank_stray, text[start:stop]))
        window = _WHOLE_WORD.sub(lambda word: "z" * len(word[0]), window)
        cuts = [
            start + sentence["end_index"]
            for sentence in sentencex.get_sentence_boundaries("en", window)[:-1]
        ]
        yield from cuts
        if stop == end:
            break
        # The window's last sentence is unfinished, so the next window starts within it.
        start = max([stop - _WINDOW // 4, *cuts[-1:]])
    yield end


def _blank_stray(match: re.Match[str]) -> str:
    if match["stray"]:
        return " " if match[0].isspace() else "_"
    return re.sub(r"[\n\r\ud800-\udfff]", " ", match[0])


def _continues(text: str, previous: Span, start: int, end: int) -> bool:
    if not _WORD.search(text, start, end):
        return True
    tail = text[max(previous[0], previous[1] - 12) : previous[1]]
    if tail[-1] in "」』":
        return text[start] in "とっ"
    if text[start] in ",;" or (text[start].islower() and _ABBREVIATION.search(tail)):
        return True
    return bool(_NO_BOUNDARY.search(tail) or (text[start].isdigit() and _SHORT_MONTH.search(tail)))
