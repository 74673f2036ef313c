"""Draws charts whose values are known, in many styles. The seed decides everything."""

import io
import random

import matplotlib as mpl
import matplotlib.style
from matplotlib.figure import Figure

from groundsight.text.quantities import read_cell

KINDS = ("bar", "sideways", "grouped", "stacked", "line", "lines", "pie")
_CATEGORIES = (
    ["North", "South", "East", "West", "Central", "Coast", "Islands", "Highlands"],
    ["France", "Germany", "Brazil", "India", "Japan", "Kenya", "Canada", "New Zealand"],
    ["Home loans", "Cards", "Insurance", "Savings", "Advice", "Leasing", "Pensions", "Other"],
)
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_SERIES = (
    ["Online", "Stores", "Partners"],
    ["Plan A", "Plan B", "Plan C"],
    ["Coal", "Gas", "Wind"],
)
_STYLES = (
    *("default", "ggplot", "bmh", "fivethirtyeight", "dark_background", "classic"),
    *("seaborn-v0_8-whitegrid", "seaborn-v0_8-darkgrid", "Solarize_Light2", "tableau-colorblind10"),
)
_FONTS = ("DejaVu Sans", "DejaVu Serif", "STIXGeneral")


def draw(seed, kind=None, file_format=None, is_printed=None):
    """The file's bytes, the kind of chart, and the value of each (category, series)."""
    rng = random.Random(seed)
    kind = kind or KINDS[seed % len(KINDS)]
    drawn_format, drawn_printed = rng.choice(["png", "png", "jpg"]), rng.random() < 0.4
    is_printed = drawn_printed if is_printed is None else is_printed
    categories, series = _content(rng, kind)
    settings = {"font.family": rng.choice(_FONTS), "font.size": rng.choice([9, 10, 12])}
    with mpl.style.context([rng.choice(_STYLES), settings]):
        figure = Figure((rng.uniform(6, 9), rng.uniform(4, 5.5)), layout="constrained")
        axes = figure.subplots()
        axes.set_title(rng.choice(["Sales by segment", "Energy used", "Visitors counted"]))
        if kind == "pie":
            series = {"": _pie(axes, rng, categories, series[""], is_printed)}
        else:
            (_lines if "line" in kind else _bars)(axes, rng, kind, categories, series, is_printed)
            _decorate(axes, rng, len(series))
        file = io.BytesIO()
        figure.savefig(file, format=file_format or drawn_format, dpi=rng.choice([80, 100, 120]))
    truth = {
        (category, name): value
        for name, values in series.items()
        for category, value in zip(categories, values, strict=True)
    }
    return file.getvalue(), kind, truth


def outcomes(document, truth):
    """`right`, `wrong` or `unread` for each value. Right is within the cell's own tolerance."""
    tables = [*document.tables, *(chart.data for chart in document.charts)]
    for (category, series), value in truth.items():
        cells = [
            cell
            for table in tables
            for row in table.rows
            for column, cell in zip(table.columns, row.cells, strict=True)
            if cell.text
            and _names(row.headers, category)
            and (not series or _names(column, series))
        ]
        errors = [abs(q.value - value) - c.tolerance for c in cells if (q := read_cell(c.text))]
        yield "unread" if not errors else "right" if max(errors) <= 1e-6 else "wrong"


def _names(headers, name):
    return any(
        header.replace(" ", "").lower() == name.replace(" ", "").lower() for header in headers
    )


def _content(rng, kind):
    count, start = rng.randint(4, 8), rng.randint(1990, 2015)
    periods = [_MONTHS[:count], [str(start + n) for n in range(count)]]
    names = [rng.sample(names, count) for names in _CATEGORIES]
    categories = rng.choice(
        periods if "line" in kind else names if kind == "pie" else periods + names
    )
    has_several = kind in ("grouped", "stacked", "lines")
    names = rng.choice(_SERIES)[: rng.randint(2, 3)] if has_several else [""]
    top = rng.choice([8, 60, 90, 400, 7000, 50000])
    low = -0.5 if kind == "bar" and rng.random() < 0.2 else 0.15
    return categories, {
        name: [round(rng.uniform(low, 1) * top, 1 if top < 70 else None) for _ in categories]
        for name in names
    }


def _bars(axes, rng, kind, categories, series, is_printed):
    is_sideways = kind == "sideways" or (kind != "bar" and rng.random() < 0.35)
    width = rng.uniform(0.5, 0.85) / (len(series) if kind == "grouped" else 1)
    starts, outline = [0] * len(categories), rng.choice([None, None, "black", "white"])
    for n, (name, values) in enumerate(series.items()):
        shift = (n - (len(series) - 1) / 2) * width if kind == "grouped" else 0
        places = [place + shift for place in range(len(categories))]
        bar = axes.barh if is_sideways else axes.bar
        bars = bar(places, values, width, starts, label=name, color=f"C{n}", edgecolor=outline)
        if is_printed:
            position = "center" if kind == "stacked" else "edge"
            axes.bar_label(bars, [f"{value:,}" for value in values], label_type=position, padding=2)
        if kind == "stacked":
            starts = [start + value for start, value in zip(starts, values, strict=True)]
    slant = {} if is_sideways else rng.choice([{}, {}, {"rotation": 45, "ha": "right"}])
    (axes.yaxis if is_sideways else axes.xaxis).set_ticks(
        range(len(categories)), categories, **slant
    )
    scale = axes.xaxis if is_sideways else axes.yaxis
    scale.set_label_text("Units")
    axes.margins(0.08)
    if is_printed and rng.random() < 0.4:
        scale.set_visible(False)


def _lines(axes, rng, _kind, categories, series, is_printed):
    marker, width = rng.choice(["", "o", "s"]), rng.choice([1.5, 2, 3])
    for name, values in series.items():
        axes.plot(categories, values, marker=marker, linewidth=width, label=name)
        for point in enumerate(values) if is_printed else ():
            axes.annotate(f"{point[1]:,}", point, (0, 7), textcoords="offset points", ha="center")
    axes.margins(0.06, 0.12)
    axes.set_ylabel("Units")


def _pie(axes, rng, categories, values, is_printed):
    has_legend = rng.random() < 0.5
    hole = rng.choice([{}, {}, {"width": 0.5}])
    axes.pie(
        values,
        labels=None if has_legend else categories,
        colors=mpl.colormaps[rng.choice(["tab10", "Set2", "Paired", "Dark2"])].colors,
        autopct="%.1f%%" if is_printed else None,
        pctdistance=0.75,
        startangle=rng.choice([0, 90, 140]),
        wedgeprops=hole | rng.choice([{}, {"edgecolor": "white"}]),
    )
    axes.set_aspect("equal")
    if has_legend:
        axes.legend(categories, loc="center left", bbox_to_anchor=(1, 0.5))
    return [round(100 * value / sum(values), 1) for value in values]


def _decorate(axes, rng, series_count):
    if rng.random() < 0.4:
        axes.grid(axis="y", linestyle=rng.choice(["-", "--", ":"]))
        axes.set_axisbelow(True)
    if series_count > 1:
        place = rng.choice(["outside lower center", "outside right upper", None])
        if place:
            axes.figure.legend(loc=place, ncols=series_count if "lower" in place else 1)
        else:
            axes.legend()
