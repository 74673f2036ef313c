"""What the steps share: records are read in windows, added to, and written to another file."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from groundsight.cache import Cache
from groundsight.core import strict_json
from groundsight.core.errors import InputError, RecordError, RunStopped
from groundsight.core.files import replacing, spare_inputs, writing_to
from groundsight.core.picture import Picture
from groundsight.core.picture_sources import is_inline
from groundsight.core.record import Evidence, Record
from groundsight.core.strict_json import Json
from groundsight.rag.locations import absolute, is_file_name, seen_from
from groundsight.readers.catalogue import open_source
from groundsight.readers.source import Entry, Source
from groundsight.run.progress import progress
from groundsight.settings.base import Settings
from groundsight.settings.rag import StepSettings

ERRORS = "rag_errors"
"""The field that says, by step, why a record got no further."""
_STEPS = ("build", "queries", "retrieve", "answer")
_RECORDS_A_WINDOW = 256
_ERRORS_KEPT = 20


@dataclass
class Item:
    """A record on its way through one step."""

    id: str
    record: Record
    fields: Json
    """What will be written. Its pictures are absolute names, or `Picture`s with no file."""
    step: str

    def fail(self, message: str) -> None:
        self.fields.setdefault(ERRORS, {})[self.step] = message

    @property
    def errors(self) -> dict[str, str]:
        return dict(self.fields.get(ERRORS) or {})


@dataclass
class StepSummary:
    out: Path
    records: int = 0
    failed: int = 0
    errors: list[str] = field(default_factory=list)
    """The first few."""
    notices: list[str] = field(default_factory=list)
    usage: Json = field(default_factory=dict)

    def count(self, item: Item) -> None:
        self.records += 1
        if errors := item.errors:
            self.failed += 1
            if len(self.errors) < _ERRORS_KEPT:
                self.errors.append(f"{item.id}: {next(iter(errors.values()))}")


class Questions:
    """A step's input, checked before any work is done."""

    def __init__(self, settings: StepSettings, step: str, *, pictures_do: bool = False) -> None:
        if settings.data is None:
            raise InputError("name a file of questions")
        self.source, self._step = open_source(None, settings), step
        self._pictures_do = pictures_do
        self._sample = self.source.sample(settings.limit, settings.seed)
        self.count = sum(1 for _ in self.source.numbered_rows(self._sample))
        refuse_overwriting(settings.out, (*self.source.files, *self.source.documents))
        if not self.count:
            raise InputError(f"{self.source.name} holds no records")
        if not any("read" not in item.errors for item in self):
            first = next(iter(self)).errors["read"]
            raise InputError(f"no record can be used; the first problem is {first}")

    def __iter__(self) -> Iterator[Item]:
        return map(self._item, self.source.entries(self._sample))

    def windows(self) -> Iterator[list[Item]]:
        items = iter(self)
        while window := list(islice(items, _RECORDS_A_WINDOW)):
            yield window

    def _item(self, entry: Entry) -> Item:
        record = entry.record or Record()
        item = Item(entry.id, record, _portable(entry, self.source), self._step)
        earlier = item.fields.pop(ERRORS, None)
        earlier = earlier if isinstance(earlier, dict) else {}
        is_asked = (record.question or "").strip() or (self._pictures_do and record.images)
        if entry.error or not is_asked:
            problem = entry.error or f"{entry.row.place}: has no `question`"
            item.fields[ERRORS] = {"read": earlier.get("read", problem)}
        elif kept := {s: earlier[s] for s in _STEPS[: _STEPS.index(self._step)] if s in earlier}:
            item.fields[ERRORS] = kept
        return item


Work = Callable[[list[Item], Callable[[float], None]], None]
"""Adds to each item, and calls the function with each number of items done."""


def run_step(
    questions: Questions,
    work: Work,
    write: Callable[[Json], None],
    outcome: StepSummary,
    drop: Iterable[str],
) -> StepSummary:
    """`drop` names what the step writes, so that a failure leaves no earlier value standing."""
    with progress(questions.count) as advance:
        for window in questions.windows():
            for item in window:
                for name in drop:
                    item.fields.pop(name, None)
            sound = [item for item in window if not item.errors]
            advance(len(window) - len(sound))
            work(sound, advance)
            for item in window:
                outcome.count(item)
                write(item.fields)
    outcome.notices[:0] = questions.source.notices
    return outcome


