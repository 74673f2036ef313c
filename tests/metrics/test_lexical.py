import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

from groundsight import evaluate
from tests.support.scripted import COLOUR_JUDGE

PAIRS = [
    ("The cat sat on the mat, didn't it?", ["A cat sat on a mat.", "The cat was on the mat."]),
    ("Revenue rose by 4.5% in 2019 to $3m", ["In 2019 revenue rose by 4.5%.", "It rose."]),
    ("the Eiffel Tower!", ["Eiffel tower", "Paris"]),
    ("Nothing alike", ["one two three", "four"]),
]


def scored(names, pairs=PAIRS):
    records = [{"answer": answer, "references": references} for answer, references in pairs]
    return evaluate(records, names, COLOUR_JUDGE)


def column(name, pairs=PAIRS):
    return [result["scores"][name] for result in scored([name], pairs).results]


def test_exact_match_and_token_f1_follow_squad():
    assert column("exact_match") == [0, 0, 1, 0]
    assert column("token_f1") == pytest.approx([2 * 4 / (6 + 4), 2 * 6 / (8 + 6), 1, 0])


@pytest.mark.parametrize(
    ("name", "kind"), [("rouge", "rougeL"), ("rouge_1", "rouge1"), ("rouge_2", "rouge2")]
)
def test_rouge_equals_its_library_on_english(name, kind):
    scorer = RougeScorer([kind])
    assert column(name) == [scorer.score_multi(refs, text)[kind].fmeasure for text, refs in PAIRS]


def test_bleu_equals_sacrebleu():
    expected = [sacrebleu.sentence_bleu(text, refs).score / 100 for text, refs in PAIRS]
    assert column("bleu") == pytest.approx(expected)
    answers, references = zip(*PAIRS, strict=True)
    pooled = sacrebleu.corpus_bleu(answers, list(zip(*references, strict=True))).score / 100
    assert scored(["corpus_bleu"]).metrics["corpus_bleu"]["mean"] == pytest.approx(pooled)


@pytest.mark.parametrize("name", ["exact_match", "token_f1", "rouge", "bleu"])
def test_markers_thinking_and_script_do_not_cost_a_perfect_answer(name):
    pairs = [
        ("<think>Hmm.</think> Cats purr [1].", ["Cats purr."]),
        ("Кошка спит на ковре", ["Кошка спит на ковре"]),
        ("杯子是红色的。", ["杯子是红色的。"]),
    ]
    assert column(name, pairs) == pytest.approx([1, 1, 1])
