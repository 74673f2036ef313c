"""The record: one question, what was retrieved for it, and the answer."""

import json
from collections import UserList
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FiniteFloat,
    NonNegativeInt,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from groundsight.core.bare_ids import bare_ids
from groundsight.core.errors import RecordError, shorten
from groundsight.core.limits import MAX_ANSWER_CHARACTERS, MAX_EVIDENCE
from groundsight.core.picture import Picture
from groundsight.core.picture_sources import names_picture
from groundsight.core.strict_json import valid_unicode


def _text(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else valid_unicode(value)
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float | Path) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _picture(value: Any, info: ValidationInfo) -> Picture:
    return value if isinstance(value, Picture) else Picture(value, **(info.context or {}))


def _without_nulls(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value is not None}


Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[list[Text], BeforeValidator(_listed)]
AnyPicture = Annotated[Picture, PlainValidator(_picture)]
Box = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
"""x, y, width and height in pixels of the upright picture."""


class _Model(BaseModel):
    model_config = ConfigDict(extra="allow", arbitrary_types_allowed=True)


class Region(_Model):
    label: Text
    bbox: Box


class Evidence(_Model):
    """One retrieved item. In a `Record`, `id` defaults to the picture's path, else the rank."""

    id: Text = ""
    text: Text | None = None
    image: AnyPicture | None = None
    more_images: list[AnyPicture] | None = None
    """The pictures after the first, of an item that has several."""
    title: Text | None = None
    marker: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_items(cls, data: Any, info: ValidationInfo) -> Any:
        if type(data) is dict and len(data) == 1 and type(data.get("id")) is str:
            return data  # the commonest item by far, in rankings
        if isinstance(data, str):
            is_picture = names_picture(data, (info.context or {}).get("base"))
            return {"image" if is_picture else "text": data}
        if data is None or isinstance(data, int | float | list | tuple):
            raise ValueError("must be a passage, a picture or an object with `text` or `image`")
        if not isinstance(data, Mapping) or "bytes" in data:
            return {"image": data}
        fields = _without_nulls(data)
        if isinstance(fields.get("image"), str) and not fields["image"].strip():
            del fields["image"]
        image, page = fields.get("image"), fields.get("page")
        if (
            page is not None
            and isinstance(image, str | Path)
            and str(image).lower().endswith(".pdf")
        ):
            if not str(page).isdecimal() or int(page) < 1:
                raise ValueError(f"`page` counts from 1, so it cannot be {shorten(repr(page), 20)}")
            fields["image"] = f"{image}#page={int(page)}"
        return fields


class _Ranked(UserList[Evidence]):
    """Evidence that is nothing but ids. Its items are made if anything asks for them."""

    ids: Sequence[str]

    @classmethod
    def of(cls, ids: Sequence[str]) -> Self:
        ranked = cls.__new__(cls)
        ranked.ids = ids
        return ranked

    @cached_property
    def data(self) -> list[Evidence]:  # type: ignore[override]
        return [Evidence(id=name) for name in self.ids]

    @property
    def unread_ids(self) -> Sequence[str] | None:
        """None once the items exist, since they may have been changed."""
        return None if "data" in vars(self) else self.ids

    def __len__(self) -> int:
        return len(self.unread_ids or self.data)

    def __getitem__(self, at: Any) -> Any:
        return self.data[at]

    def __iter__(self) -> Iterator[Evidence]:
        return iter(self.data)

    def __copy__(self) -> list[Evidence]:  # type: ignore[override]
        return list(self.data)


class Turn(_Model):
    role: Literal["user", "assistant"]
    text: Text


class NativeCitation(_Model):
    """`answer[start:end]` cites the evidence with this id. If empty, the words before it do."""

    start: NonNegativeInt
    end: NonNegativeInt
    evidence: Text


