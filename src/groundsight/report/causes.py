"""Why an answer went wrong. One answer can have several causes."""

from collections.abc import Callable
from dataclasses import dataclass
from posixpath import normpath

from groundsight.core.results import ClaimResult, RecordResult
from groundsight.report.wording import FAILING
from groundsight.run.storage.content import Item, as_text, content_of, listed
from groundsight.run.storage.folder import Line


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


def _scores(result: RecordResult, name: str) -> list[float]:
    return [v for key, v in result["scores"].items() if v is not None and family(key) == name]


def _below_one(*names: str) -> Callable[[Line], bool]:
    return lambda line: any(value < 1 for name in names for value in _scores(line.result, name))


_FINDING = ("recall", "hit_rate", "ndcg", "precision", "map", "mrr")


def _not_retrieved(line: Line) -> bool:
    for name in _FINDING:
        if values := _scores(line.result, name):
            missed = max(values) < 1 if name == "recall" else max(values) == 0
            return missed and bool(_relevant(line))
    return False


def _is_positive(grade: object) -> bool:
    try:
        return float(str(grade)) > 0
    except ValueError:
        return grade is True


def _relevant(line: Line) -> set[str]:
    given = line.record.get("relevant")
    if isinstance(given, dict):
        return {key for key, grade in given.items() if _is_positive(grade)}
    return {as_text(member) for group in listed(given) for member in listed(group)}


def _plain(name: str) -> str:
    return normpath(name) if "/" in name else name


def relevant_items(line: Line, evidence: list[Item]) -> list[Item]:
    """Those that are marked relevant, by their id or their picture's path."""
    wanted = set(map(_plain, _relevant(line)))
    return [it for it in evidence if _plain(it.id) in wanted or _plain(it.source) in wanted]


def missed_ids(line: Line) -> list[str]:
    """The relevant ids, or groups of alternatives, that are nowhere in the evidence."""
    given = line.record.get("relevant")
    groups = sorted(_relevant(line)) if isinstance(given, dict) else listed(given)
    found = set()
    for rank, item in enumerate(listed(line.record.get("evidence")) if groups else (), 1):
        fields = item if isinstance(item, dict) else {"image": item}
        found.add(_plain(as_text(fields.get("id", rank))))
        found.add(_plain(as_text(fields.get("image"))))
    names = ([as_text(member) for member in listed(group)] for group in groups)
    return [" or ".join(group) for group in names if found.isdisjoint(map(_plain, group))]


def _ignored(line: Line) -> bool:
    result = line.result
    if not result["claims"] or not any(any(_scores(result, name)) for name in _FINDING):
        return False
    at_hand = {item.id for item in relevant_items(line, content_of(line).evidence)}
    if not at_hand:
        return False
    if result["scores"].get("answer_rate") == 0:
        return True
    used = {name for claim in result["claims"] for name in _rests_on(claim)}
    went_wrong = _unsupported(line) or result["scores"].get("correctness") == 0
    cites = any(claim["citations"] for claim in result["claims"])
    return (went_wrong or cites) and not used & at_hand


def _rests_on(claim: ClaimResult) -> list[str]:
    held = [check for check in claim["checks"] if check["verdict"] in ("supported", "partial")]
    grounds = [ground for check in held for ground in (check, *check.get("together_with", ()))]
    return [*claim["citations"], *(ground["decided_by"] or "" for ground in grounds)]


def _unsupported(line: Line) -> bool:
    return any(claim["verdict"] in FAILING for claim in line.result["claims"])


def _wrong_citation(line: Line) -> bool:
    return any(map(miscites, line.result["claims"]))


def miscites(claim: ClaimResult) -> bool:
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
        ("diversity", "distinct_share"),
        _below_one("diversity", "distinct_share"),
    ),
    Cause(
        "wrong_answer",
        "Wrong answer",
        "The answer does not agree with the reference.",
        "See whether the evidence held the answer.",
        ("correctness",),
        _below_one("correctness"),
    ),
    Cause(
        "ungrounded_reasoning",
        "Right answer, ungrounded reasoning",
        "The final answer is correct, but a step describes what the evidence does not show.",
        "Do not trust the explanation; the model may have guessed.",
        ("right_answer_ungrounded",),
        lambda line: bool(line.result["scores"].get("right_answer_ungrounded")),
    ),
    Cause(
        "contradicting_steps",
        "Steps contradict each other",
        "Two statements in the reasoning cannot both be true.",
        "Read the pair under the answer.",
        ("chain_consistency",),
        _below_one("chain_consistency"),
    ),
)
