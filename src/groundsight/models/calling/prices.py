"""What tokens cost: the user's prices, else the list that ships with genai-prices."""

from dataclasses import dataclass
from functools import cached_property

from groundsight.models.tokens import Tokens


@dataclass(frozen=True)
class Listing:
    """Where to look a model up. With no provider, it is found by `url`, else by name alone."""

    model: str
    provider: str | None
    url: str


class Prices:
    def __init__(
        self, listing: Listing | None, input_price: float | None, output_price: float | None
    ) -> None:
        """A model with no listing runs in this process, and is free unless prices are given."""
        self._listing = listing
        self._input_price = input_price
        self._output_price = output_price

    def cost(self, tokens: Tokens) -> float | None:
        """US dollars, or None if the price is unknown."""
        given = tokens.input * (self._input_price or 0) + tokens.output * (self._output_price or 0)
        listed_input = self._input_price is None and tokens.input > 0
        listed_output = self._output_price is None and tokens.output > 0
        if self._listing is None or not (listed_input or listed_output):
            return given / 1e6
        if self._provider is None:
            return None
        from genai_prices import Usage, calc_price

        usage = Usage(input_tokens=tokens.input, output_tokens=tokens.output)
        listed = calc_price(usage, self._listing.model, provider_id=self._provider)
        return given / 1e6 + float(
            listed.input_price * listed_input + listed.output_price * listed_output
        )

    @cached_property
    def _provider(self) -> str | None:
        from genai_prices import Usage, calc_price

        if self._listing is None:
            return None
        model, usage = self._listing.model, Usage(input_tokens=1)
        if not self._listing.provider:
            try:
                return calc_price(usage, model, provider_api_url=self._listing.url).provider.id
            except LookupError:
                pass
        try:
            return calc_price(usage, model, provider_id=self._listing.provider).provider.id
        except LookupError:
            return None
