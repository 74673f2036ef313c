"""Native citations: those that a provider gives beside the answer's text, not as markers in it."""

from typing import Any

from groundsight.readers.logs.passages import describing, passage, passages
from groundsight.readers.logs.transcript import KEYS, Citation, Exchange
from groundsight.readers.logs.values import get, get_text, listed

_MOST_PAGES = 100


def cite(exchange: Exchange, note: Any, start: int, end: int) -> None:
    """Reads an annotation of OpenAI's or a citation of Anthropic's, on `answer[start:end]`."""
    note = get(note, "url_citation") or note
    if get(note, "type") == "file_path":  # a file to download
        return
    first, last = get(note, "start_index", "index"), get(note, "end_index", "index")
    if isinstance(last, int):
        first = first if isinstance(first, int) else 0
        start, end = (min(start + max(at, 0), end) for at in (first, last))
    names = [get(note, name) for name in ("file_id", "url", "source", "filename", "title")]
    keys = [str(name) for name in names if name]
    if (number := get(note, "search_result_index")) is not None:
        keys.insert(0, f"search result {number}")
    stand_in = {**describing(note), "id": None, "text": get_text(note, "cited_text")}
    if (number := get(note, "document_index")) is None:
        exchange.citations += [Citation(start, end, tuple(keys), stand_in)] * bool(keys)
        return
    whole, stand_in["title"] = f"document {number}", get_text(note, "document_title")
    exchange.citations += [
        Citation(start, end, (f"{whole} page {page}", whole), stand_in) for page in _pages(note)
    ]


def read_grounding(exchange: Exchange, grounding: Any, start: int) -> None:
    """Gemini's grounding of the answer from `start`. It counts in bytes of UTF-8."""
    chunks = listed(get(grounding, "grounding_chunks"))
    for number, chunk in enumerate(chunks):
        inner = get(chunk, "retrieved_context", "web", "maps")
        found = passage(chunk) or describing(inner)
        found["source"] = found.get("source") or found.get("title")
        exchange.retrieved([{**found, KEYS: [f"chunk {number}"]}])
    said = (exchange.answer or "")[start:]
    for support in listed(get(grounding, "grounding_supports")):
        segment = get(support, "segment")
        offsets = (get(segment, "start_index"), get(segment, "end_index"))
        first, last = (
            len(said.encode(errors="replace")[:at].decode(errors="ignore"))
            for at in (it if isinstance(it, int) else 0 for it in offsets)
        )
        # The offsets are within one part of the reply, so the quoted text outranks them.
        if (text := get_text(segment, "text")) and text in said and said[first:last] != text:
            first = found_at if (found_at := said.find(text, first)) >= 0 else said.find(text)
            last = first + len(text)
        exchange.citations += [
            Citation(start + first, start + last, (f"chunk {number}",), {})
            for number in listed(get(support, "grounding_chunk_indices"))
        ]


def read_search_results(exchange: Exchange, reply: Any) -> None:
    """Perplexity's, where `[n]` in the answer means the n-th of `citations`."""
    results = listed(get(reply, "search_results"))
    found = [passage(result) or describing(result) for result in results]
    by_address = {str(it.get("source")): it for it in found}
    cited = []
    for it in listed(get(reply, "citations")):
        if isinstance(get(it, "end"), int):
            _cite_span(exchange, it)
            continue
        is_address = isinstance(it, str)
        cited += [by_address.get(it) or {"source": it}] if is_address else passages(it)
    if cited or found:
        exchange.retrieved(cited + [it for it in found if it not in cited])


def _cite_span(exchange: Exchange, note: Any) -> None:
    """Cohere's. Its `text` is the answer's own, and so no evidence."""
    start, end = (
        max(at, 0) if isinstance(at, int) else 0 for at in (get(note, "start"), get(note, "end"))
    )
    named = [{"id": name} for name in listed(get(note, "document_ids"))]
    for source in [*listed(get(note, "sources")), *named]:
        content = passage(get(source, "document", "tool_output")) or {}
        stand_in = {**content, "id": (name := get(source, "id"))}
        exchange.citations.append(Citation(start, end, (f"id {name}",), stand_in))


def _pages(note: Any) -> list[int | None]:
    first, past = get(note, "start_page_number"), get(note, "end_page_number")
    if not isinstance(first, int) or not isinstance(past, int):
        return [None]
    return list(range(first, min(max(past, first + 1), first + _MOST_PAGES)))
