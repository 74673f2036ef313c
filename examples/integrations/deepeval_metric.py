"""A DeepEval metric: assert_test(test_case, [Grounded()])."""

from deepeval.metrics import BaseMetric

import groundsight

checker = groundsight.Checker(metrics=["faithfulness"])


class Grounded(BaseMetric):
    __name__ = "Grounded"

    def __init__(self, threshold=1.0):
        self.threshold = threshold

    def measure(self, test_case, *_, **__):
        return self._keep(checker.check(_record(test_case)))

    async def a_measure(self, test_case, *_, **__):
        return self._keep(await checker.acheck(_record(test_case)))

    def is_successful(self):
        return self.success

    def _keep(self, result):
        self.score = result["scores"]["faithfulness"]
        self.error = "; ".join(result["errors"]) or result["unscored"].get("faithfulness")
        self.success = not self.error and self.score >= self.threshold
        self.reason = " ".join(f"{it['verdict']}: {it['text']}" for it in result["claims"])
        return self.score


def _record(case):
    return {
        "question": case.input,
        "evidence": case.retrieval_context,
        "answer": case.actual_output,
    }
