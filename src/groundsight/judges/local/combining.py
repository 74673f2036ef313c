"""Makes one finding on a claim from those of every verifier and every piece of evidence."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from groundsight.judges.local.findings import PASSAGES, PHOTOGRAPHS, Finding, Role

# Each photograph that comes near supporting a claim is another chance of a false yes. So the best
# one loses these log-odds for each e-fold of them, and clearly unrelated ones cost nothing.
_CROWD_PENALTY = 0.8
_NEAR = -2.0
_NOTHING_READ = Finding(-5.0, PASSAGES, reason="The evidence holds nothing that could be read.")
_NAMES_PICTURE = re.compile(r"\b(?:image|picture|photo(?:graph)?|scene|visible|shown|seen?)s?\b")


def combine(findings: Sequence[Finding]) -> Finding:
    if settled := having(Role.SETTLES, findings):
        return _strongest(settled)
    supporting, adjusting = having(Role.SUPPORTS, findings), having(Role.ADJUSTS, findings)
    if not supporting:
        return _strongest(adjusting) if adjusting else _NOTHING_READ
    near = sum(each.domain == PHOTOGRAPHS and each.odds > _NEAR for each in supporting)
    penalty = _CROWD_PENALTY * math.log(near or 1)
    best = _strongest(
        [replace(it, odds=it.odds - penalty * (it.domain == PHOTOGRAPHS)) for it in supporting]
    )
    return _adjusted(best, adjusting)


def combine_absence(claim: str, stated: Sequence[Finding], present: Sequence[Finding]) -> Finding:
    """That something is not there must hold in every picture, unless a text is about it.

    `present` weighs the opposite claim against the pictures, where it could be worded.
    """
    supporting = having(Role.SUPPORTS, stated)
    pictured = [each for each in supporting if each.domain != PASSAGES]
    if having(Role.SETTLES, stated) or not pictured:
        return combine(stated)
    if opposite := having(Role.SUPPORTS, present):
        most = max(opposite, key=odds_of)
        seen = replace(most, odds=-most.odds, contradicted=most.odds > 0, spans=(), reason=None)
    else:
        seen = min(pictured, key=odds_of)
    about_it = [
        each
        for each in supporting
        if each.domain != PHOTOGRAPHS and each.features.get("covered", 0) >= 0.5
    ]
    if not about_it or (seen.odds < 0 and seen.domain == PHOTOGRAPHS):
        return seen
    written = max(about_it, key=odds_of)
    return seen if _NAMES_PICTURE.search(claim) and written.odds < 0 else written


def having(role: Role, findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.role is role]


def odds_of(finding: Finding) -> float:
    return finding.odds


def _strongest(findings: Sequence[Finding]) -> Finding:
    """The best one. If none supports the claim, one that contradicts it says more than silence."""
    best = max(findings, key=odds_of)
    against = [finding for finding in findings if finding.contradicted]
    return max(against, key=odds_of) if against and best.odds < 0 else best


def _adjusted(best: Finding, adjusting: Sequence[Finding]) -> Finding:
    """The adjustment that pushes hardest towards the outcome explains it, if it has a reason."""
    odds = best.odds + math.fsum(map(odds_of, adjusting))
    agreeing = [each for each in adjusting if each.reason and (each.odds < 0) == (odds < 0)]
    if agreeing:
        told = max(agreeing, key=lambda each: abs(each.odds))
        grounds = told.grounds or best.grounds
        return replace(told, odds=odds, domain=best.domain, grounds=grounds, role=best.role)
    if (odds < 0) != (best.odds < 0):
        return replace(best, odds=odds, spans=(), reason=None)
    return replace(best, odds=odds)
