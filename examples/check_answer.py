"""Checks one answer against its evidence, and prints the verdict on each claim."""

import groundsight

with groundsight.Checker(metrics=["faithfulness"]) as checker:
    result = checker.check(
        question="When did the bridge open?",
        evidence=["The bridge opened in 1932. It carries eight lanes."],
        answer="The bridge opened in 1932. It carries twelve lanes.",
    )

print(result["verdict"])
for claim in result["claims"]:
    print(claim["verdict"], claim["text"], claim["reason"] or "")
