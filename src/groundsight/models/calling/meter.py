"""Counts one model's calls, tokens and cost."""

import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from groundsight.core.errors import InputError
from groundsight.core.estimate import Estimate
from groundsight.models.calling.budget import Budget
from groundsight.models.calling.prices import Prices
from groundsight.models.tokens import Tokens

_COUNTS = ("calls", "cached", "retries", "failed", "input_tokens", "output_tokens")


class Meter:
    def __init__(self, name: str, prices: Prices, budget: Budget) -> None:
        self._name = name
        self._prices = prices
        self._budget = budget
        self._counts: Counter[str] = Counter()
        self._cost: float | None = 0.0
        self._worst_overrun = 1.0
        self._lock = threading.Lock()

    def count(self, **counts: int) -> None:
        with self._lock:
            self._counts.update(counts)

    def reserving(self, expected: Tokens, stop: threading.Event) -> AbstractContextManager[None]:
        """Holds the expected cost, scaled by the most that any call has exceeded its estimate."""
        cost = 0.0 if self._budget.limit is None else self._prices.cost(expected)
        if cost is None:
            raise InputError(f"--max-cost cannot be kept to: {self._no_price}")
        return self._budget.holding(cost * self._worst_overrun, stop)

    def charge(self, used: Tokens, expected: Tokens) -> None:
        cost = self._prices.cost(used)
        foreseen = self._budget.limit is not None and self._prices.cost(expected)
        self._budget.charge(cost or 0.0)
        with self._lock:
            self._counts.update(calls=1, input_tokens=used.input, output_tokens=used.output)
            self._cost = None if cost is None or self._cost is None else self._cost + cost
            if cost and foreseen:
                self._worst_overrun = max(self._worst_overrun, cost / foreseen)

    def estimate(self, calls: Sequence[Tokens]) -> Estimate:
        costs = [self._prices.cost(tokens) for tokens in calls]
        priced = None not in costs
        return Estimate(
            calls=len(calls),
            input_tokens=sum(tokens.input for tokens in calls),
            output_tokens=sum(tokens.output for tokens in calls),
            cost=sum(cost or 0.0 for cost in costs) if priced else None,
            caveats=() if priced else (self._no_price,),
        )

    def usage(self) -> dict[str, Any]:
        with self._lock:
            cost = None if self._cost is None else round(self._cost, 8)
            return {**{name: self._counts[name] for name in _COUNTS}, "cost": cost}

    @property
    def _no_price(self) -> str:
        return f"the price of {self._name} is unknown; give --input-price and --output-price"
