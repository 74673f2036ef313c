"""A promptfoo assertion. promptfooconfig.yaml, beside this file, shows its use."""

import groundsight


def get_assert(output, context):
    given = context["vars"]
    with groundsight.Checker(metrics=["faithfulness"]) as checker:
        result = checker.check(question=given["question"], evidence=given["context"], answer=output)
    claims = [f"{it['verdict']}: {it['text']}" for it in result["claims"]]
    return {
        "pass": result["verdict"] == "pass",
        "score": result["scores"]["faithfulness"] or 0,
        "reason": " ".join(result["errors"] + claims),
    }
