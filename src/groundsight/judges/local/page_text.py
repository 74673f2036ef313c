"""Weighs a claim against the text that was read from charts and pages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from groundsight.core.check import Check
from groundsight.core.picture import Picture
from groundsight.core.strict_json import Json, digest
from groundsight.judges.local.excerpts import Source, coverage
from groundsight.judges.local.findings import CHARTS, PAGES, PASSAGES, Finding
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.pages import PageReader
from groundsight.judges.local.passages import weigh_passages
from groundsight.judges.local.photographs import first_impression
from groundsight.models.local.entailment import EntailmentModel
from groundsight.models.local.questions import Question
from groundsight.models.local.vision import VisionModel

_PAGES_READ = 2


@dataclass(frozen=True)
class _Page:
    source: Source
    domain: str
    picture: Picture


@dataclass(frozen=True)
class PageVerifier:
    """Charts and pages are read as text, and looked at as well where that was found to help."""

    reader: PageReader
    entailment: EntailmentModel
    vision: VisionModel
    heads: Mapping[str, Head]

    @property
    def identity(self) -> Json:
        return {"method": 1, "heads": digest([asdict(self.heads[it]) for it in (CHARTS, PAGES)])}

    def verify(self, checks: Sequence[Check]) -> list[list[Finding]]:
        closest = [self._closest_pages(check) for check in checks]
        asked = [(c.claim, page) for c, some in zip(checks, closest, strict=True) for page in some]
        found = iter(self._weigh(asked))
        return [[next(found) for _ in some] for some in closest]

    def _closest_pages(self, check: Check) -> list[_Page]:
        pages = [
            _Page(Source(position, page.units, piece.title), page.domain, piece.picture)
            for position, piece in enumerate(check.evidence)
            if piece.picture and (page := self.reader.read(piece.picture))
        ]
        return sorted(pages, key=lambda page: -coverage(check.claim, page.source))[:_PAGES_READ]

    def _weigh(self, asked: Sequence[tuple[str, _Page]]) -> list[Finding]:
        texts = [(claim, [page.source]) for claim, page in asked]
        read = weigh_passages(texts, self.entailment, self.heads[PASSAGES])
        replies = self.vision.ask(
            Question(page.picture, claim)
            for claim, page in asked
            if "yes" in self.heads[page.domain].weights
        )
        findings = []
        for finding, (claim, page) in zip(read, asked, strict=True):
            reply = replies.get(Question(page.picture, claim))
            features = {**finding.features, **(first_impression(reply) if reply else {})}
            odds = self.heads[page.domain](features, finding.state)
            findings.append(replace(finding, odds=odds, domain=page.domain, features=features))
        return findings
