"""`rag index`: a corpus in, an index out. Whatever stops it, the earlier index stays usable."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

from groundsight.cache import Cache
from groundsight.core.errors import InputError, RunStopped
from groundsight.core.files import locked, writing_to
from groundsight.core.strict_json import digest
from groundsight.rag.corpus.documents import Document, Skipped
from groundsight.rag.corpus.reading import read_corpus
from groundsight.rag.index import assembly, parts
from groundsight.rag.index.encoders import Encoder, EncoderSpec, Space, runs_elsewhere
from groundsight.rag.index.encoding import encode_batch
from groundsight.rag.index.manifest import LIBRARY, SKIPPED, Manifest, read_manifest
from groundsight.rag.index.sharing import encode_on_cluster
from groundsight.rag.index.vectors import check_factory
from groundsight.rag.locations import stamp
from groundsight.run.progress import progress
from groundsight.settings.rag_index import IndexSettings

_FEWEST_BATCHES = 32
"""So that even a small corpus can be shared among chunks, and resumed."""
_LARGEST_BATCH = 256

Batches = dict[Path, Sequence[Document]]
"""By the file that holds each one's part."""


@dataclass(frozen=True)
class Indexed:
    manifest: Manifest | None
    """None while other chunks have yet to finish."""
    encoded: int
    """How many documents this command encoded."""
    awaited: int = 0
    """How many are left to other chunks."""
    skipped: list[Skipped] = field(default_factory=list)
    listing: Path | None = None
    """The file that lists those."""


def build_index(settings: IndexSettings) -> Indexed:
    folder = settings.index
    earlier = read_manifest(folder)
    documents, unread = _read(settings)
    spec = _spec(settings, None if settings.overwrite else earlier, documents)
    with Cache(settings.cache_folder) as cache, Encoder(spec, cache) as encoder:
        batches = _batches(documents, encoder, folder / assembly.PARTS)
        names = [path.name for path in batches]
        identity = digest(
            names, list(map(astuple, unread)), spec.query_prefix, settings.faiss_factory
        )
        if earlier and _is_current(earlier, identity, folder):
            return _finished(earlier, 0, folder)
        if settings.faiss_factory:
            for vector in encoder.fingerprints().values():
                check_factory(settings.faiss_factory, len(vector))
        with writing_to(folder):
            (folder / assembly.PARTS).mkdir(parents=True, exist_ok=True)
        try:
            encoded = _encode(encoder, _own_share(batches, settings), settings)
            with locked(folder, wait=True):
                manifest = read_manifest(folder)
                if not (manifest and _is_current(manifest, identity, folder)):
                    if awaited := sum(len(b) for path, b in batches.items() if not path.exists()):
                        return Indexed(None, encoded, awaited)
                    manifest = _publish(identity, list(batches), unread, encoder, settings)
                return _finished(manifest, encoded, folder)
        except OSError as error:
            raise RunStopped(f"cannot write to {folder}: {error.strerror or error}") from error


def _read(settings: IndexSettings) -> tuple[list[Document], list[Skipped]]:
    if settings.corpus is None:
        raise InputError("name a corpus: a file of documents, or a folder")
    if Path(settings.corpus).resolve() == settings.index.resolve():
        raise InputError("the index needs a folder of its own; change --index")
    documents, unread = [], []
    for item in read_corpus(settings.corpus, without=settings.index):
        if isinstance(item, Skipped):
            unread.append(item)
        elif settings.modality == "picture" and not item.image:
            unread.append(Skipped(item.id, "has no picture", is_error=False))
        else:
            documents.append(item)
    if not documents:
        raise assembly.nothing_readable(unread)
    return documents, unread


def _spec(
    settings: IndexSettings, earlier: Manifest | None, documents: list[Document]
) -> EncoderSpec:
    """An index keeps the encoders that made it."""
    made_by = earlier.models if earlier else {}
    fields = {Space.TEXT: "text_encoder", Space.PICTURE: "picture_encoder"}
    kept = {
        name: made_by[space]
        for space, name in fields.items()
        if space in made_by and not getattr(settings, name) and not runs_elsewhere(made_by[space])
    }
    spec = EncoderSpec.chosen(
        settings.model_copy(update=kept),
        has_pictures=any(document.image for document in documents),
    )
    is_joint = Space.JOINT in spec.models
    for space, name in made_by.items():
        if spec.models.get(space, name) != name or is_joint != (space is Space.JOINT):
            chosen = spec.models.get(space) or " and ".join(spec.models.values())
            raise InputError(
                f"{settings.index} was made with the encoder {name}, not {chosen}; "
                "change --index or pass --overwrite"
            )
    return replace(spec, pooling_from_files=earlier.pooling_from_files) if earlier else spec


def _batches(documents: list[Document], encoder: Encoder, folder: Path) -> Batches:
    spec = encoder.spec
    recipe = digest(
        *(parts.FORMAT, encoder.signature(), spec.passage_prefix),
        *(spec.modality, spec.ocr, spec.allow_urls),
    )
    size = min(max(len(documents) // _FEWEST_BATCHES, 1), _LARGEST_BATCH)
    batches: Batches = {}
    for start in range(0, len(documents), size):
        batch = documents[start : start + size]
        contents = [
            (it.id, it.title, it.text, it.caption, it.image, it.image and stamp(it.image))
            for it in batch
        ]
        batches[folder / f"{digest(recipe, contents)}.npz"] = batch
    return batches


def _own_share(batches: Batches, settings: IndexSettings) -> Batches:
    """What this chunk has yet to encode."""
    count = settings.num_chunks or 1
    own = list(batches)[(settings.chunk or 0) % count :: count]
    return {path: batches[path] for path in own if not path.exists()}


def _encode(encoder: Encoder, batches: Batches, settings: IndexSettings) -> int:
    paths, work = list(batches), list(batches.values())
    done: Iterable[tuple[int, parts.Part]]
    if settings.ray and work:
        done = encode_on_cluster(encoder.spec, work, settings)
    else:
        done = enumerate(encode_batch(encoder, batch) for batch in work)
    with progress(total := sum(map(len, work)), "documents") as advance:
        for at, part in done:
            part.save(paths[at])
            advance(len(work[at]))
    return total


def _publish(
    identity: str,
    files: list[Path],
    unread: list[Skipped],
    encoder: Encoder,
    settings: IndexSettings,
) -> Manifest:
    spec, folder = encoder.spec, settings.index
    manifest = Manifest(
        identity=identity,
        modality=spec.modality,
        models=spec.models,
        query_prefix=spec.query_prefix,
        pooling_from_files=spec.pooling_from_files,
        fingerprints=encoder.fingerprints(),
    )
    target, with_words = manifest.files(folder), spec.modality != "picture"
    contents = assembly.assemble(
        files, unread, target, factory=settings.faiss_factory, with_words=with_words
    )
    manifest.documents, manifest.read_by_ocr = contents.documents, contents.read_by_ocr
    manifest.tables = contents.tables
    manifest.publish(folder)
    assembly.tidy(folder, target)
    return manifest


def _is_current(manifest: Manifest, identity: str, folder: Path) -> bool:
    names = (LIBRARY, SKIPPED, *(f"{table}.faiss" for table in manifest.tables))
    files = manifest.files(folder)
    return manifest.identity == identity and all((files / name).is_file() for name in names)


def _finished(manifest: Manifest, encoded: int, folder: Path) -> Indexed:
    with (listing := manifest.files(folder) / SKIPPED).open("rb") as file:
        skipped = [Skipped(**json.loads(line)) for line in file]
    return Indexed(manifest, encoded, skipped=skipped, listing=listing)
