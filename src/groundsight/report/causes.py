"""Why an answer went wrong. One answer can have several causes."""

from collections.abc import Callable
from dataclasses import dataclass

from groundsight.report.wording import FAILING, Json
from groundsight.run.content import as_text, content_of, listed
from groundsight.run.folder import Line


@dataclass(frozen=True)
class Cause:
    key: str
    title: str
    meaning: str
    remedy: str
    needs: tuple[str, ...]
    """A run can show this cause if it has one of these metrics, at any cut-off."""
    holds: Callable[[Line], bool]


def family(metric: str) -> str:
    return metric.partition("@")[0]


def _scores(result: Json, name: str) -> list[float]:
    return [v for key, v in result["scores"].items() if v is not None and family(key) == name]


def _below_one(*names: str) -> Callable[[Line], bool]:
    """Holds if the first of these metrics that has a number is imperfect at every cut-off."""

    def holds(line: Line) -> bool:
        for name in names:
            if values := _scores(line.result, name):
                return max(values) < 1
        return False

    return holds


_FINDING = ("recall", "hit_rate", "ndcg", "precision", "map", "mrr")


def _not_retrieved(line: Line) -> bool:
    for name in _FINDING:
        if values := _scores(line.result, name):
            missed = max(values) < 1 if name == "recall" else max(values) == 0
            return missed and bool(_relevant(line))
    return False


def _relevant(line: Line) -> set[str]:
    given = line.record.get("relevant")
    if isinstance(given, dict):
        return {key for key, grade in given.items() if grade and as_text(grade)[0] != "-"}
    return {as_text(member) for group in listed(given) for member in listed(group)}


def _ignored(line: Line) -> bool:
    result = line.result
    if not result["claims"] or b'"relevant"' not in line.raw_record:
        return False
    at_hand = _relevant(line) & {item.id for item in content_of(line).evidence}
    if not at_hand:
        return False
    if result["scores"].get("answer_rate") == 0:
        return True
    used = {name for claim in result["claims"] for name in _rests_on(claim)}
    went_wrong = _unsupported(line) or result["scores"].get("correctness") == 0
    cites = any(claim["citations"] for claim in result["claims"])
    return (went_wrong or cites) and not used & at_hand


def _rests_on(claim: Json) -> list[str]:
    held = [check for check in claim["checks"] if check["verdict"] in ("supported", "partial")]
    grounds = [ground for check in held for ground in (check, *check.get("together_with", ()))]
    return [*claim["citations"], *(ground.get("decided_by") for ground in grounds)]


def _unsupported(line: Line) -> bool:
    return any(claim["verdict"] in FAILING for claim in line.result["claims"])


def _wrong_citation(line: Line) -> bool:
    return any(map(miscites, line.result["claims"]))


def miscites(claim: Json) -> bool:
    """Whether a claim cites what does not exist or gives it no support."""
    alone = [check for check in claim["checks"] if check["purpose"] == "citation_precision"]
    asked = alone or [check for check in claim["checks"] if check["purpose"] == "citation_recall"]
    refuted = any(check["verdict"] in ("unsupported", "contradicted") for check in asked)
    return refuted or bool(claim["dangling"])


CAUSES = (
    Cause(
        "not_retrieved",
        "Evidence not retrieved",
        "Something marked relevant is missing from the top results.",
        "Look at the index, the query and k.",
        _FINDING,
        _not_retrieved,
    ),
    Cause(
        "ignored",
        "Retrieved but ignored",
        "Relevant evidence was there, but the answer refused or did not rest on it.",
        "Look at the prompt and the order of the evidence.",
        _FINDING,
        _ignored,
    ),
    Cause(
        "unsupported",
        "Claim unsupported",
        "The answer says something that its evidence does not show.",
        "Read the claims: it is the model's mistake or the judge's.",
        ("faithfulness", "min_support"),
        _unsupported,
    ),
    Cause(
        "wrong_citation",
        "Wrong citation",
        "A citation names nothing, or an item that does not support its claim.",
        "Look at how the prompt numbers the evidence.",
        ("citation_precision", "citation_recall", "groundedness"),
        _wrong_citation,
    ),
    Cause(
        "duplicates",
        "Padded with duplicates",
        "The top results hold copies of one picture or passage.",
        "Remove near-duplicates from the index.",
        ("diversity",),
        _below_one("diversity"),
    ),
    Cause(
        "wrong_answer",
        "Wrong answer",
        "The answer does not agree with the reference.",
        "See whether the evidence held the answer.",
        ("correctness",),
        _below_one("correctness"),
    ),
)


def causes_for(summary: Json) -> list[Cause]:
    """Those that this run's metrics can reveal."""
    families = set(map(family, summary["metrics"]))
    return [
        cause
        for cause in CAUSES
        if families.intersection(cause.needs)
        and (cause.key != "ignored" or summary["claims"]["verdicts"])
    ]
