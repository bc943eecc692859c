import importlib.util
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

path = Path(__file__).parents[1] / "examples" / "plal_experiment.py"
spec = importlib.util.spec_from_file_location(path.stem, path)
example = importlib.util.module_from_spec(spec)
spec.loader.exec_module(example)


def test_knn_error_against_scikit_learn():
    neighbors = pytest.importorskip("sklearn.neighbors")
    rng = np.random.default_rng(0)
    X = rng.random((400, 2))
    y = (X[:, 0] > 0.5) ^ (rng.random(400) < 0.3)
    rows = np.arange(40)
    # Weights that barely fall with rank give a tied vote to the nearest point.
    models = (
        neighbors.KNeighborsClassifier(k, weights=lambda d: 1 + 0.1 * (d == d[:, :1]))
        for k in (1, 3, 5, 10)
    )
    errors = [1 - model.fit(X[rows], y[rows]).score(X, y) for model in models]
    assert example.knn_error(X, y, rows) == pytest.approx(min(errors))


def test_plal_beats_random_points_on_the_generated_clusters():
    X, y = example.gaussians(example.VARIANCES["B"], 5, np.random.default_rng(0))
    ((queries, own, chosen, random),) = example.compare(pd.DataFrame(X), y.tolist(), [0.2])
    assert queries < 80 and own <= 20 and chosen < random


@pytest.mark.parametrize("own_data", [False, True])
def test_command_prints_a_table_and_saves_a_plot(own_data, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(example, "VARIANCES", {"B": example.VARIANCES["B"]})
    monkeypatch.setattr(example, "DIMENSIONS", (5,))
    data = tmp_path / "$^$.csv"
    data.write_text("x,kind\n" + "".join(f'{i},"class, #{i // 150}"\n' for i in range(300)))
    example.main([str(tmp_path / "plot.png"), "--runs", "1", *["--csv", str(data)] * own_data])
    assert capsys.readouterr().out.count("%") == 4 * len(example.EPSILONS)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
