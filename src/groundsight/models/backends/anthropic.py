"""Anthropic, through its SDK."""

from typing import TYPE_CHECKING, Any

from groundsight.core.errors import import_extra
from groundsight.models.backends.base import Options
from groundsight.models.backends.remote import Message, Remote, ended
from groundsight.models.messages import Ending, Reply
from groundsight.models.pictures import Encoded, PictureLimits

if TYPE_CHECKING:
    import httpx2

_REQUIRED_MAX_TOKENS = 8192
_ENDINGS = {
    **dict.fromkeys((None, "end_turn", "stop_sequence"), Ending.COMPLETE),
    "refusal": Ending.REFUSED,
    "max_tokens": Ending.CUT_OFF,
    "model_context_window_exceeded": Ending.CUT_OFF,
}


class Anthropic(Remote):
    default_url = "https://api.anthropic.com"
    url_variables = ("ANTHROPIC_BASE_URL",)
    key_variables = ("ANTHROPIC_API_KEY",)
    price_list = "anthropic"
    limits = PictureLimits(count=100, side=2000, bytes_each=5_000_000, bytes_in_all=30_000_000)

    def connect(self, http: "httpx2.Client") -> None:
        self._client = import_extra("anthropic", "anthropic").Anthropic(
            api_key=self.required_key(),
            base_url=self.endpoint.url.removesuffix("/v1"),  # the SDK adds it
            http_client=http,
            max_retries=0,
            timeout=self.timeout,  # with none given, it refuses a large `max_tokens`
        )

    def exchange(self, system: str | None, messages: list[Message], options: Options) -> Reply:
        output: dict[str, Any] = {}
        if "schema" in options:
            output["format"] = {"type": "json_schema", "schema": options["schema"]}
        if "reasoning_effort" in options:
            output["effort"] = options["reasoning_effort"]
        # The SDK no longer has these. If the API rejects them too, they are dropped and reported.
        sampling = {name: options[name] for name in ("temperature", "top_p") if name in options}
        optional = {"system": system, "output_config": output, "extra_body": sampling}
        message = self._client.messages.create(
            model=self.model,
            max_tokens=options.get("max_tokens", _REQUIRED_MAX_TOKENS),
            messages=[{"role": role, "content": [*map(_block, parts)]} for role, parts in messages],
            **{name: value for name, value in optional.items() if value},
        )
        inputs = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        reply = Reply(
            "".join(block.text or "" for block in message.content if block.type == "text"),
            Ending.COMPLETE,
            sum(getattr(message.usage, name, None) or 0 for name in inputs),
            getattr(message.usage, "output_tokens", None) or 0,
            "".join(block.thinking for block in message.content if block.type == "thinking"),
        )
        return ended(reply, message.stop_reason, _ENDINGS)


def _block(part: str | Encoded) -> dict[str, Any]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    source = {"type": "base64", "media_type": part.media_type, "data": part.base64}
    return {"type": "image", "source": source}
