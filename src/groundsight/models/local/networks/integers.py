"""Matrix products in 8-bit integers, which x86 processors do twice as fast as in float32.

A few channels of a transformer are far larger than the rest, and would use up all 8 bits. So inputs
and weights are both rotated first, which leaves their product alone and spreads those channels out.
Each token is then scaled by itself, so that no result depends on what else is in the batch.
"""

import math
from functools import cache

import torch

_BLOCK = 64
_ZERO = 128
# AVX2 adds pairs of products in 16 bits, so one side must give up a bit: 2 · 255 · 63 < 2¹⁵.
_LARGEST_INPUT, _LARGEST_WEIGHT = 127, 63


@cache
def available() -> bool:
    """Whether this processor and this build of torch have the kernels."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    try:
        IntegerLinear(torch.ones(_BLOCK, _BLOCK), None)(torch.ones(1, _BLOCK))
    except (AttributeError, RuntimeError):
        return False
    return True


def suits(weight: torch.Tensor) -> bool:
    """Narrow layers, such as a classifier's, take no time and so stay exact."""
    return weight.shape[1] % _BLOCK == 0 and len(weight) >= _BLOCK


class IntegerLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        weight, scales = _rotated(weight.detach().float(), _LARGEST_WEIGHT)
        self._packed = torch.ops.onednn.qlinear_prepack(weight.round_().to(torch.int8), None)
        self._scales = scales.flatten()
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        self._bias = torch.zeros(len(scales)) if bias is None else bias.detach().float()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _rotated(inputs.float().flatten(0, -2), _LARGEST_INPUT)
        unsigned = rows.add_(_ZERO + 0.5).int().to(torch.uint8)  # by way of int32 is quicker
        products: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            *(unsigned, 1.0, _ZERO, self._packed, self._scales, self._zeros),
            *(None, 1.0, 0, torch.float32, "none", [], ""),  # no bias, rescaling or activation
        )
        torch.addcmul(self._bias, products, scales, out=products)
        return products.view((*inputs.shape[:-1], -1))


def _rotated(rows: torch.Tensor, largest: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The rows rotated and scaled to reach `largest`, and what each was divided by."""
    rows = (rows.reshape(-1, _BLOCK) @ _hadamard()).view(rows.shape)
    reach = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scales = reach.clamp(min=1e-12) / largest
    return rows.mul_(1 / scales), scales


@cache
def _hadamard() -> torch.Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return matrix / math.sqrt(_BLOCK)
