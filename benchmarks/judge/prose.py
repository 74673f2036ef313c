"""Fits the heads of the verifier for passages, on the development part of RAGTruth.

python benchmarks/judge/prose.py DATA CACHE
"""

import json
import random
import zlib
from dataclasses import asdict, dataclass, replace

import numpy as np
import records as labelled
import sets
from scipy.linalg import solve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from groundsight.core.check import Check, Piece
from groundsight.judges.local.prose.heads import ProseHeads, pooled_risks, smoothed, weighed
from groundsight.judges.local.prose.verifier import ProseVerifier, prepare, second_look_features
from groundsight.judges.local.recipes import recipe_for
from groundsight.models.local.arrays import to_text
from groundsight.text import split_claims

_PARTS = ((slice(0, 144), 0.03), (slice(144, 912), 0.5), (slice(912, 1680), 0.5))
"""The attention shares and the two layers of a state, each with its ridge penalty."""
_DOUBTFUL, _FLAGGED = 0.25, 0.07
"""The share of all claims that get a second look, and of right answers' claims that are flagged."""
_SECOND_LOOKS = 200
"""Of wrong claims, and of right ones."""


@dataclass(eq=False)
class Example:
    record: dict
    states: np.ndarray
    """One for each word."""
    summary: np.ndarray
    matched: list[dict[str, float]]
    wrong: np.ndarray
    """Whether each word lies in a labelled span."""
    lengths: np.ndarray
    pair: tuple[str, str]

    @property
    def fold(self):
        return zlib.crc32(labelled.group_of(self.record).encode()) % sets.FOLDS


def examples_of(record, reader):
    pieces = tuple(Piece(item["id"], item["text"]) for item in record["evidence"])
    claims = [it for it in split_claims(record["answer"], record["question"]) if not it.unchecked]
    prepared = [
        prepare(Check(it.statement, pieces, record["question"], lead_in=it.lead_in))
        for it in claims
    ]
    scores = reader.read((each.asked for each in prepared), None)
    for claim, each in zip(claims, prepared, strict=True):
        places = [claim.locate(word.start, word.end) for word in each.words]
        wrong = [any(a < d and c < b for a, b in it for c, d in record["spans"]) for it in places]
        read, lengths = scores[each.asked], [len(word.text) + 1 for word in each.words]
        yield Example(
            *(record, each.pooled(read).astype(np.float16), read.summary, each.matched()),
            *(np.array(wrong), np.array(lengths), each.pair),
        )


def ridge(states, part, penalty, wrong, weights, folds):
    """A probe on whole states with its bias, and each row's score from the other folds."""
    rows = states[:, part].astype(np.float32)
    mean, scale = rows.mean(0), rows.std(0) + 1e-3
    root = np.sqrt(weights, dtype=np.float32)
    rows -= mean
    rows *= root[:, None] / scale
    target = ((wrong - np.average(wrong, weights=weights)) * root).astype(np.float32)
    members = [folds == fold for fold in range(sets.FOLDS)]
    sums = [((some := rows[m]).T @ some, some.T @ target[m]) for m in members]
    gram, moments = (sum(each) for each in zip(*sums, strict=True))
    gram += penalty * weights.sum() * np.eye(len(gram), dtype=np.float32)
    scores = np.zeros(len(rows))
    for m, (own_gram, own_moments) in zip(members, sums, strict=True):
        scores[m] = rows[m] @ solve(gram - own_gram, moments - own_moments) / root[m]
    probe = np.zeros(states.shape[1])
    probe[part] = solve(gram, moments) / scale
    return probe, -probe[part] @ mean, scores


def logistic(rows, wrong, weights=None, pull=1.0):
    """The bias, and the weights on the rows as they are."""
    mean, scale = rows.mean(0), rows.std(0) + 1e-6
    model = LogisticRegression(C=pull, max_iter=300).fit((rows - mean) / scale, wrong, weights)
    return float(model.intercept_[0] - model.coef_[0] / scale @ mean), model.coef_[0] / scale


def named(features, wrong, weights=None):
    bias, slopes = logistic(np.array([[*each.values()] for each in features]), wrong, weights)
    return {"bias": bias} | dict(zip(features[0], slopes.tolist(), strict=True))


