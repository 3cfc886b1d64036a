"""ChatClient: finds the served model and its window, and streams replies, trying again where a fault may pass."""

import hashlib
import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
import msgspec

from pincite.backends.chat.dialect import Dialect
from pincite.backends.chat.replies import Reply, total
from pincite.backends.chat.transport import FailedError, Transport
from pincite.language.tokens import estimate_tokens, least_tokens
from pincite.model.answer import Usage
from pincite.model.errors import InputError, SetupError, UnavailableError
from pincite.model.settings import Settings

T = TypeVar("T")
Message = dict[str, str]
Pulse = Callable[[], None]

PROFILES: dict[str, dict[str, int | float]] = {
    "greedy": {"temperature": 0},
    "precise": {"temperature": 0.2, "top_p": 0.8},
    "balanced": {"temperature": 0.7, "top_p": 0.8},
}
ASSUMED_WINDOW = 4096  # Ollama's default
_USUAL_WINDOWS = tuple(2**power for power in range(11, 18))
_LONGEST_PAUSE, _PAUSE_STEP = 20.0, 0.1
_TOKENS_PER_MESSAGE = 24  # the chat template's own
_VERSIONED = re.compile(r"/v\d+\w*(?:/openai)?$")
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|input length|(?:prompt|input) is too long", re.IGNORECASE)


@dataclass(frozen=True)
class ServedModel:
    name: str
    window: int | None = None
    is_vllm: bool = False
    unlisted_among: tuple[str, ...] = ()  # what the server lists, if it does not list this one


class _LlamaCppMeta(msgspec.Struct):
    n_ctx: int | None = None


class _Listed(msgspec.Struct):
    id: str
    max_model_len: int | None = None
    owned_by: str | None = None
    meta: _LlamaCppMeta | None = None


class _Listing(msgspec.Struct):
    data: list[_Listed] | None = None


class PromptTooLongError(InputError):
    """The server refused the prompt as too long, or cut it."""

    kept = 0.6  # about the share of it that would fit
    usage = Usage(calls=1)


