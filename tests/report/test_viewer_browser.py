"""Labelling, reviewing and comparing in the viewer, in Chromium."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import groundsight
from groundsight.report.viewer.library import key_of
from groundsight.run.labelling.labels import Labels, labelled_claims
from tests.support.reported import answers, hostile_run, label_drawn, run_of, staged_demo, viewer

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("word_judge")]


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
            expect_claim(page, number)
            expect(page.locator(".asked:visible")).to_contain_text("Claim 1 of 2")
            page.keyboard.type("12")
        expect_claim(page, 11)
        expect(page.locator(".asked:visible")).to_contain_text("Claim 1 of 2")
        page.keyboard.press("ArrowLeft")
        expect(page.locator(".asked:visible [aria-pressed=true]")).to_have_text("2 partial")
        page.get_by_role("link", name="Label a sample").click()
        expect(page.locator(".figures")).to_have_text("Record 11 of the draw")
        page.get_by_role("link", name="Overview", exact=True).click()
        expect(page.locator("tr.corrected")).to_contain_text("0.750")
    assert "faithfulness, corrected" in (run.path / "report.html").read_text()


def two_claims(count):
    records = answers([True] * count)
    return run_of([it | {"answer": f"{it['answer']} Owls sing."} for it in records], "runs/a")


def label_page(address):
    return f"{address}/runs/{key_of('a')}/label"


def expect_claim(page, record, claim=1):
    expect(page.locator(".figures")).to_have_text(f"Record {record} of the draw")
    expect(page.locator(".asked:visible")).to_contain_text(f"Claim {claim} of")
    page.wait_for_load_state()  # the text shows before the script that takes keys has run


def estimate(run):
    return groundsight.Run(run.path).summary.get("corrected", {}).get("faithfulness")


def test_a_correction_never_touches_the_sample_or_its_estimate(page, cli):
    run = run_of(answers([True] * 30), "runs/a")
    first, *_ = label_drawn(run, 13, lambda _: "supported")
    cli("report", run.path)
    before, sample = estimate(run), Labels(run.path).drawn
    assert before["labelled"] == 13
    with viewer() as address:
        page.goto(f"{address}/runs/{key_of('a')}/records?search={first.result['id']}")
        claim = page.locator(".claim").first
        claim.click()
        expect(page.locator(".verdict:visible")).to_contain_text("sample you labelled it supported")
        for marks, corrections in (("sampled labelled", 1), ("sampled", 0)):
            page.keyboard.press("4")
            expect(claim).to_have_class(f"claim mark supported {marks}")
            labels = Labels(run.path)
            assert (estimate(run), labels.drawn, len(labels.picked)) == (
                before,
                sample,
                corrections,
            )


def test_labelling_goes_on_where_it_stopped_when_the_viewer_is_back(page):
    run = two_claims(3)
    with viewer() as address:
        page.goto(label_page(address))
    page.keyboard.type("11")
    expect(page.get_by_role("alert")).to_contain_text("not saved")
    expect_claim(page, 1)
    with viewer(int(address.rpartition(":")[2])):
        page.keyboard.press("2")
        expect_claim(page, 1, claim=2)
        expect(page.locator("#failure")).to_be_hidden()
        page.keyboard.press("3")
        expect_claim(page, 2)
    assert list(Labels(run.path).drawn.values()) == ["partial", "unsupported"]


def test_a_double_click_labels_one_claim_and_undo_reaches_back_a_record(page):
    run = two_claims(3)
    with viewer() as address:
        page.goto(label_page(address))
        page.get_by_role("button", name="1 supported").dblclick(delay=60)
        expect_claim(page, 1, claim=2)
        page.keyboard.press("4")
        expect_claim(page, 2)
        assert list(Labels(run.path).drawn.values()) == ["supported", "contradicted"]
        page.keyboard.press("u")
        expect_claim(page, 1, claim=2)
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("2")
        expect_claim(page, 1, claim=2)
        page.get_by_role("button", name="Undo").click()
        expect_claim(page, 1)
    assert list(Labels(run.path).drawn.values()) == ["supported"]


def test_skipped_records_are_counted_apart_from_labelled_ones(page):
    label_drawn(two_claims(20), 14, lambda _: "supported", skip={2, 3})
    with viewer() as address:
        page.goto(f"{label_page(address)}?at=14")
        expect(page.locator(".progress")).to_contain_text("12 records labelled")
        expect(page.locator("#skipped")).to_contain_text("only your first 2 for now")
        page.get_by_role("link", name="first one that you skipped").click()
        expect_claim(page, 3)
        page.keyboard.type("11")
        expect_claim(page, 4)
        expect(page.locator(".progress")).to_contain_text("shows the corrected score")


def test_a_small_run_gets_its_estimate_though_a_record_has_nothing_to_check(page):
    run = run_of(answers([True] * 3), "runs/a")
    with viewer() as address:
        page.goto(label_page(address))
        for record, key in enumerate("513", 1):
            expect_claim(page, record)
            page.keyboard.press(key)
        expect(page.locator(".subtitle")).to_contain_text("faithfulness is 0.500")
    assert (estimate(run)["raw"], estimate(run)["skipped"]) == (1, 1)


def test_an_exported_site_opens_beside_the_users_own_pages(page, cli):
    run_of(answers([True]), "runs/a", None)
    notes = Path("site/metric-2024-notes.html").absolute()
    notes.parent.mkdir()
    notes.write_text("My notes")
    for _ in range(2):
        assert cli("view", "runs", "--export", "site").status == 0
    page.goto(notes.with_name("index.html").as_uri())
    page.get_by_role("link", name="pass_rate").click()
    expect(page.locator("h2")).to_have_text("pass_rate, judged by words")
    page.goto(notes.as_uri())
    expect(page.locator("body")).to_have_text("My notes")


def test_the_review_queue_asks_about_the_doubtful_claims_alone(page):
    run = staged_demo()
    with viewer() as address:
        page.goto(f"{address}/runs/{key_of('demo')}")
        page.get_by_role("link", name="Review (2)").click()
        for words in ("whiskers", "visitors rose"):
            expect(page.locator(".statement:visible")).to_contain_text(words)
            expect(page.locator(".asked:visible")).to_contain_text("a close call")
            page.keyboard.press("1")
        expect(page.locator("h1")).to_have_text("Every answer is reviewed")
    assert (len(Labels(run.path).picked), Labels(run.path).drawn) == (2, {})


def test_compare_counts_the_changes_and_filters_to_the_worse(page):
    run_of(answers([True, True, False, True, True]), "runs/old")
    new = answers([True, False, True, True, True])
    new[4]["answer"] += " Owls sing."
    run_of(new, "runs/new")
    with viewer() as address:
        page.goto(f"{address}/compare?before={key_of('old')}&after={key_of('new')}")
        expect(page.locator("#pairs h2")).to_contain_text("2 got worse, 1 got better and 2 stayed")
        rows = page.locator(".change > summary")
        expect(rows.locator(".which b")).to_have_text(["r1", "r4", "r2", "r0", "r3"])
        page.get_by_role("link", name="2 worse").click()
        expect(rows).to_contain_text(["-1.000 1.000 → 0.000 r1", "-0.500 1.000 → 0.500 r4"])
        expect(rows).to_have_count(2)
