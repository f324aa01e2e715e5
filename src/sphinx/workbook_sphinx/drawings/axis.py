"""Numbers as a drawing spells them, and ticks that leave room for their labels."""

import math
from typing import Any

from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import MaxNLocator, NullLocator

Json = dict[str, Any]

INK = "#010203"  # Stands for currentColor, which matplotlib does not know.
LETTER = 0.075  # The inches that a letter or digit takes, on average.
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(datum: object, key: str = "median") -> float:
    """Return a recorded number, or NaN for anything else."""
    if isinstance(datum, dict):
        return float(datum.get(key, math.nan))
    return float(datum) if isinstance(datum, int | float) else math.nan


def spell(value: float, _position: object = None) -> str:
    return f"{value:,.0f}" if 999.5 <= abs(value) < 1e10 else f"{value:.3g}"


def label_of(datum: object) -> str:
    return datum if isinstance(datum, str) else spell(number(datum))


def spell_ticks(ticks: list[float]) -> list[str]:
    """Use as many digits as it takes to tell the ticks apart."""
    labels = [spell(tick) for tick in ticks]
    exact = all(
        math.isclose(float(a.replace(",", "")), b) for a, b in zip(labels, ticks, strict=True)
    )
    if exact and len(set(labels)) == len(ticks):
        return labels
    labels = [f"{tick:,.10g}" for tick in ticks]
    return labels if len(set(labels)) == len(ticks) else [f"{tick:,.17g}" for tick in ticks]


def logarithmic_ticks(low: float, high: float, base: int) -> dict[float, str]:
    exponents = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    powers = {float(base) ** e: e for e in exponents if low <= float(base) ** e <= high}
    if len(powers) >= 3 and (max(powers) >= 1e6 or min(powers) < 1e-3):
        return {tick: f"{base}{str(e).translate(SUPERSCRIPTS)}" for tick, e in powers.items()}
    steps = (1, 2, 5) if base == 10 and len(powers) < 3 else (1,)
    ticks = [step * float(base) ** e for e in exponents for step in steps]
    return {tick: spell(tick) for tick in ticks if low <= tick <= high}


def place_ticks(axis: Axis, inches: float, *, base: int = 10, whole: bool = False) -> None:
    """Label an axis of this length. `base` is for a logarithmic one; `whole` bars fractions."""
    low, high = sorted(axis.get_view_interval())

    def room(labels: list[str]) -> int:
        widest = max(map(len, labels), default=1) * LETTER + 0.2
        return max(2, int(inches / (max(widest, 0.4) if isinstance(axis, XAxis) else 0.3)))

    ticks = logarithmic_ticks(low, high, base) if axis.get_scale() == "log" else {}
    if len(ticks) >= 2:
        stride = math.ceil(len(ticks) / room(list(ticks.values())))
        places, labels = list(ticks)[::stride], list(ticks.values())[::stride]
    else:
        bins = min(8, room([spell(low), spell(high)]))
        locator = MaxNLocator(bins, integer=whole, steps=[1, 2, 4, 5, 10])
        places = [float(tick) for tick in locator.tick_values(low, high) if low <= tick <= high]
        labels = spell_ticks(places)
    axis.set_ticks(places, labels)
    axis.set_minor_locator(NullLocator())
