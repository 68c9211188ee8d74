"""Rules for the whole suite."""
import os

import pytest

pytest.register_assert_rewrite("support")
pytest_plugins = ["support.shipping", "support.tangle"]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """CI has every tool, so there a skipped test is a failure."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"skipped under CI=true: {report.longrepr[-1]}"
