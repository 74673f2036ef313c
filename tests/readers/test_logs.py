"""Logs and traces. The files in fixtures/logs come from the tools' own packages."""

import base64
import io
import json
import random
import tracemalloc
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel
from reportlab.pdfgen.canvas import Canvas

from groundsight.core.errors import InputError
from groundsight.readers.single import record_fields
from tests.support.reading import records_of, source_of
from tests.support.scripted import write_records

LOGS = Path(__file__).parents[1] / "fixtures" / "logs"
QUESTION = "When does the ferry leave, and what does it cost?"
PASSAGES = ["The ferry leaves at nine.", "A ticket costs 4 euros."]
ANSWER = "The ferry leaves at nine [1]. A ticket costs 4 euros [2]."
RED = [(255, 0, 0)]
ASK, SAY = {"role": "user", "content": "Q?"}, {"role": "assistant", "content": "A."}

FILES = [
    ("openai-chat.jsonl", "OpenAI chat log", RED),
    ("openai-responses.jsonl", "OpenAI chat log", RED),
    ("anthropic.jsonl", "Anthropic Messages log", RED),
    ("gemini.jsonl", "Gemini log", RED),
    ("perplexity.jsonl", "Perplexity log", RED),
    ("langchain-chain.jsonl", "LangChain", None),
    ("langchain-qa.jsonl", "LangChain", None),
    ("langchain-qa.csv", "LangChain", None),
    ("langchain-agent.jsonl", "LangChain messages", RED),
    ("langchain-history.jsonl", "chat messages, one a row", RED),
    ("llamaindex-query.jsonl", "LlamaIndex", None),
    ("langsmith-chain.jsonl", "LangSmith runs", None),
    ("langsmith-agent.jsonl", "LangSmith runs", RED),
    ("langfuse-otlp.jsonl", "OpenTelemetry spans", None),
    ("openinference-chain.jsonl", "OpenTelemetry spans", None),
    ("openinference-agent.jsonl", "OpenTelemetry spans", RED),
    ("openinference-llamaindex.jsonl", "OpenTelemetry spans", None),
    ("genai.jsonl", "OpenTelemetry spans", None),
    ("genai-console.json", "OpenTelemetry spans", None),
    ("openllmetry.jsonl", "OpenTelemetry spans", None),
    ("phoenix.jsonl", "Phoenix spans", None),
    ("phoenix.csv", "Phoenix spans", None),
    ("inspect.json", "Inspect AI", RED),
    ("inspect.eval", "Inspect AI", RED),
    ("promptfoo.json", "promptfoo", None),
    ("promptfoo.jsonl", "promptfoo", None),
    ("deepeval-run.json", "DeepEval", None),
    *((f"deepeval-turns.{kind}", "DeepEval", None) for kind in ("json", "jsonl", "csv")),
    *((f"ragas-turns.{kind}", "Ragas", None) for kind in ("jsonl", "csv")),
]


def texts(record):
    return [item.get("text") for item in record.get("evidence", ())]


def read(*rows, **settings):
    """The records, and all the notices as one text."""
    source = source_of(write_records(list(rows)), **settings)
    return records_of(source), " ".join(source.notices)


def lines(name):
    return [json.loads(line) for line in (LOGS / name).read_text().splitlines()]


@pytest.mark.parametrize(("name", "layout", "pictures"), FILES, ids=[it[0] for it in FILES])
def test_each_tools_own_file_gives_the_same_exchange(name, layout, pictures):
    source = source_of(LOGS / name)
    records = records_of(source)
    assert source.layout == layout
    assert len(records) == 1 + (name in ("langchain-agent.jsonl", "langfuse-otlp.jsonl"))
    for record in records:
        assert record["question"] == QUESTION
        assert record["answer"] == (" ".join(PASSAGES) if "native_citations" in record else ANSWER)
        assert texts(record) == PASSAGES
        assert record.get("images") == pictures
        assert ("span_id" in record) == layout.endswith(("spans", "runs"))
    assert len(source.notices) == 1 + ("earlier_turns" in records[0])


def test_tool_calls_saved_without_their_results_are_counted():
    source = source_of(LOGS / "llamaindex-agent.jsonl")
    assert records_of(source) == [{"question": QUESTION, "answer": ANSWER}]
    assert "without their results: 1" in source.notices[-1]


