"""How far a run's judge has been seen to agree with people."""

from dataclasses import dataclass

from groundsight.core.results import Summary, Trust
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
    own = Statement(
        f"On your {agreement['rows']:,} labelled {agreement['unit']}",
        _agreed(measured["value"]),
        _advice(measured["value"]),
        f"Balanced accuracy; 95% interval {interval(measured)}.",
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
    if whole := accuracy.get("answers"):
        finding = (
            f"it failed {share(whole['right_failed'])} of right answers and passed "
            f"{share(whole['wrong_passed'])} of wrong ones."
        )
        advice = f"It left {share(1 - whole['decided'])} for review."
        basis = f"On {whole['rows']:,} answers of {whole['source']}. By claim: {basis}"
        return Statement(subject, finding, advice, basis, whole["source"])
    return Statement(subject, _agreed(by_claim), _advice(by_claim), basis, accuracy["source"])


def _agreed(balanced_accuracy: float) -> str:
    return f"it matched {share(balanced_accuracy)} of labels; guessing gets 50%."


def _advice(balanced_accuracy: float) -> str:
    if balanced_accuracy >= 0.9:
        return "Single verdicts are usually right."
    if balanced_accuracy >= 0.75:
        return "Good for comparing runs; read a verdict before you act on it."
    if balanced_accuracy >= 0.6:
        return "Take single verdicts as hints only."
    return "That is close to guessing."
