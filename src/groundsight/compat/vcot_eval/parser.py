"""Cuts a model's output into steps."""

from typing import Self

from groundsight.text import split_claims
from groundsight.text.steps import Role, split_steps


class ReasoningStep(str):
    """A step's words, which also know whether they observe, infer or conclude."""

    role: Role

    def __new__(cls, text: str, role: Role = Role.OBSERVE) -> Self:
        step = super().__new__(cls, text)
        step.role = role
        return step

    @property
    def text(self) -> str:
        return str(self)


class CoTParser:
    def parse(self, text: str) -> list[ReasoningStep]:
        steps = split_steps(text, split_claims(text, thinking=True))
        return [ReasoningStep(step.text, step.role) for step in steps]
