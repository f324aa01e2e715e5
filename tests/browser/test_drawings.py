"""Whatever numbers a lesson records, they can be drawn."""

import sys
from xml.etree import ElementTree

import pytest
from sites import PROJECT

sys.path.insert(0, str(PROJECT / "src/sphinx"))
from workbook_sphinx.drawings import draw  # noqa: E402
from workbook_sphinx.drawings.series import COLOURS  # noqa: E402


def texts_of(output):
    drawings = [ElementTree.fromstring(svg) for svg in draw(output)]
    return [[text.text for text in svg.iterfind(".//{*}text")] for svg in drawings]


def chart(style, points, log=False, role="series"):
    return {
        "kind": "chart",
        "draw": style,
        "x_label": "Across",
        "y_label": "Up",
        "log_x": log,
        "log_y": log,
        "points": [{"role": role, "label": "名", "x": x, "y": y} for x, y in points],
    }


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(
    ("style", "role", "points"),
    [
        ("bars", "series", [("a very long label " * 9, 0), ("", -1)]),
        ("bars", "level", [("", 5)]),
        ("lines", "series", [(0, 0)]),
        ("lines", "series", [(1e-300, 1e300), (1, "nan")]),
        ("lines", "series", [(f"kernel {n}", 7) for n in range(12)]),
        ("points", "mark", [("here", 2)]),
    ],
)
def test_odd_charts(style, role, points, log):
    for texts in texts_of(chart(style, points, log, role)):
        assert "Up" in texts and "名" in texts


@pytest.mark.parametrize("style", ["bars", "lines"])
def test_an_overlay_gives_a_series_one_colour_and_one_key(style):
    points = [
        {"role": "series", "label": label, "x": 1, "y": 2, "machine": machine}
        for machine in ("old", "new")
        for label in ("naive", "tiled")
    ]
    both = chart(style, []) | {"points": points}
    for texts in texts_of(both):
        assert [texts.count(key) for key in ("old", "new", "naive", "tiled")] == [1, 1, 1, 1]
    assert [colour in draw(both)[0] for colour in COLOURS[:3]] == [True, True, False]


def test_ticks_that_are_close_get_distinct_labels():
    for texts in texts_of(chart("lines", [(100.01, 1), (100.05, 2)])):
        assert {"100.02", "100.04"} <= set(texts)


@pytest.mark.parametrize("categories", [False, True])
@pytest.mark.parametrize("rows", [[[7]], [["nan"]], [[1] * 4096], [[-1]] * 4096])
def test_odd_heat_maps(rows, categories):
    labels = {"x_label": "Across", "y_label": "Down", "value_label": "Value"}
    [texts] = texts_of({"kind": "heatmap", "rows": rows, "categories": categories} | labels)
    assert "Across" in texts and "Down" in texts
