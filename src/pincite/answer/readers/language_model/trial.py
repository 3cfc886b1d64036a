"""One question with a known answer, for `pincite doctor`."""

from pincite.answer.readers.language_model import prompts, replies
from pincite.backends.chat.client import ASSUMED_WINDOW, ChatClient
from pincite.language.tokens import estimate_tokens
from pincite.model.document import DEFAULT_TENANT
from pincite.model.settings import Settings

_SENTENCES = "[S1] Invoices are due within 30 days.\n[S2] The warranty lasts 24 months.\n"
_FILLER = "[S3] The parties shall meet and confer in good faith as and when the need arises.\n"
_MOST_FILLED = 3 * ASSUMED_WINDOW


def tried(settings: Settings) -> tuple[bool, str]:
    """Whether the model works, and what to tell the user. A fault of the server is raised."""
    client = ChatClient(settings)
    model, window = client.served_model(), client.window()
    reply_tokens = min(settings.llm_reply_tokens, window // 4)
    # A window that only the settings state is put to the test, as far as to show that it is no default.
    doubted = not model.window and window > ASSUMED_WINDOW
    room = min(window - reply_tokens, _MOST_FILLED) - estimate_tokens(prompts.ANSWERING + _SENTENCES) - 100
    text = _SENTENCES + _FILLER * (doubted * room // estimate_tokens(_FILLER))
    messages = [
        {"role": "system", "content": prompts.ANSWERING},
        {"role": "user", "content": f"{text}\nQuestion: How long is the warranty?"},
    ]
    schema, pulse = replies.schema(replies.Answered, False), client.timed(lambda: None)
    reply = client.complete(messages, schema=schema, max_tokens=reply_tokens, tenant=DEFAULT_TENANT, pulse=pulse)
    if reply.was_spent_thinking:
        remedy = "Turn its thinking off, or raise PINCITE_LLM_REPLY_TOKENS."
        return False, f"{model.name} spent all {reply_tokens:,} tokens of its reply on thinking. {remedy}"
    if reply.finish_reason == "length":
        return False, f"{model.name} ran on for all {reply_tokens:,} tokens of its reply. Use a larger instruct model."
    if (said := replies.decoded(reply, replies.Answered)) is None:
        return False, f"{model.name} did not reply with the JSON that was asked for. Use a larger instruct model."
    if {*said.ids} != {"S2"}:  # a very small model cites every id that the schema allows
        return False, f"{model.name} answered an easy question wrongly. Use a larger instruct model."
    assumed = " The server states none: set PINCITE_CONTEXT_TOKENS to use more." * (not model.window and not doubted)
    return True, f"{model.name} answered a test question, with a window of {window:,} tokens.{assumed}"
