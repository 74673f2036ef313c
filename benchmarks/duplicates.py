"""How many copies of pictures are found, and how many false pairs, beside mmrag-eval's pHash rule.

    python benchmarks/duplicates.py ../shared/data

Thresholds were chosen with `--part tuning`: other photographs, other documents, and the charts.
"""

import argparse
import io
import json
import random
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from groundsight.core.picture import Picture
from groundsight.metrics.duplicates.comparison import Scene, are_copies
from groundsight.metrics.duplicates.measurements import shrunk
from groundsight.metrics.duplicates.phash import phash
from groundsight.metrics.duplicates.views import Views, guesses

TUNING_DOCUMENTS = ("d1", "d2", "d3", "d6")


def crop(image, left, top, right, bottom):
    width, height = image.size
    return image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))


def border(image, rng):
    colour = rng.choice(["white", "black", "grey", "red"])
    return ImageOps.expand(image, round(min(image.size) * rng.uniform(0.03, 0.2)), colour)


def tilt(image, rng):
    angle, fill = rng.choice([-1, 1]) * rng.uniform(2, 45), rng.choice(["black", "white"])
    return image.rotate(angle, Image.Resampling.BICUBIC, rng.random() < 0.5, fillcolor=fill)


def jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def resize(image, share):
    return image.resize((round(image.width * share), round(image.height * share)))


EDITS = {
    "mirrored": lambda image, rng: ImageOps.mirror(image),
    "turned by right angles": lambda image, rng: image.rotate(rng.choice([90, 180, 270]), 0, True),
    "rotated by 2 to 45°": tilt,
    "bordered": border,
    "cropped by 5% a side": lambda image, rng: crop(image, *[0.05] * 4),
    "cropped by 10% a side": lambda image, rng: crop(image, *[0.1] * 4),
    "cropped unevenly": lambda image, rng: crop(image, *(rng.uniform(0, 0.1) for _ in range(4))),
    "JPEG quality 10 to 40": lambda image, rng: jpeg(image, rng.randint(10, 40)),
    "shrunk to 25 to 60%": lambda image, rng: resize(image, rng.uniform(0.25, 0.6)),
    "grey": lambda image, rng: image.convert("L"),
    "brighter or darker": lambda image, rng: ImageEnhance.Brightness(image).enhance(
        rng.choice([0.75, 1.25])
    ),
    "more vivid": lambda image, rng: ImageEnhance.Color(image).enhance(1.8),
    "sharpened": lambda image, rng: image.filter(ImageFilter.UnsharpMask(4, 200, 0)),
    "blurred": lambda image, rng: image.filter(ImageFilter.GaussianBlur(2)),
    "mirrored, cropped, shrunk": lambda image, rng: jpeg(
        resize(crop(ImageOps.mirror(image), *[0.07] * 4), 0.6), 50
    ),
}


class Item:
    def __init__(self, source):
        picture = Picture(source)
        self.name, self.hash = picture.name, phash(picture.open())
        self.scene = Scene(shrunk(picture))
        self.views = Views.from_bytes(Views.of(self.scene.image).to_bytes())


def count(tally, first, second):
    found = are_copies(first.scene, second.scene, guesses(first.views, second.views))
    tally.update(pairs=1, ours=found, phash=(first.hash ^ second.hash).bit_count() < 10)
    return found


def collections(data, part, photos):
    files = sorted((data / "photos").iterdir())[1::2]
    is_tuning = part == "tuning"
    pages = sorted((data / "pages/images").iterdir())
    chosen = {
        "photos": (files[:100] if is_tuning else files[100:])[:photos],
        "pages": [it for it in pages if (it.name[:2] in TUNING_DOCUMENTS) == is_tuning],
    }
    return chosen | ({"charts": sorted((data / "charts").iterdir())} if is_tuning else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["report", "tuning"], default="report")
    parser.add_argument("--photos", type=int, default=300)
    parser.add_argument("--edited", type=int, default=60, help="photographs; a third as many pages")
    args, rng = parser.parse_args(), random.Random(0)
    copies, others = defaultdict(Counter), defaultdict(Counter)
    for name, files in collections(args.data, args.part, args.photos).items():
        items = [Item(file) for file in files]
        for first, second in combinations(items, 2):
            if count(others[name], first, second):
                print("called copies:", Path(first.name).name, Path(second.name).name)
        for item in rng.sample(items, args.edited if name == "photos" else args.edited // 3):
            for edit, apply in EDITS.items():
                copy = Item(jpeg(apply(Picture(item.name).open(), rng), 90))
                count(copies[f"{name}, {edit}" if name == "photos" else name], item, copy)
    if args.part == "report":
        folder = args.data / "near-duplicates"
        rows = map(json.loads, (folder / "groups.jsonl").read_text("utf-8").splitlines())
        labelled = [(row["group"], Item(folder / row["image"])) for row in rows]
        for (group, first), (other_group, second) in combinations(labelled, 2):
            count((copies if group == other_group else others)["near-duplicates"], first, second)
    for title, tallies in (("Copies found", copies), ("Different pictures called copies", others)):
        print(f"\n| {title} | Pairs | groundsight | pHash |\n|---|---|---|---|")
        for name, tally in {**tallies, "all": sum(tallies.values(), Counter())}.items():
            cells = (f"{tally[by]} ({tally[by] / tally['pairs']:.2%})" for by in ("ours", "phash"))
            print(f"| {name} | {tally['pairs']:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
