"""Runs the API on a socket until a signal stops it."""

import signal
import socket
from collections.abc import Callable

import uvicorn

from pincite.api.app import create_app
from pincite.api.service import Service
from pincite.backends.http import is_loopback
from pincite.model.errors import InputError
from pincite.model.settings import Settings

_DRAIN_SECONDS = 10


class _Server(uvicorn.Server):
    def __init__(self, service: Service, on_started: Callable[[], None]) -> None:
        config = uvicorn.Config(
            create_app(service),
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
        super().__init__(config)
        self._service, self._on_started = service, on_started

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._on_started()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.closing.set()  # long polls and event streams end now instead of holding the server up
        await super().shutdown(sockets)


def serve(settings: Settings, host: str, port: int, on_started: Callable[[str], None]) -> bool:
    """Whether the server ran. Port 0 takes any free one; `on_started` gets the address."""
    service = Service(settings)
    if not service.has_keys() and not is_loopback(host):
        message = f"Without API keys, anyone who can reach {host} could read every document."
        raise InputError("keys_needed", message, "Run `pincite keys create --tenant NAME` first, or leave out --host.")
    with _listening(host, port) as listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        server = _Server(service, lambda: on_started(address))
        for number in (signal.SIGTERM, signal.SIGINT):
            # uvicorn raises the signal again once it has shut down, which would make a clean stop look like a kill.
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))
        server.run([listener])
    return server.started


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        reason = (getattr(error, "strerror", None) or str(error)).partition(" (while")[0].rstrip(".")
        message = f"Cannot listen on {host} port {port}: {reason}."
        raise InputError("cannot_listen", message, "Choose another --host or --port.") from error
    # asyncio sets this only on sockets that it made; without it, each reply's body waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
