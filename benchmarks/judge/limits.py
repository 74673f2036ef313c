"""How close each network runs to the processor's arithmetic limit, for speed.py.

The limit is the rate of one large matrix product in the same precision. A network's rate counts
only the products with its layers' weights, which are two operations a weight and token.
"""

import time
from collections import deque

import torch

from groundsight.cache import Cache
from groundsight.models.local.hub import TEXT_MODEL, VISION_MODEL, VQA_MODEL, WORD_MODEL, find
from groundsight.models.local.networks.blip import PictureEncoder
from groundsight.models.local.networks.deberta import Deberta, Text
from groundsight.models.local.networks.loading import Loader
from groundsight.models.local.networks.smolvlm import Decoder, Encoder
from groundsight.models.local.precision import Precision, choose_precision

_TOKENS, _TEXT = 1024, 128


def rate(work, weights):
    """The best of three, in operations a second."""
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return 2 * weights * _TOKENS / min(seconds)


def networks(checkpoint_of):
    """Each one's name, a pass over `_TOKENS` tokens, and the number of weights in its layers."""
    texts = [Text(slice(first, first + _TEXT)) for first in range(0, _TOKENS, _TEXT)]
    for name, width, depth in ((WORD_MODEL, 768, 12), (TEXT_MODEL, 1024, 24)):
        network = Deberta(checkpoint_of(name))
        yield (
            name,
            lambda it=network: deque(it.layers(range(_TOKENS), texts), 0),
            12 * width**2 * depth,
        )
    blip = PictureEncoder(checkpoint_of(VQA_MODEL))
    yield "BLIP's encoder", lambda: blip(torch.rand(480, 480, 3)), 12 * 768**2 * 12 * 901 / _TOKENS
    checkpoint, config = checkpoint_of(VISION_MODEL), find(VISION_MODEL).config()
    encoder = Encoder(checkpoint, config["vision_config"])
    yield "SmolVLM's encoder", lambda: encoder.patches(torch.rand(1, 512, 512, 3)), 12 * 768**2 * 12
    decoder = Decoder(checkpoint, config["text_config"], None)
    places = torch.arange(_TOKENS)
    mask = (places[:, None] >= places) & ((places < 64) | (places[:, None] // 32 == places // 32))
    yield (
        "SmolVLM's language model",
        lambda: deque(decoder.layers(decoder.words[places].float(), places, mask), 0),
        32 * 960 * (2 * 960 + 2 * 320 + 3 * 2560),
    )


@torch.inference_mode()
def report():
    precision = choose_precision((Precision.BFLOAT16, Precision.INT8), "cpu", Cache())

    def checkpoint_of(name):
        return Loader(find(name), "a default model", "cpu", precision).checkpoint()

    product = checkpoint_of(TEXT_MODEL).linear("deberta.encoder.layer.0.intermediate.dense")
    rows = torch.randn(_TOKENS, 1024)
    limit = rate(lambda: [product(rows) for _ in range(20)], 20 * 1024 * 4096)
    print(f"One product in {precision}: {limit / 1e9:.0f} billion operations a second")
    for name, work, weights in networks(checkpoint_of):
        print(f"  {name}: {rate(work, weights) / limit:.0%} of that", flush=True)
