"""Brings any recorded chart within what matplotlib can draw, and a reader can take in.

Matplotlib overflows near the ends of a double's range, and spends a millisecond on each bar, label
and series. A chart that is changed here says so in its labels. An ordinary one is not changed.
"""

import math
from collections.abc import Callable

from .axis import SUPERSCRIPTS, Json, label_of, number
from .series import distinct

ORDINARY_EXPONENT = 100
MOST_NAMES = 200  # Of bars, of marks, or of the named places along an axis.
MOST_KEYS = 40  # Of series, and of levels.


def times_ten_to(value: float, exponent: int) -> float:
    """Take two steps, since the whole factor may be no double."""
    return value * 10.0 ** (exponent // 2) * 10.0 ** (exponent - exponent // 2)


def is_extreme(size: float) -> bool:
    return size != 0 and abs(math.log10(size)) > ORDINARY_EXPONENT


def in_units(label: str, largest: float) -> tuple[str, Callable[[float], float]]:
    """Return a label that names a power of ten near `largest`, and the change to that unit."""
    exponent = math.floor(math.log10(largest))
    power = str(exponent).translate(SUPERSCRIPTS)
    return f"{label}\n(in units of 10{power})".strip(), lambda value: times_ten_to(value, -exponent)


def converted(datum: object, convert: Callable[[float], float]) -> object:
    if isinstance(datum, dict) and "median" in datum:
        return datum | {key: convert(datum[key]) for key in ("median", "low", "high")}
    return convert(datum) if isinstance(datum, int | float) else datum


def logarithm(value: float) -> float:
    return math.log10(value) if value > 0 else math.nan


def with_ordinary_axis(chart: Json, axis: str) -> Json:
    points, label = chart["points"], chart[f"{axis}_label"]
    values = [number(point[axis], end) for point in points for end in ("median", "low", "high")]
    sizes = [abs(value) for value in values if math.isfinite(value)]
    convert: Callable[[float], float]
    if chart[f"log_{axis}"] and any(map(is_extreme, sizes)):
        label, convert = f"{label}\n(log₁₀)".strip(), logarithm
    elif is_extreme(max(sizes, default=0)):
        label, convert = in_units(label, max(sizes))
    else:
        return chart
    points = [point | {axis: converted(point[axis], convert)} for point in points]
    return chart | {"points": points, f"{axis}_label": label, f"log_{axis}": False}


def has_names(chart: Json) -> bool:
    places = (point["x"] for point in chart["points"] if point["role"] != "level")
    return chart["draw"] == "bars" or any(isinstance(x, str) for x in places)


def with_few_names(chart: Json) -> Json:
    """Too many bars become points: at their numbers, or else at their places in the order."""
    points = [point for point in chart["points"] if point["role"] != "level"]
    names = dict.fromkeys(label_of(point["x"]) for point in points)
    bars = chart["draw"] == "bars"
    if not has_names(chart) or (len(points) if bars else len(names)) <= MOST_NAMES:
        return chart
    chart = chart | {"draw": "points" if bars else chart["draw"]}
    if not has_names(chart):
        return chart
    place = {name: index + 1 for index, name in enumerate(names)}
    points = [point | {"x": place.get(label_of(point["x"]), 0)} for point in chart["points"]]
    label = f"{chart['x_label']}\n(numbered in order)".strip()
    return chart | {"points": points, "x_label": label, "log_x": False}


def with_few_keys(chart: Json) -> Json:
    """Series and marks beyond the first few become one series, whose points are not joined."""
    kept: list[Json] = []
    rest: list[Json] = []
    levels = []
    series = set(
        distinct([p for p in chart["points"] if p["role"] == "series"], "label")[:MOST_KEYS]
    )
    marks = 0
    for point in chart["points"]:
        marks += point["role"] == "mark"
        if point["role"] == "level":
            levels.append(point)
            continue
        has_key = point["label"] in series if point["role"] == "series" else marks <= MOST_NAMES
        (kept if has_key else rest).append(point)
    if not rest and len(levels) <= MOST_KEYS:
        return chart
    merged = {"role": "series", "label": f"{len(distinct(rest, 'label')):,} more", "apart": True}
    points = kept + [point | merged for point in rest] + levels[:MOST_KEYS]
    return chart | {"points": points, "left_out": len(levels[MOST_KEYS:])}


def can_be_placed(point: Json, chart: Json, named: bool) -> bool:
    def fits(axis: str) -> bool:
        value = number(point[axis])
        return math.isfinite(value) and (value > 0 or not chart[f"log_{axis}"])

    return fits("y") and (named or point["role"] == "level" or fits("x"))


def is_measured(point: Json) -> bool:
    return not any(isinstance(point[a], dict) and "not_measured" in point[a] for a in "xy")


def drawable(chart: Json) -> Json:
    """The result's "left_out" counts measured points, and "unseen" names series, that are gone."""
    measured = list(filter(is_measured, chart["points"]))
    chart = with_few_names(chart | {"points": measured})
    named = has_names(chart)
    placed = [point for point in chart["points"] if can_be_placed(point, chart, named)]
    seen = {"", *distinct(placed, "label")}
    unseen = [label for label in distinct(measured, "label") if label not in seen]
    chart = with_ordinary_axis(chart | {"points": placed, "unseen": unseen[:MOST_KEYS]}, "y")
    chart = with_few_keys(chart if named else with_ordinary_axis(chart, "x"))
    return chart | {"left_out": chart.get("left_out", 0) + len(measured) - len(placed)}
