import os
import re
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import groundsight
from groundsight.core.check import Ground, Status, Verdict
from groundsight.report.viewer.server import listening
from groundsight.run.labelling.labels import labelled_claims
from tests.support.reported import answers, hostile_run, run_of
from tests.support.scripted import square
from tests.support.word_judge import WordJudge

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("word_judge")]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails its test if a script breaks, the content policy has to step in, or anything leaves."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda it: "Content Security Policy" in it.text and problems.append(it.text))
    own = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda it: it.url.startswith(own) or problems.append(it.url))
    yield page
    page.close()
    assert problems == []


@contextmanager
def viewer():
    with listening(Path("runs"), 0) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.port}"
        finally:
            server.shutdown()
            thread.join()


def test_the_report_filters_and_opens_claims_by_keyboard(page):
    shutil.copy(hostile_run().path / "report.html", "alone.html")
    page.goto(Path("alone.html").absolute().as_uri())
    cards = page.locator(".card:visible")
    expect(cards).to_have_count(4)
    page.get_by_role("link", name="Wrong citation").click()
    expect(cards).to_have_count(1)
    page.select_option("#show", "")
    page.keyboard.press("/")
    page.keyboard.type("ONERROR howl")
    expect(cards).to_have_count(1)

    claims = cards.locator(".claim")
    expect(claims.first).to_have_text(re.compile(r"^(🦉🦉 )?The square is red\.$"))
    claims.first.focus()
    page.keyboard.press("Enter")
    expect(cards.locator("figure.decided")).to_be_visible()
    expect(cards.locator("img")).to_have_js_property("naturalWidth", 32)
    for _ in range(claims.count() - 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(claims.last).to_have_text("Bees make honey [1].")
    expect(cards.locator(".passage.decided mark")).to_contain_text("Bees make honey. <img src=x")
    expect(cards.locator("figure.decided")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(cards.locator(".verdict:visible")).to_have_count(0)

    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)
    page.set_viewport_size({"width": 340, "height": 700})
    claims.last.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize("judge", ["words", "annotations"])
def test_choosing_a_claim_marks_its_region_on_the_picture_or_a_sketch(page, judge, monkeypatch):
    box = (500, 500, 1000, 250)
    found = Verdict(Status.SUPPORTED, grounds=(Ground(0, region=box),))
    monkeypatch.setattr(WordJudge, "verdict", lambda *_: found)
    record = {
        "image": square("red", size=(2000, 1000)),
        "image_regions": [
            {"label": "dog", "bbox": box},
            {"label": "wall", "bbox": [0, 0, 2000 / 1.04, 1000 / 1.04]},
        ],
        "answer": "There is a dog.",
    }
    run = groundsight.evaluate([record] * 52, "faithfulness", judge, "run")
    page.goto((run.path / "report.html").as_uri())
    expect(page.locator(".card:visible")).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    card = page.locator(".card").last
    card.locator(".claim").click()
    if judge == "words":
        expect(card.locator("img")).to_have_js_property("naturalWidth", 1024)
    frame, box = card.locator(".frame").bounding_box(), card.locator(".region").bounding_box()
    shares = [(box[at] - frame[at]) / frame[side] for at, side in (("x", "width"), ("y", "height"))]
    assert [*shares, box["width"] / frame["width"]] == pytest.approx([0.25, 0.5, 0.5], abs=0.01)


def test_a_label_given_while_browsing_is_there_after_a_reload(page):
    run = hostile_run()
    with viewer() as address:
        page.goto(address)
        page.get_by_role("link", name="hostile").click()
        page.get_by_role("link", name="Claim unsupported").click()
        expect(page.locator(".card")).to_have_count(1)
        page.locator(".claim").first.click()
        page.keyboard.press("4")
        expect(page.locator(".claim.labelled")).to_have_count(1)
        page.reload()
        page.locator(".claim.labelled").click()
        expect(page.locator("[aria-pressed=true]")).to_have_text("4 contradicted")
        assert [it.label.verdict for it in labelled_claims(run)] == ["contradicted"]
        page.keyboard.press("4")
        expect(page.locator(".claim.labelled")).to_have_count(0)
        assert list(labelled_claims(run)) == []
        assert page.evaluate("window.hacked") is None
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("That label was not saved")
    expect(page.locator(".claim.labelled")).to_have_count(0)


def test_labelling_the_draw_one_key_a_claim_gives_a_corrected_score(page):
    records = answers([True] * 14)
    run = run_of([it | {"answer": f"{it['answer']} Owls sing."} for it in records], "runs/a")
    with viewer() as address:
        page.goto(address)
        page.get_by_role("link", name="a", exact=True).click()
        page.get_by_role("link", name="Label a sample").click()
        for number in range(1, 11):
            expect(page.locator(".figures")).to_have_text(f"Record {number} of the draw")
            expect(page.locator(".asked:visible")).to_contain_text("Claim 1 of 2")
            page.keyboard.type("12")
        expect(page.locator(".asked:visible")).to_contain_text("Claim 1 of 2")
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".asked:visible [aria-pressed=true]")).to_have_text("2 partial")
        page.get_by_role("link", name="Label a sample").click()
        expect(page.locator(".figures")).to_have_text("Record 11 of the draw")
        page.get_by_role("link", name="Overview", exact=True).click()
        expect(page.locator("tr.corrected")).to_contain_text("0.750")
    assert "faithfulness, corrected" in (run.path / "report.html").read_text()
