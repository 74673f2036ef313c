"""visual-cot-eval's interface, on the `annotations` judge."""

from groundsight.compat.vcot_eval.faithfulness import FaithfulnessEvaluator
from groundsight.compat.vcot_eval.grounding import GroundingChecker
from groundsight.compat.vcot_eval.parser import CoTParser

__all__ = ["CoTParser", "FaithfulnessEvaluator", "GroundingChecker"]
