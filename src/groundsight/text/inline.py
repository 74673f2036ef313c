"""Takes citation markers and inline Markdown out of a sentence, and leaves it readable."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Evidence
from groundsight.text import english
from groundsight.text.citations import Marker, find_markers
from groundsight.text.provider_markers import SILENT_MARKUP
from groundsight.text.sentences import Span, split_line, trim
from groundsight.text.thinking import INLINE_TOKEN

_BETWEEN_MARKERS = lazy_regex(r"[ ,;，、*`]{0,5}(?:(?:and|&) [*`]{0,2})?")
_OPENER = lazy_regex(
    r"(?:\((?:(?:see|sources?|from|in|cf\.|as (?:shown|seen) in|refs?):? )?|<sup>|[*`]{1,2})\Z",
    re.I,
)
_CLOSERS = {"(": ")", "<": "</sup>"}
_REPORTED = (
    "shown|seen|stated|noted|mentioned|described|illustrated|depicted|indicated|reported|detailed"
    "|highlighted|evidenced|presented|provided|outlined|confirmed|supported|explained|found"
)
_ATTRIBUTION = lazy_regex(
    rf"(?:, ?)?\b(?:according to|based on|as per|as (?:{_REPORTED}) (?:in|by)) \Z", re.I
)
_OPENING_ATTRIBUTION = lazy_regex(r"\s*(?:in|from|per) \Z", re.I)
_BEFORE_NOUN = lazy_regex(
    rf"(?:\b(?:(?:{_REPORTED}|data|information|table|chart|text) (?:in|by|from)|according to"
    r"|based on|refer to)|(?:^|, )(?:in|from|see|using)) \Z",
    re.I,
)
_BEFORE_WORD = lazy_regex(r"\b(?:in|from|by|of|to|on|at|and|see|with|than|is|per|both) \Z", re.I)
_NAMED_ALREADY = lazy_regex(r"\b(?:image|source|document|passage|quote|figure|table)s? \Z", re.I)
_CLAUSE_START = lazy_regex(r"(?:^|[.!?:] |^\w+, |[.!?] \w+, |\b(?:while|whereas) )\s*\Z")
_VERB_NEXT = lazy_regex(r" (?!and\b|or\b|as\b)[a-z]+\b")

_MARKUP = lazy_regex(r"[*_`~\[<\\$&\ue203-\ue206]")
_SILENT = lazy_regex(f"{SILENT_MARKUP}|{INLINE_TOKEN}")
_VERBATIM = lazy_regex(
    r"(?P<ticks>`{1,3}+)(?P<code>[^`\n]{1,500}+)(?P=ticks)"
    r"|\[(?P<label>[^\[\]\n]{1,300}+)\]\((?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}"
    r"(?: \"[^\"]{0,200}+\")?\)|<?(?P<address>https?://[^\s<>]{0,2000}[^\s<>.,;:!?)*])>?"
    r"|\\\((?P<round>(?:[^\\]|\\[^()]){1,500})\\\)|\\\[(?P<square>(?:[^\\]|\\[^\[\]]){1,500})\\\]"
    r"|\$\$(?P<display>[^$]{1,300}+)\$\$"
    r"|\$(?P<math>(?=[^$]{0,300}\\)[^$\n]{1,300}+|[^$\s]{1,40}+|[A-Za-z][^$\n]{0,60}+)\$(?!\d)"
    r"|\\(?P<escaped>[*_`#\[\]$%&|~.!<>-])"
)
_TEX_WRAPPER = lazy_regex(
    r"\\(?:boxed|text|textbf|mathrm|mathbf)\{((?:[^{}]|\{[^{}]{0,200}+\}){0,300})\}"
)
_TEX_FRACTION = lazy_regex(r"\\[dt]?frac\{([\w.,]{1,30})\}\{([\w.,]{1,30})\}")
_TEX_SYMBOLS = {
    r"\times": "×", r"\approx": "≈", r"\cdot": "·", r"\div": "÷", r"\angle": "∠", r"\pi": "π",
    r"^\circ": "°", r"^{\circ}": "°", r"\%": "%", r"\$": "$", r"\triangle": "△", r"\neq": "≠",
}  # fmt: skip
_TEX_SYMBOL = lazy_regex(f"(?:{'|'.join(map(re.escape, _TEX_SYMBOLS))})(?![a-z])")
_EMPHASIS = lazy_regex(
    r"(?<![\d*])\*{2,3}+|\*{2,3}+(?!\d)|~~|(?<![A-Za-z\d)*])\*(?=\S)|(?<=[^\s*])\*(?![A-Za-z\d(])"
    r"|(?<!\w)_{1,2}(?=[^\W_])|(?<=[^\s_])_{1,2}(?!\w)"
    r"|</?(?:a|b|i|u|em|small|font|cite|strong|code|mark|sub|span|p|li|ul|ol|div|caption"
    r"|figcaption)(?: [a-z]+=[^<>]{0,200}+)?>"
)
_ENTITY = lazy_regex(r"&(?:[A-Za-z]{2,8}|#\d{2,5}|#x[\dA-Fa-f]{2,5});")
_LINE_BREAK = lazy_regex(r"<br ?/?>")


def strip_citations(answer: str, evidence: Sequence[Evidence] = ()) -> str:
    """The answer without its citation markers, and otherwise as written."""
    markers = group(answer, list(find_markers(answer, evidence)))
    parts, position = [], 0
    for marker in markers:
        before = answer[position : marker.start]
        parts.append(before + marker.label if marker.label else _close_up(before, answer, marker))
        position = marker.end
    return _SILENT.sub("", ("".join(parts) + answer[position:]).strip() if markers else answer)


def group(answer: str, markers: Sequence[Marker]) -> list[Marker]:
    """Makes one marker of each run, such as `([1], [2])`, with the punctuation that wraps it."""
    runs: list[list[Marker]] = []
    for marker in markers:
        last = runs[-1][-1] if runs else None
        if last and not (last.label or marker.label) and _adjoin(answer, last, marker):
            runs[-1].append(marker)
        else:
            runs.append([marker])
    grouped: list[Marker] = []
    for run in runs:
        marker = run[0]
        if len(run) > 1:
            marker = replace(
                marker,
                end=run[-1].end,
                cited=tuple(dict.fromkeys(at for part in run for at in part.cited)),
                dangling=tuple(dict.fromkeys(name for part in run for name in part.dangling)),
            )
        grouped.append(_with_wrapping(answer, marker, grouped[-1].end if grouped else 0))
    return grouped


def sentences(answer: str, start: int, end: int, markers: Sequence[Marker]) -> Iterator[Span]:
    """The sentences of a block. Markers that follow a full stop stay with the sentence before."""
    if not markers and not _MARKUP.search(answer, start, end):
        yield from split_line(answer, start, end)
        return
    masked = _mask(answer, start, end, markers)
    spans = split_line(masked, 0, len(masked))
    opening = start
    for (_, stop), (following, _) in pairwise(spans):
        gap = answer[start + stop : start + following]
        emphasis = len(gap) - len(gap.rstrip("*_~"))
        cut = start + following - (emphasis if emphasis < len(gap) else 0)
        yield trim(answer, opening, cut)
        opening = cut
    yield trim(answer, opening, end)


def plain(answer: str, start: int, end: int, markers: Sequence[Marker] = ()) -> str:
    """The words of `answer[start:end]`. A marker that serves as a noun becomes "the source"."""
    parts: list[str] = []
    position, capitalise = start, False
    for marker in markers:
        before = answer[position : marker.start]
        position = marker.end
        opens = not parts
        after = answer[position : min(end, position + 24)]
        attribution = _ATTRIBUTION.search(before, max(0, len(before) - 40)) or (
            opens and _OPENING_ATTRIBUTION.match(before)
        )
        if marker.label:
            parts.append(before + marker.label)
        elif attribution and after[:1] in ("", ",", ".", ":"):
            parts.append(before[: attribution.start()])
            if opens and not parts[-1].strip():
                position, capitalise = min(end, position + 1), True
        elif _is_noun(before[-40:], opens, marker, after):
            parts.append(before + ("the image" if marker.is_picture else "the source"))
            capitalise |= opens and not before.strip()
        else:
            parts.append(_close_up(before, answer, marker))
    text = unformatted("".join(parts) + answer[position:end])
    if markers:
        text = text.lstrip(",:;-– ").replace(",.", ".").replace(":.", ".").replace(",,", ",")
        text = re.sub(r"(?<![.])([.!?。])\.$", r"\1", text)
    return text[:1].upper() + text[1:] if capitalise else text


def unformatted(text: str) -> str:
    """`text` on one line, without inline Markdown, HTML or TeX delimiters."""
    if not _MARKUP.search(text):
        return " ".join(text.split()) if "\n" in text or "\r" in text else text.strip()
    text = _SILENT.sub("", text)
    parts, position = [], 0
    for match in _VERBATIM.finditer(text):
        parts += [_prose(text, position, match.start()), _verbatim(match)]
        position = match.end()
    return " ".join("".join([*parts, _prose(text, position, len(text))]).split())


def _prose(text: str, start: int, end: int) -> str:
    # One character either side tells `2*3` from emphasis.
    left, right = text[max(0, start - 1) : start] and "\0", text[end : end + 1] and "\0"
    words = _EMPHASIS.sub("", left + text[start:end] + right)
    words = words[len(left) : len(words) - len(right)]
    words = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _LINE_BREAK.sub(" ", words))
    return _readable_tex(words) if "\\" in words else words


def _verbatim(match: re.Match[str]) -> str:
    if match["label"]:
        return _EMPHASIS.sub("", match["label"]).replace("`", "")
    if literal := match["code"] or match["address"] or match["escaped"]:
        return literal
    return _readable_tex(match[match.lastgroup or 0]).strip()


def _readable_tex(text: str) -> str:
    text = _TEX_WRAPPER.sub(r"\1", _TEX_WRAPPER.sub(r"\1", text))
    return _TEX_SYMBOL.sub(
        lambda symbol: _TEX_SYMBOLS[symbol[0]], _TEX_FRACTION.sub(r"\1/\2", text)
    )


def _adjoin(answer: str, first: Marker, second: Marker) -> bool:
    return bool(_BETWEEN_MARKERS.fullmatch(answer, first.end, second.start))


def _with_wrapping(answer: str, marker: Marker, earliest: int) -> Marker:
    for _ in range(2):
        opener = _OPENER.search(answer, max(earliest, marker.start - 20), marker.start)
        closer = opener and _CLOSERS.get(opener[0][0], opener[0])
        if not (opener and closer and answer.startswith(closer, marker.end)) or marker.label:
            break
        is_word = marker.is_word and closer != ")"
        marker = replace(
            marker, start=opener.start(), end=marker.end + len(closer), is_word=is_word
        )
    return marker


def _close_up(before: str, answer: str, marker: Marker) -> str:
    """`before`, less the space that the marker's removal would leave over."""
    following = answer[marker.end : marker.end + 1]
    if not following.isalnum():
        return before.rstrip(" \t")
    glued = before[-1:].strip() and before[-1].isascii() and following.isascii()
    return before + " " if glued else before


