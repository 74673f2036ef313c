"""Fits the heads for relevance: a claim beside its own question, against one beside another's."""

import random
from dataclasses import replace

import numpy as np
import sets
import training

from groundsight.core.check import Check, Kind
from groundsight.judges.local.findings import RELEVANCE
from groundsight.judges.local.fitted import Head
from groundsight.judges.local.relevance import PICTURED_RELEVANCE, relevance_odds, weigh_relevance
from groundsight.text import split_claims

_SOURCES = {
    RELEVANCE: ("expertqa", training.Shape(("similarity", "shared"))),
    PICTURED_RELEVANCE: ("llava-bench", training.Shape(("similarity", "shared", "shown"))),
}
_WEIGHT = 1000


def paired(data, name):
    """Each claim of real answers with its own question, and with one on something else."""
    own = []
    for record in sets.read_lines(data / "answers" / f"{name}.jsonl"):
        images, question = record.get("images", []), record["question"]
        pictures = tuple(sets.picture(data / "answers" / path) for path in images)
        group = images[0] if images else question
        own += [
            sets.Row(claim.statement, (claim.statement,), pictures, True, group, question=question)
            for claim in split_claims(record["answer"], question)
            if not claim.unchecked
        ]
    rng, foreign = random.Random(0), []
    for row in own:
        other = rng.choice([each for each in own if each.group != row.group])
        foreign.append(replace(row, answer=other.answer, claims=other.claims, label=False))
    return own + foreign


def measure(models, data, photograph_heads):
    """The heads to ship, and each one's rows with their held-out log-odds."""
    heads, rows, odds = {}, {}, {}
    for domain, (name, shape) in _SOURCES.items():
        rows[domain] = sorted(paired(data, name), key=lambda row: (row.fold, row.group))
        learned = []
        for fold, unseen in enumerate(photograph_heads):
            members = [row for row in rows[domain] if row.fold == fold]
            checks = [Check(r.answer, r.evidence, r.question, Kind.RELEVANCE) for r in members]
            asking = unseen | dict.fromkeys(_SOURCES, Head(0, {}))
            found = weigh_relevance(checks, models.embedder, models.vision, asking)
            weight = 2 * _WEIGHT / len(rows[domain])
            learned += [
                training.Example(finding.features, finding.state, row.label, fold, weight)
                for row, finding in zip(members, found, strict=True)
            ]
        heads[domain], by_fold = training.fit_all(learned, shape)
        odds[domain] = np.array(
            [
                relevance_odds(each.features, heads | {domain: by_fold[each.fold]})
                for each in learned
            ]
        )
    return heads, rows, odds


def report(rows, odds):
    lines = [
        [
            *(domain, len(each), sets.auc_with_interval(each, odds[domain])),
            sets.balanced_accuracy(each, odds[domain]),
        ]
        for domain, each in rows.items()
    ]
    sets.table(["", "Rows", "AUC", "Balanced accuracy"], lines)
