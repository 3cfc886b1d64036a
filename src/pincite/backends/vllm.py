"""A client for vLLM's OpenAI-compatible API."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx

from pincite.backends.http import http_client
from pincite.language.tokens import most_tokens
from pincite.model.answer import Usage
from pincite.model.errors import InputError, SetupError, UnavailableError
from pincite.model.settings import Settings

T = TypeVar("T")
Message = dict[str, str]

PROFILES: dict[str, dict[str, int | float]] = {
    "greedy": {"temperature": 0},
    "precise": {"temperature": 0.2, "top_p": 0.8},
    "balanced": {"temperature": 0.7, "top_p": 0.8},
}
_LONGEST_PAUSE = 20.0
_TOKENS_PER_MESSAGE = 24  # the chat template's own


@dataclass(frozen=True)
class ServedModel:
    name: str
    window: int | None


@dataclass
class Reply:
    text: str = ""
    finish_reason: str | None = None
    logprobs: list[tuple[int, float]] = field(default_factory=list)  # where each token's chunk starts in `text`
    usage: Usage = field(default_factory=Usage)


class PromptTooLongError(InputError):
    """The server counted more tokens than its window holds."""


class _PassingError(Exception):
    def __init__(self, cause: str, pause: float = 0.0) -> None:
        super().__init__(cause)
        self.pause = pause


class VllmClient:
    def __init__(self, settings: Settings, sleep: Callable[[float], None] = time.sleep) -> None:
        self._settings, self._sleep = settings, sleep
        self._url = (settings.llm_url or "").rstrip("/").removesuffix("/v1")
        if not self._url.startswith(("http://", "https://")):
            raise InputError("bad_setting", "PINCITE_LLM_URL is not an HTTP address.", "Write http://HOST:8000/v1.")
        profiles = PROFILES | settings.llm_profiles
        if settings.llm_profile not in profiles:
            remedy = f"Choose one of: {', '.join(profiles)}."
            raise InputError("bad_setting", f"There is no sampling profile named {settings.llm_profile}.", remedy)
        self._sampling = profiles[settings.llm_profile]
        headers = {"Authorization": f"Bearer {settings.llm_api_key}"} if settings.llm_api_key else {}
        self._http = http_client(self._url, headers=headers, timeout=httpx.Timeout(settings.llm_timeout, connect=5))
        self._shown_url = str(httpx.URL(self._url).copy_with(userinfo=b""))
        self._model: ServedModel | None = None
        self._can_tokenize = True

    def served_model(self) -> ServedModel:
        if self._model is None:
            served = self._retried(lambda: self._checked(self._http.get(f"{self._url}/v1/models")).json()["data"])
            wanted = self._settings.llm_model
            entry = next((entry for entry in served if wanted in (None, entry["id"])), None)
            if entry is None:
                remedy = f"Set PINCITE_LLM_MODEL to one of: {', '.join(entry['id'] for entry in served)}."
                raise SetupError(
                    "llm_model_missing", f"{self._shown_url} does not serve {wanted or 'a model'}.", remedy
                )
            self._model = ServedModel(entry["id"], entry.get("max_model_len"))
        return self._model

    def count_tokens(self, messages: Sequence[Message]) -> int:
        """Exact where the server has /tokenize, and an upper estimate where it has not."""
        if self._can_tokenize:
            request = {"model": self.served_model().name, "messages": messages}
            try:
                reply = self._http.post(f"{self._url}/tokenize", json=request)
                self._can_tokenize = not reply.is_client_error or reply.status_code == 429
                return int(reply.json()["count"])
            except (httpx.HTTPError, ValueError, KeyError, TypeError):
                pass
        return sum(most_tokens(message["content"]) + _TOKENS_PER_MESSAGE for message in messages)

    def complete(
        self,
        messages: Sequence[Message],
        *,
        schema: Mapping[str, Any] | None = None,
        max_tokens: int,
        cache_salt: str,
        on_text: Callable[[str], None] = lambda text: None,
    ) -> Reply:
        """Stream one reply. `on_text` gets all the text so far, which starts afresh if the request is tried again."""
        request: dict[str, Any] = {
            **self._sampling,
            "model": self.served_model().name,
            "messages": messages,
            "max_tokens": max_tokens,
            "stream": True,
            "stream_options": {"include_usage": True},
            "logprobs": True,
            "cache_salt": cache_salt,
        }
        if schema:
            named = {"name": "answer", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": named}
        return self._retried(lambda: self._stream(request, on_text))

    def _stream(self, request: Mapping[str, Any], on_text: Callable[[str], None]) -> Reply:
        reply = Reply()
        with self._http.stream("POST", f"{self._url}/v1/chat/completions", json=request) as response:
            for chunk in _chunks(self._checked(response)):
                if usage := chunk.get("usage"):
                    reply.usage = _usage(usage)
                for choice in chunk.get("choices") or ():
                    tokens = (choice.get("logprobs") or {}).get("content") or ()
                    reply.logprobs += [(len(reply.text), token["logprob"]) for token in tokens]
                    reply.text += choice["delta"].get("content") or ""
                    reply.finish_reason = choice.get("finish_reason") or reply.finish_reason
                    on_text(reply.text)
        if reply.finish_reason is None:
            raise _PassingError("the reply broke off")
        return reply

    def _checked(self, response: httpx.Response) -> httpx.Response:
        status = response.status_code
        if status in (408, 429) or status >= 500:
            pause = response.headers.get("retry-after", "")
            raise _PassingError(f"HTTP {status}", float(pause) if pause.isdecimal() else 0.0)
        if status >= 300:
            cause = " ".join(response.read().decode(errors="replace").split())[:300]
            message = f"The language model at {self._shown_url} refused the request (HTTP {status}): {cause}"
            if "context length" in cause:
                raise PromptTooLongError("llm_prompt_too_long", message, "Lower PINCITE_CONTEXT_TOKENS.")
            self._model = None
            raise SetupError(
                "llm_refused", message, "Check PINCITE_LLM_URL, PINCITE_LLM_MODEL and PINCITE_LLM_API_KEY."
            )
        return response

    def _retried(self, attempt: Callable[[], T]) -> T:
        tries = 0
        while True:
            try:
                return attempt()
            except (_PassingError, httpx.HTTPError, json.JSONDecodeError, KeyError) as error:
                if tries >= self._settings.llm_retries:
                    cause = str(error) or type(error).__name__
                    message = f"The language model at {self._shown_url} failed {tries + 1} times ({cause})."
                    remedy = "Start it, or unset PINCITE_LLM_URL for extractive answers."
                    raise UnavailableError("llm_unavailable", message, remedy) from error
                self._sleep(min(_LONGEST_PAUSE, max(getattr(error, "pause", 0.0), 0.5 * 2**tries)))
                tries += 1


def _chunks(response: httpx.Response) -> Iterator[dict[str, Any]]:
    pending = b""
    # Not iter_lines(): it also breaks at U+2028, which a contract's text may hold.
    for data in response.iter_bytes():
        *lines, pending = (pending + data).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and (payload := line[5:].strip()) != b"[DONE]":
                chunk = json.loads(payload)
                if "error" in chunk:
                    raise _PassingError("an error in the stream")
                yield chunk


def _usage(usage: Mapping[str, Any]) -> Usage:
    prompt = usage.get("prompt_tokens") or 0
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    return Usage(
        prompt_tokens=prompt,
        completion_tokens=usage.get("completion_tokens") or 0,
        cached_tokens=cached,
        cached_share=round(cached / prompt, 3) if prompt else 0.0,
    )
