"""A chart's series, and how each looks.

A chart may overlay two machines. A series then has one colour on both, and the second machine's
is drawn hollow and dashed.
"""

from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .axis import INK, Json

# Each stands out by 3:1 or more from both the light page and the dark one.
COLOURS = ["#2f7ed8", "#dd6b00", "#1a9e6e", "#cc5a9b", "#8a6fd4", "#a88600", "#2f9ab5", "#888888"]
MARKERS = "osD^vP<>"


class Series(NamedTuple):
    name: str  # In the legend, unless it is empty.
    points: list[Json]
    colour: str
    marker: str
    hollow: bool

    @property
    def is_dense(self) -> bool:
        """Whether an SVG element for each point would make the page megabytes long."""
        return len(self.points) > 5000


def distinct(points: list[Json], key: str) -> list[str]:
    return list(dict.fromkeys(point.get(key, "") for point in points))


def series_of(chart: Json) -> list[Series]:
    """Each series comes next to its twin from the other machine."""
    points = [point for point in chart["points"] if point["role"] == "series"]
    labels, machines = distinct(points, "label"), distinct(points, "machine")
    series = []
    for index, label in enumerate(labels):
        named = [point for point in points if point["label"] == label]
        colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
        for rank, machine in enumerate(distinct(named, "machine")):
            own = [point for point in named if point.get("machine", "") == machine]
            series.append(
                Series("" if rank else label, own, colour, marker, machine != machines[0])
            )
    return series


def bar_style(series: Series) -> dict[str, Any]:
    if not series.hollow:
        return {"facecolor": series.colour}
    return {"facecolor": to_rgba(series.colour, 0.2), "edgecolor": series.colour}


def curve_style(series: Series, joined: bool) -> dict[str, Any]:
    many = len(series.points)
    joined = joined and not any(point.get("apart") for point in series.points[:1])
    return {
        "color": series.colour,
        "linestyle": "" if not joined else "--" if series.hollow else "-",
        "marker": "" if joined and many > 40 else series.marker,
        "markersize": (4 if many < 200 else 2) * (1.4 if series.hollow else 1),
        "fillstyle": "none" if series.hollow else "full",
        "rasterized": series.is_dense and not joined,
    }


def machine_keys(chart: Json, series: list[Series], bars: bool) -> dict[str, Artist]:
    """Return a sample of each machine's style, for the legend."""
    colours = {one.colour for one in series}
    colour = colours.pop() if len(colours) == 1 else INK
    keys: dict[str, Artist] = {}
    for rank, machine in enumerate(filter(None, distinct(chart["points"], "machine"))):
        sample = Series(machine, [], colour, MARKERS[0], hollow=rank > 0)
        joined = chart["draw"] == "lines"
        keys[machine] = (
            Patch(**bar_style(sample)) if bars else Line2D([], [], **curve_style(sample, joined))
        )
    return keys
