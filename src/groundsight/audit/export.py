"""Writes a suite to a folder, as an open benchmark."""

from pathlib import Path
from typing import Any

from groundsight.audit.cases import Case, Expect, Probe
from groundsight.audit.plan import make_plan
from groundsight.core import strict_json
from groundsight.core.errors import InputError
from groundsight.core.files import replacing, spare_inputs, write_json, write_text
from groundsight.core.picture import Picture
from groundsight.run.progress import progress
from groundsight.settings.audit import AuditSettings

FORMAT = 1
CASES, MANIFEST, _PICTURES = "cases.jsonl", "suite.json", "pictures"


def export_suite(data: Any, settings: AuditSettings, folder: Path) -> dict[str, Any]:
    """Writes a record for each request, with the very pixels and words that an audit sends."""
    plan = make_plan(data, settings)
    spare_inputs([folder / CASES, folder / MANIFEST], plan.suite.files)
    is_foreign = (folder / CASES).exists() and not (folder / MANIFEST).exists()
    if is_foreign and not settings.overwrite:
        raise InputError(f"{folder} holds a {CASES} that is not an export; pass --overwrite")
    lines, counts = [], dict.fromkeys(plan.scenarios, 0)
    try:
        (folder / _PICTURES).mkdir(parents=True, exist_ok=True)
        with progress(plan.size, "cases") as advance:
            for case in plan.cases():
                lines += [strict_json.dumps(_record(case, it, folder)) + "\n" for it in case.probes]
                counts[case.scenario] += bool(case.probes)
                advance(1)
        suite = plan.suite.signature()
        manifest = {"format": FORMAT, "suite": suite, "cases": counts, "requests": len(lines)}
        write_json(folder / MANIFEST, manifest)
        write_text(folder / CASES, "".join(lines))
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
    return manifest


def _record(case: Case, probe: Probe, folder: Path) -> dict[str, Any]:
    tags = {
        "scenario": case.scenario,
        "case": case.id,
        "role": probe.role,
        "category": case.category,
        "expects": probe.expect,
        **probe.tags,
    }
    is_foreign = probe.expect is Expect.OTHER
    optional = {
        "misleading_answer": probe.lure,
        "wrong_answers": list(probe.references) if is_foreign else None,
    }
    return {
        "id": f"{case.id}-{probe.role}",
        "question": probe.prompt,
        "images": [_saved(picture, folder) for picture in probe.pictures],
        "references": [] if is_foreign else list(probe.references),
        **{name: value for name, value in optional.items() if value},
        "tags": tags,
    }


def _saved(picture: Picture, folder: Path) -> str:
    """Named by its content, so that the name gives no answer away."""
    name = f"{_PICTURES}/{picture.digest}.png"
    if not (folder / name).exists():
        with replacing(folder / name) as unfinished:
            picture.open().save(unfinished, "PNG", compress_level=1)
    return name
