"""Do the citations hold? MAVIS's recall, precision and their F1, overall and by modality."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from groundsight.core.check import Check, Kind, Modality, Piece
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import Asking, Condition, FunctionMetric, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import credit, f1_score, mean_score

CITES = Condition(lambda case: case.cites, "no answer cites")
_TRAITS: dict[str, Any] = {
    "fields": ("answer",),
    "kinds": (Kind.SUPPORT,),
    "when": (CITES,),
    "source": "MAVIS",
}
_ZERO = Score(0.0)


@dataclass(frozen=True)
class Sentence:
    position: int
    cited: list[Piece]
    """The cited evidence that has content."""
    void: int
    """How many of its markers name nothing, or an empty item."""


def modality_of(piece: Piece) -> Modality:
    """An item with a picture counts as one, even with a caption."""
    return Modality.IMAGE if piece.picture else Modality.TEXT


@metric(**_TRAITS)
def citation_recall(case: Case, modality: Modality | None = None) -> Asking[Score]:
    """The mean credit of each checked claim against all that it cites; an uncited claim earns 0."""
    if reason := why_unscored(case, modality):
        return Score.unscored(reason)
    found = sentences(case, modality)
    cited = [sentence for sentence in found if sentence.cited]
    verdicts = yield [case.support(s.position, s.cited, "citation_recall") for s in cited]
    return with_zeros([credit(verdict) for verdict in verdicts], len(found) - len(cited))


@metric(**_TRAITS)
def citation_precision(case: Case, modality: Modality | None = None) -> Asking[Score]:
    """For each claim that cites, the mean credit against each cited item alone, averaged over
    those claims; 0 if none cites. A marker that names nothing earns 0."""
    if reason := why_unscored(case, modality):
        return Score.unscored(reason)
    citing = [s for s in sentences(case, modality) if s.cited or s.void]
    checks: list[Check] = [
        case.support(sentence.position, [piece], "citation_precision")
        for sentence in citing
        for piece in sentence.cited
    ]
    credits = map(credit, (yield checks))
    each = [with_zeros(list(islice(credits, len(s.cited))), s.void) for s in citing]
    return mean_score(each) if citing else _ZERO


@metric(**_TRAITS)
def groundedness(case: Case, modality: Modality | None = None) -> Asking[Score]:
    """The F1 of an answer's citation recall and precision."""
    recall = yield from citation_recall(case, modality=modality)
    precision = yield from citation_precision(case, modality=modality)
    # MAVIS reports precision alone as a modality's groundedness.
    return precision if modality and case.follows_mavis else f1_score(recall, precision)


def why_unscored(case: Case, modality: Modality | None = None) -> str | None:
    if not case.checkable:
        return case.why_no_claims
    if not any(piece.modalities for piece in case.evidence):
        return Reason.NO_EVIDENCE
    if modality and not sentences(case, modality):
        return f"cites_no_{modality}"
    return None


def sentences(case: Case, modality: Modality | None = None) -> list[Sentence]:
    """With a `modality`, only citations of it, and only the claims that have one."""
    found = []
    for position in case.checkable:
        claim = case.claims[position]
        pieces = [case.evidence[at] for at in claim.cited]
        cited = [piece for piece in pieces if piece.modalities]
        if modality is None:
            dangling = 0 if case.follows_mavis else len(claim.dangling)
            found.append(Sentence(position, cited, dangling + len(pieces) - len(cited)))
        elif own := [piece for piece in cited if modality_of(piece) is modality]:
            found.append(Sentence(position, own, 0))
    return found


def with_zeros(judged: list[Score], zeros: int) -> Score:
    """If every judgement failed, the zeros alone would pass a failure off as the worst grade."""
    if judged and all(score.value is None for score in judged):
        return mean_score(judged)
    return mean_score(judged + [_ZERO] * zeros)


def _has(modality: Modality) -> Callable[[Case], bool]:
    return lambda case: (
        not case.record.bare_ids()
        and any(modality_of(p) is modality for p in case.evidence if p.modalities)
    )


MIXED = tuple(
    Condition(_has(modality), "the evidence is not a mix of passages and pictures")
    for modality in (Modality.TEXT, Modality.IMAGE)
)


def _by_modality(whole: FunctionMetric[Asking[Score]]) -> list[FunctionMetric[Asking[Score]]]:
    return [
        whole.variant(
            f"{whole.name}_{modality}",
            f"`{whole.name}` over the citations of {items} alone, and the claims that have one.",
            MIXED,
            modality=modality,
        )
        for modality, items in ((Modality.TEXT, "passages"), (Modality.IMAGE, "pictures"))
    ]


citation_recall_text, citation_recall_image = _by_modality(citation_recall)
citation_precision_text, citation_precision_image = _by_modality(citation_precision)
groundedness_text, groundedness_image = _by_modality(groundedness)
