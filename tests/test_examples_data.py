import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from boundcheck.strategies import AtomPair, interleaved


def example(name):
    return runpy.run_path(str(Path(__file__).parents[1] / "examples" / f"{name}.py"))


def write_rows(path, xs):
    path.write_text("id,x,kind\n" + "".join(f'{x},{x},"class, #{x >= 50}"\n' for x in xs))
    return str(path)


def test_unlabelled_rows_help_a_halfspace_on_digits():
    X, digits = pytest.importorskip("sklearn.datasets").load_digits(return_X_y=True)
    y = np.where(digits >= 5, "high", "low").tolist()
    table = example("digits_halfspace")["compare"](pd.DataFrame(X), y, [1, 100], 2, logistic=True)
    (alone, two_stage, _, all_labels) = table[1]
    assert all_labels < two_stage < alone
    assert table[0, 0] == table[0, 1] > 45  # One label teaches only a constant.


def test_exact_halfspaces_on_two_digits(tmp_path, capsys):
    pytest.importorskip("sklearn")
    example("digits_halfspace")["main"]([str(tmp_path / "plot.png"), "--runs", "2"])
    rows = [line.replace("%", "").split() for line in capsys.readouterr().out.splitlines()[1:]]
    two_stage = np.array(rows, float)[:, 2]
    assert two_stage[-1] < min(5, two_stage[0])


def test_exact_halfspaces_refuse_data_that_none_fits():
    pytest.importorskip("sklearn")
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="No halfspace separates"):
        example("digits_halfspace")["compare"](rng.random((400, 4)), rng.integers(2, size=400))


def test_halfspace_command_on_own_data(tmp_path, capsys):
    pytest.importorskip("sklearn")
    data, plot = write_rows(tmp_path / "rows.csv", range(100)), tmp_path / "plot.png"
    example("digits_halfspace")["main"]([str(plot), "--csv", data, "--runs", "1"])
    sizes = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert sizes == ["labels", "5", "10", "20", "50"]
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_shift_bound_sees_the_sources_labels():
    bound = example("shift_profile")["bound"]
    assert bound(interleaved(200), 0.1, 1000) > 1
    pair = AtomPair([0, 0.1, 0.9, 1], [1, 1, 1, 1], [1, 0, 0, 3], [0, 0, 1, 1])
    assert bound(pair, 0.3, 100) == pytest.approx(4 / (2 / 3 * 100 * np.e))


def test_shift_command_on_own_data(tmp_path, capsys):
    source = write_rows(tmp_path / "source.csv", range(101))
    target, plot = write_rows(tmp_path / "target.csv", [0, 100]), tmp_path / "plot.png"
    example("shift_profile")["main"]([str(plot), "--csv", source, target, "--skip", "1"])
    printed = capsys.readouterr().out
    assert "target 1, mixed 0.5\n" in printed
    assert f"pointwise {2 / 101:.3g}" in printed
    assert "mean target error 0.00%" in printed
    assert plot.read_bytes().startswith(b"\x89PNG")