def fit_words(examples):
    """The probes, the weights of matching, and each claim's words' risks from unseen probes."""
    sizes = [len(each.wrong) for each in examples]
    cuts, folds = np.cumsum(sizes)[:-1], np.array([each.fold for each in examples])
    wrong = np.concatenate([each.wrong for each in examples])
    # A long wrong span is one mistake, and must not drown the short ones.
    damped = np.repeat([(6 / max(6, each.wrong.sum())) ** 0.5 for each in examples], sizes)
    by_word = (wrong, np.where(wrong, 4 * damped, 1), np.repeat(folds, sizes))
    claim_wrong = np.array([each.wrong.any() for each in examples])
    by_claim = (claim_wrong, np.where(claim_wrong, 3.0, 1), folds)
    states = np.concatenate([each.states for each in examples])
    means = np.array([each.states.mean(0, dtype=np.float32) for each in examples])
    own = [ridge(states, part, penalty, *by_word) for part, penalty in _PARTS]
    whole = [ridge(means, part, 4 * penalty, *by_claim) for part, penalty in _PARTS]
    whole.append(ridge(np.array([it.summary for it in examples]), _PARTS[2][0], 1, *by_claim))
    columns = [scores for *_, scores in own]
    columns += [np.concatenate([*map(smoothed, np.split(scores, cuts))]) for scores in columns]
    columns += [np.repeat(scores, sizes) for *_, scores in whole]
    matched = np.array([[*word.values()] for each in examples for word in each.matched])
    rows = np.column_stack([*columns, matched])
    bias, slopes = logistic(rows, wrong, np.where(wrong, damped, 1), 0.1)
    fitted = [*own, *own, *whole]
    scaled = [slope * probe for slope, (probe, *_) in zip(slopes, fitted, strict=False)]
    offset = sum(slope * each[1] for slope, each in zip(slopes, fitted, strict=False))
    word = dict(zip(examples[0].matched[0], slopes[len(fitted) :].tolist(), strict=True))
    probes = [to_text(sum(scaled[n : n + 3])) for n in range(0, len(scaled), 3)]
    return probes, {"bias": bias + offset} | word, np.split(rows @ slopes + bias, cuts)


def span_f1(examples, by_word, flagged, margin):
    marked = [
        is_flagged & (it >= it.max() - margin)
        for it, is_flagged in zip(by_word, flagged, strict=True)
    ]
    marked = np.concatenate(marked)
    wrong, lengths = (
        np.concatenate([getattr(it, name) for it in examples]) for name in ("wrong", "lengths")
    )
    return 2 * lengths[marked & wrong].sum() / (lengths[marked].sum() + lengths[wrong].sum())


def edited(models, heads):
    """Second looks at paraphrases and small edits, of which RAGTruth has few."""
    rows = sets.edits("small-edits.txt") + sets.edits("added-details.txt")
    verifier = ProseVerifier(models.word_reader, models.entailment, heads)
    found = verifier.verify([Check(row.answer, row.evidence) for row in rows])
    names = [name for name in heads.second_look if name != "bias"]
    features = [{name: finding.features[name] for name in names} for (finding,) in found]
    return features, [not row.label for row in rows]


def fit(examples, second_looks, models):
    """The heads, and each claim's first-look odds. `second_looks` infers on a sample of claims."""
    probes, word, by_word = fit_words(examples)
    wrong = np.array([each.wrong.any() for each in examples])
    first = named([pooled_risks(each) for each in by_word], wrong)
    risks = np.array([weighed(first, pooled_risks(each)) for each in by_word])
    doubtful = float(np.quantile(risks, 1 - _DOUBTFUL))
    looked = second_looks([n for n, risk in enumerate(risks) if risk > doubtful])
    features = [second_look_features(risks[n], inference) for n, inference in looked.items()]
    labels = wrong[list(looked)]
    # Wrong claims were sampled more often than right ones, which the weights undo.
    share = wrong[risks > doubtful].mean()
    weights = np.where(labels, share / labels.mean(), (1 - share) / (1 - labels.mean()))
    right = np.array([each.record["label"] for each in examples])
    flagged = float(np.quantile(risks[right], 1 - _FLAGGED))
    scores = {it: span_f1(examples, by_word, risks > flagged, it) for it in (0.5, 0.75, 1, 1.5, 2)}
    # The narrowest spans that score nearly as well as any.
    margin = min(it for it, score in scores.items() if score >= max(scores.values()) - 0.015)
    print(f"First look: claim AUC {roc_auc_score(wrong, risks):.3f}, span F1 by margin {scores}")
    second = named(features, labels, weights)
    heads = ProseHeads(probes, word, first, second, doubtful, flagged, margin)
    edits, edit_labels = edited(models, heads)
    second = named([*features, *edits], [*labels, *edit_labels], [*weights, *[1] * len(edits)])
    return replace(heads, second_look=second), flagged - risks


def save(heads, examples, odds, cache):
    """Also leaves the claims' odds where `thresholds.py` looks for answers about passages."""
    sets.write("prose", asdict(heads))
    answers = {}
    for example, each in zip(examples, odds, strict=True):
        record = example.record
        answer = {"label": record["label"], "group": labelled.group_of(record), "odds": []}
        answers.setdefault(record["id"], answer)["odds"].append(float(each))
    (cache / "prose-odds.json").write_text(json.dumps(list(answers.values())))


def main():
    options = sets.arguments(__doc__).parse_args()
    models = sets.Models(recipe_for(None), options.cache)
    records = labelled.load(options.data, "ragtruth", labelled.DEV)
    examples = [each for record in records for each in examples_of(record, models.word_reader)]

    def second_looks(doubtful):
        random.Random(0).shuffle(doubtful)
        sides = ([n for n in doubtful if examples[n].wrong.any() == it] for it in (True, False))
        drawn = [n for side in sides for n in side[:_SECOND_LOOKS]]
        inferences = models.entailment.infer(examples[n].pair for n in drawn)
        return {n: inferences[examples[n].pair] for n in drawn}

    heads, odds = fit(examples, second_looks, models)
    save(heads, examples, odds, options.cache)


if __name__ == "__main__":
    main()
