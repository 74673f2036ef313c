"""The one precision policy: a model computes in the first of its formats that the device has."""

import os
import platform
from collections.abc import Sequence
from enum import StrEnum
from importlib.metadata import version

import numpy as np

from groundsight.cache import Cache
from groundsight.core.strict_json import digest


class Precision(StrEnum):
    FLOAT32 = "float32"
    BFLOAT16 = "bfloat16"
    FLOAT16 = "float16"
    INT8 = "int8"
    STORED = "as stored"
    """Whatever the model's own files use. Only for GPUs, whose memory is scarce."""


def choose_precision(wanted: Sequence[Precision], device: str | None, cache: Cache) -> Precision:
    """Falls back on float32. What the device has is cached, as asking it means importing torch."""
    if not wanted:
        return Precision.FLOAT32
    processor = np.show_config(mode="dicts").get("SIMD Extensions")
    gpus = os.environ.get("CUDA_VISIBLE_DEVICES")
    key = digest("precisions", platform.node(), processor, gpus, version("torch"), device)
    if (native := cache.get(key)) is None:
        from groundsight.models.local.networks.devices import choose_device, native_precisions

        cache.put(key, native := native_precisions(choose_device(device)))
    return next((each for each in wanted if each in native), Precision.FLOAT32)
