import io

import pytest
from matplotlib.figure import Figure

from groundsight.cache import Cache
from groundsight.core.picture import Picture
from groundsight.documents.pictures import read_picture
from groundsight.models.ocr import Ocr
from tests.support.drawn_charts import KINDS, draw, outcomes

YEARS = ["2019", "2020", "2021", "2022"]


def read(file):
    return read_picture(Picture(file), Ocr(Cache()))


def plotted(plot):
    figure = Figure((7, 4))
    plot(figure.subplots())
    figure.savefig(file := io.BytesIO(), format="pdf")
    return read(file.getvalue())


@pytest.mark.parametrize("is_printed", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_every_value_of_a_drawn_chart_is_read(kind, is_printed):
    file, _, truth = draw(2, kind, "pdf", is_printed)
    assert set(outcomes(read(file), truth)) == {"right"}


@pytest.mark.models
def test_a_chart_is_read_through_ocr():
    file, _, truth = draw(2, "grouped", "png", is_printed=False)
    assert set(outcomes(read(file), truth)) == {"right"}


def test_printed_values_are_exact_and_measured_ones_have_a_small_tolerance():
    def plot(axes):
        axes.bar_label(axes.bar(YEARS, [42, 57.5, 31, 12]), ["", "57.5", "", ""])
        axes.set(title="Bicycles sold", ylabel="Units (in thousands)", xlabel="Year")

    (chart,) = plotted(plot).charts
    table = chart.data
    assert (chart.kind, table.title, table.row_heading) == ("bar", "Bicycles sold", "Year")
    assert table.scale == 1000
    measured, printed = (row.cells[0] for row in table.rows[:2])
    assert (printed.text, printed.tolerance) == ("57.5", 0)
    assert abs(float(measured.text) - 42) <= measured.tolerance < 0.5


def test_a_logarithmic_axis_and_a_line_between_its_labels():
    values = [3, 8, 20, 700, 90, 40, 150, 300, 500]

    def plot(axes):
        axes.semilogy(range(2000, 2009), values)
        axes.set_xticks([2000, 2004, 2008])
        axes.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1000"])

    truth = {(str(2000 + n), ""): value for n, value in enumerate(values)}
    assert set(outcomes(plotted(plot), truth)) == {"right"}


@pytest.mark.models
def test_slanting_labels_point_at_a_line_with_their_upper_ends():
    values = [24, 37, 42, 31, 55, 118, 88, 66, 104, 93]
    figure = Figure((7, 4), layout="tight")
    axes = figure.subplots()
    axes.plot(range(2000, 2010), values, linewidth=3)
    axes.set_xticks(range(2000, 2010), map(str, range(2000, 2010)), rotation=45, ha="right")
    axes.set_xlim(1999.5, 2009.5)
    figure.savefig(file := io.BytesIO(), format="png")
    truth = {(str(2000 + n), ""): value for n, value in enumerate(values)}
    assert set(outcomes(read(file.getvalue()), truth)) == {"right"}


def test_groups_of_bars_of_which_many_are_missing():
    trades = ["Farming", "Service", "Dress", "Mining", "Transport", "Unknown"]
    series = {"Male": [50, 0, 12, 20, 30, 0], "Female": [0, 40, 25, 0, 0, 60]}

    def plot(axes):
        for offset, (name, values) in zip((-0.15, 0.15), series.items(), strict=True):
            axes.bar([n + offset for n in range(6)], values, 0.3, label=name)
        axes.set_xticks(range(6), trades)
        axes.legend(loc="upper center")

    truth = {
        (trade, name): values[n]
        for name, values in series.items()
        for n, trade in enumerate(trades)
    }
    assert set(outcomes(plotted(plot), truth)) == {"right"}


def test_a_pie_that_fills_a_shaded_square():
    def plot(axes):
        axes.pie([50, 30, 20], frame=True)
        axes.set(facecolor="silver", xlim=(-1, 1), ylim=(-1, 1), xticks=[], yticks=[])
        axes.legend(["Meadow", "Forest", "Marsh"], loc="center left", bbox_to_anchor=(1, 0.5))
        axes.set_title("Land in the county")

    truth = {("Meadow", ""): 50, ("Forest", ""): 30, ("Marsh", ""): 20}
    assert set(outcomes(plotted(plot), truth)) == {"right"}


def test_an_area_is_read_by_its_upper_edge():
    values = [55, 50, 63, 30, 18]

    def plot(axes):
        axes.fill_between(range(2010, 2015), values, color="orchid")
        axes.set(xlim=(2010, 2014), ylim=(0, 80), xticks=range(2010, 2015))

    truth = {(str(2010 + n), ""): value for n, value in enumerate(values)}
    assert set(outcomes(plotted(plot), truth)) == {"right"}


def test_a_line_over_uneven_years_is_read_by_its_labels():
    years, values = ["1978", "1984", *map(str, range(1989, 1999))], list(range(70, 10, -5))
    truth = {(year, ""): value for year, value in zip(years, values, strict=True)}
    assert set(outcomes(plotted(lambda axes: axes.plot(years, values)), truth)) == {"right"}


def shares_in(chart):
    return {row.headers: round(float(row.cells[0].text.rstrip("%"))) for row in chart.data.rows}


def test_a_pie_drawn_apart_is_named_by_the_colours_under_its_shares():
    shares = {"Coal": 52, "Wind": 31, "Hydro": 17}

    def plot(axes):
        axes.pie(shares.values(), explode=[0.5, 0.4, 0.6], autopct="%d%%", shadow=True, radius=0.8)
        axes.legend(shares, loc="center left", bbox_to_anchor=(1.1, 0.5))

    (chart,) = plotted(plot).charts
    assert shares_in(chart) == {(name,): share for name, share in shares.items()}


def test_two_pies_in_the_same_colours_each_have_their_own_legend():
    pies = [{"Coal": 50, "Wind": 30, "Hydro": 20}, {"Cars": 20, "Ships": 15, "Trains": 65}]
    figure = Figure((7, 7))
    for axes, shares in zip(figure.subplots(2), pies, strict=True):
        axes.pie(shares.values())
        axes.legend(shares, loc="center left", bbox_to_anchor=(1, 0.5))
    figure.savefig(file := io.BytesIO(), format="pdf")
    found = [shares_in(chart) for chart in read(file.getvalue()).charts]
    assert found == [{(name,): share for name, share in shares.items()} for shares in pies]


@pytest.mark.models
def test_ticks_so_close_that_they_pass_for_one_upright_line():
    values = [28, 21, 30, 12]
    figure = Figure((9, 1.6), layout="tight")
    axes = figure.subplots()
    axes.bar(YEARS, values)
    axes.set_yticks(range(0, 40, 5))
    axes.tick_params(left=False, labelsize=9)
    figure.savefig(file := io.BytesIO(), format="png")
    truth = {(year, ""): value for year, value in zip(YEARS, values, strict=True)}
    assert set(outcomes(read(file.getvalue()), truth)) == {"right"}


def two_axes(axes):
    axes.bar(YEARS, [40, 50, 30, 20])
    axes.twinx().plot(YEARS, [900, 300, 500, 700], color="red")


def no_legend(axes):
    axes.plot(YEARS, [40, 50, 30, 20])
    axes.plot(YEARS, [10, 15, 45, 35])


def no_scale(axes):
    axes.bar(YEARS, [40, 50, 30, 20])
    axes.set_yticks([])


@pytest.mark.parametrize("plot", [two_axes, no_legend, no_scale])
def test_a_chart_that_would_need_a_guess_gives_its_words_and_no_values(plot):
    document = plotted(plot)
    assert not document.charts
    assert not document.tables
    assert set(YEARS) <= {block.text for block in document.blocks}
