"""The scores of one sample."""

from groundsight.compat.mmrag_eval.metrics import diversity, grounding_fidelity, retrieval_quality

__all__ = ["diversity", "grounding_fidelity", "retrieval_quality"]
