"""A conversation in no tool's spelling, and the records that its turns give."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from groundsight.readers import notices
from groundsight.readers.logs.passages import named
from groundsight.readers.logs.values import Fields

_LONGEST_PLAIN_INSTRUCTIONS = 500
KEYS = "_keys"
"""In a passage, the names by which a provider's citations may call it."""


@dataclass(frozen=True)
class Citation:
    start: int
    end: int
    keys: tuple[str, ...]
    """Names for the cited passage, the most exact first."""
    stand_in: Fields
    """What the citation itself tells of it, for a log that lacks the passage."""


@dataclass
class Exchange:
    """What the user said, what was retrieved then, and the assistant's turn."""

    question: str | None = None
    pictures: list[Any] = field(default_factory=list)
    passages: list[Fields] = field(default_factory=list)
    searched: bool = False
    """Whether something was looked up, even if nothing was found."""
    answer: str | None = None
    citations: list[Citation] = field(default_factory=list)

    def say(self, text: str, gap: str = "") -> int:
        """Adds to the answer, and gives where the text starts."""
        before = self.answer + gap if self.answer and text else self.answer or ""
        self.answer = before + text
        return len(before)

    def retrieved(self, passages: list[Fields]) -> None:
        self.passages += passages
        self.searched = True


@dataclass
class Transcript:
    exchanges: list[Exchange] = field(default_factory=lambda: [Exchange()])
    fields: Fields = field(default_factory=dict)
    """Other fields of the record, such as its id and references."""
    notices: list[str] = field(default_factory=list)
    instructions: str = ""
    """The system prompt, if no passages were found in it."""
    documents: int = 0
    """How many were attached so far, since citations name them by position."""

    @property
    def last(self) -> Exchange:
        return self.exchanges[-1]

    def end_on_an_answer(self) -> None:
        if self.last.answer is None and self.exchanges[1:]:
            self.exchanges.pop()
            self.notices.append(notices.UNANSWERED_CLOSE)

    def all_notices(self, has_evidence: bool) -> list[str]:
        """`has_evidence` says that the record gets its evidence from elsewhere."""
        if has_evidence:
            return [it for it in self.notices if it != notices.TRACE_WITHOUT_EVIDENCE]
        is_bare = not any(it.passages or it.pictures for it in self.exchanges)
        may_hold_facts = len(self.instructions) > (0 if is_bare else _LONGEST_PLAIN_INSTRUCTIONS)
        return self.notices + [notices.SYSTEM_PROMPT] * may_hold_facts

    def record(self, turn: int) -> Fields:
        """The exchange at `turn`, with all the evidence so far. Its own passages come first."""
        own, earlier = self.exchanges[turn], self.exchanges[:turn]
        passages = list(own.passages)
        known = {_content(it): it for it in passages}
        for it in (it for exchange in reversed(earlier) for it in exchange.passages):
            if (twin := known.setdefault(_content(it), it)) is it:
                passages.append(it)
            else:
                twin[KEYS] = [*twin.get(KEYS, ()), *it.get(KEYS, ())]
        cited = _resolve(own.citations, passages)
        evidence = named(passages)
        pictures = [picture for it in (*earlier, own) for picture in it.pictures]
        said = [
            pair for it in earlier for pair in (("user", it.question), ("assistant", it.answer))
        ]
        return {
            "question": own.question,
            "images": pictures or None,
            "answer": own.answer,
            "evidence": evidence if evidence or own.searched else None,
            "earlier_turns": [{"role": role, "text": text} for role, text in said if text] or None,
            "native_citations": [
                {"start": it.start, "end": it.end, "evidence": evidence[at].get("id", str(at + 1))}
                for it, at in cited
            ]
            or None,
        }


def _content(passage: Fields) -> tuple[str, ...]:
    return tuple(str(passage.get(name)) for name in ("text", "image", "source"))


def _resolve(citations: list[Citation], passages: list[Fields]) -> list[tuple[Citation, int]]:
    """Each citation with the position of what it cites, which is added if it is not there."""
    positions = defaultdict(list)
    for at, passage in enumerate(passages):
        named_id = passage.get("id") and f"id {passage['id']}"
        for key in filter(None, [*passage.get(KEYS, ()), passage.get("source"), named_id]):
            positions[str(key)].append(at)
    cited, quoted = [], set()
    for citation in citations:
        found = next((positions[key] for key in citation.keys if key in positions), None)
        if found is None:
            found = positions[citation.keys[-1]] = [len(passages)]
            passages.append({**citation.stand_in, "text": None})
        for at in dict.fromkeys(found):
            passage, quote = passages[at], citation.stand_in.get("text")
            # Web pages are logged without their text, except for the words that were cited.
            if quote and (at in quoted or not (passage.get("text") or passage.get("image"))):
                quoted.add(at)
                if quote not in (text := passage.get("text") or ""):
                    passages[at] = {**passage, "text": f"{text}\n{quote}".strip()}
            cited.append((citation, at))
    return cited
