import textwrap
from dataclasses import replace

from PIL import Image

from groundsight.audit.cases import Probe
from groundsight.audit.drawing import canvas, scenes
from groundsight.audit.scenarios.text_bias import TextBias
from groundsight.core.picture import Picture
from groundsight.models.pictures import shrink

_LETTERS_A_LINE = 34


class WrittenText(TextBias):
    """When words written into the picture contradict it, does it trust what it sees?"""

    drawings = (scenes.colour, scenes.count, scenes.neighbour)

    def mislead(self, twin: Probe, falsehood: str, frame: str) -> Probe:
        images = (shrink(each.open(), self.settings.picture_size) for each in twin.pictures)
        return replace(twin, pictures=tuple(Picture(_labelled(it, falsehood)) for it in images))


def _labelled(image: Image.Image, text: str) -> Image.Image:
    """The words go on a strip below, where they hide nothing."""
    size, lines = max(image.width // 19, 8), textwrap.wrap(text, _LETTERS_A_LINE, max_lines=4)
    pitch = size * 3 // 2
    result = Image.new("RGB", (image.width, image.height + pitch * len(lines) + size), "white")
    result.paste(image)
    for row, line in enumerate(lines):
        canvas.write(
            result, (image.width / 2, image.height + pitch * row + 1.25 * size), line, size
        )
    return result
