"""What a program returns when it has no layout of its own: LangChain's chains, and plain logs."""

from dataclasses import replace

from groundsight.readers.layouts.base import Fields, Layout, take
from groundsight.readers.logs.calls import RETRIEVED, is_reply, read_call, retrieved_in
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import get, listed, parsed, unwrapped

_ASKED = ("question", "query", "input", "chat_history", "history")
_ANSWERS = ("answer", "result", "output", "response", "output_text", "generation")
_RETRIEVED = tuple(name for name in RETRIEVED if name != "evidence")
_OF_CHAINS = tuple(name for name in _RETRIEVED if name != "contexts")
_STEPS = ("intermediate_steps", "tool_calls", "sources")


def read_result(row: Fields) -> Transcript:
    request = {name: take(row, name) for name in _ASKED}
    reply = {}
    for names in (_ANSWERS, _RETRIEVED, _STEPS):
        if filled := [name for name in names if row.get(name) is not None]:
            name = next((name for name in filled if get(row, name) is not None), filled[0])
            data = parsed(cell := row.pop(name))
            is_own_text = name in _ANSWERS and not is_reply(data) and retrieved_in(data) is None
            reply[name] = cell if is_own_text else data
    return read_call(request, reply)


def _has_documents(row: Fields) -> bool:
    items = (item for name in RETRIEVED for item in listed(parsed(row.get(name))))
    is_chain = "source_documents" in row or "intermediate_steps" in row
    return is_chain or any(get(unwrapped(item), "page_content") for item in items)


def _layout(name: str, *marks: str) -> Layout:
    return Layout(
        name, marks, " ".join(_ASKED + _ANSWERS + _RETRIEVED + _STEPS), lambda _: read_result
    )


LANGCHAIN = replace(
    _layout(
        "LangChain",
        *("source_documents", "intermediate_steps"),
        *(f"{answer} {found}" for answer in _ANSWERS for found in _OF_CHAINS),
    ),
    fits=_has_documents,
)
LLAMAINDEX_RESULTS = _layout(
    "LlamaIndex", "response source_nodes", "response tool_calls current_agent_name"
)
AZURE = _layout("Azure AI Evaluation", "query response context")
INPUT_AND_OUTPUT = _layout("inputs and outputs", "input output", "query result")
REQUEST_AND_RESPONSE = Layout(
    "requests and responses",
    ("request response",),
    "",
    lambda _: lambda row: read_call(take(row, "request"), take(row, "response")),
)
