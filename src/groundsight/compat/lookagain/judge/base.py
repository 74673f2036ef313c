from abc import ABC, abstractmethod
from typing import Any


class BaseJudge(ABC):
    """Subclass it to grade the replies that the rules are unsure of."""

    def __init__(self, model_name: str) -> None:
        self.model_name = model_name

    @abstractmethod
    def evaluate(
        self, question: str, model_answer: str, criteria: str, **kwargs: Any
    ) -> dict[str, Any]:
        """`pass` and `reason`, for the criteria `missing_image` or `text_bias`."""
