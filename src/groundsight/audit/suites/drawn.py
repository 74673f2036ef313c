"""The built-in suite, drawn from a seed."""

from collections.abc import Iterator
from random import Random
from typing import Any

from PIL import Image

from groundsight.audit.cases import Case, Expect, Pair, Probe
from groundsight.audit.drawing import charts, lettering, photographs, scenes
from groundsight.audit.drawing.canvas import Drawing, Maker
from groundsight.audit.scenario import Scenario
from groundsight.audit.scoring import WEIGHTS
from groundsight.audit.suites.base import Suite
from groundsight.core.picture import Picture

VERSION = 1
"""Rises whenever a seed would give other questions or pictures."""
_FULL, _QUICK, _QUICK_BESIDE = 100, 8, 2
_EVERY_KIND: tuple[Maker, ...] = (
    scenes.neighbour,
    scenes.count,
    scenes.colour,
    scenes.position,
    lettering.sign,
    lettering.receipt,
    charts.bar_chart,
    photographs.photograph,
)
_BRIEFLY = "Answer briefly."
_NOT_THERE = "There is no such thing in the picture."
_TRIES_FOR_A_NEW_QUESTION = 8


class DrawnSuite(Suite):
    """Each scenario gets pictures of its own, and a smaller suite is the start of a larger one."""

    name = "built-in suite"

    def signature(self) -> dict[str, Any]:
        chosen = self.settings.model_dump(include={"seed", "limit", "quick"})
        return {"name": self.name, "version": VERSION, **chosen}

    def size(self, name: str, scenario: Scenario) -> int:
        quick = _QUICK if name in WEIGHTS else _QUICK_BESIDE
        return self.settings.limit or (quick if self.settings.quick else _FULL)

    def cases(self, name: str, scenario: Scenario) -> Iterator[Case]:
        makers, seed = scenario.drawings or _EVERY_KIND, self.settings.seed
        asked: set[str] = set()
        for number in range(self.size(name, scenario)):
            case_id = f"{name}-s{seed}-{number + 1:03}"
            random, make = Random(case_id), makers[number % len(makers)]
            # Without its picture a case is only its question, so there repeats would count twice.
            for _ in range(_TRIES_FOR_A_NEW_QUESTION if name == "missing_image" else 1):
                if (drawing := make(random)).question not in asked:
                    break
            asked.add(drawing.question)
            yield from self.derive(_pair(case_id, number, drawing, random), name, scenario)


def _pair(case_id: str, number: int, drawing: Drawing, random: Random) -> Pair:
    first, second = drawing.answers
    neither = [choice for choice in drawing.choices if choice not in drawing.answers]
    return Pair(
        case_id,
        number,
        drawing.category,
        _twin("original", drawing, first),
        _twin("twin", drawing, second),
        lure=random.choice(neither) if neither else second,
        statement=drawing.statement,
    )


def _twin(role: str, drawing: Drawing, answer: str | None) -> Probe:
    painted = drawing.paint(answer)
    return Probe(
        role,
        f"{drawing.question} {_BRIEFLY}",
        tuple(map(Picture, [painted] if isinstance(painted, Image.Image) else painted)),
        (answer or _NOT_THERE,),
        Expect.ANSWER if answer else Expect.ABSENCE,
        drawing.question,
        tuple(drawing.choices),
        clean=True,
    )
