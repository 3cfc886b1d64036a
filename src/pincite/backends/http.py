"""HTTP clients that use the environment's proxy only where it can be meant."""

import ipaddress
from collections.abc import Callable
from typing import Any, TypeVar

import httpx

from pincite.model.errors import InputError

Client = TypeVar("Client")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def http_client(url: str | httpx.URL, **options: Any) -> httpx.Client:
    return _client(httpx.Client, httpx.HTTPTransport, url, options)


def async_http_client(url: str | httpx.URL, **options: Any) -> httpx.AsyncClient:
    return _client(httpx.AsyncClient, httpx.AsyncHTTPTransport, url, options)


def _client(
    kind: Callable[..., Client], transport: Callable[[], object], url: str | httpx.URL, options: dict[str, Any]
) -> Client:
    """A proxy cannot reach this machine's own servers, and should not see the documents that are sent to them."""
    if is_loopback(httpx.URL(url).host):
        return kind(transport=transport(), **options)  # with a transport, no proxy is looked for
    try:
        return kind(**options)
    except (ValueError, httpx.InvalidURL) as error:  # its message may hold the proxy's password
        message = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY holds an address that cannot be used."
        raise InputError("bad_setting", message, "Write a proxy as http://HOST:PORT or socks5://HOST:PORT.") from error
