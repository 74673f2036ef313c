"""Runs the default entailment model on pairs of a premise and a claim."""

from collections import deque
from collections.abc import Iterator, Sequence

import torch

from groundsight.models.local.networks.deberta import Deberta, Text
from groundsight.models.local.networks.loading import Loader

_CPU_TOKENS, _GPU_TOKENS = 800, 16_000


class PairReader:
    def __init__(self, loader: Loader) -> None:
        self._network = Deberta(loader.checkpoint())
        self._tokens_a_pass = _CPU_TOKENS if loader.device.type == "cpu" else _GPU_TOKENS

    def run(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[int, list[float]]]:
        ids: list[int] = []
        texts: list[Text] = []
        for done, pair in enumerate(pairs, 1):
            tokens = self._network.tokenizer.encode(*pair).ids
            texts.append(Text(slice(len(ids), len(ids) + len(tokens))))
            ids += tokens
            if len(ids) >= self._tokens_a_pass or done == len(pairs):
                yield from enumerate(self._odds(ids, texts), done - len(texts))
                ids, texts = [], []

    @torch.inference_mode()
    def _odds(self, ids: list[int], texts: list[Text]) -> list[list[float]]:
        states, _ = deque(self._network.layers(ids, texts), maxlen=1).pop()
        odds = self._network.odds(states[[text.rows.start for text in texts]])
        return [list(each) for each in zip(*odds, strict=True)]
