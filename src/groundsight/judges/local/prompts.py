"""What the vision-language model is asked, and what is kept of its reply."""

import re
from dataclasses import dataclass, field

from groundsight.core.picture import Picture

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
    picture: Picture | None
    """None is a plain grey picture: what the model would say without evidence."""
    subject: str
    prompt: Prompt = SHOWS

    @property
    def pixels(self) -> str:
        return self.picture.digest if self.picture else "grey"

    @property
    def wording(self) -> str:
        """The subject, unable to pose as one of the model's control tokens."""
        return _SPECIAL_TOKEN.sub("< ", " ".join(self.subject.split()))


@dataclass(frozen=True, slots=True)
class Reply:
    yes: float
    """The log-odds of "Yes" against "No"."""
    digits: list[float] = field(default_factory=list)
    """The logits of 0 to 9."""
    likelihoods: list[float] = field(default_factory=list)
    """The log-probability of each of the subject's tokens."""
    gaze: list[float] = field(default_factory=list)
    """Where the model looked as it read the subject: a square grid, row by row."""
