"""How much of the supplied evidence the answer cites."""

from groundsight.core.check import Modality
from groundsight.core.score import Reason, Score
from groundsight.metrics.base import metric
from groundsight.metrics.case import Case
from groundsight.metrics.citations import CITES, MIXED, modality_of


@metric(fields=("answer", "evidence"), when=(CITES,), source="MAVIS")
def utilisation(case: Case, modality: Modality | None = None) -> Score:
    """The share of the items in `evidence` that the answer cites."""
    if not case.checkable:
        return Score.unscored(case.why_no_claims)
    supplied = {
        position
        for position, piece in enumerate(case.evidence)
        if piece.modalities and modality in (None, modality_of(piece))
    }
    if not supplied:
        return Score.unscored(f"no_{modality}_evidence" if modality else Reason.NO_EVIDENCE)
    cited = {position for claim in case.claims for position in claim.cited}
    return Score(len(cited & supplied) / len(supplied))


utilisation_text = utilisation.variant(
    "utilisation_text",
    "`utilisation` of the passages, over the answers that were given one.",
    MIXED,
    modality=Modality.TEXT,
)
utilisation_image = utilisation.variant(
    "utilisation_image",
    "`utilisation` of the pictures, over the answers that were given one.",
    MIXED,
    modality=Modality.IMAGE,
)
