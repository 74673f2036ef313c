"""DeBERTa-v3 with a classifier, run on many texts that are laid end to end without padding."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention

from groundsight.models.local.networks.checkpoint import Checkpoint, Layer

_HEAD = 64
_SCALE = (3 * _HEAD) ** -0.5
_EPSILON = 1e-7
_BUCKETS, _FARTHEST = 256, 512


@dataclass(frozen=True, eq=False)
class Text:
    """Rows that attend to each other, and to `evidence`, which stands after the first of them."""

    rows: slice
    evidence: Tensor | None = None

    @cached_property
    def distances(self) -> Tensor:
        """The bucket of each distance between two of its rows, from the least to the greatest."""
        length = self.rows.stop - self.rows.start
        return _buckets(torch.arange(1 - length, length))

    @cached_property
    def lookups(self) -> tuple[Tensor, slice, Tensor, Tensor]:
        """Its keys, the buckets in use, and where each score lies among the rows' and the keys'."""
        assert self.evidence is not None
        count, device = len(self.evidence), self.evidence.device
        own = torch.arange(self.rows.stop - self.rows.start, device=device)
        places = own + count * (own > 0)
        before = torch.arange(1, count + 1, device=device)
        buckets = _buckets(places[:, None] - torch.cat([before, places]))
        low, high = int(buckets.min()), int(buckets.max()) + 1
        keys = torch.cat([self.evidence, own + self.rows.start])
        of_rows = own[:, None] * (high - low) + buckets - low
        return keys, slice(low, high), of_rows.flatten(), (keys * 2 * _BUCKETS + buckets).flatten()


class Deberta:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.device, self.tokenizer = checkpoint.device, checkpoint.tokenizer
        self.tokenizer.encode_special_tokens = True  # so that no text can pose as "[SEP]"
        self.start, self.stop = self.tokenizer.encode("").ids
        self._words = checkpoint.table("deberta.embeddings.word_embeddings")
        self._norm = checkpoint.layer_norm("deberta.embeddings.LayerNorm", _EPSILON)
        normalise = checkpoint.layer_norm("deberta.encoder.LayerNorm", _EPSILON)
        positions = normalise(checkpoint.table("deberta.encoder.rel_embeddings").float())
        self._layers = [
            _Layer(checkpoint, f"deberta.encoder.layer.{n}", positions)
            for n in range(checkpoint.depth("deberta.encoder.layer"))
        ]
        self._pool = checkpoint.linear("pooler.dense", exact=True)
        self._classify = checkpoint.linear("classifier", exact=True)

    def layers(self, ids: Sequence[int], texts: Sequence[Text]) -> Iterator[tuple[Tensor, Tensor]]:
        """After each layer: the states, and each head's share of attention on the evidence."""
        states = self._norm(self._words[torch.tensor(ids, device=self.device)].float())
        for layer in self._layers:
            states, shares = layer(states, texts)
            yield states, shares

    def odds(self, firsts: Tensor) -> tuple[list[float], list[float]]:
        """The log-odds of entailment and of contradiction, from the last states of first tokens."""
        logits = self._classify(gelu(self._pool(firsts)))
        entailed, denied = logits[:, 0], logits[:, 2]
        return (
            (entailed - logits[:, 1:].logsumexp(1)).tolist(),
            (denied - logits[:, :2].logsumexp(1)).tolist(),
        )


class _Layer:
    def __init__(self, checkpoint: Checkpoint, name: str, positions: Tensor) -> None:
        self._dtype = checkpoint.dtype
        parts = (f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        self._project: Layer = checkpoint.linear(*parts)
        self._mix = checkpoint.linear(f"{name}.attention.output.dense")
        self._widen = checkpoint.linear(f"{name}.intermediate.dense")
        self._narrow = checkpoint.linear(f"{name}.output.dense")
        self._norms = [
            checkpoint.layer_norm(f"{name}.{part}.LayerNorm", _EPSILON)
            for part in ("attention.output", "output")
        ]
        # Stock code projects the positions again at every call, as dear as 85 more tokens.
        queries, keys, _ = self._by_head(positions)
        self._position_queries, self._position_keys = queries * _SCALE, keys * _SCALE

    def __call__(self, states: Tensor, texts: Sequence[Text]) -> tuple[Tensor, Tensor]:
        queries, keys, values = self._by_head(states)
        attended = queries.new_empty(len(states), len(queries), _HEAD)
        shares = states.new_zeros(len(states), len(queries))
        to_keys = None
        for text in texts:
            rows = text.rows
            if text.evidence is None:
                found = self._within(text, queries[:, rows], keys[:, rows], values[:, rows])
            else:
                if to_keys is None:
                    to_keys = (keys @ self._position_queries.mT).flatten(1)
                weights = self._beside(text, queries[:, rows], keys, to_keys)
                found = weights.to(values) @ values.index_select(1, text.lookups[0])
                shares[rows] = weights[:, :, : len(text.evidence)].sum(2).T
            attended[rows] = found.transpose(0, 1)
        states = self._norms[0](states + self._mix(attended.flatten(1)))
        return self._norms[1](states + self._narrow(gelu(self._widen(states)))), shares

    def _by_head(self, states: Tensor) -> Tensor:
        """Queries, keys and values, each by head and row."""
        projected = self._project(states).to(self._dtype)
        return projected.view(len(states), 3, -1, _HEAD).permute(1, 2, 0, 3).contiguous()

    def _within(self, text: Text, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        """With a column for each distance, the scores of positions are diagonals of a product."""
        buckets = text.distances.to(queries.device)
        of_rows = queries @ self._position_keys.index_select(1, buckets.flip(0)).mT
        of_keys = keys @ self._position_queries.index_select(1, buckets).mT
        bias = _diagonals(of_rows) + _diagonals(of_keys).mT
        return scaled_dot_product_attention(
            queries[None], keys[None], values[None], bias[None], scale=_SCALE
        )[0]

    def _beside(self, text: Text, queries: Tensor, keys: Tensor, to_keys: Tensor) -> Tensor:
        """The weights of attention. `to_keys` has every key's score at every position."""
        read, used, of_rows, of_keys = text.lookups
        to_rows = (queries @ self._position_keys[:, used].contiguous().mT).flatten(1)
        scores = (queries @ keys.index_select(1, read).mT).float().mul_(_SCALE)
        scores += to_rows.gather(1, of_rows.expand(len(keys), -1)).view(scores.shape)
        scores += to_keys.gather(1, of_keys.expand(len(keys), -1)).view(scores.shape)
        return scores.softmax(2)


def _diagonals(products: Tensor) -> Tensor:
    """Of row `i` among `n`, the `n` columns from `n - 1 - i`."""
    heads, length, width = products.shape
    return products.as_strided((heads, length, length), (length * width, width - 1, 1), length - 1)


def _buckets(distances: Tensor) -> Tensor:
    """Near distances have a position each, and far ones share theirs on a logarithmic scale."""
    middle, size = _BUCKETS // 2, distances.abs()
    far = (size / middle).log() / math.log((_FARTHEST - 1) / middle) * (middle - 1)
    signed = torch.where(size <= middle, size, far.ceil() + middle).long() * distances.sign()
    return (signed + _BUCKETS).clamp(0, 2 * _BUCKETS - 1)
