"""Why answers went wrong, in plain words and with a remedy.

A failed answer has one *leading cause*, which the run recorded. Any record can also show several
*symptoms*, which are read from its scores and claims.
"""

from collections.abc import Callable
from dataclasses import dataclass

from groundsight.core.results import ClaimResult, RecordResult, Summary
from groundsight.report.checks import is_criterion, miscites
from groundsight.report.retrieval import FINDING_METRICS, has_relevant, retrieval_of
from groundsight.report.wording import FAILING, in_words
from groundsight.run.storage.content import content_of
from groundsight.run.storage.folder import Line

Test = Callable[[Line, Summary], bool]


@dataclass(frozen=True)
class Cause:
    key: str
    title: str
    meaning: str
    remedy: str
    holds: Test


_WRONG_CITATION = (
    "Wrong citation",
    "A citation names nothing, or an item that does not support its claim.",
    "Look at how the prompt numbers the evidence.",
)
_LEADING = {
    "evidence_lacked": (
        "The evidence lacked the answer",
        "What was retrieved does not hold what the question needs.",
        "Look at the index, the query and k.",
    ),
    "model_missed": (
        "The model misread its evidence",
        "The evidence had the answer, and the model missed or contradicted it.",
        "Try clearer evidence or a stronger model.",
    ),
    "model_added": (
        "The model added claims",
        "The answer says something that its evidence does not show.",
        "Tell it to state only what the evidence shows.",
    ),
    "model_refused": (
        "The model refused needlessly",
        "It declined to answer, though it had the evidence.",
        "Soften the prompt's rule on refusing.",
    ),
    "wrong_citation": _WRONG_CITATION,
    "unknown": (
        "Cause unknown",
        "The record does not tell whether its evidence held the answer.",
        "Add references or relevant ids to find out.",
    ),
}


def leading_cause(name: str) -> Cause:
    """By its name in a result's `cause`."""
    title, meaning, remedy = _LEADING.get(name, (in_words(name).capitalize(), "", ""))
    return Cause(
        f"cause:{name}", title, meaning, remedy, lambda line, _: line.result.get("cause") == name
    )


def family(metric: str) -> str:
    return metric.partition("@")[0]


def _scores(result: RecordResult, name: str) -> list[float]:
    return [v for key, v in result["scores"].items() if v is not None and family(key) == name]


def _below_one(*names: str) -> Test:
    return lambda line, _: any(value < 1 for name in names for value in _scores(line.result, name))


def _not_retrieved(line: Line, summary: Summary) -> bool:
    for name in FINDING_METRICS:
        if values := _scores(line.result, name):
            missed = max(values) < 1 if name == "recall" else max(values) == 0
            return missed and has_relevant(line, summary)
    return False


def _ignored(line: Line, summary: Summary) -> bool:
    result = line.result
    if not result["claims"] or not any(any(_scores(result, name)) for name in FINDING_METRICS):
        return False
    refuses = result["scores"].get("answer_rate") == 0
    went_wrong = _unsupported(line, summary) or result["scores"].get("correctness") == 0
    cites = any(claim["citations"] for claim in result["claims"])
    if not (refuses or went_wrong or cites) or not (retrieval := retrieval_of(line, summary)):
        return False
    at_hand = {it.id for it in content_of(line).evidence if it.rank in retrieval.relevant_ranks}
    used = {name for claim in result["claims"] for name in _rests_on(claim)}
    return bool(at_hand) and (refuses or not used & at_hand)


def _rests_on(claim: ClaimResult) -> list[str]:
    held = [check for check in claim["checks"] if check["verdict"] in ("supported", "partial")]
    grounds = [ground for check in held for ground in (check, *check.get("together_with", ()))]
    return [*claim["citations"], *(ground["decided_by"] or "" for ground in grounds)]


def _unsupported(line: Line, _: Summary) -> bool:
    return any(claim["verdict"] in FAILING for claim in line.result["claims"])


def _misses_criterion(line: Line, _: Summary) -> bool:
    return any(is_criterion(it) and it["verdict"] in FAILING for it in line.result["checks"])


_SYMPTOMS = {
    Cause(
        "not_retrieved",
        "Evidence not retrieved",
        "Something marked relevant is missing from the top results.",
        "Look at the index, the query and k.",
        _not_retrieved,
    ): FINDING_METRICS,
    Cause(
        "ignored",
        "Retrieved but ignored",
        "Relevant evidence was there, but the answer refused or did not rest on it.",
        "Look at the prompt and the order of the evidence.",
        _ignored,
    ): FINDING_METRICS,
    Cause(
        "unsupported",
        "Claim unsupported",
        "The answer says something that its evidence does not show.",
        "Read the claims: it is the model's mistake or the judge's.",
        _unsupported,
    ): ("faithfulness", "min_support", "pass_rate"),
    Cause(
        "wrong_citation",
        *_WRONG_CITATION,
        lambda line, _: any(map(miscites, line.result["claims"])),
    ): ("citation_precision", "citation_recall", "groundedness"),
    Cause(
        "duplicates",
        "Padded with duplicates",
        "The top results hold copies of one picture or passage.",
        "Remove near-duplicates from the index.",
        _below_one("diversity", "distinct_share"),
    ): ("diversity", "distinct_share"),
    Cause(
        "wrong_answer",
        "Wrong answer",
        "The answer does not agree with the reference.",
        "See whether the evidence held the answer.",
        _below_one("correctness"),
    ): ("correctness",),
    Cause(
        "ungrounded_reasoning",
        "Right answer, ungrounded reasoning",
        "The final answer is correct, but a step describes what the evidence does not show.",
        "Do not trust the explanation; the model may have guessed.",
        lambda line, _: bool(line.result["scores"].get("right_answer_ungrounded")),
    ): ("right_answer_ungrounded",),
    Cause(
        "contradicting_steps",
        "Steps contradict each other",
        "Two statements in the reasoning cannot both be true.",
        "Read the pair under the answer.",
        _below_one("chain_consistency"),
    ): ("chain_consistency",),
}
"""Each with the metrics of which a run needs one, at any cut-off, to reveal it."""
_CRITERION = Cause(
    "criterion",
    "Criterion not met",
    "The answer falls short of one of your own criteria.",
    "Read the judge's reason under the answer.",
    _misses_criterion,
)


def symptoms_for(summary: Summary) -> list[Cause]:
    families = set(map(family, summary["metrics"]))
    revealed = [it for it, needs in _SYMPTOMS.items() if families.intersection(needs)]
    return [*revealed, _CRITERION] if criteria_of(summary) else revealed


def criteria_of(summary: Summary) -> dict[str, str]:
    """The user's own criteria: each metric's name and text."""
    plugins = summary["signature"].get("plugins", {})
    versions = {name: plugins.get(f"metric {name}") for name in summary["metrics"]}
    return {
        name: it["criterion"]
        for name, it in versions.items()
        if isinstance(it, dict) and "criterion" in it
    }
