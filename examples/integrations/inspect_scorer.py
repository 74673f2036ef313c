"""An Inspect AI scorer. Each sample keeps what was retrieved in `metadata["evidence"]`.

inspect eval inspect_scorer.py --model openai/gpt-4o-mini
"""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, mean, scorer, stderr

import groundsight


@scorer(metrics=[mean(), stderr()])
def faithfulness():
    checker = groundsight.Checker(metrics=["faithfulness"])

    async def score(state, target):
        result = await checker.acheck(
            question=state.input_text,
            evidence=state.metadata["evidence"],
            answer=state.output.completion,
        )
        if (value := result["scores"]["faithfulness"]) is None:
            return Score.unscored(explanation=result["unscored"]["faithfulness"])
        return Score(value=value, explanation=result["verdict"], metadata=result)

    return score


@task
def bridge():
    passage = "The bridge opened in 1932."
    sample = Sample(f"{passage} When did the bridge open?", metadata={"evidence": [passage]})
    return Task(dataset=[sample], scorer=faithfulness())
