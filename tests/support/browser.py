"""The dashboard in headless Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from support.programs import need

PATIENCE_MS = 30_000
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # The browser's own toolbar would take nearly half of the CPU.
    "--disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "SpareRendererForSitePerProcess",
]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need("chromium"), args=QUIET)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def tab(browser, url, width=1366, height=768, **options):
    """A page open at `url`. An error in its scripts, or a request to another site, fails."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    site = "/".join(url.split("/")[:3])
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("request", lambda request: requests.append(request.url))
    try:
        page.goto(url)
        yield page
    finally:
        context.close()
        assert not errors, "\n".join(errors)
    assert [url for url in requests if not url.startswith((site, "blob:", "data:"))] == []


@contextmanager
def dashboard(url, **options):
    """One page in a browser of its own."""
    with chromium() as browser, tab(browser, url, **options) as page:
        yield page


def open_panel(page, name):
    """One of the panels beside the plots."""
    page.get_by_role("tab", name=name).click()
    panel = page.get_by_role("tabpanel", name=name)
    expect(panel).to_be_visible()
    return panel


def heap_bytes(page):
    """What the page's scripts hold, once their garbage is collected."""
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    used = tools.send("Runtime.getHeapUsage")["usedSize"]
    tools.detach()
    return used


def acknowledged(page, label):
    receipt = page.locator(".receipt").filter(has_text=label).last
    expect(receipt).to_contain_text("Acknowledged by")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def click_cell(page, row, col):
    page.mouse.click(
        *page.locator(".map > svg").evaluate(
            """(map, [x, y]) => {
                const point = new DOMPoint(x, y).matrixTransform(map.getScreenCTM());
                return [point.x, point.y];
            }""",
            [col, row],
        )
    )
