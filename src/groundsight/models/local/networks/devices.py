"""Chooses the device, and tells which number formats it computes in at full speed."""

import logging

import torch

from groundsight.core.errors import InputError, shorten
from groundsight.models.local.networks import integers
from groundsight.models.local.precision import Precision

log = logging.getLogger(__name__)


def choose_device(name: str | None) -> torch.device:
    """A GPU that was not asked for by name, and that does not work, gives way to the CPU."""
    if name is not None:
        return _tried(name)
    if torch.cuda.is_available() or torch.backends.mps.is_available():
        try:
            return _tried("cuda" if torch.cuda.is_available() else "mps")
        except InputError as error:
            log.warning("Models run on the CPU, since %s", error)
    return torch.device("cpu")


def _tried(name: str) -> torch.device:
    """A GPU that this build of torch has no kernels for still allocates, and fails only at work."""
    try:
        ones = torch.ones(2, 2, device=name)
        (ones @ ones).sum().item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {name!r} cannot be used: {shorten(str(error), 120)}") from error
    return ones.device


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
