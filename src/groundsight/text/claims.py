"""Cuts an answer into claims."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from groundsight.core.claim import THINKING, Claim, Span
from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_CLAIMS
from groundsight.core.patterns import lazy_regex
from groundsight.core.record import Evidence
from groundsight.text import english, inline, unchecked
from groundsight.text.bare_answers import is_announced
from groundsight.text.blocks import ANSWER_SECTIONS, Block, Form, cells, read_blocks
from groundsight.text.citations import Marker
from groundsight.text.context import Context
from groundsight.text.data_fences import find_data
from groundsight.text.drafts import Draft
from groundsight.text.frames import without_frame
from groundsight.text.html import as_markdown
from groundsight.text.json_values import Value, find_json
from groundsight.text.locations import FILE_END, PAGES
from groundsight.text.marked import MarkedAnswer
from groundsight.text.outline import (
    LONGEST_CONTEXT,
    Outline,
    Parent,
    inline_label,
    is_title_of_items,
)
from groundsight.text.sentences import trim
from groundsight.text.thinking import find_thinking

_FORMULA = "formula"
_SOURCE_LIST = "source list"

_WORD = lazy_regex(r"[^\W_]")
_SOURCES_TITLE = lazy_regex(
    r"(?:(?:sources?|references?|citations?)(?: used| cited| consulted)?|bibliography"
    r"|参考文献|参考资料|来源)[:：.]?",
    re.I,
)
_POINTER = lazy_regex(
    r"(?:see(?: also)?(?: the (?:source|image))?|and|the (?:source|image))\W*", re.I
)
_ENUMERATOR = lazy_regex(r"\d{1,2}\.")
_SHORT_ANSWER = lazy_regex(r"(?i:yes|no)|[A-J]|\d\S*")
_SOURCE_LINE = lazy_regex(r"\(?(?:sources?|references?|citations?): (?P<named>.{1,200})", re.I)
_FOOTNOTE = lazy_regex(
    rf"(?:the source )?(?:https?://\S+|\S+{FILE_END}(?:, {PAGES.pattern})?)\.?",
    re.I,
)
_ANSWER_KEY = lazy_regex(r"(?:final[_ ]?)?(?:answer|response|reply|output|text|content)", re.I)
_SOURCE_KEY = lazy_regex(r"(?:sources?|citations?|references)(?:_\w+)?|confidence(?:_\w+)?", re.I)
_ARITHMETIC = lazy_regex(r"(?=.*[=≈])[-−+×÷*/=≈()%$€£.,\d ]+")


def split_claims(
    answer: str,
    question: str | None = None,
    evidence: Sequence[Evidence] = (),
    *,
    thinking: bool = False,
) -> list[Claim]:
    """The answer's sentences, list items, table rows and JSON values, in order.

    A model's thinking is left out. With `thinking`, its sentences are there too, as unchecked
    claims. Raises `RecordError` if there are more than `MAX_CLAIMS`.
    """
    thoughts = find_thinking(answer)
    claims = _Splitter(answer, _blanked(answer, thoughts), question, evidence).split()
    if thinking and thoughts:
        edges = [0, *(edge for span in thoughts for edge in span), len(answer)]
        thought = _blanked(answer, list(zip(edges[::2], edges[1::2], strict=True)))
        claims += [
            replace(
                it, unchecked=unchecked.PLAN if it.unchecked else THINKING, cited=(), dangling=()
            )
            for it in _Splitter(answer, thought, question, evidence).split()
        ]
    return sorted(claims, key=lambda claim: claim.start)


def _depth(block: Block) -> int:
    """A bullet under a numbered item belongs to it even when it is not indented."""
    if block.form is not Form.ITEM:
        return 0
    return 2 * block.indent + (1 if block.label == "number" else 2)


def _blanked(text: str, spans: Sequence[Span]) -> str:
    """`text` with line breaks in place of `spans`, so that all else keeps its offsets."""
    parts, position = [], 0
    for start, end in spans:
        parts += [text[position:start], "\n" * (end - start)]
        position = end
    return "".join(parts) + text[position:]


class _Splitter:
    def __init__(
        self, written: str, shown: str, question: str | None, evidence: Sequence[Evidence]
    ) -> None:
        self.written = written
        self.answer = answer = as_markdown(shown)
        self.marked = MarkedAnswer(answer, evidence)
        self.context = Context(question)
        self.drafts: list[Draft] = []
        self.host: Draft | None = None
        """The claim that takes markers which stand alone. Without one, they wait for the next."""
        self.waiting: list[Marker] = []
        self.after_list = False
        self.has_children = False
        self.precedes_json = False
        self.columns: list[str] = []
        self.lists_sources = False

    def split(self) -> list[Claim]:
        prose, values = self.answer, list[Value]()
        for find in (find_data, find_json):
            documents = list(find(prose))
            prose = _blanked(prose, [span for span, _ in documents])
            values += [value for _, found in documents for value in found]
        parts: list[Block | Value] = [*read_blocks(prose), *values]
        parts.sort(key=lambda part: part.start if isinstance(part, Block) else part.atom.start)
        for part, following in zip_longest(parts, parts[1:]):
            if isinstance(part, Block):
                below = _depth(following) if isinstance(following, Block) else 0
                self.has_children = 0 < _depth(part) < below
                self.precedes_json = isinstance(following, Value)
                self._read(part, is_last=part is parts[-1])
            else:
                self._read_value(part)
        if self.drafts:
            (self.context.previous or self.drafts[-1]).markers += self.waiting
        else:
            self._read_captions()
        return [draft.finish(self.written, self.marked) for draft in self.drafts]

    def _read(self, block: Block, is_last: bool) -> None:
        if block.label in ("answer", "conclusion") or block.section in ANSWER_SECTIONS:
            self.context.expects_answer = True
        if block.form is not Form.TABLE_ROW:
            self.columns = []
        if block.form is Form.PARAGRAPH and self.after_list and not block.indent:
            self.context.outline = Outline()
        self.after_list = block.form in (Form.ITEM, Form.TABLE_ROW)
        if block.form is Form.TABLE_HEADER:
            self.columns = [self.marked.plain(*cell) for cell in cells(self.answer, block)]
            markers = self.marked.markers_in(block.start, block.end)
            self.context.outline.open(Parent(1, "", (block.start, block.end), markers))
        elif block.form is Form.TABLE_ROW:
            self._read_row(block)
        elif block.form is Form.HEADING and self._is_title(block, is_last):
            self._read_title(self.marked.plain(block.start, block.end), block)
        elif block.form is Form.FORMULA and "\\boxed" not in self.answer[block.start : block.end]:
            if _WORD.search(text := self.marked.plain(block.start, block.end)):
                markers = self.marked.markers_in(block.start, block.end)
                reason = None if _ARITHMETIC.fullmatch(text) else _FORMULA
                self._add(Draft(text, block.start, block.end, text, reason, markers))
        elif block.start < block.end:
            self._read_prose(block, is_last)

    def _is_title(self, block: Block, is_last: bool) -> bool:
        """A heading is a title, unless it is a whole sentence or gives the answer."""
        text = self.marked.plain(block.start, block.end)
        if not text or text.endswith(":"):
            return True
        is_bold = self.answer[block.start] in "*_<"
        if block.label == "answer" or (is_last and (is_bold or self.context.expects_answer)):
            return False
        if is_bold and self.context.expects_answer and _SHORT_ANSWER.fullmatch(text):
            return False
        is_prose = (is_bold or block.label == "step") and not text.istitle() and text.count(" ") > 2
        return not ((is_prose or text.endswith((".", "。"))) and english.has_verb(text))

    def _read_title(self, text: str, block: Block) -> None:
        markers = self.marked.markers_in(block.start, block.end)
        title = without_frame(text).rstrip(":： ")
        span = block.start, block.end
        self.context.outline.open(Parent(block.level - 9, title, span, markers, text.endswith(":")))
        self.waiting += markers
        self.lists_sources = bool(_SOURCES_TITLE.fullmatch(text))
        self.host = None

    def _read_row(self, block: Block) -> None:
        values = [self.marked.plain(*cell) for cell in cells(self.answer, block)]
        names = self.columns + [""] * (len(values) - len(self.columns))
        filled = [(name, value) for name, value in zip(names, values, strict=False) if value]
        text = ", ".join(value for _, value in filled)
        markers = self.marked.markers_in(block.start, block.end)
        if not _WORD.search(text):
            self._place(markers)
            return
        statement = "; ".join(
            f"{name[:LONGEST_CONTEXT]}: {value}" if name else value for name, value in filled
        )
        statement = self.context.outline.labelled(statement)
        markers = markers or self.context.outline.markers()
        self._add(Draft(text, block.start, block.end, statement, None, markers))

    def _read_value(self, value: Value) -> None:
        start, end = trim(self.answer, value.atom.start, value.atom.end)
        markers = self.marked.markers_in(start, end)
        is_escaped = "\\" in self.answer[start:end]
        text = value.atom.text if is_escaped else self.marked.plain(start, end)
        if not _WORD.search(text):
            self._place(markers)
            return
        is_answer = len(value.path) == 1 and bool(_ANSWER_KEY.fullmatch(value.key))
        self.context.expects_answer = is_answer
        is_null = not value.atom.is_string and text.lower() in ("null", "none")
        is_prose = is_answer and not is_escaped and not is_null
        if is_prose and (self.context.question or english.has_verb(text)):
            self.context.outline = Outline()
            self._read_prose(Block(Form.PARAGRAPH, start, end), is_last=False)
            return
        reason = None
        if is_null:
            reason = unchecked.NO_VALUE
        elif any(_SOURCE_KEY.fullmatch(key.text) for key in value.path[:1]):
            reason = _SOURCE_LIST
        text = inline.strip_citations(text) if is_escaped else text
        statement = ": ".join([*(key.text[:LONGEST_CONTEXT] for key in value.path), text])
        keys = [(key.start, key.end) for key in reversed(value.path)]
        self._add(Draft(text or statement, start, end, statement, reason, markers, keys))

    def _read_prose(self, block: Block, is_last: bool) -> None:
        is_item = block.form is Form.ITEM
        depth = _depth(block)
        if is_item:
            self.context.outline.close(depth)
        markers = self.marked.markers_in(block.start, block.end)
        count, label = len(self.drafts), None
        for start, end in inline.sentences(self.answer, block.start, block.end, markers):
            self._read_sentence(start, end, block, is_last and end == block.end)
            opens = start == block.start and len(self.drafts) > count
            if opens and (label := inline_label(self.drafts[-1].text)):
                self.context.outline.open(Parent(depth, label, (start, end)))
        if len(self.drafts) == count:
            return
        last = self.drafts[-1]
        span = last.start, last.end
        if last.text.endswith((":", "：")):
            announces = is_announced(f"{last.text} ")
            self.context.expects_answer |= announces
            informs = last.unchecked in (None, unchecked.LEAD_IN) and not announces
            own = (
                last.statement
                if last.statement.endswith(last.text[-20:]) and not self.context.outline.has_label
                else last.text
            )
            text = without_frame(own)[:-1].rstrip() if informs else ""
            cited = last.markers if last.unchecked else ()
            self.context.outline.open(Parent(depth, text, span, cited, introduces=True))
        elif not is_item:
            self.context.outline.close(0)
        elif not label:
            self.context.outline.open(Parent(depth, last.text.rstrip("."), span))

    def _read_sentence(self, start: int, end: int, block: Block, is_last: bool) -> None:
        markers = self.marked.markers_in(start, end)
        text = inline.plain(self.answer, start, end, markers)
        if _SOURCES_TITLE.fullmatch(text) and (markers or not is_last):
            self.lists_sources = not markers
            self._place(markers)
            return
        if not _WORD.search(text) or (markers and _POINTER.fullmatch(text)):
            self._place(markers)
            return
        if _ENUMERATOR.fullmatch(text) and end < block.end and not self._awaits_number():
            self._skip_enumerator(end, markers)
            return
        if text.endswith(" 1.") and text[:-2].rstrip().endswith(":") and end < block.end:
            text = text[:-2].rstrip() if " 2. " in self.answer[end : end + 1_000] else text
        if self._is_source(text, block, start, markers):
            self._add(Draft(text, start, end, text, _SOURCE_LIST))
            return
        reason, statement = self.context.screen(text)
        if not reason and self._only_introduces(text, statement):
            reason = unchecked.LEAD_IN
        if not reason:
            is_boxed = self.answer.find("\\boxed", start, min(block.end, start + 200)) >= 0
            statement = self.context.statement(statement, block, start, is_boxed=is_boxed)
            if block.form is Form.ITEM and not markers:
                markers = self.context.outline.markers()
        self._add(Draft(text, start, end, text if reason else statement, reason, markers))

    def _is_source(self, text: str, block: Block, start: int, markers: list[Marker]) -> bool:
        """Whether a sentence is an entry in a list of sources, or a line that names one."""
        opens_with_marker = markers and markers[0].start == block.start
        if self.lists_sources and (
            opens_with_marker or block.form is Form.ITEM or start > block.start
        ):
            return True
        self.lists_sources = False
        if opens_with_marker and self.context.previous and _FOOTNOTE.fullmatch(text):
            return True
        source = _SOURCE_LINE.fullmatch(text)
        if source and self.context.previous and not english.has_verb(source["named"]):
            self._place(markers)
            return True
        return False

    def _only_introduces(self, text: str, statement: str) -> bool:
        if self.has_children and is_title_of_items(text):
            return True
        if text.endswith((":", "：")):
            return unchecked.only_introduces(statement)
        return self.precedes_json and text[-1].isalpha() and unchecked.is_unfinished(text)

    def _awaits_number(self) -> bool:
        return bool(self.context.question) and not self.drafts

    def _skip_enumerator(self, end: int, markers: list[Marker]) -> None:
        """A list's number inside a line. A marker on it, as in "2[1].", cites for what precedes."""
        if markers and self.drafts:
            self.drafts[-1].end = end
            self.drafts[-1].markers += markers
        else:
            self.waiting += markers

    def _read_captions(self) -> None:
        """An answer that is nothing but embedded pictures says what their captions say."""
        pictures, self.waiting = self.waiting, []
        for marker in pictures:
            text = inline.unformatted(inline.strip_citations(marker.caption))
            if _WORD.search(text):
                self._add(Draft(text, marker.start, marker.end, text, None, [marker]))

    def _add(self, draft: Draft) -> None:
        if len(self.drafts) == MAX_CLAIMS:
            raise RecordError(f"is over the limit of {MAX_CLAIMS:,} claims")
        self.drafts.append(draft)
        self.context.add(draft)
        if draft.unchecked is None:
            draft.markers = self.waiting + draft.markers
            self.waiting = []
            self.host = draft
        elif draft.unchecked in (unchecked.LEAD_IN, unchecked.PLAN):
            self.host = None

    def _place(self, markers: list[Marker]) -> None:
        previous = self.context.previous
        if not self.lists_sources or not previous or not previous.markers:
            (self.host.markers if self.host else self.waiting).extend(markers)
