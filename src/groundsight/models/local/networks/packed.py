"""The fast path for SmolVLM: each picture is encoded once, and its questions share one pass."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import normalize

from groundsight.cache import Cache
from groundsight.core.strict_json import digest
from groundsight.models.local.arrays import Numbers, nothing
from groundsight.models.local.networks.loading import Loader
from groundsight.models.local.networks.smolvlm import Decoder, Encoder
from groundsight.models.local.networks.trie import Trie
from groundsight.models.local.questions import Question, Taps, VisionOutput

# The model's chat template.
_AFTER_PICTURE = "<fake_token_around_image>"
_OPENING = f"<|im_start|>User:{_AFTER_PICTURE}<global-img>"
_CLOSING = "<end_of_utterance>\nAssistant:"
_KEPT_ENCODINGS = 64


@dataclass(frozen=True, slots=True)
class _Path:
    """Where one question lies in the trie."""

    position: int
    picture: list[int]
    subject: list[int]
    last: int


class PackedModel:
    """Not safe from two threads at once: `VisionModel` lets them in one by one."""

    def __init__(self, loader: Loader, taps: Taps | None, cache: Cache) -> None:
        self._identity = loader.model.revision, loader.precision
        self._device = loader.device
        self._taps = taps
        self._cache = cache
        checkpoint, config = loader.checkpoint(), loader.model.config()
        self._tokenizer = checkpoint.tokenizer
        self._stops_early = bool(taps and taps.early_exit)
        depth = taps.answer_layer if taps and taps.early_exit else None
        self._encoder = Encoder(checkpoint, config["vision_config"])
        self._decoder = Decoder(checkpoint, config["text_config"], depth)
        self._encodings: OrderedDict[str, torch.Tensor] = OrderedDict()
        self._pictures_a_pass, self._tokens_a_pass = (
            (1, 700) if self._device.type == "cpu" else (16, 4096)
        )
        head = "lm_head" if "lm_head" in checkpoint else "model.text_model.embed_tokens"
        answers = [self._tokens(word)[0] for word in (" Yes", " No", *"0123456789")]
        self._answer_rows = checkpoint.table(head)[answers].float()
        self._vocabulary = None if self._stops_early else checkpoint.linear(head)

    def answer(self, questions: Sequence[Question]) -> Iterator[tuple[int, VisionOutput]]:
        order = sorted(enumerate(questions), key=lambda it: (it[1].pixels, it[1].subject))
        trie, paths, opening = Trie(), list[_Path](), self._tokens(_OPENING)
        pictures: dict[str, torch.Tensor] = {}
        for done, (position, question) in enumerate(order, 1):
            if question.pixels not in pictures:
                pictures[question.pixels] = self._encoding([q for _, q in order[done - 1 :]])
            size = len(pictures[question.pixels])
            first = size * list(pictures).index(question.pixels)
            text, subject = self._text(question)
            # Negative tokens stand for the rows of the pictures' encodings, laid end to end.
            nodes = trie.add([*opening, *(~row for row in range(first, first + size)), *text])
            seen, said = nodes[len(opening) :][:size], nodes[len(opening) + size :]
            paths.append(_Path(position, seen, [said[n] for n in subject], said[-1]))
            is_last = done == len(order)
            ends_picture = is_last or order[done][1].pixels != question.pixels
            # Ending a pass within a picture's questions means reading that picture again.
            room = self._tokens_a_pass * (1 if ends_picture else 2.5)
            if is_last or len(trie.tokens) > room:
                yield from self._read(trie, paths, torch.cat([*pictures.values()]))
                trie, paths, pictures = Trie(), [], {}

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _text(self, question: Question) -> tuple[list[int], list[int]]:
        """The tokens after the picture, and which of them are the subject."""
        before = _AFTER_PICTURE + question.prompt.before
        start, end = len(before), len(before) + len(question.wording)
        text = before + question.wording + question.prompt.after + _CLOSING + question.prompt.reply
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        spans = enumerate(encoded.offsets)
        return encoded.ids, [n for n, (left, right) in spans if right > start and left < end]

    @torch.inference_mode()
    def _read(
        self, trie: Trie, paths: Sequence[_Path], encodings: torch.Tensor
    ) -> list[tuple[int, VisionOutput]]:
        tokens = torch.tensor(trie.tokens, device=self._device)
        mask = torch.from_numpy(trie.mask()).to(self._device)
        kept, gazes = {}, [list[torch.Tensor]() for _ in paths]
        states = self._decoder.words[tokens.clamp(min=0)].float()
        states[tokens < 0] = encodings.to(states)[~tokens[tokens < 0]]
        steps = self._decoder.layers(states, torch.tensor(trie.depths, device=self._device), mask)
        for number, step in enumerate(steps, 1):
            if heads := [h for at, h in (self._taps.heads if self._taps else ()) if at == number]:
                for gaze, path in zip(gazes, paths, strict=True):
                    if path.subject:
                        attention = step.attention(heads, path.subject, mask)
                        gaze.append(attention.mean(1)[:, path.picture])
            if self._taps and number in (self._taps.subject_layer, self._taps.answer_layer):
                kept[number] = normalize(step.states, dim=-1)
        states = self._decoder.norm(step.states)
        replies = [VisionOutput(0.0) for _ in paths]
        if not self._stops_early:
            answers = _numbers(states[[path.last for path in paths]] @ self._answer_rows.T)
            likelihoods = self._likelihoods(trie, paths, states)
            replies = [
                VisionOutput(float(row[0] - row[1]), row[2:], likelihoods[path.subject])
                for row, path in zip(answers, paths, strict=True)
            ]
        for n, path in enumerate(paths):
            if self._taps and path.subject:
                subject = normalize(kept[self._taps.subject_layer][path.subject].mean(0), dim=0)
                replies[n] = replace(
                    replies[n],
                    state=_numbers(torch.cat([kept[self._taps.answer_layer][path.last], subject])),
                    attention=_numbers(torch.cat(gazes[n]).flatten()) if gazes[n] else nothing(),
                )
        return [(path.position, reply) for path, reply in zip(paths, replies, strict=True)]

    def _likelihoods(self, trie: Trie, paths: Sequence[_Path], states: torch.Tensor) -> Numbers:
        """By node. Only subjects get theirs, since the whole vocabulary is costly to score."""
        nodes = sorted({node for path in paths for node in path.subject})
        if not (nodes and self._vocabulary):
            return nothing()
        logits = self._vocabulary(states[[trie.parents[node] for node in nodes]]).float()
        likelihoods = np.zeros(len(trie.tokens), np.float32)
        said = [trie.tokens[node] for node in nodes]
        likelihoods[nodes] = _numbers(logits.log_softmax(-1)[range(len(nodes)), said])
        return likelihoods

    def _encoding(self, upcoming: Sequence[Question]) -> torch.Tensor:
        """The first question's picture. Those that follow are encoded with it, if that pays."""
        wanted = upcoming[0].pixels
        if not self._recall(wanted):
            batch: dict[str, Question] = {}
            for question in upcoming:
                if len(batch) < self._pictures_a_pass and not self._recall(question.pixels):
                    batch[question.pixels] = question
            for pixels, encoding in zip(batch, self._encode(list(batch.values())), strict=True):
                self._encodings[pixels] = encoding
                if self._cache.persistent:
                    self._cache.put(self._key(pixels), encoding.numpy().tobytes())
        self._encodings.move_to_end(wanted)
        while len(self._encodings) > _KEPT_ENCODINGS:
            self._encodings.popitem(last=False)
        return self._encodings[wanted]

    def _recall(self, pixels: str) -> bool:
        if pixels not in self._encodings and (stored := self._cache.get(self._key(pixels))):
            rows = torch.frombuffer(bytearray(stored), dtype=torch.float16)
            self._encodings[pixels] = rows.view(-1, self._answer_rows.shape[1])
        return pixels in self._encodings

    def _key(self, pixels: str) -> str:
        return digest("encoding", *self._identity, pixels)

    @torch.inference_mode()
    def _encode(self, questions: Sequence[Question]) -> torch.Tensor:
        images = (question.picture.open() for question in questions)
        size = (self._encoder.side, self._encoder.side)
        pixels = np.stack(
            [np.asarray(image.resize(size, Image.Resampling.LANCZOS)) for image in images]
        )
        patches = self._encoder.patches(torch.from_numpy(pixels).to(self._device))
        return self._encoder.tokens(patches).half().cpu()


def _numbers(tensor: torch.Tensor) -> Numbers:
    return tensor.float().cpu().numpy()
