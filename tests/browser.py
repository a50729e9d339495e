"""Opens a report in headless Chromium and checks what every report promises."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>{{ 7*7 }}"


@contextmanager
def opened(report):
    executable = shutil.which("chromium") or shutil.which("google-chrome")
    if not executable:
        pytest.skip("Chromium is not installed (on Debian: apt-get install chromium)")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        page = browser.new_page(offline=True, viewport={"width": 360, "height": 740})
        page.set_default_timeout(120_000)  # a busy machine is no failure
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(report.as_uri())
        assert requests == [report.as_uri()]
        assert complaints == []  # a malformed SVG path or a breach of the policy is logged
        assert page.locator("script, img, link, iframe").count() == 0
        assert "default-src 'none'" in page.locator("meta[http-equiv]").get_attribute("content")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        yield page
        browser.close()