class Record(_Model):
    """Every field is optional, and unknown ones are kept in `model_extra`."""

    id: Text = ""
    question: Text | None = None
    images: Annotated[list[AnyPicture], BeforeValidator(_listed)] = []
    answer: Text | None = None
    evidence: Annotated[list[Evidence], BeforeValidator(_listed)] = []
    references: Texts = []
    facts: Texts = []
    relevant: dict[str, float] | list[list[str]] | None = None
    """Grades by id (a plain list reads as grade 1 each), or groups of alternative ids."""
    detected_objects: Texts = []
    image_regions: list[Region] = []
    tags: dict[str, Text] = {}
    label: Any = None
    earlier_turns: list[Turn] = []
    """The conversation before `question`. It helps to understand the answer, and is no evidence."""
    native_citations: list[NativeCitation] = []
    conversation_id: Text | None = None
    trace_id: Text | None = None
    span_id: Text | None = None

    @classmethod
    def parse(cls, data: Any, base: Path | None = None, **options: Any) -> Self:
        """Validates `data`, or raises `RecordError`. `base` and `options` are `Picture`'s."""
        if not isinstance(data, Mapping):
            raise RecordError(f"a record must be an object, not {shorten(repr(data), 40)}")
        try:
            return cls.model_validate(data, context={"base": base, **options})
        except ValidationError as error:
            raise RecordError("; ".join(map(_problem, error.errors()[:3]))) from None

    def has(self, field: str) -> bool:
        """Whether `field` was given, even if empty: `"evidence": []` says nothing was found."""
        return field in self.model_fields_set

    def bare_ids(self) -> Sequence[str] | None:
        """The ids of a deep ranking that holds nothing else, without the cost of its items."""
        return self.evidence.unread_ids if isinstance(self.evidence, _Ranked) else None

    def pictures(self) -> Iterator[tuple[str, Picture]]:
        """Every picture, with the field that holds it."""
        for index, picture in enumerate(self.images):
            yield f"images[{index}]", picture
        for index, item in enumerate(() if self.bare_ids() else self.evidence):
            if item.image:
                yield f"evidence[{index}].image", item.image
            for further, picture in enumerate(item.more_images or ()):
                yield f"evidence[{index}].more_images[{further}]", picture

    @model_validator(mode="before")
    @classmethod
    def _accept_synonyms(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        fields = _without_nulls(data)
        if "image" in fields and not fields.get("images"):
            fields["images"] = fields.pop("image")
        if isinstance(fields.get("images"), str) and not fields["images"].strip():
            del fields["images"]
        return fields

    @field_validator("answer", mode="before")
    @classmethod
    def _write_structured_answer(cls, answer: Any) -> Any:
        if isinstance(answer, BaseModel):
            answer = answer.model_dump(mode="json")
        # A list of texts is refused, as it may as well be several answers.
        items = answer if isinstance(answer, list) else [answer]
        is_structured = any(isinstance(item, dict) for item in items)
        return json.dumps(answer, ensure_ascii=False, default=str) if is_structured else answer

    @field_validator("answer")
    @classmethod
    def _limit_answer(cls, answer: str | None) -> str | None:
        if answer and len(answer) > MAX_ANSWER_CHARACTERS:
            raise ValueError(f"is over the limit of {MAX_ANSWER_CHARACTERS:,} characters")
        return answer

    @field_validator("evidence", "images", mode="before")
    @classmethod
    def _limit_items(cls, items: Any) -> Any:
        if isinstance(items, list | tuple) and len(items) > MAX_EVIDENCE:
            raise ValueError(f"is over the limit of {MAX_EVIDENCE:,} items")
        return items

    @field_validator("evidence")
    @classmethod
    def _name_evidence(cls, items: list[Evidence]) -> list[Evidence]:
        for rank, item in enumerate(items, 1):
            if not item.id:
                item.id = (item.image and item.image.name) or str(rank)
        return items

    @field_validator("evidence", mode="wrap")
    @classmethod
    def _keep_bare_ids(cls, items: Any, validate: Any) -> Any:
        ids = bare_ids(items)
        if ids and len(ids) <= MAX_EVIDENCE and all(ids) and "".join(ids).isprintable():
            return _Ranked.of(ids)
        return validate(list(items) if ids else items)

    @field_serializer("evidence", mode="wrap")
    def _write_evidence(self, items: Any, write: Any) -> Any:
        return write(list(items))

    @field_validator("tags", mode="before")
    @classmethod
    def _drop_null_tags(cls, tags: Any) -> Any:
        return _without_nulls(tags) if isinstance(tags, Mapping) else tags

    @field_validator("relevant", mode="plain")
    @classmethod
    def _read_relevant(cls, value: Any) -> dict[str, float] | list[list[str]]:
        if isinstance(value, Mapping):
            return {_id(key): _grade(key, grade) for key, grade in value.items()}
        items = _listed(value)
        if any(isinstance(item, list | tuple) for item in items):
            return [[_id(member) for member in _listed(group)] for group in items]
        return dict.fromkeys(map(_id, items), 1.0)

    @model_validator(mode="after")
    def _match_whole_numbers(self) -> Self:
        """One empty cell makes pandas write a column's ids as 11.0, which means the item 11."""
        relevant = self.relevant or {}
        named = relevant if isinstance(relevant, dict) else [n for ids in relevant for n in ids]
        first = (self.bare_ids() or [item.id for item in self.evidence[:1]])[:1]
        if not any(name.endswith(".0") for name in (*named, *first)):
            return self
        ids = {item.id for item in self.evidence}
        twins = {name: name[:-2] if name.endswith(".0") else f"{name}.0" for name in named}
        same = {name: twin for name, twin in twins.items() if name not in ids and twin in ids}
        if same and isinstance(relevant, dict):
            self.relevant = {same.get(name, name): grade for name, grade in relevant.items()}
        elif same:
            self.relevant = [[same.get(name, name) for name in group] for group in relevant]
        return self


def _id(value: Any) -> str:
    text = _text(value)
    if not isinstance(text, str):
        raise ValueError(f"holds {shorten(repr(value), 40)}, which is not an id")
    return text


def _grade(key: Any, value: Any) -> float:
    try:
        grade = float(value)
        int(grade)  # refuses NaN and infinity
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"the grade of {key!r} is not a number: {value!r}") from None
    return grade


def _problem(error: Any) -> str:
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] not in ("value_error", "missing"):
        message = f"{message[0].lower()}{message[1:]}, not {shorten(repr(error['input']), 40)}"
    return f"field {place.lstrip('.')}: {message}"
