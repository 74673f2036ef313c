"""Chooses what the model is shown. The record's `evidence` becomes exactly that."""

import random

from groundsight.core.errors import InputError, RecordError
from groundsight.core.strict_json import Json
from groundsight.rag.lookup import look_up, no_such_documents
from groundsight.rag.records import Item, Questions
from groundsight.settings.rag import AnswerSettings


class Supplier:
    def __init__(self, questions: Questions, settings: AnswerSettings) -> None:
        self._settings = settings
        self._gold = {}
        name = questions.source.name
        if settings.documents == "gold":
            if not any(item.record.has("relevant") or _own_gold(item) for item in questions):
                raise InputError(f"--documents gold needs `relevant`, and {name} has none")
            wanted = {id for item in questions if not _own_gold(item) for id in _relevant(item)}
            self._gold = look_up(wanted, settings.index, settings.corpus)
        elif settings.documents != "none" and not any(
            item.record.has("evidence") or item.errors.keys() - {"read"} for item in questions
        ):
            raise InputError(
                f"no record in {name} has `evidence`; run `rag retrieve` first, or pass "
                "--documents gold or --documents none"
            )

    def evidence(self, item: Item) -> list[Json]:
        """Best first, each with the `marker` under which it is shown. Raises `RecordError`."""
        settings = self._settings
        chosen = [_cut(document, settings.max_characters) for document in self._chosen(item)]
        chosen = [it for it in chosen if it.get("image") or it.get("text", "").strip()]
        markers = list(range(1, len(chosen) + 1))
        if settings.shuffle:
            random.Random(f"{settings.seed}:{item.id}").shuffle(markers)
        return [it | {"marker": str(marker)} for it, marker in zip(chosen, markers, strict=True)]

    def _chosen(self, item: Item) -> list[Json]:
        documents = self._settings.documents
        if documents == "gold":
            return _own_gold(item) or self._looked_up(item)
        if "evidence" not in item.fields:
            raise RecordError("has no `evidence`")
        found: list[Json] = item.fields["evidence"]
        if documents == "text":
            return [_without(it, "image", "more_images") for it in found]
        if documents == "picture":
            pictures = [_without(it, "text", "text_is_ocr") for it in found if it.get("image")]
            passages = enumerate((it for it in found if not it.get("image")), 1)
            ranks = range(1, self._settings.extra_passages + 1)
            return pictures + [it for at, it in passages if it.get("passage_rank", at) in ranks]
        return found

    def _looked_up(self, item: Item) -> list[Json]:
        if not item.record.has("relevant"):
            raise RecordError("has no `relevant`")
        if missing := [name for name in _relevant(item) if name not in self._gold]:
            raise RecordError(no_such_documents(missing))
        return [self._gold[name].as_evidence() for name in _relevant(item)]


def _own_gold(item: Item) -> list[Json]:
    """A built test set carries its documents, trimmed."""
    gold = item.fields.get("gold")
    return gold if isinstance(gold, list) and all(isinstance(it, dict) for it in gold) else []


def _relevant(item: Item) -> list[str]:
    relevant = item.record.relevant or {}
    if isinstance(relevant, dict):
        return sorted((n for n, grade in relevant.items() if grade > 0), key=lambda n: -relevant[n])
    return list(dict.fromkeys(name for group in relevant for name in group))


def _without(document: Json, *names: str) -> Json:
    return {name: value for name, value in document.items() if name not in names}


def _cut(document: Json, longest: int | None) -> Json:
    is_long = longest and len(document.get("text", "")) > longest
    return document | {"text": document["text"][:longest], "cut": True} if is_long else document
