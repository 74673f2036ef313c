"""Arithmetic that needs only the answer: sums that it writes out, and figures that it derives."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations

from groundsight.judges.local.figures import operations
from groundsight.judges.local.figures.matching import Figure, are_in_one_unit
from groundsight.judges.local.figures.outcomes import Outcome, written
from groundsight.judges.local.figures.statements import Statement
from groundsight.text.quantities import Bound

_OPERATOR = re.compile(r"(\)*) ?(?:([+×*÷/−]|[x–-](?= )|plus|minus)) ?(\(*)")
_GLOSS = re.compile(r"^ \([^\W\d][^()\d]*\)")
"""What an operand stands for: "68% (very important) + …"."""
_SIGNS = {"plus": "+", "x": "×", "*": "×", "/": "÷", "minus": "−", "-": "−", "–": "−"}
_EQUALS = re.compile(
    r"\)* ?(?:[=≈]|equals|gives|makes|is)(?: (?:about|roughly|approximately|around))? ?~?"
)
_EXPLAINS = re.compile(r"(?: [a-z]+){0,3} ?[(=:] ?\(*")
_SETS_AGAINST = re.compile(r"\b(?:to|from|versus|vs|against|compared)\b|^ and $")
_NAMES_CHANGE = re.compile(
    r"(?:,| [—–]) (?:up|down|an? (?:difference|gap|range|lead|gain|rise|increase|drop|fall|decline"
    r"|decrease) of)(?: about| roughly)? \Z"
)
_MOST_OPERANDS = 7

Derived = tuple[operations.Operation, Sequence[Figure], float]


def check_equations(statement: Statement, figures: Sequence[Figure]) -> Iterator[Outcome]:
    """Both "24 + 12 + 5 = 41" and "41 tweets (24 + 12 + 5)"."""
    gaps = [_GLOSS.sub("", statement.text[a.span[1] : b.span[0]]) for a, b in pairwise(figures)]
    first = 0
    for last, gap in enumerate([*gaps, ""]):
        if _OPERATOR.fullmatch(gap):
            continue
        result = None
        if _EQUALS.fullmatch(gap) and not _OPERATOR.fullmatch("".join(gaps[last + 1 :][:1])):
            result = figures[last + 1]
        elif first and _EXPLAINS.fullmatch(gaps[first - 1]) and "=" not in gap:
            result = figures[first - 1]
        has_sign = any(re.search("[^-–/ ]", each) for each in gaps[first:last]) or "=" in gap
        if result and last > first and has_sign:
            yield from _equation(figures[first : last + 1], gaps[first:last], result)
        first = last + 1


def _equation(operands: Sequence[Figure], gaps: list[str], result: Figure) -> Iterator[Outcome]:
    formula = operands[0].text + "".join(
        g + it.text for g, it in zip(gaps, operands[1:], strict=True)
    )
    formula = "(" * (formula.count(")") - formula.count("(")) + formula
    formula += ")" * (formula.count("(") - formula.count(")"))
    signs = [_OPERATOR.fullmatch(gap) for gap in gaps]
    tokens = [(it[1], _SIGNS.get(it[2], it[2]), it[3]) for it in signs if it]
    is_product = any(sign in "×÷" for _, sign, _ in tokens)
    values = [it.quantity.value / (100 if it.is_percent and is_product else 1) for it in operands]
    value = _evaluate(values, tokens)
    if not math.isfinite(value):
        return
    readings = [value, value * 100] if result.is_percent and is_product else [value]
    # Each operand may itself have been rounded.
    slack = (
        0.0 if is_product else sum(it.quantity.step for it in operands if it.quantity.decimals) / 4
    )
    holds = any(result.fits(it, (None, 1), (), slack) for it in readings)
    true = min(readings, key=lambda it: abs(it - result.quantity.value))
    decimals = max(2, result.quantity.decimals or 0)
    said = f"{formula} = {written(true, decimals)}{'%' * result.is_percent}"
    reason = f"{said}." if holds else f"{said}, not {result.text}."
    yield Outcome("equation", holds, 1, result.span, reason)


def check_changes(statement: Statement, figures: Sequence[Figure]) -> Iterator[Outcome]:
    """In "from 17% to 24%, up 9 points", the change must be that of the two figures before it."""
    for first, second, change in zip(figures, figures[1:], figures[2:], strict=False):
        between, after = (
            statement.text[a.span[1] : b.span[0]] for a, b in ((first, second), (second, change))
        )
        is_alike = are_in_one_unit(first.quantity, second.quantity)
        is_exact = all(it.quantity.bound is Bound.EXACT for it in (first, second))
        if not (_SETS_AGAINST.search(between) and _NAMES_CHANGE.search(after)):
            continue
        if not is_alike or not is_exact or change.is_open or change.text.isalpha():
            continue
        low, high = sorted((first, second), key=lambda it: it.value)
        gap, slack = high.value - low.value, (first.quantity.step + second.quantity.step) / 2
        growths = [100 * gap / abs(it.value) for it in (first, second) if it.value]
        readings = [(gap, slack)] + [
            (it, it * slack / (gap or 1)) for it in growths if change.is_percent
        ]
        is_in_points = change.quantity.measure in ("points", None)
        is_gap = is_in_points or change.is_percent == first.is_percent
        if is_gap and not any(change.fits(it, (None, 1), (), slack) for it, slack in readings):
            true = written(gap / first.quantity.scale)
            reason = f"The answer's own figures give {high.text} − {low.text} = {true}"
            yield Outcome("equation", False, 1, change.span, f"{reason}, not {change.text}.")


def _evaluate(values: Sequence[float], tokens: Sequence[tuple[str, str, str]]) -> float:
    """Each token is an operator between the brackets that close and those that open."""
    depth, levels = 0, []
    for closing, sign, opening in tokens:
        depth -= len(closing)
        levels.append(2 * depth + (sign in "×÷"))
        depth += len(opening)
    numbers, signs = list(values), [sign for _, sign, _ in tokens]
    while signs:
        n = levels.index(max(levels))
        a, b = numbers[n : n + 2]
        results = {"+": a + b, "−": a - b, "×": a * b, "÷": a / b if b else math.nan}
        numbers[n : n + 2] = [results[signs.pop(n)]]
        del levels[n]
    return numbers[0]


def derivations(figure: Figure, stated: Sequence[Figure]) -> Iterator[Derived]:
    """What can be worked out from the answer's other figures, the nearest first."""
    operands = [
        it
        for it in stated
        if (it is not figure and not it.is_open and not it.text.isalpha())
        or (it.is_percent and it is not figure)
    ][:_MOST_OPERANDS]
    for pair in permutations(operands, 2):
        a, b = values = [it.value for it in pair]
        is_alike = pair[0].is_percent == pair[1].is_percent
        if is_alike and a >= b:
            yield operations.DIFFERENCE, pair, a - b
            yield operations.SUM, pair, a + b
            yield operations.MEAN, pair, operations.MEAN(values)
        if figure.is_percent and is_alike:
            yield operations.SHARE, pair, operations.SHARE(values)
            yield operations.GROWTH, pair, operations.GROWTH(values)
        elif not figure.is_percent:
            yield operations.RATIO, pair, operations.RATIO(values)
            if a >= b or not is_alike:
                yield operations.PRODUCT, pair, a * b / (1 if is_alike else 100)
    for size in range(len(operands), 2, -1):
        for group in combinations(operands, size):
            if len({it.is_percent for it in group}) == 1 and (
                size == 3 or size > len(operands) - 2
            ):
                values = [it.value for it in group]
                yield operations.SUM, group, operations.SUM(values)
                yield operations.MEAN, group, operations.MEAN(values)
