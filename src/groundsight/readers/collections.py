"""Reads the folder of a retrieval benchmark, BEIR's or ViDoRe's: corpus, queries and qrels."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, shorten
from groundsight.readers.columns import spelling
from groundsight.readers.data_sets import choose_split, data_files, read_shards
from groundsight.readers.source import Row, Source
from groundsight.readers.trec import common_queries, read_qrels, read_run, self_hits
from groundsight.settings.reading import ReadingSettings

_DOCUMENTS_WITH_CONTENT = 20
"""Lower ranks keep only their id, since a run may list a thousand documents a query."""


def is_collection(folder: Path) -> bool:
    return all(any(folder.glob(f"{part}*")) for part in ("queries", "qrels"))


def collection_source(folder: Path, settings: ReadingSettings) -> Source:
    """A record for each judged query. With `--run`, its ranking is the evidence."""
    judged = _judgements(folder, settings)
    ranked = read_run(settings.run) if settings.run else None
    notices = common_queries(judged, ranked, folder, settings.run) if ranked else []
    notices += self_hits(ranked or {}, settings.drop_self_hits)
    layout = "BEIR" if (folder / "queries.jsonl").exists() else "ViDoRe"

    @cache
    def documents() -> dict[str, dict[str, Any]]:
        tops = (names[:_DOCUMENTS_WITH_CONTENT] for names in (ranked or {}).values())
        wanted = {name for names in tops for name in names}
        return {
            name: {
                "title": it.get("title"),
                "text": it.get("text") or it.get("markdown"),
                "image": it.get("image"),
            }
            for place, it in _part(folder, "corpus", settings)
            if (name := _id(it, "corpus_id", place)) in wanted
        }

    def rows() -> Iterator[Row]:
        for place, query in _part(folder, "queries", settings):
            if (name := _id(query, "query_id", place)) not in judged:
                continue
            record = {"id": name, "question": query.get("query") or query.get("text")}
            record |= {"references": query.get("answer") or None, "relevant": judged[name]}
            if ranked is not None:
                found = ranked.get(name, ())
                record["evidence"] = [{"id": it, **documents().get(it, {})} for it in found]
            yield Row(place, record, size=1000 * len(record.get("evidence") or ()))

    notices.insert(0, f"Recognised the layout of {layout}.")
    description = "a retrieval benchmark's folder; --run gives the rankings to score"
    return Source(
        str(folder),
        rows,
        folder.absolute(),
        notices=notices,
        description=description,
        layout=layout,
    )


def _judgements(folder: Path, settings: ReadingSettings) -> dict[str, dict[str, float]]:
    if settings.qrels:
        return read_qrels(settings.qrels)
    if splits := {file.stem: file for file in sorted(folder.glob("qrels/*.tsv"))}:
        return read_qrels(splits[choose_split(list(splits), settings.split, str(folder))])
    if plain := next((it for it in folder.glob("qrels.*") if it.suffix in (".tsv", ".txt")), None):
        return read_qrels(plain)
    judged: dict[str, dict[str, float]] = defaultdict(dict)
    for place, row in _part(folder, "qrels", settings):
        judged[_id(row, "query_id", place)][_id(row, "corpus_id", place)] = row.get("score", 1)
    return dict(judged)


def _part(
    folder: Path, name: str, settings: ReadingSettings
) -> Iterator[tuple[str, dict[str, Any]]]:
    is_folder = (folder / name).is_dir()
    files = (
        data_files(folder / name, settings) if is_folder else sorted(folder.glob(f"{name}.*"))[:1]
    )
    for row in read_shards(files, settings).rows() if files else ():
        if row.error or not isinstance(row.data, dict):
            raise InputError(f"{row.place}: {row.error or 'must be an object'}")
        yield row.place, {spelling(column): value for column, value in row.data.items()}


def _id(row: dict[str, Any], column: str, place: str) -> str:
    for name in (column, "_id", "id"):
        if row.get(name) is not None:
            return str(row[name])
    raise InputError(f"{place}: no `{column}` or `_id` among {shorten(', '.join(row))}")
