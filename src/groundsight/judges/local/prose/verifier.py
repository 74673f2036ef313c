"""A small model scores every word of a claim, and a large one looks again where it is in doubt."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from groundsight.core.check import Check
from groundsight.core.strict_json import Json, digest
from groundsight.judges.local.excerpts import Excerpt, Source, excerpt
from groundsight.judges.local.findings import PASSAGES, Finding
from groundsight.judges.local.passages import grounds_in, is_contradicted
from groundsight.judges.local.prose.chunks import choose_chunks, chunks_of
from groundsight.judges.local.prose.faults import explain
from groundsight.judges.local.prose.heads import ProseHeads, pooled_risks, weighed
from groundsight.judges.local.prose.matching import Match, with_conversions
from groundsight.judges.local.words import words
from groundsight.models.local.arrays import Numbers
from groundsight.models.local.entailment import EntailmentModel, Inference, Pair
from groundsight.models.local.word_reader import Asked, TokenScores, WordReader
from groundsight.text.analysis import Word, analyse

_FEW_TERMS = 4
"""A claim with fewer needs its lead-in and question to find its evidence."""


@dataclass(frozen=True, eq=False)
class Claimed:
    """A claim, with the evidence that each model is to read beside it."""

    match: Match
    words: tuple[Word, ...]
    asked: Asked
    excerpt: Excerpt

    @property
    def pair(self) -> Pair:
        claim = self.match.claim.text
        return with_conversions(self.excerpt.premise, claim), claim

    def matched(self) -> list[dict[str, float]]:
        return [self.match.of_word(word) | self.match.of_claim for word in self.words]

    def pooled(self, scores: TokenScores) -> Numbers:
        return scores.pooled((word.start, word.end) for word in self.words)


def prepare(check: Check) -> Claimed | None:
    """None without any text among the evidence."""
    if not (chunks := chunks_of(check.evidence)):
        return None
    claim, given = check.claim, f"{check.context or ''} {check.lead_in or ''}"
    read = choose_chunks(
        f"{given} {claim}" if len(words(claim).terms) < _FEW_TERMS else claim, chunks
    )
    sources = [
        Source(piece, tuple(unit for chunk in some for unit in chunk.units))
        for piece, some in groupby(read, key=lambda chunk: chunk.piece)
    ]
    return Claimed(
        Match(claim, given, read, chunks),
        analyse(claim).words or (Word(claim, 0, len(claim)),),
        (claim, tuple(with_conversions(chunk.text, claim) for chunk in read)),
        excerpt(claim, sources),
    )


def second_look_features(risk: float, inference: Inference) -> dict[str, float]:
    against = max(inference.contradiction or 0.0, 0.0)
    return {"risk": risk, "entailment": inference.entailment, "contradiction": against}


@dataclass(frozen=True)
class ProseVerifier:
    reader: WordReader
    entailment: EntailmentModel
    heads: ProseHeads

    @property
    def identity(self) -> Json:
        return {
            "method": 2,
            "model": asdict(self.reader.model),
            "heads": digest(asdict(self.heads)),
        }

    def verify(self, checks: Sequence[Check]) -> list[list[Finding]]:
        prepared, heads = [prepare(check) for check in checks], self.heads
        claims = [each for each in prepared if each]
        scores = self.reader.read((each.asked for each in claims), heads.matrix)
        by_word = {
            it: heads.word_risks(
                it.pooled(scores[it.asked]), scores[it.asked].summary, it.matched()
            )
            for it in claims
        }
        risks = {it: weighed(heads.first_look, pooled_risks(by_word[it])) for it in claims}
        # The first look often misses a denial or a swap, and short evidence is cheap to read again.
        doubtful = [
            it
            for it in claims
            if risks[it] > heads.doubtful
            or scores[it.asked].contradiction > 0
            or it.match.differs_in_sign
            or len(it.asked[1]) == 1
        ]
        inferences = self.entailment.infer(each.pair for each in doubtful)
        second = {it: second_look_features(risks[it], inferences[it.pair]) for it in doubtful}
        return [
            [self._finding(it, by_word[it], risks[it], second.get(it))] if it else []
            for it in prepared
        ]

    def _finding(
        self, claimed: Claimed, by_word: Numbers, risk: float, second: dict[str, float] | None
    ) -> Finding:
        odds = self.heads.flagged - (weighed(self.heads.second_look, second) if second else risk)
        features = claimed.match.of_claim | (second or {"risk": risk})
        grounds = grounds_in(claimed.match.claim.text, claimed.excerpt)
        if odds >= 0:
            return Finding(odds, PASSAGES, grounds, features=features)
        contradicted = is_contradicted(features)
        at_fault = by_word >= by_word.max() - self.heads.span_margin
        faults = [claimed.words[n] for n in (-by_word).argsort() if at_fault[n]]
        quotes = [ground.quote for ground in grounds if ground.quote and contradicted]
        spans, reason = explain(claimed.match, faults, quotes)
        return Finding(odds, PASSAGES, grounds, contradicted, features, spans=spans, reason=reason)
