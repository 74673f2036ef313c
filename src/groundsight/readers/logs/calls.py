"""Reads one call, of a model or of a whole program: what went in, and what came out."""

from typing import Any

from groundsight.core.errors import RecordError, shorten
from groundsight.readers import notices
from groundsight.readers.logs.citations import read_search_results
from groundsight.readers.logs.messages import are_messages, read_messages, returned, role_of
from groundsight.readers.logs.passages import passages
from groundsight.readers.logs.pasted import labelled
from groundsight.readers.logs.transcript import Transcript
from groundsight.readers.logs.values import as_text, get, get_text, listed, parsed, unwrapped

QUESTIONS = (
    *("question", "query", "input", "user_input", "query_str", "user_msg", "user_query"),
    *("prompt", "message", "str_or_query_bundle", "query_bundle", "inquiry"),
)
ANSWERS = (
    *("answer", "result", "output", "response", "output_text", "generation", "completion"),
    *("text", "reply", "final_answer", "final_output", "final_response"),
)
RETRIEVED = (
    *("source_documents", "source_nodes", "context", "contexts", "documents", "docs"),
    *("retrieved_docs", "retrieved_documents", "input_documents", "passages", "evidence"),
)
MESSAGES = ("messages", "contents", "conversations", "conversation", "turns")


def read_call(request: Any, reply: Any) -> Transcript:
    request, reply = (unwrapped(parsed(it)) for it in (request, reply))
    reply = get(reply, "body") or reply
    if problem := get(reply, "error"):
        raise failed(problem)
    transcript = Transcript()
    # An agent's final state holds the whole conversation, the request included.
    if not any(role_of(it) == "user" for it in _messages(reply)):
        _read_request(transcript, request)
    if not transcript.last.question and isinstance(reply, dict):
        transcript.last.question = (
            get_text(reply, "question", "query", "input") if not _messages(reply) else None
        )
    # The logged messages may end on the reply already, or on its opening words.
    last = transcript.last
    said, citations, last.answer, last.citations = last.answer, last.citations, None, []
    if reply is not None:
        _read_reply(transcript, reply)
    if last.answer is None:
        last.answer, last.citations = said, citations
    elif said and said.strip() not in last.answer:
        transcript.notices.append(notices.SAID_ON_THE_WAY)
    model = get_text(reply, "model", "model_version") or get_text(request, "model")
    transcript.fields["tags"] = {"model": model} if model else None
    return transcript


def is_reply(value: Any) -> bool:
    """Whether this is a message or an SDK's response, and not an answer written as JSON."""
    first = unwrapped(next(iter(listed(value)), None))
    if not isinstance(first, dict):
        return False
    choice = next(iter(listed(get(first, "choices", "candidates"))), None)
    is_message = role_of(first) == "assistant" and bool(
        first.keys() & {"content", "blocks", "parts"}
    )
    is_part = isinstance(value, list) and get(first, "type") in ("text", "output_text", "thinking")
    is_response = "source_nodes" in first or get(first, "object") == "response"
    return (
        is_message or is_part or is_response or isinstance(get(choice, "message", "content"), dict)
    )


def failed(problem: Any) -> RecordError:
    cause = get(parsed(problem), "message") or problem
    return RecordError(f"the logged call failed: {shorten(str(cause))}")


def retrieved_in(holder: Any) -> list[dict[str, Any]] | None:
    """The passages under one of their usual names. None if there is no such field."""
    if not isinstance(holder, dict):
        return None
    value = parsed(get(holder, *RETRIEVED))
    if value is None:
        return [] if any(holder.get(name) == [] for name in RETRIEVED) else None
    return labelled(value) if isinstance(value, str) else passages(value)


def _messages(holder: Any) -> list[Any]:
    messages = listed(parsed(get(holder, *MESSAGES)))
    is_batch = len(messages) == 1 and isinstance(messages[0], list) and not role_of(messages[0])
    return messages[0] if is_batch else messages


