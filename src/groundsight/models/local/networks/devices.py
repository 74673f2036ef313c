"""Chooses the device, and tells which number formats it computes in at full speed."""

import torch

from groundsight.core.errors import InputError, shorten
from groundsight.models.local.networks import integers
from groundsight.models.local.precision import Precision


def choose_device(name: str | None) -> torch.device:
    if name is None:
        fallback = "mps" if torch.backends.mps.is_available() else "cpu"
        name = "cuda" if torch.cuda.is_available() else fallback
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"device {name!r} cannot be used: {shorten(str(error), 120)}") from error


def native_precisions(device: torch.device) -> list[Precision]:
    """Emulated, bfloat16 is several times slower than float32, so that does not count."""
    if device.type == "cuda":
        has_bfloat16 = torch.cuda.is_bf16_supported(including_emulation=False)
        return [Precision.STORED, Precision.BFLOAT16 if has_bfloat16 else Precision.FLOAT16]
    if device.type != "cpu":
        return [Precision.STORED]
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    if has_bfloat16 and torch.backends.cpu.get_cpu_capability() == "AVX512":
        return [Precision.BFLOAT16]
    return [Precision.INT8] if integers.available() else []
