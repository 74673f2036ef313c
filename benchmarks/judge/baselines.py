"""What the judge is compared with: the plain judge, similarity, and wording alone."""

import re

import numpy as np
from sets import FOLDS
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from groundsight.models.local.entailment import EntailmentModel
from groundsight.models.local.questions import Question

PLAIN_TEXT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_WINDOW, _STRIDE = 220, 40


def plain(models, rows):
    """The odds of "Yes" for a picture; for passages, entailment by the 220 likeliest words."""
    if rows[0].evidence[0].picture:
        asked = [[Question(row.evidence[0].picture, c) for c in row.claims] for row in rows]
        replies = models.vision.ask(question for each in asked for question in each)
        return [min(replies[question].yes for question in each) for each in asked]
    pairs = [(_window(row), row.answer) for row in rows]
    inferences = EntailmentModel(PLAIN_TEXT_MODEL, None, models.cache).infer(pairs)
    return [inferences[pair].entailment for pair in pairs]


def similarity(models, rows):
    """SigLIP's cosine for a picture; for passages, the share of the answer's words in them."""
    if rows[0].evidence[0].picture:
        pictures = models.encoder.embed_pictures([row.evidence[0].picture for row in rows])
        return (pictures * models.encoder.embed_texts([row.answer for row in rows])).sum(1)
    return [
        len(_words(row.answer) & _words(_window(row))) / len(_words(row.answer)) for row in rows
    ]


def wording_alone(rows):
    """A classifier that sees the answer and no evidence, fitted on the set's other folds."""
    odds = np.zeros(len(rows))
    for fold in range(FOLDS):
        seen = [row for row in rows if row.fold != fold]
        unseen = [n for n, row in enumerate(rows) if row.fold == fold]
        model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(class_weight="balanced")
        ).fit([row.answer for row in seen], [row.label for row in seen])
        if unseen:
            odds[unseen] = model.decision_function([rows[n].answer for n in unseen])
    return odds


def _window(row):
    tokens = " ".join(piece.text for piece in row.evidence).split()
    last = max(len(tokens) - _WINDOW, 0)
    windows = (" ".join(tokens[n : n + _WINDOW]) for n in [*range(0, last, _STRIDE), last])
    return max(windows, key=lambda window: len(_words(row.answer) & _words(window)))


def _words(text):
    return set(re.findall(r"\w+", text.lower()))
