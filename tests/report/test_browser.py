"""The report, in Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

import groundsight
from groundsight.core.check import Ground, Status, Verdict
from groundsight.report.viewer.library import key_of
from tests.support.reported import answers, hostile_run, run_of, staged_demo, viewer
from tests.support.scripted import square
from tests.support.staged_judge import CELLS, WRONG_SUM
from tests.support.word_judge import WordJudge

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("word_judge")]
NAMELESS_CELLS = """[...document.querySelectorAll("main table:not(.answer table) td")]
    .filter((it) => it.checkVisibility() && !it.querySelector("a:only-child"))
    .filter((it) => !/\\w/.test(getComputedStyle(it, "::before").content.replace("none", "")))
    .map((it) => it.textContent)"""
BROKEN_WORDS = """[...document.querySelectorAll("h1, h2, h3, th")].flatMap((heading) => {
    const texts = document.createTreeWalker(heading, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/[a-z]{2,20}/gi)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return heading.querySelector("small bdi") ? [] : broken;
})"""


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
    expect(cards.locator("figure[data-role]")).to_be_visible()
    expect(cards.locator("img")).to_have_js_property("naturalWidth", 32)
    for _ in range(claims.count() - 1):
        page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(claims.last).to_have_text("Bees make honey [1].")
    expect(cards.locator(".passage[data-role] mark")).to_contain_text("Bees make honey. <img src=x")
    expect(cards.locator("figure[data-role]")).to_have_count(0)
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
        expect(card.locator("img").first).to_have_js_property("naturalWidth", 1024)
    frame, box = (
        card.locator(".sources .frame").bounding_box(),
        card.locator(".sources .region").bounding_box(),
    )
    shares = [(box[at] - frame[at]) / frame[side] for at, side in (("x", "width"), ("y", "height"))]
    assert [*shares, box["width"] / frame["width"]] == pytest.approx([0.25, 0.5, 0.5], abs=0.01)


def open_report(page, run):
    page.goto((run.path / "report.html").as_uri())
    return page.locator(".card:visible")


def card_of(page, name):
    return page.locator(".card", has=page.get_by_role("heading", name=name, exact=True))


def test_every_claim_of_the_demo_opens_beside_itself_in_both_orders(page):
    run = staged_demo()
    # Clicked from inside the page, which is many times quicker; an error still fails the test.
    choose_all = """(backwards) => {
        const claims = [...document.querySelectorAll(".claim")];
        return (backwards ? claims.reverse() : claims).map((claim) => {
            claim.click();
            const shown = claim.nextElementSibling.querySelectorAll(".verdict:not([hidden])");
            return [...shown].map((it) => it.dataset.claim).join(" ") === claim.dataset.claims;
        });
    }"""
    claims = sum(len(result["claims"]) for result in run.results)
    for backwards in (True, False):
        open_report(page, run)
        assert page.evaluate(choose_all, backwards) == [True] * claims

    launch = card_of(page, "launch")
    launch.locator(".claim", has_text="2015").click()
    launch.locator(".claim", has_text="crew").click()
    expect(launch.locator(".passage mark")).to_have_count(2)
    launch.locator(".claim", has_text="white rocket").click()
    expect(launch.locator(".verdict:visible")).to_contain_text("Decided by picture [1]")
    expect(launch.locator(".passage mark")).to_have_count(0)
    expect(launch.locator(".verdict:visible .check").last).to_contain_text("on topic")
    expect(launch.locator(".verdict:visible .badge", has_text="supported")).to_have_count(1)


def test_the_page_leads_from_the_verdicts_to_the_cells_of_a_wrong_sum(page):
    cards = open_report(page, staged_demo())
    expect(page.locator("h1")).to_have_text("2 answers pass, 6 fail and 2 need review")
    page.get_by_role("link", name="2 need review").click()
    expect(cards.locator("h3")).to_have_text(["cat", "visitors"])
    page.get_by_role("link", name="The model misread its evidence").click()
    expect(card_of(page, "coffee").locator("li strong")).to_have_text("red saucer")
    ferry = card_of(page, "ferry")
    expect(ferry.locator(".fault")).to_have_text("141,600")
    expect(ferry.locator(".why")).to_have_text(WRONG_SUM)
    ferry.locator(".fault").click()
    view = ferry.locator(".close-up").bounding_box()
    cells = [it.bounding_box() for it in ferry.locator(".close-up .region").all()]
    assert len(cells) == len(CELLS)
    assert all(view["y"] < it["y"] < view["y"] + view["height"] - it["height"] for it in cells)
    assert cells[0]["width"] > 1.5 * ferry.locator(".sources .region").first.bounding_box()["width"]


def test_a_wrong_citation_shows_what_was_cited_and_what_would_have_been_right(page):
    open_report(page, staged_demo())
    card = card_of(page, "espresso")
    claim, right = card.locator(".claim", has_text="small cup"), card.locator(".supported").first
    colour = "it => getComputedStyle(it).backgroundColor"
    assert claim.evaluate(colour) != right.evaluate(colour)
    claim.click()
    expect(card.locator("figure[data-role=cited]")).to_contain_text("cat-photo")
    expect(card.locator("figure[data-role=right]")).to_contain_text("cup-photo")
    expect(card.locator(".verdict:visible")).to_contain_text("It cites [3], which does not support")
    expect(card.locator(".verdict:visible")).to_contain_text("[2] supports it, and would have been")


def test_a_box_around_nearly_all_of_a_picture_gets_no_close_up(page, monkeypatch):
    found = Verdict(Status.UNSUPPORTED, grounds=(Ground(0, region=(0, 0, 30, 32)),))
    monkeypatch.setattr(WordJudge, "verdict", lambda *_: found)
    card = open_report(page, run_of([{"image": square("red"), "answer": "Owls sing."}], "run"))
    card.locator(".claim").click()
    expect(card.locator(".region:visible")).to_have_count(1)
    expect(card.locator(".ground")).to_have_text("Decided by the boxed part of red.png")


def test_a_cell_of_a_written_table_marks_its_row(page, monkeypatch):
    found = Verdict(Status.CONTRADICTED, grounds=(Ground(0, "Germanwings, 2024: 24"),))
    monkeypatch.setattr(WordJudge, "verdict", lambda *_: found)
    table = "| Airline | 2024 |\n|---|---|\n| Lufthansa | 24 |\n| Germanwings | 24 |"
    card = open_report(page, run_of(answers([False], evidence=[table]), "run"))
    card.locator(".claim").click()
    expect(card.locator(".passage mark")).to_have_text("| Germanwings | 24 |")


def test_a_retrieval_card_counts_misses_as_its_scores_do(page):
    record = {
        "evidence": [{"id": f"d{rank}"} for rank in range(1, 61)],
        "relevant": {"gone": 2, "d55": 2, "d4": 2, "d2": 3, "d1": 1, "d3": 0},
    }
    run = run_of([record], "run", "recall@3,map", relevance_level=2)
    card = open_report(page, run)
    assert run.results[0]["scores"]["recall@3"] == 1 / 4
    expect(card.locator(".retrieval b")).to_have_text("1 of 4 relevant in the top 3")
    listed = ["d2 rank 2", "missed: not in the top 3", "d4 rank 4", "d55 rank 55"]
    expect(card.locator(".retrieval li")).to_have_text([*listed, "gone never retrieved"])
    expect(card.locator(".names .cut-off + span")).to_contain_text("[4] d4")
    expect(card.locator(".sources")).to_contain_text("These are the first 40 of 60.")
    page.emulate_media(media="print")
    card.locator(".names").evaluate("it => it.style.width = '60px'")
    assert card.locator(".names").evaluate("it => it.scrollHeight - it.clientHeight") == 0


def test_an_audit_says_what_makes_its_score_and_how_many_passed(page):
    scenarios = ["missing_image", "text_bias", "picture_order"]
    settings = {"limit": 2, "scenarios": scenarios, "judge": "words", "fail_under": {"score": 50}}
    open_report(page, groundsight.audit(lambda images, prompt: "Owl.", out="run", **settings))
    rows = page.locator(".scores tbody tr:visible")
    expect(rows.first).to_contain_text(re.compile(r"0\.0\s+0\.0 to \d+\.\d\s"))
    weighed = page.locator(".scores", has_text="These make the score").locator("tbody tr:visible")
    expect(weighed).to_contain_text(["missing_image (64% of", "text_bias (36% of"])
    expect(weighed.first).to_contain_text("0 of 2 passed")
    expect(page.locator(".scores:visible", has_text="Not part")).to_contain_text("picture_order")
    sequence = page.locator(".card", has_text="picture order").locator(".shown").first
    expect(sequence.locator("figcaption")).to_have_text(["Picture 1", "Picture 2", "Picture 3"])


def test_search_finds_words_with_the_id_first_and_survives_a_reload(page):
    texts = {"a": "The location is far.", "b": "A cathedral.", "c": "A cat.", "d": "黑猫在这里"}
    records = [answers([False], id=name, answer=text)[0] for name, text in texts.items()]
    cards = open_report(page, run_of([*records, *answers([True], id="cat")], "runs/a"))
    page.fill("#search", "猫")
    expect(cards.locator("h3")).to_have_text(["d"])
    page.fill("#search", "Cat")
    expect(cards.locator("h3")).to_have_text(["cat", "c", "b"])
    page.select_option("#show", "fail")
    page.get_by_role("link", name="Scores").click()
    page.reload()
    expect(cards.locator("h3")).to_have_text(["c", "b"])
    page.get_by_role("button", name="Clear").click()
    page.reload()
    expect(cards).to_have_count(5)
    with viewer() as address:
        page.goto(f"{address}/runs/{key_of('a')}/records?search=Cat")
        expect(cards.locator("h3")).to_have_text(["cat", "c", "b"])
        page.get_by_role("link", name="Clear").click()
        expect(cards).to_have_count(5)


def test_paper_gets_every_answer_or_says_which(page):
    records = answers([n % 2 for n in range(108)], images=[square("red")])
    cards = open_report(page, run_of(records, "run"))
    expect(cards).to_have_count(50)
    expect(page.locator("img").last).to_have_js_property("naturalWidth", 32)
    page.emulate_media(media="print")
    expect(cards).to_have_count(108)
    page.emulate_media(media="screen")
    page.select_option("#show", "fail")
    page.emulate_media(media="print")
    expect(cards).to_have_count(54)
    expect(page.get_by_text("Only 54 of 108 are shown, filtered by: Fail.")).to_be_visible()


def test_on_a_phone_cells_keep_their_names_and_headings_their_words(page):
    staged_demo(), staged_demo("runs/again")
    page.set_viewport_size({"width": 360, "height": 700})
    compare = f"compare?before={key_of('demo')}&after={key_of('again')}"
    with viewer() as address:
        for path in (f"runs/{key_of('demo')}", "", "leaderboard", compare):
            page.goto(f"{address}/{path}")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path
            assert page.evaluate(NAMELESS_CELLS) == page.evaluate(BROKEN_WORDS) == [], path


def test_markdown_in_an_answer_runs_and_loads_nothing(page):
    answer = (
        "# Owls <b>sing</b>\n\n![a picture](http://127.0.0.1:9/a.png) is [here](http://127.0.0.1:9)"
        " and [there](javascript:window.hacked=1).\n\n<img src=x onerror=window.hacked=1>\n\n"
        '| Bird | Song |\n|--|--|\n| <i>owl</i> | hoot |\n\n```"><script>\n</pre><u>x\n```'
    )
    shown = open_report(page, run_of(answers([False], answer=answer), "run")).locator(".answer")
    expect(shown.locator("a, img, b, i, script, [href], [src]")).to_have_count(0)
    expect(shown).to_contain_text("<img src=x onerror=window.hacked=1>")
    expect(shown.locator("pre")).to_have_text("</pre><u>x")
    shown.locator("td .claim").last.click()
    expect(shown.locator("tr.opened .verdict:visible")).to_contain_text("unsupported")
    assert page.evaluate("window.hacked") is None
