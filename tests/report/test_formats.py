import csv
import html
import json
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from pyarrow import parquet
from pypdf import PdfReader

import groundsight
from groundsight import evaluate
from groundsight.report import html as page
from groundsight.report.cards import Card
from groundsight.report.findings import Findings
from groundsight.report.markdown import escape
from groundsight.testing import assert_grounded
from tests.support.reported import HOSTILE, answers, hostile_run, run_of
from tests.support.scripted import square, write_records

pytestmark = pytest.mark.usefixtures("word_judge")


class Elements(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))

    def of(self, tag):
        return [attributes for name, attributes in self.found if name == tag]


def report_of(run):
    return (run.path / "report.html").read_text(encoding="utf-8")


def pdf_text(path):
    return " ".join(" ".join(it.extract_text() for it in PdfReader(path).pages).split())


class TestPage:
    def test_it_needs_nothing_from_outside_and_runs_nothing_of_the_users(self):
        text = report_of(hostile_run())
        elements = Elements(text)
        attributes = [pair for _, found in elements.found for pair in found.items()]
        assert all(
            value.startswith(("#", "data:")) for k, value in attributes if k in ("src", "href")
        )
        assert not [name for name, _ in attributes if name.startswith("on")]
        assert (len(elements.of("script")), len(elements.of("img"))) == (2, 1)
        assert "{{7*7}}" in text
        assert not re.search("[\x00\x1b\u202e]", text)

    def test_each_symptom_marks_its_own_record(self):
        good, other = {"id": "good", "text": "Bees make honey."}, {"id": "b", "text": "Owls hunt."}
        cases = {
            "clean": ("Bees make honey [1].", [good, other]),
            "not_retrieved": ("Owls hunt [1].", [other]),
            "ignored": ("I cannot answer that.", [good, other]),
            "unsupported": ("Bees make honey [1]. Wolves howl loudly.", [good, other]),
            "wrong_citation": ("Bees make honey [1][2].", [good, other]),
            "duplicates": ("Bees make honey [1].", [good, good | {"id": "again"}]),
        }
        records = [
            {"answer": answer, "evidence": evidence, "relevant": ["good"]}
            for answer, evidence in cases.values()
        ]
        run = run_of(records, "run", None)
        marks = [cases.keys() & it.marks for it in Findings(run).scan()]
        assert marks == [{name} for name in cases]
        assert "copy of [1]" in report_of(run)
        assert "never retrieved" in report_of(run)

    def test_ungrounded_reasoning_is_shown_by_step(self):
        answer = "Step 1: The picture shows seven wolves.\nStep 2: So the answer is 7.\nAnswer: 7"
        record = {"question": "How many?", "image": square("red"), "answer": answer}
        text = report_of(run_of([record | {"references": ["7"]}], "run", None))
        assert "ungrounded_reasoning" in Elements(text).of("article")[0]["data-marks"]
        assert "✗ not grounded" in text

    def test_groups_have_the_means_of_their_records(self):
        records = answers([True, True, False, False], tags={"set": "a"})
        records[0] |= {"tags": {"set": "b"}, "evidence": [], "image": square("red")}
        records[0]["answer"] = "The square is red."
        findings = Findings(run_of(records, "run"))
        list(findings.scan())
        for groups, names in (
            (findings.breakdown.by_tag["set"], ["a", "b"]),
            (findings.breakdown.by_modality, ["passages", "pictures"]),
        ):
            assert [group.name for group in groups] == names
            assert [group.intervals[0].value for group in groups] == [pytest.approx(1 / 3), 1]

    def test_facts_that_share_a_span_are_shown_once_under_the_worst_verdict(self):
        run = run_of(answers([True], answer="🦉 There are apples in box 0. Owls sing."), "run")
        (line,) = run.lines()
        first = line.result["claims"][0]
        line.result["claims"].insert(1, first | {"verdict": "contradicted"})
        marked = [(list(span.claims), span.verdict) for span in Card(line, run.summary).spans]
        assert marked == [([0, 1], "contradicted"), ([2], "unsupported")]

    def test_a_large_run_keeps_the_worst_and_a_rare_cause_and_says_so(self):
        records = [*answers([n < 20 for n in range(150)]), {"id": "rare", "images": ["gone.png"]}]
        text = page.html_of(run_of(records, "run"), most_records=60)
        marks = [card["data-marks"].split()[0] for card in Elements(text).of("article")]
        assert marks == ["unsupported"] * 59 + ["error"]
        assert "shows 60 of 151 records" in text

    def test_long_texts_cannot_push_the_page_past_its_size(self):
        run = run_of(answers([False], evidence=["<é> " * 600] * 40), "run")
        for name in ("results.jsonl", "records.jsonl"):
            (run.path / name).write_bytes((run.path / name).read_bytes() * 150)
        run.summary["records"] = 150
        text = page.html_of(run)
        assert 5e6 < len(text.encode()) < 9e6
        assert "It left out" in text

    def test_a_moved_run_with_a_lost_picture_still_opens(self, cli):
        run_of([{"images": [square("red"), square("blue")], "answer": "It is red."}], "run")
        Path("run").rename("moved"), Path("red.png").unlink(), Path("blue.png").unlink()
        next(Path("moved/pictures").iterdir()).write_bytes(b"damaged")
        assert cli("report", "moved", "--format", "html,pdf").status == 0
        assert Path("moved/report.html").read_text().count("data:image/jpeg") == 1

    def test_a_notebook_gets_the_page_in_a_frame(self):
        (frame,) = Elements(hostile_run()._repr_html_()).found
        assert frame[1]["sandbox"] == "allow-scripts"
        assert "2 of 4 records could not be judged" in frame[1]["srcdoc"]


