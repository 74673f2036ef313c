"""A document of the corpus."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

_CHARACTERS_OF_A_SIGN = 60


class Form(StrEnum):
    PASSAGE = "passage"
    """Text alone."""
    PAGE = "page"
    """A picture with its text."""
    PICTURE = "picture"
    """A picture with at most a caption."""


WITH_TEXT = (Form.PASSAGE, Form.PAGE)
WITH_PICTURE = (Form.PAGE, Form.PICTURE)


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str = ""
    image: str = ""
    """An absolute path, a URL, or the picture itself in base64."""
    title: str = ""
    caption: str = ""
    """Words that help to find a picture, and are no evidence."""
    wants_ocr: bool = False
    text_is_ocr: bool = False

    @property
    def form(self) -> Form:
        if not self.image:
            return Form.PASSAGE
        return Form.PAGE if self.text else Form.PICTURE

    @property
    def words(self) -> str:
        """What is searched, besides the title."""
        return "\n".join(filter(None, (self.text, self.caption)))

    @property
    def is_bare(self) -> bool:
        """Whether it is a picture that nothing describes. A sign in a photograph does not."""
        if not self.image or self.title or self.caption:
            return False
        return not self.text or (self.text_is_ocr and len(self.text) < _CHARACTERS_OF_A_SIGN)

    def as_evidence(self) -> dict[str, Any]:
        fields = {
            "id": self.id,
            "title": self.title,
            "text": self.text,
            "image": self.image,
            "text_is_ocr": self.text_is_ocr,
        }
        return {name: value for name, value in fields.items() if value}


@dataclass(frozen=True, slots=True)
class Skipped:
    """What could not become a document."""

    place: str
    reason: str
    is_error: bool = True
    """False for a file that was never meant as one, such as a video in the folder."""
