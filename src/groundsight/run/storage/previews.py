"""Small copies of a run's pictures, so that its folder can be moved and still opened."""

from pathlib import Path

from groundsight.core.files import replacing
from groundsight.core.picture import Picture

FOLDER = "pictures"
_LONG_SIDE = 1024


def preview_name(digest: str) -> str:
    """The preview's path within a run folder."""
    return f"{FOLDER}/{digest}.jpg"


def save_preview(picture: Picture, run_folder: Path) -> None:
    path = run_folder / preview_name(picture.digest)
    if path.exists():
        return
    image = picture.open()
    image.thumbnail((_LONG_SIDE, _LONG_SIDE))
    with replacing(path) as unfinished:
        image.save(unfinished, "JPEG", quality=82)
