"""Turns the outcomes of the checks by code into features, and chooses those that explain."""

from collections.abc import Sequence

from groundsight.judges.local.figures.outcomes import Outcome
from groundsight.judges.local.fitted import Features, Head
from groundsight.text.english import word_set

_UNREAD = word_set(
    """words addition name item absent rough small stray year code measured only unlabelled
    untied unread unplotted"""
)
"""Kinds whose failure may only mean that something was not read, so they contradict nothing."""
_CALCULATED = ("computed", "derived", "equation", "count", "extreme", "comparison", "trend")
_TABULAR = (*_CALCULATED, "lookup", "row", "misplaced", "miscomputed", "not computed")
_CONCLUSIVE = ("differs", "miscomputed", "equation", "direction", "unit", "sure order")
_SURE_IN_FULL = {
    "row": "sure row",
    **dict.fromkeys(("extreme", "comparison", "trend"), "sure order"),
}
"""Kinds whose failure says far more at full strength than below it, and has a weight of its own."""
_SLIGHT = ("words", "addition", "small", "stray")
_SURE = 0.6


def features_of(outcomes: Sequence[Outcome]) -> Features:
    """The strength of each kind. What holds in a claim makes up for nothing that fails in it."""
    doubt = max((it.strength for it in _faults(outcomes)), default=0.0)
    features: dict[str, float] = {}
    for it in outcomes:
        strength = it.strength * (1 - doubt if it.holds else 1)
        before = features.get(it.feature, 0)
        # Two figures that are each a little out of place have probably been swapped.
        adds = not it.holds and it.kind.startswith("misplaced")
        features[it.feature] = min(1.5, before + strength) if adds else max(strength, before)
        if not it.holds and it.strength == 1 and it.kind in _SURE_IN_FULL:
            features[f"{_SURE_IN_FULL[it.kind]} fails"] = 1.0
    missing = sum(it.strength for it in outcomes if it.kind == "words")
    return features | {"all words fails": min(1.0, missing / 2)} if missing else features


def is_proven(outcomes: Sequence[Outcome]) -> bool:
    """Whether code followed the claim, found it true, and left next to no words over."""
    sure = {it.kind for it in outcomes if it.holds and it.strength >= _SURE}
    if any(it.kind == "elsewhere" for it in outcomes) or _faults(outcomes):
        return False
    left_over = sum(it.strength for it in outcomes if not it.holds)
    # One odd word beside a value may name the wrong thing, which the model can tell.
    if sure.isdisjoint(_CALCULATED):
        return not sure.isdisjoint(("lookup", "row")) and not left_over
    return left_over <= 0.25


def is_refuted(features: Features) -> bool:
    """Whether code surely followed the claim to another value, which no model may overrule."""
    return any(features.get(f"{kind} fails", 0) >= 1 for kind in _CONCLUSIVE)


def rests_on_table(outcomes: Sequence[Outcome]) -> bool:
    return any(it.kind in _TABULAR and it.strength >= _SURE / 2 for it in outcomes)


def faults_by_weight(outcomes: Sequence[Outcome], head: Head) -> list[Outcome]:
    """The failure that weighs most, and others nearly as weighty."""
    weights = {
        it: max(-head.weights.get(it.feature, 0), 0.05 * (it.kind == "words")) * it.strength
        for it in outcomes
        if not it.holds and not (it.kind == "words" and it.strength < 0.5)  # one word says little
    }
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    return [it for it in ranked if weights[it] > 0 and weights[it] >= 0.8 * weights[ranked[0]]]


def contradicts(fault: Outcome) -> bool:
    is_cited = bool(fault.grounds) or fault.kind in ("equation", "direction", "differs")
    return is_cited and fault.kind not in _UNREAD and fault.strength >= _SURE


def working(outcomes: Sequence[Outcome]) -> str | None:
    """The reason for a true claim that took more than looking a value up."""
    sure = [it for it in outcomes if it.holds and it.strength >= _SURE]
    # A claim gives its result after the figures that it is worked out from.
    told = [it for it in sure[::-1] if it.kind in ("computed", "derived", "equation")]
    if is_proven(outcomes) and not any(it.kind == "lookup" for it in outcomes):
        told += [it for it in sure if it.kind in _CALCULATED and it.strength == 1]
    return next((it.reason for it in told if it.reason), None)


def _faults(outcomes: Sequence[Outcome]) -> list[Outcome]:
    return [it for it in outcomes if not it.holds and it.kind not in _SLIGHT]
