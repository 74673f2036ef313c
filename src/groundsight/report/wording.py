"""The sentences that every kind of report uses for a run's summary."""

from typing import Any

from groundsight.core import strict_json
from groundsight.core.errors import shorten
from groundsight.core.results import CheckResult, ClaimResult, MetricSummary, Summary
from groundsight.core.strict_json import Json
from groundsight.stats.intervals import FEW_CLUSTERS

VERDICTS = ("supported", "partial", "unsupported", "contradicted", "unchecked", "error")
ANSWER_VERDICTS = {"fail": "fail", "review": "need review", "pass": "pass"}
VERDICT_MARKS = dict(zip((*VERDICTS, *ANSWER_VERDICTS, "miscited"), "✓◐✗⊘–!✗?✓✗", strict=True))
FAILING = ("contradicted", "unsupported", "partial")
_MEANINGS = {
    "faithfulness": "How much of an answer its evidence supports",
    "pass_rate": "The share of judged answers that pass as a whole",
    "min_support": "The judge's confidence in an answer's weakest claim",
    "answer_rate": "How often the model answered and did not refuse",
    "correctness": "Agreement with the reference answer",
    "citation_recall": "How much of an answer is supported by what it cites",
    "citation_precision": "How many citations support their claim",
    "groundedness": "Citation recall and precision in one number",
    "completeness": "How many of the expected facts an answer states",
    "relevance": "How much of an answer bears on the question",
    "informativeness": "Completeness and relevance in one number",
    "utilisation": "How much of the supplied evidence the answer cites",
    "context_recall": "How much of the reference the evidence holds",
    "context_relevance": "How much of the evidence bears on the question",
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
    "right_answer_ungrounded": "Right answers from ungrounded reasoning; lower is better",
    "distinct_share": "How many retrieved items are left without their copies",
    "distinct_ndcg": "nDCG when copies earn nothing",
    "distinct_recall": "Recall when copies earn nothing",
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


def when(summary: Summary) -> str:
    return f"{summary['created'][:16].replace('T', ' ')} UTC"


def number(value: float | None, span: float = 1) -> str:
    """`span` is the top of the usual range. Points out of 100 get one decimal."""
    return "–" if value is None else f"{value:.{1 if max(abs(value), span) >= 10 else 3}f}"


def signed(value: float | None, span: float = 1) -> str:
    sign = "" if not value else "-" if value < 0 else "+"
    return sign + number(value and abs(value), span)


def interval(metric: MetricSummary | Json, span: float = 1) -> str:
    low, high = metric["low"], metric["high"]
    if low is None or high is None:
        return "–"
    span = max(span, abs(low), abs(high))
    return f"{number(low, span)} to {number(high, span)}"


def verdicts_sentence(counts: dict[str, int]) -> str:
    """Such as "3 answers pass, 1 fails and 2 need review"."""
    passing, failing, unsure = (counts.get(name, 0) for name in ("pass", "fail", "review"))
    return (
        f"{counted(passing, 'answer')} {'passes' if passing == 1 else 'pass'}, "
        f"{failing:,} {'fails' if failing == 1 else 'fail'} and "
        f"{unsure:,} {'needs' if unsure == 1 else 'need'} review"
    )


def system_sentence(summary: Summary) -> str | None:
    if not (system := summary.get("system")):
        return None
    median, slow = system["latency"]["median"], system["latency"]["p95"]
    pace = "" if median is None else f", in a median of {median:.2f} s (95% within {slow:.2f} s)"
    failed = f" It failed on {system['failed']:,}." if system["failed"] else ""
    return f"{system['name']} answered {counted(system['answered'], 'question')}{pace}.{failed}"


def in_words(reason: str) -> str:
    return reason.replace("_", " ")


def why_unscored(metric: MetricSummary) -> str:
    return ", ".join(f"{count:,} {in_words(reason)}" for reason, count in metric["reasons"].items())


def verdict_of(claim: ClaimResult | CheckResult) -> str:
    probability = claim["probability"]
    return claim["verdict"] + ("" if probability is None else f" {probability:.2f}")


def claims_sentence(summary: Summary) -> str | None:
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


def usage_sentence(usage: Json) -> str | None:
    parts = [
        f"{in_words(name)} {_amount(name, value)}"
        for name, value in usage.items()
        if not isinstance(value, dict | list)
    ]
    return f"Usage: {', '.join(parts)}." if parts else None


def _amount(name: str, value: Any) -> str:
    if value is None:
        return "unknown"
    if "cost" in name:
        return f"${value:,.4f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def left_out_sentence(summary: Summary) -> str | None:
    by_reason: dict[str, list[str]] = {}
    for name, reason in summary["left_out"].items():
        by_reason.setdefault(reason.replace("`", ""), []).append(name)
    parts = [
        f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''} ({reason})"
        for reason, names in by_reason.items()
    ]
    return f"Left out: {'; '.join(parts)}." if parts else None


