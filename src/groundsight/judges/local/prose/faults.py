"""Says which words of a flagged claim are at fault, and why."""

from collections.abc import Sequence
from itertools import groupby

from groundsight.core.claim import Span
from groundsight.core.errors import shorten
from groundsight.judges.local.prose.matching import Match
from groundsight.text.analysis import Word, analyse
from groundsight.text.quantities import Quantity

_MOST_NAMED = 2


def explain(
    match: Match, faults: Sequence[Word], contradicting: Sequence[str]
) -> tuple[tuple[Span, ...], str]:
    """The spans and the reason, which states only what was found.

    `faults` come worst first. `contradicting` is what the model read, if it saw a contradiction.
    """
    spans = _runs(match.claim.words, faults)
    for word in faults[:_MOST_NAMED]:
        if (switch := match.switch_at(word)) and switch[0] != "switch_agrees":
            return spans, f"The evidence says {_quoted(switch[1].text)}."
    quantities = dict.fromkeys(filter(None, map(match.quantity_at, faults)))
    if lacking := [quantity for quantity in quantities if match.lacks(quantity)]:
        figure = _quoted(match.claim.text[lacking[0].start : lacking[0].end])
        if instead := [quote for quote in contradicting if _gives_such(quote, lacking[0])]:
            figures = tuple(sorted((quantity.start, quantity.end) for quantity in lacking))
            return figures, f"The evidence does not give {figure}; it says {_quoted(instead[0])}."
        return spans, f"The evidence does not give {figure}."
    if contradicting:
        quotes = " and ".join(map(_quoted, contradicting[:_MOST_NAMED]))
        return spans, f"The evidence seems to say otherwise: {quotes}."
    if missing := list(dict.fromkeys(word.text for word in faults if match.is_missing(word))):
        named = " or ".join(map(_quoted, missing[:_MOST_NAMED]))
        return spans, f"No support was found, and the evidence does not contain {named}."
    return spans, "No sentence of the evidence was found that says this."


def _runs(words: Sequence[Word], faults: Sequence[Word]) -> tuple[Span, ...]:
    """Each run of words at fault, unless it is only words such as "the" and "is"."""
    runs = [list(run) for at_fault, run in groupby(words, set(faults).__contains__) if at_fault]
    return tuple((run[0].start, run[-1].end) for run in runs if any(it.is_content for it in run))


def _gives_such(sentence: str, quantity: Quantity) -> bool:
    kind = quantity.form, quantity.measure
    return any((other.form, other.measure) == kind for other in analyse(sentence).quantities)


def _quoted(text: str) -> str:
    return f"“{shorten(' '.join(text.split()), 200).rstrip('.')}”"
