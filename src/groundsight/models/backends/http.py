"""Any OpenAI-compatible server: vLLM, Ollama, llama.cpp, a gateway."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from groundsight.models.backends import openai_format
from groundsight.models.backends.base import Options
from groundsight.models.backends.remote import Message, Remote
from groundsight.models.messages import Reply
from groundsight.models.pictures import PictureLimits

if TYPE_CHECKING:
    import httpx2


class CompatibleServer(Remote):
    """It reads no provider's variables, so a key meant for OpenAI never goes to another host."""

    limits = PictureLimits(count=999, side=8000, bytes_each=5_000_000, bytes_in_all=30_000_000)
    other_names = MappingProxyType({"max_tokens": "max_completion_tokens"})

    def connect(self, http: "httpx2.Client") -> None:
        self._http = http

    def exchange(self, system: str | None, messages: list[Message], options: Options) -> Reply:
        body = openai_format.chat_body(self.model, system, messages, options)
        return openai_format.read_chat(self._post("chat/completions", body), messages)

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], int]:
        body = {"model": self.model, "input": list(texts)}
        return self.guarded(lambda: openai_format.read_embeddings(self._post("embeddings", body)))

    def _post(self, path: str, body: dict[str, Any]) -> Any:
        url, key = self.endpoint.url.removesuffix("/chat/completions"), self.endpoint.key
        if not urlsplit(self.endpoint.url).path:
            url += "/v1"
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return (
            self._http.post(f"{url}/{path}", json=body, headers=headers).raise_for_status().json()
        )
