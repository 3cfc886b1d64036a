"""The main path in Debian's Firefox, which Playwright cannot drive. Marionette is Firefox's own remote control."""

import base64
import io
import json
import os
import socket

import pytest
from PIL import Image

from tests.service.processes import Process, eventually, free_port
from tests.service.samples import WARRANTY
from tests.web import made

pytestmark = pytest.mark.firefox
ENTER = "\ue007"
OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
}


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.call("NewSession", timeouts={"implicit": 60_000})

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **arguments):
        message = json.dumps([0, 0, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value") if result else None

    def find(self, selector):
        (element,) = self.call("FindElement", using="css selector", value=selector).values()
        return element

    def type(self, selector, text):
        self.call("ElementSendKeys", id=self.find(selector), text=text)

    def click(self, selector):
        self.call("ElementClick", id=self.find(selector))

    def text(self, selector):
        return self.call("GetElementText", id=self.find(selector))

    def run(self, script):
        return self.call("ExecuteScript", script=script, args=[])


@pytest.fixture
def firefox(tmp_path):
    port = free_port()
    preferences = OFFLINE | {"marionette.port": port}
    (profile := tmp_path / "profile").mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    process = Process(command, os.environ | {"HOME": str(tmp_path)})
    try:
        eventually(lambda: any(f"Listening on port {port}" in line for line in list(process.lines)), 180)
        with socket.create_connection(("127.0.0.1", port)) as connection:
            yield Firefox(connection)
    finally:
        process.kill()


def test_from_the_key_to_the_words_lit_up_on_the_page(firefox, api, tmp_path):
    (file := tmp_path / "supply.pdf").write_bytes(made.pdf())
    firefox.call("Navigate", url=str(api.base_url))
    firefox.type("dialog input", api.headers["authorization"].split()[1] + ENTER)
    firefox.type(".drop input[multiple]", str(file))
    firefox.click(".documents a")
    firefox.type(".composer textarea", WARRANTY + ENTER)
    assert made.CLAUSE in firefox.text(".quote")
    firefox.find(".page:has(.box.value) img:not([hidden])")
    firefox.run("return document.querySelector('.page img').decode()")
    view, *boxes = firefox.run(
        "return [...document.querySelectorAll('.pages, .box.active')].map((each) => {"
        "const { left, top, right, bottom } = each.getBoundingClientRect(); return [left, top, right, bottom] })"
    )
    screen = Image.open(io.BytesIO(base64.b64decode(firefox.call("TakeScreenshot", full=False))))
    screen.crop(view).save(pane := io.BytesIO(), "PNG")
    inside = [[edge - view[at % 2] for at, edge in enumerate(box)] for box in boxes]
    made.assert_on_the_red_words(pane.getvalue(), inside, slack=12)

    firefox.click("[aria-label='Find in this document']")
    firefox.type(".finder input", "singapore")
    firefox.find(".box.hit.current")
    firefox.click(".viewer .segments :last-child")
    assert firefox.text(".prose .hit") == "Singapore"
