"""The calls that one reading costs: each fitted to the window, with at most three looks between them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, get_args

from pincite.answer.readers.language_model import amended, prompts, replies
from pincite.answer.readers.language_model.looking import looked
from pincite.answer.readers.language_model.replies import Answered, Judged, Look, Said, Weighed
from pincite.answer.readers.reading import OnText
from pincite.backends.chat.client import ChatClient, PromptTooLongError
from pincite.backends.chat.replies import Reply, total
from pincite.context.builder import MOST_TOKENS, Context
from pincite.facts.amendments.current import Amendments
from pincite.language.tokens import estimate_tokens
from pincite.model.answer import Usage
from pincite.model.errors import InputError

MOST_LOOKS = 3
_MOST_FITTINGS = 6
_REMARKS_TOKENS = 200
_INSTRUCTIONS = {Answered: prompts.ANSWERING, Judged: prompts.JUDGING, Weighed: prompts.WEIGHING}


@dataclass(frozen=True)
class Heard(Generic[Said]):
    said: Said | None  # None where the reply was cut off, or is not what was asked for
    context: Context  # the one that its ids refer to
    logprob: float
    usage: Usage


class Dialogue(Generic[Said]):
    """For one reading, which it gives one deadline."""

    def __init__(self, client: ChatClient, shape: type[Said], reply_tokens: int, on_text: OnText) -> None:
        self._client, self._on_text = client, on_text
        self._shape: type[Said] = shape
        self._instructions = _INSTRUCTIONS[shape]
        self._pulse = client.timed(lambda: on_text(""))
        window = min(client.window(self._pulse), MOST_TOKENS)
        self._reply_tokens = min(reply_tokens, window // 4)
        self._limit = window - self._reply_tokens
        self._spent: list[Usage] = []
        self._shown = ""

    def hold(self, context: Context, hint: Callable[[Context], str] = lambda _: "") -> Heard[Said]:
        remarks: list[str] = []
        while True:
            context, reply = self._reply(context, remarks, hint)
            said = replies.decoded(reply, self._shape)
            looks = said is not None and said.kind in get_args(Look)
            if not (said and looks and _looks_left(context, remarks)):
                return Heard(None if looks else said, context, replies.least_logprob(reply), total(self._spent))
            context, remark = looked(context, said)
            remarks = [*(own.partition(":\n")[0] + " was read." if "\n" in own else own for own in remarks), remark]

    def _reply(self, whole: Context, remarks: list[str], hint: Callable[[Context], str]) -> tuple[Context, Reply]:
        query = whole.route.query
        amendments = Amendments(query.documents)
        beside = estimate_tokens("".join([self._instructions, *remarks, query.question])) + _REMARKS_TOKENS
        # Rounded, so that questions of different lengths choose the same text and share the server's cache.
        budget = (self._limit - beside) // 64 * 64
        for _ in range(_MOST_FITTINGS):
            context = amended.with_changes(replace(whole, budget=budget), amendments)
            if not context.sentences:
                break
            left = _looks_left(context, remarks)
            told = [*remarks, amended.remark(context, amendments), hint(context)]
            messages = prompts.messages(self._instructions, context, told, left)
            used = estimate_tokens(context.text)
            if (tokens := self._client.count_tokens(messages, self._pulse)) > self._limit:
                budget = int(0.9 * min(budget, used) * self._limit / tokens)
                continue
            try:
                reply = self._client.complete(
                    messages,
                    schema=replies.schema(self._shape, left > 0),
                    max_tokens=self._reply_tokens,
                    tenant=query.documents[0].ref.tenant,
                    on_text=self._preview,
                    pulse=self._pulse,
                )
            except PromptTooLongError as error:
                self._spent.append(error.usage)
                self._limit = min(self._limit, int(error.kept * tokens) + beside)
                budget = int(error.kept * min(budget, used))
                continue
            self._spent.append(reply.usage)
            return context, reply
        remedy = "Shorten the question, or raise PINCITE_CONTEXT_TOKENS or the server's window."
        raise InputError("llm_prompt_too_long", "The model's window has no room for any passage.", remedy)

    def _preview(self, partial: str) -> None:
        if (text := replies.preview(partial)).startswith(self._shown):
            self._on_text(text[len(self._shown) :])
            self._shown = text


def _looks_left(context: Context, remarks: list[str]) -> int:
    return 0 if context.selection.whole else MOST_LOOKS - len(remarks)
