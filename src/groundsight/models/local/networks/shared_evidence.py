"""Runs a DeBERTa entailment model so that many claims share one reading of the evidence.

A chunk of evidence attends only to itself. A claim attends to itself and to its chunks, placed as
if they stood before it. DeBERTa's positions are relative, so a chunk's keys serve any claim at any
distance, and no result depends on what else is in the batch.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from groundsight.models.local.arrays import Numbers, to_text
from groundsight.models.local.networks.deberta import Deberta, Text
from groundsight.models.local.networks.loading import Loader

Asked = tuple[str, tuple[str, ...]]

_PROBED_LAYERS = (10, 12)
_BATCH_CHARACTERS = 12_000


class SharedEvidence:
    def __init__(self, loader: Loader) -> None:
        self._network = Deberta(loader.checkpoint())

    def run(self, asked: Sequence[Asked], probes: Numbers | None) -> Iterator[tuple[int, Any]]:
        for batch in _batches(asked):
            ids, chunks, claims, spans = self._lay_out([asked[n] for n in batch])
            states, against = self._forward(ids, chunks, claims)
            for n, offsets, rows, odds in zip(batch, spans, states, against, strict=True):
                kept = rows[[0, *range(2, len(rows) - 1)]].cpu().numpy()
                yield n, [offsets, to_text(kept if probes is None else kept @ probes.T), odds]

    def _lay_out(
        self, asked: Sequence[Asked]
    ) -> tuple[list[int], list[Text], list[Text], list[Any]]:
        """All the tokens in one row, with their texts, and each claim's tokens' offsets."""
        network = self._network
        ids: list[int] = []
        chunks: dict[str, slice] = {}
        for text in dict.fromkeys(text for _, texts in asked for text in texts):
            tokens = network.tokenizer.encode(text).ids
            chunks[text] = slice(len(ids), len(ids) + len(tokens))
            ids += tokens
        claims, spans = [], []
        for claim, texts in asked:
            read = network.tokenizer.encode(claim, add_special_tokens=False)
            tokens = [network.start, network.stop, *read.ids, network.stop]
            inner = [torch.arange(chunks[it].start + 1, chunks[it].stop - 1) for it in texts]
            rows = slice(len(ids), len(ids) + len(tokens))
            claims.append(Text(rows, torch.cat(inner).to(network.device)))
            spans.append(read.offsets)
            ids += tokens
        return ids, [Text(rows) for rows in chunks.values()], claims, spans

    @torch.inference_mode()
    def _forward(
        self, ids: list[int], chunks: list[Text], claims: list[Text]
    ) -> tuple[list[torch.Tensor], list[float]]:
        """Each claim's states, and its log-odds of contradiction.

        A token's state is each head's share of attention on the evidence, then the probed layers.
        """
        shares, probed, first = [], [], claims[0].rows.start
        for depth, (states, share) in enumerate(self._network.layers(ids, chunks + claims), 1):
            shares.append(share[first:])
            probed += [states[first:]] if depth in _PROBED_LAYERS else []
        lengths = [claim.rows.stop - claim.rows.start for claim in claims]
        _, against = self._network.odds(states[[claim.rows.start for claim in claims]])
        return list(torch.split(torch.cat([*shares, *probed], 1), lengths)), against


def _batches(asked: Sequence[Asked]) -> Iterator[list[int]]:
    """Neighbours stay together, as they share evidence, until memory would grow too large."""
    batch: list[int] = []
    texts: set[str] = set()
    for n, (claim, chunks) in enumerate(asked):
        if batch and sum(map(len, texts | {claim, *chunks})) > _BATCH_CHARACTERS:
            yield batch
            batch, texts = [], set()
        batch.append(n)
        texts |= {claim, *chunks}
    yield batch
