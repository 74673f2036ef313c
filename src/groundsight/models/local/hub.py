"""Finds pretrained models on the Hugging Face Hub or in a folder, without loading them."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, describe, shorten
from groundsight.core.strict_json import digest

VISION_MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
TEXT_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
VQA_MODEL = "Salesforce/blip-vqa-base"
WORD_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
# Fitted numbers and published figures hold for these commits, whatever is pushed later.
PINNED = {
    VISION_MODEL: "753c1752602b5e739af7a7fa6947a635051897a3",
    VQA_MODEL: "787b3d35d57e49572baabd22884b3d5a05acf072",
    TEXT_MODEL: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    WORD_MODEL: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "google/siglip-base-patch16-224": "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "openai-community/gpt2-large": "32b71b12589c2f8d625668d2335a01cac3249519",
}

# Repositories also hold exports for other runtimes, often several times the weights' size.
_SUPPORT_FILES = ("*.json", "*.txt", "*.model", "*.jinja", "*.tiktoken", "*Pooling/*.json")
_DENSE_FILES = ("*Dense/*",)
_VOCABULARIES = ("tokenizer.json", "vocab*", "*.model", "*.tiktoken")
_WEIGHTS = ("*.safetensors", "pytorch_model*.bin")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pretrained:
    name: str
    revision: str
    """The Hub's commit, or a hash of a folder's files. It belongs in signatures and cache keys."""

    def folder(self, *optional: str) -> Path:
        """Where its files are, for `from_pretrained`. The first use announces a download.

        `optional` files matter if the model has them, and another program may have skipped them.
        """
        if Path(self.name).is_dir():
            return Path(self.name)
        snapshot = _snapshot(self.name, self.revision)
        if not (snapshot and _is_complete(snapshot)):
            return _download(self)
        if absent := [file for file in optional if not (snapshot / file).exists()]:
            with suppress(InputError):  # offline, what is here has to do
                if _listing(self.name, self.revision).keys() & absent:
                    return _download(self)
        return snapshot

    def config(self) -> dict[str, Any]:
        """Its `config.json`, which `find` has fetched. Empty if unreadable: the loader says why."""
        folder = _snapshot(self.name, self.revision) or Path(self.name)
        try:
            return dict(json.loads((folder / "config.json").read_bytes()))
        except (OSError, ValueError):
            return {}


def find(name: str) -> Pretrained:
    """Asks the Hub only the first time that a model is named."""
    if (folder := Path(name).expanduser()).is_dir():
        files = sorted(file for file in folder.iterdir() if file.is_file())
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return Pretrained(str(folder), digest(stamps))
    revision = PINNED.get(name, "main")
    return Pretrained(name, (_snapshot(name, revision) or _first_snapshot(name, revision)).name)


def _snapshot(name: str, revision: str) -> Path | None:
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    if (reference := repository / "refs" / revision).is_file():
        revision = reference.read_text(encoding="utf-8").strip()
    snapshot = repository / "snapshots" / revision
    return snapshot if (snapshot / "config.json").exists() else None


def _first_snapshot(name: str, revision: str) -> Path:
    """Keeps the model's configuration, so that a run which only names it works offline later."""
    from huggingface_hub import hf_hub_download

    if "config.json" not in _listing(name, revision):
        raise InputError(f"model {name!r} has no config.json, so transformers cannot load it")
    with _downloading(name):
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise InputError(f"could not download {name}: {describe(error)}") from error


def _is_complete(snapshot: Path) -> bool:
    """We download weights last, but other programs share the folder and may fetch only those."""
    if not any(next(snapshot.glob(pattern), None) for pattern in _VOCABULARIES):
        return False
    for index in snapshot.glob("*.safetensors.index.json"):
        shards = json.loads(index.read_bytes())["weight_map"].values()
        return all((snapshot / shard).exists() for shard in shards)
    return any(next(snapshot.glob(pattern), None) for pattern in _WEIGHTS)


@cache
def _listing(name: str, revision: str) -> dict[str, int]:
    """The size of each of its files."""
    from huggingface_hub import model_info

    try:
        info = model_info(name, revision=revision, files_metadata=True)
    except Exception as error:  # not found, gated, offline, malformed name: all end alike
        raise InputError(
            f"model {name!r} is neither a folder nor available from the Hugging Face Hub "
            f"({shorten(describe(error), 160)})"
        ) from error
    return {file.rfilename: file.size or 0 for file in info.siblings or ()}


def _download(model: Pretrained) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download

    sizes = _listing(model.name, model.revision)
    support = _matching(sizes, _SUPPORT_FILES + _DENSE_FILES)
    weights = _matching(sizes, _WEIGHTS[:1]) or _matching(sizes, _WEIGHTS[1:])
    if not weights:
        raise InputError(f"model {model.name!r} has no PyTorch weights")
    url = partial(hf_hub_url, model.name, revision=model.revision)
    with _downloading(model.name):
        # Mirrors may list no sizes; each file's own headers still give one.
        size = sum(sizes[file] or get_hf_file_metadata(url(file)).size or 0 for file in weights)
        log.info("Downloading %s (%.0f MB) from Hugging Face, once.", model.name, size / 1e6)
        for files in (support, weights):
            folder = snapshot_download(model.name, revision=model.revision, allow_patterns=files)
    return Path(folder)


def _matching(files: dict[str, int], patterns: tuple[str, ...]) -> list[str]:
    return [
        file
        for file in files
        if any(
            fnmatch(file, pattern) and file.count("/") == pattern.count("/") for pattern in patterns
        )
    ]
