"""Each case runs twice where it can: through the functions, and through the command."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from groundsight.compat.mmrag_eval import MMRagSample, evaluate, load_from_hf, load_from_json
from groundsight.compat.mmrag_eval.metrics import diversity, grounding_fidelity, retrieval_quality
from tests.support.scripted import COLOUR_JUDGE, COLOURS, by_colour, square

RED, GREEN, BLUE = (f"{colour}.png" for colour in COLOURS)
MEANS = {
    *("grounding_fidelity", "reference_fidelity", "relative_fidelity"),
    *("ndcg_at_k", "recall_at_k", "diversity_score"),
}
FILES = ("dataset.json", "--retrieved", "retrieved.json", "--answers", "answers.json")


@pytest.fixture(autouse=True)
def pictures(isolated):
    for colour in COLOURS:
        square(colour)


def sample(labels=(RED,), reference="It is red."):
    return MMRagSample("What colour?", RED, reference, list(labels))


def write(samples, retrieved, answers):
    rows = [{"id": f"s{at}", **asdict(it)} for at, it in enumerate(samples)]
    for name, content in zip(FILES[::2], (rows, retrieved, answers), strict=True):
        Path(name).write_text(json.dumps(content))


@pytest.fixture(params=["function", "command"])
def run(request, cli):
    def by_function(samples, retrieved, answers, **options):
        return evaluate(samples, retrieved, answers, grounding_fn=by_colour, **options)

    def by_command(samples, retrieved, answers, **options):
        write(samples, retrieved, answers)
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        done = cli("eval", *FILES, "--judge", COLOUR_JUDGE, "--output", "out/result.json", *flags)
        if done.status == 2:
            raise ValueError(done.err)
        result = json.loads(Path("out/result.json").read_text())
        assert done.status == 3 * any("errors" in it for it in result["per_sample"])
        return result

    return by_function if request.param == "function" else by_command


def test_clean_input_gives_exactly_mmrag_evals_keys(run):
    result = run([sample()], [[BLUE, RED]], ["It is green."])
    means = {
        "grounding_fidelity": 0.1,
        "reference_fidelity": 0.9,
        "relative_fidelity": 1 / 9,
        "ndcg_at_k": 0.6309298,
        "recall_at_k": 1,
        "diversity_score": 1,
    }
    assert result.keys() == {"aggregated", "per_sample"}
    assert result["aggregated"] == pytest.approx(means | {"num_samples": 1})
    extras = {"method": "custom", "k": 5, "num_images": 2, "duplicate_threshold": 10}
    assert result["per_sample"] == [pytest.approx(means | extras)]


def test_grounding_is_scored_on_what_was_retrieved(run):
    result = run([sample()] * 2, [[BLUE], []], ["It is red."] * 2)
    wrong, empty = result["per_sample"]
    assert (wrong["grounding_fidelity"], empty["grounding_fidelity"]) == (0.1, None)
    assert empty["unscored"]["grounding_fidelity"] == "no_evidence"
    assert result["aggregated"]["grounding_fidelity"] == 0.1


def test_repeats_and_spellings_are_one_picture(run):
    samples = [sample(), sample([RED, RED]), sample(), sample()]
    retrieved = [[RED] * 3, [RED], [f"./{RED}"], [str(Path(RED).absolute())]]
    each = run(samples, retrieved, ["red"] * 4)["per_sample"]
    assert [(it["ndcg_at_k"], it["recall_at_k"]) for it in each] == [(1, 1)] * 4
    assert each[0]["duplicate_ids"] == [RED]


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([sample()] * 3, [[RED]] * 3, ["red"]), {}, "has 1 for 3"),
        (([], [], []), {}, "no samples"),
        (([sample()], [RED], ["red"]), {}, "sample 1: expected a list of paths"),
        (([sample()], {"5": [RED]}, ["red"]), {}, "positions"),
        (([sample()], [[RED, BLUE]], ["red"]), {"k": 0}, "k"),
        (([sample()], [[RED, BLUE]], ["red"]), {"k": -1}, "k"),
    ],
)
def test_input_that_cannot_be_scored_is_refused(run, arguments, options, message):
    with pytest.raises(ValueError, match=message):
        run(*arguments, **options)


def test_retrieved_may_be_a_mapping(run):
    each = run([sample()] * 2, {"1": [BLUE], "0": [RED]}, ["red"] * 2)["per_sample"]
    assert [it["recall_at_k"] for it in each] == [1, 0]


def test_a_null_reference_leaves_out_its_keys(run):
    result = run([sample(), sample(reference=None)], [[RED]] * 2, ["red"] * 2)
    assert MEANS - result["per_sample"][1].keys() == {"reference_fidelity", "relative_fidelity"}
    assert result["aggregated"]["reference_fidelity"] == 0.9


def test_undefined_scores_are_counted_and_stay_out_of_the_mean(run):
    samples, retrieved = [sample([]), sample(), sample()], [[RED], [], [RED, RED]]
    means = run(samples, retrieved, ["red"] * 3)["aggregated"]
    assert (means["recall_at_k"], means["recall_at_k_unscored"]) == (0.5, 1)
    assert (means["diversity_score"], means["diversity_score_unscored"]) == (0.5, 1)
    assert means["distinct_share"] == 0.75


def test_a_missing_file_fails_its_sample_only(run):
    result = run([sample()] * 3, [["gone.png"], [RED, "gone.png"], [RED]], ["red"] * 3)
    assert ["gone.png" in str(it.get("errors")) for it in result["per_sample"]] == [1, 1, 0]
    assert [it["diversity_score"] for it in result["per_sample"]] == [None, None, 1]
    assert result["aggregated"]["grounding_fidelity"] == 0.9


def test_diversity_stops_at_k(run):
    result = run([sample()], [[RED, BLUE, BLUE]], ["red"], k=1)
    assert result["aggregated"]["diversity_score"] == 1


def test_a_threshold_brings_back_phash_which_is_blind_to_colour(run):
    result = run([sample()], [[RED, BLUE]], ["red"], diversity_threshold=10)
    assert result["aggregated"]["diversity_score"] == 0


@pytest.mark.parametrize("value", [1, np.float32(0.5)])
def test_any_kind_of_number_is_kept(value):
    result = evaluate([sample()], [[RED]], ["red"], grounding_fn=lambda path, text: value)
    assert json.loads(json.dumps(result))["aggregated"]["grounding_fidelity"] == value


@pytest.mark.parametrize("value", [7.0, float("nan"), None])
def test_a_value_that_is_no_score_is_flagged(value):
    def scorer(path, text):
        return value if text == "bad" else 0.5

    result = evaluate([sample()] * 2, [[RED]] * 2, ["bad", "good"], grounding_fn=scorer)
    assert result["aggregated"]["grounding_fidelity"] == 0.5
    assert "not a number from 0 to 1" in result["per_sample"][0]["errors"][0]


def test_the_functions_of_one_sample():
    assert retrieval_quality.score(["b", "a"], ["a"]) == pytest.approx(
        {"ndcg_at_k": 0.6309298, "recall_at_k": 1, "k": 5}
    )
    assert retrieval_quality.ndcg_at_k(["a"] * 3, ["a"], 5) == 1
    assert retrieval_quality.recall_at_k(["a"], [], 5) is None
    expected = {"diversity_score": 1, "num_images": 2, "duplicate_threshold": 10}
    assert diversity.score([RED, BLUE]) == expected
    assert grounding_fidelity.score("any", "a", "", lambda path, text: len(text)) == {
        "grounding_fidelity": 1,
        "method": "custom",
        "reference_fidelity": 0,
        "relative_fidelity": 0,
    }


def test_loading_passes_over_further_fields():
    write([sample()], [], [])
    assert load_from_json("dataset.json") == [sample()]


def test_loading_from_a_hugging_face_data_set():
    pytest.importorskip("datasets")
    Path("set").mkdir()
    Path("set/test.jsonl").write_text(json.dumps(asdict(sample())))
    assert load_from_hf("set") == [sample()]


def test_without_output_the_result_alone_is_on_standard_output(cli):
    write([sample()], [[RED]], ["red"])
    done = cli("eval", *FILES, "--judge", COLOUR_JUDGE)
    assert json.loads(done.out)["aggregated"]["ndcg_at_k"] == 1
    assert "ndcg@5" in done.err


@pytest.mark.parametrize("output", ["answers.json", ".", "red.png/result.json"])
def test_an_output_that_cannot_be_written_is_refused_before_the_run(cli, output):
    write([sample()], [[RED]], ["red"])
    assert cli("eval", *FILES, "--judge", COLOUR_JUDGE, "--output", output).status == 2
    assert json.loads(Path("answers.json").read_text()) == ["red"]
    assert not Path("groundsight-runs").exists()
