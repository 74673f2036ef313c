"""Settings for calling a chat model."""

from typing import Annotated

from pydantic import SecretStr

from groundsight.settings.base import Flag, Settings


class CallSettings(Settings):
    base_url: Annotated[str | None, Flag("URL")] = None
    """The chat model's endpoint."""
    api_key: Annotated[SecretStr | None, Flag("KEY")] = None
    """Its key (default: the provider's own environment variable)."""
