"""The one loader: a model's files become objects on a device, and any failure becomes one line."""

import threading
from typing import Any

import torch

from groundsight.core.errors import InputError, describe, shorten
from groundsight.models.local.hub import Pretrained
from groundsight.models.local.networks.checkpoint import Checkpoint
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
        import transformers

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

    def checkpoint(self) -> Checkpoint:
        """The bare files, for the networks that are written out here."""
        try:
            return Checkpoint(self.folder, self.device, self.precision)
        except Exception as error:  # a missing file, or one cut off
            raise self.refusal(describe(error)) from error


def _has_no_words(loaded: Any) -> bool:
    """Without its files transformers makes up a tokenizer, to which every word is unknown."""
    from transformers import PreTrainedTokenizerBase

    is_tokenizer = isinstance(loaded, PreTrainedTokenizerBase)
    return is_tokenizer and len(loaded) <= len(loaded.get_added_vocab()) + 1
