import pytest

from groundsight.core.record import Record
from groundsight.text import has_citations, split_claims, strip_citations


def evidence(*items):
    return Record.parse({"evidence": [{"text": "…", **item} for item in items]}).evidence


THREE = evidence({"id": "doc_a"}, {"id": "image2"}, {"id": "notes.txt"})


@pytest.mark.parametrize(
    ("marker", "cited", "dangling"),
    [
        ("[1]", (0,), ()),
        ("[1, 2]", (0, 1), ()),
        ("[1-3]", (0, 1, 2), ()),
        ("[1]–[3]", (0, 1, 2), ()),
        ("[1][2]", (0, 1), ()),
        ("[2], [1] and [2]", (1, 0), ()),
        ("[^1]", (0,), ()),
        ("[[3]](https://a.org)", (2,), ()),
        ("【2】", (1,), ()),
        ("【2†source】", (1,), ()),
        ("\\[2\\]", (1,), ()),
        ("<sup>[2]</sup>", (1,), ()),
        ("[cite: 1, 3]", (0, 2), ()),
        ("[Source 3, p. 14]", (2,), ()),
        ("(Source: [1])", (0,), ()),
        ("(Doc 1)", (0,), ()),
        ("[doc_a]", (0,), ()),
        ("[doc_a; notes.txt]", (0, 2), ()),
        ("![A chart. It rises (fast)](image2)", (1,), ()),
        ("`![chart](image2)`", (1,), ()),
        ("(image2)", (1,), ()),
        ("[Image 2]", (1,), ()),
        ("[9]", (), ("[9]",)),
        ("[0]", (0,), ()),
        ("[1, 9][9]", (0,), ("[9]",)),
        ("[2-5]", (1, 2), ("[4]", "[5]")),
        ("[1-999999999]", (), ("[1-999999999]",)),
        ("[doc_z]", (), ("[doc_z]",)),
        ("![chart](image7)", (), ("image7",)),
    ],
)
@pytest.mark.parametrize("frame", ["The mug is red {}.", "The mug is red. {}", "The mug is red.{}"])
def test_markers_in_their_common_spellings(frame, marker, cited, dangling):
    written = frame.format(marker)
    answer = f"{written} A lid is on."
    first, second = split_claims(answer, evidence=THREE)
    assert (first.text, first.cited, first.dangling) == ("The mug is red.", cited, dangling)
    assert answer[first.start : first.end] == written
    assert (second.text, second.cited, second.dangling) == ("A lid is on.", (), ())
    assert has_citations(answer, THREE)
    assert strip_citations(answer, THREE) == "The mug is red. A lid is on."


@pytest.mark.parametrize(
    "text",
    [
        "xs[0]",
        "xs[1]",
        "grid[0][1]",
        "`items[1]`",
        "[TODO]",
        "[docs](a.html)",
        "[0, 1]",
        "[120, 40, 300, 210]",
        "[2019]",
        "[2019-2021]",
        "m<sup>2</sup>",
        "image2.png",
        "(sources vary)",
        "\n```\nitems[1]\n```\n",
    ],
)
def test_brackets_that_are_text(text):
    answer = f"The value of {text} is set."
    assert not has_citations(answer, THREE)
    assert strip_citations(answer, THREE) == answer
    assert not any(claim.cited or claim.dangling for claim in split_claims(answer, None, THREE))


def test_a_list_of_numbers_is_an_answer_when_there_is_nothing_to_cite():
    assert [claim.text for claim in split_claims("[3, 4]")] == ["[3, 4]"]
    assert not has_citations("[3, 4]")


def test_a_number_means_the_marker_before_the_rank():
    items = evidence({"marker": "2"}, {"marker": "[7]"}, {})
    assert split_claims("The mug is red [2][7][3].", None, items)[0].cited == (0, 1, 2)


def test_a_link_to_evidence_cites_it_and_keeps_its_words():
    [claim] = split_claims("The [notes](notes.txt) list two mugs.", None, THREE)
    assert (claim.text, claim.cited) == ("The notes list two mugs.", (2,))


@pytest.mark.parametrize(
    ("answer", "cited"),
    [
        ("Sales rose.\n\n![chart](image2)\n\nCosts fell.", [(1,), ()]),
        ("![chart](image2)\nSales rose. Costs fell.", [(1,), ()]),
        ("Sales rose.\n\nHere is the chart:\n![chart](image2)\nCosts fell.", [(), (1,)]),
        ("Sales rose.\n## Costs\n![chart](image2)\nCosts fell.", [(), (1,)]),
        ("Sales rose.\n[1] Costs fell.", [(), (0,)]),
        ("Sales rose. [1] shows that costs fell.", [(), (0,)]),
        ("Sales rose.\n\nSources: [1], [3]", [(0, 2)]),
        ("Sales rose [1].\n\nSources:\n[1] Annual report\n[2] A chart", [(0,)]),
        ("Sales rose[^1].\n\n[^1]: Annual report", [(0,)]),
        ("The causes include [1]:\n- rain\n- wind [3]", [(0,), (2,)]),
        ("| Year | Sales |\n|-|-|\n| 2019 | 5 [3] |", [(2,)]),
        ("销量上升了【1】。成本下降了。[3]利润增加了。", [(0,), (2,), ()]),
    ],
)
def test_a_marker_goes_to_the_claim_it_belongs_to(answer, cited):
    claims = split_claims(answer, None, THREE)
    assert [claim.cited for claim in claims if not claim.unchecked] == cited


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ("According to [1], sales rose.", "Sales rose."),
        ("Sales rose, as shown in image2.", "Sales rose."),
        ("[1] says that sales rose.", "The source says that sales rose."),
        ("The table in **image2** lists sales.", "The table in the image lists sales."),
        ("Sales [1] and costs [3] rose.", "Sales and costs rose."),
        ("![Sales rose in 2020](image2)", "Sales rose in 2020"),
    ],
)
def test_a_sentence_still_reads_without_its_markers(answer, text):
    [claim] = split_claims(answer, None, THREE)
    assert claim.text == text
    assert claim.cited
