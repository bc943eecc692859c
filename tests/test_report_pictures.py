import base64
import math
from dataclasses import replace

import matplotlib
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracles.sample_report import FIT, HOLDS, LINE, PLANE, RATE, VIOLATED, refuted, supported

from boundcheck.report import pictures, render_html
from boundcheck.report.bars import bar, telling
from boundcheck.results import Case
from boundcheck.results_file import Run

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
FLOATS = st.floats(allow_nan=False, allow_infinity=False)


def sketched(*layers):
    return pictures.sketches(replace(VIOLATED, sketch=list(layers)))


def test_a_bar_is_to_scale():
    drawn = bar(HOLDS)
    assert (drawn.origin, drawn.low, drawn.estimate, drawn.high, drawn.bound) == (0, 32, 40, 48, 80)


def test_a_success_rate_mirrors_its_failure_rate():
    drawn = bar(Case("holds", 0.995, [0.994, 0.996], 0.99, relation=">="))
    assert (drawn.bound, drawn.estimate, drawn.origin, drawn.upper) == (20, 60, 100, False)


def test_rounding_is_not_drawn_as_a_violation():
    assert bar(Case("holds", 1e-14, [1e-14, 1e-14], 0.0)) is None


def test_no_failed_trial_is_not_drawn_as_a_violation():
    assert bar(Case("tight", 1.0, [0.999, 1.0], 1.0, 9000, relation=">=")) is None


@given(st.lists(FLOATS, min_size=3, max_size=3).map(sorted), FLOATS, st.sampled_from(["<", ">="]))
def test_a_bar_fits_and_keeps_the_order_of_its_values(values, bound, relation):
    low, estimate, high = values
    assume(estimate != bound)
    drawn = bar(Case("holds", estimate, [low, high], bound, 100, relation=relation))
    assert 0 <= drawn.low <= drawn.estimate <= drawn.high <= 100
    assert 0 <= drawn.bound <= 100
    assert drawn.estimate <= drawn.bound if estimate <= bound else drawn.estimate >= drawn.bound


def test_the_telling_cases_are_the_closest_and_the_open_ones():
    cases = [replace(HOLDS, least_ratio=i / 100) for i in range(50)]
    undecided = Case("undecided")
    assert telling(supported(cases=[undecided, *cases])) == [*cases[:-6:-1], undecided]
    assert telling(refuted(cases=[*cases, VIOLATED])) == [VIOLATED]


def test_a_rate_plot_divides_out_the_logarithm_and_draws_both_slopes(monkeypatch):
    monkeypatch.setattr(pictures, "_address", lambda axes: axes)
    values = [3 * math.log(1 / e) / e**2 for e in FIT.epsilons]
    fit = replace(FIT, values=values, logs=1, intercept=math.log(3))
    axes = pictures.rate_plot(replace(RATE, bound=1.0, fit=fit))
    points, fitted, claimed = axes.lines
    assert axes.get_xscale() == axes.get_yscale() == "log"
    assert points.get_ydata() == pytest.approx([300, 1200, 7500, 30000])
    assert fitted.get_ydata() == pytest.approx([300, 30000])
    assert claimed.get_ydata()[1] / claimed.get_ydata()[0] == pytest.approx(10)


@pytest.mark.parametrize(
    "damage",
    [{"values": []}, {"values": [0, 1, 2, 3]}, {"epsilons": [0, 1, 2, -1]}, {"intercept": 1e9}],
)
def test_a_malformed_fit_is_not_plotted(damage):
    assert pictures.rate_plot(replace(RATE, fit=replace(FIT, **damage))) is None


def test_layers_share_a_scale_and_show_place_mass_and_label(monkeypatch):
    monkeypatch.setattr(pictures, "_address", lambda axes: axes)
    source, target = (p.address for p in sketched(LINE, LINE | {"points": [3, 4]}))
    assert source.get_xlim() == target.get_xlim()
    assert target.collections[0].get_offsets().tolist() == [[3, 0], [4, 1]]
    dots = sketched(PLANE)[0].address.collections[0]
    assert dots.get_offsets().tolist() == PLANE["points"]
    assert dots.get_sizes()[0] > 5 * dots.get_sizes()[1]
    assert dots.get_facecolor()[0].tolist() != dots.get_facecolor()[1].tolist()


def test_a_picture_is_small_and_the_same_under_any_matplotlibrc():
    layer = {"name": r"$\oops{$", "points": [[i * 0.618 % 1, i / 400] for i in range(400)]}
    first = sketched(layer)[0].address
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        assert sketched(layer)[0].address == first
    assert len(first) < 64_000  # as separate shapes, these points take several times that
    assert b"<svg" in base64.b64decode(first.partition(",")[2])


@pytest.mark.parametrize(
    "damage",
    [
        {"points": None},
        {"points": []},
        {"points": "12"},
        {"points": {"x": 1}},
        {"points": [[0], [1, 2]]},
        {"points": [[0, 0, 0], [1, 1, 1]]},
        {"points": [[math.nan], [1]]},
        {"points": [[10**400], [1]]},
        {"weights": [1]},
        {"weights": [0, 0]},
        {"weights": [-1, 2]},
        {"labels": ["cat", "dog"]},
        {"labels": [None, 1]},
        PLANE,
    ],
)
def test_a_malformed_sketch_is_not_drawn(damage):
    assert sketched(LINE, LINE | damage) == []


def test_a_few_atoms_are_listed_too():
    layer = PLANE | {"points": [[0.5, 0], [0.5000001, 0]]}
    markup = render_html(Run(0, [refuted(cases=[replace(VIOLATED, sketch=[layer])])]), None, None)
    assert "<td>0.5000001, 0</td><td>0.1</td><td>1</td>" in markup


def test_the_page_says_that_a_sketch_was_not_drawn():
    result = refuted(cases=[replace(VIOLATED, sketch=[{}])])
    assert "could not be drawn" in render_html(Run(0, [result]), None, None)
