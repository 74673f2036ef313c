"""What plain matching says of each word of a claim: is it in the evidence, and in what company?"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from groundsight.judges.local.excerpts import Unit
from groundsight.judges.local.prose.chunks import Chunk
from groundsight.judges.local.words import words
from groundsight.text.analysis import Word, analyse
from groundsight.text.quantities import Bound, Form, Quantity, agrees

_SWITCH = re.compile(r"(.{2,60}): (yes|no|unknown)\.?", re.I)
_SWITCHES = ("switch_agrees", "switch_differs", "switch_unknown")
_NEIGHBOURS = 2
_MOST = 0.6


class Match:
    """A claim beside its evidence. `given` is the question and the lead-in, which prove nothing."""

    def __init__(
        self, claim: str, given: str, read: Sequence[Chunk], chunks: Sequence[Chunk]
    ) -> None:
        self.claim = analyse(claim)
        self.terms = words(claim).terms
        self.units = [(chunk.piece, unit) for chunk in read for unit in chunk.units]
        self._given = words(given).terms
        self._pairs = frozenset().union(*(words(chunk.text).pairs for chunk in read))
        self._shared = [self.terms & words(unit.text).terms for _, unit in self.units]
        self._closest = max(self._shared, key=len)
        # "2,500 metres" is there if "2.5 km" is.
        restated = (claim[q.start : q.end] for q in self.claim.quantities if self._giving(q))
        self._anywhere = _union(self.terms & chunk.terms for chunk in chunks)
        self._anywhere |= self.terms & words(" ".join(restated)).terms
        self._content = [word for word in self.claim.words if words(word.text).terms]

    @cached_property
    def of_claim(self) -> dict[str, float]:
        size, pairs = len(self.terms) or 1, words(self.claim.text).pairs
        missing = self.terms - self._anywhere - self._given
        return {
            "covered": len(self._anywhere) / size,
            "covered_at_once": len(self._closest) / size,
            "pairs": len(pairs & self._pairs) / (len(pairs) or 1),
            "missing_terms": math.log1p(len(missing)),
            "missing_names": math.log1p(len(missing & words(self.claim.text).names)),
            "missing_quantities": float(any(map(self.lacks, self.claim.quantities))),
            "length": math.log(size),
            "negated": float(bool(self.claim.negations)),
        }

    @property
    def differs_in_sign(self) -> bool:
        """Whether one sentence has most of the claim's words, and just one of the two is denied."""
        _, closest = self.units[self._shared.index(self._closest)]
        differs = bool(self.claim.negations) != bool(analyse(closest.text).negations)
        return differs and len(self._closest) >= _MOST * len(self.terms)

    def of_word(self, word: Word) -> dict[str, float]:
        terms = words(word.text).terms
        near = sorted(self._content, key=lambda other: abs(other.start - word.start))
        around = _union(words(other.text).terms for other in near[: 2 * _NEIGHBOURS + 1]) - terms
        company = [shared for shared in self._shared if shared & terms]
        pairs = [pair for pair in words(self.claim.text).pairs if terms.intersection(pair)]
        missing = len(terms - self._anywhere) / (len(terms) or 1)
        quantity = self.quantity_at(word)
        switch = self.switch_at(word)
        return {
            "content": float(bool(terms)),
            "missing": missing,
            "missing_but_given": missing * (terms <= self._given),
            "missing_name": missing * (word.start > 0 and word.text[0].isupper()),
            "in_closest": float(bool(terms & self._closest)),
            "in_pair": sum(pair in self._pairs for pair in pairs) / (len(pairs) or 1),
            "company": max((len(around & each) for each in company), default=0)
            / (len(around) or 1),
            "missing_around": len(around - self._anywhere) / (len(around) or 1),
            "quantity": float(bool(quantity)),
            "missing_quantity": float(bool(quantity and self.lacks(quantity))),
            "stray_quantity": self._stray(quantity, terms) if quantity else 0.0,
            **{name: float(switch is not None and switch[0] == name) for name in _SWITCHES},
        }

    def quantity_at(self, word: Word) -> Quantity | None:
        found = (q for q in self.claim.quantities if q.start < word.end and word.start < q.end)
        return next((each for each in found if each.form is not Form.LABEL), None)

    def lacks(self, quantity: Quantity) -> bool:
        written = words(self.claim.text[quantity.start : quantity.end]).terms
        return quantity.form is not Form.LABEL and not written <= self._anywhere

    def is_missing(self, word: Word) -> bool:
        terms = words(word.text).terms
        return bool(terms) and terms.isdisjoint(self._anywhere)

    def switch_at(self, word: Word) -> tuple[str, Unit] | None:
        """How the word fares against a yes-or-no field that it names, such as "WiFi: no"."""
        terms = words(word.text).terms
        named = [each for each in self._switches if terms & each[0]]
        if not named:
            return None
        _, value, unit = max(named, key=lambda each: len(each[0] & self.terms) / len(each[0]))
        if value == "unknown":
            return "switch_unknown", unit
        clause = next((c for c in self.claim.clauses if c.start <= word.start < c.end), None)
        opening = clause.start if clause else 0
        is_denied = any(opening <= start < word.start for start, _ in self.claim.negations)
        return "switch_agrees" if is_denied == (value == "no") else "switch_differs", unit

    @cached_property
    def _switches(self) -> list[tuple[frozenset[str], str, Unit]]:
        """Each field's own terms: those that its siblings share only name their group."""
        found = [(m, unit) for _, unit in self.units if (m := _SWITCH.fullmatch(unit.text))]
        labels = [words(m[1]).terms for m, _ in found]
        owns = [label - _union(labels[:n] + labels[n + 1 :]) for n, label in enumerate(labels)]
        return [
            (own, m[2].lower(), unit) for own, (m, unit) in zip(owns, found, strict=True) if own
        ]

    def _giving(self, quantity: Quantity) -> list[frozenset[str]]:
        """The claim's terms in each sentence that has the quantity."""
        return [
            shared
            for shared, (_, unit) in zip(self._shared, self.units, strict=True)
            if any(agrees(quantity, other) for other in analyse(unit.text).quantities)
        ]

    def _stray(self, quantity: Quantity, own: frozenset[str]) -> float:
        """From 0, if the quantity stands where the rest of the claim does, to 1 if far from it."""
        best = max(len(shared - own) for shared in self._shared)
        beside = max((len(shared - own) for shared in self._giving(quantity)), default=best)
        return 1 - beside / best if best else 0.0


def with_conversions(evidence: str, claim: str) -> str:
    """Models cannot convert units, so "2.5 km" becomes "2.5 km (2,500 metres)" for such a claim."""
    measured = [quantity for quantity in analyse(claim).quantities if quantity.measure]
    for given in reversed(analyse(evidence).quantities if measured else ()):
        for said in measured:
            if (
                said.measure == given.measure
                and said.unit != given.unit
                and said.bound is Bound.EXACT
                and agrees(said, given)
            ):
                restated = claim[said.start : said.end]
                evidence = f"{evidence[: given.end]} ({restated}){evidence[given.end :]}"
                break
    return evidence


def _union(sets: Iterable[frozenset[str]]) -> frozenset[str]:
    return frozenset().union(*sets)
