"""What the readers say about the parts of an input that they leave out. Each is counted."""

from collections import Counter

from groundsight.core.errors import shorten

COUNT = "{count}"
_MOST_SHOWN = 30

EARLIER_TURNS = (
    "Earlier assistant turns that were not judged: {count}. Only the last turn of a conversation "
    "is judged; pass --turns all to judge every turn."
)
REPEATED_TURNS = (
    "Turns that a later row repeats as its history, and that were judged once: {count}."
)
UNANSWERED_CLOSE = (
    "Conversations that end on a message with no reply: {count}. The turn before it was judged."
)
EARLIER_TURNS_ELSEWHERE = (
    "Requests that continue a `previous_response_id`: {count}. The evidence of their earlier turns "
    "is not in the row, so log the whole input if answers rest on it."
)
SAID_ON_THE_WAY = (
    "Assistant messages that only lead up to a tool's call or the reply, "
    "and were not judged: {count}."
)
OTHER_CHOICES = "Replies after the first choice of a call, which were not judged: {count}."
NO_SEARCH_RESULTS = (
    "File searches that were logged without their results: {count}. Make the request with "
    'include=["file_search_call.results"] to get the passages.'
)
NO_TOOL_RESULT = (
    "Tool calls that were logged without their results: {count}. Save each call's `tool_output`, "
    "or pass the agent's own result object in Python."
)
SYSTEM_PROMPT = (
    "System prompts in which no passages were found, and which are not evidence: {count}. If they "
    "hold the facts, name them, as in --map evidence=messages.0.content."
)
NO_CONTENT = (
    "Items of evidence with no text or picture: {count}. No claim can rest on them; give each a "
    "`text` or an `image`."
)
FILE_NAME = (
    "Items of evidence that are only a file's name, and were read as that text: {count}. Give "
    'a file as {"file": "report.docx"}, or one page of it as {"file": "deck.pptx", "page": 3}.'
)
NO_FIXED_PAGES = (
    "Items of evidence with a `page` in a file that has no fixed pages, and was read whole: "
    "{count}. To judge against one page of a Word or HTML file, save it as a PDF."
)
UNREAD_FILE = "Ranked items whose `file` could not be read, and which keep only their id: {count}."
UNREAD_PICTURE = (
    "Pictures in documents that were not read, being missing or in a format such as SVG or EMF: "
    "{count}."
)
WEB_PICTURE = (
    "Pictures in documents that are on the web, and were not fetched: {count}. Save each page "
    "with its pictures."
)
EMBEDDED_OBJECT = "Files and videos that are embedded in documents, and were not read: {count}."
EQUATION = "Equations in Word files, which were not read: {count}."
HIDDEN_SHEET = "Hidden sheets, which were not read: {count}. Name one with `sheet` to read it."
UNCOMPUTED = (
    "Formulas with no stored value, which were read as blank: {count}. Open the workbook in a "
    "spreadsheet and save it."
)
JOINED_CONTEXTS = (
    "Cells of contexts in which a `|` may or may not part two passages: {count}. One in a table, "
    "or with a space on both sides, was read as text. Save as JSON, where DeepEval keeps the list."
)
TRACES_WITHOUT_ANSWER = (
    "Traces with no answer, which were left out: {count}. If they should have one, turn on "
    "the tracer's capture of message content."
)
OTHER_MODEL_CALLS = (
    "Model calls that did not write their trace's answer, and were not judged: {count}."
)
TRACE_WITHOUT_EVIDENCE = (
    "Traces with no retrieved passage, tool result or picture: {count}. Export each trace with all "
    "of its spans, or name the span that retrieves: --map evidence=spans.NAME.output."
)
TRACE_WITHOUT_QUESTION = (
    "Traces with no question: {count}. Some tracers drop a message that has a picture, and the "
    "answer is then judged without it. If a span has it, pass --map question=spans.NAME.input."
)
NO_ANSWER_IN_LOG = (
    "Logged replies in which no answer was found: {count}. The model may have stopped at a tool's "
    "call; otherwise name the answer with --map answer=PATH."
)


def counted(notices: Counter[str]) -> list[str]:
    return [text.replace(COUNT, f"{count:,}") for text, count in notices.most_common(_MOST_SHOWN)]


def unread_part(kind: str) -> str:
    return (
        f"Parts of messages that could not be read ({shorten(kind, 40)}): {COUNT}. Text, pictures, "
        "PDFs and tool results are read if the log holds them; add any other content as `evidence`."
    )


def unused_column(column: str, field: str) -> str:
    name = shorten(column, 60)
    flag = f"{field}={name}" if " " not in name else f'{field}="{name}"'
    return (
        f"Records in which `{name}` looks like evidence but was not used: {COUNT}. To judge "
        f"against it, pass --map {flag}."
    )


UNITS_ROW = f"Rows under the header that were read as its units or types, not as records: {COUNT}."


def footer(words: str) -> str:
    return f"Rows under the table that were read as a footer, not as records: {COUNT} ({words!r})."


def unmatched_path(path: str) -> str:
    return f"Records in which the --map path `{shorten(path, 60)}` found nothing: {COUNT}."
