"""What the vision-language model is asked, and what is kept of its output."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

from groundsight.core.picture import Picture
from groundsight.models.local.arrays import Numbers, from_text, nothing, to_text

_SPECIAL_TOKEN = re.compile(r"<(?=[^\s<>]+>)")


@dataclass(frozen=True, slots=True)
class Prompt:
    before: str
    after: str
    reply: str = ""
    """How the reply begins, so that the next token is the answer."""


SHOWS = Prompt('Does this image show "', '"? Answer yes or no.')
HOW_MANY = Prompt("How many ", " are there in the image? Answer with a number.", " ")


@dataclass(frozen=True, slots=True)
class Question:
    picture: Picture
    subject: str
    prompt: Prompt = SHOWS

    @property
    def pixels(self) -> str:
        return self.picture.digest

    @property
    def wording(self) -> str:
        """The subject, unable to pose as one of the model's control tokens."""
        return _SPECIAL_TOKEN.sub("< ", " ".join(self.subject.split()))


@dataclass(frozen=True, slots=True)
class Taps:
    """What to keep of the model's insides. Layers count from 1."""

    subject_layer: int
    answer_layer: int
    heads: tuple[tuple[int, int], ...]
    """The layer and number of each attention head whose weights are kept."""
    early_exit: bool = False
    """Whether the layers after `answer_layer` are skipped, leaving only `VisionOutput.state`."""


@dataclass(frozen=True, slots=True, eq=False)
class VisionOutput:
    """Only `yes` comes from every model."""

    yes: float
    """The log-odds of "Yes" against "No"."""
    digits: Numbers = field(default_factory=nothing)
    """The logits of 0 to 9."""
    likelihoods: Numbers = field(default_factory=nothing)
    """The log-probability of each of the subject's tokens."""
    state: Numbers = field(default_factory=nothing)
    """The hidden state that is about to answer, then the subject's mean one; each of length 1."""
    attention: Numbers = field(default_factory=nothing)
    """For each head in turn, its attention to each cell of the picture as it read the subject."""

    def to_json(self) -> list[Any]:
        arrays = (self.digits, self.likelihoods, self.state, self.attention)
        return [self.yes, *map(to_text, arrays)]

    @classmethod
    def from_json(cls, stored: list[Any]) -> Self:
        return cls(stored[0], *map(from_text, stored[1:]))
