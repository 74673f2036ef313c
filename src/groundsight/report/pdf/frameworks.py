"""The headings of the NIST AI RMF and the EU AI Act that a run gives some evidence for."""

from dataclasses import dataclass

from groundsight.core.results import Summary

DISCLAIMER = (
    "This record claims no compliance or conformity. It shows where a reviewer may find it useful "
    "as one piece of evidence. Whether a provision applies, and whether it is met, is for the "
    "reviewer to decide from the official text."
)


@dataclass(frozen=True)
class Heading:
    name: str
    subject: str
    evidence: str
    """The sections of this record, or why it has nothing to offer."""


def headings(summary: Summary) -> dict[str, list[Heading]]:
    none = "None in this run: "
    gates = "Gates" if summary["gates"] else f"{none}it was given no thresholds"
    measured = summary.get("corrected") or any(it["accuracy"] for it in summary["trust"])
    judge = "The judge" if measured else f"{none}no judge was measured against people"
    is_audit = summary["kind"] == "audit"
    resilience = "Results; Failures" if is_audit else f"{none}it needs groundsight audit"
    return {
        "NIST AI Risk Management Framework 1.0": [
            Heading("MEASURE 1.1", "Choice of metrics, and what goes unmeasured", "Method; Limits"),
            Heading("MEASURE 2.1", "Record of test sets and tools", "What was tested; Signature"),
            Heading("MEASURE 2.3", "Measured performance", "Results"),
            Heading("MEASURE 2.5", "Validity, reliability and their limits", "Results; Limits"),
            Heading("MEASURE 2.7", "Resilience", resilience),
            Heading("MEASURE 2.13", "How well the measurement itself works", judge),
            Heading("MANAGE 1.1", "Deciding whether to proceed", gates),
        ],
        "EU AI Act, Regulation (EU) 2024/1689": [
            Heading("Article 9(8)", "Testing against metrics and thresholds set beforehand", gates),
            Heading("Article 11, Annex IV 2(g)", "Test procedures and reports", "Method; Results"),
            Heading("Article 13(3)(b)", "Stated accuracy and limitations", "Results; Limits"),
            Heading("Article 15(3)", "Declared levels and metrics of accuracy", "Results"),
            Heading("Article 15(4)", "Resilience to errors and faults", resilience),
        ],
    }
