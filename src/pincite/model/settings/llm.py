"""Settings of the language model."""

from dataclasses import field

from pincite.model.settings.base import group, setting


@group
class LlmSettings:
    llm_url: str | None = setting(None, "An OpenAI-compatible server, as `http://host:8000/v1`. Default: none.")
    llm_model: str | None = setting(None, "The model to ask for. Default: the first one served.")
    llm_api_key: str | None = field(default=None, repr=False, metadata={"meaning": "The server's key, if it has one."})
    llm_profile: str = setting("greedy", "Sampling: `greedy`, `precise`, `balanced`, or a name from `llm_profiles`.")
    llm_profiles: dict[str, dict[str, int | float]] = setting({}, "Your own sampling profiles, by name.")
    llm_timeout: float = setting(120.0, "Seconds of silence from the server before a try is given up.")
    llm_deadline: float = setting(600.0, "Seconds that one question may spend on the model, with all its tries.")
    llm_parallel: int = setting(4, "Questions of one grid row that the model is asked at once.")
    llm_retries: int = setting(3, "Further tries after a timeout, a 429 or a 5xx.")
    llm_reply_tokens: int = setting(1024, "Room kept for the reply.")
    llm_min_logprob: float = setting(-1.0, "A reply whose mean token logprob is lower needs review.")
    context_tokens: int = setting(
        131_072, "Most tokens of prompt and reply. Left as it is, 4,096 for a server that does not state its window."
    )
