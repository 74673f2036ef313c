import re

import pytest

from groundsight.rag.building.trimming import trimmed
from tests.support import rag
from tests.support.scripted import square, write_records
from tests.support.servers import ModelServer

FILLER = "Gulls nest here. Seals rest there. Crabs hide below. Terns dive daily."
GOOD = "The clock tower is tall. Puffins arrive in spring. A blue square. Cats bark."


def script(asked):
    """It knows one answer blind, and takes each sentence of an answer for a fact."""
    if answer := re.search(r"<answer>(.*)</answer>", asked.text):
        facts = [{"fact": fact} for fact in re.findall(r"\w[^.]*\.", answer[1])]
        return "I would rather not." if "Scrambled" in answer[1] else {"facts": facts}
    if "Write a question" in asked.text:
        source = re.search(r"<source>([^.]*\.)", asked.text)
        return {
            "question": "What is known?" if source else "",
            "answer": source[1] if source else "",
        }
    return "Cats bark." if "everyone" in asked.text else "I don't know."


@pytest.fixture
def build(cli, word_judge):
    rag.write_corpus([{"id": "long", "text": f"{FILLER} Puffins arrive in spring. {FILLER}"}])
    assert cli("rag", "index", "corpus.jsonl", "--index", "index").status == 0

    def run(*arguments):
        with ModelServer(script) as server:
            model = ("--model", "http:m", "--base-url", server.url, "--judge", word_judge)
            done = cli("rag", "build", *arguments, "--index", "index", "--out", "set.jsonl", *model)
        done.asked, done.records = server.requests, rag.read("set.jsonl")
        return done

    return run


def test_the_papers_steps(build, cli):
    records = [
        {"id": "good", "question": "What is here?", "image": square("red"), "answer": GOOD},
        {"id": "blind", "question": "What does everyone know?", "references": [GOOD]},
        {"id": "short", "question": "Why?", "references": ["The clock tower is tall."]},
        {"id": "baseless", "question": "How?", "references": ["Pigs fly. Cats bark. Fish walk."]},
        {"id": "scrambled", "question": "Who?", "references": ["Scrambled."]},
        {"id": "unanswered", "question": "When?"},
    ]
    done = build(write_records(records))
    assert done.status == 3 and "Errors in 2 of 6" in done.out and "model-labelled" in done.out
    for reason in ("can be answered blind", "too few facts", "too few supported facts"):
        assert f"{reason}: 1" in done.out
    assert not any(asked.images for asked in done.asked)
    [record] = done.records
    assert record["relevant"] == rag.ids(record, "gold") == ["tower", "long", "blue"]
    assert (len(record["facts"]), record["unsupported_facts"]) == (3, ["Cats bark."])
    assert record["tags"] == {"labels": "model-labelled"}
    assert record["references"] == [GOOD] and "answer" not in record
    passage = record["gold"][1]["text"]
    assert "Puffins" in passage and passage.count(".") == 3
    gold = ("--model", rag.CITE_ALL, "--documents", "gold", "--out", "elsewhere/answers.jsonl")
    assert cli("rag", "answer", "set.jsonl", *gold).status == 0
    assert rag.read("elsewhere/answers.jsonl")[0]["evidence"][1]["text"] == passage


def test_the_sample_is_balanced_by_domain(build):
    domains = ["common"] * 12 + ["rare"] * 2 + ["usual"] * 5
    records = [{"question": "Why?", "answer": GOOD, "tags": {"domain": it}} for it in domains]
    done = build(write_records(records), "--size", 8, "--blind-models", "none")
    drawn = [record["tags"]["domain"] for record in done.records]
    assert drawn == ["common"] * 3 + ["rare"] * 2 + ["usual"] * 3
    assert len(done.asked) == 1


def test_questions_are_written_from_the_corpus_alone(build):
    done = build("--size", 4)
    assert done.status == 0 and len(done.records) == 4
    for record in done.records:
        assert record["written_from"] in record["relevant"]
        assert record["facts"] == record["references"]
        assert record["tags"]["labels"] == "model-labelled"


def test_each_fact_keeps_its_own_window():
    text = "Ants dig. Bees hum. Cats nap. Dogs run. Eels swim. Fish dart. Goats leap."
    assert trimmed(text, ["Ants dig", "Goats leap"]) == (
        "Ants dig. Bees hum. Cats nap.\n…\nEels swim. Fish dart. Goats leap."
    )