class ChatClient:
    def __init__(self, settings: Settings, sleep: Callable[[float], None] = time.sleep) -> None:
        self._settings, self._sleep = settings, sleep
        url = (settings.llm_url or "").rstrip("/")
        if not url.startswith(("http://", "https://")):
            raise InputError("bad_setting", "PINCITE_LLM_URL is not an HTTP address.", "Write http://HOST:8000/v1.")
        profiles = PROFILES | settings.llm_profiles
        if settings.llm_profile not in profiles:
            remedy = f"Choose one of: {', '.join(profiles)}."
            raise InputError("bad_setting", f"There is no sampling profile named {settings.llm_profile}.", remedy)
        self._sampling = profiles[settings.llm_profile]
        self._url = url if _VERSIONED.search(url) else f"{url}/v1"
        self._shown_url = str(httpx.URL(url).copy_with(userinfo=b""))
        self._transport, self._dialect = Transport(self._url, settings.llm_api_key, settings.llm_timeout), Dialect()
        self._model: ServedModel | None = None
        self._can_tokenize = True

    def timed(self, pulse: Pulse) -> Pulse:
        """The same pulse, which also raises once the deadline has passed. It counts from now."""
        deadline = time.monotonic() + self._settings.llm_deadline

        def within_deadline() -> None:
            pulse()
            if time.monotonic() > deadline:
                message = f"The language model at {self._shown_url} took over {self._settings.llm_deadline:g} s."
                raise UnavailableError("llm_unavailable", message, "Check the server, or raise PINCITE_LLM_DEADLINE.")

        return within_deadline

    def served_model(self, pulse: Pulse = lambda: None) -> ServedModel:
        model = self._model = self._model or self._retried(lambda: self._find_model(pulse), pulse)
        return model

    def window(self, pulse: Pulse = lambda: None) -> int:
        """The tokens of prompt and reply. Where neither the server nor the settings say, few are assumed."""
        told, stated = self._settings.context_tokens, self.served_model(pulse).window
        return min(told, stated or (ASSUMED_WINDOW if told == Settings().context_tokens else told))

    def count_tokens(self, messages: Sequence[Message], pulse: Pulse = lambda: None) -> int:
        """Exact on vLLM, and elsewhere an estimate."""
        model = self.served_model(pulse)
        if model.is_vllm and self._can_tokenize:
            request = {"model": model.name, "messages": messages}
            try:
                return int(self._fetched(f"{self._url.removesuffix('/v1')}/tokenize", request, pulse)["count"])
            except (FailedError, ValueError, KeyError, TypeError) as error:
                self._can_tokenize = isinstance(error, FailedError) and error.may_pass
        return sum(estimate_tokens(message["content"]) + _TOKENS_PER_MESSAGE for message in messages)

    def complete(
        self,
        messages: Sequence[Message],
        *,
        schema: Mapping[str, Any] | None = None,
        max_tokens: int,
        tenant: str,
        on_text: Callable[[str], None] = lambda text: None,
        pulse: Pulse = lambda: None,
    ) -> Reply:
        """Stream one reply. `on_text` gets all the text so far, which starts afresh if the request is tried again."""
        model = self.served_model(pulse)
        request: dict[str, Any] = {
            **self._sampling,
            "model": model.name,
            "messages": messages,
            "max_tokens": max_tokens,
            "stream": True,
            "stream_options": {"include_usage": True},
            **({"logprobs": True, "cache_salt": cache_salt(tenant)} if model.is_vllm else {}),
        }

        def attempt() -> Reply:
            while True:
                sent = self._dialect.spoken(request, schema, model.is_vllm)
                try:
                    return self._stream(sent, on_text, pulse)
                except FailedError as error:
                    is_misspoken = error.status in (400, 422) and not _TOO_LONG.search(error.cause)
                    if not (is_misspoken and self._dialect.learn(sent, error.cause)):
                        raise

        was_hushed, reply = self._dialect.thinks_too_long, self._retried(attempt, pulse)
        if reply.was_spent_thinking and not was_hushed:
            self._dialect.thinks_too_long = True
            spent, reply = reply.usage, self._retried(attempt, pulse)
            counted, reply.usage = reply.usage.prompt_tokens, total([spent, reply.usage])
        else:
            counted = reply.usage.prompt_tokens
        if not model.window:
            self._check_whole(messages, counted, reply.usage)
        return reply

    def _check_whole(self, messages: Sequence[Message], counted: int, usage: Usage) -> None:
        """Ollama cuts a prompt to its window in silence. Only its count of the tokens shows that."""
        text = "\n".join(message["content"] for message in messages)
        fills_window = counted in _USUAL_WINDOWS and counted < estimate_tokens(text)
        if fills_window or _USUAL_WINDOWS[0] // 2 <= counted < least_tokens(text):
            message = f"The language model at {self._shown_url} read only {counted:,} tokens of a longer prompt."
            remedy = "Raise the server's window, or lower PINCITE_CONTEXT_TOKENS to it."
            error = PromptTooLongError("llm_prompt_too_long", message, remedy)
            error.kept, error.usage = 0.7 * counted / estimate_tokens(text), usage
            raise error

    def _find_model(self, pulse: Pulse) -> ServedModel:
        wanted = self._settings.llm_model
        try:
            listed = msgspec.convert(self._fetched("/models", None, pulse), _Listing).data or []
        except FailedError as error:
            if wanted and error.status in (403, 404, 405):
                return ServedModel(wanted)
            raise
        for entry in (entry for entry in listed if wanted in (None, entry.id)):
            is_vllm = entry.max_model_len is not None and entry.owned_by in (None, "vllm")
            return ServedModel(entry.id, entry.max_model_len or (entry.meta.n_ctx if entry.meta else None), is_vllm)
        names = tuple(entry.id for entry in listed)
        # Azure lists models and is asked for a deployment; Ollama lists `qwen3:latest` and answers to `qwen3`.
        if wanted and not any(entry.max_model_len for entry in listed):
            return ServedModel(wanted, unlisted_among=names)
        raise self._not_served(names)

    def _not_served(self, names: Sequence[str]) -> SetupError:
        remedy = f"Set PINCITE_LLM_MODEL to one of: {', '.join(names[:20])}." if names else "Load one on the server."
        message = f"{self._shown_url} does not serve {self._settings.llm_model or 'a model'}."
        return SetupError("llm_model_missing", message, remedy)

    def _fetched(self, path: str, body: Mapping[str, Any] | None, pulse: Pulse) -> Any:
        replies: list[Any] = []
        self._transport.send(path, body, replies.append, pulse)
        return replies[0]

    def _stream(self, request: Mapping[str, Any], on_text: Callable[[str], None], pulse: Pulse) -> Reply:
        reply = Reply()

        def add(event: Any) -> None:
            reply.add(event)
            on_text(reply.text)

        self._transport.send("/chat/completions", request, add, pulse)
        if reply.finish_reason is None:
            raise FailedError("the reply broke off")
        return reply

    def _retried(self, attempt: Callable[[], T], pulse: Pulse) -> T:
        tries = 0
        while True:
            try:
                return attempt()
            except msgspec.ValidationError as error:
                failure = FailedError(f"a reply of another shape: {error}")
            except FailedError as error:
                failure = error
            self._give_up_if_due(failure, tries)
            for _ in range(round(min(_LONGEST_PAUSE, max(failure.pause, 0.5 * 2**tries)) / _PAUSE_STEP)):
                pulse()
                self._sleep(_PAUSE_STEP)
            tries += 1

    def _give_up_if_due(self, failure: FailedError, tries: int) -> None:
        key, status = self._settings.llm_api_key, failure.status
        cause = " ".join((failure.cause.replace(key, "…") if key else failure.cause).split())[:300]
        refusal = f"The language model at {self._shown_url} refused the request (HTTP {status or 200}): {cause}"
        if _TOO_LONG.search(failure.cause):
            raise PromptTooLongError("llm_prompt_too_long", refusal, "Lower PINCITE_CONTEXT_TOKENS.") from failure
        if not failure.may_pass:
            model, self._model = self._model, None
            if status == 404 and model and model.unlisted_among:
                raise self._not_served(model.unlisted_among) from failure
            remedy = "Check PINCITE_LLM_URL, PINCITE_LLM_MODEL and PINCITE_LLM_API_KEY."
            raise SetupError("llm_refused", refusal, remedy) from failure
        if tries >= self._settings.llm_retries:
            cause = f"HTTP {status}" if status else cause
            message = f"The language model at {self._shown_url} failed {tries + 1} time{'s' * bool(tries)} ({cause})."
            remedy = "Start it, or unset PINCITE_LLM_URL for extractive answers."
            raise UnavailableError("llm_unavailable", message, remedy) from failure


def cache_salt(tenant: str) -> str:
    """Keeps one tenant from learning, by speed or by `cached_tokens`, what another has sent."""
    return hashlib.sha256(f"pincite tenant {tenant}".encode()).hexdigest()
