"""The HTML page."""

import re
from collections import Counter
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from .. import display
from ..changes import Change
from ..mutants_file import Entry
from ..results import Result
from ..results_file import Run
from . import bars
from .overview import Overview, shortened


def _ratio(value: float) -> str:
    """Rounding must not move a ratio to 1, where it would seem to meet the bound."""
    if not 0.01 <= value < 100:
        return display.number(value, 2)
    return next((f"{value:.{d}f}" for d in range(2, 7) if round(value, d) != 1), "1.00")


def _paragraphs(text: str) -> list[str]:
    return re.split(r"\n\s*\n", text.strip())


def _outcomes(result: Result) -> dict[str, int]:
    """Skipped cases are counted by the search, and only a few are kept as examples."""
    counts: Counter[str] = Counter(case.outcome for case in result.cases)
    return dict(counts | Counter(result.skipped))


@cache
def _template() -> Template:
    from . import pictures  # matplotlib is slow to import, and the summary does without

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "bar": bars.bar,
        "headline": display.headline,
        "measurement": display.measurement,
        "number": display.number,
        "outcomes": _outcomes,
        "paragraphs": _paragraphs,
        "parameters": display.parameters,
        "rate_plot": pictures.rate_plot,
        "ratio": _ratio,
        "shortened": shortened,
        "sketches": pictures.sketches,
        "telling": bars.telling,
        "tied": bars.tied,
    }
    return environment.get_template("page.html")


def render_html(run: Run, mutants: list[Entry] | None, since: list[Change] | None) -> str:
    overview = Overview(run, mutants)
    return _template().render(run=run, mutants=mutants, since=since, overview=overview)
