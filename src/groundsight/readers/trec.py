"""Reads relevance judgements and runs as TREC, BEIR and pytrec_eval keep them."""

import json
import math
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from groundsight.core.bare_ids import as_evidence
from groundsight.core.errors import InputError, describe, shorten
from groundsight.readers.columns import spelling
from groundsight.readers.files import InputFile, is_undecoded
from groundsight.readers.separated import read_separated
from groundsight.readers.source import Row, Source
from groundsight.readers.tables import ROWS_SEARCHED

Triple = tuple[str, str, float]
"""A query, a document, and its grade or score."""
Results = dict[str, tuple[list[str], "array[float]"]]
"""Each query's documents and their scores, in the file's order."""
_LARGE, _BLOCK = 2**18, 2**22
_VISIBLE = bytes(range(33, 127))
_BYTES_A_DOCUMENT = 1000
"""Once it is a record's evidence."""
_HEADINGS = (
    ("query_id", "qid", "q_id", "query", "topic", "topic_id"),
    ("corpus_id", "doc_id", "docid", "docno", "did", "document_id", "document", "doc"),
    ("score", "relevance", "rel", "grade", "label"),
)


def trec_source(qrels: Path, run: Path, drop_self_hits: bool = False) -> Source:
    """A record for each judged query, so one that the run lacks scores 0, as in `trec_eval -c`."""
    judged, ranked = read_qrels(qrels), read_run(run)
    notices = common_queries(judged, ranked, qrels, run) + self_hits(ranked, drop_self_hits)
    rows = partial(_rows, str(run), judged, ranked)
    return Source(str(run), rows, files=(qrels, run), notices=notices, description="TREC run")


def common_queries(
    judged: Mapping[str, object], ranked: Mapping[str, object], qrels: Path, run: Path | None
) -> list[str]:
    """Refuses a run that shares no query with the judgements, and notes those on one side only."""
    if not judged.keys() & ranked.keys():
        raise InputError(
            f"{run} and {qrels} have no query in common; they begin with "
            f"{shorten(next(iter(ranked)), 30)!r} and {shorten(next(iter(judged)), 30)!r}"
        )
    notices = []
    if absent := judged.keys() - ranked.keys():
        notices.append(f"Judged queries that are not in the run, and score 0: {len(absent):,}.")
    if unjudged := ranked.keys() - judged.keys():
        notices.append(f"Queries without judgements, which are left out: {len(unjudged):,}.")
    return notices


def self_hits(ranked: dict[str, list[str]], drop: bool) -> list[str]:
    """Notes the rankings that hold their own query's id, and with `drop` takes it out of them."""
    own = [query for query, documents in ranked.items() if query in documents]
    if drop:
        ranked |= {query: [name for name in ranked[query] if name != query] for query in own}
    treatment = (
        "It was dropped, as BEIR's scorer does."
        if drop
        else "It was scored like any other, as trec_eval does. If the queries are themselves in "
        "the corpus, as in ArguAna and Quora, pass --drop-self-hits to score as BEIR does."
    )
    notice = f"Rankings that hold a document with their own query's id: {len(own):,}. {treatment}"
    return [notice] if own else []


def read_qrels(path: Path) -> dict[str, dict[str, float]]:
    """Each query's grades by document."""
    judged: dict[str, dict[str, float]] = defaultdict(dict)
    for query, document, grade in _triples(InputFile(path), _judgement):
        if judged[query].setdefault(document, grade) != grade:
            raise InputError(
                f"{path}: query {shorten(query)!r} gives {shorten(document)!r} two different grades"
            )
    if not judged:
        raise InputError(f"{path} holds no judgements")
    return dict(judged)


def read_run(path: Path) -> dict[str, list[str]]:
    """Each query's documents by falling score, then by falling id. A rank column is ignored."""
    file = InputFile(path)
    results = _regular_run(file) or _any_run(file)
    if not results:
        raise InputError(f"{path} holds no results")
    return {query: _in_order(*columns) for query, columns in results.items()}


def _regular_run(file: InputFile) -> Results | None:
    """Reads a large run in bulk. None unless it is just as TREC writes it, so no line is wrong."""
    if file.path.stat().st_size < _LARGE or _is_nested(file) or _headings(file):
        return None
    results = _no_results()
    with file.binary() as lines:
        while block := lines.read(_BLOCK):
            rest = lines.readline(_LARGE)
            if len(rest) == _LARGE or not (columns := _regular_columns(block + rest)):
                return None
            queries, documents, scores = columns
            start = 0
            for query, same in groupby(queries):
                end = start + len(list(same))
                results[query][0].extend(documents[start:end])
                results[query][1].frombytes(scores[start:end].tobytes())
                start = end
    return None if any(query.startswith("#") for query in results) else results


def _regular_columns(block: bytes) -> tuple[list[str], list[str], NDArray[np.float64]] | None:
    import pyarrow as pa
    from pyarrow import csv

    gaps = set(block.translate(None, _VISIBLE)) - set(b"\r\n")
    if gaps not in (set(b" "), set(b"\t")):
        return None
    names = ["query", "iteration", "document", "rank", "score", "tag"]
    types = dict.fromkeys(names, pa.string()) | {"score": pa.float64()}
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter=chr(gaps.pop()), quote_char=False),
            csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
        )
    except pa.ArrowInvalid:
        return None
    if any(column.null_count for column in table.columns):
        return None
    chunks = [np.from_dlpack(chunk) for chunk in table["score"].chunks]
    scores: NDArray[np.float64] = np.concatenate(chunks, dtype=np.float64)
    if np.isnan(scores).any():
        return None
    return table["query"].to_pylist(), table["document"].to_pylist(), scores


