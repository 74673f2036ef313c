"""Cuts an answer into claims."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from groundsight.core.claim import REFUSAL, THINKING, Claim, Span
from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_CLAIMS
from groundsight.core.record import Evidence
from groundsight.text import english, inline, questions, referents, unchecked
from groundsight.text.bare_answers import bare_answer, is_announced
from groundsight.text.blocks import Block, Form, cells, read_blocks
from groundsight.text.citations import Marker, find_markers
from groundsight.text.frames import without_frame
from groundsight.text.html import as_markdown
from groundsight.text.json_values import Value, find_json
from groundsight.text.origins import Origins, trace
from groundsight.text.outline import (
    LONGEST_CONTEXT,
    Outline,
    Parent,
    inline_label,
    is_title_of_items,
    needs_subject,
)
from groundsight.text.refusals import describes_evidence
from groundsight.text.sentences import trim
from groundsight.text.thinking import find_thinking

_FORMULA = "formula"
_SOURCE_LIST = "source list"

_WORD = re.compile(r"[^\W_]")
_SOURCES_TITLE = re.compile(
    r"(?:sources?|references?|citations?|bibliography|参考文献|参考资料|来源)[:：.]?", re.I
)
_POINTER = re.compile(
    r"(?:see(?: also)?(?: the (?:source|image))?|and|the (?:source|image))\W*", re.I
)
_ENUMERATOR = re.compile(r"\d{1,2}\.")
_SHORT_ANSWER = re.compile(r"(?i:yes|no)|[A-J]|\d\S*")
_ANSWER_SECTIONS = ("answer", "final_answer", "conclusion")
_SOURCE_LINE = re.compile(r"\(?(?:sources?|references?|citations?): (?P<named>.{1,200})", re.I)
_ANSWER_KEY = re.compile(r"(?:final[_ ]?)?(?:answer|response|reply|output|text|content)", re.I)
_SOURCE_KEY = re.compile(r"(?:sources?|citations?|references)(?:_\w+)?|confidence(?:_\w+)?", re.I)
_ARITHMETIC = re.compile(r"(?=.*[=≈])[-−+×÷*/=≈()%$€£.,\d ]+")
_NO_VALUE = "no value"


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
    lead_in: str | None = None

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
            self.lead_in,
            origins,
        )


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
        self.question = question
        self.documents = list(find_json(answer))
        self.markers = inline.group(answer, list(find_markers(answer, evidence)))
        self.marker_starts = [marker.start for marker in self.markers]
        self.drafts: list[_Draft] = []
        self.previous: _Draft | None = None
        """The last claim that states something."""
        self.host: _Draft | None = None
        """The claim that takes markers which stand alone. Without one, they wait for the next."""
        self.waiting: list[Marker] = []
        self.outline = Outline()
        self.after_list = False
        self.has_children = False
        self.columns: list[str] = []
        self.expects_answer = True
        self.lists_answers = False
        self.lists_sources = False

    def split(self) -> list[Claim]:
        prose = _blanked(self.answer, [span for span, _ in self.documents])
        values = [value for _, found in self.documents for value in found]
        parts: list[Block | Value] = [*read_blocks(prose), *values]
        parts.sort(key=lambda part: part.start if isinstance(part, Block) else part.atom.start)
        for part, following in zip_longest(parts, parts[1:]):
            if isinstance(part, Block):
                self.has_children = isinstance(following, Block) and 0 < _depth(part) < _depth(
                    following
                )
                self._read(part, is_last=part is parts[-1])
            else:
                self._read_value(part)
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
        if block.form is Form.PARAGRAPH and self.after_list and not block.indent:
            self.outline = Outline()
        self.after_list = block.form in (Form.ITEM, Form.TABLE_ROW)
        if block.form is Form.TABLE_HEADER:
            self.columns = [self._plain(*cell) for cell in cells(self.answer, block)]
            markers = self._markers_in(block.start, block.end)
            self.outline.open(Parent(1, "", (block.start, block.end), markers))
        elif block.form is Form.TABLE_ROW:
            self._read_row(block)
        elif block.form is Form.HEADING and self._is_title(block, is_last):
            self._read_title(self._plain(block.start, block.end), block)
        elif block.form is Form.FORMULA and "\\boxed" not in self.answer[block.start : block.end]:
            if _WORD.search(text := self._plain(block.start, block.end)):
                markers = self._markers_in(block.start, block.end)
                reason = None if _ARITHMETIC.fullmatch(text) else _FORMULA
                self._add(_Draft(text, block.start, block.end, text, reason, markers))
        elif block.start < block.end:
            self._read_prose(block, is_last)

    def _is_title(self, block: Block, is_last: bool) -> bool:
        """A heading is a title, unless it is a whole sentence or gives the answer."""
        text = self._plain(block.start, block.end)
        if not text or text.endswith(":"):
            return True
        is_bold = self.answer[block.start] in "*_<"
        if block.label == "answer" or (is_last and (is_bold or self.expects_answer)):
            return False
        if is_bold and self.expects_answer and _SHORT_ANSWER.fullmatch(text):
            return False
        is_prose = (is_bold or block.label == "step") and not text.istitle() and text.count(" ") > 2
        return not ((is_prose or text.endswith((".", "。"))) and english.has_verb(text))

    def _read_title(self, text: str, block: Block) -> None:
        markers = self._markers_in(block.start, block.end)
        title = without_frame(text).rstrip(":： ")
        span = block.start, block.end
        self.outline.open(Parent(block.level - 9, title, span, markers, text.endswith(":")))
        self.waiting += markers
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
            f"{name[:LONGEST_CONTEXT]}: {value}" if name else value for name, value in filled
        )
        statement = self.outline.labelled(statement)
        markers = markers or self.outline.markers()
        self._add(_Draft(text, block.start, block.end, statement, None, markers))

    def _read_value(self, value: Value) -> None:
        start, end = trim(self.answer, value.atom.start, value.atom.end)
        markers = self._markers_in(start, end)
        is_escaped = "\\" in self.answer[start:end]
        text = value.atom.text if is_escaped else self._plain(start, end)
        if not _WORD.search(text):
            self._place(markers)
            return
        is_answer = len(value.path) == 1 and bool(_ANSWER_KEY.fullmatch(value.key))
        self.expects_answer = is_answer
        if is_answer and not is_escaped and (self.question or english.has_verb(text)):
            self.outline = Outline()
            self._read_prose(Block(Form.PARAGRAPH, start, end), is_last=False)
            return
        reason = None
        if not value.atom.is_string and text.lower() in ("null", "none"):
            reason = _NO_VALUE
        elif any(_SOURCE_KEY.fullmatch(key.text) for key in value.path[:1]):
            reason = _SOURCE_LIST
        text = inline.strip_citations(text) if is_escaped else text
        statement = ": ".join([*(key.text[:LONGEST_CONTEXT] for key in value.path), text])
        keys = [(key.start, key.end) for key in reversed(value.path)]
        self._add(_Draft(text or statement, start, end, statement, reason, markers, keys))

    def _read_prose(self, block: Block, is_last: bool) -> None:
        is_item = block.form is Form.ITEM
        depth = _depth(block)
        if is_item:
            self.outline.close(depth)
        markers = self._markers_in(block.start, block.end)
        count, label = len(self.drafts), None
        for start, end in inline.sentences(self.answer, block.start, block.end, markers):
            self._read_sentence(start, end, block, is_last and end == block.end)
            opens = start == block.start and len(self.drafts) > count
            if opens and (label := inline_label(self.drafts[-1].text)):
                self.outline.open(Parent(depth, label, (start, end)))
        if len(self.drafts) == count:
            return
        last = self.drafts[-1]
        span = last.start, last.end
        if last.text.endswith((":", "：")):
            announces = is_announced(f"{last.text} ")
            self.expects_answer |= announces
            informs = last.unchecked in (None, unchecked.LEAD_IN) and not announces
            own = (
                last.statement
                if last.statement.endswith(last.text[-20:]) and not self.outline.has_label
                else last.text
            )
            text = without_frame(own)[:-1].rstrip() if informs else ""
            cited = last.markers if last.unchecked else ()
            self.outline.open(Parent(depth, text, span, cited, introduces=True))
        elif not is_item:
            self.outline.close(0)
        elif not label:
            self.outline.open(Parent(depth, last.text.rstrip("."), span))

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
        if self._is_source(text, block, start, markers):
            self._add(_Draft(text, start, end, text, _SOURCE_LIST))
            return
        reason, statement = self._screen(text)
        if not reason:
            statement = self._standing_alone(statement, block, start)
            if block.form is Form.ITEM and not markers:
                markers = self.outline.markers()
        self._add(_Draft(text, start, end, text if reason else statement, reason, markers))

    def _is_source(self, text: str, block: Block, start: int, markers: list[Marker]) -> bool:
        """Whether a sentence is an entry in a list of sources, or a line that names one."""
        opens_with_marker = markers and markers[0].start == block.start
        if self.lists_sources and (
            opens_with_marker or block.form is Form.ITEM or start > block.start
        ):
            return True
        self.lists_sources = False
        source = _SOURCE_LINE.fullmatch(text)
        if source and self.previous and not english.has_verb(source["named"]):
            self._place(markers)
            return True
        return False

    def _screen(self, text: str) -> tuple[str | None, str]:
        """Why there is nothing to check, if so, and what there is to check otherwise."""
        if self.drafts and self.drafts[-1].unchecked == REFUSAL and describes_evidence(text):
            return REFUSAL, text
        if self.question and not self.drafts and questions.assents(self.question, text):
            return None, "Yes"
        reason, statement = unchecked.screen(text)
        if not reason and (unframed := without_frame(statement)) != statement:
            reason, statement = unchecked.screen(unframed)
        if not reason and self.has_children and is_title_of_items(text):
            reason = unchecked.LEAD_IN
        if not reason and text.endswith((":", "：")) and unchecked.only_introduces(statement):
            reason = unchecked.LEAD_IN
        return reason, statement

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
        is_item = block.form is Form.ITEM
        if (
            start == block.start
            and not is_final
            and (whole := self.outline.completed(text, is_item))
        ):
            return self.outline.labelled(whole)
        if self.outline.has_label and not is_final and (is_item or needs_subject(text)):
            # Within a line, a pronoun looks to the sentence before it; else, to the label.
            before = self._previous_statement() if start > block.start else None
            return self.outline.labelled(referents.resolve(text, before, None))
        is_reasoning = block.label == "step" or block.section not in (None, *_ANSWER_SECTIONS)
        expected = is_final or (self.expects_answer and not is_reasoning)
        if self.question and (expected or is_announced(text)):
            answer = bare_answer(text)
            if answer and (joined := questions.join(self.question, answer, is_item=is_item)):
                self.lists_answers = is_item
                return joined
        follows_talk = self.drafts and self.drafts[-1].unchecked not in (None, unchecked.GREETING)
        if follows_talk and self.drafts[-1].unchecked != unchecked.LEAD_IN:
            return text
        return referents.resolve(text, self._previous_statement(), self.question)

    def _previous_statement(self) -> str | None:
        if self.previous and len(self.previous.statement) > LONGEST_CONTEXT:
            return self.previous.text[:LONGEST_CONTEXT]
        return self.previous.statement if self.previous else None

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
            draft.context += [parent.span for parent in reversed(self.outline.parents)]
            if self.previous:
                draft.context += [(self.previous.start, self.previous.end)]
                draft.context += self.previous.context[:4]
        if draft.unchecked is None:
            draft.lead_in = self._lead_in(draft.statement)
            draft.markers = self.waiting + draft.markers
            self.waiting = []
            self.previous = self.host = draft
            self.expects_answer = self.lists_answers
        elif draft.unchecked in (unchecked.LEAD_IN, unchecked.PLAN):
            self.host = None

    def _place(self, markers: list[Marker]) -> None:
        if not self.lists_sources or not self.previous or not self.previous.markers:
            (self.host.markers if self.host else self.waiting).extend(markers)

    def _lead_in(self, statement: str) -> str | None:
        """The lines above a statement, and the sentence before it if it refers back."""
        lines = self.outline.lines(statement)
        before = self._previous_statement()
        if before and before not in statement and referents.refers_back(statement):
            lines = [line for line in lines if line not in before] + [before]
        return "\n".join(lines) or None

    def _origins(self, draft: _Draft) -> Origins:
        context = [(start, min(end, start + LONGEST_CONTEXT)) for start, end in draft.context]
        sources = [self._unmarked(*span) for span in [(draft.start, draft.end), *context]]
        return trace(draft.statement, self.written, sources)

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
