"""Settings for making and searching an index."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from groundsight.settings.base import Flag, Settings
from groundsight.settings.cluster import ClusterSettings
from groundsight.settings.reading import Location


class EncoderSettings(Settings):
    text_encoder: Annotated[str | None, Flag("SPEC")] = None
    """A sentence encoder by Hugging Face name or folder, or openai:M, gemini:M or http:M
    (default: the index's own, else intfloat/e5-small-v2)."""
    picture_encoder: Annotated[str | None, Flag("MODEL")] = None
    """A CLIP or SigLIP model (default: the index's own, else google/siglip-base-patch16-224)."""
    encoder: Annotated[str | None, Flag("python:MODULE:FUNCTION")] = None
    """Your own encoder of text and pictures into one space, in place of those two."""
    encoder_base_url: Annotated[str | None, Flag("URL"), Field(repr=False)] = None
    """The endpoint of a hosted text encoder."""

    @model_validator(mode="after")
    def _one_kind_of_encoder(self) -> Self:
        if self.encoder and (self.text_encoder or self.picture_encoder):
            raise ValueError("--encoder stands in for --text-encoder and --picture-encoder")
        if self.encoder and not self.encoder.startswith("python:"):
            raise ValueError(
                "--encoder takes python:MODULE:FUNCTION; name a model in --text-encoder or "
                "--picture-encoder"
            )
        return self


class IndexingSettings(EncoderSettings, ClusterSettings):
    modality: Literal["text", "picture", "mixed"] = "mixed"
    """Index the documents' text, their pictures, or both."""
    ocr: bool = True
    """Read the words in pictures that come with no text."""
    query_prefix: Annotated[str | None, Flag("TEXT")] = None
    """What the text encoder expects before a query (default: known for E5 and BGE)."""
    passage_prefix: Annotated[str | None, Flag("TEXT")] = None
    """What it expects before a passage."""
    faiss_factory: Annotated[str | None, Flag("STRING")] = None
    """The FAISS index, such as Flat or IVF1024,SQ8 (default: exact up to 1 GiB of vectors)."""


class IndexSettings(IndexingSettings):
    corpus: Annotated[Location, Flag("CORPUS", positional=True)] = None
    """JSON Lines of {id, text, image, title}, MAVIS's corpus folder, or a folder of pictures,
    PDFs and text files."""
    index: Annotated[Path, Flag("DIR")]
    """The folder to keep the index in."""
    chunk: Annotated[NonNegativeInt | None, Flag("I")] = None
    """Encode only this share of the corpus, counting from 0 or from 1. The last to finish
    completes the index."""
    num_chunks: Annotated[PositiveInt | None, Flag("N")] = None
    """How many shares there are."""
    overwrite: bool = False
    """Replace an index that another encoder made."""
    allow_urls: bool = False
    """Fetch pictures that are given as http(s) URLs."""

    @model_validator(mode="after")
    def _chunk_is_one_of_them(self) -> Self:
        if (self.chunk is None) != (self.num_chunks is None):
            raise ValueError("--chunk and --num-chunks go together")
        if (self.chunk or 0) > (self.num_chunks or 0):
            raise ValueError(f"there is no chunk {self.chunk} among {self.num_chunks}")
        return self


class SearchSettings(EncoderSettings):
    index: Annotated[Path | None, Flag("DIR")] = None
    """The index, from `rag index`."""
    k: Annotated[int, Flag("K"), Field(ge=1, le=10_000)] = 5
    """How many documents to retrieve for each query."""
    bm25: bool = True
    """Match words as well as vectors."""
    query_pictures: bool = True
    """Search with the question's picture as well as its words."""
    probes: Annotated[PositiveInt | None, Flag("N")] = None
    """How many cells of an IVF index to search (default: an eighth of them)."""
