"""Decides whether a set of evidence supports a claim, from what each piece says."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from groundsight.core.check import Piece
from groundsight.core.picture import Picture
from groundsight.judges.local.clauses import divisions
from groundsight.judges.local.excerpts import Source, coverage, sentence_spans, units_of
from groundsight.judges.local.findings import PASSAGES, PHOTOGRAPHS, Finding
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.pages import PageReader, PageText, is_about_looks
from groundsight.judges.local.passages import weigh_passages
from groundsight.judges.local.photographs import first_impression, weigh_photographs
from groundsight.models.local.entailment import EntailmentModel
from groundsight.models.local.questions import Question
from groundsight.models.local.vision import VisionModel
from groundsight.text.absence import as_presence, states_absence

Asked = tuple[str, Sequence[Piece]]

# Each photograph that comes near supporting a claim is another chance of a false yes. So the best
# one loses these log-odds for each e-fold of them, and clearly unrelated ones cost nothing.
_CROWD_PENALTY = 0.8
_NEAR = -2.0
_SURE = 1.5
_LONGEST_CLAIM = 500
_DOCUMENTS_READ = 2
_NAMES_PICTURE = re.compile(r"\b(?:image|picture|photo(?:graph)?|scene|visible|shown|seen?)s?\b")


@dataclass
class _Weighed:
    """One claim's findings: one for its passages together, and one for each picture."""

    passages: Finding | None = None
    pictures: list[Finding] = field(default_factory=list)

    def best(self) -> Finding:
        near = sum(each.domain == PHOTOGRAPHS and each.odds > _NEAR for each in self.pictures)
        penalty = _CROWD_PENALTY * math.log(near or 1)
        findings = [
            replace(finding, odds=finding.odds - penalty * (finding.domain == PHOTOGRAPHS))
            for finding in self.pictures
        ] + ([self.passages] if self.passages else [])
        best = max(findings, key=_odds)
        against = [finding for finding in findings if finding.contradicted and finding.odds < 0]
        return max(against, key=_odds) if against and best.odds < 0 else best


