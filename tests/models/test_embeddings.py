import numpy as np
import pytest

from groundsight.core.errors import InputError, RunStopped
from groundsight.models.embeddings import open_embedder
from groundsight.settings.calls import CallSettings
from tests.support.servers import Fail, in_turn


@pytest.mark.parametrize("provider", ["openai", "gemini", "http"])
def test_an_endpoint_gives_unit_rows_in_order_and_is_asked_once(server, cache, provider):
    texts = ["a brown dog", "tax law", "the brown dog", *(f"text {number}" for number in range(40))]
    settings = CallSettings(**server.settings(provider))

    with open_embedder(f"{provider}:embedder", settings, cache) as embedder:
        vectors = embedder.embed(texts)
        again = embedder.embed(texts[::-1])

    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    assert vectors[0] @ vectors[2] > 0.6 > vectors[0] @ vectors[1]
    assert np.array_equal(again, vectors[::-1])
    assert len(server.requests) == embedder.usage()["calls"] == 2


def test_a_failed_batch_gives_no_vectors(server, cache):
    server.script = in_turn(Fail(400, "input too long"))
    with (
        open_embedder("http:embedder", CallSettings(**server.settings()), cache) as embedder,
        pytest.raises(RunStopped, match="input too long"),
    ):
        embedder.embed(["text"])


def test_a_provider_without_embeddings_says_so(server, cache):
    with (
        open_embedder("anthropic:m", CallSettings(**server.settings()), cache) as embedder,
        pytest.raises(InputError, match="no embeddings"),
    ):
        embedder.embed(["text"])


@pytest.mark.models
def test_the_local_encoder_knows_meaning_and_reads_to_the_end(cache):
    opening = "The committee met and discussed the budget. " * 40
    ending = "A puppy barked at a dog. " * 40
    texts = ["a dog", "a puppy", "tax law", opening, ending, opening + ending]

    with open_embedder("local", CallSettings(), cache) as embedder:
        dog, puppy, law, first_half, second_half, whole = embedder.embed(texts)

    assert dog @ puppy > dog @ law + 0.3
    assert second_half @ whole > second_half @ first_half + 0.2
