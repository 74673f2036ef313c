"""Gives claims the citations that a provider sent beside the answer's text."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace

from groundsight.core.claim import Claim
from groundsight.core.record import Record


def with_native_citations(claims: list[Claim], record: Record) -> list[Claim]:
    """A citation belongs to the claims that it overlaps, or else to the claim before it."""
    if not record.native_citations or not claims:
        return claims
    positions = defaultdict(list)
    for position, item in enumerate(record.evidence):
        positions[item.id].append(position)
    claims = list(claims)
    order = sorted(range(len(claims)), key=lambda at: claims[at].start)
    starts = [claims[at].start for at in order]
    for citation in record.native_citations:
        past = max(bisect_left(starts, citation.end), 1)
        first = bisect_left(starts, starts[max(bisect_right(starts, citation.start) - 1, 0)])
        overlapped = [at for at in order[first:past] if claims[at].end > citation.start]
        cited = positions.get(citation.evidence, [])
        for at in overlapped or [order[past - 1]]:
            unknown = [] if cited else [citation.evidence]
            claims[at] = replace(
                claims[at],
                cited=tuple(dict.fromkeys([*claims[at].cited, *cited])),
                dangling=tuple(dict.fromkeys([*claims[at].dangling, *unknown])),
            )
    return claims
