"""`rag prepare`: writes MAVIS's data as records and a corpus."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from groundsight.core import strict_json
from groundsight.core.errors import InputError, RunStopped, shorten
from groundsight.core.strict_json import Json
from groundsight.rag import records
from groundsight.rag.corpus.reading import CORPUS_FILE
from groundsight.rag.locations import seen_from
from groundsight.rag.lookup import no_such_documents
from groundsight.rag.mavis.precomputed import is_distractor, read_results
from groundsight.rag.mavis.sources import Mavis, Stored, json_objects, open_mavis
from groundsight.rag.mavis.webqa import WebQa
from groundsight.readers.trec import read_qrels
from groundsight.settings.rag import PrepareSettings

FORMAT = 1
_MANIFEST = "prepared.json"
_QUESTIONS = "questions.jsonl"
_PLAIN_NAME = re.compile(r"\w[\w .+=@()-]{0,200}")


def prepare(settings: PrepareSettings) -> tuple[dict[str, int], list[str]]:
    """How many lines each file has, and notices. No file is replaced unless all of them are."""
    mavis, webqa = open_mavis(settings), settings.webqa and WebQa(settings.webqa)
    out = settings.out.resolve()
    taken = [name for name in (_QUESTIONS, CORPUS_FILE, "train.jsonl") if (out / name).exists()]
    if taken and not (out / _MANIFEST).exists():
        raise InputError(f"{settings.out} holds a {taken[0]} that is not MAVIS's; change --out")
    with ExitStack() as stack:
        folder = _Folder(out, stack)
        folder.lines(_QUESTIONS, _questions(mavis, folder))
        folder.lines(
            CORPUS_FILE, (it for part in (mavis, webqa) if part for it in _corpus(part, folder))
        )
        if settings.train:
            folder.lines("train.jsonl", _train(mavis, folder))
        _benchmark(mavis.retrieval(), folder)
        notices = folder.resolve_ids(has_distractors=webqa is not None)
        about = {"format": FORMAT, "source": settings.source, "revision": settings.revision}
        folder.text(_MANIFEST, strict_json.dumps(about | {"lines": folder.counts}, indent=2))
    return folder.counts, notices


class _Folder:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path = path
        self._stack = stack
        self.counts: dict[str, int] = {}
        self.documents: set[str] = set()
        self.named: dict[str, dict[str, None]] = {}
        """The document ids that each source names."""

    def lines(self, name: str, rows: Iterable[Json]) -> None:
        file = self._stack.enter_context(records.text_file(self._path / name))
        self.counts[name] = sum(bool(file.write(strict_json.dumps(row) + "\n")) for row in rows)

    def text(self, name: str, text: str) -> None:
        self._stack.enter_context(records.text_file(self._path / name)).write(text + "\n")

    def picture(self, stored: Stored, folder: str, name: str) -> str:
        """A file stays where it is. Bytes are written unchanged."""
        if isinstance(stored, Path):
            if not stored.is_file():
                raise InputError(f"the picture {stored} is missing")
            return seen_from(self._path, str(stored.absolute()))
        if not _PLAIN_NAME.fullmatch(name):
            raise InputError(f"{shorten(name)!r} cannot be the name of a picture's file")
        path = self._path / folder / name
        try:
            if not path.is_file() or path.read_bytes() != stored:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(stored)
        except OSError as error:
            raise RunStopped(f"cannot write to {path}: {error.strerror}") from error
        return f"{folder}/{name}"

    def ids(self, source: str, ids: Iterable[Any]) -> list[str]:
        names = dict.fromkeys(map(str, ids))
        self.named.setdefault(source, {}).update(names)
        return list(names)

    def resolve_ids(self, *, has_distractors: bool) -> list[str]:
        awaiting = 0
        for source, ids in self.named.items():
            missing: Collection[str] = [name for name in ids if name not in self.documents]
            if source.startswith("results/") and not has_distractors:
                awaiting += any(map(is_distractor, missing))
                missing = [name for name in missing if not is_distractor(name)]
            if missing:
                raise InputError(f"{source}: {no_such_documents(missing)}")
        notice = f"Files in results/ that name WebQA's documents, and need --webqa: {awaiting}."
        return [notice] if awaiting else []


def _questions(mavis: Mavis, folder: _Folder) -> Iterator[Json]:
    seen: Counter[str] = Counter()
    for number, (row, picture) in enumerate(mavis.test(), 1):
        get = _getter(row, f"the test set, row {number}")
        qid, meta = str(get("qid")), _literal(row.get("meta")) or row
        seen[qid] += 1
        yield {
            "id": qid if seen[qid] == 1 else f"{qid}.{seen[qid]}",
            "qid": qid,
            "question": get("Q"),
            "images": [
                folder.picture(picture, "question-images", str(row.get("image_file", f"{qid}.jpg")))
            ],
            "references": _listed(get("A")),
            "facts": _listed(get("verifiable_facts", "sub_answers")),
            "sub_questions": _listed(row.get("sub_questions")),
            "relevant": folder.ids(
                "the test set", _listed(get("pos_document_ids", "pos_documents"))
            ),
            "tags": {name: meta[name] for name in ("domain", "subreddit") if meta.get(name)},
        }


def _train(mavis: Mavis, folder: _Folder) -> Iterator[Json]:
    for number, row in enumerate(mavis.train(), 1):
        get = _getter(row, f"the train split, row {number}")
        steps = _listed(row.get("attributed_steps"))
        kinds = ("image_doc_ids", "text_doc_ids")
        ids = [name for step in steps for kind in kinds for name in _listed(step.get(kind))]
        yield {
            "id": str(get("id")),
            "question": get("Q"),
            "images": [get("image_url")],
            "references": [get("A")],
            "facts": _listed(row.get("sub_answers")),
            "sub_questions": _listed(row.get("sub_questions")),
            **({"relevant": folder.ids("the train split", ids)} if ids else {}),
            "attributed_steps": steps,
            "tags": {"labels": "model-labelled"},
        }


def _corpus(part: Mavis | WebQa, folder: _Folder) -> Iterator[Json]:
    for number, row in enumerate(part.texts(), 1):
        get = _getter(row, f"the text documents, row {number}")
        folder.documents.add(name := str(get("did")))
        yield {"id": name, "text": get("text")}
    captions = {
        str(row.get("did")): row.get("caption") or row.get("title") for row in part.captions()
    }
    if isinstance(part, Mavis):
        folder.ids("the picture captions", captions)
    for name, picture in part.pictures():
        folder.documents.add(name)
        image = folder.picture(picture, "images", f"{name}.jpg")
        yield {"id": name, "image": image, "caption": captions.get(name) or ""}


def _benchmark(retrieval: Path, folder: _Folder) -> None:
    judged = read_qrels(retrieval / "subquery_test_qrels.txt")
    folder.ids("the sub-questions' qrels", (name for grades in judged.values() for name in grades))

    def sub_questions() -> Iterator[Json]:
        for number, row in enumerate(json_objects(retrieval / "subquery_test.jsonl"), 1):
            get = _getter(row, f"the sub-questions, row {number}")
            known = {"relevant": judged[qid]} if (qid := str(get("qid"))) in judged else {}
            yield {"id": qid, "question": get("Q"), **known}

    folder.lines("sub-questions.jsonl", sub_questions())
    qrels = (f"{q} 0 {name} {grade:g}" for q, own in judged.items() for name, grade in own.items())
    folder.text("sub-questions.qrels", "\n".join(qrels))
    for file in sorted(retrieval.glob("results/*/ctx_idxs_*.json")):
        name, results = file.relative_to(retrieval).as_posix(), read_results(file)
        folder.ids(name, (document for ids in results.values() for document in ids))
        folder.lines(name, [results])


def _getter(row: Json, place: str) -> Callable[..., Any]:
    def get(*names: str) -> Any:
        for name in names:
            if row.get(name) is not None:
                return row[name]
        raise InputError(f"{place} has no `{names[0]}`")

    return get


def _literal(value: Any) -> Any:
    """Older revisions hold lists and mappings as Python would print them."""
    if not isinstance(value, str) or not value.startswith(("[", "{")):
        return value
    try:
        return ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return value


def _listed(value: Any) -> list[Any]:
    value = _literal(value)
    return [] if value is None else value if isinstance(value, list) else [value]
