"""The blocks of an answer: Markdown as models write it, which is looser than CommonMark.

A line break ends a block, indentation never means code, and reasoning tags divide the text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from groundsight.core.patterns import lazy_regex
from groundsight.text.fences import outside_code
from groundsight.text.sentences import Span, trim, wraps
from groundsight.text.thinking import CONTROL_TOKEN, INLINE_TOKEN, THINKING_TAG

ANSWER_SECTIONS = ("answer", "final_answer", "conclusion")


class Form(Enum):
    PARAGRAPH = auto()
    ITEM = auto()
    HEADING = auto()
    TABLE_HEADER = auto()
    TABLE_ROW = auto()
    FORMULA = auto()


@dataclass(slots=True)
class Block:
    form: Form
    start: int
    """After the bullet, `#` or label."""
    end: int
    indent: int = 0
    section: str | None = None
    """The tag around it, in lower case. Every kind of thinking tag counts as `think`."""
    label: str | None = None
    """`step`, `answer` or `conclusion` if such a label opened it, `number` after `1.`."""
    level: int = 7
    """A heading's number of `#`. A line in bold ranks below them all."""


_TAG = (
    r"<(?P<close>/)?(?P<tag>answer|final_answer|summary|caption|conclusion)>"
    rf"|{THINKING_TAG}|(?!{INLINE_TOKEN})(?:{CONTROL_TOKEN})"
)
_NAMELESS_TAG = re.sub(r"\?P<\w+>", "?:", _TAG)
_LINE = lazy_regex(
    rf"{_TAG}|(?P<line>(?:[^\n\r\u2028\u2029<\[◁]++|(?!{_NAMELESS_TAG})[<\[◁])+)", re.I
)
_RULE = lazy_regex(r"[-=*_:|+ ]++$|\[\^[^\]]{1,40}\]:|\[[^\]]{1,40}\]: ?https?:")
_TABLE_RULE = lazy_regex(r"(?=.*\|)(?=.*-)[-:| ]++$")
_PREFIX = lazy_regex(
    r"(?:> ?)*(?:(?P<hashes>#{1,6}+)[ \t]++)?"
    r"(?:(?P<bullet>[-*+–—][ \t]++(?:\[[ xX]\] )?|[•◦▪●‣・·][ \t]*+)"
    r"|(?P<number>(?:\*\*)?(?:\d{1,3}[.)](?:\*\*)?[ \t]++|\(\d{1,2}\)[ \t]++"
    r"|\d{1,2}[、．）](?!\d))))?"
)
_STEP = r"(?:step|schritt|étape|paso|шаг|步骤|ステップ) ?\d{1,3}|第[一二三四五六七八九十\d]{1,3}步"
_LABEL = lazy_regex(
    rf"[*_]{{0,2}}(?:(?P<step>{_STEP})[*_]{{0,2}}(?: ?[:：.)、，]| [-–—]|$)"
    r"|(?:(?P<answer>(?:final |short |correct )?answer|答案)|(?P<conclusion>conclusion|结论)"
    r"|reasoning|thought|observation|explanation|rationale)[*_]{0,2}(?: ?[:：]|$))"
    r"(?:[*_]{1,2}(?!\S))?\s*+",
    re.I,
)
_NEXT_STEP = lazy_regex(r"(?<=[\s.。])(?:\*\*)?(?:Step|STEP|步骤) ?\d{1,3}(?:\*\*)?[:：]")
_TITLE = lazy_regex(
    r"(\*\*|__)[^*_]{1,120}+(?<![.!。])\1:?(?: ?\[[\d, ]+\])*$|<(b"
    r"|strong)>[^<>]{1,120}+(?<![.!。])</\2>:?$"
)
_PLAIN_TITLE = lazy_regex(r"(?:[^\s:：,;]++ ){0,3}[^\s:：,;]++(?<![.!?。！？])")
_FIELD = lazy_regex(r"[^:\n]{1,40}: \S")
_CELL = lazy_regex(r"(?:\\\||[^|])+")
_MATH_OPENERS = {"\\[": "\\]", "$$": "$$"}


def read_blocks(answer: str) -> Iterator[Block]:
    """The blocks in order. Code, rules and footnote definitions are left out."""
    pending: Block | None = None
    previous = ""
    for block in _with_plain_titles(answer, list(_line_blocks(answer))):
        line = answer[block.start : block.end]
        if pending and _continues(answer, pending, block) and line and wraps(previous, line):
            pending.end = block.end
        else:
            if pending:
                yield pending
            pending = block
        previous = line
    if pending:
        yield pending


