"""The facts that a complete answer states."""

from dataclasses import dataclass

from groundsight.metrics.case import Case
from groundsight.text import questions, split_claims
from groundsight.text.answers import list_items, means_unanswerable
from groundsight.text.bare_answers import bare_answer


@dataclass(frozen=True)
class Fact:
    statement: str
    bare: str | None = None
    """The reference itself, where it says nothing without its question and rules can match it."""


def gold_facts(case: Case) -> list[list[Fact]]:
    """Alternatives, none of them empty: the record's `facts`, else each reference's claims."""
    if facts := [Fact(fact) for fact in case.record.facts if fact.strip()]:
        return [facts]
    answers = [reference for reference in case.references if not means_unanswerable(reference)]
    return [facts for answer in answers if (facts := _facts_of(answer, case.record.question))]


def _facts_of(reference: str, question: str | None) -> list[Fact]:
    items = list_items(reference)
    if bare := bare_answer(reference.strip()) if items is None else ", ".join(items):
        return [Fact((question and questions.join(question, bare)) or bare, reference)]
    claims = split_claims(reference, question)
    return [Fact(claim.statement) for claim in claims if not claim.unchecked]
