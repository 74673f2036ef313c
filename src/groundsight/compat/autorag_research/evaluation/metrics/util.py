"""Decorators that give None for each row that lacks a field."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from groundsight.compat.autorag_research.util import convert_inputs_to_list

Function = Callable[..., Any]


def metric_loop(fields_to_check: list[str]) -> Callable[[Function], Function]:
    """For a function of a list of rows."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        @convert_inputs_to_list
        def on_filled_rows(metric_inputs: list[Any], **kwargs: Any) -> list[Any]:
            rows = enumerate(metric_inputs)
            filled = {at: row for at, row in rows if row.is_fields_notnone(fields_to_check)}
            values = function(list(filled.values()), **kwargs) if filled else []
            scores = dict(zip(filled, values, strict=True))
            return [scores.get(at) for at in range(len(metric_inputs))]

        return on_filled_rows

    return decorate


def metric(fields_to_check: list[str]) -> Callable[[Function], Function]:
    """For a function of one row."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def row_by_row(metric_inputs: list[Any], **kwargs: Any) -> list[Any]:
            return [function(row, **kwargs) for row in metric_inputs]

        return metric_loop(fields_to_check)(row_by_row)

    return decorate


def calculate_inner_product(a: ArrayLike, b: ArrayLike) -> float:
    return float(np.dot(a, b))


def calculate_cosine_similarity(a: ArrayLike, b: ArrayLike) -> float:
    return float(np.dot(a, b) / np.sqrt(np.dot(a, a) * np.dot(b, b)))


def calculate_l2_distance(a: ArrayLike, b: ArrayLike) -> float:
    return float(np.linalg.norm(np.subtract(a, b)))
