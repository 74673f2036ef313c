"""Finds citation markers, in the spellings that models use."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Evidence
from groundsight.text import english
from groundsight.text.fences import outside_code
from groundsight.text.provider_markers import PROVIDER_HINT, PROVIDER_MARKER, read_provider_marker
from groundsight.text.sources import Named, Sources
from groundsight.text.thinking import split_thinking

_TARGET = r"(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}"
_CITING = "cite|citation|ref|source|source_id"
_CONTENTS = (
    "square",
    "double",
    "escaped",
    "wide",
    "tagged",
    "attribute",
    "anchored",
    "tex",
    "caret",
    "round",
)
_CANDIDATE = lazy_regex(
    # The first test saves trying every spelling at every letter.
    r"(?=[^\w\s]|[_¹²³⁴-⁹]|(?i:sou|ima)|cite|filec)(?:"
    r"(?P<code>`(?!(?i:image_?\d+)`|!\[)(?<![)\d]`)[^`\n]{1,500}+`)"
    rf"|{PROVIDER_MARKER}"
    rf"|(?P<aside>\((?:\[[^\[\]\n]{{1,200}}+\]\(https?://{_TARGET}\)[,; ]*)++\))"
    r"|(?<!\])\((?P<url>https?://[^()\s]{1,2000}+)\)"
    r"|(?<=[.,])(?P<raised>[¹²³⁴-⁹]⁰?)(?!\w)"
    r"|(?:^(?:[📄📎📚🔗] )?"
    r"|(?<=[.!?] ))[*_]{0,2}(?P<line>(?i:sources?)[*_]{0,2}:[^\n\[\]]{1,200}?)[.*_ ]{0,4}$"
    rf"|!\[(?P<alt>(?:[^\[\]\n]|\[[^\[\]\n]{{0,200}}+\]){{0,1000}})\](?: ?\((?P<file>{_TARGET})\))?"
    r"|(?:\[\[(?P<double>[^\[\]\n]{1,200}+)\]\]|\\\[(?P<escaped>\d[\d, -]{0,40}+)\\\]"
    rf"|(?<!\\)\[(?P<square>[^\[\]\n]{{1,300}}+)\])(?:\((?P<link>{_TARGET})\))?"
    r"|[【［〔⟦](?P<wide>[^【】［］〔〕⟦⟧†\n]{1,200}+)(?:†[^【】\n]{0,200}+)?[】］〕⟧]"
    rf"|<(?P<tag>sup|{_CITING})>(?:<a [^<>]{{0,300}}+>)?\[?(?P<tagged>[^<>\[\]\n]{{1,100}}+)\]?"
    r"(?:</a>)?</(?P=tag)>"
    rf"|<(?P<empty>{_CITING}) \w+=[\"']?(?P<attribute>[^\"'<>/\n]{{1,200}}+)[^<>/]{{0,200}}+"
    r"(?:/>|></(?P=empty)>)"
    r"|<img [^<>]{0,200}?src=[\"'](?P<shown>[^\"'<>]++)[^<>]{0,300}+>"
    r"|<a [^<>]{0,300}+>\[(?P<anchored>\d{1,3})\]</a>|\\cite[pt]?\{(?P<tex>[^{}\n]{1,200}+)\}"
    r"|(?<![\d)])\^\[?(?P<caret>\d[\d, ]{0,40}+)(?:\]?\^|\])"
    r"|\( ?(?P<round>(?i:source|doc|passage|ref|image|id:|cit|(?:chunk|context|excerpt) (?=\d))"
    r"[^()\[\]\n]{1,200}+"
    r"|(?=[^()\n]{0,120}?(?i:\b(?:pp?\.|pg|pages?|slides?) ?\d|\.(?:pdf|docx|pptx|xlsx|txt|md)\b))"
    r"[^()\[\]\n]{1,200}+)\)"
    r"|(?<![\w/<.-])(?P<bare>(?i:image)[_ ]?\d{1,6}+)(?![\w/>]|\.\w))",
    re.M,
)
_HINT = lazy_regex(
    rf"[\[【［〔⟦(^¹²³⁴-⁹]|<(?:sup|img|{_CITING})\b|\\cite"
    rf"|image[_ ]?\d|sources?\W{{0,2}}:|{PROVIDER_HINT}",
    re.I,
)
_VARIABLE = lazy_regex(r"(?<![\w'’.-])(?:[b-z]|[xyz]s|arr|args|argv|nums|lst|[a-z]+_[a-z_]+)\Z")
_BEFORE_DATA = lazy_regex(r"(?:[=∈]|\b(?:interval|array|vector|tuple|coordinates|the range)) ?\Z")
_LIST_OF_NUMBERS = lazy_regex(r"\s*+\[[\d, ]++\]\.?\s*+")
_ENDS_LINE = lazy_regex(r"[ .]*(?:$|\[)", re.M)
_LINK_WORD = lazy_regex(r"source|ref|citation|link|↗|🔗", re.I)
_DASHES = ("-", "–", "—")


@dataclass(frozen=True, slots=True)
class Marker:
    start: int
    end: int
    cited: tuple[int, ...]
    dangling: tuple[str, ...]
    is_picture: bool = False
    is_word: bool = False
    """Written without brackets, as `image2` is, and so most likely part of the sentence."""
    label: str = ""
    """The words of a link, which stay in the sentence."""
    caption: str = ""
    """The alternative text of an embedded picture."""


def has_citations(answer: str, evidence: Sequence[Evidence] = ()) -> bool:
    """Whether the answer holds a marker, even one that names no evidence."""
    markers = find_markers(split_thinking(answer)[0], evidence)
    return any(marker.cited or marker.dangling for marker in markers)


def find_markers(answer: str, evidence: Sequence[Evidence]) -> Iterator[Marker]:
    """The markers outside code, in order. A `[0]` among them shows that numbers count from 0."""
    markers = list(_markers(answer, evidence, Sources(evidence)))
    if evidence and any("[0]" in marker.dangling for marker in markers):
        from_zero = list(_markers(answer, evidence, Sources(evidence, first_number=0)))
        if not any(f"[{len(evidence)}]" in marker.dangling for marker in from_zero):
            return iter(from_zero)
    return iter(markers)


def _markers(answer: str, evidence: Sequence[Evidence], sources: Sources) -> Iterator[Marker]:
    # With nothing to cite, "[3, 4]" alone is the answer.
    if not _HINT.search(answer) or (not evidence and _LIST_OF_NUMBERS.fullmatch(answer)):
        return
    subscript_end = -1
    previous: Marker | None = None
    for match in (m for span in outside_code(answer) for m in _CANDIDATE.finditer(answer, *span)):
        if match["square"] and (match.start() == subscript_end or _is_data(match)):
            subscript_end = match.end()
        elif marker := _read(match, sources):
            previous = _as_range(answer, previous, marker, sources) or marker
            yield previous


def _is_data(match: re.Match[str]) -> bool:
    content = match["square"]
    if not content[0].isdigit():
        return False
    before = match.string[max(0, match.start() - 24) : match.start()]
    if content == "0" and before[-1:].isalnum():
        return True
    return bool(_VARIABLE.search(before) or ("," in content and _BEFORE_DATA.search(before)))


def _read(match: re.Match[str], sources: Sources) -> Marker | None:
    if match["code"]:
        return None
    if match["aside"]:
        addresses = re.findall(rf"\]\(({_TARGET})\)", match["aside"])
        named: Named | None = Named.joined(map(sources.linked, addresses))
    elif match["url"] or match["raised"]:
        # An address or a raised digit that names no evidence may be part of what is said.
        digits = unicodedata.normalize("NFKC", match["raised"] or "")
        named = sources.read(digits) if digits else sources.linked(match["url"])
        named = named if named and named.cited else None
    elif match["line"]:
        named = (
            None
            if english.has_verb(match["line"])
            else sources.read(re.sub(r"[*`]|_(?=:)|(?<=:)_+", "", match["line"]))
        )
    elif not (named := read_provider_marker(match, sources)):
        return _read_common(match, sources)
    return Marker(*match.span(), named.cited, named.dangling) if named else None


def _read_common(match: re.Match[str], sources: Sources) -> Marker | None:
    if match["alt"] is not None:
        return _embedded_picture(match, sources)
    start, end = match.span()
    if shown := match["shown"]:
        found = sources.read(shown)
        found = found if found and found.cited else Named(dangling=(shown[:80],))
        return Marker(start, end, found.cited, found.dangling, is_picture=True)
    if name := match["bare"]:
        if (position := sources.by_name(name)) is not None:
            return Marker(start, end, (position,), (), is_picture=True, is_word=True)
        return None if " " in name else Marker(start, end, (), (name,), True, is_word=True)
    content = next(filter(None, match.group(*_CONTENTS)))
    named = None if match["link"] and _is_in_sentence(match) else sources.read(content)
    if named is None:
        return _link(match, content, sources) if match["link"] else None
    if (match["tag"] == "sup" or match["caret"]) and "[" not in match[0] and _is_exponent(match):
        return None
    if match["link"] and " " in match["link"] and '"' not in match["link"]:
        end = match.start("link") - 1  # an aside in brackets, not an address
    is_picture = content[:2].lower() == "im" or bool(
        named.cited and sources.are_pictures(named.cited)
    )
    return Marker(start, end, named.cited, named.dangling, is_picture)


def _link(match: re.Match[str], label: str, sources: Sources) -> Marker | None:
    """A link to a source cites it. Its words stay, unless it stands apart from the sentence."""
    named = sources.linked(match["link"])
    before = match.string[max(0, match.start() - 2) : match.start()]
    follows_sentence = re.search(r"[.!?] ?$", before) and _ENDS_LINE.match(
        match.string, match.end()
    )
    if follows_sentence or _LINK_WORD.fullmatch(label):
        return Marker(*match.span(), named.cited, named.dangling)
    return Marker(*match.span(), named.cited, (), label=label) if named.cited else None


def _is_in_sentence(match: re.Match[str]) -> bool:
    """Whether a link's words go on into the sentence, as in "[report.pdf](…) says"."""
    is_name = not re.search(r"\d", match["square"] or "0")
    return is_name and bool(re.match(r" [a-z]", match.string[match.end() : match.end() + 2]))


