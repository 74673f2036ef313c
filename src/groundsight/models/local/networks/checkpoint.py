"""A model's weights as layers, read without transformers, whose import alone takes many seconds.

Only the matrix products use the chosen precision. The residual stream and the norms stay in
float32, which keeps the drift small.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from groundsight.models.local.networks import integers
from groundsight.models.local.precision import Precision

Layer = Callable[[Tensor], Tensor]


class Checkpoint:
    def __init__(self, folder: Path, device: torch.device, precision: Precision) -> None:
        self.device = device
        self.dtype = torch.bfloat16 if precision is Precision.BFLOAT16 else torch.float32
        """What attention computes in."""
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self._precision = precision
        files = {file: load_file(file) for file in sorted(folder.glob("*.safetensors"))}
        self._files = {name: file for file, held in files.items() for name in held}
        self._weights = {name: files[file][name] for name, file in self._files.items()}

    def __contains__(self, name: str) -> bool:
        return f"{name}.weight" in self._weights

    def table(self, name: str) -> Tensor:
        """Weights as they are stored, so that rows which are never read stay on the disk."""
        return self.tensor(f"{name}.weight")

    def tensor(self, name: str) -> Tensor:
        return self._weights[name].to(self.device)

    def depth(self, layers: str) -> int:
        inside = (name.removeprefix(layers) for name in self._weights if name.startswith(layers))
        return len({name.split(".")[1] for name in inside})

    def layer_norm(self, name: str, epsilon: float) -> Layer:
        weight, bias = self.table(name).float(), self._bias(name)
        return lambda rows: functional.layer_norm(rows, weight.shape, weight, bias, epsilon)

    def rms_norm(self, name: str, epsilon: float) -> Layer:
        weight = self.table(name).float()

        def normalise(rows: Tensor) -> Tensor:
            lengths: Tensor = torch.linalg.vector_norm(rows, dim=-1, keepdim=True)
            return (rows * (lengths.square() / len(weight) + epsilon).rsqrt()).mul_(weight)

        return normalise

    def linear(self, *names: str, exact: bool = False) -> Layer:
        """Several names make one product, with their outputs side by side."""
        is_converted = not exact and self._precision in (Precision.BFLOAT16, Precision.INT8)
        weights = [(self._borrowed if is_converted else self.table)(it).flatten(1) for it in names]
        weight = torch.cat(weights) if len(names) > 1 else weights[0]
        biases = [bias for name in names if (bias := self._bias(name)) is not None]
        bias = torch.cat(biases) if biases else None
        if is_converted and self._precision is Precision.BFLOAT16:
            return _narrow(weight.bfloat16(), None if bias is None else bias.bfloat16())
        if is_converted and integers.suits(weight):
            return integers.IntegerLinear(weight, bias)
        # Widened for each use, the weights take half the memory.
        return lambda rows: functional.linear(rows.float(), weight.float(), bias)

    def _borrowed(self, name: str) -> Tensor:
        """Mapped by itself, so that its pages leave memory once it has been converted."""
        with safe_open(self._files[f"{name}.weight"], "pt") as file:
            weight: Tensor = file.get_tensor(f"{name}.weight")
        return weight.to(self.device)

    def _bias(self, name: str) -> Tensor | None:
        bias = self._weights.get(f"{name}.bias")
        return None if bias is None else bias.to(self.device, torch.float32)


def _narrow(weight: Tensor, bias: Tensor | None) -> Layer:
    """On a CPU the weights are laid out once for the kernel, which else does so at every call."""
    multiply: Layer = partial(functional.linear, weight=weight, bias=bias)
    if weight.device.type == "cpu":
        packed = torch.ops.mkldnn._reorder_linear_weight(weight)

        def multiply(rows: Tensor, /) -> Tensor:
            products: Tensor = torch.ops.mkldnn._linear_pointwise(
                rows, packed, bias, "none", [], ""
            )
            return products

    return lambda rows: multiply(rows.bfloat16())
