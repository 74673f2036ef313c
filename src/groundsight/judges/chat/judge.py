"""Puts checks to a chat model, many claims to a call, and asks again for what it leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from groundsight.cache import Cache
from groundsight.core.check import Check, Ground, Kind, Status, Verdict
from groundsight.core.claim import Claim
from groundsight.core.errors import Failure, shorten
from groundsight.core.estimate import Estimate
from groundsight.core.strict_json import digest
from groundsight.judges.base import ReadingJudge
from groundsight.judges.chat import atomic, grounds
from groundsight.judges.chat.prompting import prompt, verdict_request, wording
from groundsight.judges.chat.replies import (
    Entry,
    is_verdict_on,
    number_of,
    numbers_of,
    one_sentence,
    read_verdicts,
    status_of,
    text_of,
    texts_of,
    why_unread,
)
from groundsight.models import ChatModel, Ending, Reply, Request
from groundsight.models.messages import WINDOW_FULL

_CLAIMS_A_CALL = 20
_ASKS = 3
_LONGEST_REASON = 600
_MOST_SPANS = 20
_DETAILS = ("picture_sizes", "dropped", "window_full")
_ALWAYS_READ = {"reason", "source", "quote", "box", "picture_sizes", "dropped"}

_Batch = dict[int, int]
"""Positions of checks by claim id. A claim keeps its id when it is asked again."""


class ChatJudge(ReadingJudge):
    kinds = frozenset(Kind)

    def __init__(self, model: ChatModel, cache: Cache) -> None:
        super().__init__(cache)
        self._model = model
        self.portable = model.name.startswith("hf:")
        self.threads = model.threads
        is_gemini = "gemini" in model.name.lower()
        self._box_order = grounds.DOWN_FIRST if is_gemini else grounds.ACROSS_FIRST
        self._checks = 0
        self._uncached_checks = 0
        self._invented_quotes = 0
        self._window_was_full = False

    def signature(self) -> dict[str, Any]:
        prompts = digest(self._wordings, prompt("atomic"), prompt("spans"))
        return self._model.signature() | {"prompts": prompts}

    def identity(self, check: Check) -> Any:
        identity = self._model.signature(), self._wordings[check.kind], check.key
        return (*identity, prompt("lead_in")) if check.lead_in else identity

    def decide(self, checks: Sequence[Check]) -> Iterator[tuple[int, Verdict]]:
        self._checks += len(checks)
        return super().decide(checks)

    def read(self, checks: Sequence[Check]) -> Iterator[tuple[int, Entry | Failure]]:
        self._uncached_checks += len(checks)
        batches = _batches(checks)
        for ask in range(1, _ASKS + 1):
            unanswered: list[_Batch] = []
            for batch, reply in self._ask(checks, batches, again=ask > 1):
                readings = _readings(reply, batch, checks)
                yield from ((batch[number], reading) for number, reading in readings.items())
                missing = {number: at for number, at in batch.items() if number not in readings}
                if missing and ask < _ASKS and (retries := _worth_asking_again(missing, reply)):
                    unanswered += retries
                else:
                    yield from ((at, _failure(reply)) for at in missing.values())
            batches = unanswered

    def verdict(self, check: Check, reading: Entry) -> Verdict:
        status = Status(reading["verdict"])
        if check.kind is Kind.CONTRADICTION and status is not Status.CONTRADICTED:
            status = Status.SUPPORTED  # a claim that the other merely does not back is no conflict
        details = {name: reading[name] for name in _DETAILS if reading.get(name)}
        self._window_was_full |= "window_full" in details
        source = _source(check, reading["source"])
        quote = reading["quote"]
        found = grounds.quoted(quote, check.evidence, source) if quote else []
        picture = None if source is None else check.evidence[source].picture
        # Words read from a picture cannot be checked, so they count for nothing either way.
        is_invented = bool(quote and not found and not picture)
        if is_invented:
            self._invented_quotes += 1
            details["quote_not_found"] = quote
        elif source is not None:
            box = reading["box"]
            region = grounds.region(box, self._box_order, picture.size) if picture else None
            if region or not (found or status is Status.UNSUPPORTED):
                found.append(Ground(source, region=region))
        faulted = [] if status is Status.SUPPORTED else reading.get("spans", [])
        return Verdict(
            status,
            close_call=is_invented,
            reason=one_sentence(reading["reason"]) or None,
            grounds=tuple(found),
            details=details,
            spans=grounds.at_fault(faulted, check.claim),
        )

    def is_sound(self, check: Check, reading: Entry) -> bool:
        """The first release took any reply that opened with a yes or a no for a verdict."""
        status, said = Status(reading["verdict"]), reading["reason"]
        was_prose = reading["source"] is None and not reading["quote"] and status_of(said) is status
        return reading.keys() >= _ALWAYS_READ and (
            not was_prose or is_verdict_on(check.claim, said)
        )

    def estimate_reading(self, checks: Sequence[Check]) -> Estimate:
        requests = [self._request(checks, batch, again=False) for batch in _batches(checks)]
        return replace(self._model.estimate(requests), checks=len(checks))

    def split_claims(self, answers: Sequence[atomic.Answer]) -> list[list[Claim] | Failure]:
        return atomic.split(self._model, answers)

    def estimate_split(self, answers: Sequence[atomic.Answer]) -> Estimate:
        """What `split_claims` would spend."""
        return atomic.estimate(self._model, answers)

    def usage(self) -> dict[str, Any]:
        return self._model.usage() | {"cached_checks": self._checks - self._uncached_checks}

    def notices(self) -> list[str]:
        notices = self._model.notices()
        if self._window_was_full and WINDOW_FULL not in notices:
            notices.append(WINDOW_FULL)
        if self._invented_quotes:
            notices.append(
                f"{self._invented_quotes} of the judge's quotes are not in the passages; they were "
                "set aside, and those verdicts marked as close calls."
            )
        return notices

    def close(self) -> None:
        self._model.close()

    @cached_property
    def _wordings(self) -> dict[Kind, str]:
        """By kind, so that rewording one prompt keeps the verdicts given under the others."""
        return {kind: wording(kind, self._box_order) for kind in Kind}

    def _request(self, checks: Sequence[Check], batch: _Batch, *, again: bool) -> Request:
        by_id = {number: checks[position] for number, position in batch.items()}
        return verdict_request(by_id, self._box_order, again=again)

    def _ask(
        self, checks: Sequence[Check], batches: list[_Batch], *, again: bool
    ) -> Iterator[tuple[_Batch, Reply | Failure]]:
        requests = [self._request(checks, batch, again=again) for batch in batches]
        replies = self._model.ask(
            requests, lambda at, reply: bool(_readings(reply, batches[at], checks))
        )
        return ((batches[at], reply) for at, reply in replies)


def _batches(checks: Sequence[Check]) -> list[_Batch]:
    """Only checks with the same evidence share a call, so that none sees another's sources."""
    groups = defaultdict(list)
    for position, check in enumerate(checks):
        groups[check.kind, check.dialogue, *(piece.key for piece in check.evidence)].append(
            position
        )
    return [
        dict(enumerate(group[start : start + _CLAIMS_A_CALL], 1))
        for group in groups.values()
        for start in range(0, len(group), _CLAIMS_A_CALL)
    ]


