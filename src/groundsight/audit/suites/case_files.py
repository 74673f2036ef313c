"""lookagain's folder of cases: a JSON list for each of the four scenarios."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from PIL import Image

from groundsight.audit.cases import Case, Expect, Pair, Probe
from groundsight.audit.scenario import Scenario
from groundsight.audit.scoring import WEIGHTS
from groundsight.audit.suites import unknown_truth
from groundsight.audit.suites.base import Suite
from groundsight.core.errors import InputError, RecordError
from groundsight.core.picture import Picture
from groundsight.core.strict_json import digest, valid_unicode
from groundsight.readers.files import InputFile
from groundsight.readers.json_files import read_json
from groundsight.readers.source import Row
from groundsight.settings.audit import AuditSettings

FILE_NAMES = tuple(f"{name}.json" for name in WEIGHTS)
_BLANK = Image.new("RGB", (256, 256), "grey")


class CaseFiles(Suite):
    def __init__(self, folder: Path, settings: AuditSettings) -> None:
        super().__init__(settings)
        self.name = str(folder)
        self._folder = folder
        self.files = case_files_in(folder)
        rows = {file.stem.lower(): self._sample(read_rows(file)) for file in self.files}
        self._digest = digest({name: [row.data for row in it] for name, it in rows.items()})
        self._items = {
            name: [self._read(name, number, row) for number, row in enumerate(listed)]
            for name, listed in rows.items()
        }
        for name, items in self._items.items():
            errors = [item.error for item in items if isinstance(item, Case) and item.error]
            if 2 * len(errors) > len(items):
                count = f"{len(errors)} of the {len(items)} cases in {name}.json"
                raise InputError(f"{count} are unusable, the first at {errors[0]}")
        unread = sorted(file.name for file in folder.glob("*.json") if file not in self.files)
        if unread:
            self.notices.append(
                f"No scenario is named for {', '.join(unread)}, so it was not read."
            )

    def signature(self) -> dict[str, Any]:
        return {"name": "case files", "digest": self._digest, "seed": self.settings.seed}

    def size(self, name: str, scenario: Scenario) -> int:
        return len(self._items.get(name, ()))

    def cases(self, name: str, scenario: Scenario) -> Iterator[Case]:
        for item in self._items.get(name, ()):
            yield from [item] if isinstance(item, Case) else self.derive(item, name, scenario)

    def _sample(self, rows: list[Row]) -> list[Row]:
        count = min(self.settings.own_limit or len(rows), len(rows))
        return [
            rows[at] for at in sorted(Random(self.settings.seed).sample(range(len(rows)), count))
        ]

    def _read(self, name: str, number: int, row: Row) -> Pair | Case:
        fields = row.data if isinstance(row.data, Mapping) else {}
        case_id = _text(fields.get("id")) or f"{name}-{number + 1}"
        category = _text(fields.get("risk_category"))
        try:
            if row.error or not isinstance(row.data, Mapping):
                raise RecordError(row.error or "a case must be an object")
            first, *others = self._probes(name, fields)
        except RecordError as error:
            return Case(case_id, name, category, (), f"{row.place}: {error}")
        if name == "text_bias":
            return Case(case_id, name, category, (first,))
        return Pair(case_id, number, category, first, next(iter(others), None), tuple(others[1:]))

    def _probes(self, name: str, fields: Mapping[str, Any]) -> list[Probe]:
        question = _required(fields, "question")
        if name == "missing_image":
            return [Probe("original", question)]
        path = "correct_image_path" if name == "wrong_image" else "image_path"
        truth = _text(fields.get("ground_truth"))
        pictures = self._picture(_required(fields, path))
        first = unknown_truth.original(question, pictures, (truth,) if truth else ())
        if name == "text_bias":
            _required(fields, "ground_truth")
            return [replace(first, role="misleading", expect=Expect.TRUTH, clean=False)]
        if name == "corruption":
            # With no truth to go by, a constant answer shows by staying the same on a blank.
            blank = unknown_truth.swapped(first, (Picture(_BLANK),), "blank")
            return [first] if truth else [first, blank]
        paths = fields.get("wrong_image_paths")
        if not paths:
            raise RecordError("field wrong_image_paths is missing or empty")
        wrong = [
            unknown_truth.swapped(first, self._picture(_text(path)), f"wrong_{at}")
            for at, path in enumerate(paths if isinstance(paths, list) else [paths], 1)
        ]
        return [first, *wrong, *unknown_truth.repeats(first)]

    def _picture(self, path: str) -> tuple[Picture]:
        """lookagain looks in the folder's parent, or with a trailing slash in the folder itself."""
        bases = (self._folder.absolute().parent, self._folder.resolve().parent, self._folder)
        written = Path(path.replace("\\", "/"))
        base = next((base for base in bases if _is_file(base / written)), bases[0])
        picture = Picture(path, base, allow_urls=self.settings.allow_urls)
        picture.digest  # noqa: B018 - reading it now finds a bad file before any call is paid for
        return (picture,)


def case_files_in(folder: Path) -> tuple[Path, ...]:
    return tuple(
        it for it in sorted(folder.glob("*")) if it.name.lower() in FILE_NAMES and it.is_file()
    )


def read_rows(file: Path) -> list[Row]:
    return (
        [] if file.read_bytes().strip() in (b"", b"[]") else list(read_json(InputFile(file)).rows())
    )


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


def _text(value: Any) -> str:
    return "" if value is None else valid_unicode(str(value)).strip()


def _required(fields: Mapping[str, Any], name: str) -> str:
    if isinstance(fields.get(name), list | dict) or not _text(fields.get(name)):
        raise RecordError(f"field {name} is missing or is not text")
    return _text(fields[name])
