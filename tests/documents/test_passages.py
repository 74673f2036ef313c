import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundsight.documents.passages import read_passage
from groundsight.documents.wording import table_sentences

ROUTES = [["Route", "Fare", "Cabins"], ["Alder", "4 euros", "0"], ["Hazel", "26 euros", "20"]]
RECORDS = [dict(zip(ROUTES[0], row, strict=True)) for row in ROUTES[1:]]


def markdown(rows):
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join([lines[0], "| --- " * len(rows[0]) + "|", *lines[1:]])


def values(table):
    return {
        (*row.headers, *column): cell.text
        for row in table.rows
        for column, cell in zip(table.columns, row.cells, strict=True)
    }


@pytest.mark.parametrize(
    "passage",
    [
        markdown(ROUTES),
        markdown(ROUTES).replace("\n", "\r\n").replace("Hazel", "**Hazel**"),
        "\n".join(" | ".join(row) for row in ROUTES),
        "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in ROUTES) + "</table>",
        *("\ufeff" + "\r\n".join(mark.join(row) for row in ROUTES) for mark in ",;\t"),
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_every_format_gives_the_same_table(passage):
    assert [each.text for each in table_sentences(read_passage(passage))] == [
        "Route Alder: Fare is 4 euros, Cabins is 0.",
        "Route Hazel: Fare is 26 euros, Cabins is 20.",
    ]


def test_two_level_headers_sections_and_scale():
    rows = [
        ["", "", "2019", "", "2018"],
        ["($ in thousands)", "Units", "Sales", "Units", "Sales"],
        ["Europe:", "", "", "", ""],
        ["France", "1", "2", "3", "(4)"],
        ["Total Europe", "1", "2", "3", "(4)"],
        ["Other", "5", "6", "7", "8"],
    ]
    document = read_passage(f"## Sales by country\n\n{markdown(rows)}\nSales fell.")
    (table,) = document.tables
    assert (table.title, table.unit, table.scale) == ("Sales by country", "$", 1000)
    assert values(table)["Europe", "France", "2018", "Sales"] == "(4)"
    assert values(table)["Other", "2019", "Units"] == "5"
    assert document.blocks[-1].text == "Sales fell."


def test_merged_html_cells():
    (table,) = read_passage(
        "<table><caption>Staff</caption><tr><th rowspan=2>Site<th colspan=2>2020<th>2021"
        "<tr><th>Men<th>Women<th>All<tr><th>R&amp;D<td>3<td>4<td>9</table>"
    ).tables
    assert (table.title, table.row_heading) == ("Staff", "Site")
    assert values(table) == {
        ("R&D", "2020", "Men"): "3",
        ("R&D", "2020", "Women"): "4",
        ("R&D", "2021", "All"): "9",
    }


def test_headers_that_start_again_make_another_table():
    rows = [["", "2019", ""], ["", "High", "Low"], ["May", "9", "7"], ["", "2018", ""]]
    _, later = read_passage(markdown([*rows, ["May", "6", "5"]])).tables
    assert values(later) == {("May", "2018", "High"): "6", ("May", "2018", "Low"): "5"}


def test_labels_with_their_values():
    (box,) = read_passage("California\nLength: 42:36\n- **Label:** BMG").tables
    assert (box.title, values(box)) == ("California", {("Length",): "42:36", ("Label",): "BMG"})
    nested = read_passage('{"price": 4.50, "extras": {"OutdoorSeating": false}}')
    assert [each.text for each in table_sentences(nested)] == [
        "price: 4.50.",
        "extras, Outdoor Seating: no.",
    ]


@pytest.mark.parametrize(
    "prose", ["Well, yes, it is.\nNo, not, at all.\nOh, I, see.", "[1] Note: a | b", "{not JSON"]
)
def test_prose_stays_as_it_is(prose):
    document = read_passage(prose)
    assert not document.tables
    assert [block.text for block in document.blocks] == [prose]


PIECES = ["|", "\n", "\r", "-", ",", '"', "a", "2019", "7", ": ", "<table>", "<tr>", "<th>", "{"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_rows_as_wide_as_their_headers(text):
    for table in read_passage(text).tables:
        assert all(len(row.cells) == len(table.columns) for row in table.rows)
