"""How far a run's judge has been seen to agree with people."""

from dataclasses import dataclass

from groundsight.core.results import Summary, Trust
from groundsight.core.strict_json import Json
from groundsight.report.wording import counted, interval, share

_UNKNOWN = "its agreement with people is unknown."


@dataclass(frozen=True)
class Statement:
    subject: str
    finding: str
    advice: str = ""
    basis: str = ""
    source: str = ""

    @property
    def brief(self) -> str:
        return f"{self.subject}, {self.finding}" + f" Measured on {self.source}." * bool(
            self.source
        )

    def __str__(self) -> str:
        return " ".join(filter(None, (f"{self.subject},", self.finding, self.advice, self.basis)))


def statements(summary: Summary) -> list[Statement]:
    """The user's own labels first, then the checks behind the verdicts, and relevance last."""
    entries = sorted(summary["trust"], key=lambda it: (_is_topic(it), -it["checks"]))
    agreement = summary.get("agreement")
    measured = agreement and agreement["figures"]["balanced_accuracy"]
    if not agreement or not measured or measured["value"] is None:
        return [_statement(entry, len(entries)) for entry in entries]
    rates = {name: it["value"] for name, it in (agreement.get("rates") or {}).items()}
    finding, advice = _on_answers(rates) or _on_claims(measured["value"])
    own = Statement(
        f"On your {agreement['rows']:,} labelled {agreement['unit']}",
        finding,
        advice,
        f"Balanced accuracy {measured['value']:.2f}; 95% interval {interval(measured)}.",
    )
    return [own, *(_statement(entry, len(entries)) for entry in entries if entry["accuracy"])]


def sentences(summary: Summary) -> list[str]:
    return list(map(str, statements(summary)))


def _is_topic(entry: Trust) -> bool:
    return "relevance" in (entry["domain"] or "")


def _statement(entry: Trust, among: int) -> Statement:
    domain = entry["domain"] or f"{'other' if among > 1 else 'this'} evidence"
    who = f"{entry['judge']} on" if entry["judge"] else "On"
    subject = f"{who} {domain} ({counted(entry['checks'], 'check')})"
    if not (accuracy := entry["accuracy"]):
        return Statement(subject, _UNKNOWN, "", "The check-judge command measures it on labels.")
    by_claim = accuracy["balanced_accuracy"]
    basis = (
        f"Balanced accuracy {by_claim:.2f} and AUC {accuracy['auc']:.2f} on "
        f"{accuracy['rows']:,} rows of {accuracy['source']}."
    )
    whole = accuracy.get("answers") or {}
    if found := _on_answers(whole):
        if (whole["rows"], whole["source"]) != (accuracy["rows"], accuracy["source"]):
            basis = f"From {whole['rows']:,} answers of {whole['source']}. By claim: {basis}"
        return Statement(subject, *found, basis, whole["source"])
    return Statement(subject, *_on_claims(by_claim), basis, accuracy["source"])


def _on_answers(rates: Json) -> tuple[str, str] | None:
    if None in map(rates.get, ("right_failed", "wrong_passed", "decided")):
        return None
    return (
        f"it failed {share(rates['right_failed'])} of right answers and passed "
        f"{share(rates['wrong_passed'])} of wrong ones.",
        f"It left {share(1 - rates['decided'])} for review.",
    )


def _on_claims(balanced_accuracy: float) -> tuple[str, str]:
    matched = f"it matched {share(balanced_accuracy)} of labels; guessing gets 50%."
    return matched, _advice(balanced_accuracy)


def _advice(balanced_accuracy: float) -> str:
    if balanced_accuracy >= 0.9:
        return "Single verdicts are usually right."
    if balanced_accuracy >= 0.75:
        return "Good for comparing runs; read a verdict before you act on it."
    if balanced_accuracy >= 0.6:
        return "Take single verdicts as hints only."
    return "That is close to guessing."
