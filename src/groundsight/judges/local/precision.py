"""How a model holds its numbers: narrow where the hardware or the memory gains by it."""

from __future__ import annotations

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from groundsight.judges.local import integers

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def _has_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 is native here: emulated, it is several times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device.type != "cpu":
        return False
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return bool(native and torch.backends.cpu.get_cpu_capability() == "AVX512")


def try_integers(model: torch.nn.Module, device: torch.device) -> bool:
    """Moves a model's matrix products to 8 bits, if that is the quickest way on this device."""
    quickest = device.type == "cpu" and not _has_bfloat16(device) and integers.available()
    if quickest:
        integers.convert(model)
    return quickest


class _WideningLinear(torch.nn.Linear):
    """Computes in float32 from weights that stay as they were stored, in half the memory."""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        bias = None if self.bias is None else self.bias.float()
        return torch.nn.functional.linear(inputs.float(), self.weight.float(), bias)


def prepare(model: Any, device: torch.device) -> None:
    """Move a model to the device, to compute in float32 everywhere but in its linear layers.

    The residual stream and the norms stay wide, which is what keeps the drift small.
    """
    narrow, vocabulary = _has_bfloat16(device), model.get_input_embeddings()
    for module in model.modules():
        if type(module) is torch.nn.Linear and not narrow:
            module.__class__ = _WideningLinear
        elif module is vocabulary:
            module.register_forward_hook(lambda _, __, rows: rows.float())
        else:
            is_narrow = narrow and isinstance(module, torch.nn.Linear)
            for parameter in module.parameters(recurse=False):
                parameter.data = parameter.data.to(torch.bfloat16 if is_narrow else torch.float32)
    model.to(device).eval()
    if device.type == "cpu":
        _reuse_freed_memory()


def _reuse_freed_memory() -> None:
    """glibc returns each layer's buffers to the kernel, which costs up to a fifth of the time."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 512 << 20)


@contextmanager
def inference(device: torch.device) -> Iterator[None]:
    """The context in which a prepared model runs."""
    with torch.inference_mode():
        if _has_bfloat16(device):
            with torch.autocast(device.type, torch.bfloat16):
                yield
        else:
            yield
