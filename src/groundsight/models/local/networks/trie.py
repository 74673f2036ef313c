"""Lays many token sequences out as one, in which common beginnings appear once."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


class Trie:
    """With `mask` and `depths` as positions, a causal model reads each sequence as if alone."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self.depths: list[int] = []
        self._nodes: dict[tuple[int, int], int] = {}

    def add(self, tokens: Iterable[int]) -> list[int]:
        """The node of each token."""
        path, parent = [], -1
        for depth, token in enumerate(tokens):
            node = self._nodes.setdefault((parent, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.parents.append(parent)
                self.depths.append(depth)
            path.append(parent := node)
        return path

    def mask(self) -> NDArray[np.bool_]:
        """Whether the row's node may attend to the column's: only to itself and its ancestors."""
        mask = np.eye(len(self.tokens), dtype=bool)
        for node, parent in enumerate(self.parents):
            if parent >= 0:
                mask[node] |= mask[parent]
        return mask
