"""mmrag-eval's interface. docs/from-mmrag-eval.md lists each number that differs on purpose."""

from groundsight.compat.mmrag_eval.dataset.loader import MMRagSample, load_from_hf, load_from_json
from groundsight.compat.mmrag_eval.evaluate import evaluate

__all__ = ["MMRagSample", "evaluate", "load_from_hf", "load_from_json"]