def _readings(reply: Reply | Failure, batch: _Batch, checks: Sequence[Check]) -> dict[int, Entry]:
    if isinstance(reply, Failure) or reply.problem:
        return {}
    claims = {number: checks[position].claim for number, position in batch.items()}
    return {
        number: {
            "verdict": entry["verdict"],
            "reason": shorten(text_of(entry.get("reason")), _LONGEST_REASON),
            "source": number_of(entry.get("source")),
            "quote": text_of(entry.get("quote")),
            "box": numbers_of(entry.get("box")),
            "spans": texts_of(entry.get("spans"))[:_MOST_SPANS],
            "window_full": reply.window_full,
            "picture_sizes": reply.picture_sizes,
            "dropped": reply.dropped,
        }
        for number, entry in read_verdicts(reply.text, claims).items()
    }


def _worth_asking_again(missing: _Batch, reply: Reply | Failure) -> list[_Batch]:
    """Failed calls were retried already, and a refusal or an empty reply would only recur."""
    if isinstance(reply, Failure) or reply.prompt_cut:
        return []
    if reply.ending is Ending.CUT_OFF and len(missing) > 1:
        pairs, half = list(missing.items()), len(missing) // 2
        return [dict(pairs[:half]), dict(pairs[half:])]
    return [missing] if reply.ending is Ending.COMPLETE else []


def _failure(reply: Reply | Failure) -> Failure:
    if isinstance(reply, Failure):
        return reply
    return Failure(reply.problem or why_unread(reply.text), reply.text)


def _source(check: Check, number: int | None) -> int | None:
    """The position of the piece that the model named, or of the only one."""
    if number and number <= len(check.evidence):
        return number - 1
    return 0 if len(check.evidence) == 1 else None
