"""The pytest plugin's hooks. It loads the engine only once it meets a claim."""

import sys
from collections.abc import Generator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

SEED = pytest.StashKey[int]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("boundcheck").addoption
    add("--boundcheck-seed", type=int, metavar="N", help="default: 0 if quick, new if nightly")
    add("--boundcheck-profile", choices=("quick", "nightly"), default="quick")
    add("--boundcheck-json", type=Path, metavar="FILE", help="write the results file")
    add("--boundcheck-no-store", action="store_true", help="neither read nor keep counterexamples")


def seed_of(config: pytest.Config) -> int:
    """Chosen once, on the controller."""
    if SEED not in config.stash:
        from .settings import choose_seed

        inherited = getattr(config, "workerinput", {}).get("boundcheck_seed")
        given = config.getoption("boundcheck_seed") if inherited is None else inherited
        config.stash[SEED] = choose_seed(given, config.getoption("boundcheck_profile"))
    return config.stash[SEED]


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    node.workerinput["boundcheck_seed"] = seed_of(node.config)


def _holds_theorems(file: Path, config: pytest.Config) -> bool:
    inside = file.relative_to(config.rootpath) if file.is_relative_to(config.rootpath) else file
    return (
        "theorems" in inside.parts[:-1]
        and file.suffix == ".py"
        and not any(fnmatch(file.name, glob) for glob in config.getini("python_files"))
        and file.name not in ("__init__.py", "conftest.py")
        and b"boundcheck" in file.read_bytes()
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Any:
    # pytest itself makes a module of a file named on the command line.
    if parent.session.isinitpath(file_path):
        return None
    return pytest_pycollect_makemodule(file_path, parent)


def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Any:
    if not _holds_theorems(module_path, parent.config):
        return None
    from .pytest_items import TheoremModule

    return TheoremModule.from_parent(parent, path=module_path)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: Any, obj: object) -> Any:
    if "boundcheck.claims" not in sys.modules:
        return None
    from .pytest_items import collect

    return collect(collector, obj)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: Any) -> Generator[None, Any, Any]:
    report = yield
    if call.when == "call" and hasattr(item, "boundcheck_result"):
        report.boundcheck_result = item.boundcheck_result  # JSON text, which xdist can carry
    return report


class _Gatherer:
    def __init__(self) -> None:
        self.reports: list[pytest.TestReport] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "boundcheck_result"):
            self.reports.append(report)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.reports or session.config.getoption("boundcheck_json"):
            from .pytest_items import finish

            self.run = finish(session, self.reports)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.reports:
            from .display import summary, table

            terminalreporter.section("boundcheck")
            terminalreporter.line(table(self.run.claims))
            terminalreporter.line(summary(self.run.claims, self.run.seed, self.run.profile))


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(_Gatherer())
