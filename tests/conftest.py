import os

import pytest


@pytest.fixture(scope="module")
def chromium():
    import browser

    if not browser.CHROMIUM:
        pytest.skip("Install Chromium (Debian: apt install chromium), or set CHROMIUM to the path of Chrome.")
    with browser.chromium() as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With NO_SKIPS set, a skipped test fails."""
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped, with NO_SKIPS set: {report.longrepr}"
    return report
