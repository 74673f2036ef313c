import base64
import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from groundsight.core.errors import RecordError
from groundsight.core.picture import Picture
from groundsight.core.record import Record
from tests.support.scripted import square


def noise(side=48):
    return Image.fromarray(np.random.default_rng(0).integers(256, size=(side, side, 3), dtype="u1"))


def test_every_way_in_gives_one_content_hash():
    path = Path("my picture.png")
    noise().save(path)
    content = path.read_bytes()
    encoded = base64.b64encode(content).decode()
    assert len(encoded) > 6000  # too long to be tried as a file name
    ways = [
        str(path),
        path,
        path.absolute().as_uri(),
        f"data:image/png;base64,{encoded}",
        encoded,
        encoded.rstrip("="),
        base64.encodebytes(content).decode(),
        base64.urlsafe_b64encode(content).decode(),
        content,
        noise(),
        {"bytes": content, "path": "elsewhere.png"},
        {"bytes": None, "path": str(path)},
    ]
    assert len({Picture(way).digest for way in ways}) == 1
    assert Picture(square("red")).digest != Picture(path).digest


@pytest.mark.parametrize(
    ("mode", "colour", "suffix", "expected"),
    [
        ("CMYK", (0, 255, 255, 0), "tiff", (255, 0, 0)),
        ("RGBA", (255, 0, 0, 0), "png", (255, 255, 255)),
        ("RGBA", (0, 0, 0, 128), "png", (127, 127, 127)),
        ("LA", (0, 0), "png", (255, 255, 255)),
        ("P", (0, 0, 255), "gif", (0, 0, 255)),
        ("1", 1, "png", (255, 255, 255)),
        ("I;16", 32896, "png", (128, 128, 128)),
        ("F", 0.2, "tiff", (51, 51, 51)),
    ],
)
def test_every_colour_mode_becomes_rgb_on_white(mode, colour, suffix, expected):
    image = Image.new(mode, (4, 4), colour)
    image.save(f"a.{suffix}")
    for source in (image, f"a.{suffix}"):
        opened = Picture(source).open()
        assert (opened.mode, opened.getpixel((0, 0))) == ("RGB", expected)


def test_a_rotated_photograph_is_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20)).save("sideways.jpg", exif=exif)
    picture = Picture("sideways.jpg")
    assert picture.size == picture.open().size == (20, 40)
    assert picture.plain_path is None


def test_the_callers_image_is_not_changed():
    image = noise()
    image.info["note"] = "mine"
    Picture(image).open().thumbnail((4, 4))
    assert (image.size, image.info) == ((48, 48), {"note": "mine"})


def test_paths_resolve_from_the_files_folder_and_then_the_working_directory(tmp_path):
    (folder := tmp_path / "data" / "pictures").mkdir(parents=True)
    square("red", folder / "a.png")
    Path("pictures").mkdir()
    square("blue", "pictures/a.png")
    square("green", "b.png")
    assert Picture("pictures/a.png", folder.parent).path == folder / "a.png"
    assert Picture("pictures\\a.png", folder.parent).path == folder / "a.png"
    assert Picture("b.png", folder.parent).path == tmp_path / "b.png"


def test_changed_pixels_change_the_hash():
    before = Picture(square("red", "a.png")).digest
    assert Picture(square("blue", "a.png")).digest != before


def cut_short():
    buffer = io.BytesIO()
    noise().save(buffer, "JPEG")
    return buffer.getvalue()[:900]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("gone.png", "'gone.png' not found"),
        ("x" * 6000, "not found"),
        ("nul\0.png", "not found"),
        (b"not a picture", "corrupt"),
        (cut_short(), "could not be read"),
        ("data:image/png;base64,A", "not valid base64"),
        ("http://127.0.0.1:9/a.png", "--allow-urls"),
    ],
)
def test_a_bad_picture_says_why(source, message):
    with pytest.raises(RecordError, match=message):
        Picture(source).open()


def test_a_url_is_fetched_when_allowed(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            fetched = Picture(f"{url}/{square('red')}", allow_urls=True).digest
            with pytest.raises(RecordError, match="404"):
                Picture(f"{url}/gone.png", allow_urls=True).open()
        finally:
            server.shutdown()
    assert fetched == Picture("red.png").digest


def test_bare_strings_among_the_evidence_are_told_apart():
    square("red", "my photo.png")
    encoded = base64.b64encode(Path("my photo.png").read_bytes()).decode()
    pictures = [encoded, "gone.png", "my photo.png", "shots/gone for good.png"]
    passages = [
        "See chart.png",
        "The and/or rule is in a.png",
        "data: the plural of datum",
        "见图a.png",
    ]
    evidence = Record.parse({"evidence": pictures + passages}).evidence
    assert [bool(item.image) for item in evidence] == [True] * 4 + [False] * 4
    assert [item.id for item in evidence[:2]] == ["1", "gone.png"]


@pytest.mark.parametrize("suffix", ["webp", "tiff", "gif", "bmp", "heic"])
def test_other_formats_are_read(suffix):
    image = Image.new("RGB", (64, 32), "red")
    if suffix == "heic":
        pillow_heif.from_pillow(image).save("a.heic")
    else:
        image.save(f"a.{suffix}")
    opened = Picture(f"a.{suffix}").open()
    assert opened.size == (64, 32)
    assert opened.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=6)


@pytest.mark.parametrize("name", ["a.pdf", "a.tiff"])
def test_evidence_may_be_a_page_of_a_document(name):
    first, second = (Image.new("RGB", (60, 80), colour) for colour in ("red", "blue"))
    first.save(name, save_all=True, append_images=[second])
    evidence = Record.parse({"evidence": [f"{name}#page=2", {"image": f"{name}#page=1"}]}).evidence
    corners = [item.image.open().getpixel((9, 9)) for item in evidence]
    assert corners == [pytest.approx(colour, abs=6) for colour in ((0, 0, 255), (255, 0, 0))]
    assert evidence[0].image.plain_path is None
    with pytest.raises(RecordError, match="no page 3, only 2"):
        Picture(f"{name}#page=3").open()


def test_a_pdf_of_many_pages_needs_one_named():
    page = Image.new("RGB", (60, 80))
    page.save("a.pdf", save_all=True, append_images=[page])
    with pytest.raises(RecordError, match="has 2 pages; name one"):
        Picture("a.pdf").open()
    (item,) = Record.parse({"evidence": [{"image": "a.pdf", "page": 2}]}).evidence
    assert (item.id, item.image.size) == ("a.pdf#page=2", (1200, 1600))
