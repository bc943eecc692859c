"""Growth rates and counterexamples as small SVG images.

No text from a claim is drawn: names go in the page's captions, where they stay text.
"""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from ..results import Case
from ..samplers import Floats

BLUE, ORANGE, GREY = "#1f63b0", "#d9730d", "#59626e"
LABEL_COLOURS = LinearSegmentedColormap.from_list("labels", [BLUE, "#a9a9a9", ORANGE])
STYLE = {
    "svg.hashsalt": "boundcheck",
    "svg.fonttype": "none",
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "xtick.color": GREY,
    "ytick.color": GREY,
}
MOST_LAYERS = 4
MOST_POINTS = 5000
MOST_SHAPES = 30  # more marks than this are smaller as pixels
LARGEST = 1e100


@contextmanager
def _axes() -> Iterator[Axes]:
    with style.context(["default", STYLE]):  # whatever the user's matplotlibrc says
        yield Figure(figsize=(3.6, 2.5)).add_axes((0.19, 0.18, 0.76, 0.77))


def _address(axes: Axes) -> str:
    image, figure = io.BytesIO(), axes.figure
    assert isinstance(figure, Figure)
    unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(image, format="svg", dpi=110, metadata=unsigned)
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def rate_plot(case: Case) -> str | None:
    """The measurements, less their logarithmic factor, with the fitted and the claimed slope."""
    fit = case.fit
    if not (fit and case.estimate is not None and case.bound is not None):
        return None
    if not 0 < len(fit.values) == len(fit.epsilons):
        return None
    with np.errstate(all="ignore"):
        x = 1 / np.array(fit.epsilons, dtype=float)
        y = np.array(fit.values, dtype=float) / np.log(x) ** fit.logs
        ends, centre = np.array([x.min(), x.max()]), np.exp(np.log(x).mean())
        fitted = np.exp(fit.intercept) * ends**case.estimate
        claimed = np.exp(fit.intercept) * centre**case.estimate * (ends / centre) ** case.bound
    drawn = np.concatenate([x, y, fitted, claimed])
    if not np.all((drawn > 1 / LARGEST) & (drawn < LARGEST)) or ends[0] == ends[1]:
        return None
    with _axes() as axes:
        axes.set(xscale="log", yscale="log", xlabel="1/ε")
        axes.set_ylabel(f"size / ln(1/ε)^{fit.logs:g}".removesuffix("^1") if fit.logs else "size")
        axes.plot(x, y, "o", color=BLUE, markersize=4, alpha=0.55, markeredgewidth=0)
        axes.plot(ends, fitted, color=BLUE, lw=1.2, label=f"fitted slope {case.estimate:.2f}")
        axes.plot(ends, claimed, "--", color="black", lw=1, label=f"claimed {case.bound:.3g}")
        for axis in (axes.xaxis, axes.yaxis):
            low, high = axis.get_view_interval()
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
            axis.set_major_formatter(lambda value, _: f"{value:.4g}".replace("e+0", "e"))
            axis.set_minor_locator(NullLocator())
        axes.legend(frameon=False, loc="upper left" if case.estimate >= 0 else "lower left")
        return _address(axes)


@dataclass(frozen=True)
class Layer:
    name: str
    points: Floats  # a row for each
    weights: Floats
    labels: Floats  # the chance of label 1


def _layer(data: dict[str, Any]) -> Layer | None:
    try:
        points = np.array(data["points"], dtype=float)
        count = len(points)
        weights = np.array(data.get("weights", [1 / count] * count), dtype=float)
        labels = np.array(data.get("labels", [0.5] * count), dtype=float)
    except (ArithmeticError, KeyError, TypeError, ValueError):
        return None
    points = points[:, None] if points.ndim == 1 else points
    sound = (
        count <= MOST_POINTS
        and points.shape in ((count, 1), (count, 2))
        and weights.shape == labels.shape == (count,)
        and np.all(np.abs(points) < LARGEST)
        and np.all((weights >= 0) & (weights < LARGEST) & (labels >= 0) & (labels <= 1))
        and weights.max() > 1 / LARGEST
    )
    return Layer(str(data.get("name", "")), points, weights, labels) if sound else None


@dataclass(frozen=True)
class Picture:
    layer: Layer
    address: str


def sketches(case: Case) -> list[Picture]:
    """A picture of each layer, all on one scale. None at all if any layer is malformed."""
    layers = [layer for data in case.sketch[:MOST_LAYERS] if (layer := _layer(data))]
    if len(layers) < len(case.sketch) or len({layer.points.shape[1] for layer in layers}) != 1:
        return []
    everywhere = np.concatenate([layer.points for layer in layers])
    least, most = everywhere.min(axis=0), everywhere.max(axis=0)
    margin = np.where(most > least, 0.08 * (most - least), 0.5) + 1e-9 * np.abs(most)
    limits = np.column_stack([least - margin, most + margin])
    return [Picture(layer, _sketch(layer, limits)) for layer in layers]


def _sketch(layer: Layer, limits: Floats) -> str:
    share = layer.weights / layer.weights.max()
    many = len(share) > MOST_SHAPES
    area = (4 if many else 14) + share * np.clip(1200 / share.sum(), 6, 200)
    with _axes() as axes:
        axes.locator_params(nbins=4, steps=[1, 2, 5, 10])
        if len(limits) == 1:
            x, y = layer.points[:, 0], layer.labels
            axes.set(xlabel="x", ylabel="chance of label 1", xlim=limits[0], ylim=(-0.15, 1.15))
        else:
            x, y = layer.points.T
            axes.set(xlabel="x₁", ylabel="x₂", xlim=limits[0], ylim=limits[1], box_aspect=1)
        colours = LABEL_COLOURS(layer.labels)
        axes.scatter(x, y, s=area, c=colours, linewidths=0, alpha=0.8, rasterized=many)
        return _address(axes)
