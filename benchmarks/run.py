"""Measure each speed target beside its baseline, and print the table of docs/speed.md."""

import argparse
from collections.abc import Iterator

import command_speed
import growth_speed
import neighbor_speed
import plal_speed
import time_to_decide
import trials_to_decide
from threadpoolctl import threadpool_limits
from timing import Row


def bernoulli() -> Iterator[Row]:
    for name, shares in (("holds", trials_to_decide.HOLDING), ("fails", trials_to_decide.VIOLATED)):
        table = trials_to_decide.ratios(shares)
        figure = f"{table.mean():.2f}× the limit (worst {table.max():.2f}×)"
        work = f"Trials for a Bernoulli bound that {name}"
        yield Row(work, "", "ln(1/α)/KL", figure, "≤ 1.4×", bool(table.mean() <= 1.4))


ROWS = {
    "exact": time_to_decide.exact_errors,
    "expected": time_to_decide.expected_errors,
    "bernoulli": bernoulli,
    "neighbors": neighbor_speed.rows,
    "activeml": plal_speed.against_activeml,
    "plal": plal_speed.against_argsort,
    "growth": growth_speed.rows,
    "startup": command_speed.startup,
    "verify": command_speed.verify,
    "tests": command_speed.tests,
    "nightly": command_speed.nightly,
}
GROUPS = {
    "all": [name for name in ROWS if name != "nightly"],
    "library": ["exact", "expected", "bernoulli", "neighbors", "activeml", "plal", "growth"],
    "commands": ["startup", "verify", "tests"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    known = f"any of {', '.join([*ROWS, *GROUPS])}"
    parser.add_argument("rows", nargs="*", metavar="ROW", default=["all"], help=known)
    chosen = [name for row in parser.parse_args().rows for name in GROUPS.get(row, [row])]
    if unknown := [name for name in chosen if name not in ROWS]:
        parser.error(f"ROW must be {known}; got {unknown[0]!r}")
    print("| Work | boundcheck | Baseline | Ratio | Target | Result |\n" + "|---" * 6 + "|")
    with threadpool_limits(1):
        for name in chosen:
            for row in ROWS[name]():
                print(row, flush=True)


if __name__ == "__main__":
    main()
