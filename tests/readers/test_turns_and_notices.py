"""What reaches the judge and the results from a log, and what is said of the rest."""

import json
from pathlib import Path

import pytest

from groundsight import Checker, evaluate
from groundsight.core.errors import InputError
from groundsight.core.record import Record
from groundsight.judges.chat.prompting import verdict_request
from groundsight.metrics.case import Case
from groundsight.settings.scoring import ScoringSettings
from tests.readers.test_logs import ASK, LOGS, PASSAGES, SAY, read, texts
from tests.support.reading import records_of, source_of
from tests.support.scripted import write_records

FERRY = PASSAGES[0]
PROFIT = "Net profit before tax was Rs. 5,690.39 lacs in FY2003 and Rs. 7,183.84 lacs in FY2002."
LACS = "It was Rs. 5,690.39 lacs."
CONVERSATION = [
    {"role": "user", "content": "When does the ferry leave?"},
    {"role": "tool", "content": FERRY},
    {"role": "assistant", "content": f"{FERRY} {PASSAGES[1]}"},
    {"role": "user", "content": "And the price?"},
    {"role": "tool", "content": PASSAGES[1]},
    {"role": "assistant", "content": f"{PASSAGES[1]} {FERRY}"},
]


def results_of(data, **settings):
    """The results of a judge that looks for the claim's very words, and the questions it got."""
    questions = set()

    def verbatim(claim, passages, question):
        questions.add(question)
        return float(any(claim in passage for passage in passages))

    run = evaluate(data, judge=verbatim, cache=False, **settings)
    lines = (run.path / "results.jsonl").read_text().splitlines()
    return list(map(json.loads, lines)), run.summary["notices"], questions


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("anthropic.jsonl", [("A latte.", [], 1)]),
        ("langchain-qa.jsonl", [(LACS, [PROFIT], 0)]),
        ("langfuse.jsonl", [(LACS, [PROFIT], 0)]),
        ("deepeval-conv.jsonl", [(LACS, [PROFIT], 0)]),
        ("otel.jsonl", [(LACS, [], 0)]),
        ("dict-answer.jsonl", [('{"total": 41}', [], 1)]),
        ("oai-multiturn.jsonl", [("A latte. A cat sleeps beside it.", [], 1), ("Blue.", [], 1)]),
        ("oai-tool.jsonl", [(f"{LACS} [2]", ["Other.", PROFIT], 0)]),
        ("oai-system-ctx.jsonl", [(f"{LACS} [1]", [PROFIT], 0)]),
        (
            "anthropic-log.jsonl",
            [
                ("The timetable says that the ferry leaves at nine.", [FERRY], 0),
                ("The tile is red.", [], 1),
            ],
        ),
        ("responses-file-search.jsonl", [(FERRY, [FERRY], 0)]),
        ("perplexity-log.jsonl", [("The ferry leaves at nine[1].", [FERRY], 0)]),
        (
            "tool-result-parts.jsonl",
            [
                (FERRY, ["One result.", '{"departure": "09:00"}'], 0),
                ("The button is red.", ["Screenshot taken.", None], 1),
            ],
        ),
        ("context-column.jsonl", [(f"{FERRY} [Harbour Guide.pdf#page=2]", [FERRY], 0)]),
        ("inspect-log.json", [("The tile is red.", [], 1)]),
        ("promptfoo-results.json", [(FERRY, [FERRY], 0)]),
        (
            "ragas-multi-turn.jsonl",
            [
                (FERRY, ["Departure: 09:00."], 0),
                ("Yes.", ["The ferry is red. Tickets cost 4 euros."], 0),
            ],
        ),
        ("deepeval-latest-run.json", [(FERRY, [FERRY], 0)]),
        (
            "deepeval-pipe.jsonl",
            [
                (
                    "The ferry leaves at nine [1]. A ticket costs 4 euros [2].",
                    [f"Timetable | Harbour Ferries. {FERRY}", PASSAGES[1]],
                    0,
                )
            ],
        ),
    ],
)
def test_logs_as_people_write_them_give_their_answers_passages_and_pictures(name, expected):
    entries = source_of(LOGS / "imitations" / name, turns="all").entries()
    assert [
        (it.answer, [item.text for item in it.evidence], len(list(it.pictures())))
        for it in (entry.record for entry in entries)
    ] == expected


