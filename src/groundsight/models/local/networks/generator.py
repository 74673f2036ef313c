"""Runs a vision-language model with transformers."""

import re
from collections.abc import Callable
from copy import copy
from functools import update_wrapper
from typing import Any

import torch
from PIL import Image

from groundsight.core.errors import describe, shorten
from groundsight.core.strict_json import valid_unicode
from groundsight.models.backends.base import Options
from groundsight.models.calling.errors import CallError, Trouble
from groundsight.models.local.networks.loading import Loader
from groundsight.models.messages import Ending, Reply, Request
from groundsight.models.pictures import shrink
from groundsight.settings.calls import CallSettings

_DEFAULT_MAX_TOKENS = 512


class Generator:
    def __init__(self, loader: Loader, settings: CallSettings) -> None:
        self._device = loader.device
        self._processor = loader.load("AutoProcessor")
        self._model = model = loader.network("AutoModelForImageTextToText")
        if not hasattr(self._processor, "image_processor"):
            raise loader.refusal("it has no processor for pictures")
        pictures, tokenizer = self._processor.image_processor, self._processor.tokenizer
        self._picture_side = settings.picture_size
        if not settings.tiling and hasattr(pictures, "do_image_splitting"):
            pictures.do_image_splitting = False
            if tile := getattr(pictures, "max_image_size", None):
                pictures.size = type(pictures.size)(**tile)  # else enlarged, only to be shrunk
                self._picture_side = min(self._picture_side, tile["longest_edge"])
        controls = [
            each.content for each in tokenizer.added_tokens_decoder.values() if each.special
        ]
        self._control_token = re.compile("|".join(map(re.escape, controls)) or "(?!)")
        self._window = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        if encode := getattr(model.base_model, "get_image_features", None):
            model.base_model.get_image_features = _RememberingEncoder(encode)

    def generate(self, request: Request, options: Options) -> Reply:
        images = [shrink(picture.open(), self._picture_side) for picture in request.pictures]
        longest = options.get("max_tokens", _DEFAULT_MAX_TOKENS)
        try:
            inputs = self._inputs(request, images)
            length = inputs["input_ids"].shape[1]
            if self._window and length >= self._window:
                message = f"the prompt has {length:,} tokens, and the model reads {self._window:,}"
                raise CallError(Trouble.REJECTED, message)
            longest = min(longest, self._window - length) if self._window else longest
            with torch.inference_mode(), torch.random.fork_rng(devices=[]):
                torch.manual_seed(int(request.key[:8], 16))
                output = self._model.generate(
                    **inputs, max_new_tokens=longest, **_sampling(options)
                )
        except (RuntimeError, ValueError) as error:  # out of memory, or a picture it cannot take
            raise CallError(Trouble.REJECTED, shorten(describe(error), 240)) from error
        written = output[0, length:].tolist()
        ends = self._model.generation_config.eos_token_id
        has_ended = written[-1] in (ends if isinstance(ends, list) else [ends])
        return Reply(
            self._processor.decode(written, skip_special_tokens=True),
            Ending.COMPLETE if has_ended or len(written) < longest else Ending.CUT_OFF,
            length,
            len(written),
            picture_sizes=tuple(image.size for image in images),
        )

    def _inputs(self, request: Request, images: list[Image.Image]) -> Any:
        turns = [("system", [request.system])] if request.system else []
        messages = [
            {
                "role": role,
                "content": [
                    self._text(part) if isinstance(part, str) else {"type": "image"}
                    for part in parts
                ],
            }
            for role, parts in [*turns, *((turn.role, turn.parts) for turn in request.turns)]
        ]
        prompt = self._processor.apply_chat_template(messages, add_generation_prompt=True)
        opening = self._processor.tokenizer.bos_token
        inputs = self._processor(
            text=[prompt],
            images=[images] if images else None,
            add_special_tokens=not (opening and prompt.startswith(opening)),
            return_tensors="pt",
        )
        return inputs.to(self._device, self._model.dtype)

    def _text(self, text: str) -> dict[str, str]:
        """Breaks up control tokens, so that "<image>" in a passage is only text."""
        plain = self._control_token.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)
        return {"type": "text", "text": valid_unicode(plain)}


class _RememberingEncoder:
    """Encoding a picture is most of a short answer's work, and is the same for every question."""

    def __init__(self, encode: Callable[..., Any]) -> None:
        update_wrapper(self, encode)  # transformers picks the arguments by the signature
        self._encode = encode
        self._arguments: dict[str, Any] = {}
        self._features: Any = None

    def __call__(self, *positional: Any, **named: Any) -> Any:
        arguments = {str(at): value for at, value in enumerate(positional)} | named
        if arguments.keys() != self._arguments.keys() or not all(
            _is_same(value, self._arguments[name]) for name, value in arguments.items()
        ):
            self._features, self._arguments = self._encode(*positional, **named), arguments
        return copy(self._features)


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, torch.Tensor) and isinstance(other, torch.Tensor):
        return torch.equal(one, other)
    return one is other


def _sampling(options: Options) -> dict[str, Any]:
    if not options.get("temperature"):
        return {"do_sample": False}
    top_p = options.get("top_p", 1.0)
    return {"do_sample": True, "temperature": options["temperature"], "top_p": top_p, "top_k": 0}
