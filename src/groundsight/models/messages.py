"""What is sent to a chat model, and what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest

Part = str | Picture


@dataclass(frozen=True)
class Turn:
    role: Literal["user", "assistant"]
    parts: Sequence[Part]


@dataclass(frozen=True)
class Request:
    parts: Sequence[Part]
    """The user's message: text and pictures, in the order the model should meet them."""
    system: str | None = None
    history: Sequence[Turn] = ()
    """The turns before this message."""
    schema: Mapping[str, Any] | None = None
    """A JSON schema for the reply. Not every model enforces one, so the text should ask too."""
    sample: int = 0
    """Requests that differ only in this are asked, and cached, apart."""
    max_tokens: int | None = None
    """The longest reply, unless the settings give one."""
    expected_tokens: int = 100
    """The likely length of the reply, for estimates."""

    @property
    def turns(self) -> list[Turn]:
        return [*self.history, Turn("user", self.parts)]

    @property
    def pictures(self) -> list[Picture]:
        return [part for turn in self.turns for part in turn.parts if isinstance(part, Picture)]

    @property
    def text(self) -> str:
        """All of its words."""
        texts = [part for turn in self.turns for part in turn.parts if isinstance(part, str)]
        return "\n".join([self.system, *texts] if self.system else texts)

    @property
    def key(self) -> str:
        """A hash of the content, in which a picture is its pixels."""
        turns = [
            (turn.role, [part if isinstance(part, str) else [part.digest] for part in turn.parts])
            for turn in self.turns
        ]
        return digest(self.system, turns, self.schema, self.sample)


class Ending(StrEnum):
    COMPLETE = "complete"
    CUT_OFF = "cut off"
    REFUSED = "refused"
    """The provider marked it so. A refusal in the model's own words is `COMPLETE`."""
    EMPTY = "empty"


@dataclass(frozen=True)
class Reply:
    text: str
    ending: Ending = Ending.COMPLETE
    input_tokens: int = 0
    output_tokens: int = 0
    reasoning: str = ""
    """What the model thought before it answered, where it shows that. Never part of `text`."""
    picture_sizes: tuple[tuple[int, int], ...] = ()
    """Each picture's width and height as sent."""
    prompt_cut: bool = False
    """The server counted far fewer tokens than were sent, so it probably read only a part."""
    dropped: tuple[str, ...] = ()
    """Parameters that the model rejected, and answered without."""
    no_content: bool = False
    """The server sent null, not even empty text."""
    window_full: bool = False
    """The pictures may not all have fitted the server's context window, which it does not say."""

    @property
    def problem(self) -> str | None:
        """Why this is not a whole answer to the whole request, if it is not."""
        if self.prompt_cut:
            return (
                f"the prompt was probably truncated: the server read only {self.input_tokens:,} "
                "tokens of it; give the model a larger context window"
            )
        return _PROBLEMS.get(self.ending)


_PROBLEMS = {
    Ending.CUT_OFF: "the reply was truncated at the token limit; raise --max-tokens",
    Ending.REFUSED: "the model refused, or its provider's filter blocked the reply",
    Ending.EMPTY: (
        "the reply was empty; a reasoning model may need a larger token budget (--max-tokens)"
    ),
}
WINDOW_FULL = (
    "Some requests did not fit Ollama's default window of 4,096 tokens, past which it drops the "
    "earliest pictures without a word. Unless you raised OLLAMA_CONTEXT_LENGTH, raise it and run "
    "again with --no-cache."
)