def refuse_overwriting(out: Path, inputs: Iterable[str | Path | None]) -> None:
    if out.is_dir():
        raise InputError(f"{out} is a folder; --out names a file here")
    spare_inputs([out], (path for path in inputs if isinstance(path, Path)))


@contextmanager
def text_file(path: Path) -> Iterator[TextIO]:
    """A file that takes the name `path` only once it is whole. Failing midway stops the step."""
    with (
        writing_to(path),
        replacing(path) as unfinished,
        unfinished.open("w", encoding="utf-8", newline="\n") as file,
        writing_to(path, RunStopped),
    ):
        yield file
        file.flush()


@contextmanager
def record_writer(path: Path) -> Iterator[Callable[[Json], None]]:
    folder = path.absolute().parent.resolve()

    def write(fields: Json) -> None:
        moved = dict(fields)
        if isinstance(fields.get("images"), list):
            moved["images"] = [_name(picture, folder) for picture in fields["images"]]
        for name in ("evidence", "gold"):
            if isinstance(fields.get(name), list):
                moved[name] = [_with_named_picture(item, folder) for item in fields[name]]
        file.write(strict_json.dumps(moved) + "\n")

    with text_file(path) as file:
        yield write


@contextmanager
def resumable_cache(settings: Settings, out: Path) -> Iterator[Cache]:
    """Under `--no-cache`, finished work is kept beside `out` until `out` is whole."""
    checkpoint = out.with_name(f".{out.name}.checkpoint")
    with Cache(settings.cache_folder) as cache:
        cache.checkpoint_in(checkpoint)
        yield cache
    remove_checkpoint(checkpoint)


def remove_checkpoint(folder: Path) -> None:
    for file in folder.glob("cache.sqlite*"):
        file.unlink()
    with suppress(OSError):
        folder.rmdir()


def evidence_fields(item: Evidence, base: Path | None) -> Json:
    fields = {name: value for name, value in item if value is not None}
    if item.more_images:
        fields["more_images"] = [_location(picture, base) for picture in item.more_images]
    return fields | ({"image": _location(item.image, base)} if item.image else {})


def _portable(entry: Entry, source: Source) -> Json:
    data, record = entry.row.data, entry.record
    fields = {"id": entry.id} | (data if isinstance(data, dict) else {"unreadable": data})
    fields["id"] = entry.id
    if record is None:
        return fields
    if record.images:
        fields.pop("image", None)
        fields["images"] = [_location(picture, source.base) for picture in record.images]
    if record.has("evidence"):
        fields["evidence"] = [evidence_fields(item, source.base) for item in record.evidence]
    if isinstance(gold := fields.get("gold"), list):
        with suppress(RecordError):
            items = Record.parse({"evidence": gold}, source.base).evidence
            fields["gold"] = [evidence_fields(item, source.base) for item in items]
    return fields


def _location(picture: Picture, base: Path | None) -> str | Picture:
    if picture.name is None:
        return picture
    with suppress(RecordError):
        if is_file_name(picture.name) and picture.path is None:  # beside a file in object storage
            return picture
    return absolute(picture.name, base)


def _with_named_picture(item: Any, folder: Path) -> Any:
    if not isinstance(item, dict) or not item.get("image"):
        return item
    if isinstance(more := item.get("more_images"), list):
        item = item | {"more_images": [_name(picture, folder) for picture in more]}
    return item | {"image": _name(item["image"], folder)}


def _name(picture: Any, folder: Path) -> Any:
    """A picture that has no file gets one, in `pictures/`."""
    if isinstance(picture, str) and is_inline(picture):
        picture = Picture(picture)
    if not isinstance(picture, Picture):
        return seen_from(folder, picture) if isinstance(picture, str) else picture
    try:
        name = f"pictures/{picture.digest}.png"
        if not (path := folder / name).exists():
            with replacing(path) as unfinished:
                picture.open().save(unfinished, "PNG")
    except RecordError:
        return "pictures/unreadable.png"
    return name
