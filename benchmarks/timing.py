"""Time a call, and write a row of the benchmark's table."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: str
    baseline: str
    figure: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        result = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {' | '.join([*self[:-1], result])} |"


def side_by_side(*calls: Callable[[], object], budget: float = 0.4) -> list[float]:
    """Each call's best CPU time. They take turns, each until it has used `budget` seconds."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(25):
        for call, own in zip(calls, times, strict=True):
            if sum(own) < budget:
                start = time.process_time()
                call()
                own.append(time.process_time() - start)
    return [min(own) for own in times]


def duration(seconds: float) -> str:
    return f"{number(seconds * 1000)} ms" if seconds < 1 else f"{number(seconds)} s"


def number(value: float) -> str:
    """Three significant digits from 100 up, and two below."""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 99.5 else f"{value:.2g}"


def speedup(work: str, ours: float, baseline: float, target: float, note: str = "") -> Row:
    ratio = baseline / ours
    figure = f"{number(ratio)}×{note}"
    return Row(work, duration(ours), duration(baseline), figure, f"≥ {target}×", ratio >= target)
