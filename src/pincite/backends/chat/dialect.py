"""The fields of a request that a server takes. Servers do not announce them, so they are learnt from refusals."""

from collections.abc import Mapping
from typing import Any

_OPTIONAL = ("temperature", "top_p", "stream_options", "logprobs", "reasoning_effort", "chat_template_kwargs")


class Dialect:
    """Shared by a process's threads. It only ever gains entries, so each refusal is met about once."""

    def __init__(self) -> None:
        self._refused: set[str] = set()
        self.thinks_too_long = False

    def spoken(self, request: Mapping[str, Any], schema: Mapping[str, Any] | None, is_vllm: bool) -> dict[str, Any]:
        sent = dict(request)
        if self.thinks_too_long:
            sent |= {"chat_template_kwargs": {"enable_thinking": False}} if is_vllm else {"reasoning_effort": "none"}
        if "max_tokens" in self._refused:
            sent["max_completion_tokens"] = sent["max_tokens"]
        if schema and "json_schema" not in self._refused:
            named = {"name": "answer", "strict": True, "schema": schema}
            sent["response_format"] = {"type": "json_schema", "json_schema": named}
        elif schema and "json_object" not in self._refused:
            sent["response_format"] = {"type": "json_object"}
        return {name: value for name, value in sent.items() if name not in self._refused}

    def learn(self, sent: Mapping[str, Any], refusal: str) -> bool:
        """Does the refusal name something that was sent, and that the next request can do without?"""
        named = [name for name in _OPTIONAL if name in sent and name in refusal]
        if "max_tokens" in sent and "max_completion_tokens" in refusal:
            named.append("max_tokens")
        if "response_format" in sent and any(word in refusal for word in ("response_format", "schema", "json_object")):
            named.append(sent["response_format"]["type"])
        self._refused.update(named)
        return bool(named)
