"""What a dry run reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """The work that is not in the cache yet."""

    checks: int = 0
    calls: int = 0
    """Requests to a chat model."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """US dollars; None when the model's price is unknown."""
    caveats: tuple[str, ...] = ()
    """Why the counts are not exact, if they are not."""

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.checks + other.checks,
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            tuple(dict.fromkeys(self.caveats + other.caveats)),
        )