def _is_exponent(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 4) : match.start()]
    return bool(re.search(r"(?:\d|\b[a-z]|\b[kcm]m|\bft)\Z", before))


def _embedded_picture(match: re.Match[str], sources: Sources) -> Marker | None:
    target = (match["file"] or "").partition(' "')[0].strip("<>{} ")
    start = match.start()
    if match["file"] is None and match.string[start - 1 : start].strip():
        # "Look![1]" is an exclamation and a marker.
        cite = sources.read(match["alt"])
        return Marker(start + 1, match.end(), cite.cited, cite.dangling) if cite else None
    named = sources.read(target or match["alt"])
    if target and not (named and named.cited):
        named = Named(dangling=(target[:80],))
    named = named or Named()
    caption = match["alt"].strip("{} ")
    return Marker(start, match.end(), named.cited, named.dangling, True, caption=caption)


def _as_range(
    answer: str, previous: Marker | None, marker: Marker, sources: Sources
) -> Marker | None:
    """Reads the second marker of `[1]-[3]` as the range."""
    if not previous or marker.start != previous.end + 1 or answer[previous.end] not in _DASHES:
        return None
    ends = [answer[part.start : part.end].strip("[]") for part in (previous, marker)]
    named = sources.read("-".join(ends)) if all(map(str.isdecimal, ends)) else None
    return Marker(previous.end, marker.end, named.cited, named.dangling) if named else None
