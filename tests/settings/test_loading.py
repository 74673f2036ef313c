from pathlib import Path

import pytest

from groundsight import InputError, evaluate
from groundsight.settings.evaluation import EvalSettings
from groundsight.settings.loading import load_settings

FILES = {
    "a.yaml": "limit: 3\nseed: 3\nk: 3\nfail-under: {faithfulness: 0.5}\nout: runs/a\njudge:\n",
    "a.toml": 'limit = 3\nseed = 3\nk = 3\nout = "runs/a"\n[fail_under]\nfaithfulness = 0.5\n',
    "a.json": '{"limit": 3, "seed": 3, "k": 3, "out": "runs/a", "fail_under": "faithfulness=0.5"}',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_flags_outrank_the_environment_which_outranks_the_file(monkeypatch, name, encoding):
    (path := Path("folder", name)).parent.mkdir()
    path.write_text(FILES[name], encoding=encoding, newline="\r\n")
    monkeypatch.setenv("GROUNDSIGHT_LIMIT", "2")
    monkeypatch.setenv("GROUNDSIGHT_SEED", "2")
    settings = load_settings(EvalSettings, {"limit": "1", "seed": None}, path)
    assert (settings.limit, settings.seed, settings.k, settings.judge) == (1, 2, 3, "local")
    assert settings.fail_under == {"faithfulness": 0.5}
    assert settings.out == Path("folder/runs/a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("limt: 3", "a.yaml: unknown setting 'limt'; did you mean 'limit'"),
        ("limit: many", "a.yaml: limit: input should be a valid integer"),
        ("- limit", "names with values"),
        ("seed: 1\napi_key: sk-secret: [", "a.yaml: line 2"),
        ("api_key: [sk-secret]", "a.yaml: api_key"),
        ("seed: !!python/object/apply:os.getpid []", "could not determine a constructor"),
    ],
)
def test_a_bad_file_names_the_place_and_no_key(text, message):
    Path("a.yaml").write_text(text)
    with pytest.raises(InputError, match=message) as raised:
        load_settings(EvalSettings, {}, "a.yaml")
    assert "sk-secret" not in str(raised.value)


def test_a_bad_variable_or_keyword_is_named(monkeypatch):
    with pytest.raises(InputError, match="did you mean 'cluster_by'"):
        evaluate([{"answer": "Yes."}], clusterby="doc")
    monkeypatch.setenv("GROUNDSIGHT_SEED", "x")
    with pytest.raises(InputError, match="GROUNDSIGHT_SEED"):
        evaluate([{"answer": "Yes."}])
