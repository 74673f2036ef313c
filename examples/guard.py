"""Checks an answer before the user sees it, and has it written once more if it fails."""

import groundsight

checker = groundsight.Checker(metrics=["faithfulness"])


def guarded(generate, question, evidence):
    """`generate(question, evidence, feedback)` is your own call to a model."""
    feedback = None
    for _ in range(2):
        answer = generate(question, evidence, feedback)
        result = checker.check(question=question, evidence=evidence, answer=answer)
        if result["verdict"] != "fail":
            return answer
        wrong = [it for it in result["claims"] if it["verdict"] not in ("supported", "unchecked")]
        feedback = "The evidence does not support: " + " ".join(it["text"] for it in wrong)
    return "I could not find that in the documents."


if __name__ == "__main__":
    drafts = iter(["The bridge opened in 1987.", "The bridge opened in 1932."])
    print(guarded(lambda *_: next(drafts), "When did it open?", ["The bridge opened in 1932."]))
