"""A tiny RAG system that stands in for yours. It retrieves by shared words, and quotes a sentence.

CORPUS may name another JSON Lines file of documents, each with `id`, `text` and perhaps `image`.
"""

import json
import os
import re
from pathlib import Path

CORPUS = Path(os.environ.get("CORPUS", Path(__file__).with_name("corpus.jsonl")))
DOCUMENTS = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]


def words(text):
    return set(re.findall(r"\w{4,}", text.lower()))


def answer(record):
    asked = words(record["question"])
    best = max(DOCUMENTS, key=lambda document: len(asked & words(document["text"])))
    sentences = re.split(r"(?<=\.)\s+(?=[A-Z])", " ".join(best["text"].split()))
    quoted = max(sentences, key=lambda sentence: len(asked & words(sentence)))
    found = {"id": best["id"], "text": best["text"]}
    if "image" in best:
        found["image"] = CORPUS.parent / best["image"]
    return {"answer": quoted, "evidence": [found]}