class Support:
    def __init__(
        self,
        vision: VisionModel,
        entailment: EntailmentModel,
        page_reader: PageReader,
        heads: Mapping[str, Head],
    ) -> None:
        self._vision = vision
        self._entailment = entailment
        self._page_reader = page_reader
        self._heads = heads

    def find(self, asked: Sequence[Asked]) -> list[Finding]:
        """A claim too long for the models holds only if each of its sentences does."""
        parts = [[(part, pieces) for part in _parts(claim)] for claim, pieces in asked]
        found = iter(self._jointly([part for group in parts for part in group]))
        return [min([next(found) for _ in group], key=_odds) for group in parts]

    def _jointly(self, asked: Sequence[Asked]) -> list[Finding]:
        """Where no piece supports the whole claim, two may each support a half."""
        findings = self._singly(asked)
        divided = [
            (n, halves)
            for n, (claim, pieces) in enumerate(asked)
            if findings[n].odds < 0 and _can_share(pieces)
            for halves in divisions(claim)
        ]
        found = iter(
            self._singly([(half, asked[n][1]) for n, halves in divided for half in halves])
        )
        for n, _ in divided:
            weaker, stronger = sorted([next(found), next(found)], key=_odds)
            if weaker.odds > max(findings[n].odds, 0) and _origin(weaker) != _origin(stronger):
                findings[n] = replace(weaker, grounds=weaker.grounds + stronger.grounds)
        return findings

    def _singly(self, asked: Sequence[Asked]) -> list[Finding]:
        absences = [
            n
            for n, (claim, pieces) in enumerate(asked)
            if any(piece.picture for piece in pieces) and states_absence(claim)
        ]
        weighed = [_Weighed(finding) for finding in self._passages(asked)]
        unsettled = [
            n
            for n, each in enumerate(weighed)
            if n in absences or not each.passages or each.passages.odds < _SURE
        ]
        opposites = {n: said for n in absences if (said := as_presence(asked[n][0]))}
        seen = self._pictures(
            [asked[n] for n in unsettled] + [(said, asked[n][1]) for n, said in opposites.items()]
        )
        for n, pictures in zip(unsettled, seen, strict=False):
            weighed[n].pictures = pictures
        present = dict(zip(opposites, seen[len(unsettled) :], strict=True))
        return [
            _absence(asked[n][0], each, present.get(n)) if n in absences else each.best()
            for n, each in enumerate(weighed)
        ]

    def _passages(self, asked: Sequence[Asked]) -> list[Finding | None]:
        sources = [(claim, _sources(pieces)) for claim, pieces in asked]
        with_text = [each for each in sources if each[1]]
        found = iter(weigh_passages(with_text, self._entailment, self._heads[PASSAGES]))
        return [next(found) if some else None for _, some in sources]

    def _pictures(self, asked: Sequence[Asked]) -> list[list[Finding]]:
        pages: dict[str, PageText | None] = {}
        photographs: list[tuple[int, str, int, Picture]] = []
        documents: list[tuple[int, str, Source, str, Picture]] = []
        for n, (claim, pieces) in enumerate(asked):
            written = []
            for position, piece in enumerate(pieces):
                if not (picture := piece.picture):
                    continue
                if picture.digest not in pages:
                    pages[picture.digest] = self._page_reader.read(picture)
                page = pages[picture.digest]
                if page:
                    source = Source(position, page.units, piece.title)
                    written.append((n, claim, source, page.domain, picture))
                if not page or is_about_looks(claim):
                    photographs.append((n, claim, position, picture))
            written.sort(key=lambda each: -coverage(each[1], each[2]))
            documents += written[:_DOCUMENTS_READ]
        findings: list[list[Finding]] = [[] for _ in asked]
        shown = weigh_photographs(
            [p[1:] for p in photographs], self._vision, self._heads[PHOTOGRAPHS]
        )
        read = self._documents([document[1:] for document in documents])
        owners = [each[0] for each in photographs] + [each[0] for each in documents]
        for n, finding in zip(owners, shown + read, strict=True):
            findings[n].append(finding)
        return findings

    def _documents(self, asked: Sequence[tuple[str, Source, str, Picture]]) -> list[Finding]:
        """Charts and pages are read as text, and looked at as well where that was found to help."""
        texts = [(claim, [source]) for claim, source, _, _ in asked]
        read = weigh_passages(texts, self._entailment, self._heads[PASSAGES])
        replies = self._vision.ask(
            Question(picture, claim)
            for claim, _, domain, picture in asked
            if "yes" in self._heads[domain].weights
        )
        findings = []
        for finding, (claim, _, domain, picture) in zip(read, asked, strict=True):
            reply = replies.get(Question(picture, claim))
            features = {**finding.features, **(first_impression(reply) if reply else {})}
            odds = self._heads[domain](features, finding.state)
            findings.append(replace(finding, odds=odds, domain=domain, features=features))
        return findings


def _absence(claim: str, stated: _Weighed, present: Sequence[Finding] | None) -> Finding:
    """That something is not there must hold in every picture, unless a text is about it.

    `present` weighs the opposite claim against each picture, where it could be worded.
    """
    if present:
        most = max(present, key=_odds)
        seen = replace(most, odds=-most.odds, contradicted=most.odds > 0)
    else:
        seen = min(stated.pictures, key=_odds)
    texts = [
        each for each in (stated.passages, *stated.pictures) if each and each.domain != PHOTOGRAPHS
    ]
    about_it = [each for each in texts if each.features["covered"] >= 0.5]
    if not about_it or (seen.odds < 0 and seen.domain == PHOTOGRAPHS):
        return seen
    written = max(about_it, key=_odds)
    return seen if _NAMES_PICTURE.search(claim) and written.odds < 0 else written


def _sources(pieces: Sequence[Piece]) -> list[Source]:
    return [
        Source(position, units, piece.title)
        for position, piece in enumerate(pieces)
        if (units := units_of(piece.text or ""))
    ]


def _parts(claim: str) -> list[str]:
    if len(claim) <= _LONGEST_CLAIM:
        return [claim]
    return [claim[start:end] for start, end in sentence_spans(claim)] or [claim]


def _can_share(pieces: Sequence[Piece]) -> bool:
    """Passages alone need no dividing of the claim: the entailment model reads them together."""
    pictures = sum(bool(piece.picture) for piece in pieces)
    return pictures > 1 or (pictures == 1 and any(piece.text for piece in pieces))


def _origin(finding: Finding) -> tuple[int, bool]:
    return finding.grounds[0].piece, finding.domain == PHOTOGRAPHS


def _odds(finding: Finding) -> float:
    return finding.odds
