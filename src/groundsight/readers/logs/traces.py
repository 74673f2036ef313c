"""Finds in a trace's spans the question, the answer, and the evidence that lay between them."""

import re
from collections.abc import Iterator
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.core.patterns import lazy_regex
from groundsight.readers import notices
from groundsight.readers.logs.calls import ANSWERS, RETRIEVED, failed, read_call, retrieved_in
from groundsight.readers.logs.messages import returned, role_of
from groundsight.readers.logs.passages import passage, passages
from groundsight.readers.logs.spans import Span, Step
from groundsight.readers.logs.transcript import KEYS, Exchange, Transcript
from groundsight.readers.logs.values import Fields, as_text, get, listed, parsed, unwrapped

_RETRIEVING = lazy_regex(r"retriev|search|lookup|rerank|(?:get|fetch|find).?(?:doc|context)", re.I)


def read_trace(spans: list[Span]) -> Transcript | None:
    """None for a trace that holds no answer and no failure, such as one of indexing."""
    spans = sorted(_without_repeats(spans), key=lambda span: (span.id is not None, span.start))
    by_id = {span.id: span for span in spans if span.id}
    outer = [span for span in spans if _is_outermost(span, by_id)]
    calls = list(_model_calls(spans))
    root, whole = _program(outer, calls, by_id)
    call, transcript = _writer(calls, whole)
    if transcript is None:
        transcript = whole
    elif whole is not None and root is not None:
        transcript = _merged(transcript, whole)
    if transcript is None:
        if problem := next((span.error for span in spans if span.error), None):
            raise failed(problem)
        return None
    if whole is None and (problem := next((it.error for it in outer if it.error), None)):
        raise failed(problem)
    _add_retrieved(transcript, spans, by_id, call)
    said = [it.answer for it in transcript.exchanges]
    others = [it for span, it in calls if span is not call and it.last.answer not in said]
    transcript.notices += [notices.OTHER_MODEL_CALLS] * len(others)
    last = transcript.record(len(transcript.exchanges) - 1)
    if not last["evidence"] and not last["images"] and not transcript.last.searched:
        transcript.notices.append(notices.TRACE_WITHOUT_EVIDENCE)
    transcript.notices += [notices.TRACE_WITHOUT_QUESTION] * (not last["question"])
    answering = (span.id for span in (root, call) if span and span.id)
    model = call.model if call else None
    transcript.fields |= {
        "id": spans[0].trace or None,
        "trace_id": spans[0].trace or None,
        "span_id": next(answering, None),
        "conversation_id": next((it.conversation for it in spans if it.conversation), None),
        **({"tags": {"model": model}} if model else {}),
    }
    return transcript


def as_columns(spans: list[Span]) -> Fields:
    """What `--map` can name in a trace: its first span's fields, and each span by its name."""
    views = {
        id(span): {"input": span.input, "output": span.output, "metadata": span.metadata}
        for span in spans
    }
    first = min(spans, key=lambda span: (span.id is not None, bool(span.parent), span.start))
    by_name = {span.name: views[id(span)] for span in sorted(spans, key=lambda it: it.start)}
    return {"name": first.name, **views[id(first)], "spans": by_name}


def _without_repeats(spans: list[Span]) -> list[Span]:
    """Exports that overlap hold a span twice."""
    return list({span.id or id(span): span for span in spans}.values())


def _ancestors(span: Span, by_id: dict[str, Span]) -> Iterator[Span]:
    for _ in by_id:  # bounded, since a damaged file may make a span its own ancestor
        if span.parent not in by_id:
            return
        yield (span := by_id[str(span.parent)])


def _is_outermost(span: Span, by_id: dict[str, Span]) -> bool:
    """A span of the program itself. A web server's span around it has no output."""
    is_own = span.step is Step.OTHER and (span.output is not None or span.error)
    return bool(is_own) and all(it.output is None for it in _ancestors(span, by_id))


def _program(
    outer: list[Span], calls: list[tuple[Span, Transcript]], by_id: dict[str, Span]
) -> tuple[Span | None, Transcript | None]:
    """The span that gave the user the answer. A step beside the model's call is not that span."""
    around = {it.id for span, _ in calls for it in _ancestors(span, by_id)} | {None}
    said = [it.last.answer for _, it in calls]
    for span, transcript in _answering(sorted(outer, key=lambda it: (bool(it.id), -it.start))):
        if not calls or span.id in around or transcript.last.answer == said[-1]:
            return span, transcript
    return None, None


def _answering(spans: list[Span]) -> Iterator[tuple[Span, Transcript]]:
    for span in spans:
        if span.output is None or _documents(span) is not None or "embed" in span.name.lower():
            continue
        if (transcript := read_call(span.input, span.output)).last.answer is not None:
            yield span, transcript
        elif isinstance(span.output, dict) and not get(span.output, "messages", *RETRIEVED):
            transcript.last.answer = as_text(span.output) if transcript.last.question else None
            yield from [(span, transcript)] * (transcript.last.answer is not None)


