"""A drawing of extreme numbers, or of very many, stays small and says what was done to it."""

import pytest
from test_drawings import chart, draw, texts_of

STYLES = ["bars", "lines", "points"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("points", "log", "said"),
    [
        ([(1, 1.7e308), (2, -1.7e308)], False, "Up (in units of 10³⁰⁸)"),
        ([(1, 1e-320), (2, 2e-320)], False, "Up (in units of 10⁻³²⁰)"),
        ([(1, 5e-324), (2, 1.7e308)], True, "Up (log₁₀)"),
        ([(1, "NaN"), (2, "infinity"), (3, 1)], False, "not drawn: 2"),
        ([(1, 0), (2, -1)], True, "not drawn: 2"),
        ([(1, 5), (1, 5)], False, "Up"),
    ],
)
def test_extreme_values(style, points, log, said):
    for texts in texts_of(chart(style, points, log)):
        assert said in " ".join(filter(None, texts))


def test_an_extreme_x_and_an_extreme_heat_map():
    assert "(in units of 10³⁰⁸)" in texts_of(chart("lines", [(1e308, 1), (-1e308, 2)]))[0]
    labels = {"x_label": "", "y_label": "", "value_label": "Value", "categories": False}
    [texts] = texts_of({"kind": "heatmap", "rows": [[1.5e308, -1.5e308, "NaN"]]} | labels)
    assert {"Value", "(in units of 10³⁰⁸)", "1.5", "-1.5"} <= set(texts)


def test_an_unmeasured_point_needs_no_remark():
    [texts, _] = texts_of(chart("lines", [(1, 1), (2, {"not_measured": "no GPU"})]))
    assert not any("not drawn" in text for text in filter(None, texts))


@pytest.mark.parametrize(("style", "role"), [("bars", "series"), ("lines", "mark")])
def test_thousands_of_names_and_series_make_a_small_drawing(style, role):
    points = [{"role": role, "label": f"s{n}", "x": f"k{n}", "y": n} for n in range(6000)]
    [wide, _] = draw(chart(style, []) | {"points": points})
    assert "(numbered in order)" in wide
    assert ("5,960 more" if role == "series" else "5,800 more") in wide
    assert len(wide) < 400_000
