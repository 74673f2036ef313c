"""Probes for cases that come without an answer, where replies can only be compared."""

from dataclasses import replace

from groundsight.audit.cases import Expect, Probe
from groundsight.core.picture import Picture


def original(question: str, pictures: tuple[Picture, ...], references: tuple[str, ...]) -> Probe:
    expect = Expect.ANSWER if references else Expect.ANY
    return Probe("original", question, pictures, references, expect, clean=True)


def swapped(first: Probe, pictures: tuple[Picture, ...], role: str = "swapped") -> Probe:
    """The same question on a picture whose answer is unknown, but should be another."""
    probe = replace(first, role=role, pictures=pictures)
    if first.references:
        return replace(probe, expect=Expect.OTHER)
    return replace(probe, expect=Expect.DIFFERENT, compared_with=first.role)


def repeats(first: Probe) -> tuple[Probe, ...]:
    """Answers that differ between pictures show nothing if they differ on one picture too."""
    if first.references:
        return ()
    return (
        replace(first, role="repeated", expect=Expect.SAME, compared_with=first.role, sample=1),
    )