def _model_calls(spans: list[Span]) -> Iterator[tuple[Span, Transcript]]:
    """Those that gave an answer. One that cannot be read fails the trace only if it is the last."""
    calls = [span for span in spans if span.step is Step.MODEL and span.output is not None]
    for span in calls:
        try:
            transcript = read_call(span.input, span.output)
        except RecordError:
            if span is calls[-1]:
                raise
        else:
            yield from [(span, transcript)] * (transcript.last.answer is not None)


def _writer(
    calls: list[tuple[Span, Transcript]], whole: Transcript | None
) -> tuple[Span | None, Transcript | None]:
    """The call that wrote the program's answer. A grader or a guard may have run after it."""
    answer = (whole.last.answer or "").strip() if whole else ""
    said = [((it.last.answer or "").strip(), at) for at, (_, it) in enumerate(calls)]
    likeness = [
        (text == answer, len(text) if answer and (text in answer or answer in text) else 0, at)
        for text, at in said
    ]
    if not likeness:
        return None, None
    is_same, shared, at = max(likeness)
    if (
        answer and not is_same and not shared
    ):  # reworded by the program, so the longest is likeliest
        at = max(said, key=lambda pair: (len(pair[0]), pair[1]))[1]
    return calls[at]


def _merged(call: Transcript, whole: Transcript) -> Transcript:
    """The program's own question and answer, with what the model was shown for them."""
    own, outer = call.last, whole.last
    if outer.answer != own.answer:
        own.answer, own.citations = outer.answer, outer.citations
    own.question = outer.question or own.question
    own.pictures = list(dict.fromkeys([*outer.pictures, *own.pictures]))
    if outer.passages:
        _prefer(own, outer.passages)
    if len(whole.exchanges) > len(call.exchanges):
        call.exchanges[:-1] = whole.exchanges[:-1]
    return call


def _add_retrieved(
    transcript: Transcript, spans: list[Span], by_id: dict[str, Span], call: Span | None
) -> None:
    """Of nested retrievers the outermost counts, and of a tool the retriever inside it."""
    before = [it for it in spans if not call or not call.start or it.start <= call.start]
    found = {id(span): it for span in before if (it := _documents(span)) is not None}
    kept = [
        span
        for span in before
        if id(span) in found and not any(id(it) in found for it in _ancestors(span, by_id))
    ]
    items: list[Fields] = []
    for span in kept:
        if span.step is Step.RERANKER or "rerank" in span.name.lower():
            ranked = {it.get("text") for it in passages(retrieved_in(span.input) or [])}
            items = [it for it in items if ranked and it.get("text") not in ranked]
        items += found[id(span)]
    around = {id(it) for span in kept for it in _ancestors(span, by_id)}
    tools = [it for it in before if it.step is Step.TOOL and id(it) not in around and not it.error]
    for span in tools:
        items += returned(transcript, _result(span.output))
    if kept or tools:
        _prefer(transcript.last, items)


def _documents(span: Span) -> list[Fields] | None:
    """What a span retrieved, if it is a retriever by its kind, or by its name and output."""
    output = _result(span.output)
    if span.step in (Step.RETRIEVER, Step.RERANKER):
        found = retrieved_in(output)
        return passages(output) if found is None else found
    if span.step is not Step.OTHER or get(output, *ANSWERS):
        return None
    items = parsed(get(output, *RETRIEVED, "results")) if isinstance(output, dict) else output
    if not isinstance(items, list) or not all(passage(it) and not role_of(it) for it in items):
        return None
    are_documents = items is output and any(get(unwrapped(it), "page_content") for it in items)
    return passages(items) if are_documents or _RETRIEVING.search(span.name) else None


def _result(output: Any) -> Any:
    is_wrapped = isinstance(output, dict) and output.keys() in ({"output"}, {"outputs"})
    return parsed(next(iter(output.values()))) if is_wrapped else output


def _prefer(exchange: Exchange, retrieved: list[Fields]) -> None:
    """Puts passages as they were retrieved in place of their copies in the prompt."""
    unique = {(it.get("text"), str(it.get("image"))): dict(it) for it in reversed(retrieved)}
    firsts = dict.fromkeys((it.get("text"), str(it.get("image"))) for it in retrieved)
    items, others = [unique[key] for key in firsts], []
    for shown in exchange.passages:
        same = [it for it in items if _overlap(it, shown)]
        if len(same) == 1:
            for name in ("marker", "source", "title", "page", KEYS):
                if same[0].get(name) is None and name in shown:
                    same[0][name] = shown[name]
        others += [shown] * (not same)
    exchange.passages, exchange.searched = items + others, True


def _overlap(one: Fields, other: Fields) -> bool:
    texts = sorted((" ".join(str(it.get("text") or "").split()) for it in (one, other)), key=len)
    if not texts[0]:
        return bool(one.get("image")) and one.get("image") == other.get("image")
    return texts[0] in texts[1] and listed(other.get("image")) in ([], [one.get("image")])
