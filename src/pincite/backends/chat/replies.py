"""A reply, gathered from the events of its stream. What the model thinks aloud is no part of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from pincite.model.answer import Usage

_OPENS_THOUGHT, _CLOSES_THOUGHT = "<think>", "</think>"


class _Token(msgspec.Struct):
    logprob: float | None = None


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Delta(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    delta: _Delta | None = None
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None


class _PromptDetails(msgspec.Struct):
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: _PromptDetails | None = None


class _Event(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


def total(usages: Sequence[Usage]) -> Usage:
    prompt, cached = sum(own.prompt_tokens for own in usages), sum(own.cached_tokens for own in usages)
    return Usage(
        prompt_tokens=prompt,
        completion_tokens=sum(own.completion_tokens for own in usages),
        cached_tokens=cached,
        cached_share=round(cached / max(1, prompt), 3),
        calls=sum(own.calls for own in usages),
    )


@dataclass
class Reply:
    written: str = ""
    finish_reason: str | None = None
    logprobs: list[tuple[int, float]] = field(default_factory=list)  # where each token's chunk starts in `text`
    usage: Usage = field(default_factory=lambda: Usage(calls=1))

    @property
    def text(self) -> str:
        return "" if self.written.lstrip().startswith(_OPENS_THOUGHT) else self.written

    @property
    def was_spent_thinking(self) -> bool:
        return self.finish_reason == "length" and not self.text.strip()

    def add(self, raw: Any) -> None:
        event = msgspec.convert(raw, _Event)
        if usage := event.usage:
            prompt = usage.prompt_tokens or 0
            cached = (usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0
            self.usage = Usage(
                prompt_tokens=prompt,
                completion_tokens=usage.completion_tokens or 0,
                cached_tokens=cached,
                cached_share=round(cached / prompt, 3) if prompt else 0.0,
                calls=1,
            )
        for choice in event.choices or ():
            tokens = (choice.logprobs or _Logprobs()).content or ()
            self.logprobs += [(len(self.written), token.logprob) for token in tokens if token.logprob is not None]
            self.written += (choice.delta or _Delta()).content or ""
            self.finish_reason = choice.finish_reason or self.finish_reason
            if _CLOSES_THOUGHT in self.written:  # some templates open the thought in the prompt
                self.written, self.logprobs = self.written.rpartition(_CLOSES_THOUGHT)[2], []
