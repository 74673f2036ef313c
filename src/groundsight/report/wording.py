"""The sentences that every kind of report uses for a run's summary."""

from typing import Any

from groundsight.core import strict_json

Json = dict[str, Any]
VERDICTS = ("supported", "partial", "unsupported", "contradicted", "unchecked", "error")
VERDICT_MARKS = dict(zip(VERDICTS, "✓◐✗⊘–!", strict=True))
FAILING = ("contradicted", "unsupported", "partial")
_MEANINGS = {
    "faithfulness": "How much of an answer its evidence supports",
    "min_support": "The judge's confidence in an answer's weakest claim",
    "answer_rate": "How often the model answered and did not refuse",
    "correctness": "Agreement with the reference answer",
    "citation_recall": "How much of an answer is supported by what it cites",
    "citation_precision": "How many citations support their claim",
    "groundedness": "Citation recall and precision in one number",
    "completeness": "How many of the expected facts an answer states",
    "relevance": "How much of an answer bears on the question",
    "informativeness": "Completeness and relevance in one number",
    "mauve": "How much the answers read like the references",
    "ndcg": "How near the top the relevant evidence was ranked",
    "recall": "How much of the relevant evidence was retrieved",
    "precision": "How much of what was retrieved is relevant",
    "hit_rate": "How often anything relevant was retrieved",
    "map": "Precision at each relevant item, averaged",
    "mrr": "How early the first relevant item came",
    "diversity": "How free of duplicates the retrieved items are",
    "grounding_rate": "How many observations in the reasoning hold",
    "chain_score": "How well the reasoning steps are supported",
    "chain_consistency": "How free of contradictions the reasoning is",
}


def meaning(metric: str) -> str:
    name, _, modality = metric.rpartition("_")
    if modality in ("text", "image") and name in _MEANINGS:
        return f"The same, for cited {'passages' if modality == 'text' else 'pictures'} alone"
    return _MEANINGS.get(metric.partition("@")[0], "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share(value: float) -> str:
    """A percentage that never rounds a few to none, or most to all."""
    if 0 < value < 0.005 or 0.995 <= value < 1:
        return "<1%" if value < 0.5 else ">99%"
    return f"{value:.0%}"


def when(summary: Json) -> str:
    return f"{summary['created'][:16].replace('T', ' ')} UTC"


def headline(summary: Json) -> str:
    """The run in one sentence."""
    counts = summary["claims"]["verdicts"]
    checked = sum(counts.get(verdict, 0) for verdict in ("supported", *FAILING))
    if checked:
        supported = counts.get("supported", 0)
        return f"The evidence supports {supported:,} of {counted(checked, 'checked claim')}"
    for name, metric in summary["metrics"].items():
        if metric["mean"] is not None:
            return f"{name} is {number(metric['mean'])} over {counted(metric['scored'], 'record')}"
    return "No record could be scored"


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def interval(metric: Json) -> str:
    return "–" if metric["low"] is None else f"{metric['low']:.3f} to {metric['high']:.3f}"


def in_words(reason: str) -> str:
    return reason.replace("_", " ")


def why_unscored(metric: Json) -> str:
    return ", ".join(f"{count:,} {in_words(reason)}" for reason, count in metric["reasons"].items())


def judge_name(summary: Json) -> str | None:
    judge = summary["signature"].get("judge")
    return judge and str(judge.get("name"))


def claims_sentence(summary: Json) -> str | None:
    claims = summary["claims"]
    counts = claims["verdicts"]
    if not counts:
        return None
    parts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS if verdict in counts)
    sentence = f"Claims: {parts}."
    if claims["close_calls"]:
        sentence += f" Close calls: {claims['close_calls']:,}."
    if claims["dangling_citations"]:
        sentence += f" Citations that name no evidence: {claims['dangling_citations']:,}."
    return sentence


def trust_sentences(summary: Json) -> list[str]:
    sentences = []
    for entry in summary["trust"]:
        who = f"{entry['judge']} on" if entry["judge"] else "On"
        subject = f"{who} {entry['domain'] or 'this evidence'} ({entry['checks']:,} checks)"
        if accuracy := entry["accuracy"]:
            sentences.append(
                f"{subject}: balanced accuracy {accuracy['balanced_accuracy']:.2f} and AUC "
                f"{accuracy['auc']:.2f}, where guessing gets 0.50; from {accuracy['rows']:,} rows "
                f"of {accuracy['source']}."
            )
        else:
            sentences.append(
                f"{subject}: its agreement with people is unknown. "
                "`groundsight check-judge` measures it on your labels."
            )
    return sentences


def usage_sentence(summary: Json) -> str | None:
    parts = [
        f"{in_words(name)} {_amount(name, value)}"
        for name, value in summary["usage"].items()
        if not isinstance(value, dict | list)
    ]
    return f"Usage: {', '.join(parts)}." if parts else None


def _amount(name: str, value: Any) -> str:
    if value is None:
        return "unknown"
    if "cost" in name:
        return f"${value:,.4f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def left_out_sentence(summary: Json) -> str | None:
    by_reason: dict[str, list[str]] = {}
    for name, reason in summary["left_out"].items():
        by_reason.setdefault(reason, []).append(name)
    parts = [
        f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''} ({reason})"
        for reason, names in by_reason.items()
    ]
    return f"Left out: {'; '.join(parts)}." if parts else None


def agreement(balanced_accuracy: float) -> str:
    """What a judge's measured accuracy means for a reader of its verdicts."""
    if balanced_accuracy >= 0.9:
        return "Single verdicts are usually right."
    if balanced_accuracy >= 0.75:
        return "Good for comparing runs; read a verdict before you act on it."
    if balanced_accuracy >= 0.6:
        return "Take single verdicts as hints only."
    return "That is close to guessing."


_REASONS = {
    "greeting": "A greeting: nothing to check.",
    "question": "A question: nothing to check.",
    "opinion": "An opinion: nothing to check.",
    "refusal": "The model declined to answer.",
    "not_asked": "No metric of this run asked for its verdict.",
    "no_evidence": "There was no evidence to check it against.",
}


def reason(text: str) -> str:
    """A claim's reason is a code, or the judge's own sentence."""
    return _REASONS.get(text) or (text if " " in text else f"{in_words(text).capitalize()}.")


def purpose(name: str, evidence: str) -> str:
    phrases = {
        "citation_recall": f"by all that it cites: {evidence}",
        "citation_precision": f"by the citation {evidence} alone",
    }
    return phrases.get(name, in_words(name))


def flattened(value: Any, prefix: str = "") -> dict[str, str]:
    """Nested settings as `judge.model` → text."""
    if not isinstance(value, dict):
        return {prefix: value if isinstance(value, str) else strict_json.dumps(value)}
    return {
        name: text
        for key, item in value.items()
        for name, text in flattened(item, f"{prefix}.{key}" if prefix else key).items()
    }
