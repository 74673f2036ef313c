"""A record laid out for reading: its answer cut at the claims, beside its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from pydantic import ValidationError

from groundsight.core.errors import shorten
from groundsight.core.record import Region
from groundsight.core.results import CheckResult, ClaimResult, GroundResult, RecordResult
from groundsight.core.strict_json import Json
from groundsight.report.causes import family, miscites, missed_ids, relevant_items
from groundsight.report.wording import FAILING, in_words, number
from groundsight.run.storage.content import Content, as_text, content_of, listed
from groundsight.run.storage.folder import Line

_WORST_FIRST = ("contradicted", "unsupported", "partial", "error", "supported", "unchecked")


@dataclass
class Span:
    """A stretch of the answer. Atomic facts from one sentence share one."""

    text: str
    claims: dict[int, ClaimResult] = field(default_factory=dict)
    """By their position among the answer's claims."""

    @property
    def verdict(self) -> str:
        return min((str(it["verdict"]) for it in self.claims.values()), key=_WORST_FIRST.index)

    @property
    def miscites(self) -> bool:
        """True to the evidence but not to its citation, which its verdict alone would hide."""
        return self.verdict not in FAILING and any(map(miscites, self.claims.values()))


@dataclass(frozen=True)
class Card:
    line: Line
    content: Content
    spans: list[Span]
    cut: int
    """How many characters of the answer are not in `spans`."""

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
        relevant = relevant_items(self.line, self.content.evidence)
        remarks = {item.rank: ["relevant"] for item in relevant}
        for group in self._details("diversity", dict).get("duplicate_groups", ()):
            for item in [it for it in self.content.evidence if it.id in group][1:]:
                remarks.setdefault(item.rank, []).append(f"copy of {self.name(group[0])}")
        return remarks

    @property
    def missed(self) -> list[str]:
        return missed_ids(self.line) if self.line.record.get("evidence") is not None else []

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
                for ground in claim_grounds(claim):
                    if ground.get("region"):
                        box = {"claim": position, "box": ground["region"]}
                        found.setdefault(ground.get("picture") or labelled, []).append(box)
        return found


def card_of(line: Line, longest_answer: int | None = None, most_items: int | None = None) -> Card:
    content = content_of(line, most_items)
    shown = content.answer[:longest_answer]
    spans = list(_spans(shown, line.result["claims"]))
    return Card(line, content, spans, len(content.answer) - len(shown))


def own_check(claim: ClaimResult) -> CheckResult | None:
    """The check that gave the claim its verdict."""
    return next((check for check in claim["checks"] if check["purpose"] == "faithfulness"), None)


def other_checks(claim: ClaimResult) -> list[CheckResult]:
    """A step agrees with most others, which is not worth a line each."""
    idle = ("chain_consistency", "supported")
    own = own_check(claim)
    return [
        it for it in claim["checks"] if it is not own and (it["purpose"], it["verdict"]) != idle
    ]


def grounds(check: CheckResult | None) -> list[GroundResult]:
    """The pieces of evidence that decided a check."""
    if not check or check.get("decided_by") is None:
        return []
    return [cast(GroundResult, check), *check.get("together_with", ())]


def claim_grounds(claim: ClaimResult) -> list[GroundResult]:
    return grounds(own_check(claim) or next(iter(claim["checks"]), None))


def _spans(answer: str, claims: list[ClaimResult]) -> Iterator[Span]:
    stretches: list[tuple[int, int, dict[int, ClaimResult]]] = []
    for position, claim in sorted(enumerate(claims), key=lambda pair: pair[1]["start"]):
        if claim["start"] >= len(answer):
            break
        if stretches and claim["start"] < stretches[-1][1]:
            start, end, members = stretches.pop()
            stretches.append((start, max(end, claim["end"]), members | {position: claim}))
        else:
            stretches.append((claim["start"], claim["end"], {position: claim}))
    done = 0
    for start, end, members in stretches:
        if start > done:
            yield Span(answer[done:start])
        yield Span(answer[start:end], members)
        done = end
    if done < len(answer):
        yield Span(answer[done:])
