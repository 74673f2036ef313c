"""The one loader: a model's files become objects on a device, and any failure becomes one line."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from groundsight.core.errors import InputError, describe, shorten
from groundsight.models.local.hub import Pretrained
from groundsight.models.local.networks import integers
from groundsight.models.local.networks.devices import choose_device
from groundsight.models.local.precision import Precision

# While transformers loads a model, it changes torch's default type for the whole process.
_LOADING = threading.Lock()


class Loader:
    def __init__(
        self,
        model: Pretrained,
        role: str,
        device: str | None,
        precision: Precision = Precision.FLOAT32,
    ) -> None:
        """`role` says what the model should be, such as "a text encoder"."""
        self.model = model
        self.precision = precision
        self.device = choose_device(device)
        self.folder = model.folder()
        self._role = role

    def load(self, auto_class: str, **options: Any) -> Any:
        """`transformers.<auto_class>.from_pretrained`."""
        # Its bars and advice would break up our own progress display.
        transformers.utils.logging.set_verbosity_error()
        transformers.utils.logging.disable_progress_bar()
        try:
            with _LOADING:
                loaded = getattr(transformers, auto_class).from_pretrained(self.folder, **options)
        except Exception as error:  # wrong architecture, missing file or package: all end alike
            raise self.refusal(describe(error)) from error
        if _has_no_words(getattr(loaded, "tokenizer", loaded)):
            raise self.refusal("its tokenizer's files are missing")
        return loaded

    def refusal(self, why: str) -> InputError:
        return InputError(
            f"{self.model.name} cannot be loaded as {self._role}: {shorten(why, 240)}"
        )

    def network(self, auto_class: str) -> Any:
        """With every weight in the one precision, which suits any architecture."""
        dtype = "auto" if self.precision is Precision.STORED else getattr(torch, self.precision)
        return self.load(auto_class, dtype=dtype).to(self.device).eval()

    def mixed(self, network: Any) -> Any:
        """Readies a loaded network to use the precision in its linear layers alone.

        The residual stream and the norms stay in float32, which keeps the drift small.
        """
        if self.precision is Precision.INT8:
            output = network.get_output_embeddings()  # its rows are read one by one
            integers.convert(network if output is None else network.base_model)
        narrow, vocabulary = self.precision is Precision.BFLOAT16, network.get_input_embeddings()
        for module in network.modules():
            if type(module) is torch.nn.Linear and not narrow:
                module.__class__ = _WideningLinear
            elif module is vocabulary:
                module.register_forward_hook(lambda _, __, rows: rows.float())
            else:
                is_narrow = narrow and isinstance(module, torch.nn.Linear)
                for weights in module.parameters(recurse=False):
                    weights.data = weights.data.to(torch.bfloat16 if is_narrow else torch.float32)
        return network.to(self.device).eval()

    @contextmanager
    def inference(self) -> Iterator[None]:
        """The context in which a `mixed` network runs."""
        with torch.inference_mode():
            if self.precision is Precision.BFLOAT16:
                with torch.autocast(self.device.type, torch.bfloat16):
                    yield
            else:
                yield


def _has_no_words(loaded: Any) -> bool:
    """Without its files transformers makes up a tokenizer, to which every word is unknown."""
    is_tokenizer = isinstance(loaded, transformers.PreTrainedTokenizerBase)
    return is_tokenizer and len(loaded) <= len(loaded.get_added_vocab()) + 1


class _WideningLinear(torch.nn.Linear):
    """Computes in float32 from weights that stay as they were stored, in half the memory."""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        bias = None if self.bias is None else self.bias.float()
        return torch.nn.functional.linear(inputs.float(), self.weight.float(), bias)
