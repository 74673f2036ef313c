"""What a document is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from groundsight.core.pixels import stated_size
from groundsight.readers import notices

_LARGEST_SPACER = 2


@dataclass(frozen=True, slots=True)
class Figure:
    source: bytes | Path
    """The picture itself, or the file that the document links to."""
    caption: str = ""


@dataclass
class Section:
    """A slide, a sheet, or all of a document that has no fixed pages."""

    page: int | None = None
    title: str = ""
    blocks: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """A notice for each part that could not be read."""
    is_hidden: bool = False

    @property
    def text(self) -> str:
        return "\n\n".join(filter(str.strip, self.blocks)).replace("\xad", "")

    def add_picture(self, source: bytes | Path, caption: str = "") -> None:
        if not (size := stated_size(source)):
            self.left_out.append(notices.UNREAD_PICTURE)
        elif min(size) > _LARGEST_SPACER:
            self.figures.append(Figure(source, " ".join(caption.split())))


def markdown_table(grid: Iterable[Sequence[str]]) -> str:
    """Its first row is the header. Rows and columns that are wholly blank are left out."""
    cleaned = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in grid)
    rows = [row for row in cleaned if any(row)]
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    lines = [[row[at] if at < len(row) else "" for at in used] for row in rows]
    if len(used) < 2 or len(rows) < 2:
        return "\n\n".join(" ".join(filter(None, line)) for line in lines)
    lines.insert(1, ["---"] * len(used))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
