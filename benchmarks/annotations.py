"""Measures the annotations judge on people's captions and on foils made from them.

    python benchmarks/annotations.py DATA [--misses]

DATA holds `boxes.jsonl`. The baseline, plain lemma matching, needs `pip install simplemma`.
Neither the foils nor the baseline use the judge's vocabulary.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from pathlib import Path

import simplemma

from groundsight.core.check import Check, Piece, Verdict
from groundsight.core.record import Region
from groundsight.judges.annotations import AnnotationsJudge

COUNTS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@dataclass(frozen=True)
class Row:
    kind: str
    claim: str
    true: bool
    piece: Piece


@cache
def lemmas(text: str) -> str:
    words = re.findall(r"[a-z]+", text.lower())
    return f" {' '.join(simplemma.lemmatize(word, lang='en').lower() for word in words)} "


def names_a_label(row: Row) -> bool:
    """The baseline: a sentence is grounded if it names a detected object."""
    return any(lemmas(label) in lemmas(row.claim) for label in row.piece.objects)


def names_only_labels(row: Row, categories: list[str]) -> bool:
    """A stricter baseline: it names one, and no category that was not detected."""
    sentence = lemmas(row.claim)
    absent = (name for name in categories if name not in row.piece.objects)
    return names_a_label(row) and not any(lemmas(name) in sentence for name in absent)


def plural(label: str) -> str:
    irregular = {"person": "people", "mouse": "mice", "knife": "knives", "sheep": "sheep"}
    if label in ("skis", "scissors"):
        return label
    return irregular.get(label) or label + ("es" if label.endswith(("s", "ch", "sh")) else "s")


def foils(caption: str, piece: Piece, absent: list[str], rng: random.Random) -> Iterator[Row]:
    """Edits of the caption that people's boxes make false."""
    counts = Counter(region.label for region in piece.regions)
    for label in piece.objects:
        if match := re.search(rf"\b{label}(s?)\b", caption, re.I):
            other = plural(rng.choice(absent)) if match[1] else rng.choice(absent)
            swapped = caption[: match.start()] + other + caption[match.end() :]
            yield Row("foil: object swapped", swapped, False, piece)
            break
    added = f"{caption.rstrip('. ')} next to a {rng.choice(absent)}."
    yield Row("foil: object added", added, False, piece)
    for label in piece.objects:
        if match := re.match(rf"(?:an?|one|two|three) ({label})s?\b", caption, re.I):
            rest = caption[match.end() :]
            yield Row("foil: object denied", f"There is no {label}.", False, piece)
            yield Row("foil: caption denied", f"There is no {label}{rest}", False, piece)
            if counts[label] < 7:
                wrong = f"{COUNTS[counts[label] + 2]} {plural(label)}{rest}"
                yield Row("foil: count raised", wrong, False, piece)


def positions(piece: Piece, rng: random.Random) -> Iterator[Row]:
    """Captions hardly ever say left or above, so these come from boxes that do not overlap."""
    counts = Counter(region.label for region in piece.regions)
    single = [region for region in piece.regions if counts[region.label] == 1]
    for axis, (right, wrong) in enumerate((("left of", "right of"), ("above", "below"))):
        apart = [
            (first.label, second.label)
            for first, second in permutations(single, 2)
            if first.bbox[axis] + first.bbox[axis + 2] < second.bbox[axis]
        ]
        for first, second in rng.sample(apart, min(1, len(apart))):
            yield Row("template: position", f"The {first} is {right} the {second}.", True, piece)
            yield Row(
                "template: position flipped", f"The {first} is {wrong} the {second}.", False, piece
            )


def rows_of(picture: dict, categories: list[str]) -> Iterator[Row]:
    rng = random.Random(picture["image_id"])
    regions = tuple(Region(**region) for region in picture["image_regions"])
    piece = Piece("labels", objects=tuple(picture["detected_objects"]), regions=regions)
    absent = [name for name in categories if name not in piece.objects]
    for caption in picture["captions"]:
        yield Row("caption", caption, True, piece)
        yield from foils(caption, piece, absent, rng)
    yield from positions(piece, rng)


def report(name: str, pictures: list[dict], categories: list[str], show_misses: bool) -> None:
    rows = [row for picture in pictures for row in rows_of(picture, categories)]
    verdicts = dict(AnnotationsJudge().decide([Check(row.claim, (row.piece,)) for row in rows]))
    by_kind: dict[str, list[tuple[Row, Verdict]]] = defaultdict(list)
    for position, row in enumerate(rows):
        by_kind[row.kind].append((row, verdicts[position]))
    print(f"\n{name}: {len(pictures)} pictures\n")
    print(
        "| Sentences | n | Judge right | wrong | cannot tell | Lemma right | Strict lemma right |"
    )
    print("|---|---|---|---|---|---|---|")
    for kind, judged in sorted(by_kind.items()):
        outcomes = [
            (
                verdict.credit == row.true,
                verdict.credit == (not row.true),
                verdict.credit is None,
                names_a_label(row) == row.true,
                names_only_labels(row, categories) == row.true,
            )
            for row, verdict in judged
        ]
        shares = [f"{sum(column) / len(judged):.1%}" for column in zip(*outcomes, strict=True)]
        print(f"| {kind} | {len(judged)} | {' | '.join(shares)} |")
    for position, row in enumerate(rows if show_misses else ()):
        if verdicts[position].credit != row.true:
            verdict = verdicts[position]
            print(f"{row.kind}: {row.claim!r}: {verdict.status}, {verdict.reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--misses", action="store_true", help="only the development half, with misses"
    )
    arguments = parser.parse_args()
    with (arguments.data / "boxes.jsonl").open(encoding="utf-8") as lines:
        pictures = [json.loads(line) for line in lines]
    categories = sorted({label for picture in pictures for label in picture["detected_objects"]})
    captioned = [picture for picture in pictures if picture["captions"]]
    report("Development half", captioned[0::2], categories, arguments.misses)
    if not arguments.misses:
        report("Held-out half", captioned[1::2], categories, show_misses=False)


if __name__ == "__main__":
    main()
