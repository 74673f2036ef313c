"""Reads a model's verdicts: tolerant of wrapping, strict about which claim and which verdict."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from groundsight.core.check import Status
from groundsight.core.strict_json import valid_unicode
from groundsight.judges.chat.prompting import unfenced
from groundsight.judges.chat.prose import explains_verdict
from groundsight.text.sentences import split_sentences

Entry = dict[str, Any]

_JSON_OPENING = re.compile(r'\{\s*"')
_decode = json.JSONDecoder(strict=False).raw_decode  # models leave raw line breaks in quotes
_MOST_FALSE_STARTS = 100  # each can cost a pass over the whole reply
_NUMBER = re.compile(r"(?:[a-z]+[ _-]?)?#?(\d{1,6})", re.IGNORECASE)
_WORDS = {
    "supported": Status.SUPPORTED,
    "yes": Status.SUPPORTED,
    "true": Status.SUPPORTED,
    "partial": Status.PARTIAL,
    "partially supported": Status.PARTIAL,
    "partly supported": Status.PARTIAL,
    "unsupported": Status.UNSUPPORTED,
    "not supported": Status.UNSUPPORTED,
    "no": Status.UNSUPPORTED,
    "false": Status.UNSUPPORTED,
    "contradicted": Status.CONTRADICTED,
}
_VERDICT_WORD = re.compile(
    r"\b(?:(?:not |partially |partly |un)?supported|partial(?:ly)?|partly|contradicted)\b"
)
_CLAUSE_END = re.compile(r"[,.;:!(\n—]| - ")


def status_of(said: object) -> Status | None:
    """The verdict that `said` opens with, unless it goes on to name another."""
    if not isinstance(said, str | bool):
        return None
    head, rest = _opening(str(said))
    status = _WORDS.get(" ".join(head.strip("*`\"' ").split()))
    others = {_WORDS.get(word) for word in _VERDICT_WORD.findall(rest)}
    return status if others <= {status} else None


def is_verdict_on(claim: str, text: str) -> bool:
    """Whether a reply that is not JSON gives a verdict, and does not merely open like one."""
    status, (_, rest) = status_of(text), _opening(text)
    return bool(status) and explains_verdict(rest, claim, agrees=status is Status.SUPPORTED)


def one_sentence(reason: str) -> str:
    """The first that says more than the verdict."""
    sentences = (reason[start:end] for start, end in split_sentences(reason))
    return next((it for it in sentences if not status_of(it) or _opening(it)[1].strip()), reason)


def _opening(said: str) -> tuple[str, str]:
    text = unicodedata.normalize("NFKC", said).casefold().replace("_", " ")
    text = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    head, *rest = _CLAUSE_END.split(text.strip(), maxsplit=1)
    return head, "".join(rest)


def number_of(said: object) -> int | None:
    """Reads 3, 3.0, "3" and "claim 3"."""
    if not isinstance(said, str | int | float):
        return None
    found = _NUMBER.fullmatch(str(said).strip().removesuffix(".0"))
    return int(found[1]) if found else None


def text_of(said: object) -> str:
    return valid_unicode(unfenced(said)).strip() if isinstance(said, str) else ""


def texts_of(said: object) -> list[str]:
    return list(filter(None, map(text_of, said if isinstance(said, list) else [said])))


def numbers_of(said: object) -> list[float]:
    if isinstance(said, list) and all(type(value) in (int, float) for value in said):
        return said
    return []


def entries(text: str, name: str, field: str) -> Iterator[Entry]:
    """The objects in the list `name`, or loose ones that have `field`, wherever they stand."""
    position = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (opening := _JSON_OPENING.search(text, position)):
        try:
            found, position = _decode(text, opening.start())
        except ValueError:
            position, false_starts = opening.end(), false_starts + 1
            continue
        except RecursionError:
            return
        listed = found.get(name)
        for entry in listed if isinstance(listed, list) else [found]:
            if isinstance(entry, dict) and field in entry:
                yield entry


def read_verdicts(text: str, claims: Mapping[int, str]) -> dict[int, Entry]:
    """The entry of each claim that got one clear verdict. Order in the reply means nothing."""
    found = list(entries(text, "verdicts", "verdict"))
    if len(claims) == 1:
        ((only, claim),) = claims.items()
        if "{" not in text and is_verdict_on(claim, text):
            found = [{"verdict": text, "reason": text}]
        found = [{"id": only} | entry for entry in found]
    by_id = defaultdict(list)
    for entry in found:
        by_id[number_of(entry.get("id"))].append(entry | {"verdict": status_of(entry["verdict"])})
    if 0 in by_id:  # it counted from 0, so every verdict would land on the wrong claim
        return {}
    return {
        number: same[0]
        for number in claims
        if (same := by_id[number])
        and same[0]["verdict"]
        and all(entry["verdict"] is same[0]["verdict"] for entry in same)
    }


def why_unread(text: str) -> str:
    if any(entries(text, "verdicts", "verdict")):
        return "the judge gave no clear verdict for this claim"
    if "{" in text:
        return "the judge's reply does not match the schema: it lists no verdicts"
    return "the judge's reply is not JSON"
