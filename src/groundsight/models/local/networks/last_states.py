"""Reads texts with a language model, for MAUVE."""

from collections.abc import Iterator, Sequence

import torch

from groundsight.models.local import hub
from groundsight.models.local.networks.loading import Loader


def last_states(
    pretrained: hub.Pretrained, texts: Sequence[str], tokens: int, device: str | None
) -> Iterator[bytes]:
    """The final hidden state at the last of each text's first `tokens` tokens, as float32."""
    loader = Loader(pretrained, "a language model", device)
    tokenizer, model = loader.load("AutoTokenizer"), loader.network("AutoModel")
    for text in texts:
        ids = tokenizer.encode(text, truncation=True, max_length=tokens, return_tensors="pt")
        with torch.inference_mode():
            state = model(input_ids=ids.to(loader.device)).last_hidden_state[0, -1]
        yield state.cpu().numpy().tobytes()
