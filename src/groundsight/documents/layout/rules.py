"""Finds the lines that are drawn across a page, and the edges of shaded bands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from groundsight.documents.layout.phrases import Phrase


@dataclass(frozen=True, slots=True)
class Rule:
    left: float
    right: float
    y: float

    def parts(self, above: Phrase, below: Phrase) -> bool:
        return above.y < self.y < below.y and self.left < below.x < self.right


def rules_on(pixels: np.ndarray, phrases: Sequence[Phrase]) -> list[Rule]:
    """From the top down."""
    import cv2

    size = round(float(np.median([phrase.size for phrase in phrases])))
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    edges = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 1))) > 14).astype(np.uint8)
    for phrase in phrases:  # small print blurs into a line
        top, bottom = (max(0, round(phrase.y + side * phrase.size)) for side in (-0.3, 0.3))
        edges[top:bottom, max(0, round(phrase.left)) : max(0, round(phrase.right))] = 0
    long = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((1, 2 * size + 1)))
    whole = cv2.morphologyEx(long, cv2.MORPH_CLOSE, np.ones((1, 7)))
    _, _, stats, _ = cv2.connectedComponentsWithStats(whole)
    return [
        Rule(x, x + width, y + height / 2)
        for x, y, width, height, _ in stats[1:].tolist()
        if width > 4 * size and height < max(8, size / 2)
    ]
