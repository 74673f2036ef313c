"""Ties each published figure to the version of the judge that it was measured on."""

from groundsight.core.strict_json import Json, digest
from groundsight.judges.local.answers import DOCUMENTS
from groundsight.judges.local.findings import PASSAGES, PHOTOGRAPHS

_MODELS = {PASSAGES: "text_model", DOCUMENTS: "text_model", PHOTOGRAPHS: "vision_model"}


def stamps(signature: Json) -> dict[str, str]:
    """For each kind of evidence, the parts of a signature that decide it on every machine."""
    return {
        kind: digest(
            signature["method"],
            signature[model],
            signature["verifiers"][kind],
            signature["answers"][kind],
        )[:16]
        for kind, model in _MODELS.items()
    }