@pytest.mark.parametrize(
    ("name", "cited"),
    [
        ("anthropic.jsonl", [["timetable.pdf"], ["fares.pdf"]]),
        ("openai-responses.jsonl", [["timetable.pdf"], ["fares.pdf"]]),
        ("gemini.jsonl", [["timetable.pdf"], ["fares.pdf"]]),
        ("imitations/anthropic-log.jsonl", [["1"]]),
        ("imitations/responses-file-search.jsonl", [["timetable.pdf"]]),
        ("imitations/perplexity-log.jsonl", [["https://ferries.example/t"]]),
        ("imitations/context-column.jsonl", [["Harbour Guide.pdf#page=2"]]),
    ],
)
def test_citations_reach_their_claims(name, cited):
    (result, *_), *_ = results_of(LOGS / name)
    assert [claim["citations"] for claim in result["claims"]] == cited
    assert result["scores"]["citation_recall"] is not None


def test_every_turn_is_judged_against_the_evidence_so_far():
    other = [{"role": "user", "content": "Hello."}, *CONVERSATION[1:]]
    rows = [{"id": "c", "messages": CONVERSATION, "facts": ["F."]}, {"messages": other}]
    path = write_records(rows)
    results, notices, _ = results_of(path, turns="all", metrics=["faithfulness"])
    assert [it["id"] for it in results] == ["c#1", "c#2", "2#1", "2#2"]
    assert [it["scores"]["faithfulness"] for it in results] == [0.5, 1, 0.5, 1]
    clusters = [it["cluster"] for it in results]
    assert clusters[0] == clusters[1] != clusters[2] == clusters[3]
    assert ["facts" in it for it in records_of(path, turns="all")] == [False, True, False, False]
    assert "--turns all" not in " ".join(notices)


def test_by_default_the_last_turn_is_judged_in_its_context():
    path = write_records([{"messages": CONVERSATION}])
    (result,), notices, (question,) = results_of(path, metrics=["faithfulness"])
    assert result["scores"]["faithfulness"] == 1
    assert question == (
        f"User: When does the ferry leave?\nAssistant: {FERRY} {PASSAGES[1]}\nUser: And the price?"
    )
    assert any("not judged: 1" in it and "--turns all" in it for it in notices)


def test_a_chat_judge_is_sent_the_earlier_turns():
    [record] = records_of([{"messages": CONVERSATION}])
    case = Case(Record.parse(record), ScoringSettings())
    request = verdict_request({1: case.support(0, case.evidence, "")}, "xyxy", again=False)
    assert "<question>User: When does the ferry leave?" in "".join(request.parts)


def test_a_turn_that_later_calls_repeat_is_judged_once():
    calls = [{"messages": CONVERSATION[:3]}, {"messages": CONVERSATION}]
    records, notices = read(*calls, turns="all")
    assert [(it["id"], it["conversation_id"]) for it in records] == [("1", "1"), ("2#2", "1")]
    assert "judged once: 1" in notices


def test_a_table_with_a_message_a_row_is_joined_by_conversation():
    Path("a.csv").write_text(
        "Conversation ID,Role,Content\na,user,Q?\nb,user,R?\nb,assistant,B.\na,assistant,A.\n"
    )
    found = [(it["id"], it["question"], it["answer"]) for it in records_of("a.csv")]
    assert found == [("a", "Q?", "A."), ("b", "R?", "B.")]


def test_the_ids_of_a_trace_reach_the_results():
    runs = map(json.loads, (LOGS / "langsmith-chain.jsonl").read_text().splitlines())
    (root,) = (run for run in runs if not run["parent_run_id"])
    (result,), *_ = results_of(LOGS / "langsmith-chain.jsonl")
    assert (result["trace_id"], result["span_id"]) == (root["trace_id"], root["id"])


