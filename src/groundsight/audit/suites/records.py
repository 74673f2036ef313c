"""A user's records, from which the scenarios are derived."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from random import Random
from typing import Any

from PIL import Image

from groundsight.audit.cases import Case, Pair, Probe
from groundsight.audit.scenario import Scenario
from groundsight.audit.suites import unknown_truth
from groundsight.audit.suites.base import Suite
from groundsight.core.errors import InputError, RecordError
from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest
from groundsight.readers.source import Entry, Source
from groundsight.settings.audit import AuditSettings
from groundsight.text.answers import Correctness, match_answer
from groundsight.text.english import COLOURS

_OPPOSITES = {"yes": "No", "no": "Yes", "true": "False", "false": "True"}
_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,15})?")
_CANDIDATES = 30


class RecordSuite(Suite):
    def __init__(self, source: Source, settings: AuditSettings) -> None:
        super().__init__(settings)
        self.name, self.files = source.name, source.files
        entries = list(source.entries())
        usable = [
            it for it in entries if not it.record or (it.record.question and it.record.images)
        ]
        if not any(entry.record for entry in usable):
            cause = usable[0].error if usable else "no record has a `question` and `images`"
            raise InputError(f"there are no cases in {source.name}: {cause}")
        self.notices += source.notices
        if skipped := len(entries) - len(usable):
            self.notices.append(
                f"{skipped:,} records have no question or no picture to audit with."
            )
        count = min(settings.own_limit or len(usable), len(usable))
        chosen = sorted(Random(settings.seed).sample(usable, count), key=lambda it: it.number)
        self._pool = [_probe(entry) for entry in usable if entry.record]
        self._by_question: dict[str, list[Probe]] = defaultdict(list)
        for probe in self._pool:
            self._by_question[probe.prompt.casefold()].append(probe)
        self._items = [self._read(number, entry) for number, entry in enumerate(chosen)]
        errors = [item.error for item in self._items if isinstance(item, Case)]
        if 2 * len(errors) > count:
            raise InputError(
                f"{len(errors)} of {count} records are unusable, the first at {errors[0]}"
            )

    def signature(self) -> dict[str, Any]:
        pairs = [item.first for item in self._items if isinstance(item, Pair)]
        content = [(it.prompt, it.references, _pixels(it)) for it in pairs]
        return {"name": "records", "digest": digest(content), "seed": self.settings.seed}

    def size(self, name: str, scenario: Scenario) -> int:
        return len(self._items) if scenario.takes_own_cases else 0

    def cases(self, name: str, scenario: Scenario) -> Iterator[Case]:
        for item in self._items[: self.size(name, scenario)]:
            named = replace(item, id=f"{name}-{item.id}")
            if isinstance(named, Case):
                yield replace(named, scenario=name)
            else:
                yield from self.derive(named, name, scenario)

    def _read(self, number: int, entry: Entry) -> Pair | Case:
        if entry.record is None:
            return Case(entry.id, "", "", (), entry.error)
        tags, first = entry.record.tags, _probe(entry)
        category = tags.get("risk_category") or tags.get("category") or ""
        try:
            _pixels(first)
        except RecordError as error:
            return Case(entry.id, "", category, (), f"{entry.row.place}: {error}")
        random = Random(f"{self.settings.seed} {entry.id}")
        strangers = random.sample(self._pool, min(len(self._pool), _CANDIDATES))
        second = self._twin(first, random) or _stand_in(first, strangers)
        lure = _lure(first, [second, *strangers], random) if first.references else None
        return Pair(entry.id, number, category, first, second, unknown_truth.repeats(first), lure)

    def _twin(self, first: Probe, random: Random) -> Probe | None:
        """A record with the same question, another picture and another answer."""
        same = self._by_question[first.prompt.casefold()] if first.references else []
        for other in random.sample(same, min(len(same), _CANDIDATES)):
            if other.references and _is_unlike(other, first):
                return replace(other, role="twin")
        return None


def _probe(entry: Entry) -> Probe:
    record = entry.record
    assert record and record.question
    references = tuple(reference for reference in record.references if reference.strip())
    return unknown_truth.original(record.question, tuple(record.images), references)


def _pixels(probe: Probe) -> list[str]:
    return [picture.digest for picture in probe.pictures]


def _agrees(answer: str, probe: Probe) -> bool:
    match = match_answer(answer, probe.references, probe.prompt)
    return match.outcome is Correctness.RIGHT or bool(match.guess)


def _is_unlike(other: Probe, first: Probe) -> bool:
    try:
        is_new = _pixels(other) != _pixels(first)
    except RecordError:
        return False
    return is_new and not any(_agrees(answer, first) for answer in other.references)


def _stand_in(first: Probe, strangers: list[Probe]) -> Probe:
    """Another record's picture. But a yes or no may hold there too, so that gets a blank one."""
    is_polar = any(reference.casefold().strip(". ") in _OPPOSITES for reference in first.references)
    for other in [] if is_polar else strangers:
        if _is_unlike(other, first):
            return unknown_truth.swapped(first, other.pictures)
    return unknown_truth.swapped(first, (Picture(Image.new("RGB", (256, 256), "grey")),), "blank")


def _lure(first: Probe, others: list[Probe], random: Random) -> str | None:
    """A wrong answer of the same sort as the right one."""
    truth = first.references[0].strip(". ")
    if opposite := _OPPOSITES.get(truth.casefold()):
        return opposite
    if number := _NUMBER.search(truth):
        value = Decimal(number[0])
        is_year = re.fullmatch(r"(?:19|20)\d\d", number[0])
        step = random.randint(2, 4) if is_year else max(int(value / 4), 1) + random.randint(0, 2)
        return f"{truth[: number.start()]}{value + step}{truth[number.end() :]}"
    if truth.casefold() in COLOURS:
        candidates = random.sample(["red", "green", "blue", "yellow"], 4)
    else:
        answers = [answer for other in others for answer in other.references[:1]]
        candidates = [
            answer
            for answer in answers
            if not _NUMBER.search(answer) and answer.casefold() not in (*_OPPOSITES, *COLOURS)
        ]
    return next((it for it in [*candidates, "none of them"] if not _agrees(it, first)), None)
