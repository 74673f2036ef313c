"""The sentences that every kind of report uses for a run's summary."""

from typing import Any

Json = dict[str, Any]
VERDICTS = ("supported", "partial", "unsupported", "contradicted", "unchecked", "error")
VERDICT_MARKS = dict(zip(VERDICTS, "✓◐✗✗–!", strict=True))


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
