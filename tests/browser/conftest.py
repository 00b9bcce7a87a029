import os

import pytest
from playwright.sync_api import expect

from scripts.browser import CHROMIUM, Visitor, running_browser, running_server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no Chromium on the PATH")
    with running_browser() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with running_server() as url:
        yield url


@pytest.fixture(scope="session")
def person(browser, server):
    return Visitor(browser, server)


@pytest.fixture
def visitor(person):
    """A new session. Whatever it does, it must meet no traceback and reach for no other host."""
    person.start_afresh()
    yield person
    tracebacks = person.page.get_by_test_id("stException").all_inner_texts()
    person.page.evaluate("try { localStorage.clear() } catch {}")
    assert (tracebacks, person.outside_requests) == ([], [])
