"""The arithmetic that answers do, with the words that ask for each kind."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from groundsight.judges.local.figures.terms import key_set

Values = Sequence[float]


@dataclass(frozen=True, eq=False)
class Operation:
    compute: Callable[[Values], float]
    write: Callable[[Sequence[str]], str]
    cues: frozenset[str]
    gives: str = "amount"
    """`amount` for a result in its operands' unit, `percent`, or `ratio`."""

    def __call__(self, values: Values) -> float:
        try:
            return self.compute(values)
        except ZeroDivisionError:
            return math.nan


def _mean(values: Values) -> float:
    return math.fsum(values) / len(values)


def _halves(items: Sequence[str]) -> str:
    size = len(items) // 2
    return " − ".join(f"({' + '.join(half)}) ÷ {size}" for half in (items[:size], items[size:]))


CHANGE_CUES = key_set(
    """change difference increase decrease growth decline drop rise fall gain gap lead margin
    more less fewer higher lower ahead behind above below extra advantage reduction
    variance range"""
)
RISES = key_set(
    """increase rise rose risen grow grew grown growth gain climb jump up upward improve surge
    expand soar spike double triple"""
)
FALLS = key_set(
    """decrease decline fall fell fallen drop dip shrink shrank shrunk slip slid slide down downward
    reduce reduction plunge sank sunk diminish halve"""
)
HIGHEST = key_set("highest peak maximum largest biggest high")
LOWEST = key_set("lowest minimum smallest bottomed low trough")
_MEAN_CUES = key_set("average mean")
_SHARE_CUES = key_set("percent proportion share ratio fraction portion accounted represents")
LOOKUP = Operation(lambda v: v[0], lambda t: t[0], frozenset())
SUM = Operation(math.fsum, " + ".join, key_set("total sum combined together altogether across"))
MEAN = Operation(_mean, lambda t: f"({' + '.join(t)}) ÷ {len(t)}", _MEAN_CUES)
DIFFERENCE = Operation(lambda v: v[0] - v[1], " − ".join, CHANGE_CUES)
GROWTH = Operation(
    lambda v: 100 * (v[0] - v[1]) / v[1],
    lambda t: f"({t[0]} − {t[1]}) ÷ {t[1]}",
    CHANGE_CUES,
    "percent",
)
SHARE = Operation(
    lambda v: 100 * math.fsum(v[:-1]) / v[-1],
    lambda t: f"({' + '.join(t[:-1])}) ÷ {t[-1]}" if len(t) > 2 else " ÷ ".join(t),
    _SHARE_CUES,
    "percent",
)
SHARE_OF_ALL = Operation(
    lambda v: 100 * v[0] / math.fsum(v),
    lambda t: f"{t[0]} ÷ ({' + '.join(t)})",
    _SHARE_CUES,
    "percent",
)
RATIO = Operation(
    lambda v: v[0] / v[1], " ÷ ".join, key_set("ratio times proportion fold"), "ratio"
)
PRODUCT = Operation(math.prod, " × ".join, key_set("total product worth cost"))
DIFFERENCE_OF_MEANS = Operation(
    lambda v: _mean(v[: len(v) // 2]) - _mean(v[len(v) // 2 :]), _halves, CHANGE_CUES
)
