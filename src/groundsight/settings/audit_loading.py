"""Loads an audit's settings, reading lookagain's variables and file beside our own."""

import logging
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from groundsight.core.errors import InputError, unknown_name
from groundsight.settings import loading
from groundsight.settings.audit import AuditSettings
from groundsight.settings.files import read_settings_file
from groundsight.settings.loading import Given, Layer

_DEFAULT_FILES = (".lookagain.yaml", ".lookagain.yml", ".lookagain.json", ".lookagain.toml")
_VARIABLES = {
    "provider": "LOOKAGAIN_PROVIDER",
    "model": "LOOKAGAIN_MODEL",
    "api_key": "LOOKAGAIN_API_KEY",
    "judge_provider": "LOOKAGAIN_JUDGE_PROVIDER",
    "judge": "LOOKAGAIN_JUDGE_MODEL",
    "out": "LOOKAGAIN_OUTPUT_DIR",
    "data_dir": "LOOKAGAIN_DATA_DIR",
    "log_level": "LOOKAGAIN_LOG_LEVEL",
}
# Read for no other provider, or its key would go to this host.
_HTTP_VARIABLES = {"base_url": "LOOKAGAIN_HTTP_BASE_URL", "api_key": "LOOKAGAIN_HTTP_API_KEY"}
_SECTIONS = {
    "model": {name: name for name in ("provider", "model", "api_key", "base_url")},
    "judge": {
        "provider": "judge_provider",
        "model": "judge",
        "api_key": "judge_api_key",
        "base_url": "judge_base_url",
    },
    "embedding": {"provider": "", "model": "", "api_key": "embedding_api_key"},
    "scenario": {name: name for name in ("similarity_threshold", "corruption_auc_threshold")},
    "output": {"directory": "out", "formats": "format"},
    "logging": {"level": "log_level", "file": "log_file"},
}
log = logging.getLogger(__name__)


def load_audit_settings(
    given: Mapping[str, Any],
    config: str | os.PathLike[str] | None = None,
    *,
    find_file: bool = True,
) -> AuditSettings:
    """Flags, then our variables, then lookagain's, then the file, in either tool's layout."""
    named = config or os.environ.get(f"{loading.PREFIX}CONFIG")
    usual = filter(Path.is_file, map(Path, _DEFAULT_FILES if find_file else ()))
    path = Path(named) if named else next(usual, None)
    values = read_settings_file(path) if path else {}
    own = [loading.from_arguments(AuditSettings, given), loading.from_environment(AuditSettings)]
    theirs, file = _variables(_VARIABLES), _from_file(values, path) if path else {}
    provider = loading.merge(AuditSettings, [*own, theirs, file]).provider
    if provider == "http":
        theirs = {**_variables(_HTTP_VARIABLES), **theirs}
    embedding = _embedding(values.get("embedding"), provider, path)
    loading.warn_of_replaced_gates([*own, file])
    return loading.merge(AuditSettings, [*own, theirs, file, embedding])


def _variables(names: Mapping[str, str]) -> Layer:
    found = {name: variable for name, variable in names.items() if os.environ.get(variable)}
    return {name: Given(os.environ[variable], variable) for name, variable in found.items()}


def _from_file(values: Mapping[str, Any], path: Path) -> Layer:
    sections = {
        name: value or {}
        for name, value in values.items()
        if name in _SECTIONS and isinstance(value, dict | None)
    }
    flat = {
        "out" if name == "output" else name: value
        for name, value in values.items()
        if name not in sections
    }
    layer = dict(loading.from_file(AuditSettings, flat, path))
    for section, members in sections.items():
        for key, value in members.items():
            if key not in _SECTIONS[section]:
                problem = unknown_name(f"{section} setting", str(key), _SECTIONS[section])
                raise InputError(f"{path}: {problem}")
            if value is not None and (name := _SECTIONS[section][key]):
                layer[name] = Given(value, f"{path}: {section}.{key}")
    # lookagain's paths start at the working directory, wherever its file is.
    if "data_dir" in layer and not (path.parent / str(layer["data_dir"].value)).exists():
        layer["data_dir"] = replace(layer["data_dir"], folder=None)
    return layer


def _embedding(section: Any, provider: str, path: Path | None) -> Layer:
    """lookagain's sample file names OpenAI here, which is no wish to send it another's answers."""
    if not isinstance(section, dict) or not section.get("model"):
        return {}
    host = str(section.get("provider") or "openai").lower()
    if host not in (provider, "local", "hf") and not section.get("api_key"):
        log.debug("%s: embedding has no api_key, so answers are compared locally", path)
        return {}
    return {"embedding": Given(f"{host}:{section['model']}", f"{path}: embedding")}
