"""Turns the block structure of an HTML answer into Markdown, leaving every word in its place."""

import re

from groundsight.core.patterns import lazy_regex
from groundsight.text.fences import outside_code

_TAG = lazy_regex(
    r"<(?P<close>/)?(?P<name>p|div|ul|ol|li|dl|dt|dd|h[1-6]|table|thead|tbody|tfoot|tr|td|th|br|hr"
    r"|blockquote|section|article|main|header|footer|html|body|colgroup|col|!doctype"
    r"|details)"
    r"(?: html|(?:\s+[\w-]+=(?:\"[^\"<>]*+\"|'[^'<>]*+'|[\w%]++))*)\s*/?>",
    re.I,
)
_RUN = lazy_regex(rf"`[^`\n]{{1,200}}`|(?P<run>(?<!\s)\s*+(?:{_TAG.pattern}\s*+)+)", re.I)
_STRUCTURE = lazy_regex(r"</(?:p|div|ul|ol|li|dl|h[1-6]|table|tr)>|<(?:li|br ?/?)>", re.I)
_HIDDEN = lazy_regex(
    r"<(head|style|script|pre)\b[^<>]{0,200}>.{0,20000}?</\1>|<!--.{0,2000}?-->", re.I | re.S
)
_TITLED = lazy_regex(
    r"`[^`\n]{1,200}`|(?P<opening><(?P<holder>table|details)\b[^<>]{0,200}+>\s*+<(?:caption|summary)>)"
    r"(?P<title>.{0,200}?)</(?:caption|summary)>"
)
_FENCED = lazy_regex(r"\s*(```html)\s*<(?:table|[uo]l|p|h\d|div)\b[^`]*(```)\s*", re.I)


def as_markdown(answer: str) -> str:
    """A text of the same length, in which tags have given way to bullets, `#` and `|`."""
    if "<details" in answer or "<caption" in answer:
        answer = _TITLED.sub(_as_heading, answer)
    if not _STRUCTURE.search(answer):
        return answer
    if _FENCED.fullmatch(answer):
        answer = re.sub(r"(?i)```(?:html)?", _blank, answer)
    parts, position, writer = [], 0, _Writer()
    for start, end in outside_code(answer):
        prose = _HIDDEN.sub(_blank, answer[start:end])
        parts += [answer[position:start], _RUN.sub(writer.replace, prose)]
        position = end
    return "".join(parts)


def _as_heading(match: re.Match[str]) -> str:
    """A table's caption, or the summary of folded details."""
    if not match["opening"]:
        return match[0]
    closing = "<table>" if match["holder"] == "table" else "<br>"
    return f"{'<h3>'.rjust(len(match['opening']))}{match['title']}{closing}".ljust(len(match[0]))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


class _Writer:
    def __init__(self) -> None:
        self.lists = 0
        self.in_cell = False
        self.is_header = False
        self.has_header = False

    def replace(self, run: re.Match[str]) -> str:
        """The Markdown for a run of tags: what ends the line before, and what opens the next."""
        if not run["run"]:
            return run[0]
        tags = [(tag["close"] or "") + tag["name"].lower() for tag in _TAG.finditer(run[0])]
        self.lists += sum(map(tags.count, ("ul", "ol"))) - sum(map(tags.count, ("/ul", "/ol")))
        size = len(run[0])
        if {"td", "th", "/td", "/th", "tr", "/tr"} & set(tags):
            ending, opening = self._in_table(tags)
        elif self.in_cell or (set(tags) == {"br"} and _in_markdown_row(run)):
            return " " * size
        elif "li" in tags or "dd" in tags:
            ending, opening = "", "\n" + " " * min(self.lists - 1, size - 3) + "- "
        elif "dt" in tags:
            ending, opening = "", "\n### "
        elif heading := next((tag for tag in tags if re.fullmatch(r"h\d", tag)), None):
            ending, opening = "", "\n" + "#" * min(int(heading[1]), 3) + " "
        else:
            ending, opening = "", "\n\n"
        return (ending + opening.rjust(size - len(ending)))[-size:]

    def _in_table(self, tags: list[str]) -> tuple[str, str]:
        cells = [tag for tag in tags if tag in ("td", "th")]
        was_in_cell, self.in_cell = self.in_cell, bool(cells)
        if not {"tr", "/tr", "/table"} & set(tags):
            self.is_header &= "td" not in cells
            return "", "| " * len(cells)
        # Rows under a header need no outer bars, which would put part of a tag into the claim.
        ending = "\n-|-" if self.is_header else "|" if was_in_cell and not self.has_header else ""
        self.is_header = set(cells) == {"th"} and (not was_in_cell or "table" in tags)
        self.has_header = self.is_header or (self.has_header and "table" not in tags)
        bars = len(cells) - (self.has_header and len(cells) == 1)
        return ending, "\n" + "| " * bars


def _in_markdown_row(run: re.Match[str]) -> bool:
    before = run.string[max(0, run.start() - 1_000) : run.start()]
    return "|" in before.rpartition("\n")[2]
