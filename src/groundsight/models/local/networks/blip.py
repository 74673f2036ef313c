"""BLIP for visual question answering, as far as the first word of its answer."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import gelu, interpolate, scaled_dot_product_attention

from groundsight.core.picture import Picture
from groundsight.models.local.networks.checkpoint import Checkpoint

_SIDE = 480
"""The model was trained on pictures of this size, though its files are cut down to 384."""
_PATCH, _HEAD = 16, 64
_MEAN, _SPREAD = (122.771, 116.746, 104.094), (68.501, 66.632, 70.323)
_ANSWER_START, _QUESTION_START = 30_522, 30_523
_LONGEST_QUESTION, _QUESTIONS_A_PASS, _KEPT_ENCODINGS = 64, 40, 16


class Blip:
    """Not safe from two threads at once: `VqaModel` lets them in one by one."""

    def __init__(self, checkpoint: Checkpoint, answers: Sequence[str]) -> None:
        """Each of the `answers` must be one token."""
        self._device, self._tokenizer = checkpoint.device, checkpoint.tokenizer
        self._tokenizer.encode_special_tokens = True  # so that no text can pose as "[SEP]"
        self._tokenizer.enable_truncation(_LONGEST_QUESTION)
        self._encodings: dict[str, Tensor] = {}
        self._picture_encoder = PictureEncoder(checkpoint)
        self._encoder = _Bert(checkpoint, "text_encoder")
        self._decoder = _Bert(checkpoint, "text_decoder.bert")
        head, rows = "text_decoder.cls.predictions", [*map(self._tokenizer.token_to_id, answers)]
        self._transform = checkpoint.linear(f"{head}.transform.dense", exact=True)
        self._norm = checkpoint.layer_norm(f"{head}.transform.LayerNorm", 1e-12)
        self._answers = checkpoint.table(f"{head}.decoder")[rows].float()
        self._biases = checkpoint.tensor(f"{head}.bias")[rows].float()

    def answer(self, asked: Sequence[tuple[Picture, str]]) -> Iterator[tuple[int, list[float]]]:
        by_picture = defaultdict(list)
        for position, (picture, _) in enumerate(asked):
            by_picture[picture.digest].append(position)
        for positions in by_picture.values():
            seen = self._look(asked[positions[0]][0])
            for first in range(0, len(positions), _QUESTIONS_A_PASS):
                some = positions[first : first + _QUESTIONS_A_PASS]
                logits = self._logits(seen, [asked[n][1] for n in some])
                yield from zip(some, logits.tolist(), strict=True)

    @torch.inference_mode()
    def _look(self, picture: Picture) -> list[Tensor]:
        """The keys and values that each layer reads of a picture, whatever the question."""
        if (states := self._encodings.pop(picture.digest, None)) is None:
            pixels = np.array(picture.open().resize((_SIDE, _SIDE), Image.Resampling.BICUBIC))
            scaled = (torch.from_numpy(pixels) - torch.tensor(_MEAN)) / torch.tensor(_SPREAD)
            states = self._picture_encoder(scaled.to(self._device))
        self._encodings[picture.digest] = states
        if len(self._encodings) > _KEPT_ENCODINGS:
            del self._encodings[next(iter(self._encodings))]
        return self._encoder.memory(states)

    @torch.inference_mode()
    def _logits(self, seen: list[Tensor], questions: Sequence[str]) -> Tensor:
        """The logit of each answer to each question. They are laid end to end, and masked apart."""
        texts = [[_QUESTION_START, *self._tokenizer.encode(it).ids[1:]] for it in questions]
        laid = [(n, place, it) for n, text in enumerate(texts) for place, it in enumerate(text)]
        owners, places, ids = torch.tensor(laid, device=self._device).T
        read = self._encoder(ids, places, owners[:, None] == owners, seen, None)
        each = torch.arange(len(texts), device=self._device)
        states = self._decoder(
            *(torch.full_like(each, _ANSWER_START), torch.zeros_like(each), each[:, None] == each),
            *(self._decoder.memory(read), each[:, None] == owners),
        )
        return self._norm(gelu(self._transform(states))) @ self._answers.T + self._biases


class PictureEncoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        name = "vision_model.embeddings"
        self._embed = checkpoint.linear(f"{name}.patch_embedding", exact=True)
        self._first = checkpoint.tensor(f"{name}.class_embedding")[0].float()
        positions = checkpoint.tensor(f"{name}.position_embedding")[0].float()
        grid = torch.unflatten(positions[1:].T, 1, (math.isqrt(len(positions)), -1))
        grid = interpolate(grid[None], _SIDE // _PATCH, mode="bicubic")[0]
        self._positions = torch.cat([positions[:1], grid.flatten(1).T])
        layers = "vision_model.encoder.layers"
        parts = ("self_attn.qkv", "self_attn.projection", "mlp.fc1", "mlp.fc2")
        self._layers = [
            (
                *(checkpoint.layer_norm(f"{layers}.{n}.layer_norm{k}", 1e-5) for k in (1, 2)),
                *(checkpoint.linear(f"{layers}.{n}.{part}") for part in parts),
            )
            for n in range(checkpoint.depth(layers))
        ]
        self._norm = checkpoint.layer_norm("vision_model.post_layernorm", 1e-5)

    def __call__(self, pixels: Tensor) -> Tensor:
        cut = pixels.unfold(0, _PATCH, _PATCH).unfold(1, _PATCH, _PATCH).flatten(2).flatten(0, 1)
        states = torch.cat([self._first, self._embed(cut)]) + self._positions
        for before, between, project, mix, widen, narrow in self._layers:
            states += mix(_attend(project(before(states)).chunk(3, 1), None))
            states += narrow(gelu(widen(between(states))))
        return self._norm(states)


class _Bert:
    """Each layer attends to the text itself, and then to a memory of something else."""

    def __init__(self, checkpoint: Checkpoint, name: str) -> None:
        self._words = checkpoint.table(f"{name}.embeddings.word_embeddings")
        self._places = checkpoint.table(f"{name}.embeddings.position_embeddings")
        self._norm = checkpoint.layer_norm(f"{name}.embeddings.LayerNorm", 1e-12)
        layers = f"{name}.encoder.layer"
        self._layers = [
            _BertLayer(checkpoint, f"{layers}.{n}") for n in range(checkpoint.depth(layers))
        ]

    def memory(self, states: Tensor) -> list[Tensor]:
        return [layer.remember(states) for layer in self._layers]

    def __call__(
        self, ids: Tensor, places: Tensor, own: Tensor, memory: list[Tensor], other: Tensor | None
    ) -> Tensor:
        """`own` and `other` say which tokens, and which rows of the memory, each token reads."""
        states = self._norm(self._words[ids].float() + self._places[places])
        for layer, remembered in zip(self._layers, memory, strict=True):
            states = layer(states, own, remembered, other)
        return states


class _BertLayer:
    def __init__(self, checkpoint: Checkpoint, name: str) -> None:
        own, cross = f"{name}.attention", f"{name}.crossattention"
        self._project = checkpoint.linear(*(f"{own}.self.{it}" for it in ("query", "key", "value")))
        self._query = checkpoint.linear(f"{cross}.self.query")
        self.remember = checkpoint.linear(f"{cross}.self.key", f"{cross}.self.value")
        self._widen = checkpoint.linear(f"{name}.intermediate.dense")
        outputs = [f"{part}.output" for part in (own, cross, name)]
        self._mixes = [checkpoint.linear(f"{it}.dense") for it in outputs]
        self._norms = [checkpoint.layer_norm(f"{it}.LayerNorm", 1e-12) for it in outputs]

    def __call__(self, states: Tensor, own: Tensor, memory: Tensor, other: Tensor | None) -> Tensor:
        states = self._added(0, states, _attend(self._project(states).chunk(3, 1), own))
        states = self._added(1, states, _attend((self._query(states), *memory.chunk(2, 1)), other))
        return self._added(2, states, gelu(self._widen(states)))

    def _added(self, step: int, states: Tensor, found: Tensor) -> Tensor:
        return self._norms[step](states + self._mixes[step](found))


def _attend(projected: Sequence[Tensor], mask: Tensor | None) -> Tensor:
    queries, keys, values = (it.view(1, len(it), -1, _HEAD).transpose(1, 2) for it in projected)
    return scaled_dot_product_attention(queries, keys, values, mask)[0].transpose(0, 1).flatten(1)
