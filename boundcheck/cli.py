"""The command line's grammar. It imports nothing heavy, so that --help is quick."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from .errors import UsageError

INTERRUPTED = 130


def _positive(kind: type[float] | type[int]) -> Callable[[str], float]:
    def positive(text: str) -> float:
        if not 0 < kind(text) < math.inf:
            raise ValueError
        return kind(text)

    positive.__name__ = f"positive {kind.__name__}"
    return positive


def parser() -> argparse.ArgumentParser:
    choosing = argparse.ArgumentParser(add_help=False)
    add = choosing.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="files or folders (default: built in)")
    add("-k", metavar="TEXT", help="the claim with this id, or those whose id or source has it")
    add("--json", type=Path, metavar="FILE", help="also write the outcome to this file")

    working = argparse.ArgumentParser(add_help=False, parents=[choosing])
    add = working.add_argument
    add("--profile", choices=("quick", "nightly"), help="how hard to try (default: quick)")
    add("--seed", type=int, metavar="N", help="default: 0 when quick, a new one when nightly")
    add("--effort", type=_positive(float), metavar="X", help="a factor on the profile's budgets")
    add("--no-pinned", action="store_true", help="leave out the pinned cases")
    add("-j", type=_positive(int), metavar="N", help="worker processes (default: every core)")
    add("--scheduler", metavar="ADDRESS", help="work on this Dask cluster")
    add("--timeout", type=_positive(float), metavar="S", help="per claim (300 quick, 1800 nightly)")
    add("--memory", type=_positive(float), default=4, metavar="GB", help="per claim (default: 4)")
    add("-v", "--verbose", action="store_true", help="give details of every claim")

    top = argparse.ArgumentParser(
        prog="boundcheck",
        description="Check theorems by running them.",
        epilog="Exit status: 0 if all is as expected, 1 if not, 2 for a wrong call.",
    )
    commands = top.add_subparsers(dest="command", required=True)
    add = commands.add_parser("run", parents=[working], help="check claims").add_argument
    add("--minutes", type=_positive(float), metavar="M", help="go on for about this long")
    add("--resume", action="store_true", help="do only what the --json file lacks")
    add("--against", type=Path, metavar="FILE", help="show changes since these results")
    add("--store", default=".boundcheck", metavar="DIR", help="counterexamples (.boundcheck)")
    add("--no-store", dest="store", action="store_const", const=None, help="neither read nor keep")
    add("--case", help="replay one case, as a refutation prints it")
    commands.add_parser("list", parents=[choosing], help="list claims without running them")
    commands.add_parser("mutants", parents=[working], help="show that claims catch planted errors")
    commands.add_parser("constants", parents=[working], help="tighten bounds until they break")
    add = commands.add_parser("report", help="turn a results file into a report").add_argument
    add("results", type=Path, metavar="RESULTS.json")
    add("-o", type=Path, required=True, metavar="REPORT.html", help="or .md for a short summary")
    add("--mutants", type=Path, metavar="FILE", help="as written by `boundcheck mutants --json`")
    add("--against", type=Path, metavar="FILE", help="show changes since these results")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_args(argv)
    from . import commands

    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        return commands.dispatch(options)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (UsageError, OSError) as error:
        print(f"boundcheck: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        resumable = options.command == "run" and options.json
        print("\nboundcheck: interrupted" + "; --resume goes on" * bool(resumable), file=sys.stderr)
        return INTERRUPTED
