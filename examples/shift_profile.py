"""Does the nearest-neighbour bound under covariate shift say anything about your data?

Plots the PL functions and weight ratios of a source and a target, and sets Theorem 49 of Urner
2013, with mixed PL and whole boxes, against the error that the rule really makes.

    python examples/shift_profile.py plot.png [--csv SOURCE TARGET] [--skip COLUMNS]

For your own arrays, pass `AtomPair.from_data(X, y, X_target, y_target)` to `report`.
"""

import argparse
import math

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from boundcheck.strategies import AtomPair, PolynomialClusters

SIDES = 1 / (np.array([1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]) - 1e-6)
ETAS = (0, 0.01, 0.1)


def generated():
    """Two clusters in the plane, of which the target favours the upper part."""
    (X,), (y,) = PolynomialClusters(alpha=3, dimension=2).sample(0, 60_000)
    X[50_000:, 1] **= 0.5
    return X[:50_000], y[:50_000], X[50_000:], y[50_000:]


def bound(pair, side, m):
    """The repaired bound on the mean target error after m draws, for deterministic labels."""
    boxes, ratio = (math.floor(1 / side) + 1) ** pair.dimension, pair.grid_ratio(side)
    unseen = boxes / (ratio * m * math.e) if ratio else math.inf
    return pair.mixed_phi_plus(side * math.sqrt(pair.dimension)) + unseen


def plot(pair, path):
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    radii = np.geomspace(1e-3, math.sqrt(pair.dimension), 300)
    curves = {"source": pair.source.phi, "target": pair.target.phi, "mixed": pair.mixed_phi}
    for (name, phi), style in zip(curves.items(), ("-", "--", ":"), strict=True):
        left.plot(radii, [phi(lam) for lam in radii], style, label=name)
    left.set(xscale="log", xlabel="λ", ylabel="φ(λ)", title="Probabilistic Lipschitzness")
    for eta, style in zip(ETAS, ("o-", "s--", "^:"), strict=True):
        ratios = [pair.grid_ratio(side, eta) for side in SIDES]
        right.plot(SIDES, ratios, style, label=f"boxes of target mass ≥ {eta}" if eta else "all")
    right.set(xscale="log", xlabel="box side", ylabel="source / target", title="Least weight ratio")
    left.legend()
    right.legend()
    figure.savefig(path, dpi=120)


def report(pair, path):
    """Print the findings and save the plot. m is the number of source rows."""
    pair, m = pair.in_unit_cube(), round(pair.source.relative_weights.sum())
    print(f"{len(pair):,} distinct points in {pair.dimension} dimensions")
    inverses = (pair.source.phi_inverse, pair.target.phi_inverse, pair.mixed_phi_inverse)
    print(
        "φ⁻¹(0.1): source {:.3g}, target {:.3g}, mixed {:.3g}".format(*(f(0.1) for f in inverses))
    )
    covered = [side for side in SIDES if pair.grid_ratio(side) > 0]
    print(f"weight ratio: pointwise {pair.weight_ratio():.3g}, ", end="")
    print(
        f"{pair.grid_ratio(covered[-1]):.3g} on the finest covered grid, of side {covered[-1]:.3f}"
    )
    errors = pair.nearest_neighbor_errors(0, m, 10)
    print(f"nearest neighbour on {m:,} source draws: mean target error {errors.mean():.2%}")
    if pair.source.bayes_error or pair.target.bayes_error:
        print("no bound: some points have both labels, and Theorem 49 needs deterministic ones")
    else:
        least = min(bound(pair, side, m) for side in SIDES)
        print(f"best bound: {least:.2%}" + (", which says nothing" if least >= 1 else ""))
    plot(pair, path)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("plot", help="the image to write")
    parser.add_argument("--csv", nargs=2, help="two files: a header, then features, label last")
    parser.add_argument("--skip", type=int, default=0, help="leading columns to ignore")
    args = parser.parse_args(argv)
    arrays = [] if args.csv else generated()
    for name in args.csv or ():
        table = pd.read_csv(name, header=None, skiprows=1)
        arrays += [table.iloc[:, args.skip : -1].to_numpy(float), table.iloc[:, -1].to_numpy()]
    report(AtomPair.from_data(*arrays), args.plot)


if __name__ == "__main__":
    main()
