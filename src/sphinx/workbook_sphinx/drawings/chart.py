"""Bars, lines and points, laid out for a given width."""

import math
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .axis import INK, LETTER, Json, label_of, number, place_ticks, spell
from .extremes import drawable
from .lines import columns_of, wrap
from .series import Series, bar_style, curve_style, distinct, machine_keys, series_of

DASHES = ["--", ":", "-.", (0, (8, 2, 1, 2, 1, 2))]  # Of levels.


def in_legend(name: str) -> str:
    """Matplotlib leaves out a name that begins with an underscore, as `__sinf` does."""
    return name and " " + name


def spreads(points: list[Json]) -> Any:  # noqa: ANN401
    """Return the distances from the medians to the quartiles, or None if nothing was timed."""
    distances = [
        [abs(number(point["y"], end) - number(point["y"])) for point in points]
        for end in ("low", "high")
    ]
    return distances if np.nansum(distances) > 0 else None


def draw_bars(axes: Axes, chart: Json, series: list[Series], width: float) -> float:
    """Return the height that the bars need."""
    labels = list(dict.fromkeys(label_of(p["x"]) for p in chart["points"] if p["role"] == "series"))
    groups = [
        [i for i, one in enumerate(series) if any(label_of(p["x"]) == x for p in one.points)]
        for x in labels
    ]
    most = max(len(group) for group in groups)
    thickness = 0.72 / most
    for i, one in enumerate(series):
        rows = [labels.index(label_of(point["x"])) for point in one.points]
        places = [r + thickness * (groups[r].index(i) - (len(groups[r]) - 1) / 2) for r in rows]
        values = [number(point["y"]) for point in one.points]
        quartiles = spreads(one.points)
        bars = axes.barh(places, values, thickness, xerr=quartiles, ecolor=INK, **bar_style(one))
        bars.set_label(in_legend(one.name))
        axes.bar_label(bars, [spell(value) for value in values], padding=4, fontsize=10)
    wrapped = [wrap(label, width * 0.36) for label in labels]
    lines = [label.split("\n") for label in wrapped]
    axes.set_yticks(range(len(labels)), wrapped, linespacing=1)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    length = width - 0.3 - LETTER * max(columns_of(line) for label in lines for line in label)
    axes.set_xlabel(wrap(chart["y_label"], max(length, 1.5)))
    axes.set_title(wrap(chart["x_label"], max(length, 1.5)), loc="left", fontsize=10.5)
    axes.set_xscale("log" if chart["log_y"] else "linear")
    axes.margins(x=0.6 / max(length, 1.5))
    axes.grid(axis="x")
    place_ticks(axes.xaxis, length)
    return 0.9 + len(labels) * max(0.32, 0.22 * most, 0.06 + 0.16 * max(map(len, lines)))


def draw_marks(axes: Axes, marks: list[tuple[Json, Any]], first_machine: str) -> None:
    """Write each label once, on the side of its point that has more room."""
    labelled: list[tuple[str, Any]] = []
    for mark, at in marks:
        hollow = mark.get("machine", "") != first_machine
        axes.plot(*at, marker="o", color=INK, markersize=5, fillstyle="none" if hollow else "full")
        if not hollow or all(label != mark["label"] for label, _ in labelled):
            labelled.append((mark["label"], at))
    axes.autoscale_view()
    for label, at in labelled:
        x, y = axes.xaxis.convert_units(at[0]), at[1]  # type: ignore[no-untyped-call]
        on_left = (axes.transData - axes.transAxes).transform((x, y))[0] < 0.6
        offset, side = ((9, -1), "left") if on_left else ((-9, -1), "right")
        axes.annotate(label, at, offset, textcoords="offset points", ha=side, va="center")


def draw_curves(axes: Axes, chart: Json, series: list[Series], width: float) -> float:
    """Return the height that the curves need."""
    height = 1.9 + width / 4.5
    places = [point["x"] for point in chart["points"] if point["role"] != "level"]
    named = any(isinstance(x, str) for x in places)
    share = (width - 0.7) / max(1, len(set(map(label_of, places))))

    def place(x: object) -> str | float:
        return wrap(label_of(x), max(share, 0.5)) if named else number(x)

    for one in series:
        xs, ys = np.array([place(p["x"]) for p in one.points]), [number(p["y"]) for p in one.points]
        axes.plot(xs, ys, label=in_legend(one.name), **curve_style(one, chart["draw"] == "lines"))
        if (quartiles := spreads(one.points)) is not None:
            axes.errorbar(xs, ys, quartiles, fmt="none", color=one.colour, rasterized=one.is_dense)
    axes.set(
        xlabel=wrap(chart["x_label"], width - 0.8), ylabel=wrap(chart["y_label"], height - 0.6)
    )
    values = [number(x) for x in places]
    axes.set_yscale("log" if chart["log_y"] else "linear")
    if chart["log_x"] and not named:
        axes.set_xscale("log")
    marks = [(p, (place(p["x"]), number(p["y"]))) for p in chart["points"] if p["role"] == "mark"]
    draw_marks(axes, marks, "".join(distinct(chart["points"], "machine")[:1]))
    low, high = axes.get_ylim()
    hugs_a_level = low > 0.7 * high and any(point["role"] == "level" for point in chart["points"])
    if not chart["log_y"] and low > 0 and not hugs_a_level:
        axes.set_ylim(0, high * 1.04)
    if not named:
        doubling = all(x > 0 and math.log2(x).is_integer() for x in values)
        whole = all(x.is_integer() for x in values)
        place_ticks(axes.xaxis, width - 0.7, base=2 if doubling else 10, whole=whole)
    elif share < 0.5:
        axes.tick_params(axis="x", labelrotation=90)
    place_ticks(axes.yaxis, height - 0.6)
    axes.grid()
    return height


def add_legend(figure: Figure, axes: Axes, more: dict[str, Artist], width: float) -> float:
    """Return the height that the legend takes."""
    handles, names = axes.get_legend_handles_labels()
    handles, names = [*more.values(), *handles], [*more, *names]
    if not names:
        return 0
    columns = max(1, min(4, int(width / (max(map(columns_of, names)) * LETTER + 0.55))))
    names = [wrap(name.strip(), width - 0.6) for name in names]
    figure.legend(handles, names, loc="outside upper center", ncols=columns)
    return 0.1 + 0.22 * math.ceil(sum(name.count("\n") + 1 for name in names) / columns)


def draw_chart(chart: Json, width: float) -> Figure:
    figure = Figure(layout="constrained")
    axes = figure.add_subplot()
    chart = drawable(chart)
    series = series_of(chart)
    bars = chart["draw"] == "bars" and bool(series)
    for index, level in enumerate(p for p in chart["points"] if p["role"] == "level"):
        across = axes.axvline if bars else axes.axhline
        dashes = DASHES[index % len(DASHES)]
        label = in_legend(" · ".join(filter(None, [level["label"], level.get("machine")])))
        across(number(level["y"]), color=INK, linewidth=1, linestyle=dashes, label=label)
    height = (draw_bars if bars else draw_curves)(axes, chart, series, width)
    for label in chart["unseen"]:
        axes.add_line(Line2D([], [], color=INK, marker="x", linestyle="", label=in_legend(label)))
    legend = add_legend(figure, axes, machine_keys(chart, series, bars), width)
    if chart["left_out"]:
        note = f"Points with no place on these axes, and not drawn: {chart['left_out']:,}"
        figure.supxlabel(wrap(note, width), fontsize=9.5)
        height += 0.3
    figure.set_size_inches(width, height + legend)
    return figure
