"""OpenAI, through its SDK."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from groundsight.core.errors import import_extra
from groundsight.models.backends import openai_format
from groundsight.models.backends.base import Options
from groundsight.models.backends.remote import Message, Remote
from groundsight.models.messages import Reply
from groundsight.models.pictures import PictureLimits
from groundsight.models.tokens import patches

if TYPE_CHECKING:
    import httpx2


class OpenAI(Remote):
    """Uses Chat Completions, since the Responses API stores requests unless told not to."""

    default_url = "https://api.openai.com/v1"
    url_variables = ("OPENAI_BASE_URL",)
    key_variables = ("OPENAI_API_KEY",)
    price_list = "openai"
    limits = PictureLimits(count=500, side=2048, bytes_each=5_000_000, bytes_in_all=45_000_000)

    def connect(self, http: "httpx2.Client") -> None:
        self._client = import_extra("openai", "openai").OpenAI(
            api_key=self.required_key(), base_url=self.endpoint.url, http_client=http, max_retries=0
        )

    def exchange(self, system: str | None, messages: list[Message], options: Options) -> Reply:
        # Without `detail`, some models put no cap on a picture's tokens.
        body = openai_format.chat_body(self.model, system, messages, options, detail="high")
        if "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        response = self._client.chat.completions.with_raw_response.create(**body)
        return openai_format.read_chat(response.http_response.json(), messages)

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], int]:
        def round_trip() -> tuple[list[list[float]], int]:
            response = self._client.embeddings.with_raw_response.create(
                model=self.model, input=list(texts), encoding_format="float"
            )
            return openai_format.read_embeddings(response.http_response.json())

        return self.guarded(round_trip)

    def picture_tokens(self, size: tuple[int, int]) -> int:
        if self.model.startswith("gpt-4o-mini"):
            return 2833 + 5667 * _tiles(size)
        if "mini" in self.model or "nano" in self.model:
            return math.ceil(1.62 * min(patches(size, 32), 1536))
        if self.model.startswith("gpt-4"):
            return 85 + 170 * _tiles(size)
        if self.model == "gpt-5" or self.model.startswith("gpt-5-"):
            return 70 + 140 * _tiles(size)
        return math.ceil(1.2 * min(patches(size, 32), 2500))


def _tiles(size: tuple[int, int]) -> int:
    scale = min(1.0, 768 / min(size))
    return patches((round(size[0] * scale), round(size[1] * scale)), 512)
