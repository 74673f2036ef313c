"""Settings for calling a chat model."""

from typing import Annotated

from pydantic import Field, SecretStr

from groundsight.settings.base import Flag, Settings


class EndpointSettings(Settings):
    """What belongs to one model at one address, and so passes to no second model."""

    base_url: Annotated[str | None, Flag("URL"), Field(repr=False)] = None
    """The chat model's endpoint."""
    api_key: Annotated[SecretStr | None, Flag("KEY")] = None
    """Its key (default: the provider's own environment variable)."""
    requests_per_minute: Annotated[float | None, Flag("N"), Field(gt=0)] = None
    """Space requests out to stay under this rate."""
    tokens_per_minute: Annotated[float | None, Flag("N"), Field(gt=0)] = None
    """Space requests out to stay under this many tokens a minute, as estimated."""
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


class LimitSettings(Settings):
    """What holds for every model that a command calls."""

    concurrency: Annotated[int | None, Flag("N"), Field(ge=1, le=1024)] = None
    """The most requests in flight (default: 16 to an endpoint, 1 to a Python function)."""
    timeout: Annotated[float, Flag("SECONDS"), Field(gt=0, le=86_400)] = 120
    """How long to wait for one reply."""
    retries: Annotated[int, Flag("N"), Field(ge=0, le=100)] = 7
    """How often to repeat a request that was throttled, dropped or met a server error."""
    max_cost: Annotated[float | None, Flag("USD"), Field(ge=0)] = None
    """Stop, resumably, before this command spends more."""


class PictureSettings(Settings):
    picture_size: Annotated[int, Flag("PIXELS"), Field(ge=16)] = 1568
    """Pictures are shrunk to this longest side before a chat model sees them."""
    tiling: bool = False
    """Let an hf: model cut pictures into tiles, which reads small print and is far slower."""


class CallSettings(EndpointSettings, LimitSettings, PictureSettings):
    def endpoint_beside(
        self, provider: str, spec: object, url: str | None = None, key: SecretStr | None = None
    ) -> EndpointSettings:
        """For a second model, `spec`: the key of our `provider` goes to no other endpoint."""
        if str(spec).partition(":")[0] == provider and url in (None, self.base_url):
            url, key = self.base_url, key or self.api_key
        return EndpointSettings.of(self.part(Settings), base_url=url, api_key=key)