def tool_result(content):
    (record,), _ = read({"messages": [ASK, {"role": "tool", "content": content}, SAY]})
    return record


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (["One.", "Two."], ["One.", "Two."]),
        ({"results": [{"content": "One.", "score": 1}, {"snippet": "Two."}]}, ["One.", "Two."]),
        ({"hits": {"hits": [{"_id": "a", "_source": {"body": "One."}}]}}, ["One."]),
        ({"matches": [{"id": "a", "metadata": {"text": "One."}}]}, ["One."]),
        ({"ids": [["a", "b"]], "documents": [["One.", "Two."]]}, ["One.", "Two."]),
        ({"answer": "Nine.", "results": [{"text": "One."}]}, ["One.", '{"answer": "Nine."}']),
        ([{"text": "One.", "price": 4}], ['One.\n{"price": 4}']),
        (
            [{"city": "Oslo", "n": 2}, {"city": "Bern"}],
            ['[{"city": "Oslo", "n": 2}, {"city": "Bern"}]'],
        ),
        ({"content": [{"type": "text", "text": "One."}], "isError": False}, ["One."]),
        ({"temperature": 0}, ['{"temperature": 0}']),
        ([{"type": "image", "width": 3}], ['[{"type": "image", "width": 3}]']),
        (
            [{"type": "file", "name": "a.txt", "size": 3}],
            ['[{"type": "file", "name": "a.txt", "size": 3}]'],
        ),
        (0, ["0"]),
        ([], []),
    ],
)
def test_a_tools_result_of_any_shape_is_evidence(result, expected):
    assert texts(tool_result(json.dumps(result))) == expected


def red_base64():
    return lines("anthropic.jsonl")[0]["request"]["messages"][0]["content"][2]["source"]["data"]


def test_pictures_come_from_tools_in_each_dialect():
    data = red_base64()
    claude = {
        "type": "image",
        "source": {"type": "base64", "media_type": "image/png", "data": data},
    }
    result = {"type": "tool_result", "content": [{"type": "text", "text": "One."}, claude]}
    response = {
        "response": {"output": "One."},
        "parts": [{"inlineData": {"mimeType": "image/png", "data": data}}],
    }
    mcp = [
        {"type": "text", "text": "One."},
        {"type": "image", "mimeType": "image/png", "data": data},
    ]
    uri = f"data:image/png;base64,{data}"
    responses = [{"type": "input_text", "text": "One."}, {"type": "input_image", "image_url": uri}]
    for turn in (
        {"role": "user", "content": [result]},
        {"role": "user", "parts": [{"functionResponse": response}]},
        {"role": "tool", "content": mcp},
        {"type": "function_call_output", "output": responses},
    ):
        (record,), _ = read({"messages": [ASK, turn, SAY]})
        assert record["evidence"] == [{"id": "1", "text": "One."}, {"id": "2", "image": RED[0]}]
        assert (record["question"], record["answer"]) == ("Q?", "A.")


@pytest.mark.parametrize(
    "prompt",
    [
        "Use the sources.\n[1] One.\n[2] Two.\n\nQuestion: Q?",
        "Question: Q?\nContext: One.\n\nTwo.\nAnswer:",
        "Context:\nOne.\n\nTwo.\n\nQ?",
        "Q?\n\nSources:\na.pdf#page=2: One.\nb.pdf#page=3: Two.",
        "Document 1: One.\nDocument 2: Two.\nQuery: Q?",
        '<documents><document index="1"><source>a</source><document_content>One.'
        "</document_content></document><document>Two.</document></documents>\nQ?",
        "Context:\n\nOne.\n---\nTwo.\nQuestion: Q?",
        "<context>\nOne.\n\nTwo.\n</context>\nQ?",
        "Context information is below.\n-----\nOne.\n\nTwo.\n-----\nGiven the context "
        "information, answer the query.\nQuery: Q?\nAnswer: ",
    ],
)
def test_passages_pasted_into_a_prompt_are_evidence(prompt):
    (record,), _ = read({"messages": [{"role": "user", "content": prompt}, SAY]})
    assert (record["question"], texts(record)) == ("Q?", ["One.", "Two."])


@pytest.mark.parametrize(
    "question",
    ["What does [1] mean?", "Which is right?\n[1] Red\n[2] Blue", "report.pdf: what is in it?"],
)
def test_an_ordinary_question_stays_whole(question):
    (record,), _ = read({"messages": [{"role": "user", "content": question}, SAY]})
    assert record == {"question": question, "answer": "A."}


def test_an_attached_pdf_gives_each_page_and_is_cited_by_page():
    canvas = Canvas(file := io.BytesIO(), pagesize=(400, 40))
    for text in PASSAGES:
        canvas.drawString(10, 20, text)
        canvas.showPage()
    canvas.save()
    source = {"media_type": "application/pdf", "data": base64.b64encode(file.getvalue()).decode()}
    asked = [{"type": "document", "source": source, "title": "guide"}]
    citation = {"document_index": 0, "start_page_number": 2, "end_page_number": 3}
    said = [{"type": "text", "text": "A.", "citations": [citation]}]
    (record,), _ = read({"messages": [{**ASK, "content": asked}, {**SAY, "content": said}]})
    assert [text.strip() for text in texts(record)] == PASSAGES
    assert all("image" in item for item in record["evidence"])
    assert [it["evidence"] for it in record["native_citations"]] == [record["evidence"][1]["id"]]


