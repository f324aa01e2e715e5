"""Charts and heat maps as SVG whose ink follows the page's text colour."""

import io
import warnings

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from ..assets import font_file
from .axis import INK, Json
from .chart import draw_chart
from .heatmap import draw_heatmap

WIDTHS = {"wb-wide": 7.0, "wb-narrow": 3.5}  # Inches. The style sheet shows the one that fits.

# The browser sets the text, so it is laid out here in the page's own font.
fontManager.addfont(font_file("Sans", "SourceSansPro-Regular.ttf"))
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "workbook",
    "text.parse_math": False,
    "font.family": "Source Sans Pro",
    "font.size": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.alpha": 0.13,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
} | dict.fromkeys(
    ["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"],
    INK,
)


def svg_of(figure: Figure, attributes: str, box: object = None) -> str:
    file = io.StringIO()
    metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
    figure.savefig(file, format="svg", transparent=True, bbox_inches=box, metadata=metadata)
    head, rest = file.getvalue().partition("<svg")[2].split("<defs>", 1)
    # The first <defs> holds a style rule for `*`, which would reach the whole page.
    body = rest.split("</defs>", 1)[1].replace(f": {INK}", ": currentColor")
    return f"<svg {attributes}{head}{body}"


def draw(output: Json) -> list[str]:
    """Return one <svg> element for a recorded heat map, or a wide and a narrow one for a chart."""
    with mpl.rc_context(STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.simplefilter("ignore")  # Such as for glyphs that only the browser's fonts have.
        if output["kind"] == "chart":
            return [svg_of(draw_chart(output, WIDTHS[name]), f'class="{name}"') for name in WIDTHS]
        figure, least_scale = draw_heatmap(output)
        box = figure.get_tightbbox().padded(0.05)
        least = f"min-width: {box.width * least_scale:.2f}in"
        return [svg_of(figure, f'class="wb-heatmap" style="{least}"', box)]
