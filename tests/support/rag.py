"""Encoders and a corpus that need no model: a text is its words, and a picture its colour."""

import json
import re
import zlib
from pathlib import Path

import numpy as np

from tests.support.scripted import COLOURS, square, write_records

JOINT = "python:tests.support.rag:joint"
PASSAGES = {
    "bridge": "The Elm bridge opened in 1932. It is made of steel.",
    "tower": "The clock tower is ninety metres tall.",
    "paint": "Red paint fades in the sun.",
    "ferry": "The ferry leaves every hour from the north quay.",
}
encoded = []
"""Each text that an encoder here was given in this process."""


def vector(text):
    row = np.zeros(256, np.float32)
    for word in re.findall(r"\w+", text.lower()):
        row[zlib.crc32(word.encode()) % len(row)] += 1
    return row / max(np.linalg.norm(row), 1e-9)


def colour_of(image):
    corner = np.array(image.getpixel((0, 0)))
    return min(COLOURS, key=lambda name: np.abs(corner - COLOURS[name]).sum())


def joint(items, role):
    """A query leans towards what it seeks, by one word that all such documents share."""
    rows = []
    for item in items:
        encoded.append(item["text"])
        sought = "picture" if item["image"] else "text"
        kind = sought if role == "document" else role.removesuffix("-seeking")
        colour = colour_of(item["image"]) if item["image"] else ""
        rows.append(vector(f"{item['text']} {colour}") + vector(kind))
    return rows


class Words:
    """Stands in for both the sentence encoder and the CLIP model."""

    salt = ""

    def __init__(self, name, *_, **__):
        self.name = name

    def signature(self):
        return {"name": self.name, "revision": self.salt}

    def embed(self, texts):
        encoded.extend(texts)
        return np.array([vector(re.sub(r"\w+", rf"\g<0>{self.salt}", text)) for text in texts])

    embed_texts = embed

    def embed_pictures(self, pictures):
        return np.array([vector(colour_of(picture.open())) for picture in pictures])

    def close(self):
        pass


def write_corpus(extra=(), path="corpus.jsonl"):
    """Four passages, and a square of each colour."""
    passages = [{"id": name, "text": text} for name, text in PASSAGES.items()]
    pictures = [{"id": colour, "image": square(colour)} for colour in COLOURS]
    return write_records([*passages, *pictures, *extra], path)


def read(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def ids(record, field="evidence"):
    return [item["id"] for item in record[field]]


def cite_all(images, prompt):
    """A model that repeats each passage's first sentence, citing it."""
    if "search engine" in prompt:
        return re.search(r"<question>(.*)</question>", prompt)[1]
    found = re.findall(r"Document \[(\d+)\]:\s*<source>([^.<]*)", prompt)
    return " ".join(f"{sentence} [{number}]." for number, sentence in found) or "It is red [1]."


CITE_ALL = "python:tests.support.rag:cite_all"
