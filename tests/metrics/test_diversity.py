import io
import json
import random
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps

import groundsight
from groundsight.compat.mmrag_eval.metrics.diversity import diversity_score, score
from groundsight.core.picture import Picture
from groundsight.metrics.duplicates.phash import phash
from tests.support.drawings import scene, shape, slide

CLEAR = (0, 0, 0, 0)
POINTS = ("Revenue grew in every region", "Costs fell by 12% on the year", "Three stores opened")
PASSAGE = (
    "The old bridge over the river was built in 1887 from local sandstone, and it still carries "
    "the main road from the market square to the railway station on the northern bank."
)


def jpeg(image, **options):
    file = io.BytesIO()
    image.save(file, "JPEG", **options)
    return file.getvalue()


def exif_rotated(image):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return jpeg(image.rotate(90, expand=True), exif=exif)


def cropped(image, share):
    return ImageOps.crop(image, (round(image.width * share), round(image.height * share)))


EDITS = {
    "EXIF-rotated": exif_rotated,
    "mirrored": ImageOps.mirror,
    "bordered": lambda image: ImageOps.expand(image, image.width // 10, "white"),
    "cropped by 5%": lambda image: cropped(image, 0.05),
    "cropped by 10%": lambda image: cropped(image, 0.1),
    "turned": lambda image: image.rotate(270, expand=True),
    "tilted": lambda image: image.rotate(17, Image.Resampling.BICUBIC, expand=True),
    "squashed": lambda image: image.resize((150, 150)),
    "recompressed": lambda image: jpeg(image, quality=25),
    "grey": lambda image: image.convert("L"),
}


def evaluate(evidence, metrics="diversity,distinct_share", relevant=None, **options):
    run = groundsight.evaluate([{"evidence": evidence, "relevant": relevant}], metrics, **options)
    return run.results[0]


def saved(count):
    for seed in range(count):
        scene(seed).save(f"{seed}.png")
    return [f"{seed}.png" for seed in range(count)]


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_copy_is_found_among_other_pictures(edit):
    pictures = [scene(1), scene(2), EDITS[edit](scene(1)), scene(3)]
    assert score(pictures)["duplicate_groups"] == [["1", "3"]]


@pytest.mark.parametrize("edit", list(EDITS)[:5])
def test_copies_of_eight_photographs_are_all_found(shared_data, edit):
    for file in sorted((shared_data / "photos").iterdir())[-8:]:
        assert diversity_score([file, EDITS[edit](Picture(file).open())]) == 0, file.name


def test_the_labelled_near_duplicates_are_grouped_as_labelled(shared_data):
    folder = shared_data / "near-duplicates"
    rows = list(map(json.loads, (folder / "groups.jsonl").read_text().splitlines()))
    rows = rows[2:20:4] + rows[20:]
    group_of = {str(folder / row["image"]): row["group"] for row in rows}
    found = {
        pair for it in score(list(group_of))["duplicate_groups"] for pair in combinations(it, 2)
    }
    assert found == {(a, b) for a, b in combinations(group_of, 2) if group_of[a] == group_of[b]}


@pytest.mark.parametrize(
    "pair",
    [
        (shape("red"), shape("blue")),
        (shape("red"), shape("orange")),
        (shape("blue"), shape("black")),
        (shape("red"), shape("red", ground="green")),
        (shape("red"), shape("red", box=(30, 60, 170, 140))),
        (shape("black", ground=CLEAR), shape("black", "rectangle", ground=CLEAR)),
        (slide("Results 2023", *POINTS), slide("Results 2024", *POINTS)),
        (slide("Results", *POINTS), slide("Results", *POINTS[:2])),
        (slide("Results", *POINTS, size=12), slide("Results", *POINTS[::-1], size=12)),
        (Image.new("RGB", (9, 9), "red"), Image.new("RGB", (9, 9), "blue")),
        (Image.new("RGB", (9, 9), "white"), Image.new("RGB", (9, 9), "lightgrey")),
        (Image.new("RGB", (1, 1)), scene(1, (3000, 2))),
    ],
)
def test_pictures_that_only_look_alike_are_kept_apart(pair):
    assert diversity_score(pair) == 1


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (64, 64), (900, 2)])
def test_plain_pictures_of_one_colour_are_copies(size):
    assert diversity_score([Image.new("RGB", size, "red"), Image.new("RGB", (9, 9), "red")]) == 0


def test_a_cropped_slide_is_still_that_slide():
    page = slide("Results", *POINTS)
    assert diversity_score([page, jpeg(cropped(page, 0.1), quality=60)]) == 0


def test_five_pictures_twice_over_give_pairs_share_and_groups():
    files = saved(5)
    result = evaluate([*files, *(f"./{name}" for name in files)])
    assert result["scores"] == pytest.approx({"diversity": 8 / 9, "distinct_share": 0.5})
    assert result["details"]["diversity"]["duplicate_groups"] == [[it, f"./{it}"] for it in files]


def test_only_the_top_k_count():
    a, b = saved(2)
    scores = evaluate([a, b, b], "diversity,diversity@3", k=1)["scores"]
    assert scores == pytest.approx({"diversity": 1, "diversity@3": 2 / 3})


