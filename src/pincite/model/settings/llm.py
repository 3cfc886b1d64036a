"""Settings of the language model."""

from dataclasses import dataclass

from pincite.model.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class LlmSettings:
    llm_url: str | None = setting(None, "A vLLM server, as `http://host:8000/v1`. Default: extractive answers.")
    llm_model: str | None = setting(None, "The model to ask for. Default: the first one served.")
