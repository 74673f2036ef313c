"""Arrays as compact text, for the cache."""

from base64 import b64decode, b64encode

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float32]


def nothing() -> Numbers:
    return np.zeros(0, np.float32)


def to_text(numbers: Numbers) -> str:
    return b64encode(numbers.astype("<f2").tobytes()).decode()


def from_text(text: str) -> Numbers:
    return np.frombuffer(b64decode(text), "<f2").astype(np.float32)