def _any_run(file: InputFile) -> Results:
    results = _no_results()
    for query, document, score in _triples(file, _result):
        documents, scores = results[query]
        documents.append(document)
        scores.append(score)
    return results


def _no_results() -> Results:
    return defaultdict(lambda: ([], array("d")))


def _in_order(documents: list[str], scores: "array[float]") -> list[str]:
    values = np.asarray(scores)
    order = np.argsort(values)
    same = values[order][1:] == values[order][:-1]
    is_tied = np.append(same, False) | np.append(False, same)
    by_id = np.array(sorted(order[is_tied].tolist(), key=documents.__getitem__), dtype=int)
    order[is_tied] = by_id[np.argsort(values[by_id], kind="stable")]
    return list(map(documents.__getitem__, order[::-1].tolist()))


def _rows(
    name: str, judged: dict[str, dict[str, float]], ranked: dict[str, list[str]]
) -> Iterator[Row]:
    for query, grades in judged.items():
        documents = ranked.get(query, ())
        record = {"id": query, "evidence": as_evidence(documents), "relevant": grades}
        size = len(documents) * _BYTES_A_DOCUMENT
        yield Row(f"{name}, query {shorten(query)}", record, size=size, plain=True)


def _triples(file: InputFile, parse: Callable[[str], Triple]) -> Iterator[Triple]:
    if _is_nested(file):
        yield from _nested(file)
        return
    if headings := _headings(file):
        yield from _tabled(file, headings)
        return
    for number, line in enumerate(file.lines(), 1):
        if line.isspace() or line.startswith("#"):
            continue
        try:
            if is_undecoded(line):
                raise ValueError("is not valid UTF-8")
            yield parse(line)
        except ValueError as error:
            if number > 1 or not _is_header(line):
                raise InputError(f"{file.name}, line {number}: {error}") from None


def _is_nested(file: InputFile) -> bool:
    return file.head(256).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")


def _headings(file: InputFile) -> list[str] | None:
    """What a table calls its query, document and number, if the file is one."""
    for line in islice(file.lines(), ROWS_SEARCHED):
        cells = {spelling(cell.strip('" \n')) for cell in re.split(r"[\t,;|]", line[:1000])}
        found = [next((name for name in names if name in cells), "") for names in _HEADINGS]
        if all(found):
            return found
    return None


def _tabled(file: InputFile, headings: list[str]) -> Iterator[Triple]:
    for row in read_separated(file, headings).rows():
        cells = {spelling(name): cell.strip() for name, cell in row.data.items()}
        query, document, value = (cells.get(name, "") for name in headings)
        try:
            if row.error or not (query and document):
                raise ValueError(row.error or "names no query or no document")
            yield query, document, _number(value, headings[2])
        except ValueError as error:
            raise InputError(f"{row.place}: {error}") from None


def _is_header(line: str) -> bool:
    names = line.lower().split()
    return (
        names[0].startswith(("q", "topic"))
        and all(name == "q0" or not any(map(str.isdigit, name)) for name in names)
        and names[-1].startswith(("score", "rel", "grade", "label", "rank", "run", "tag"))
    )


def _judgement(line: str) -> Triple:
    match _columns(line, (3, 4)):
        case [query, document, grade] | [query, _, document, grade]:
            return query, document, _number(grade, "grade")
    raise ValueError(f"expected QUERY 0 DOCUMENT GRADE, or BEIR's 3 columns: {shorten(line, 50)!r}")


def _result(line: str) -> Triple:
    columns = _columns(line, (6,))
    if len(columns) < 5:
        raise ValueError(f"expected QUERY Q0 DOCUMENT RANK SCORE TAG: {shorten(line, 50)!r}")
    return columns[0], columns[2], _number(columns[4], "score")


def _columns(line: str, counts: tuple[int, ...]) -> list[str]:
    """Ids may hold spaces where tabs part the columns."""
    columns = line.split()
    if len(columns) > counts[0] and " " in line and line.strip().count("\t") + 1 in counts:
        return [column.strip() for column in line.strip().split("\t")]
    return columns


def _nested(file: InputFile) -> Iterator[Triple]:
    try:
        with file.text() as text:
            queries = json.load(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file.name}: not valid JSON: {describe(error)}") from None
    for query, values in queries.items():
        try:
            if not isinstance(values, dict):
                raise ValueError("expected an object of numbers by document")
            yield from ((query, name, _number(value, "value")) for name, value in values.items())
        except ValueError as error:
            raise InputError(f"{file.name}, query {shorten(query)!r}: {error}") from None


def _number(text: str, what: str) -> float:
    try:
        number = float(text)
    except (ValueError, TypeError, OverflowError):
        number = math.nan
    if math.isnan(number):
        raise ValueError(f"the {what} {shorten(str(text), 30)!r} is not a number")
    return number