def asking(*parts):
    return {"messages": [{"role": "user", "content": ["Q?", *parts]}, SAY]}


@pytest.mark.parametrize(
    ("row", "notice"),
    [
        (asking({"type": "input_audio"}, {"type": "input_audio"}), "read (input_audio): 2"),
        (asking({"type": "input_file", "file_id": "f"}), "read (input_file): 1"),
        ({"input": "Q?", "output": [{"type": "file_search_call"}, SAY]}, "include=["),
        ({"messages": [ASK], "choices": [{"message": SAY}] * 3}, "first choice of a call"),
        ({"messages": [ASK], "response": {"status": "queued"}}, "no answer was found: 1"),
        ({"messages": [{"role": "system", "content": FERRY}, ASK, SAY]}, "messages.0.content"),
        ({"messages": [ASK, SAY | {"tool_calls": [{}]}, SAY]}, "lead up to a tool's call"),
        ({"messages": [ASK, SAY], "retrieved_chunks": [FERRY]}, "evidence=retrieved_chunks"),
        ({"answer": "A.", "context": FERRY}, "--map evidence=context"),
        ({"answer": "A.", "Source Text": FERRY}, '--map evidence="Source Text"'),
        ({"answer": "A.", "debug": {"docs": [FERRY]}}, "--map evidence=debug.docs"),
        ({"answer": "A.", "screenshot_path": "a.png"}, "--map images=screenshot_path"),
        ({"answer": "A.", "evidence": [{"words": FERRY}, {"id": "a"}]}, "no text or picture: 2"),
        ({"answer": "A.", "evidence": ["hr.txt"]}, "only a file's name"),
        ({"input": "Q?", "actual_output": "A.", "context": "a | b|c"}, "Save as JSON"),
    ],
)
def test_what_is_left_out_is_counted_with_its_remedy(row, notice):
    assert notice in read(row)[1]


@pytest.mark.parametrize(
    "row",
    [
        {"question": "Q?", "evidence": [{"id": "a"}], "relevant": ["a"]},
        {"answer": "A.", "evidence": [FERRY], "num_chunks": 3, "document": "a-17", "notes": FERRY},
        {"answer": "A.", "messages": 3, "turns": 2, "choices": ["Red", "Blue"]},
        {"question": "Q?", "answer": "A.", "input": "x", "observations": ["It rained."]},
        {"answer": "A.", "trace_id": "t", "span_id": "s", "attributes": {"tone": "dry"}},
    ],
)
def test_an_ordinary_record_gets_no_layout_and_no_notice(row):
    assert read(row)[1] == ""


def test_a_map_must_match_some_row():
    path = LOGS / "imitations" / "evidence-not-read.jsonl"
    assert texts(records_of(path)[0]) == ["Staff give 30 days of notice."]
    for wrong in ("context.*.page_content", "evidence.*.words", "evidence.3"):
        with pytest.raises(InputError, match="--map"):
            source_of(path, map={"evidence": wrong})
    rows = [{"answer": "A."}] * 60 + [{"answer": "A.", "found": [{"t": "One."}, {"t": "Two."}]}]
    records, notices = read(*rows, map={"evidence": "found[*].t"})
    assert texts(records[-1]) == ["One.", "Two."]
    assert "found nothing: 60" in notices


def test_a_run_that_judged_nothing_says_so_first(cli, word_judge):
    path = write_records([{"answer": FERRY, "context": FERRY}])
    _, notices, _ = results_of(path)
    assert notices[0].startswith("No claim could be judged: 1 of 1 records have no evidence")
    assert "--map evidence=context" in cli("validate", path).out
    mapped = cli("eval", path, "--map", "evidence=context", "--judge", word_judge)
    assert "No claim could be judged" not in mapped.out


def test_a_checker_reads_logs_and_keeps_their_notices(word_judge):
    with Checker(["faithfulness"], word_judge, cache=False) as checker:
        assert checker.check({"messages": CONVERSATION})["scores"]["faithfulness"] == 1
        assert any("--turns all" in notice for notice in checker.notices)
