"""Cuts an answer into claims."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

from groundsight.core.claim import Claim, Span
from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_CLAIMS
from groundsight.core.record import Evidence
from groundsight.text import english, inline, questions, referents, unchecked
from groundsight.text.blocks import Block, Form, cells, read_blocks
from groundsight.text.citations import Marker, find_markers
from groundsight.text.origins import Origins, trace

_FORMULA = "formula"
_SOURCE_LIST = "source list"

_WORD = re.compile(r"[^\W_]")
_SOURCES_TITLE = re.compile(
    r"(?:sources?|references?|citations?|bibliography|参考文献|参考资料|来源)[:：.]?", re.I
)
_POINTER = re.compile(
    r"(?:see(?: also)?(?: the (?:source|image))?|and|the (?:source|image))\W*", re.I
)
_COUNT = re.compile(r"\b(?:the following|two|three|four|five|six|seven|eight|nine|ten|several) ")
_ENUMERATOR = re.compile(r"\d{1,2}\.")
_SHORT_ANSWER = re.compile(r"(?i:yes|no)|[A-J]|\d\S*")
_ANSWER_SECTIONS = ("answer", "final_answer", "conclusion")
_LONGEST_CONTEXT = 400


@dataclass(slots=True)
class _Draft:
    text: str
    start: int
    end: int
    statement: str
    unchecked: str | None
    markers: list[Marker] = field(default_factory=list)
    context: list[Span] = field(default_factory=list)
    """Other parts of the answer from which the statement may have taken words."""

    def finish(self, origins: Origins) -> Claim:
        cited = dict.fromkeys(at for marker in self.markers for at in marker.cited)
        dangling = dict.fromkeys(name for marker in self.markers for name in marker.dangling)
        return Claim(
            self.text,
            self.start,
            self.end,
            self.statement,
            tuple(cited),
            tuple(dangling),
            self.unchecked,
            origins=origins,
        )


@dataclass(frozen=True, slots=True)
class _LeadIn:
    """What the list items under a line may need from it."""

    depth: int
    text: str
    markers: Sequence[Marker] = ()
    span: Span = (0, 0)


def split_claims(
    answer: str, question: str | None = None, evidence: Sequence[Evidence] = ()
) -> list[Claim]:
    """The answer's sentences, list items and table rows, in order and without overlap.

    Raises `RecordError` if there are more than `MAX_CLAIMS`.
    """
    return _Splitter(answer, question, evidence).split()


class _Splitter:
    def __init__(self, answer: str, question: str | None, evidence: Sequence[Evidence]) -> None:
        self.answer = answer
        self.question = question
        self.markers = inline.group(answer, list(find_markers(answer, evidence)))
        self.marker_starts = [marker.start for marker in self.markers]
        self.drafts: list[_Draft] = []
        self.previous: _Draft | None = None
        """The last claim that states something."""
        self.host: _Draft | None = None
        """The claim that takes markers which stand alone. Without one, they wait for the next."""
        self.waiting: list[Marker] = []
        self.lead_ins: list[_LeadIn] = []
        self.columns: list[str] = []
        self.expects_answer = True
        self.lists_answers = False
        self.lists_sources = False

    def split(self) -> list[Claim]:
        blocks = list(read_blocks(self.answer))
        for block in blocks:
            self._read(block, is_last=block is blocks[-1])
        if self.drafts:
            (self.previous or self.drafts[-1]).markers += self.waiting
        else:
            self._read_captions()
        return [draft.finish(self._origins(draft)) for draft in self.drafts]

    def _read(self, block: Block, is_last: bool) -> None:
        if block.label in ("answer", "conclusion") or block.section in _ANSWER_SECTIONS:
            self.expects_answer = True
        if block.form is not Form.TABLE_ROW:
            self.columns = []
        if block.form is Form.TABLE_HEADER:
            self.columns = [self._plain(*cell) for cell in cells(self.answer, block)]
            self.lead_ins.append(
                _LeadIn(0, "", self._markers_in(block.start, block.end), (block.start, block.end))
            )
        elif block.form is Form.TABLE_ROW:
            self._read_row(block)
        elif block.form is Form.HEADING and self._is_title(block, is_last):
            self._read_title(self._plain(block.start, block.end), block)
        elif block.form is Form.FORMULA and "\\boxed" not in self.answer[block.start : block.end]:
            if _WORD.search(text := self._plain(block.start, block.end)):
                markers = self._markers_in(block.start, block.end)
                self._add(_Draft(text, block.start, block.end, text, _FORMULA, markers))
        elif block.start < block.end:
            self._read_prose(block, is_last)

    def _is_title(self, block: Block, is_last: bool) -> bool:
        """A heading is a title, unless it is a whole sentence or gives the answer."""
        text = self._plain(block.start, block.end)
        if not text or text.endswith(":"):
            return True
        is_bold = self.answer[block.start] in "*_"
        if block.label == "answer" or (is_last and (is_bold or self.expects_answer)):
            return False
        if is_bold and self.expects_answer and _SHORT_ANSWER.fullmatch(text):
            return False
        is_prose = (is_bold or block.label == "step") and not text.istitle() and text.count(" ") > 2
        return not ((is_prose or text.endswith((".", "。"))) and english.has_verb(text))

    def _read_title(self, text: str, block: Block) -> None:
        self.lead_ins = [_LeadIn(-1, "", self._markers_in(block.start, block.end))]
        self.waiting += self._markers_in(block.start, block.end)
        self.lists_sources = bool(_SOURCES_TITLE.fullmatch(text))
        self.host = None

    def _read_row(self, block: Block) -> None:
        values = [self._plain(*cell) for cell in cells(self.answer, block)]
        names = self.columns + [""] * (len(values) - len(self.columns))
        filled = [(name, value) for name, value in zip(names, values, strict=False) if value]
        text = ", ".join(value for _, value in filled)
        markers = self._markers_in(block.start, block.end)
        if not _WORD.search(text):
            self._place(markers)
            return
        statement = "; ".join(
            f"{name[:_LONGEST_CONTEXT]}: {value}" if name else value for name, value in filled
        )
        self._add(
            _Draft(text, block.start, block.end, statement, None, markers or self._inherited())
        )

    def _read_prose(self, block: Block, is_last: bool) -> None:
        is_item = block.form is Form.ITEM
        # A bullet under a numbered item belongs to it even when it is not indented.
        depth = 2 * block.indent + (1 if block.label == "number" else 2) if is_item else 0
        while is_item and self.lead_ins and self.lead_ins[-1].depth >= depth:
            self.lead_ins.pop()
        markers = self._markers_in(block.start, block.end)
        count = len(self.drafts)
        for start, end in inline.sentences(self.answer, block.start, block.end, markers):
            self._read_sentence(start, end, block, is_last and end == block.end)
        if len(self.drafts) == count:
            return
        if not is_item:
            self.lead_ins = []
        last = self.drafts[-1]
        if last.text.endswith((":", "：")):
            announces = questions.is_announced(f"{last.text} ")
            self.expects_answer |= announces
            informs = last.unchecked in (None, unchecked.LEAD_IN) and not announces
            text = last.statement if informs else ""
            self.lead_ins.append(
                _LeadIn(
                    depth, text[:-1], last.markers if last.unchecked else (), (last.start, last.end)
                )
            )

    def _read_sentence(self, start: int, end: int, block: Block, is_last: bool) -> None:
        markers = self._markers_in(start, end)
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
        if self.lists_sources:
            opens_with_marker = markers and markers[0].start == block.start
            if opens_with_marker or block.form is Form.ITEM or start > block.start:
                self._add(_Draft(text, start, end, text, _SOURCE_LIST))
                return
            self.lists_sources = False
        reason, statement = unchecked.screen(text)
        if not reason and text.endswith((":", "：")) and unchecked.only_introduces(text):
            reason = unchecked.LEAD_IN
        if not reason:
            statement = self._standing_alone(statement, block, start)
            if block.form is Form.ITEM and not markers:
                markers = self._inherited()
        self._add(_Draft(text, start, end, statement, reason, markers))

    def _awaits_number(self) -> bool:
        return bool(self.question) and not self.drafts

    def _skip_enumerator(self, end: int, markers: list[Marker]) -> None:
        """A list's number inside a line. A marker on it, as in "2[1].", cites for what precedes."""
        if markers and self.drafts:
            self.drafts[-1].end = end
            self.drafts[-1].markers += markers
        else:
            self.waiting += markers

    def _standing_alone(self, text: str, block: Block, start: int) -> str:
        self.lists_answers = False
        is_final = self.answer.find("\\boxed", start, min(block.end, start + 200)) >= 0 or (
            block.label == "answer" or block.section in _ANSWER_SECTIONS
        )
        lead_in = self.lead_ins[-1].text if self.lead_ins and start == block.start else ""
        if lead_in and not is_final and _needs(lead_in, text, block):
            if unchecked.is_unfinished(lead_in) and ":" not in text:
                return f"{lead_in} {english.uncapitalised(text)}"
            return f"{_COUNT.sub('', lead_in)}: {text}"
        is_reasoning = block.label == "step" or block.section not in (None, *_ANSWER_SECTIONS)
        expected = is_final or (self.expects_answer and not is_reasoning)
        if self.question and (expected or questions.is_announced(text)):
            answer = questions.bare_answer(text)
            if joined := answer and questions.join(self.question, answer):
                self.lists_answers = block.form is Form.ITEM
                return joined
        previous = self.previous.statement if self.previous else None
        if self.previous and len(self.previous.statement) > _LONGEST_CONTEXT:
            previous = self.previous.text[:_LONGEST_CONTEXT]
        return referents.resolve(text, previous, self.question)

    def _read_captions(self) -> None:
        """An answer that is nothing but embedded pictures says what their captions say."""
        pictures, self.waiting = self.waiting, []
        for marker in pictures:
            text = inline.unformatted(inline.strip_citations(marker.caption))
            if _WORD.search(text):
                self._add(_Draft(text, marker.start, marker.end, text, None, [marker]))

    def _add(self, draft: _Draft) -> None:
        if len(self.drafts) == MAX_CLAIMS:
            raise RecordError(f"is over the limit of {MAX_CLAIMS:,} claims")
        self.drafts.append(draft)
        if draft.statement != draft.text:
            draft.context = [lead_in.span for lead_in in self.lead_ins[-1:]]
            if self.previous:
                draft.context += [
                    (self.previous.start, self.previous.end),
                    *self.previous.context[:4],
                ]
        if draft.unchecked is None:
            draft.markers = self.waiting + draft.markers
            self.waiting = []
            self.previous = self.host = draft
            self.expects_answer = self.lists_answers
        elif draft.unchecked in (unchecked.LEAD_IN, unchecked.PLAN):
            self.host = None

    def _place(self, markers: list[Marker]) -> None:
        if not self.lists_sources or not self.previous or not self.previous.markers:
            (self.host.markers if self.host else self.waiting).extend(markers)

    def _inherited(self) -> list[Marker]:
        """The markers of the nearest lead-in that has any, which cite for its whole list."""
        cited = (lead_in.markers for lead_in in reversed(self.lead_ins[-8:]) if lead_in.markers)
        return list(next(cited, ())[:20])

    def _origins(self, draft: _Draft) -> Origins:
        context = [(start, min(end, start + _LONGEST_CONTEXT)) for start, end in draft.context]
        sources = [self._unmarked(*span) for span in [(draft.start, draft.end), *context]]
        return trace(draft.statement, self.answer, sources)

    def _unmarked(self, start: int, end: int) -> list[Span]:
        """The parts of a span that lie between its markers. A link's words and a caption stay."""
        hidden = (it for it in self._markers_in(start, end) if not it.label)
        edges = [start, *(edge for it in hidden for edge in (it.start, it.end)), end]
        return (
            [(start, end)]
            if edges[1:-1] == [start, end]
            else list(zip(edges[::2], edges[1::2], strict=True))
        )

    def _markers_in(self, start: int, end: int) -> list[Marker]:
        first, last = bisect_left(self.marker_starts, start), bisect_left(self.marker_starts, end)
        return self.markers[first:last]

    def _plain(self, start: int, end: int) -> str:
        return inline.plain(self.answer, start, end, self._markers_in(start, end))


def _needs(lead_in: str, text: str, block: Block) -> bool:
    if len(lead_in) > _LONGEST_CONTEXT:
        return False
    longest = 7 if text.endswith(".") else 12
    if len(text.split()) > longest or english.has_verb(text) or unchecked.is_empty_lead_in(lead_in):
        return False
    return block.form is Form.ITEM or unchecked.is_unfinished(lead_in)
