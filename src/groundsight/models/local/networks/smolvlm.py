"""SmolVLM's two networks: the encoder of pictures, and the language model that reads them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention, silu

from groundsight.models.local.networks.checkpoint import Checkpoint

_ENCODER, _DECODER = "model.vision_model", "model.text_model"
_ROWS_A_BLOCK = 128


class Encoder:
    def __init__(self, checkpoint: Checkpoint, config: dict[str, Any]) -> None:
        patches = f"{_ENCODER}.embeddings.patch_embedding"
        self._patch = checkpoint.table(patches).shape[-1]
        self._embed = checkpoint.linear(patches, exact=True)
        self._positions = checkpoint.table(f"{_ENCODER}.embeddings.position_embedding").float()
        self._cells = math.isqrt(len(self._positions))
        self.side = self._patch * self._cells
        """The pixels along each side of the square that it takes."""
        heads, epsilon = config.get("num_attention_heads", 16), config.get("layer_norm_eps", 1e-6)
        self._layers = [
            _EncoderLayer(checkpoint, f"{_ENCODER}.encoder.layers.{n}", heads, epsilon)
            for n in range(checkpoint.depth(f"{_ENCODER}.encoder.layers"))
        ]
        self._norm = checkpoint.layer_norm(f"{_ENCODER}.post_layernorm", epsilon)
        connector = "model.connector.modality_projection.proj"
        self._connect = checkpoint.linear(connector)
        self._squeeze = math.isqrt(checkpoint.table(connector).shape[1] // self._positions.shape[1])

    def patches(self, pixels: Tensor) -> Tensor:
        """The states by picture, row and column, of pixels by picture, row, column and colour."""
        cut = pixels.unfold(1, self._patch, self._patch).unfold(2, self._patch, self._patch)
        states = self._embed(cut.flatten(3).flatten(1, 2) / 127.5 - 1) + self._positions
        for layer in self._layers:
            states = layer(states)
        return self._norm(states).view(len(pixels), self._cells, self._cells, -1)

    def tokens(self, patches: Tensor) -> Tensor:
        """What the language model reads: one token for each square of neighbouring patches."""
        count, side = len(patches), self._cells // self._squeeze
        squares = patches.reshape(count, side, self._squeeze, side, -1).transpose(2, 3)
        return self._connect(squares.reshape(count, side * side, -1))


class _EncoderLayer:
    def __init__(self, checkpoint: Checkpoint, name: str, heads: int, epsilon: float) -> None:
        self._heads = heads
        self._norms = [checkpoint.layer_norm(f"{name}.layer_norm{n}", epsilon) for n in (1, 2)]
        self._project = checkpoint.linear(*(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        self._mix = checkpoint.linear(f"{name}.self_attn.out_proj")
        self._widen, self._narrow = (checkpoint.linear(f"{name}.mlp.fc{n}") for n in (1, 2))

    def __call__(self, states: Tensor) -> Tensor:
        projected = self._project(self._norms[0](states))
        by_head = projected.view(*states.shape[:2], 3, self._heads, -1).permute(2, 0, 3, 1, 4)
        states += self._mix(scaled_dot_product_attention(*by_head).transpose(1, 2).flatten(2))
        states += self._narrow(gelu(self._widen(self._norms[1](states)), approximate="tanh"))
        return states


@dataclass(frozen=True, slots=True)
class _Block:
    """Neighbouring rows, and the few keys that any of them may attend to."""

    rows: slice
    keys: Tensor
    mask: Tensor


@dataclass(frozen=True, slots=True)
class Step:
    """What one layer of the language model computed."""

    states: Tensor
    queries: Tensor
    keys: Tensor

    def attention(self, heads: Sequence[int], rows: Sequence[int], mask: Tensor) -> Tensor:
        """These heads' weights for these rows, which the fused kernel never writes down."""
        shared = [head * len(self.keys) // len(self.queries) for head in heads]
        scores = self.queries[list(heads)][:, rows].float() @ self.keys[shared].float().mT
        scores /= math.sqrt(self.keys.shape[2])
        return scores.masked_fill(~mask[rows], -torch.inf).softmax(-1)


class Decoder:
    def __init__(self, checkpoint: Checkpoint, config: dict[str, Any], depth: int | None) -> None:
        """With a `depth`, the later layers are never read."""
        epsilon, self._dtype = config.get("rms_norm_eps", 1e-6), checkpoint.dtype
        self.words = checkpoint.table(f"{_DECODER}.embed_tokens")
        size = config.get("head_dim") or self.words.shape[1] // config["num_attention_heads"]
        theta = (config.get("rope_parameters") or config).get("rope_theta", 10_000)
        self._frequencies = theta ** -(torch.arange(0, size, 2, device=checkpoint.device) / size)
        self._layers = [
            _DecoderLayer(checkpoint, f"{_DECODER}.layers.{n}", size, epsilon)
            for n in range(depth or checkpoint.depth(f"{_DECODER}.layers"))
        ]
        self.norm = checkpoint.rms_norm(f"{_DECODER}.norm", epsilon)

    def layers(self, states: Tensor, positions: Tensor, mask: Tensor) -> Iterator[Step]:
        """`mask` says whether the row's token may attend to the column's."""
        angles = positions[:, None] * self._frequencies
        turn = (angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], 1))
        blocks = []
        for first in range(0, len(states), _ROWS_A_BLOCK):
            rows = slice(first, first + _ROWS_A_BLOCK)
            keys = mask[rows].any(0).nonzero()[:, 0]
            blocks.append(_Block(rows, keys, mask[rows][:, keys].to(self._dtype).log()))
        for layer in self._layers:
            step = layer(states, turn, blocks)
            states = step.states
            yield step


class _DecoderLayer:
    def __init__(self, checkpoint: Checkpoint, name: str, size: int, epsilon: float) -> None:
        self._size = size
        self._heads = len(checkpoint.table(f"{name}.self_attn.q_proj")) // size
        self._norms = [
            checkpoint.rms_norm(f"{name}.{part}_layernorm", epsilon)
            for part in ("input", "post_attention")
        ]
        self._project = checkpoint.linear(*(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        self._mix = checkpoint.linear(f"{name}.self_attn.o_proj")
        self._widen = checkpoint.linear(f"{name}.mlp.gate_proj", f"{name}.mlp.up_proj")
        self._narrow = checkpoint.linear(f"{name}.mlp.down_proj")

    def __call__(self, states: Tensor, turn: tuple[Tensor, Tensor], blocks: list[_Block]) -> Step:
        projected = self._project(self._norms[0](states))
        by_head = projected.view(len(states), -1, self._size).transpose(0, 1)
        shared = (len(by_head) - self._heads) // 2
        placed, values = by_head[:-shared], by_head[-shared:]
        placed = torch.addcmul(placed * turn[0], placed.roll(self._size // 2, 2), turn[1])
        queries, keys = placed[: self._heads].to(values), placed[self._heads :].to(values)
        attended = [
            scaled_dot_product_attention(
                queries[None, :, block.rows],
                keys.index_select(1, block.keys)[None],
                values.index_select(1, block.keys)[None],
                block.mask,
                enable_gqa=True,
            )[0].transpose(0, 1)
            for block in blocks
        ]
        states = states + self._mix(torch.cat(attended).flatten(1))
        gates, inner = self._widen(self._norms[1](states)).chunk(2, 1)
        states += self._narrow(silu(gates).mul_(inner))
        return Step(states, queries, keys)
