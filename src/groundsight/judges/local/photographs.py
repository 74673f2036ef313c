"""Weighs a claim against a photograph: first as a whole, then part by part."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from groundsight.core.check import Check, Ground
from groundsight.core.claim import Span
from groundsight.core.picture import Picture
from groundsight.core.record import Box
from groundsight.core.strict_json import Json, digest
from groundsight.judges.local.details import Detail, short_questions, side_details, side_questions
from groundsight.judges.local.findings import PHOTOGRAPHS, Finding
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.glance import glance
from groundsight.judges.local.pages import PageReader, is_about_looks
from groundsight.judges.local.phrases import is_remark, without_asides
from groundsight.judges.local.regions import region_of
from groundsight.judges.local.signs import misquotations, written_words
from groundsight.models.local.questions import Question
from groundsight.models.local.vision import VisionModel
from groundsight.models.local.vqa import VqaModel
from groundsight.models.ocr import Ocr

Look = tuple[str, int, Picture]
"""A claim, and a picture with its position in the evidence."""

_UNRELATED = -7.0
"""Below these log-odds of "Yes", the picture is of something else, and gets no closer look."""
_FLAT_NO = -4.0
"""Below these, a "No" is seldom about one small thing that the model overlooked."""
_RANGES = {"clause": (4, 9), "thing": (4, 9), "colour": (1, 5), "number": (1, 5), "side": (0, 0.4)}
"""By kind: the score from which a detail surely holds, and the most that it can fall short."""
_DOUBTFUL = {"thing": 1.0}
_NOT_SEEN = "The judge does not see this in the picture."
UNDECIDED = 0.6
"""The log-odds of a claim with nothing to look for: it is not flagged, but it is a close call."""


@dataclass(frozen=True)
class PhotographVerifier:
    reader: PageReader
    ocr: Ocr
    vision: VisionModel
    vqa: VqaModel
    glance_head: Head
    detail_head: Head | None
    """Weighs the first look together with the closer one. Without it, there is only the first."""

    @property
    def identity(self) -> Json:
        heads = [head and asdict(head) for head in (self.glance_head, self.detail_head)]
        model = self.detail_head and asdict(self.vqa.model)
        return {"method": 4, "model": model, "heads": digest(heads)}

    def verify(self, checks: Sequence[Check]) -> list[list[Finding]]:
        looks = [
            [
                (check.claim, position, picture)
                for position, piece in enumerate(check.evidence)
                if (picture := piece.picture)
                and (is_about_looks(check.claim) or not self.reader.read(picture))
            ]
            for check in checks
        ]
        found = iter(self.weigh([look for some in looks for look in some]))
        return [[next(found) for _ in some] for some in looks]

    def weigh(self, looks: Sequence[Look]) -> list[Finding]:
        """No photograph settles a mood or general knowledge, so the model is not asked those."""
        seen = [look for look in looks if not is_remark(look[0])]
        plain = [(without_asides(claim), piece, picture) for claim, piece, picture in seen]
        findings = glance(plain, self.vision, self.glance_head)
        if self.detail_head:
            findings = self._look_closer(seen, findings, self.detail_head)
        found = dict(zip(seen, findings, strict=True))
        return [found.get(it) or Finding(UNDECIDED, PHOTOGRAPHS, (Ground(it[1]),)) for it in looks]

    def details(self, looks: Sequence[Look], glances: Sequence[Finding]) -> list[list[Detail]]:
        """None are sought where the picture plainly shows something else."""
        pairs = [(claim, picture) for claim, _, picture in looks]
        asked = {
            pair: short_questions(pair[0])
            for pair, first in zip(pairs, glances, strict=True)
            if first.features["yes"] > _UNRELATED
        }
        replies = self.vqa.ask((pair[1], text) for pair in asked for text, _ in asked[pair])
        outputs = self.vision.ask(question for pair in asked for question in side_questions(*pair))
        found = {
            (claim, picture): [
                *(detail_of(replies[picture, text]) for text, detail_of in questions),
                *side_details(claim, picture, outputs),
                *(misquotations(claim, self.ocr.lines(picture)) if written_words(claim) else ()),
            ]
            for (claim, picture), questions in asked.items()
        }
        return [found.get(pair, []) for pair in pairs]

    def _look_closer(
        self, looks: Sequence[Look], glances: Sequence[Finding], head: Head
    ) -> list[Finding]:
        details = self.details(looks, glances)
        decided = [_decided(*each, head) for each in zip(looks, glances, details, strict=True)]
        outputs = self.vision.ask(question for _, question in decided if question)
        return [
            _boxed(it, region_of(outputs[asked].attention, asked.picture.size)) if asked else it
            for it, asked in decided
        ]


def _decided(
    look: Look, first: Finding, details: Sequence[Detail], head: Head
) -> tuple[Finding, Question | None]:
    """The finding, and the question whose attention will draw its box."""
    claim, _, picture = look
    features = features_of(first, details)
    found = replace(first, odds=head(features, first.state), features=features)
    if found.odds >= 0:
        return found, Question(picture, without_asides(claim))
    if not (fault := _at_fault(details, head)):
        return replace(_boxed(found, None), reason=_NOT_SEEN), None
    found = replace(_boxed(found, fault.region), spans=(fault.span,), reason=fault.reason)
    return found, Question(picture, fault.subject) if fault.subject else None


def _boxed(finding: Finding, region: Box | None) -> Finding:
    return replace(finding, grounds=(replace(finding.grounds[0], region=region),))


def features_of(first: Finding, details: Sequence[Detail]) -> dict[str, float]:
    """Each kind of detail gives the shortfall of its weakest."""
    features = {"glance": first.odds, "flat_no": min(first.features["yes"] - _FLAT_NO, 0)}
    if first.features["yes"] <= _UNRELATED:
        return features | {kind: -_RANGES[kind][1] for kind in ("thing", "clause")}
    for kind in sorted({detail.kind for detail in details}):
        features[kind] = -max(_shortfall(detail) for detail in details if detail.kind == kind)
    return features


def _shortfall(detail: Detail) -> float:
    usual, most = _RANGES.get(detail.kind, (0, 1))
    return max(0.0, min(usual - detail.score, most))


def _at_fault(details: Sequence[Detail], head: Head) -> Detail | None:
    """The detail that costs the claim most, or the narrowest doubtful one inside it."""

    def cost(detail: Detail) -> float:
        return head.weights.get(detail.kind, 0) * _shortfall(detail)

    failed = sorted((it for it in details if cost(it) > 0), key=cost, reverse=True)
    doubtful = [it for it in failed if it.score < _DOUBTFUL.get(it.kind, 0)]
    fault = next(iter(failed), None)
    while fault and (inside := [it for it in doubtful if _is_within(it.span, fault.span)]):
        fault = inside[0]
    return fault


def _is_within(inner: Span, outer: Span) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]
