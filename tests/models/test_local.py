"""The loader that all local models share, on a tiny encoder with random weights."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import save_file

from groundsight.core.errors import InputError
from groundsight.models.embeddings import open_embedder
from groundsight.models.local import hub
from groundsight.models.local.entailment import EntailmentModel
from groundsight.models.local.networks import devices
from groundsight.models.local.precision import Precision
from groundsight.settings.calls import CallSettings
from groundsight.settings.rag_index import IndexSettings

TEXTS = ["a red cat", "a blue dog and a red cat"]
WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] a red blue cat dog and"


@pytest.fixture
def encoder(tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=16, num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(folder := tmp_path / "encoder")
    vocabulary = {word: n for n, word in enumerate(WORDS.split())}
    transformers.BertTokenizer(vocabulary).save_pretrained(folder)
    return folder


def add_modules(folder, **configs):
    modules = [{"type": "sentence_transformers.models.Transformer", "path": ""}]
    for n, (kind, config) in enumerate(configs.items(), 1):
        modules.append({"type": f"sentence_transformers.models.{kind}", "path": f"{n}_{kind}"})
        (folder / f"{n}_{kind}").mkdir()
        (folder / f"{n}_{kind}" / "config.json").write_text(json.dumps(config))
    (folder / "modules.json").write_text(json.dumps(modules))


def embed(folder, cache, **options):
    with open_embedder(f"local:{folder}", CallSettings(), cache, **options) as embedder:
        return embedder.embed(TEXTS)


def expected(folder, pool):
    """Each text alone, so that there is no padding."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder)
    with torch.no_grad():
        rows = [pool(model(**tokenizer(text, return_tensors="pt"))[0][0]) for text in TEXTS]
    return pytest.approx(torch.nn.functional.normalize(torch.stack(rows)).numpy(), abs=1e-5)


@pytest.mark.parametrize(
    ("config", "pool"),
    [
        ({"pooling_mode": "cls"}, lambda states: states[0]),
        ({"pooling_mode_cls_token": True}, lambda states: states[0]),
        ({"pooling_mode_lasttoken": True}, lambda states: states[-1]),
        ({"pooling_mode": ["max", "mean"]}, lambda s: torch.cat([s.amax(0), s.mean(0)])),
        ({"pooling_mode": "weightedmean"}, lambda s: torch.arange(1.0, len(s) + 1) @ s),
    ],
)
def test_an_encoder_pools_as_its_files_say(encoder, cache, config, pool):
    add_modules(encoder, Pooling=config, Normalize={})
    assert embed(encoder, cache) == expected(encoder, pool)


def test_a_dense_module_is_applied(encoder, cache):
    dense = {"activation_function": "torch.nn.modules.activation.Tanh"}
    add_modules(encoder, Pooling={"pooling_mode": "mean"}, Dense=dense)
    weight, bias = torch.randn(4, 16) / 4, torch.randn(4)
    save_file({"linear.weight": weight, "linear.bias": bias}, encoder / "2_Dense/model.safetensors")
    assert embed(encoder, cache) == expected(encoder, lambda s: (weight @ s.mean(0) + bias).tanh())


def test_a_module_that_cannot_be_followed_is_refused(encoder, cache):
    add_modules(encoder, LSTM={})
    with pytest.raises(InputError, match="1_LSTM is not supported"):
        embed(encoder, cache)


def test_an_older_index_keeps_the_mean_that_it_was_built_with(encoder, cache):
    from groundsight.rag.index.indexing import build_index
    from groundsight.rag.index.manifest import read_manifest
    from groundsight.rag.index.searching import open_searcher
    from groundsight.settings.rag_index import SearchSettings

    def indexed(*texts, overwrite=False):
        lines = (json.dumps({"id": text, "text": text}) for text in texts)
        Path("corpus.jsonl").write_text("\n".join(lines))
        names = {"corpus": "corpus.jsonl", "index": "index", "text_encoder": str(encoder)}
        build_index(IndexSettings(**names, overwrite=overwrite))
        with open_searcher(SearchSettings(index="index"), cache):  # refuses changed vectors
            return read_manifest(Path("index")).fingerprints["text"]

    by_mean = indexed(TEXTS[0])
    manifest = json.loads(Path("index/index.json").read_text())
    del manifest["pooling_from_files"]
    Path("index/index.json").write_text(json.dumps(manifest))
    add_modules(encoder, Pooling={"pooling_mode": "cls"})

    assert indexed(*TEXTS) == pytest.approx(by_mean, abs=1e-5)
    assert np.dot(indexed(*TEXTS, overwrite=True), by_mean) < 0.95


def test_a_folder_without_its_tokenizer_is_refused(encoder, cache):
    for file in [*encoder.glob("tokenizer*"), *encoder.glob("vocab*")]:
        file.unlink()
    with pytest.raises(InputError, match="tokenizer's files are missing"):
        embed(encoder, cache)


def test_cached_weights_get_their_tokenizer_at_the_pinned_commit(encoder, cache, monkeypatch):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    snapshot = Path("hub", f"models--{name.replace('/', '--')}", "snapshots", hub.PINNED[name])
    shutil.copytree(encoder, snapshot, ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))

    def download(_, revision, allow_patterns):
        assert revision == hub.PINNED[name]
        return [shutil.copy(encoder / file, snapshot) for file in allow_patterns] and snapshot

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", "hub")
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr(hub, "_listing", lambda *_: {file.name: 1 for file in encoder.iterdir()})
    assert embed(name, cache) == expected(encoder, lambda states: states.mean(0))


def test_a_gpu_that_cannot_run_a_kernel_is_refused_or_passed_over(monkeypatch, caplog):
    def ones(*_, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    assert devices.choose_device(None).type == "cpu"
    assert "no kernel image" in caplog.text
    with pytest.raises(InputError, match="no kernel image"):
        devices.choose_device("cuda")


class Scripted(EntailmentModel):
    """Counts its loads, and answers with the number of calls that are under way."""

    loads = running = 0

    def _load(self):
        self.loads += 1
        time.sleep(0.02)
        return SimpleNamespace(run=self.run)

    def run(self, pairs):
        self.running += 1
        time.sleep(0.005)
        yield from ((n, [self.running, None]) for n in range(len(pairs)))
        self.running -= 1


def test_threads_load_a_model_once_and_take_turns(encoder, cache):
    model = Scripted(str(encoder), "cpu", cache)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda n: model.infer([("a", str(n))]), range(16)))
    assert model.loads == 1
    assert {inference.entailment for each in found for inference in each.values()} == {1}


def test_an_answer_cached_in_one_precision_is_not_served_in_another(encoder, cache):
    loads = []
    for precision in (Precision.FLOAT32, Precision.FLOAT32, Precision.INT8):
        model = Scripted(str(encoder), "cpu", cache)
        model.precision = precision
        model.infer([("a", "b")])
        loads.append(model.loads)
    assert loads == [1, 0, 1]
