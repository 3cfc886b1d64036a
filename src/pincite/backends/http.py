"""HTTP clients that use the environment's proxy only where it can be meant."""

import ipaddress
from typing import Any

import httpx

from pincite.model.errors import InputError


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def http_client(url: str | httpx.URL, **options: Any) -> httpx.Client:
    """A proxy cannot reach this machine's own servers, and should not see the documents that are sent to them."""
    if is_loopback(httpx.URL(url).host):
        return httpx.Client(transport=httpx.HTTPTransport(), **options)  # with a transport, no proxy is looked for
    try:
        return httpx.Client(**options)
    except (ValueError, httpx.InvalidURL) as error:  # its message may hold the proxy's password
        message = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY holds an address that cannot be used."
        raise InputError("bad_setting", message, "Write a proxy as http://HOST:PORT or socks5://HOST:PORT.") from error