def test_a_web_page_that_is_logged_without_text_gets_the_words_cited():
    pages = [{"type": "web_search_result", "url": url, "encrypted_content": "x"} for url in "ab"]
    content = [
        {"type": "server_tool_use", "name": "web_search"},
        {"type": "web_search_tool_result", "content": pages},
        {"type": "text", "text": "A.", "citations": [{"url": "b", "cited_text": "Two."}]},
    ]
    (record,), notices = read({"messages": [ASK, {**SAY, "content": content}]})
    assert record["evidence"] == [{"id": "a"}, {"id": "b", "text": "Two."}]
    assert "no text or picture: 1" in notices


def test_gemini_counts_bytes():
    support = {"segment": {"startIndex": 9, "endIndex": 14}, "groundingChunkIndices": [0]}
    grounding = {"groundingChunks": [{"web": {"uri": "u"}}], "groundingSupports": [support]}
    content = {"parts": [{"text": "Grüße. Nine."}]}
    (record,), _ = read({"candidates": [{"content": content, "groundingMetadata": grounding}]})
    assert record["native_citations"] == [{"start": 7, "end": 12, "evidence": "u"}]


def test_spans_join_however_they_are_scattered_and_repeated():
    runs = lines("langsmith-chain.jsonl") + lines("langsmith-agent.jsonl")
    expected, _ = read(*runs)
    random.Random(0).shuffle(shuffled := runs + runs[:4])
    found, _ = read(*shuffled)
    assert sorted(found, key=lambda it: it["id"]) == sorted(expected, key=lambda it: it["id"])
    assert len(found) == 2


def observation(name, kind, output, **others):
    return {"id": name, "traceId": "t", "name": name, "type": kind, "output": output, **others}


def test_the_answers_writer_and_the_rerankers_order_are_found():
    graded = [{"role": "user", "content": "Context:\nA.\n\nQuestion: Is it polite?"}]
    steps = [
        observation("retrieve", "RETRIEVER", ["Other.", "Two.", "One."]),
        observation("rerank", "SPAN", ["One.", "Two."]),
        observation("write", "GENERATION", SAY, input=[ASK]),
        observation("grade", "GENERATION", "It is polite enough.", input=graded),
    ]
    trace = {"id": "t", "sessionId": "s", "input": {"question": "Q?"}, "output": "A."}
    for rows in ([trace | {"observations": steps}], [trace, *steps]):
        (record,), notices = read(*rows)
        assert texts(record) == ["One.", "Two."]
        assert (record["trace_id"], record["span_id"], record["conversation_id"]) == (
            "t",
            "write",
            "s",
        )
        assert "were not judged: 1" in notices


def test_a_step_beside_the_models_call_is_not_the_answer():
    steps = [
        observation("rewrite", "SPAN", "ferry times", input="Q?"),
        observation("load", "SPAN", [{"page_content": "One."}]),
        observation("write", "GENERATION", SAY, input=[ASK]),
    ]
    (record,), _ = read(*steps)
    assert (record["answer"], texts(record), record["span_id"]) == ("A.", ["One."], "write")


def test_the_genai_conventions_give_pictures_retrieval_and_tools():
    def span(operation, **attributes):
        attributes = {name.replace("_", "."): json.dumps(it) for name, it in attributes.items()}
        pairs = {"operation.name": operation, **attributes}.items()
        typed = [{"key": f"gen_ai.{key}", "value": {"stringValue": it}} for key, it in pairs]
        spans = [{"traceId": "t", "spanId": operation, "attributes": typed}]
        return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}

    picture = {"type": "blob", "modality": "image", "content": red_base64()}
    asked = [{"role": "user", "parts": [{"type": "text", "content": "Q?"}, picture]}]
    said = [{"role": "assistant", "parts": [{"type": "text", "content": "A."}]}]
    (record,), _ = read(
        span("retrieval", retrieval_documents=[{"id": "a", "content": "One."}]),
        span("execute_tool", tool_call_result={"hour": 9}),
        span("chat", input_messages=asked, output_messages=said),
    )
    assert (record["question"], record["images"], record["answer"]) == ("Q?", RED, "A.")
    assert texts(record) == ["One.", '{"hour": 9}']