@pytest.mark.parametrize(
    "text",
    [HOSTILE[:-9], "1. a", "- b", "# c", "**d** _e_ ~~f~~ $g$", "![h](i) <j> &lt; a\\", "k_l"],
)
def test_markdown_shows_text_as_written(text):
    rendered = MarkdownIt().enable("strikethrough").render(escape(text))
    assert [tag for tag, _ in Elements(rendered).found] == ["p"]
    assert html.unescape(rendered[3:-5]).replace("\u2060", "") == text.strip()
    assert not re.search(r"@everyone|https://", escape(text))


def test_a_whole_markdown_report_has_only_our_markup(cli):
    done = cli("report", hostile_run().path, "--out", "-")
    tags = {tag for tag, _ in Elements(MarkdownIt().enable("table").render(done.out)).found}
    assert tags == {"h2", "h3", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert "onerror" in done.out and "\x1b" not in done.out


def test_junit_fails_on_gates_and_errors_alone():
    hostile_run().export("hostile.xml")
    suite = ElementTree.parse("hostile.xml").find("testsuite")
    assert (suite.get("failures"), suite.get("errors")) == ("1", "2")
    assert int(suite.get("tests")) == len(suite.findall("testcase"))
    assert "Wolves" in suite.find("*/failure").text
    run_of(answers([True, False]), "run", fail_under={"faithfulness": 0.5}).export("fine.xml")
    assert ElementTree.parse("fine.xml").getroot().get("failures") == "0"


@pytest.mark.parametrize("rows", ["records", "claims"])
def test_no_cell_of_a_csv_is_a_formula(rows):
    hostile_run().export("t.csv", rows)
    with Path("t.csv").open(encoding="utf-8", newline="") as file:
        table = list(csv.reader(file))
    assert table[1][0].startswith("'=<img")
    assert not [cell for row in table for cell in row if cell.lstrip()[:1] in tuple("=+-@")]
    assert len({len(row) for row in table}) == 1


@pytest.mark.parametrize("separator", ";\t")
def test_no_formula_appears_where_a_spreadsheet_splits_a_csv_elsewhere(separator):
    record = {"id": "a;=1+1;b", "question": 'Q;"@x\t+1\n- 2', "evidence": [{"id": "d"}]}
    evaluate([record | {"relevant": ["d"]}], metrics=["mrr"]).export("t.csv")
    with Path("t.csv").open(encoding="utf-8", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.lstrip('" ')[:1] in tuple("=+-@")]


def test_parquet_and_frames_keep_values_as_they_are():
    run = hostile_run()
    run.export("t.parquet")
    rows, frame = parquet.read_table("t.parquet").to_pylist(), run.to_frame()
    assert rows[0]["id"] == frame["id"][0] == f"={HOSTILE}"
    assert [row["faithfulness"] for row in rows[1:]] == [1, None, None]
    assert frame["faithfulness"].mean() == pytest.approx(run.metrics["faithfulness"]["mean"])
    assert run.to_frame("claims")["quote"].iloc[-1] == "There are apples in box 0."


def test_the_pdf_has_each_part_and_claims_no_compliance():
    hostile_run().export("record.pdf")
    text = pdf_text("record.pdf")
    parts = (
        "What was tested",
        "Method",
        "Signature",
        "Results",
        "Limits",
        "MEASURE 2.5",
        "Article 15",
    )
    assert [part for part in parts if part not in text] == []
    assert "claims no compliance" in text
    assert "<img src=x" in text and "[U+1F989]" in text
    pages = PdfReader("record.pdf").pages
    assert sum(len(it.images) for it in pages) == 1
    assert not any("/Annots" in it for it in pages)


def test_the_pdf_holds_the_longest_texts():
    long = {"id": "W" * 999, "question": "三" * 9999, "answer": f"{'W' * 900}. " * 9}
    run_of([long | {"evidence": ["M" * 9999] * 9, "references": "Ж" * 999}], "run").export("l.pdf")
    assert "and 5 more claims" in pdf_text("l.pdf")


def test_an_audit_shows_its_exchanges_and_curves_in_every_form(cli):
    def model(images, prompt):
        return f"Red. {HOSTILE}"

    scenarios = ["missing_image", "wrong_image", "corruption", "text_bias"]
    run = groundsight.audit(model, out="run", limit=2, scenarios=scenarios, judge="words")
    text = report_of(run)
    assert "of 100: high risk" in text and "Expected:" in text
    assert len(Elements(text).of("article")) == 8
    assert len(Elements(text).of("script")) == 2
    curve = {"cases": 1, "severities": [1, 2, 3], "credit": [1, 1, 0], "right": [1, 0, 0]}
    run.summary["audit"]["scenarios"]["corruption"]["curves"] = {"blur": curve | {"area": 0.75}}
    assert Elements(page.html_of(run)).of("polyline")[1]["points"].split()[-1] == "148.0,104.0"
    run.export("a.pdf")
    assert "area 0.75" in pdf_text("a.pdf") and "Reply Red." in pdf_text("a.pdf")
    assert "weighs missing image 35%, wrong" in Path("run/lookagain_report.md").read_text("utf-8")
    assert "It said: Red." in cli("report", "run", "--out", "-").out
    assert cli("report", "run", "--format", "junit,csv", "--fail-under", "score=60").status == 1
    assert "score" not in run.to_frame()


class TestReportCommand:
    def test_several_forms_go_into_a_folder(self, cli):
        run_of(answers([True]), "run")
        assert cli("report", "run", "--format", "md,junit,csv", "--out", "out").status == 0
        assert {it.name for it in Path("out").iterdir()} == {
            "report.md",
            "junit.xml",
            "results.csv",
        }

    @pytest.mark.parametrize(
        ("flags", "problem"),
        [
            (["--format", "jnuit"], "did you mean 'junit'"),
            (["--out", "x.docx"], "cannot tell the format"),
            (["--format", "csv,pdf", "--out", "x.csv"], "holds one format"),
            (["--format", "pdf", "--out", "-"], "not text"),
            (["--format", "csv", "--out", "run/results.jsonl"], "a run's own data"),
            (["--out", "run/summary.json/x.md"], "is not a folder"),
        ],
    )
    def test_bad_flags_get_one_line(self, cli, flags, problem):
        run_of(answers([True]), "run")
        done = cli("report", "run", *flags)
        assert (done.status, done.err.count("\n")) == (2, 1)
        assert problem in done.err

    @pytest.mark.parametrize(
        ("name", "damage", "problem"),
        [
            ("results.jsonl", lambda it: it[:-30], "results.jsonl, line 2"),
            ("results.jsonl", lambda it: it.split("\n")[0] + "\n{}\n", "results.jsonl, line 2"),
            ("records.jsonl", lambda it: "", "records.jsonl is cut short"),
            ("summary.json", lambda it: json.dumps({"format": 1}), "it has no"),
        ],
    )
    def test_a_damaged_run_is_named_and_its_report_kept(self, cli, name, damage, problem):
        run = run_of(answers([True, False]), "run")
        before, file = report_of(run), run.path / name
        file.write_text(damage(file.read_text()))
        done = cli("report", "run")
        assert done.status == 2
        assert problem in done.err
        assert report_of(run) == before


class TestAssertGrounded:
    def test_a_failure_shows_the_unsupported_claims(self):
        with pytest.raises(AssertionError) as failure:
            assert_grounded(answers([True, False]), judge="words")
        assert str(failure.value).splitlines() == [
            "faithfulness must be at least 1; it is 0.5",
            "",
            "record r1: unsupported 0.00: Seven wolves sleep outside.",
            "    decided by p: There are apples in box 1.",
        ]

    def test_it_takes_one_record_or_a_finished_run(self):
        run = assert_grounded(answers([True])[0], judge="words")
        assert assert_grounded(run, {"answer_rate": 1}) is run
        with pytest.raises(AssertionError, match="Seven wolves"):
            assert_grounded(run_of(answers([False]), "run"), 0.5)

    def test_an_answer_that_could_not_be_judged_does_not_pass(self):
        records = [*answers([True]), {"id": "bare", "answer": "Owls sing.", "evidence": [""]}]
        with pytest.raises(AssertionError, match="bare: no faithfulness score: no evidence"):
            assert_grounded(records, judge="words")


def test_the_terminal_says_why_records_went_unscored(cli):
    records = [*answers([True]), *answers([True], answer="I cannot answer that.")]
    done = cli("eval", write_records(records), "--judge", "words", "--metrics", "faithfulness")
    assert re.search(r"faithfulness .* 1 of 2  1 refusal\n", done.out)
    assert " \n" not in done.out
