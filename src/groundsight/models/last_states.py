"""Reads texts with a language model, for MAUVE. Importing this loads torch."""

from collections.abc import Iterator, Sequence

import torch
from transformers import AutoModel, AutoTokenizer

from groundsight.core.errors import InputError, describe, shorten
from groundsight.models import hub


def last_states(
    pretrained: hub.Pretrained, texts: Sequence[str], tokens: int, device: str | None
) -> Iterator[bytes]:
    """The final hidden state at the last of each text's first `tokens` tokens, as float32."""
    hub.quiet_transformers()
    folder, place = pretrained.folder(), hub.choose_device(device)
    try:
        tokenizer = AutoTokenizer.from_pretrained(folder)
        model = AutoModel.from_pretrained(folder, dtype=torch.float32).to(place).eval()
    except Exception as error:  # transformers raises many kinds for a model it cannot run
        problem = shorten(describe(error), 240)
        raise InputError(f"{pretrained.name} is no language model: {problem}") from error
    for text in texts:
        ids = tokenizer.encode(text, truncation=True, max_length=tokens, return_tensors="pt")
        with torch.inference_mode():
            state = model(input_ids=ids.to(place)).last_hidden_state[0, -1]
        yield state.cpu().numpy().tobytes()