def cells(answer: str, row: Block) -> list[Span]:
    return [trim(answer, *cell.span()) for cell in _CELL.finditer(answer, row.start, row.end)]


def _with_plain_titles(answer: str, blocks: list[Block]) -> list[Block]:
    """Makes headings of short lines that each stand over a list. One alone may be the answer."""
    titles = [
        block
        for block, following in pairwise(blocks)
        if block.form is Form.PARAGRAPH
        and not block.label
        and _PLAIN_TITLE.fullmatch(answer, block.start, block.end)
        and (
            following.form in (Form.ITEM, Form.TABLE_HEADER)
            or _FIELD.match(answer, following.start, following.end)
        )
    ]
    for block in titles if len(titles) > 1 else ():
        block.form = Form.HEADING
    return blocks


def _continues(answer: str, block: Block, following: Block) -> bool:
    return (
        block.form in (Form.PARAGRAPH, Form.ITEM)
        and following.form is Form.PARAGRAPH
        and following.label is None
        and block.start < block.end
        and answer[block.end : following.start].strip(" \t\r") == "\n"
    )


def _lines(answer: str) -> Iterator[Block]:
    """Each line outside code, as a paragraph."""
    section = None
    for span in outside_code(answer):
        for match in _LINE.finditer(answer, *span):
            if match["tag"]:
                section = None if match["close"] else match["tag"].lower()
            elif match["opening"] or match["closing"]:
                section = "think" if match["opening"] else None
            elif match["line"] and not match["line"].isspace():
                start, end = trim(answer, *match.span())
                yield Block(Form.PARAGRAPH, start, end, start - match.start(), section)


def _line_blocks(answer: str) -> Iterator[Block]:
    lines = list(_lines(answer))
    texts = [answer[line.start : line.end] for line in lines] + [""]
    in_table, resume = False, 0
    for index, line in enumerate(lines):
        text, following = texts[index], texts[index + 1]
        if index < resume or _RULE.match(text):
            continue
        heads_table = "|" in text and bool(_TABLE_RULE.match(following))
        in_table = heads_table or ("|" in text and (in_table or text[0] == text[-1] == "|"))
        if in_table:
            line.form = Form.TABLE_HEADER if heads_table else Form.TABLE_ROW
            yield line
        elif length := _formula_lines(texts[index : index + 12]):
            resume = index + length
            line.form, line.end = Form.FORMULA, lines[resume - 1].end
            yield line
        else:
            is_ruled = following.startswith("---") and bool(_PLAIN_TITLE.fullmatch(text))
            is_ruled = is_ruled and answer.count("\n", line.end, lines[index + 1].start) == 1
            if (is_ruled or following.startswith("===")) and not following.strip("=-"):
                line.form = Form.HEADING
            yield from _steps_of_line(answer, line)


def _formula_lines(lines: list[str]) -> int:
    closer = _MATH_OPENERS.get(lines[0][:2])
    if closer:
        for count, line in enumerate([lines[0][2:], *lines[1:]], 1):
            if closer in line:
                return count if line.rstrip(".,").endswith(closer) else 0
    return 0


def _steps_of_line(answer: str, line: Block) -> Iterator[Block]:
    block = _without_prefix(answer, line)
    end = block.end
    for step in _NEXT_STEP.finditer(answer, block.start, end):
        before = answer[max(block.start, step.start() - 4) : step.start()].rstrip()
        if block.label == "step" or not before[-1:].isalpha():
            block.end = trim(answer, block.start, step.start())[1]
            yield block
            block = Block(Form.PARAGRAPH, step.start(), end, line.indent, line.section)
            block = _without_prefix(answer, block)
    yield block


def _without_prefix(answer: str, block: Block) -> Block:
    opening = block.start
    if prefix := _PREFIX.match(answer, block.start, block.end):
        block.start = prefix.end()
        if prefix["hashes"]:
            block.form, block.level = Form.HEADING, len(prefix["hashes"])
        elif prefix["bullet"] or prefix["number"]:
            block.form = Form.ITEM
        block.label = "number" if prefix["number"] else None
    title = _TITLE.match(answer, block.start, block.end)
    if title or _TITLE.match(answer, opening, block.end):
        block.form = Form.HEADING if block.form is Form.PARAGRAPH or not title else block.form
    for _ in range(2):  # as in "Step 3: Conclusion: …"
        if label := _LABEL.match(answer, block.start, block.end):
            block.start = label.end()
            block.label = "step" if block.label == "step" else label.lastgroup or block.label
    block.start, block.end = trim(answer, block.start, block.end)
    return block
