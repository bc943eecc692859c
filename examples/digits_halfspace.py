"""Does unlabelled data help to learn a halfspace? (Urner 2013, Section 4.5)

The nearest-neighbour rule labels the unlabelled rows, and a halfspace is fitted to those labels.

    python examples/digits_halfspace.py plot.png [--csv FILE] [--logistic]

The default data are scikit-learn's handwritten digits, 3 against 8. For your own arrays, with any
two labels, call `compare(X, y)`. The halfspace is an exact ERM, which refuses all but small samples
when no halfspace fits; --logistic puts logistic regression in its place.
"""

import argparse

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import minmax_scale

from boundcheck.impl import ERM, Halfspaces, NearestNeighbor, TwoStage
from boundcheck.strategies import Atoms

SIZES = (5, 10, 20, 50, 100, 200, 400)
COLUMNS = ("halfspace", "two-stage halfspace", "nearest neighbour", "halfspace, all labels")
UNLABELED = 5000


def compare(X, y, sizes=SIZES, runs=10, rng=0, logistic=False):
    """Mean errors in percent on a held-out half: a row per size, a column for each of COLUMNS."""
    rng, y = np.random.default_rng(rng), np.ravel(y)
    X = minmax_scale(np.asarray(X, float).reshape(len(X), -1))
    if len(X) != len(y):
        raise ValueError(f"y must hold {len(X)} labels, one per row, got {len(y)}")
    halfspace = LogisticRegression(C=10, max_iter=1000) if logistic else ERM(Halfspaces(X.shape[1]))

    def one_run():
        pool, held_out = np.array_split(rng.permutation(len(y)), 2)
        truth, pool = Atoms.from_data(X[held_out], y[held_out]), pool[:UNLABELED]

        def supervised(rows):  # Unlike the bare classifier, this copes with rows of one label.
            return TwoStage(halfspace, NearestNeighbor()).fit(X[rows], y[rows], X[rows]).teacher

        best = truth.error(supervised(pool))
        for size in sizes:
            few = pool[:size]
            both = TwoStage(NearestNeighbor(), halfspace).fit(X[few], y[few], X[pool])
            yield [*map(truth.error, (supervised(few), both, both.teacher)), best]

    return 100 * np.mean([list(one_run()) for _ in range(runs)], axis=0)


def plot(sizes, table, path):
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="labels", ylabel="error on held-out rows (%)")
    for errors, label, style in zip(table.T, COLUMNS, ("s-", "o-", "^:", "k--"), strict=True):
        axes.plot(sizes, errors, style, label=label)
    axes.set_xticks(sizes, map(str, sizes))
    axes.set_ylim(bottom=0)
    axes.legend()
    figure.savefig(path, dpi=120)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("plot", help="the image to write")
    parser.add_argument("--csv", help="your data: a header, then features with the label last")
    parser.add_argument("--runs", type=int, default=10, help="runs to average (default 10)")
    parser.add_argument("--logistic", action="store_true", help="for data that no halfspace fits")
    args = parser.parse_args(argv)
    if args.runs < 1:
        parser.error(f"--runs must be at least 1, got {args.runs}")
    if args.csv:
        table = pd.read_csv(args.csv, header=None, skiprows=1)
        X, y = table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy()
    else:
        X, y = load_digits(return_X_y=True)
        X, y = X[np.isin(y, [3, 8])], y[np.isin(y, [3, 8])]
    sizes = [size for size in SIZES if size <= len(y) // 2] or [len(y) // 2]
    try:
        table = compare(X, y, sizes, args.runs, logistic=args.logistic)
    except ValueError as error:
        parser.error(str(error))
    print("labels", *COLUMNS, sep="  ")
    for size, row in zip(sizes, table, strict=True):
        shares = (f"{v:{len(c) - 1}.1f}%" for v, c in zip(row, COLUMNS, strict=True))
        print(f"{size:6}", *shares, sep="  ")
    plot(sizes, table, args.plot)


if __name__ == "__main__":
    main()
