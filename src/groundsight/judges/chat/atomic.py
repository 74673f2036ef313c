"""Has the model split sentences into atomic facts, each tied to its words in the answer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from groundsight.core.claim import Claim
from groundsight.core.errors import Failure
from groundsight.core.estimate import Estimate
from groundsight.judges.chat.grounds import locate
from groundsight.judges.chat.prompting import fenced, list_schema, prompt
from groundsight.judges.chat.replies import Entry, entries, number_of, text_of
from groundsight.models import ChatModel, Reply, Request
from groundsight.models.tokens import text_tokens
from groundsight.text.negation import find_negations
from groundsight.text.origins import trace

Answer = tuple[str, Sequence[Claim]]
"""An answer and its sentences."""
_Batch = dict[int, Claim]

_SENTENCES_A_CALL = 20
_NUMBER = re.compile(r"\d+")
_STEM = re.compile(r"[^\W\d]{4}")


def split(model: ChatModel, answers: Sequence[Answer]) -> list[list[Claim] | Failure]:
    batches = _batches(answers)
    requests = [_request(batch) for _, batch in batches]
    facts: list[dict[int, list[Entry]]] = [{} for _ in answers]
    failures = {}
    for at, reply in model.ask(requests, lambda at, reply: bool(_read(reply, batches[at][1]))):
        owner, batch = batches[at]
        if isinstance(reply, Failure):
            failures[owner] = reply
        elif found := _read(reply, batch):
            facts[owner] |= found
        else:
            problem = reply.problem or "the reply lists no facts"
            failures[owner] = Failure(f"the answer was not split into facts: {problem}", reply.text)
    return [
        failures.get(owner)
        or [
            claim
            for number, sentence in enumerate(sentences, 1)
            for claim in _claims(answer, sentence, facts[owner].get(number, []))
        ]
        for owner, (answer, sentences) in enumerate(answers)
    ]


def estimate(model: ChatModel, answers: Sequence[Answer]) -> Estimate:
    return model.estimate([_request(batch) for _, batch in _batches(answers)])


def _batches(answers: Sequence[Answer]) -> list[tuple[int, _Batch]]:
    batches = []
    for owner, (_, sentences) in enumerate(answers):
        checked = [pair for pair in enumerate(sentences, 1) if not pair[1].unchecked]
        for start in range(0, len(checked), _SENTENCES_A_CALL):
            batches.append((owner, dict(checked[start : start + _SENTENCES_A_CALL])))
    return batches


def _request(batch: _Batch) -> Request:
    text = "\n".join(fenced("sentence", claim.statement, number) for number, claim in batch.items())
    schema = list_schema("facts", list(batch), fact={"type": "string"}, quote={"type": "string"})
    return Request([text], prompt("atomic"), schema=schema, expected_tokens=4 * text_tokens(text))


def _read(reply: Reply, batch: _Batch) -> dict[int, list[Entry]]:
    facts = defaultdict(list)
    for entry in () if reply.problem else entries(reply.text, "facts", "fact"):
        number = number_of(entry.get("id"))
        if number is not None and number in batch and text_of(entry["fact"]):
            facts[number].append(entry)
    return facts


def _claims(answer: str, sentence: Claim, facts: list[Entry]) -> list[Claim]:
    """The sentence stays whole if its facts lose some of it, so that nothing escapes judging."""
    claims: dict[str, Claim] = {}
    written = sentence.locate(0, len(sentence.statement))
    for entry in facts:
        fact = text_of(entry["fact"])
        span = locate(text_of(entry.get("quote")), answer[sentence.start : sentence.end])
        start, end = (sentence.start + at for at in span or (0, sentence.end - sentence.start))
        quoted = [(max(first, start), min(last, end)) for first, last in written]
        # The sentence is read twice over, as a fact may put its words in another order.
        origins = trace(fact, answer, [quoted, written, written])
        claims.setdefault(
            fact,
            replace(sentence, text=fact, statement=fact, start=start, end=end, origins=origins),
        )
    if not claims or _loses_content(sentence.text, " ".join(claims)):
        return [sentence]
    return sorted(claims.values(), key=lambda claim: claim.start)


def _loses_content(sentence: str, facts: str) -> bool:
    if find_negations(sentence) and not find_negations(facts):
        return True
    if set(_NUMBER.findall(sentence)) - set(_NUMBER.findall(facts)):
        return True
    stems = set(_STEM.findall(sentence.casefold()))
    return sum(stem not in facts.casefold() for stem in stems) > len(stems) / 3