def _is_noun(before: str, opens: bool, marker: Marker, after: str) -> bool:
    if _NAMED_ALREADY.search(before):
        return False
    if _BEFORE_NOUN.search(before):
        return True
    if (marker.is_word or marker.caption) and _BEFORE_WORD.search(before):
        return True
    if marker.is_word and before[-2:-1].isalpha() and after[:1] == ",":
        return True
    if before.endswith(", ") and english.is_verb(["source", *after.split()[:1], "."], 1):
        return True
    is_subject = marker.is_word or (opens and _CLAUSE_START.search(before))
    return bool(is_subject and _VERB_NEXT.match(after))


def _mask(answer: str, start: int, end: int, markers: Sequence[Marker]) -> str:
    """The block at the same length, with nothing in it that could mislead the segmenter."""
    parts, position = [], start
    for marker in markers:
        is_subject = marker.label or _VERB_NEXT.match(answer, marker.end, end)
        filler = "X" if is_subject else " "
        parts += [answer[position : marker.start], filler * (marker.end - marker.start)]
        position = marker.end
    masked = "".join(parts) + answer[position:end]
    # What opens a cited passage goes with the sentence after it, and what closes one, before.
    masked = _SILENT.sub(lambda it: (" " if "end" in it[0] else "X") * len(it[0]), masked)
    masked = _VERBATIM.sub(lambda match: "X" * len(match[0]), masked)
    return _EMPHASIS.sub(lambda match: " " * len(match[0]), masked)