@pytest.mark.parametrize(
    "beside",
    [
        {"result": "pass"},
        {"answer": "The right one."},
        {"params": {"temperature": 0}},
        {"prompt": "v2"},
        {"response": "A."},
        {"response": {"choices": [{"message": SAY}]}},
    ],
)
def test_columns_beside_a_whole_conversation_do_not_change_it(beside):
    (record,), notices = read({"messages": [ASK, SAY], **beside})
    assert record == {"question": "Q?", "answer": "A."}
    assert notices == "Recognised the layout of OpenAI chat log."


def test_evidence_beside_a_conversation_is_added_to_its_own():
    messages = [ASK, {"role": "tool", "content": "One."}, SAY]
    (record,), _ = read({"messages": messages, "evidence": ["Two."]})
    assert texts(record) == ["One.", "Two."]


def test_a_span_of_any_name_can_be_mapped():
    steps = [observation("step.one", "SPAN", {"found": [{"words": "One."}]})]
    trace = {"id": "t", "input": "Q?", "output": "A.", "observations": steps}
    assert "--map evidence=spans.NAME.output" in read(trace)[1]
    (record,), notices = read(trace, map={"evidence": "spans.step.one.output.found.*.words"})
    assert (texts(record), notices) == (["One."], "Recognised the layout of Langfuse traces.")


def test_traces_without_an_answer_are_counted_and_failed_ones_are_errors():
    run = {"run_type": "chain", "inputs": {"question": "Q?"}}
    rows = [run | {"id": "a", "outputs": {"answer": "A."}}, run | {"id": "b", "error": "Timeout"}]
    (good, failed), notices = read(*rows, run | {"id": "c"})
    assert good["answer"] == "A."
    assert "call failed: Timeout" in failed
    assert "no answer, which were left out: 1" in notices
    with pytest.raises(InputError, match="capture of message content"):
        read(run | {"id": "c"})


def test_joining_holds_one_trace_at_a_time():
    def run(number, kind, outputs):
        return {"id": f"{kind}{number}", "trace_id": number, "run_type": kind, "outputs": outputs}

    runs = [run(n, "retriever", {"documents": [f"{n} " * 25_000]}) for n in range(100, 400)]
    path = write_records(runs + [run(n, "chain", {"answer": "A."}) for n in range(100, 400)])
    tracemalloc.start()
    try:
        starts = [entry.record.evidence[0].text[:3] for entry in source_of(path).entries()]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert starts == [str(n) for n in range(100, 400)]
    assert peak < Path(path).stat().st_size / 2


class Document(BaseModel):
    page_content: str
    metadata: dict = {}


@dataclass
class Response:
    response: str
    source_nodes: list


class Node(BaseModel):
    text: str


class NodeWithScore(BaseModel):
    node: Node


def test_objects_are_read_as_their_files_are():
    from anthropic.types import Message
    from google.genai.types import GenerateContentResponse
    from openai.types.responses import Response as OpenAIResponse

    documents = [Document(page_content=text) for text in PASSAGES]
    nodes = [NodeWithScore(node=Node(text=text)) for text in PASSAGES]
    results = [
        {"input": "Q?", "context": documents, "answer": "A."},
        {"answer": "A.", "evidence": [(document, 0.5) for document in documents]},
        Response("A.", nodes),
        {"question": "Q?", "answer": Response("A.", nodes)},
        {"query": "Q?", "response": Response("A.", nodes)},
    ]
    for kind, name in (
        (OpenAIResponse, "openai-responses"),
        (GenerateContentResponse, "gemini"),
        (Message, "anthropic"),
    ):
        results.append(kind.model_validate(lines(f"{name}.jsonl")[0]["response"]))
    for result, listed in zip(results, records_of(results), strict=True):
        assert [item["text"] for item in record_fields(result)["evidence"]] == PASSAGES
        assert record_fields(result)["answer"] in ("A.", " ".join(PASSAGES))
        assert texts(listed) == PASSAGES


def paths(value, at=()):
    yield at
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths(item, (*at, key))


ODD = [
    None,
    0,
    -1,
    True,
    "",
    "text",
    "user",
    "[1]",
    [],
    [[]],
    [0],
    ["a"],
    {},
    {"a": {}},
    [{}],
    [SAY],
]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.sampled_from([name for name, *_ in FILES if name.endswith("jsonl")]),
    st.randoms(use_true_random=True),
)
def test_a_damaged_log_gives_records_or_clear_errors(name, chance):
    rows = lines(name)
    for _ in range(3):
        *way, last = chance.choice([path for path in paths(rows) if path[1:]])
        holder = rows
        for step in way:
            holder = holder[step]
        holder[last] = json.loads(json.dumps(chance.choice(ODD)))
    try:
        entries = list(source_of(rows, turns="all").entries())
    except InputError as error:
        assert "no answer" in str(error)
    else:
        assert all(entry.record or entry.error.startswith("record ") for entry in entries)
