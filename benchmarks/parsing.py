"""Measures how answers are cut into claims.

    python benchmarks/parsing.py DATA [--misses]

DATA holds `answers/expertqa.jsonl` and `answers/mmdocrag.jsonl`.
"""

import argparse
import json
import re
import time
from collections.abc import Iterator
from pathlib import Path

from groundsight.core.record import Record
from groundsight.text import split_claims

# Written apart from the parser's own patterns, so that it can catch what they miss.
MARKER = re.compile(r"\[\d+(?:\s*[,-]\s*\d+)*\]|!\[|\]\(|\bimage\d+\b", re.I)
BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


def records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8") as lines:
        return [Record.parse(json.loads(line), path.parent) for line in lines]


def letters(sentence: str) -> str:
    """What is compared: the letters and digits, without markers or a list's bullet."""
    return "".join(re.findall(r"[^\W_]", MARKER.sub("", BULLET.sub("", sentence))))


def compare(record: Record) -> Iterator[tuple[str, bool, bool]]:
    """Each of the experts' sentences; whether a claim equals it; and with the same citations."""
    answer = record.answer or ""
    claims: dict[str, list[set[str]]] = {}
    for claim in split_claims(answer, record.question, record.evidence):
        cited = {str(record.evidence[position].marker) for position in claim.cited}
        cited |= {marker.strip("[]") for marker in claim.dangling}
        claims.setdefault(letters(answer[claim.start : claim.end]), []).append(cited)
    for sentence in (record.model_extra or {})["expert_sentences"]:
        found = claims.get(letters(sentence["text"]), [])
        yield sentence["text"], bool(found), set(sentence["citations"]) in found


def report_agreement(name: str, answers: list[Record], show_misses: bool) -> None:
    rows = [row for record in answers for row in compare(record)]
    bounds, both = (sum(row[column] for row in rows) / len(rows) for column in (1, 2))
    print(f"{name}: {len(rows)} sentences, same bounds {bounds:.1%}, and citations {both:.1%}")
    for text, found, agrees in rows:
        if show_misses and not agrees:
            print(f"  {'citations' if found else 'bounds'}: {text!r}")


def report_leftovers(answers: list[Record]) -> None:
    claims = [claim for record in answers for claim in split_claims(record.answer or "")]
    left = [claim for claim in claims if MARKER.search(f"{claim.text} {claim.statement}")]
    print(f"MMDocRAG: {len(claims)} claims, {len(left)} with a marker left in them")
    for claim in left:
        print(f"  {claim.statement!r}")


def report_speed(name: str, answers: list[Record]) -> None:
    started = time.process_time()
    for record in answers:
        split_claims(record.answer or "", record.question, record.evidence)
    print(f"{name}: {(time.process_time() - started) / len(answers) * 1e6:.0f} µs of CPU an answer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the development half's misses")
    arguments = parser.parse_args()
    expertqa = records(arguments.data / "answers/expertqa.jsonl")
    report_agreement("ExpertQA, development half", expertqa[0::2], arguments.misses)
    report_agreement("ExpertQA, held-out half", expertqa[1::2], show_misses=False)
    report_leftovers(records(arguments.data / "answers/mmdocrag.jsonl"))
    plain = Record(question="What is on the table?", answer="A red mug stands on the table.")
    report_speed("One plain sentence", [plain] * 20_000)
    report_speed("ExpertQA", expertqa)


if __name__ == "__main__":
    main()
