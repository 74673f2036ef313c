"""Takes questions with answers through the steps that give them facts and supporting documents."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from groundsight.core.check import Check, Kind, Piece, Status, Verdict
from groundsight.core.errors import Failure, RecordError
from groundsight.core.picture import Picture
from groundsight.core.record import Record
from groundsight.judges.base import Judge
from groundsight.judges.chat.replies import entries
from groundsight.models import ChatModel, Reply
from groundsight.rag.building.trimming import trimmed
from groundsight.rag.corpus.documents import Document
from groundsight.rag.index.searching import Query, Searcher
from groundsight.rag.prompting import answer_request, facts_request, why_unusable
from groundsight.rag.records import Item
from groundsight.run.scoring.dispatch import Dispatcher
from groundsight.text import is_refusal, split_claims

MODEL_LABELLED = "model-labelled"


@dataclass
class Candidate:
    item: Item
    question: str
    references: list[str]
    source: Document | None = None
    """The document that the question was written from, if it was."""
    facts: dict[str, list[Document]] = field(default_factory=dict)
    """Each with the documents that were found for it, and in the end those that entail it."""


@dataclass
class Labeller:
    model: ChatModel
    blind_models: Sequence[ChatModel]
    judge: Judge
    dispatcher: Dispatcher
    searcher: Searcher
    k: int
    min_facts: int
    allow_urls: bool
    dropped: Counter[str] = field(default_factory=Counter)
    """How many candidates each step turned away."""

    def label(self, candidates: list[Candidate]) -> list[Candidate]:
        """Those that pass every step. One that meets an error is marked, and goes no further."""
        steps: dict[str, Callable[[list[Candidate]], list[Candidate]]] = {
            "can be answered blind": self._needing_evidence,
            "too few facts": self._with_facts,
            "too few supported facts": self._with_support,
        }
        for reason, step in steps.items():
            passed = [it for it in step(candidates) if not it.item.errors]
            self.dropped[reason] += sum(not it.item.errors for it in candidates) - len(passed)
            candidates = passed
        for candidate in candidates:
            self._write(candidate)
        return candidates

    def _needing_evidence(self, candidates: list[Candidate]) -> list[Candidate]:
        # A judge that cannot compare answers can still tell whether the reference bears one out.
        kind = Kind.CORRECTNESS if Kind.CORRECTNESS in self.judge.kinds else Kind.SUPPORT
        for model in self.blind_models:
            asked = [Record(question=candidate.question) for candidate in candidates]
            checks = {}
            for at, reply in model.ask([answer_request(it, None, reasons=False) for it in asked]):
                it = candidates[at]
                if isinstance(reply, Failure) or why_unusable(reply):
                    it.item.fail(f"{model.name} gave no blind answer: {why_unusable(reply)}")
                elif not is_refusal(split_claims(reply.text, it.question)):
                    references = tuple(Piece("reference", text) for text in it.references)
                    checks[at] = Check(reply.text, references, it.question, kind)
            verdicts = dict(self.dispatcher.answer(checks.values()))
            right = {at for at, it in checks.items() if _holds(verdicts[it.key], candidates[at])}
            candidates = [
                c for at, c in enumerate(candidates) if not (at in right or c.item.errors)
            ]
        return candidates

    def _with_facts(self, candidates: list[Candidate]) -> list[Candidate]:
        requests = [facts_request(it.question, "\n\n".join(it.references)) for it in candidates]
        for at, reply in self.model.ask(requests, lambda _, reply: _facts(reply) is not None):
            if (facts := _facts(reply)) is None:
                problem = reply.message if isinstance(reply, Failure) else reply.problem
                candidates[at].item.fail(
                    f"no facts were listed: {problem or 'the reply is not JSON'}"
                )
            else:
                candidates[at].facts = {fact: [] for fact in facts}
        return [candidate for candidate in candidates if len(candidate.facts) >= self.min_facts]

    def _with_support(self, candidates: list[Candidate]) -> list[Candidate]:
        self._search(candidates)
        checks, places = {}, []
        for candidate in candidates:
            try:
                for fact, documents in candidate.facts.items():
                    for document in documents:
                        check = Check(fact, (piece_of(document, self.allow_urls),))
                        checks[check.key] = check
                        places.append((candidate, fact, document, check.key))
            except RecordError as error:  # a picture has gone since it was indexed
                candidate.item.fail(str(error))
        verdicts = dict(self.dispatcher.answer(checks.values()))
        for candidate, fact, document, key in places:
            if not _holds(verdicts[key], candidate):
                candidate.facts[fact].remove(document)
        return [it for it in candidates if sum(map(bool, it.facts.values())) >= self.min_facts]

    def _search(self, candidates: list[Candidate]) -> None:
        """K texts and K pictures for each fact."""
        places = [(candidate, fact) for candidate in candidates for fact in candidate.facts]
        queries = [Query(fact) for _, fact in places]
        texts = self.searcher.search(queries, self.k, "text", "text")
        pictures = self.searcher.search(queries, self.k, "averaged", "picture")
        for (candidate, fact), *found in zip(places, texts, pictures, strict=True):
            documents = filter(None, (candidate.source, *found[0], *found[1]))
            candidate.facts[fact] = list(dict.fromkeys(documents))

    def _write(self, candidate: Candidate) -> None:
        supported = [fact for fact, documents in candidate.facts.items() if documents]
        entailed: dict[Document, list[str]] = {}
        for fact in supported:
            for document in candidate.facts[fact]:
                entailed.setdefault(document, []).append(fact)
        fields = candidate.item.fields
        for name in ("answer", "evidence", "label"):
            fields.pop(name, None)
        fields |= {
            "references": candidate.references,
            "facts": supported,
            "unsupported_facts": [fact for fact in candidate.facts if fact not in supported],
            "relevant": [document.id for document in entailed],
            "gold": [
                replace(it, text=trimmed(it.text, facts)).as_evidence() | {"supports": facts}
                for it, facts in entailed.items()
            ],
            "tags": candidate.item.record.tags | {"labels": MODEL_LABELLED},
            "labelled_by": {"model": self.model.name, "judge": self.judge.signature().get("name")},
        }


def piece_of(document: Document, allow_urls: bool) -> Piece:
    picture = Picture(document.image, allow_urls=allow_urls) if document.image else None
    return Piece(document.id, document.text or None, picture, document.title or None)


def _holds(verdict: Verdict, candidate: Candidate) -> bool:
    if verdict.status is Status.ERROR:
        candidate.item.fail(f"the judge failed: {verdict.reason}")
    return verdict.status is Status.SUPPORTED


def _facts(reply: Reply | Failure) -> list[str] | None:
    """None if the reply is not the list that was asked for."""
    if isinstance(reply, Failure) or reply.problem:
        return None
    found = next(entries(reply.text, "", "facts"), {}).get("facts")
    if not isinstance(found, list):
        return None
    facts = [fact.get("fact") if isinstance(fact, dict) else fact for fact in found]
    return [fact.strip() for fact in facts if isinstance(fact, str) and fact.strip()]
