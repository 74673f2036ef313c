"""Weighs a claim against tables, charts and pages: by code first, and then by entailment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

from groundsight.core.check import Check, Ground
from groundsight.core.strict_json import Json, digest
from groundsight.judges.local.document_evidence import Documents, read_documents
from groundsight.judges.local.excerpts import Excerpt, excerpt
from groundsight.judges.local.figures import weighing
from groundsight.judges.local.figures.checking import check_claim, on_unread_chart
from groundsight.judges.local.figures.marking import fault_spans, unsaid_spans
from groundsight.judges.local.figures.outcomes import Outcome, untied
from groundsight.judges.local.figures.statements import Statement
from groundsight.judges.local.findings import CHARTS, PASSAGES, Finding, Role
from groundsight.judges.local.fitted import Features, Head, shipped
from groundsight.judges.local.pages import PageReader
from groundsight.judges.local.passages import overlap
from groundsight.judges.local.words import words
from groundsight.models.local.arrays import nothing
from groundsight.models.local.entailment import EntailmentModel, Inference, Pair

_METHOD = 6
_DISPROVEN, _DOUBTED = -0.5, -0.1
_UNCHECKED = 0.5
"""The best odds for what an unread chart may plot. Most such claims are true, but none was seen."""
_PREMISE = 280
"""Characters. Code has read the whole document, so the model needs only the closest lines."""
_FURTHEST = 6.0
_SURE_CONTRADICTION, _NO_CONTRADICTION = 3.5, -3.5
_ABOUT_THE_SAME = 0.45
_NOT_FOUND = "No support for it was found in what was read of the evidence."


@dataclass(frozen=True, eq=False)
class Computed:
    """What code found on one claim."""

    claim: str
    documents: Documents
    outcomes: Sequence[Outcome]

    @cached_property
    def features(self) -> Features:
        return weighing.features_of(self.outcomes)

    @cached_property
    def excerpt(self) -> Excerpt:
        return excerpt(self.claim, self.documents.sources, _PREMISE)

    @cached_property
    def overlap(self) -> Features:
        return overlap(self.claim, self.excerpt) | {
            "unsaid": self.features.get("words fails", 0),
            "misplaced": self.features.get("misplaced fails", 0),
        }

    @property
    def pair(self) -> Pair:
        return self.excerpt.premise, self.claim

    @property
    def is_about_tables(self) -> bool:
        """Whether it rests on a table in a passage, which the verifier of prose would misread."""
        is_text = self.documents.domain == PASSAGES
        return self.documents.is_all_tables or (is_text and weighing.rests_on_table(self.outcomes))

    @property
    def is_proven(self) -> bool:
        return weighing.is_proven(self.outcomes)

    def is_at_odds(self, text: str) -> bool:
        """Whether a text is about what the claim is, and code has not found the claim in it.

        An entailment model also denies a claim beside a line about something else.
        """
        terms = words(self.claim).terms
        is_borne_out = "lookup holds" in self.features and not self.overlap["unsaid"]
        shared = len(terms & words(text).terms)
        return shared >= max(2, _ABOUT_THE_SAME * len(terms)) and not is_borne_out


def code_odds(head: Head, features: Features) -> float:
    odds = head(features, nothing())
    if weighing.is_refuted(features):
        return min(odds, _DISPROVEN - 0.1)
    return min(odds, _UNCHECKED) if features.get("unread fails") else odds


def is_settled(odds: float, features: Features, is_proven: bool) -> bool:
    """Whether the entailment model has nothing to add to these odds from code.

    It cannot do sums, but it can tell whether a figure in another cell is the one meant.
    """
    is_open = features.get("misplaced fails") and not weighing.is_refuted(features)
    return is_proven or (odds < _DISPROVEN and not is_open)


def final_features(odds: float, shared: Features, inference: Inference | None) -> Features:
    """The odds from code, the wording in common, and the model's odds if it was asked."""
    features = {"code": odds, "covered": shared["covered"]}
    if inference is None:
        return features | {"disproven" if odds < _DISPROVEN else "proven": 1.0}
    entailment = max(-_FURTHEST, min(inference.entailment, _FURTHEST)) / _FURTHEST
    contradiction = max((inference.contradiction or -_FURTHEST) + 2, 0.0)
    # A remark in the answer's own words is seldom entailed. One that quotes the page should be.
    doubt = max(-entailment, 0)
    return features | {
        "entailment": entailment,
        "contradiction": contradiction,
        "in its place": shared["misplaced"] * _is_undenied(inference),
        "quoting fails": doubt * shared["pairs"],
        "adding fails": doubt * shared["unsaid"],
    }


def _is_undenied(inference: Inference | None) -> bool:
    return bool(inference and (inference.contradiction or 0) < _NO_CONTRADICTION)


