"""`rag retrieve`: gives each question its evidence."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from groundsight.cache import Cache
from groundsight.core.errors import InputError, RecordError
from groundsight.core.strict_json import Json, valid_unicode
from groundsight.rag import records
from groundsight.rag.corpus.documents import Document
from groundsight.rag.index.fusion import in_turns
from groundsight.rag.index.searching import Query, Searcher, open_searcher
from groundsight.rag.lookup import look_up, no_such_documents
from groundsight.rag.mavis import precomputed
from groundsight.rag.records import Item, Questions, StepSummary, Work
from groundsight.settings.rag import RetrieveSettings

_TREC_SUFFIXES = (".run", ".trec", ".txt")
_SEEK_FOR = {"text": "text", "picture": "picture", "mixed": "fused"}
_ITEMS_A_SEARCH = 64


def retrieve(settings: RetrieveSettings) -> StepSummary:
    if settings.documents not in _SEEK_FOR:
        raise InputError(f"--documents {settings.documents} needs no retrieval; run `rag answer`")
    questions = Questions(settings, "retrieve", pictures_do=True)
    records.refuse_overwriting(settings.out, (settings.corpus, settings.precomputed))
    outcome = StepSummary(settings.out)
    is_trec = settings.format == "trec" or (
        settings.format is None and settings.out.suffix.lower() in _TREC_SUFFIXES
    )
    if is_trec:
        _refuse_repeated_ids(questions)
    writer = _trec_writer(outcome) if is_trec else records.record_writer(settings.out)
    with _finder(questions, settings) as work, writer as write:
        return records.run_step(questions, work, write, outcome, ["evidence"])


@contextmanager
def _finder(questions: Questions, settings: RetrieveSettings) -> Iterator[Work]:
    if settings.precomputed:
        yield _from_results(settings.precomputed, questions, settings)
        return
    with Cache(settings.cache_folder) as cache, open_searcher(settings, cache) as searcher:
        seek = settings.seek or _SEEK_FOR[settings.documents]
        extra = [("text", "text")] if settings.extra_passages else []
        for how, what in [(seek, settings.documents), *extra]:
            if not searcher.reach(how, what):
                raise InputError(
                    f"{settings.index} (modality: {searcher.manifest.modality}) holds nothing "
                    f"for --seek {how} --documents {what}"
                )
        yield partial(_search, searcher, settings, seek)


def _search(
    searcher: Searcher,
    settings: RetrieveSettings,
    seek: str,
    items: list[Item],
    advance: Callable[[float], None],
) -> None:
    for start in range(0, len(items), _ITEMS_A_SEARCH):
        asked = [
            (item, _queries(item, settings)) for item in items[start : start + _ITEMS_A_SEARCH]
        ]
        queries = [query for _, own in asked for query in own]
        found = iter(searcher.search(queries, settings.k, seek, settings.documents))
        extra: Iterator[list[Document]] = iter(())
        if settings.extra_passages:
            # Deep enough to pass over the pages that are there already, as pictures.
            depth = settings.extra_passages + settings.k * max(len(own) for _, own in asked)
            extra = iter(searcher.search(queries, depth, "text", "text"))
        for item, own in asked:
            if own:
                _give(item, [*islice(found, len(own))], [*islice(extra, len(own))], settings)
        advance(len(asked))


def _queries(item: Item, settings: RetrieveSettings) -> list[Query]:
    """None, if the item cannot be searched for."""
    written = item.fields.get("queries") or []
    written = [written] if isinstance(written, str) else written
    pictures = tuple(item.record.images) if settings.query_pictures else ()
    try:
        if not isinstance(written, list) or not all(isinstance(text, str) for text in written):
            raise RecordError("field queries: must be a list of texts")
        texts = [text for text in written if text.strip()][: settings.n]
        texts = texts or [(item.record.question or "").strip()]
        if not [picture.digest for picture in pictures] and not texts[0]:
            raise RecordError("has no `question`")
    except RecordError as error:
        item.fail(str(error))
        return []
    return [Query(valid_unicode(text), pictures) for text in texts]


def _give(
    item: Item,
    rankings: list[list[Document]],
    passages: list[list[Document]],
    settings: RetrieveSettings,
) -> None:
    documents = in_turns(rankings)
    others = [[it for it in ranking if it not in documents] for ranking in passages]
    evidence = {document.id: document.as_evidence() for document in documents}
    for rank in range(settings.extra_passages):
        for passage in (ranking[rank] for ranking in others if rank < len(ranking)):
            as_text = replace(passage, image="").as_evidence()
            evidence.setdefault(passage.id, as_text | {"passage_rank": rank + 1})
    item.fields["evidence"] = list(evidence.values())


def _from_results(path: Path, questions: Questions, settings: RetrieveSettings) -> Work:
    if settings.extra_passages and not path.is_dir():
        raise InputError("--extra-passages needs --precomputed to name a folder of results")
    ranked = _reader(path, settings.documents, settings.k, settings)
    passages = _reader(path, "text", settings.extra_passages, settings)
    wanted = dict.fromkeys(
        name for item in questions for ids in (*ranked(item), *passages(item)) for name in ids
    )
    if not wanted:
        raise InputError(f"{path} has results for none of the questions in {questions.source.name}")
    documents = look_up(wanted, settings.index, settings.corpus)
    if missing := [name for name in wanted if name not in documents]:
        is_webqa = any(map(precomputed.is_distractor, missing))
        hint = "; WebQA's documents come with `rag prepare --webqa DIR`" if is_webqa else ""
        raise InputError(f"{path}: {no_such_documents(missing)}{hint}")

    def work(items: list[Item], advance: Callable[[float], None]) -> None:
        for item in items:
            main, extra = (
                [[documents[name] for name in ids] for ids in read(item)]
                for read in (ranked, passages)
            )
            if main:
                _give(item, main, extra, settings)
            else:
                item.fail(f"{path} has no results for it")
        advance(len(items))

    return work


def _reader(
    path: Path, documents: str, k: int, settings: RetrieveSettings
) -> Callable[[Item], list[list[str]]]:
    file = precomputed.results_file(path, documents)
    records.refuse_overwriting(settings.out, [file])
    results = precomputed.read_results(file) if k else {}

    def read(item: Item) -> list[list[str]]:
        qid = str(item.fields.get("qid", item.id))
        return [ids[:k] for ids in precomputed.rankings_for(results, qid, settings.n)]

    return read


def _refuse_repeated_ids(questions: Questions) -> None:
    seen = set()
    for item in questions:
        if item.id in seen:
            raise InputError(f"a TREC run needs unique ids, and {item.id!r} is there twice")
        seen.add(item.id)


@contextmanager
def _trec_writer(outcome: StepSummary) -> Iterator[Callable[[Json], None]]:
    notice = "TREC runs cannot hold white space in ids, so it is written as %20."

    def spelled(name: str) -> str:
        plain = re.sub(r"\s", lambda space: quote(space[0]), name)
        if plain != name and notice not in outcome.notices:
            outcome.notices.append(notice)
        return plain

    def write(fields: Json) -> None:
        evidence = fields.get("evidence", ())
        for rank, item in enumerate(evidence, 1):
            # Readers sort by score and ignore the rank, so no two scores may be equal.
            score = len(evidence) + 1 - rank
            file.write(
                f"{spelled(fields['id'])} Q0 {spelled(item['id'])} {rank} {score} groundsight\n"
            )

    with records.text_file(outcome.out) as file:
        yield write
