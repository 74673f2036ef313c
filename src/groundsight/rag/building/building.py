"""`rag build`: a test set from questions with long answers, or from the corpus alone."""

import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import islice

from groundsight.core.errors import Failure, InputError
from groundsight.core.record import Record
from groundsight.core.strict_json import Json
from groundsight.judges.catalogue import build_judge
from groundsight.judges.chat.replies import entries
from groundsight.models import Reply, open_model
from groundsight.models.calling.budget import shared_budget
from groundsight.rag import records
from groundsight.rag.building.labelling import Candidate, Labeller, piece_of
from groundsight.rag.corpus.documents import Document
from groundsight.rag.index.fusion import in_turns
from groundsight.rag.index.searching import open_searcher
from groundsight.rag.prompting import question_request
from groundsight.rag.records import Item, Questions, StepSummary
from groundsight.run.progress import progress
from groundsight.run.scoring.dispatch import Dispatcher
from groundsight.settings.rag import BuildSettings

_GIVEN_SIZE, _GIVEN_FACTS = 1000, 3
_WRITTEN_SIZE, _WRITTEN_FACTS = 100, 1
_DOCUMENTS_A_QUESTION = 3
"""How many documents are tried, at most, for each question that is wanted."""
_CANDIDATES_A_ROUND = 64


@dataclass(frozen=True)
class Built:
    outcome: StepSummary
    """Its `records` are all that were tried."""
    dropped: dict[str, int]
    kept: int


def build(settings: BuildSettings) -> Built:
    questions = None if settings.data is None else Questions(settings, "build")
    if questions and not any(map(_references, questions)):
        raise InputError(f"no record in {questions.source.name} has `references` or `answer`")
    records.refuse_overwriting(settings.out, ())
    outcome = StepSummary(settings.out)
    size = settings.size or (_GIVEN_SIZE if questions else _WRITTEN_SIZE)
    min_facts = settings.min_facts or (_GIVEN_FACTS if questions else _WRITTEN_FACTS)
    with _labeller(settings, min_facts) as labeller, records.record_writer(settings.out) as write:
        if questions:
            passed = _from_questions(questions, labeller, outcome)
        else:
            passed = _from_corpus(size, settings.seed, labeller, outcome)
        kept = _balanced(passed, size, settings.balance_by, settings.seed)
        for fields in kept:
            write(fields)
        outcome.usage = labeller.model.usage()
        for noticer in (labeller.model, labeller.dispatcher, labeller.judge):
            outcome.notices += noticer.notices()
    dropped = {**labeller.dropped, "not drawn": len(passed) - len(kept)}
    return Built(outcome, dropped, len(kept))


@contextmanager
def _labeller(settings: BuildSettings, min_facts: int) -> Iterator[Labeller]:
    with ExitStack() as stack:
        stack.enter_context(shared_budget(settings.max_cost))
        cache = stack.enter_context(records.resumable_cache(settings, settings.out))
        model = stack.enter_context(open_model(settings.model, settings, cache))
        blind = [] if settings.blind_models else [model]
        for spec in settings.blind_models or ():
            if spec != "none":
                endpoint = settings.endpoint_for(spec).model_dump(exclude_unset=True)
                own = settings.model_copy(update=endpoint)
                blind.append(stack.enter_context(open_model(spec, own, cache)))
        judge = stack.enter_context(closing(build_judge(settings.for_judge(), cache)))
        searcher = stack.enter_context(open_searcher(settings, cache))
        yield Labeller(
            *(model, blind, judge, Dispatcher(judge, cache), searcher),
            *(settings.k, min_facts, settings.allow_urls),
        )


def _from_questions(questions: Questions, labeller: Labeller, outcome: StepSummary) -> list[Json]:
    passed: list[Json] = []
    items = iter(questions)
    with progress(questions.count, "questions") as advance:
        while batch := list(islice(items, _CANDIDATES_A_ROUND)):
            for item in batch:
                if not item.errors and not _references(item):
                    item.fail("has neither `references` nor `answer`")
            sound = [item for item in batch if not item.errors]
            candidates = [Candidate(it, it.record.question or "", _references(it)) for it in sound]
            passed += [candidate.item.fields for candidate in labeller.label(candidates)]
            for item in batch:
                outcome.count(item)
            advance(len(batch))
    return passed


def _from_corpus(size: int, seed: int, labeller: Labeller, outcome: StepSummary) -> list[Json]:
    passed: list[Json] = []
    searcher = labeller.searcher
    numbers = list(range(searcher.manifest.documents))
    random.Random(seed).shuffle(numbers)
    documents = map(searcher.library.at, numbers[: size * _DOCUMENTS_A_QUESTION])
    with progress(size, "questions") as advance:
        while batch := list(islice(documents, min(size - len(passed), _CANDIDATES_A_ROUND))):
            items, candidates = _written(batch, labeller)
            passed += (kept := [candidate.item.fields for candidate in labeller.label(candidates)])
            for item in items:
                outcome.count(item)
            advance(len(kept))
    return passed


def _written(documents: list[Document], labeller: Labeller) -> tuple[list[Item], list[Candidate]]:
    requests = [question_request(piece_of(it, labeller.allow_urls)) for it in documents]
    replies = dict(labeller.model.ask(requests, lambda _, reply: _pair(reply) is not None))
    items, candidates = [], []
    for at, document in enumerate(documents):
        reply = replies[at]
        question, answer = (pair := _pair(reply)) or ("", "")
        record = Record(tags={"document": document.title} if document.title else {})
        fields = {"id": f"from:{document.id}", "question": question, "written_from": document.id}
        items.append(item := Item(fields["id"], record, fields, "build"))
        if pair is None:
            problem = reply.message if isinstance(reply, Failure) else reply.problem
            item.fail(f"no question was written: {problem or 'the reply is not JSON'}")
        elif question and answer:
            candidates.append(Candidate(item, question, [answer], document))
        else:
            labeller.dropped["nothing to ask about"] += 1
    return items, candidates


def _pair(reply: Reply | Failure) -> tuple[str, str] | None:
    if isinstance(reply, Failure) or reply.problem:
        return None
    found = next(entries(reply.text, "", "question"), {})
    question, answer = found.get("question"), found.get("answer")
    is_whole = isinstance(question, str) and isinstance(answer, str)
    return (str(question).strip(), str(answer).strip()) if is_whole else None


def _references(item: Item) -> list[str]:
    given = item.record.references or [item.record.answer or ""]
    return [text for text in given if text.strip()]


def _balanced(passed: list[Json], size: int, tag: str, seed: int) -> list[Json]:
    """As many from each value of the tag as it can give, in the order they came."""
    order = list(range(len(passed)))
    random.Random(seed).shuffle(order)
    groups = defaultdict(list)
    for at in order:
        groups[passed[at]["tags"].get(tag)].append(at)
    return [passed[at] for at in sorted(in_turns(groups.values())[:size])]
