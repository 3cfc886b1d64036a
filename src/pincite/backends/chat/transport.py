"""One request through the `openai` SDK. It runs beside its caller, who can therefore drop it at any moment."""

import json
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import httpx

from pincite.backends.http import async_http_client

_PULSE_SECONDS, _CONNECT_SECONDS = 0.1, 5
_END = object()


class FailedError(Exception):
    """`status` is None where the fault is not an HTTP status: a broken line, silence, an error inside a stream."""

    def __init__(self, cause: str, status: int | None = None, pause: float = 0.0) -> None:
        super().__init__(cause)
        self.cause, self.status, self.pause = cause, status, pause

    @property
    def may_pass(self) -> bool:
        return self.status is None or self.status in (408, 429) or self.status >= 500


class Transport:
    def __init__(self, url: str, api_key: str | None, silence: float) -> None:
        self._url, self._api_key, self._silence = url, api_key, silence

    def send(
        self, path: str, body: Mapping[str, Any] | None, on_event: Callable[[Any], None], pulse: Callable[[], None]
    ) -> None:
        """`on_event` gets the reply's JSON, or that of each event of a stream. Raising in either closes the call."""
        import openai
        from anyio.from_thread import start_blocking_portal

        arrived: SimpleQueue[Any] = SimpleQueue()
        pulse()
        with start_blocking_portal() as portal:
            call = portal.start_task_soon(self._fetch, path, body, arrived.put)
            call.add_done_callback(lambda _: arrived.put(_END))
            heard = time.monotonic()
            # A gateway's keep-alive comments are no events, and so do not count as a sign of life.
            while time.monotonic() - heard < self._silence or not arrived.empty():
                pulse()
                with suppress(Empty):
                    if (event := arrived.get(timeout=_PULSE_SECONDS)) is _END:
                        break
                    on_event(event)
                    heard = time.monotonic()
            else:
                raise FailedError(f"silent for {self._silence:g} s")
        try:
            call.result()
        except openai.APIStatusError as error:
            pause = error.response.headers.get("retry-after", "")
            raise FailedError(str(error.body), error.status_code, float(pause) if pause.isdecimal() else 0) from error
        except openai.APIConnectionError as error:
            raise FailedError(str(error.__cause__ or "") or error.message) from error
        except openai.APIError as error:
            raise FailedError(str(error.body or error.message)) from error
        except ValueError as error:
            raise FailedError("a reply that is not JSON") from error

    async def _fetch(self, path: str, body: Mapping[str, Any] | None, put: Callable[[Any], None]) -> None:
        import openai

        # What the SDK would take from the environment is meant for OpenAI, and this may be anyone's server.
        custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        omitted = dict.fromkeys([*custom, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
        authorization = f"Bearer {self._api_key}" if self._api_key else openai.omit
        options: Any = {"headers": {**omitted, "Authorization": authorization}}
        http: Any = async_http_client(self._url, timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS))
        key = self._api_key or "none"
        async with openai.AsyncOpenAI(base_url=self._url, api_key=key, http_client=http, max_retries=0) as sdk:
            if body is None:
                put(json.loads(await sdk.get(path, cast_to=bytes, options=options)))
            elif body.get("stream"):
                events = openai.AsyncStream[object]
                stream = await sdk.post(
                    path, body=body, cast_to=object, options=options, stream=True, stream_cls=events
                )
                async for event in stream:
                    put(event)
            else:
                put(json.loads(await sdk.post(path, body=body, cast_to=bytes, options=options)))
