import re
import runpy
import shlex

import pytest
from projects import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_files_and_commands_of_a_page_give_its_output(project, page):
    pytest.importorskip("sklearn")
    text, commands = (ROOT / page).read_text(encoding="utf-8"), 0
    for language, block in re.findall(r"^```(python|console)\n(.*?)^```", text, re.S | re.M):
        if language == "python":
            (project / block.split()[1]).write_text(block, encoding="utf-8")
            continue
        for session in block.split("$ ")[1:]:
            command, *promised = session.splitlines()
            module, *words = shlex.split(command)
            # Figures may move with numpy's generators, so only the words are compared.
            output = re.sub(r"[\d.,\s]+", " ", run(*words, module=module).stdout)
            for line in promised:
                assert re.sub(r"[\d.,\s]+", " ", line).strip() in output
            commands += 1
    assert commands


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
