"""Short videos as frames. A twin is the same frames backwards, so only their order tells."""

from collections.abc import Sequence
from random import Random

from PIL import Image

from groundsight.audit.drawing.canvas import Drawing, Maker, pale, two_of
from groundsight.audit.drawing.scenes import colours
from groundsight.audit.drawing.things import THINGS, place

_SIDE = 256
_OPENING = "These pictures are the frames of a video, in order."


def movement(random: Random) -> Drawing:
    thing, (shade,) = random.choice(THINGS), colours(random, 1)
    lane, steps = random.randint(70, 186), (48, 128, 208)
    sideways = random.random() < 0.5
    frames = _blank_frames(random)
    for frame, step in zip(frames, steps, strict=True):
        place(frame, thing, shade, (step, lane) if sideways else (lane, step), 88)
    ends = ("right", "left") if sideways else ("down", "up")
    question = f"Does the {thing} move left, right, up or down?"
    return _reversible(question, frames, ends, ("left", "right", "up", "down"), random)


def growth(random: Random) -> Drawing:
    thing, (shade,) = random.choice(THINGS), colours(random, 1)
    frames = _blank_frames(random)
    centre = (random.randint(112, 144), random.randint(112, 144))
    for frame, size in zip(frames, (60, 130, 200), strict=True):
        place(frame, thing, shade, centre, size)
    ends = ("bigger", "smaller")
    return _reversible(f"Does the {thing} get bigger or smaller?", frames, ends, ends, random)


def succession(random: Random) -> Drawing:
    things, frames = random.sample(THINGS, 3), _blank_frames(random)
    for frame, thing, shade in zip(frames, things, colours(random, 3), strict=True):
        place(frame, thing, shade, (_SIDE // 2, _SIDE // 2), 170)
    when = random.choice(("first", "last"))
    ends = (things[0], things[-1]) if when == "first" else (things[-1], things[0])
    return _reversible(f"What object appears {when}?", frames, ends, THINGS, random)


VIDEOS: tuple[Maker, ...] = (movement, succession, growth)


def _blank_frames(random: Random) -> list[Image.Image]:
    background = pale(random)
    return [Image.new("RGB", (_SIDE, _SIDE), background) for _ in range(3)]


def _reversible(
    question: str,
    frames: list[Image.Image],
    ends: tuple[str, str],
    choices: Sequence[str],
    random: Random,
) -> Drawing:
    """`ends` are the answers when the frames play forwards and backwards."""
    return Drawing(
        "Video",
        f"{_OPENING} {question}",
        two_of(ends, random),
        lambda answer: frames if answer == ends[0] else frames[::-1],
        choices,
    )
