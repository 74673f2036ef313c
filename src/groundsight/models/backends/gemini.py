"""Gemini, through Google's SDK."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from groundsight.core.errors import import_extra
from groundsight.models.backends.base import Options
from groundsight.models.backends.remote import Message, Remote, ended
from groundsight.models.messages import Ending, Reply
from groundsight.models.pictures import Encoded, PictureLimits
from groundsight.models.tokens import patches

if TYPE_CHECKING:
    import httpx2

_ROLES = {"user": "user", "assistant": "model"}
_OPTION_NAMES = {"max_tokens": "max_output_tokens", "schema": "response_json_schema"}
_FILTERS = "safety recitation language blocklist prohibited_content spii image_safety"
_ENDINGS: dict[str | None, Ending] = {
    **dict.fromkeys((None, "stop"), Ending.COMPLETE),
    **dict.fromkeys((*_FILTERS.split(), "image_prohibited_content"), Ending.REFUSED),
    "max_tokens": Ending.CUT_OFF,
}


class Gemini(Remote):
    default_url = "https://generativelanguage.googleapis.com"
    url_variables = ("GOOGLE_GEMINI_BASE_URL",)
    key_variables = ("GOOGLE_API_KEY", "GEMINI_API_KEY")
    price_list = "google"
    limits = PictureLimits(count=900, side=3072, bytes_each=5_000_000, bytes_in_all=18_000_000)

    def connect(self, http: "httpx2.Client") -> None:
        root, _, last = self.endpoint.url.rpartition("/")
        is_version = last in ("v1", "v1beta", "v1alpha")  # the SDK would add a second
        address = {"base_url": root, "api_version": last} if is_version else {}
        self._client = import_extra("google.genai", "gemini").Client(
            api_key=self.required_key(),
            vertexai=False,
            http_options={"base_url": self.endpoint.url, "httpx_client": http} | address,
        )

    def exchange(self, system: str | None, messages: list[Message], options: Options) -> Reply:
        config = {_OPTION_NAMES.get(name, name): value for name, value in options.items()}
        config |= {"system_instruction": system, "automatic_function_calling": {"disable": True}}
        if "schema" in options:
            config["response_mime_type"] = "application/json"
        if effort := config.pop("reasoning_effort", None):
            config["thinking_config"] = {"thinking_level": effort}
        contents = [{"role": _ROLES[role], "parts": [*map(_part, each)]} for role, each in messages]
        models = self._client.models
        return _read(models.generate_content(model=self.model, contents=contents, config=config))

    def embed(self, texts: Sequence[str]) -> tuple[list[list[float]], int]:
        def round_trip() -> tuple[list[list[float]], int]:
            contents = [{"parts": [{"text": text}]} for text in texts]
            response = self._client.models.embed_content(model=self.model, contents=contents)
            return [list(embedding.values) for embedding in response.embeddings], 0

        return self.guarded(round_trip)

    def picture_tokens(self, size: tuple[int, int]) -> int:
        is_tiled = self.model.startswith(("gemini-1", "gemini-2"))
        return 258 * patches(size, 768) if is_tiled else 1120


def _part(part: str | Encoded) -> dict[str, Any]:
    if isinstance(part, str):
        return {"text": part}
    return {"inline_data": {"mime_type": part.media_type, "data": part.data}}


def _read(response: Any) -> Reply:
    def counted(name: str) -> int:
        return getattr(response.usage_metadata, f"{name}_token_count", None) or 0

    if response.candidates:
        candidate = response.candidates[0]
        parts = (candidate.content and candidate.content.parts) or []
        reason = candidate.finish_reason and candidate.finish_reason.value
    else:
        is_blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        parts, reason = [], "safety" if is_blocked else None
    reply = Reply(
        "".join(part.text or "" for part in parts if not part.thought),
        Ending.COMPLETE,
        counted("prompt"),
        counted("candidates") + counted("thoughts"),
        "".join(part.text or "" for part in parts if part.thought),
    )
    return ended(reply, reason, _ENDINGS)
