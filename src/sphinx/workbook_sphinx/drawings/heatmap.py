"""Heat maps, as large as their cells need."""

import math
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .axis import Json, number, spell
from .extremes import in_units, is_extreme

# In inches and points.
MOST_WIDTH, MOST_HEIGHT, USUAL_WIDTH = 7.0, 5.0, 3.4
LARGEST_TYPE, SMALLEST_TYPE, LEGIBLE_TYPE = 10.0, 7.0, 5.4
DIGIT = 0.5 / 72  # The inches that a digit takes, for each point of its size.


def measure(rows: int, columns: int, digits: int) -> tuple[float, float, float]:
    """Return the width and height of the cells together, and the size of their numbers or 0."""
    size = min(LARGEST_TYPE, MOST_WIDTH / columns / (digits + 0.7) / DIGIT, 55 * MOST_HEIGHT / rows)
    if size >= SMALLEST_TYPE:
        cell = max((digits + 0.7) * size * DIGIT, min(0.42, USUAL_WIDTH / columns), size / 55)
        return cell * columns, min(max(cell, 0.8 / rows), 0.36, MOST_HEIGHT / rows) * rows, size
    cell = min(5.2 / columns, 3.8 / rows)
    return max(cell * columns, 1.2), max(cell * rows, min(0.25 * rows, 1.2)), 0


def draw_heatmap(heatmap: Json) -> tuple[Figure, float]:
    """Also return how far the figure may be scaled down before it cannot be read."""
    cells = np.array([[number(cell) for cell in row] for row in heatmap["rows"]])
    label = heatmap["value_label"]
    if heatmap["categories"]:
        cells[cells < 0] = math.nan
    elif is_extreme(largest := float(np.abs(cells[np.isfinite(cells)]).max(initial=0))):
        label, convert = in_units(label, largest)
        cells = np.vectorize(convert)(cells)
    digits = max((len(spell(cell)) for cell in np.unique(cells[np.isfinite(cells)])), default=1)
    width, height, size = measure(len(cells), len(cells[0]), digits)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1))
    style: dict[str, Any] = {"interpolation": "none", "aspect": "auto"}
    if heatmap["categories"]:
        # Of tab20's pairs, first the strong colours and then the pale, so that neighbours differ.
        palette = ListedColormap(mpl.colormaps["tab20"]([*range(0, 20, 2), *range(1, 20, 2)]))
        image = axes.imshow(cells % 20, palette, vmin=-0.5, vmax=19.5, **style)
        axes.set_title(label, fontsize=10.5)
    else:
        image = axes.imshow(cells, "viridis", **style)
        share = min(1, 2.6 / width)
        bar = figure.add_axes(((1 - share) / 2, 1 + 0.1 / height, share, 0.09 / height))
        ticks = MaxNLocator(5, integer=not np.nansum(cells % 1), steps=[1, 2, 5, 10])
        numbers = FuncFormatter(spell)
        figure.colorbar(image, bar, location="top", label=label, ticks=ticks, format=numbers)
    if size:
        shades = image.to_rgba(np.asarray(image.get_array()))[..., :3] @ [0.3, 0.59, 0.11]
        for row, column in np.argwhere(np.isfinite(cells)):
            ink = "black" if shades[row, column] > 0.47 else "white"
            text = spell(cells[row, column])
            look = {"color": ink, "fontsize": size, "in_layout": False}
            axes.text(column, row, text, look, ha="center", va="center_baseline")
    axes.set(xlabel=heatmap["x_label"], ylabel=heatmap["y_label"])
    for axis, inches in ((axes.xaxis, width), (axes.yaxis, height)):
        bins = max(2, min(16, int(inches / (0.24 if size else 0.45))))
        axis.set_major_locator(MaxNLocator(bins, integer=True, min_n_ticks=1, steps=[1, 2, 4, 8]))
    return figure, LEGIBLE_TYPE / size if size else 0