class DocumentVerifier:
    def __init__(self, reader: PageReader, entailment: EntailmentModel) -> None:
        self._entailment = entailment
        self._documents = lru_cache(maxsize=16)(partial(read_documents, reader))
        self._heads: Mapping[str, Mapping[str, Head]] = {
            step: {domain: Head(**numbers) for domain, numbers in heads.items()}
            for step, heads in shipped("documents").items()
        }

    @property
    def identity(self) -> Json:
        return {"method": _METHOD, "heads": digest(shipped("documents"))}

    def verify(self, checks: Sequence[Check]) -> list[list[Finding]]:
        computed = [self.compute(check) for check in checks]
        odds = {
            n: code_odds(self._heads["code"][it.documents.domain], it.features)
            for n, it in enumerate(computed)
            if it
        }
        pairs = {
            n: it.pair
            for n, it in enumerate(computed)
            if it and not is_settled(odds[n], it.features, it.is_proven) and _is_ours(it)
        }
        inferences = self._entailment.infer(pairs.values())
        return [
            [self._finding(it, odds[n], inferences[pairs[n]] if n in pairs else None)]
            if it and (n in pairs or is_settled(odds[n], it.features, it.is_proven))
            else []
            for n, it in enumerate(computed)
        ]

    def compute(self, check: Check) -> Computed | None:
        """None where the evidence has no table, chart or page."""
        if (documents := self._documents(check.evidence)) is None:
            return None
        statement = Statement(check.claim, check.lead_in or "", check.context or "")
        outcomes = check_claim(statement, documents.evidence)
        if documents.is_unread_chart:
            outcomes = on_unread_chart(statement, outcomes)
        return Computed(check.claim, documents, outcomes)

    def _finding(self, found: Computed, code: float, inference: Inference | None) -> Finding:
        domain = found.documents.domain
        features = final_features(code, found.overlap, inference)
        odds = self._heads["final"][domain](features, nothing())
        if found.features.get("sure row fails") and features.get("entailment", 0) <= 0:
            odds = min(odds, _DOUBTED)  # such a claim is false nine times in ten
        faults = weighing.faults_by_weight(found.outcomes, self._heads["code"][domain])
        if _is_undenied(inference) or odds > _DISPROVEN:  # too unsure to name the right cell
            faults = [untied(it, found.claim) if "misplaced" in it.kind else it for it in faults]
        # A figure that is missing from the pages may yet be in a photograph beside them.
        is_decided = any(map(weighing.contradicts, faults)) if odds < 0 else inference is None
        role = Role.SETTLES if is_decided or found.is_about_tables else Role.SUPPORTS
        finding = Finding(odds, domain, _quoted(found), features=features, role=role)
        if odds >= 0:
            cells = dict.fromkeys(g for it in found.outcomes if it.holds for g in it.grounds)
            return replace(
                finding,
                grounds=tuple(cells) or finding.grounds,
                reason=weighing.working(found.outcomes),
            )
        return _explained(finding, found, faults)


def _explained(finding: Finding, found: Computed, faults: Sequence[Outcome]) -> Finding:
    """With the words at fault, and what was found instead."""
    closest = finding.grounds[0].quote or ""
    spans = fault_spans(found.claim, faults, found.outcomes) or unsaid_spans(found.claim, closest)
    finding = replace(finding, spans=tuple(spans))
    is_denied = finding.features.get("contradiction", 0) > _SURE_CONTRADICTION
    is_close = found.is_at_odds(closest)
    is_denied &= is_close and finding.odds < _DISPROVEN
    if is_denied and (not faults or faults[0].kind == "words"):
        reason = f"It does not follow from the closest text: “{closest}”"
        return replace(finding, contradicted=finding.domain != CHARTS, reason=reason)
    unfound = f"{_NOT_FOUND[:-1]}, whose closest text is “{closest}”" if is_close else _NOT_FOUND
    return replace(
        finding,
        grounds=tuple(dict.fromkeys(g for it in faults for g in it.grounds)) or finding.grounds,
        contradicted=any(map(weighing.contradicts, faults[:1])),
        reason=next((it.reason for it in faults if it.reason), unfound),
    )


def _is_ours(found: Computed) -> bool:
    """What code leaves open about prose with a table in it goes to the verifier of passages."""
    return found.documents.domain != PASSAGES or found.is_about_tables


def _quoted(found: Computed) -> tuple[Ground, ...]:
    """The weightiest line of the excerpt, and one more if it has words that the first lacks."""
    (piece, first), *rest = found.excerpt.chosen
    lacking = words(found.claim).terms - words(first.text).terms
    more = [Ground(n, it.text, it.box) for n, it in rest if lacking & words(it.text).terms]
    return Ground(piece, first.text, first.box), *more[:1]
