import shutil
from collections.abc import Iterator

import pytest

from tests.service.cluster import Api, Cluster, running

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-smooth-scrolling",  # on a busy machine, the animation of a key's scroll may never start
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    for cluster in running(Cluster(tmp_path_factory.mktemp("web"), max_upload_mb=2)):
        yield cluster.start()


@pytest.fixture
def api(server: Cluster) -> Api:
    return server.tenant()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield (chromium := playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE))
        chromium.close()


@pytest.fixture
def stranger(browser, api):
    """A browser tab with no key. A script error, a policy violation or a call to another host fails the test."""
    home = str(api.base_url).rstrip("/")
    context = browser.new_context(base_url=home, viewport={"width": 1400, "height": 850}, locale="en-GB")
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and "Failed to load" not in line.text and faults.append(line))
    page.on("request", lambda call: call.url.removeprefix("blob:").startswith(f"{home}/") or faults.append(call.url))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def page(stranger, api):
    key = api.headers["authorization"].split()[1]
    stranger.add_init_script(f"sessionStorage.setItem('pincite.key', '{key}')")
    return stranger
