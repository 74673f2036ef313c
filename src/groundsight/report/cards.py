"""A record laid out for reading: its answer cut at the claims, beside its evidence."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from markupsafe import Markup
from pydantic import ValidationError

from groundsight.core.errors import shorten
from groundsight.core.record import Region
from groundsight.core.results import RecordResult, Summary
from groundsight.core.strict_json import Json
from groundsight.report.answers import Piece, Span, lay_out, spans_of
from groundsight.report.causes import family
from groundsight.report.checks import claim_grounds
from groundsight.report.retrieval import Retrieval, retrieval_of
from groundsight.report.wording import in_words, number
from groundsight.run.storage.content import Content, as_text, content_of, listed
from groundsight.run.storage.folder import Line


@dataclass(frozen=True)
class Card:
    line: Line
    summary: Summary
    longest_answer: int | None = None
    most_items: int | None = None

    @cached_property
    def content(self) -> Content:
        return content_of(self.line, self.most_items)

    @cached_property
    def spans(self) -> list[Span]:
        return spans_of(self.content.answer[: self.longest_answer], self.result["claims"])

    @property
    def answer(self) -> list[Markup | Piece]:
        return lay_out(self.content.answer[: self.longest_answer], self.spans)

    @property
    def cut(self) -> int:
        """How many characters of the answer are not shown."""
        return len(self.content.answer) - len(self.content.answer[: self.longest_answer])

    @cached_property
    def retrieval(self) -> Retrieval | None:
        return retrieval_of(self.line, self.summary)

    @property
    def result(self) -> RecordResult:
        return self.line.result

    def name(self, evidence_id: str) -> str:
        """As the answer would cite it, or else the end of its path."""
        for item in self.content.evidence:
            if item.id == evidence_id:
                return f"[{shorten(item.marker, 20).strip('[]') or item.rank}]"
        return shorten(evidence_id.rpartition("/")[2] or evidence_id, 60)

    def names(self, evidence_ids: list[str]) -> str:
        return ", ".join(map(self.name, evidence_ids[:12]))

    def _details(self, metric: str, kind: type) -> Any:
        """What that metric kept beside its score, at any cut-off; else an empty `kind`."""
        found = (
            it for name, it in self.result.get("details", {}).items() if family(name) == metric
        )
        return next((it for it in found if isinstance(it, kind)), kind())

    @property
    def steps(self) -> list[Json]:
        return list(self._details("chain_score", list))

    @property
    def contradictions(self) -> list[Json]:
        return list(self._details("chain_consistency", dict).get("contradictions", ()))

    @cached_property
    def remarks(self) -> dict[int | None, list[str]]:
        """On retrieved items, by their rank."""
        relevant = self.retrieval.relevant_ranks if self.retrieval else ()
        remarks: dict[int | None, list[str]] = {rank: ["relevant"] for rank in relevant}
        for group in self._details("diversity", dict).get("duplicate_groups", ()):
            for item in [it for it in self.content.evidence if it.id in group][1:]:
                remarks.setdefault(item.rank, []).append(f"copy of {self.name(group[0])}")
        return remarks

    @property
    def score_lines(self) -> str:
        reasons = self.result["unscored"]
        return "\n".join(
            f"{name}: {in_words(str(reasons.get(name))[:80]) if value is None else number(value)}"
            for name, value in self.result["scores"].items()
        )

    @property
    def unlisted(self) -> int:
        """How many retrieved items are not in `content`."""
        return len(listed(self.line.record.get("evidence"))) - len(self.content.evidence)

    @property
    def earlier_turns(self) -> list[tuple[str, str]]:
        turns = (it for it in listed(self.line.record.get("earlier_turns")) if isinstance(it, dict))
        return [(as_text(turn.get("role")), as_text(turn.get("text"))) for turn in turns]

    @property
    def objects(self) -> list[str]:
        return [as_text(label) for label in listed(self.line.record.get("detected_objects"))]

    @property
    def has_sources(self) -> bool:
        return bool(self.content.images or self.content.evidence or self.sketch or self.objects)

    @cached_property
    def sketch(self) -> Json | None:
        """The record's labelled boxes, to stand in for a picture that the run did not read."""
        if any(image.digest for image in self.content.images):
            return None
        try:
            boxes = [
                Region.model_validate(it) for it in listed(self.line.record.get("image_regions"))
            ]
        except ValidationError:
            return None
        ends = [(x + width, y + height) for x, y, width, height in (box.bbox for box in boxes)]
        size = [max(1, *sides) * 1.04 for sides in zip(*ends, strict=True)]
        return {"boxes": boxes, "size": size} if boxes else None

    @property
    def regions(self) -> dict[str, list[Json]]:
        """By picture: the boxes that decided a claim, each with that claim's position."""
        found: dict[str, list[Json]] = {}
        # Boxes from labels name no picture; they lie on the question's, or else on the sketch.
        labelled = next((image.digest for image in self.content.images), None) or ""
        for span in self.spans:
            for position, claim in span.claims.items():
                holds = claim["verdict"] == "supported"
                for ground in claim_grounds(claim):
                    if ground.get("region"):
                        box = {"claim": position, "box": ground["region"], "holds": holds}
                        boxes = found.setdefault(ground.get("picture") or labelled, [])
                        boxes += [box] * (box not in boxes)  # a box drawn twice would hide its text
        return found
