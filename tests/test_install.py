import ast
import os
import shutil
import zipfile

import pytest
from projects import ROOT, TRUE, run, write

FOLDERS = {
    "boundcheck": [],
    "impl": [],
    "strategies": ["impl"],
    "theorems": ["impl", "strategies", "engine"],
}


def test_a_wheel_built_without_the_links_works_beside_a_users_strategies_module(project):
    pytest.importorskip("setuptools", minversion="70.1")
    leave_out = shutil.ignore_patterns("__pycache__", "impl", "strategies", "theorems")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, project / "source" / folder, ignore=leave_out)
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, project / "source")
    run("wheel", "./source", "--no-deps", "--no-build-isolation", "--no-index", module="pip")
    with zipfile.ZipFile(next(project.glob("*.whl"))) as wheel:
        wheel.extractall("site")
        names = set(wheel.namelist())
    assert {name.split("/")[0].split("-")[0] for name in names} == {"boundcheck"}
    for folder in FOLDERS:
        home = "boundcheck" if folder == "boundcheck" else f"boundcheck/{folder}"
        source = project / "source" / folder
        files = {f"{home}/{f.relative_to(source).as_posix()}" for f in source.rglob("*.*")}
        assert files <= names

    write("mine/coins.py", "from strategies import MINE\nimport boundcheck.strategies\n", TRUE)
    (project / "mine/strategies.py").write_text(
        f"import boundcheck\nMINE = 1\nassert boundcheck.__file__.startswith({str(project)!r})"
    )
    options = {"cwd": "mine", "env": os.environ | {"PYTHONPATH": str(project / "site")}}
    assert run("run", "coins.py", **options).returncode == 0
    assert run("run", "-k", "Lemma 61", **options).returncode == 0


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_imports_only_the_layers_below_it(folder):
    used = set()
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("boundcheck"):
                layer = [*node.module.split("."), ""][1]
                used.add(layer if layer in FOLDERS else "engine")
    assert used <= {folder, *FOLDERS[folder]}
