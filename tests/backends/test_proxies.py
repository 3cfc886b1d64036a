import os

import pytest

from pincite.backends.chat.client import ChatClient
from pincite.backends.http import http_client
from pincite.model.errors import InputError
from pincite.model.settings import Settings
from tests.servers import recorded, scripted_server


@pytest.fixture
def proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with scripted_server() as server:
        yield server


@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5")])
def test_a_model_on_this_machine_is_reached_directly(proxy, monkeypatch, variable, scheme):
    monkeypatch.setenv(variable, proxy.url.replace("http", scheme))
    with scripted_server() as model:
        model.replies["/v1/models"] = [recorded("models")]
        assert ChatClient(Settings(llm_url=f"{model.url}/v1")).served_model()
    assert proxy.requests == []


def test_another_host_is_reached_through_the_proxy(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    http_client("http://model.invalid").get("http://model.invalid/v1/models")
    assert [path for path, _ in proxy.requests] == ["http://model.invalid/v1/models"]


def test_socks5_is_understood_and_an_unknown_kind_of_proxy_is_named(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks5"))
    http_client("http://model.invalid").close()
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks4"))
    with pytest.raises(InputError, match="ALL_PROXY"):
        http_client("http://model.invalid")
