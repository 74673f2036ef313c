"""A judge of the demo whose verdicts are written out, with reasons, words at fault and boxes."""

from groundsight.core.check import Ground, Kind, Status, Verdict
from tests.support.word_judge import WordJudge

CELLS = [(810, 442 + 62 * row, 92, 30) for row in range(4)]
WRONG_SUM = "The four routes add up to 131,600 in 2024, not 141,600."
_FALSE = {
    "141,600": WRONG_SUM,
    "70": "The chart has no bananas.",
    "a crew of four": "The passage says that it carries no crew.",
    "ten minutes": "The passage gives 25 seconds.",
    "small brown dog": "No dog is seen in the picture.",
    "chocolate cake": "No cake is seen in the picture.",
}
_SHOWN_BY = {"served in": "cup-photo", "white rocket": "pad-photo", "orange suit": "portrait"}
_UNSURE = ("whiskers", "museum visitors rose")


class StagedJudge(WordJudge):
    def signature(self):
        return {"name": "staged", "model": {"name": "script", "revision": "1"}}

    def verdict(self, check, reading):
        if check.kind is not Kind.SUPPORT:
            return Verdict(Status.SUPPORTED, 0.9, domain="relevance")
        ids = [piece.id for piece in check.evidence]
        needed = next((it for words, it in _SHOWN_BY.items() if words in check.claim), None)
        if needed and needed not in ids:
            return Verdict(Status.UNSUPPORTED, 0.1, grounds=(Ground(0),), domain="photographs")
        at = ids.index(needed) if needed else reading[1]
        sentences = (check.evidence[at].text or "").split(". ")
        grounds = tuple(Ground(at, it or None) for it in sentences[::-1])
        domain = "passages" if sentences[0] else "photographs"
        if "141,600" in check.claim:
            grounds = tuple(Ground(at, region=cell) for cell in CELLS)
        for words, reason in _FALSE.items():
            if (start := check.claim.find(words)) >= 0:
                spans = ((start, start + len(words)),)
                return Verdict(
                    Status.CONTRADICTED, 0.02, False, reason, grounds, domain, spans=spans
                )
        is_close = any(words in check.claim for words in _UNSURE)
        return Verdict(
            Status.SUPPORTED, 0.55 if is_close else 0.95, is_close, None, grounds, domain
        )


def build(argument, settings, cache):
    return StagedJudge(cache)
