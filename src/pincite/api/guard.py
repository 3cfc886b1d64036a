"""What every request passes before its body is read: origin, key, rate and size. It also writes the request log."""

import logging
import math
import time
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pincite.api.problems import problem_for
from pincite.api.service import Service
from pincite.backends.http import is_loopback
from pincite.model.document import DEFAULT_TENANT
from pincite.model.errors import InputError, UnavailableError
from pincite.store.rows import keys
from pincite.store.rows.keys import Caller
from pincite.workers.logs import log, log_failure

_MAX_OTHER_BODY_MB = 4
_PROBES = ("/healthz", "/readyz", "/metrics")


class RateLimitedError(UnavailableError):
    retry_after = 1


class Guard:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service
        self._buckets: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.monotonic(), 0
        path = scope["path"].removeprefix(scope.get("root_path", ""))

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                headers.setdefault("x-content-type-options", "nosniff")
                headers.setdefault("cache-control", "no-store")
            await send(message)

        try:
            await self._app(scope, await self._admit(scope, path, receive), send_marked)
        except ClientDisconnect:
            pass
        except Exception as error:
            if status:
                log_failure("reply_broken_off", error)
            else:
                await problem_for(error)(scope, receive, send_marked)
        caller = scope.get("state", {}).get("caller")
        log(
            "request",
            logging.DEBUG if path in _PROBES else logging.INFO,
            method=scope["method"],
            path=path[:200],
            status=status,
            seconds=round(time.monotonic() - started, 3),
            tenant=caller and caller.tenant,
            actor=caller and caller.actor,
        )
        return None

    async def _admit(self, scope: Scope, path: str, receive: Receive) -> Receive:
        headers, is_api = Headers(scope=scope), path.startswith("/v1/") or path == "/mcp"
        if _is_foreign(headers, is_api) and not await run_in_threadpool(self._service.has_keys):
            message = "Without API keys, this server answers only its own page and programs on this machine."
            raise InputError("foreign_origin", message, "Run `pincite keys create --tenant NAME` and send the key.")
        if is_api:
            caller = await run_in_threadpool(self._identify, headers.get("authorization"))
            scope.setdefault("state", {})["caller"] = caller
            if caller.actor != "local":
                self._spend(caller.actor)
        megabytes = self._service.settings.max_upload_mb if path == "/v1/documents" else _MAX_OTHER_BODY_MB
        return _limited(receive, headers, megabytes)

    def _identify(self, authorization: str | None) -> Caller:
        if authorization is None and not self._service.has_keys():
            return Caller(DEFAULT_TENANT, "local")
        scheme, _, key = (authorization or "").partition(" ")
        if scheme.lower() == "bearer":
            with self._service.database.read() as connection:
                if caller := keys.caller(connection, key.strip()):
                    return caller
        message = "The API key is unknown or revoked." if authorization else "This server needs an API key."
        raise InputError("unauthorized", message, "Send one as `Authorization: Bearer KEY`.")

    def _spend(self, key_id: str) -> None:
        """A bucket that holds a minute's allowance and refills evenly."""
        limit, now = self._service.settings.requests_per_minute, time.monotonic()
        left, then = self._buckets.get(key_id, (limit, now))
        left = min(limit, left + (now - then) * limit / 60)
        if left < 1:
            error = RateLimitedError("rate_limited", f"A key may make {limit:,} requests a minute.", "Slow down.")
            error.retry_after = math.ceil((1 - left) * 60 / limit)
            raise error
        self._buckets[key_id] = (left - 1, now)


def _is_foreign(headers: Headers, is_api: bool) -> bool:
    """Whether a web page from elsewhere may be behind the request, directly or by DNS rebinding."""
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        if not is_loopback(urlsplit(f"//{host}").hostname or ""):
            return True
        if origin is not None and urlsplit(origin).netloc.lower() != host.lower():
            return True
    except ValueError:
        return True
    return is_api and headers.get("sec-fetch-site") in ("cross-site", "same-site")


def _limited(receive: Receive, headers: Headers, megabytes: int) -> Receive:
    received = 0

    def check(size: int) -> None:
        if size > megabytes << 20:
            remedy = "Send less at once. For uploads, the limit is PINCITE_MAX_UPLOAD_MB."
            raise InputError("request_too_large", f"The request is larger than {megabytes:,} MB.", remedy)

    async def receive_counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    check(int(headers.get("content-length", 0)))
    return receive_counted
