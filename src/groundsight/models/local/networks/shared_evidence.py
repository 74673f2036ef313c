"""Runs a DeBERTa entailment model so that many claims share one reading of the evidence.

A chunk of evidence attends only to itself. A claim attends to itself and to its chunks, placed as
if they stood before it. DeBERTa's positions are relative, so a chunk's keys serve any claim at any
distance, and no result depends on what else is in the batch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from groundsight.models.local.arrays import Numbers, to_text
from groundsight.models.local.networks.loading import Loader

Asked = tuple[str, tuple[str, ...]]

_PROBED_LAYERS = (10, 12)
_BATCH_CHARACTERS = 12_000
_FARTHEST = 512


@dataclass(frozen=True)
class _Block:
    """Tokens that attend to the same keys: a chunk's, or a claim's."""

    rows: slice
    keys: torch.Tensor
    buckets: torch.Tensor
    """The relative position of each row to each key."""


class SharedEvidence:
    def __init__(self, loader: Loader) -> None:
        self._device, self._inference = loader.device, loader.inference
        self._tokenizer = loader.load("AutoTokenizer", split_special_tokens=True)
        self._network = loader.mixed(loader.load("AutoModelForSequenceClassification"))
        config, encoder = self._network.config, self._network.deberta.encoder
        self._heads, self._layers = config.num_attention_heads, encoder.layer
        self._contradicts = config.label2id["contradiction"]
        middle, distances = config.position_buckets, torch.arange(-_FARTHEST, _FARTHEST + 1)
        buckets = make_log_bucket_position(distances, middle, _FARTHEST).long() + middle
        self._buckets = buckets.clamp(0, 2 * middle - 1)
        with self._inference():
            positions = encoder.get_rel_embedding()
            self._positions = [
                (self._by_head(it.query_proj(positions)), self._by_head(it.key_proj(positions)))
                for it in (layer.attention.self for layer in self._layers)
            ]

    def run(self, asked: Sequence[Asked], probes: Numbers | None) -> Iterator[tuple[int, Any]]:
        for batch in _batches(asked):
            ids, chunks, claims, spans = self._lay_out([asked[n] for n in batch])
            with self._inference():
                last, states = self._forward(ids, chunks, claims)
                firsts = last[[claim.rows.start for claim in claims], None]
                logits = self._network.classifier(self._network.pooler(firsts)).float()
            against = logits.softmax(1)[:, self._contradicts].logit(1e-6).tolist()
            for n, offsets, rows, odds in zip(batch, spans, states, against, strict=True):
                kept = rows[[0, *range(2, len(rows) - 1)]].float().cpu().numpy()
                yield n, [offsets, to_text(kept if probes is None else kept @ probes.T), odds]

    def _lay_out(
        self, asked: Sequence[Asked]
    ) -> tuple[list[int], list[_Block], list[_Block], list[Any]]:
        """All the tokens in one row, with their blocks, and each claim's tokens' offsets."""
        start, stop = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        ids: list[int] = []
        chunks: dict[str, _Block] = {}
        for text in dict.fromkeys(text for _, texts in asked for text in texts):
            tokens = [start, *self._tokenizer.encode(text, add_special_tokens=False), stop]
            chunks[text] = self._block(len(ids), len(tokens), torch.arange(0))
            ids += tokens
        claims, spans = [], []
        for claim, texts in asked:
            read = self._tokenizer(claim, add_special_tokens=False, return_offsets_mapping=True)
            tokens = [start, stop, *read.input_ids, stop]
            evidence = torch.cat([chunks[text].keys[1:-1].cpu() for text in texts])
            claims.append(self._block(len(ids), len(tokens), evidence))
            spans.append(read.offset_mapping)
            ids += tokens
        return ids, list(chunks.values()), claims, spans

    def _block(self, first: int, length: int, evidence: torch.Tensor) -> _Block:
        """The evidence stands between the block's first token and its second."""
        own = torch.arange(length)
        places = own + len(evidence) * (own > 0)
        distances = places[:, None] - torch.cat([torch.arange(len(evidence)) + 1, places])
        buckets = self._buckets[distances.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST]
        keys = torch.cat([evidence, own + first])
        return _Block(slice(first, first + length), keys.to(self._device), buckets.to(self._device))

    def _forward(
        self, ids: list[int], chunks: list[_Block], claims: list[_Block]
    ) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """The last layer, and each claim's states.

        A token's state is each head's share of attention on the evidence, then the probed layers.
        """
        hidden = self._network.deberta.embeddings(torch.tensor([ids], device=self._device))[0]
        shares, probed, first = [], [], claims[0].rows.start
        for depth, layer in enumerate(self._layers):
            attended, share = self._attend(depth, hidden, [*chunks, *claims])
            hidden = layer.attention.output(attended, hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
            shares.append(share[first:])
            probed += [hidden[first:]] if depth + 1 in _PROBED_LAYERS else []
        lengths = [claim.rows.stop - claim.rows.start for claim in claims]
        return hidden, list(torch.split(torch.cat([*shares, *probed], 1), lengths))

    def _attend(
        self, depth: int, hidden: torch.Tensor, blocks: list[_Block]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        own = self._layers[depth].attention.self
        queries, keys, values = (
            self._by_head(project(hidden))
            for project in (own.query_proj, own.key_proj, own.value_proj)
        )
        position_queries, position_keys = self._positions[depth]
        to_keys = (keys @ position_queries.mT).flatten(1)
        attended, shares = [], []
        for block in blocks:
            rows, low, high = queries[:, block.rows], block.buckets.min(), block.buckets.max()
            to_positions = rows @ position_keys[:, low : high + 1].mT
            places = (block.keys * position_queries.shape[1] + block.buckets).view(1, -1)
            scores = (rows @ keys.index_select(1, block.keys).mT).float()
            scores += to_positions.gather(2, (block.buckets - low).expand(self._heads, -1, -1))
            scores += to_keys.gather(1, places.expand(self._heads, -1)).view(scores.shape)
            weights = scores.mul_((3 * rows.shape[2]) ** -0.5).softmax(2)
            attended.append((weights @ values.index_select(1, block.keys)).transpose(0, 1))
            shares.append(weights[:, :, : -rows.shape[1]].sum(2).T)
        return torch.cat(attended).flatten(1), torch.cat(shares)

    def _by_head(self, rows: torch.Tensor) -> torch.Tensor:
        return rows.view(len(rows), self._heads, -1).transpose(0, 1).contiguous()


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
