from pathlib import Path

from groundsight.metrics.catalogue import built_in_metrics

PAGE = Path(__file__).resolve().parents[2] / "docs" / "metrics.md"


def test_the_docs_page_is_current(cli):
    remedy = "run: groundsight metrics --markdown > docs/metrics.md"
    assert cli("metrics", "--markdown").out == PAGE.read_text(encoding="utf-8"), remedy


def test_every_metric_is_listed_with_a_definition(cli):
    listing = cli("metrics").out
    names = [
        line.partition("@")[0].rstrip("[") for line in listing.splitlines() if line[:1].strip()
    ]
    assert names == list(built_in_metrics())
    assert all(config.description.endswith(".") for config in built_in_metrics().values())


def test_one_metric_shows_its_fields_and_source(cli):
    shown = " ".join(cli("metrics", "completeness").out.split())
    assert "Needs: `answer`, `facts` or `references`; a judge of coverage." in shown
    assert shown.endswith("Source: MAVIS.")


def test_a_misspelt_name_gets_the_nearest(cli):
    done = cli("metrics", "completness")
    assert (done.status, "did you mean 'completeness'" in done.err) == (2, True)
