"""Settings for calling a chat model."""

from typing import Annotated, Any

from pydantic import Field, SecretStr

from groundsight.settings.base import Flag, Settings


class CallSettings(Settings):
    base_url: Annotated[str | None, Flag("URL"), Field(repr=False)] = None
    """The chat model's endpoint."""
    api_key: Annotated[SecretStr | None, Flag("KEY")] = None
    """Its key (default: the provider's own environment variable)."""
    concurrency: Annotated[int | None, Flag("N"), Field(ge=1, le=1024)] = None
    """The most requests in flight (default: 16 to an endpoint, 1 to a Python function)."""
    requests_per_minute: Annotated[float | None, Flag("N"), Field(gt=0)] = None
    """Space requests out to stay under this rate."""
    tokens_per_minute: Annotated[float | None, Flag("N"), Field(gt=0)] = None
    """Space requests out to stay under this many tokens a minute, as estimated."""
    timeout: Annotated[float, Flag("SECONDS"), Field(gt=0, le=86_400)] = 120
    """How long to wait for one reply."""
    retries: Annotated[int, Flag("N"), Field(ge=0, le=100)] = 7
    """How often to repeat a request that was throttled, dropped or met a server error."""
    max_cost: Annotated[float | None, Flag("USD"), Field(ge=0)] = None
    """Stop, resumably, before this command spends more."""
    input_price: Annotated[float | None, Flag("USD"), Field(ge=0)] = None
    """The price of a million input tokens (default: the model's list price)."""
    output_price: Annotated[float | None, Flag("USD"), Field(ge=0)] = None
    """The price of a million output tokens (default: the model's list price)."""
    max_tokens: Annotated[int | None, Flag("N"), Field(ge=1)] = None
    """The longest reply, hidden reasoning included."""
    temperature: Annotated[float | None, Flag("X"), Field(ge=0)] = None
    """The sampling temperature (default: the model's own)."""
    top_p: Annotated[float | None, Flag("X"), Field(gt=0, le=1)] = None
    """The nucleus sampling threshold (default: the model's own)."""
    reasoning_effort: Annotated[str | None, Flag("LEVEL")] = None
    """How hard a reasoning model thinks, in its provider's words, such as low or high."""
    picture_size: Annotated[int, Flag("PIXELS"), Field(ge=16)] = 1568
    """Pictures are shrunk to this longest side before a chat model sees them."""
    tiling: bool = False
    """Let an hf: model cut pictures into tiles, which reads small print and is far slower."""

    def endpoint_beside(
        self, provider: str, spec: object, url: str | None, key: SecretStr | None
    ) -> dict[str, Any]:
        """For a second model, `spec`: the key of our `provider` goes to no other endpoint."""
        if str(spec).partition(":")[0] == provider and url in (None, self.base_url):
            url, key = self.base_url, key or self.api_key
        return {"base_url": url, "api_key": key}
