"""What came before a sentence, and the statement that the sentence makes in that light."""

import re

from groundsight.core.claim import REFUSAL
from groundsight.core.patterns import lazy_regex
from groundsight.text import questions, referents, unchecked
from groundsight.text.bare_answers import bare_answer, is_announced
from groundsight.text.blocks import ANSWER_SECTIONS, Block, Form
from groundsight.text.drafts import Draft
from groundsight.text.frames import without_frame
from groundsight.text.outline import LONGEST_CONTEXT, Outline, needs_subject
from groundsight.text.refusals import describes_evidence

_SUMS_UP = lazy_regex(
    r"\b(?:combined|together|altogether|between them|in total|in all|adds? up)\b", re.I
)
_MOST_ADDED = 6


class Context:
    def __init__(self, question: str | None) -> None:
        self.question = question
        self.outline = Outline()
        self.last: Draft | None = None
        self.previous: Draft | None = None
        """The last claim that states something."""
        self.expects_answer = True
        self._lists_answers = False
        self._with_figures: list[str] = []
        """The last few statements, as far back as each has a figure."""

    def screen(self, text: str) -> tuple[str | None, str]:
        """Why there is nothing to check, if so, and what there is to check otherwise."""
        if self.last and self.last.unchecked == REFUSAL and describes_evidence(text):
            return REFUSAL, text
        if self.question and not self.last and questions.assents(self.question, text):
            return None, "Yes"
        reason, statement = unchecked.screen(text)
        if not reason and (unframed := without_frame(statement)) != statement:
            return unchecked.screen(unframed)
        return reason, statement

    def statement(self, text: str, block: Block, start: int, *, is_boxed: bool) -> str:
        """The sentence of `block` that begins at `start`, made to stand alone."""
        self._lists_answers = False
        is_final = is_boxed or block.label == "answer" or block.section in ANSWER_SECTIONS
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
        is_reasoning = block.label == "step" or block.section not in (None, *ANSWER_SECTIONS)
        expected = is_final or (self.expects_answer and not is_reasoning)
        if self.question and (expected or is_announced(text)):
            answer = bare_answer(text)
            if answer and (joined := questions.join(self.question, answer, is_item=is_item)):
                self._lists_answers = is_item
                return joined
        if self.last and self.last.unchecked not in (None, unchecked.GREETING, unchecked.LEAD_IN):
            return text
        return referents.resolve(text, self._previous_statement(), self.question)

    def add(self, draft: Draft) -> None:
        """Gives `draft` its context, and makes it the context of what follows."""
        self.last = draft
        if draft.statement != draft.text:
            draft.context += [parent.span for parent in reversed(self.outline.parents)]
            if self.previous:
                draft.context += [(self.previous.start, self.previous.end)]
                draft.context += self.previous.context[:4]
        if draft.unchecked is None:
            draft.lead_in = self._lead_in(draft.statement)
            has_figure = len(draft.statement) <= LONGEST_CONTEXT and re.search(r"\d", draft.text)
            self._with_figures = [*self._with_figures, draft.statement] if has_figure else []
            del self._with_figures[:-_MOST_ADDED]
            self.previous = draft
            self.expects_answer = self._lists_answers

    def _previous_statement(self) -> str | None:
        if self.previous and len(self.previous.statement) > LONGEST_CONTEXT:
            return self.previous.text[:LONGEST_CONTEXT]
        return self.previous.statement if self.previous else None

    def _lead_in(self, statement: str) -> str | None:
        """The lines above a statement, and the sentences that it refers back to or adds up."""
        lines = self.outline.lines(statement)
        before = self._previous_statement()
        if _SUMS_UP.search(statement) and len(added := self._with_figures) > 1:
            lines = [line for line in lines if line not in added[-1]] + added
        elif before and before not in statement and referents.refers_back(statement):
            lines = [line for line in lines if line not in before] + [before]
        return "\n".join(lines) or None
