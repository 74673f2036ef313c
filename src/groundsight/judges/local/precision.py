"""Narrow numbers for matrix products, where the hardware has them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def _has_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 is native here: emulated, it is several times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device.type != "cpu":
        return False
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return bool(native and torch.backends.cpu.get_cpu_capability() == "AVX512")


def prepare(model: torch.nn.Module, device: torch.device) -> None:
    """Move a model to the device, with float32 everywhere but in its linear layers.

    The residual stream and the norms stay wide, which is what keeps the drift small.
    """
    linear = torch.bfloat16 if _has_bfloat16(device) else torch.float32
    for module in model.modules():
        wanted = linear if isinstance(module, torch.nn.Linear) else torch.float32
        for parameter in module.parameters(recurse=False):
            parameter.data = parameter.data.to(wanted)
    model.to(device).eval()


@contextmanager
def inference(device: torch.device) -> Iterator[None]:
    """The context in which a prepared model runs."""
    with torch.inference_mode():
        if _has_bfloat16(device):
            with torch.autocast(device.type, torch.bfloat16):
                yield
        else:
            yield
