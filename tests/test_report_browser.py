import shutil

import pytest
from oracles.sample_report import ordinary, saying

from boundcheck.report import render_html

HOSTILE = (
    "\"'></title></script></pre><img class=planted src=missing.png onerror=window.ran=1>"
    "<script>window.ran=1</script> {{ 7*7 }} $\\oops{$ 100% #a &amp; 定理"
)


@pytest.fixture(scope="module")
def tab():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a report, which must log no error and ask for nothing but itself."""
    file, seen = tmp_path / "report.html", []
    listeners = {
        "request": lambda request: seen.append(request.url),
        "console": lambda message: seen.append(message.text),  # such as a blocked request
        "pageerror": lambda error: seen.append(error.message),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(report, anchor=""):
        file.write_text(render_html(*report), encoding="utf-8")
        tab.goto(file.as_uri() + anchor)
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert [entry for entry in seen if not entry.startswith("data:")] == [file.as_uri()]


def listed(page, selector=".claim"):
    ids = "claims => claims.map(claim => claim.id.replace('claim-', ''))"
    return page.locator(f"{selector}:visible").evaluate_all(ids)


def test_filters_and_links(show):
    page = show(ordinary(), "#claim-b.rate")
    assert listed(page, ".claim[open]") == ["b.broken", "b.rate"]
    page.fill("#words", "THEOREM 5")
    assert listed(page) == ["a.printed", "a.mended"]
    assert page.locator(".group:visible h3").all_inner_texts() == ["Shift"]
    page.select_option("#verdict", "refuted")
    assert listed(page) == ["a.printed"]
    assert page.inner_text("#shown") == "1 of 4"

    page.click("#errata >> text=The repaired claim")  # which the filter hides
    assert "a.mended" in listed(page, ".claim[open]")
    page.select_option("#verdict", "surprise")
    assert listed(page) == ["b.broken"]
    page.select_option("#verdict", "")
    page.click("#expand")
    assert len(listed(page, ".claim[open]")) == 4


def test_hostile_text_stays_text_and_fits_a_phone(show):
    text = HOSTILE + "W" * 60
    page = show(saying(text))
    page.click("#errata >> text=The repaired claim")
    assert f"{text}2" in listed(page, ".claim[open]")
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("[window.ran, document.scripts.length]") == [None, 1]
    assert page.locator(".planted").count() == 0
    for part in ("blockquote p", ".replay", ".group h3", ".cause"):
        assert text in page.locator(part).all_text_contents()
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
    assert page.evaluate("document.documentElement.scrollWidth") == 390
