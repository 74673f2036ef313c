"""Overlap in words between the answer and a reference. None of these needs a judge."""

import re
import string
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from groundsight.core.errors import RecordError
from groundsight.core.limits import MAX_ROUGE_WORD_PAIRS
from groundsight.core.patterns import lazy_regex
from groundsight.core.score import Score
from groundsight.metrics.base import Aggregate, metric
from groundsight.metrics.case import Case
from groundsight.metrics.combining import f1
from groundsight.metrics.correctness import NO_REFERENCES

_TRAITS: dict[str, Any] = {"fields": ("answer", "references"), "by_default": False}
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_IDEOGRAPH = "[\u3040-\u30ff\u3400-\u9fff]"
_ROUGE_WORD = lazy_regex(rf"{_IDEOGRAPH}|(?:(?!{_IDEOGRAPH})[^\W_])+")
_ORDERS = 4


@metric(**_TRAITS, source="SQuAD")
def exact_match(case: Case) -> Score:
    """1 if the answer equals a reference, apart from case, punctuation and articles."""
    words = squad_words(case.prose)
    return _best(case, lambda reference: words == squad_words(reference))


@metric(**_TRAITS, source="SQuAD")
def token_f1(case: Case) -> Score:
    """The F1 of the words that the answer shares with the best reference, apart from case,
    punctuation and articles."""
    said = Counter(squad_words(case.prose))

    def overlap(reference: str) -> float:
        wanted = Counter(squad_words(reference))
        return 2 * (said & wanted).total() / (said + wanted).total() if said or wanted else 1

    return _best(case, overlap)


@metric(**_TRAITS, source="rouge-score")
def rouge(case: Case, kind: str = "rougeL") -> Score:
    """ROUGE-L: the F1 of the longest common subsequence of words with the best reference, without
    stemming. Words in every script count."""
    if kind == "rougeL":
        return _best(case, lambda reference: _rouge_l(reference, case.prose))
    return _best(case, lambda reference: _rouge(kind).score(reference, case.prose)[kind].fmeasure)


rouge_1 = rouge.variant("rouge_1", "`rouge` over single words.", kind="rouge1")
rouge_2 = rouge.variant("rouge_2", "`rouge` over pairs of words.", kind="rouge2")


@metric(**_TRAITS, source="sacreBLEU")
def bleu(case: Case) -> Score:
    """Sentence BLEU against all of `references`, from 0 to 1."""
    if not case.references:
        return Score.unscored(NO_REFERENCES)
    return Score(min(_sentence_bleu(case).score / 100, 1.0))


def _pooled_bleu(rows: Sequence[list[int]]) -> float:
    from sacrebleu.metrics import BLEU

    said, wanted, *grams = map(sum, zip(*rows, strict=True))
    pooled = BLEU.compute_bleu(grams[:_ORDERS], grams[_ORDERS:], said, wanted, smooth_method="exp")
    return min(float(pooled.score) / 100, 1.0)


@metric(**_TRAITS, source="sacreBLEU", aggregate=Aggregate(_pooled_bleu))
def corpus_bleu(case: Case) -> list[int] | Score:
    """BLEU with the counts of all answers pooled, as translation papers report it, from 0 to 1."""
    if not case.references:
        return Score.unscored(NO_REFERENCES)
    counted = _sentence_bleu(case)
    return [counted.sys_len, counted.ref_len, *counted.counts, *counted.totals]


def _best(case: Case, similarity: Callable[[str], float]) -> Score:
    if not case.references:
        return Score.unscored(NO_REFERENCES)
    return Score(float(max(map(similarity, case.references))))


def squad_words(text: str) -> list[str]:
    return re.sub(r"\b(?:a|an|the)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()


@cache
def _rouge(kind: str) -> Any:
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer([kind], tokenizer=SimpleNamespace(tokenize=_rouge_words))


def _rouge_words(text: str) -> list[str]:
    """rouge-score's own tokenizer keeps only ASCII, and so gives 0 to two equal Russian texts."""
    return _ROUGE_WORD.findall(text.lower())


def _rouge_l(reference: str, answer: str) -> float:
    """rouge-score's value, without its table of every pair of words."""
    from rapidfuzz.distance import LCSseq

    wanted, said = _rouge_words(reference), _rouge_words(answer)
    if len(wanted) * len(said) > MAX_ROUGE_WORD_PAIRS:
        raise RecordError(
            f"{len(said):,} words against {len(wanted):,} is over ROUGE-L's limit of "
            f"{MAX_ROUGE_WORD_PAIRS:,} pairs of words: use rouge_1 or rouge_2"
        )
    shared = LCSseq.similarity(wanted, said)
    return f1(shared / len(said), shared / len(wanted)) if shared else 0


def _sentence_bleu(case: Case) -> Any:
    is_unspaced = any(re.search(_IDEOGRAPH, reference) for reference in case.references)
    return _bleu("zh" if is_unspaced else "13a").sentence_score(case.prose, case.references)


@cache
def _bleu(tokenizer: str) -> Any:
    from sacrebleu.metrics import BLEU

    return BLEU(tokenize=tokenizer, effective_order=True)
