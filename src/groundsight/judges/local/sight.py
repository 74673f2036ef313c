"""Puts questions to a vision-language model, and remembers its replies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from groundsight.cache import Cache
from groundsight.core.strict_json import digest
from groundsight.judges.local.loading import load
from groundsight.judges.local.prompts import Question, Reply, Taps
from groundsight.models.hub import Pretrained, choose_device, find

if TYPE_CHECKING:
    from groundsight.judges.local.packed import PackedModel
    from groundsight.judges.local.stock import StockModel


@dataclass(frozen=True)
class Eye:
    model: str
    taps: Taps | None = None


class Sight:
    def __init__(self, eye: Eye, device: str | None, cache: Cache) -> None:
        self._eye = eye
        self._device = device
        self._cache = cache

    @cached_property
    def model(self) -> Pretrained:
        return find(self._eye.model)

    @cached_property
    def identity(self) -> str:
        """A hash of all that decides its replies, the question aside."""
        return digest(self.model.revision, self._eye.taps and astuple(self._eye.taps))

    def ask(self, questions: Iterable[Question]) -> dict[Question, Reply]:
        keys = {question: self._key(question) for question in questions}
        distinct = {key: question for question, key in keys.items()}
        replies = dict(self._cache.through(distinct, self._answer))
        return {question: Reply.from_json(replies[key]) for question, key in keys.items()}

    def close(self) -> None:
        vars(self).pop("_network", None)

    def _key(self, question: Question) -> str:
        asked = (question.pixels, question.wording, astuple(question.prompt))
        return digest("sight", self.identity, *asked)

    def _answer(self, questions: Sequence[Question]) -> Iterator[tuple[int, list[Any]]]:
        return ((position, reply.to_json()) for position, reply in self._network.answer(questions))

    @cached_property
    def _network(self) -> "PackedModel | StockModel":
        from groundsight.judges.local.packed import PackedModel
        from groundsight.judges.local.stock import ROLE, StockModel

        device = choose_device(self._device)
        config = load("AutoConfig", self.model, ROLE)
        # Idefics3 itself shares the architecture, but has Llama 3's vocabulary and template.
        if config.model_type in ("idefics3", "smolvlm") and config.text_config.vocab_size == 49_280:
            return PackedModel(self.model, device, self._eye.taps, self._cache)
        return StockModel(self.model, device)
