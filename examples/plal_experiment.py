"""Are PLAL's queries a better training set than as many random points?

After Figure 2 of Urner, Wulff and Ben-David, "PLAL: Cluster-based active learning", COLT 2013.

    python examples/plal_experiment.py plot.png [--csv FILE]

For your own arrays, call `compare(X, y)`.
"""

import argparse

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.spatial import KDTree

from boundcheck.impl import plal

EPSILONS = (0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3)
VARIANCES = {"A": (0.1, 1), "B": (0.01, 0.1), "C": (0.001, 0.1)}  # Dense and sparse clusters.
DIMENSIONS = (5, 15, 25)
COLUMNS = ("queries", "PLAL's own labels", "k-NN on PLAL's queries", "k-NN on random points")


def gaussians(variances, dimension, rng):
    """2,000 points in 8 classes: four dense at corners of the unit cube, four sparse inside it."""
    corners = rng.choice(2**dimension, 4, replace=False)[:, None] >> np.arange(dimension) & 1
    means = np.concatenate([corners, rng.random((4, dimension))])
    y = np.repeat(np.arange(8), [400] * 4 + [100] * 4)
    return rng.normal(means[y], np.sqrt(variances)[y // 4, None]), y


def knn_error(X, y, rows):
    """The least error on all of X, over k = 1, 3, 5, 10, of k-NN trained on the given rows."""
    votes = y[rows][KDTree(X[rows]).query(X, k=range(1, min(10, len(rows)) + 1))[1]]
    errors = []
    for near in (votes[:, :k] for k in (1, 3, 5, 10)):
        winner = (near[:, :, None] == near[:, None]).sum(axis=2).argmax(axis=1)
        errors.append(np.mean(near[np.arange(len(X)), winner] != y))
    return min(errors)


def compare(X, y, epsilons=EPSILONS, runs=3, rng=0):
    """Percentages, averaged over runs: a row for each epsilon, a column for each of COLUMNS."""
    rng, y = np.random.default_rng(rng), np.unique(y, return_inverse=True)[1].ravel()
    X = np.asarray(X, float).reshape(len(X), -1)
    if len(X) != len(y):
        raise ValueError(f"y must hold {len(X)} labels, one per row, got {len(y)}")

    def one_run(epsilon):
        result = plal(X, lambda rows: y[rows], epsilon, rng=rng)
        chosen = rng.permutation(result.queried)  # File order must not settle ties.
        random = rng.choice(len(y), len(chosen), replace=False)
        wrong = np.mean(result.labels != y)
        return len(chosen) / len(y), wrong, knn_error(X, y, chosen), knn_error(X, y, random)

    return 100 * np.mean([[one_run(epsilon) for epsilon in epsilons] for _ in range(runs)], axis=0)


def plot(tables, path):
    """One panel for each named result of `compare`: error against labels used."""
    across = min(3, len(tables))
    down = -(-len(tables) // across)
    figure = Figure(figsize=(max(7.5, 3.6 * across), 1.5 + 2.5 * down), layout="constrained")
    for i, (name, table) in enumerate(tables.items(), 1):
        axes = figure.add_subplot(down, across, i)
        queries, *errors = table[np.argsort(table[:, 0])].T
        for error, label, style in zip(errors, COLUMNS[1:], ("^:", "o-", "s--"), strict=True):
            axes.plot(queries, error, style, label=label, markersize=4)
        axes.set_title(name, parse_math=False)
        axes.set(xlabel="labels asked for (%)", ylabel="error (%)", ylim=(0, None))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(path, dpi=120)


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("plot", help="the image to write")
    parser.add_argument("--csv", help="your data: a header, then features with the label last")
    parser.add_argument("--runs", type=int, default=3, help="runs to average (default 3)")
    args = parser.parse_args(argv)
    if args.runs < 1:
        parser.error(f"--runs must be at least 1, got {args.runs}")
    if args.csv:
        table = pd.read_csv(args.csv, header=None, skiprows=1)
        data = {args.csv: (table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy())}
    else:
        rng = np.random.default_rng(0)
        data = {
            f"set {name}, {d} dimensions": gaussians(variances, d, rng)
            for name, variances in VARIANCES.items()
            for d in DIMENSIONS
        }
    tables = {}
    print("epsilon", *COLUMNS, sep="  ")
    for name, (X, y) in data.items():
        tables[name] = compare(X, y, runs=args.runs)
        print(name)
        for epsilon, row in zip(EPSILONS, tables[name], strict=True):
            shares = (f"{v:{len(c) - 1}.2f}%" for v, c in zip(row, COLUMNS, strict=True))
            print(f"{epsilon:7.2f}", *shares, sep="  ")
    plot(tables, args.plot)


if __name__ == "__main__":
    main()