def test_nothing_retrieved_is_undefined():
    assert evaluate([])["unscored"] == dict.fromkeys(("diversity", "distinct_share"), "no_evidence")


@pytest.mark.parametrize("threshold", [None, 10])
@pytest.mark.parametrize("bad", ["gone.png", "corrupt.png"])
def test_an_unreadable_picture_fails_only_its_records_diversity(bad, threshold):
    (good,) = saved(1)
    Path("corrupt.png").write_text("no picture")
    records = [{"evidence": it, "relevant": [good]} for it in ([bad], [good, bad], [good])]
    run = groundsight.evaluate(records, "diversity,mrr", diversity_threshold=threshold)
    assert [list(it["scores"].values()) for it in run.results] == [[None, 0], [None, 1], [1, 1]]
    assert [bad in str(it["errors"]) for it in run.results] == [True, True, False]


def test_crediting_copies_once_shows_what_padding_added():
    a, b = saved(2)
    ImageOps.mirror(scene(0)).save("copy.png")
    names = "recall@3,distinct_recall@3,ndcg@3,distinct_ndcg@3"
    result = evaluate([a, "copy.png", b], names, [a, "copy.png", b])
    assert list(result["scores"].values()) == pytest.approx([1, 2 / 3, 1, 0.70392], abs=1e-5)
    assert result["details"]["distinct_recall@3"] == {"inflation": pytest.approx(1 / 3)}
    assert evaluate(["copy.png", a], names, [a])["scores"]["distinct_recall@3"] == 1


def test_a_threshold_asks_for_phash_and_is_a_strict_bound():
    pair = [scene(1), ImageOps.mirror(scene(1))]
    distance = (phash(pair[0]) ^ phash(pair[1])).bit_count()
    assert [diversity_score(pair, it) for it in (10, distance, distance + 1)] == [1, 1, 0]


def test_phash_is_imagehashs():
    noise = Image.frombytes("L", (64, 48), random.Random(0).randbytes(64 * 48))
    assert f"{phash(noise):016x}" == "8961ddb9985a26ab"


def test_the_cache_follows_a_files_content_and_not_its_name(monkeypatch):
    a, b = saved(2)
    assert diversity_score([a, b]) == 1
    ImageOps.mirror(scene(0)).save(b)
    assert diversity_score([a, b]) == 0
    monkeypatch.setattr(Picture, "open", lambda _: pytest.fail("decoded again"))
    assert evaluate([str(Path(b).rename("moved.png")), a])["scores"]["diversity"] == 0


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (PASSAGE, PASSAGE.upper().replace(",", " ;\n"), 0),
        (PASSAGE, PASSAGE.replace("local", "red"), 0),
        (PASSAGE, PASSAGE + " See map 2.", 0),
        (PASSAGE, PASSAGE.replace("1887", "1902"), 1),
        (
            PASSAGE,
            "The new bridge over the river was built from steel, and carries the railway.",
            1,
        ),
        ("The ball is red.", "The ball is blue.", 1),
        (
            "这座桥建于古代，至今仍然连接着市场和北岸的火车站。",
            "这座桥建于古代，至今仍然连接着市场和北岸的火车站啊",
            0,
        ),
        ("杯子是红色的。", "桌上有两本书。", 1),
        ("?!", "…", 1),
    ],
)
def test_passages(first, second, expected):
    assert evaluate([first, second], "diversity")["scores"]["diversity"] == expected


def test_pictures_decide_over_captions_and_content_over_ids():
    a, b = saved(2)
    items = [{"id": "same", "image": it, "text": "Figure one"} for it in (a, b)]
    assert evaluate(items)["scores"]["diversity"] == 1
    assert evaluate([{"id": "same"}, {"id": "same"}])["scores"]["diversity"] == 0


POOL = [scene(1), ImageOps.mirror(scene(1)), scene(2), scene(3)]
SOURCE = [1, 1, 2, 3]


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(st.integers(0, 3), min_size=2, max_size=6))
def test_any_order_of_any_copies_gives_the_share_of_different_pairs(chosen):
    pairs = list(combinations(chosen, 2))
    expected = sum(SOURCE[a] != SOURCE[b] for a, b in pairs) / len(pairs)
    assert diversity_score([POOL[at] for at in chosen]) == pytest.approx(expected)


def test_pages_of_one_file_are_different_pictures():
    scene(1).save("scan.tiff", save_all=True, append_images=[scene(2), ImageOps.mirror(scene(1))])
    pages = [f"scan.tiff#page={page}" for page in (1, 2, 3)]
    assert score(pages)["duplicate_groups"] == [[pages[0], pages[2]]]


@pytest.mark.parametrize("size", [(2, 2), (17, 1), (700, 3), (8, 130)])
def test_the_same_pixels_in_two_formats_are_copies_at_any_size(size):
    image = scene(1).resize(size)
    image.save("a.png")
    image.save("a.bmp")
    assert diversity_score(["a.png", "a.bmp"]) == 0