_REASONS = {
    "greeting": "A greeting: nothing to check.",
    "question": "A question: nothing to check.",
    "opinion": "An opinion: nothing to check.",
    "refusal": "The model declined to answer.",
    "not_asked": "No metric of this run asked for its verdict.",
    "clean_twins_wrong": "Not counted, since the model was already wrong on a clean picture.",
    "no_evidence": "There was no evidence to check it against.",
}


def reason(text: str) -> str:
    """A claim's reason is a code, or the judge's own sentence."""
    return _REASONS.get(text) or (text if " " in text else f"{in_words(text).capitalize()}.")


def purpose(name: str, evidence: str) -> str:
    phrases = {
        "citation_recall": f"by all that it cites: {evidence}",
        "citation_precision": f"by the citation {evidence} alone",
        "relevance": "as bearing on the question",
        "chain_consistency": f"beside {evidence}",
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


def corrected_name(estimate: Json) -> str:
    whole = estimate["labels"] == "records"
    return "fully supported answers, corrected" if whole else f"{estimate['metric']}, corrected"


def corrected_sentence(estimate: Json) -> str:
    whole = estimate["labels"] == "records"
    subject = "the share of fully supported answers" if whole else estimate["metric"]
    bounds = "" if estimate["low"] is None else f" ({interval(estimate)})"
    sentence = (
        f"Corrected by people's labels on {counted(estimate['labelled'], 'random record')}, "
        f"{subject} is {number(estimate['mean'])}{bounds}; the judge alone says "
        f"{number(estimate['raw'])}."
    )
    if estimate["skipped"]:
        sentence += f" Drawn but given no verdict: {estimate['skipped']:,}."
    if estimate["clusters"] < FEW_CLUSTERS:
        sentence += f" With labels on under {FEW_CLUSTERS} clusters, that interval is rough."
    return sentence


def corrected_sentences(summary: Summary) -> list[str]:
    return [corrected_sentence(estimate) for estimate in summary.get("corrected", {}).values()]


def pairing_sentences(run: Json) -> list[str]:
    """Of one entry in a comparison's `runs`."""
    ways = {"id": run["paired_by_id"], "question and pictures": run["pairs"] - run["paired_by_id"]}
    used = ", ".join(f"{count:,} by {way}" for way, count in ways.items() if count)
    sentences = [f"Paired {used}." if used else "No record could be paired."]
    for side, name in (("baseline", "the baseline"), ("run", run["name"])):
        if (found := run["unpaired"][side])["records"]:
            named = ", ".join(shorten(record, 30) for record in found["first"][:5])
            more = ", …" if found["records"] > 5 else ""
            sentences.append(f"Unpaired in {name}: {why_unscored(found)} ({named}{more}).")
    lost = {name: it["scored_in_one_run"] for name, it in run["metrics"].items()}
    if parts := [f"{count:,} for {name}" for name, count in lost.items() if count]:
        sentences.append(f"Pairs left out as scored in one run only: {', '.join(parts)}.")
    return sentences


def method_sentence(comparison: Json) -> str:
    return (
        f"Intervals and p-values are corrected for {counted(comparison['tests'], 'comparison')}. "
        "Detectable is the smallest true difference that these records would show 4 times in 5. "
        "Unclear means that chance could explain the change."
    )


DIFFERENCE_COLUMNS = ("before", "after", "difference", "95% interval", "p", "detectable", "pairs")


def difference_cells(found: Json) -> list[str]:
    p_value, span, low = found["adjusted_p_value"], found["span"], found["low"]
    return [
        number(found["before"], span),
        number(found["after"], span),
        signed(found["difference"], span),
        "–" if low is None else f"{signed(low, span)} to {signed(found['high'], span)}",
        "<0.001" if p_value < 0.001 else f"{p_value:.3f}",
        number(found["detectable"], span),
        f"{found['pairs']:,}",
    ]


def moves_sentence(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {move}" for move, count in counts.items())


def moves_sentences(run: Json) -> list[str]:
    """How many records got worse, got better and stayed, for each metric on which any moved."""
    moves = {name: it["records"] for name, it in run["metrics"].items() if it["records"]}
    moved = {name: it for name, it in moves.items() if it["worse"] or it["better"]}
    return [f"{name}: {moves_sentence(counts)}" for name, counts in moved.items()]


def change_sentence(change: Json) -> str:
    before, after = change["before"], change["after"]
    scores = f"{change['metric']} {number(before)} → {number(after)} ({signed(after - before)})"
    return f"{shorten(change['id'], 40)}: {scores}  {shorten(change['question'], 70)}"


def gate_lines(summary: Summary) -> list[str]:
    return [f"{'passed' if it['passed'] else 'FAILED'}: {it['message']}" for it in summary["gates"]]
