"""HTTP calls that outlast a busy or restarting server, and whose failures are pincite's own errors."""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx
import msgspec

from pincite.backends.http import http_client
from pincite.model.errors import InputError, NotFoundError, PinciteError, SetupError, UnavailableError

T = TypeVar("T")
_PASSING_STATUSES = (429, 502, 503, 504, 507)
_PASSING_CODES = ("idempotency_in_flight",)
_ERRORS: dict[int, type[PinciteError]] = {404: NotFoundError, 501: SetupError}
_TIMEOUT = httpx.Timeout(330, connect=10)  # LibreOffice may take minutes over a long Word file
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 5.0
_FIRST_CONTACT_SECONDS = 2.0  # a wrong address should not take a minute to fail


class _Problem(msgspec.Struct):
    code: str
    detail: str
    remedy: str = ""


class Connection:
    def __init__(self, url: str, key: str | None, retry_seconds: float) -> None:
        key = (key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("unauthorized", "The API key holds characters that no key has.", "Copy it again.")
        try:
            base = httpx.URL(f"{url.rstrip('/')}/v1/")
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise InputError("bad_url", f"{url!r} is not a server's address.", "Write it as http://HOST:PORT.")
        headers = {"authorization": f"Bearer {key}"} if key else {}
        self._http = http_client(base, base_url=base, headers=headers, timeout=_TIMEOUT)
        self._address = f"{base.scheme}://{base.netloc.decode()}"
        self._retry_seconds, self._has_answered = retry_seconds, False

    def close(self) -> None:
        self._http.close()

    def read(self, kind: type[T], method: str, path: str, **options: Any) -> T:
        return self.decode(self.content(method, path, **options), kind)

    def decode(self, content: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(content, type=kind)
        except msgspec.DecodeError as error:
            message = f"The reply from {self._address} is not understood: {error}."
            raise SetupError("bad_reply", message, "Check the address, and that both versions match.") from error

    def content(self, method: str, path: str, *, params: dict[str, Any] | None = None, **options: Any) -> bytes:
        """Every try of a POST carries the same idempotency key, so a lost reply never starts a second job."""
        headers = {"idempotency-key": uuid.uuid4().hex} if method == "POST" else {}
        given = {name: value for name, value in (params or {}).items() if value is not None}
        patience = self._patience()
        while True:
            with patience.trying():
                reply = self._http.request(method, path, params=given, headers=headers, **options)
                return self._checked(reply).content

    def events(self, path: str) -> Iterator[tuple[str, bytes]]:
        """Each event once, however often the stream breaks off. The caller stops at the last."""
        seen, patience = "0", self._patience()
        while True:
            with patience.trying(), self._http.stream("GET", path, headers={"last-event-id": seen}) as reply:
                if not self._checked(reply).headers.get("content-type", "").startswith("text/event-stream"):
                    raise SetupError("bad_reply", f"{self._address} sent no events.", "Check its proxy.")
                patience.renew()
                for event in _events_of(reply):
                    patience.renew()
                    if b"data" in event:
                        seen = event[b"id"].decode()
                        yield event[b"event"].decode(), event[b"data"]
                raise httpx.ReadError("the stream of events ended early")

    def _patience(self) -> "_Patience":
        unreached = self._retry_seconds if self._has_answered else min(self._retry_seconds, _FIRST_CONTACT_SECONDS)
        return _Patience(self._address, self._retry_seconds, unreached)

    def _checked(self, reply: httpx.Response) -> httpx.Response:
        self._has_answered = True
        if reply.is_success:
            return reply
        status = reply.status_code
        try:
            problem = msgspec.json.decode(reply.read(), type=_Problem)
        except msgspec.DecodeError:
            problem = _Problem("bad_reply", f"{self._address} replied with status {status}.", "Check the address.")
        if status in _PASSING_STATUSES or problem.code in _PASSING_CODES:
            wait = reply.headers.get("retry-after", "")
            raise _PassingError(problem, int(wait) if wait.isdecimal() else 0)
        kind = _ERRORS.get(status, UnavailableError if reply.is_server_error else InputError)
        raise kind(problem.code, problem.detail, problem.remedy)


class _PassingError(Exception):
    def __init__(self, problem: _Problem, wait: float) -> None:
        self.problem, self.wait = problem, wait


class _Patience:
    """Pauses after a passing failure, for longer each time, and gives up once failures have lasted too long."""

    def __init__(self, address: str, seconds: float, unreached_seconds: float) -> None:
        self._address, self._seconds, self._unreached_seconds = address, seconds, unreached_seconds
        self.renew()

    def renew(self) -> None:
        self._failing_since: float | None = None
        self._pause = _FIRST_PAUSE

    @contextmanager
    def trying(self) -> Iterator[None]:
        try:
            yield
        except _PassingError as error:
            self._wait(error.problem, error.wait, self._seconds)
        except httpx.TransportError as error:
            message = f"The server at {self._address} cannot be reached: {str(error) or type(error).__name__}."
            problem = _Problem("server_unreachable", message, "Check the address, and that `pincite serve` runs.")
            self._wait(problem, 0, self._unreached_seconds if isinstance(error, httpx.ConnectError) else self._seconds)

    def _wait(self, problem: _Problem, asked: float, allowed: float) -> None:
        now, pause = time.monotonic(), max(asked, self._pause)
        self._failing_since = self._failing_since or now
        if now + pause - self._failing_since > allowed:
            raise UnavailableError(problem.code, problem.detail, problem.remedy) from None
        time.sleep(pause)
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)


def _events_of(reply: httpx.Response) -> Iterator[dict[bytes, bytes]]:
    """Split as bytes: httpx would also end a line at U+2028, which a quote may hold."""
    pending = b""
    for chunk in reply.iter_bytes():
        *blocks, pending = (pending + chunk).split(b"\n\n")
        for block in blocks:
            yield {name: value for name, _, value in (line.partition(b": ") for line in block.split(b"\n"))}