def _read_request(transcript: Transcript, request: Any) -> None:
    if isinstance(request, int | float):
        request = as_text(request)
    if not isinstance(request, dict) or role_of(request):
        is_batch = isinstance(request, list) and len(request) == 1 and are_messages(request[0])
        read_messages(transcript, request[0] if is_batch else request)
        return
    request = _arguments(request)
    system = get(request, "system", "instructions", "system_instruction")
    system = parsed(system or get(get(request, "config"), "system_instruction"))
    if system:
        read_messages(transcript, {"role": "system", "content": get(system, "parts") or system})
    _read_history(transcript, parsed(get(request, "chat_history", "history")))
    asked = _messages(request) or parsed(get(request, *QUESTIONS, "prompts"))
    if not asked and len(request) == 1 and retrieved_in(request) is None:
        asked = get_text(request, *map(str, request))  # a sole argument, whatever its name
    if isinstance(asked, dict) and not role_of(asked):
        _read_request(transcript, asked)
    elif isinstance(asked, str | list | dict):
        read_messages(transcript, asked)
    if (found := retrieved_in(request)) is not None:
        transcript.last.retrieved(found)
    if get(request, "previous_response_id"):
        transcript.notices.append(notices.EARLIER_TURNS_ELSEWHERE)


def _arguments(request: dict[str, Any]) -> dict[str, Any]:
    """Those of a traced function, which may be logged as `args` and `kwargs`."""
    if request.keys() != {"args", "kwargs"}:
        return request
    first = next(iter(listed(request["args"])), None)
    named = request["kwargs"] if isinstance(request["kwargs"], dict) else {}
    return first if isinstance(first, dict) else named | ({"input": first} if first else {})


def _read_history(transcript: Transcript, history: Any) -> None:
    """Messages, or pairs of a question and its answer."""
    for turn in history if isinstance(history, list) else ():
        is_pair = isinstance(turn, list) and len(turn) == 2 and not role_of(turn)
        read_messages(transcript, [["user", turn[0]], ["ai", turn[1]]] if is_pair else [turn])


def _read_reply(transcript: Transcript, reply: Any) -> None:
    reply = unwrapped(reply)
    if isinstance(reply, list) and len(reply) == 1 and isinstance(reply[0], str):
        reply = reply[0]
    if not isinstance(reply, dict) or role_of(reply):
        is_data = (
            isinstance(reply, list)
            and not are_messages(reply)
            and not get(next(iter(reply), None), "type")
        )
        reply = as_text(reply) if reply and (is_data or isinstance(reply, int | float)) else reply
        read_messages(transcript, [reply] if reply == "" else reply, "assistant")
        return
    if choices := listed(parsed(get(reply, "choices", "candidates", "generations"))):
        _read_choices(transcript, listed(choices[0]) if isinstance(choices[0], list) else choices)
        read_search_results(transcript.last, reply)
        return
    read_messages(transcript, _messages(reply))
    answer = get(reply, *ANSWERS, "message", "content")
    answer = "" if answer is None and any(reply.get(name) == "" for name in ANSWERS) else answer
    if answer is not None and (transcript.last.answer is None or not _messages(reply)):
        _read_answer(transcript, answer)
    _read_evidence(transcript, reply)


def _read_answer(transcript: Transcript, answer: Any) -> None:
    """An object with nothing of a reply in it is itself the answer, as JSON."""
    _read_reply(transcript, answer)
    if transcript.last.answer is None and isinstance(answer, dict):
        is_other = is_reply(answer) or _messages(answer)
        transcript.last.answer = None if is_other else as_text(answer)


def _read_choices(transcript: Transcript, choices: list[Any]) -> None:
    if not choices:
        return
    transcript.notices += [notices.OTHER_CHOICES] * len(choices[1:])
    choice = unwrapped(choices[0])
    message = unwrapped(get(choice, "message", "content"))
    if not isinstance(message, dict):
        message = {"content": message or get(choice, "text")}
        if get(choice, "delta"):
            raise RecordError("the reply is one chunk of a stream; log the joined reply instead")
    grounding = {"grounding_metadata": get(choice, "grounding_metadata")}
    read_messages(transcript, {**message, **grounding, "role": "assistant"})


def _read_evidence(transcript: Transcript, reply: dict[str, Any]) -> None:
    if (found := retrieved_in(reply)) is not None:
        known = transcript.last.passages
        transcript.last.retrieved([it for it in found if it not in known])
    if found:
        return
    # LlamaIndex's agents and chat engines, and LangChain's AgentExecutor.
    calls = listed(get(reply, "tool_calls", "sources", "intermediate_steps"))
    for call in calls:
        output = call[-1] if isinstance(call, list) and call else get(call, "tool_output") or call
        if get(output, "tool_name") and not get(output, "blocks", "content"):
            transcript.notices.append(notices.NO_TOOL_RESULT)
        elif get(output, "tool_name"):
            transcript.last.retrieved(returned(transcript, {**output, "role": "tool"}))
        else:
            transcript.last.retrieved(returned(transcript, output))
