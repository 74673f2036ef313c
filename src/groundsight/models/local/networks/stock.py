"""Asks any vision-language model, with one ordinary call a question."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from groundsight.models.local.networks.loading import Loader
from groundsight.models.local.questions import Question, VisionOutput


class StockModel:
    def __init__(self, loader: Loader) -> None:
        self._device = loader.device
        self._processor = loader.load("AutoProcessor")
        if not getattr(self._processor, "chat_template", None):
            raise loader.refusal("it has no chat template, so it cannot be asked questions")
        self._network = loader.network("AutoModelForImageTextToText")
        self._yes, self._no = (self._spellings(word) for word in ("Yes", "No"))

    def answer(self, questions: Sequence[Question]) -> Iterator[tuple[int, VisionOutput]]:
        for position, question in enumerate(questions):
            text = question.prompt.before + question.wording + question.prompt.after
            content = [{"type": "image"}, {"type": "text", "text": text}]
            chat = self._processor.apply_chat_template(
                [{"role": "user", "content": content}], add_generation_prompt=True
            )
            image = question.picture.open()
            inputs = self._processor(text=[chat], images=[[image]], return_tensors="pt")
            with torch.inference_mode():
                outputs = self._network(**inputs.to(self._device, self._network.dtype))
            logits = outputs.logits[0, -1].float()
            odds = logits[self._yes].logsumexp(0) - logits[self._no].logsumexp(0)
            yield position, VisionOutput(float(odds))

    def _spellings(self, word: str) -> list[int]:
        """Its tokens with and without a space or a capital, since templates differ in both."""
        tokenizer: Any = self._processor.tokenizer
        forms = (space + form for space in ("", " ") for form in (word, word.lower()))
        encoded = [tokenizer.encode(form, add_special_tokens=False) for form in forms]
        return sorted({tokens[0] for tokens in encoded if len(tokens) == 1} or encoded[0][:1])
