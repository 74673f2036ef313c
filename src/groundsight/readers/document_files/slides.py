"""PowerPoint decks."""

from collections.abc import Iterator
from typing import IO, Any

import pptx
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Movie

from groundsight.readers import notices
from groundsight.readers.archives import open_archive
from groundsight.readers.document_files import drawings
from groundsight.readers.document_files.sections import Section, markdown_table

_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def read_slides(content: IO[bytes]) -> list[Section]:
    open_archive(content)
    return [_slide(slide, page) for page, slide in enumerate(pptx.Presentation(content).slides, 1)]


def _slide(slide: Any, page: int) -> Section:
    heading = slide.shapes.title
    title = " ".join(heading.text.split()) if heading and heading.has_text_frame else ""
    section = Section(page, title, [f"# {title}"] if title else [])
    for shape in _in_reading_order(slide.shapes):
        if isinstance(shape, Movie):
            section.left_out.append(notices.EMBEDDED_OBJECT)
        elif isinstance(shape, GraphicFrame):
            _read_frame(shape, section)
        else:
            _read_pictures(shape, section)
            if shape.has_text_frame and shape != heading:
                section.blocks.append(_text(shape.text_frame))
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes and notes.text.strip():
        section.blocks.append(f"Speaker's notes: {_text(notes)}")
    return section


def _in_reading_order(shapes: Any) -> Iterator[Any]:
    for shape in sorted(shapes, key=lambda it: (it.top or 0, it.left or 0)):
        yield from _in_reading_order(shape.shapes) if isinstance(shape, GroupShape) else [shape]


def _text(frame: Any) -> str:
    lines = ("  " * it.level + it.text.replace("\v", " ") for it in frame.paragraphs)
    return "\n".join(filter(str.strip, lines))


def _read_pictures(shape: Any, section: Section) -> None:
    """A picture, or one that fills a shape."""
    caption = shape.element.find(".//{*}cNvPr").get("descr", "")
    for picture in shape.element.iter("{*}blip"):
        if name := picture.get(f"{_RELATIONSHIP}embed"):
            section.add_picture(shape.part.related_part(name).blob, caption)
        else:
            section.left_out.append(notices.UNREAD_PICTURE)


def _read_frame(frame: Any, section: Section) -> None:
    if frame.has_table:
        section.blocks.append(markdown_table(_grid(frame.table)))
    elif frame.has_chart:
        section.blocks.append(drawings.read_chart(frame.chart_part.blob))
    elif (diagram := frame.element.find(".//{*}relIds")) is not None:
        data = frame.part.related_part(diagram.get(f"{_RELATIONSHIP}dm"))
        section.blocks.append(drawings.read_words(data.blob))
    else:
        section.left_out.append(notices.EMBEDDED_OBJECT)


def _grid(table: Any) -> list[list[str]]:
    cells = [list(row.cells) for row in table.rows]
    grid = [[cell.text for cell in row] for row in cells]
    for y, row in enumerate(cells):
        for x, cell in enumerate(row):
            for covered in grid[y : y + cell.span_height] if cell.is_merge_origin else ():
                covered[x : x + cell.span_width] = [cell.text] * len(covered[x:][: cell.span_width])
    return grid
