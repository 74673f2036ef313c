"""Settings that change what a metric gives. They are all part of a run's signature."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from groundsight.settings.base import Flag, Settings


class ScoringSettings(Settings):
    protocol: Literal["groundsight", "mavis"] = "groundsight"
    """`mavis` follows that paper exactly: every sentence counts, alone and as written."""
    k: Annotated[PositiveInt, Flag("K")] = 10
    """The cut-off of retrieval metrics that are named without @k."""
    relevance_level: Annotated[float, Flag("GRADE"), Field(gt=0)] = 1
    """The lowest grade that counts as relevant, as trec_eval's -l. nDCG uses every grade."""
    diversity_threshold: Annotated[int | None, Flag("BITS"), Field(ge=0)] = None
    """Call two pictures duplicates by mmrag-eval's rule, when their pHashes differ in fewer bits
    than this; it uses 10 (default: align the pictures and compare them)."""
    mauve_model: Annotated[str, Flag("MODEL")] = "openai-community/gpt2-large"
    """The language model whose features `mauve` compares, by Hugging Face name or folder."""
