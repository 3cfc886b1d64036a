"""The answerer on vLLM. The model picks sentence ids; code supplies the quotes, and checks the claims."""

import hashlib
import re
from dataclasses import replace

from pincite.answer.composing import quoted_span
from pincite.answer.draft import Draft
from pincite.answer.readers import claims, prompt
from pincite.answer.readers.reading import OnText
from pincite.answer.wording import note, say
from pincite.backends.vllm import PromptTooLongError, Reply, VllmClient
from pincite.context.builder import MOST_TOKENS, Context
from pincite.language.tokens import most_tokens
from pincite.model.errors import InputError
from pincite.model.settings import Settings

_MOST_FITTINGS = 6
_OWN_MARK = re.compile(r"\s*\[S?\d+\]")


class VllmAnswerer:
    def __init__(self, settings: Settings, client: VllmClient | None = None) -> None:
        self._settings, self.client = settings, client or VllmClient(settings)

    def room(self, question: str) -> int:
        return self._prompt_limit() - most_tokens(prompt.INSTRUCTIONS + question)

    def answer(self, context: Context, computed: Draft, on_text: OnText) -> Draft:
        route, chinese = context.route, context.route.query.chinese
        if not route.hits:
            return computed
        compares = route.query.constraints.intent == "compare"
        if compares:
            on_text(computed.text)
            context = replace(context, route=replace(route, hits=computed.leading(route.query, route.hits)))
        context, reply = self._reply(context, _OWN_MARK.sub("", computed.text) if compares else None, on_text)
        said = claims.read_claims(reply)
        draft = computed if compares or said is None else Draft()
        draft.usage = reply.usage
        if context.selection.cut:
            draft.notes.append(note("context_cut", chinese))
        if said is None:
            draft.notes.append(note("cut_off", chinese))
            draft.status = draft.status if compares else "needs_review"
        elif compares and said.verdict != (computed.verdict or "unsure"):
            draft.notes.append(note("model_overruled", chinese))
        elif said.claims:
            self._add_claims(draft, said, claims.mean_logprobs(reply), context)
        elif not compares:
            draft.status, draft.text = "not_found", say("absent", chinese)
        return draft

    def _add_claims(self, draft: Draft, said: claims.Claims, logprobs: list[float], context: Context) -> None:
        chinese, texts, doubts = context.route.query.chinese, [], []
        for claim, logprob in zip(said.claims, [*logprobs, *[0.0] * len(said.claims)], strict=False):
            text = _OWN_MARK.sub("", claim.text).strip()
            cited = [context.sentences[name] for name in dict.fromkeys(claim.ids) if name in context.sentences]
            if not cited or not text or any(name not in context.sentences for name in claim.ids):
                doubts.append(note("uncited_claim", chinese, claim=text))
            doubts += [note("unsupported_number", chinese, value=v) for v in claims.unsupported_numbers(text, cited)]
            if logprob < self._settings.llm_min_logprob:
                doubts.append(note("low_confidence", chinese, claim=text))
            texts.append(" ".join([text, *(draft.cite(found.document, quoted_span(found)) for found in cited)]))
        draft.text = " ".join([draft.text, *texts]).strip()
        draft.notes += doubts
        draft.status = "needs_review" if doubts else draft.status

    def _reply(self, context: Context, computed: str | None, on_text: OnText) -> tuple[Context, Reply]:
        shown = ""

        def preview(partial: str) -> None:
            nonlocal shown
            text = "" if computed else claims.text_so_far(partial)
            # Called even with nothing new, since raising in it is how a job is cancelled.
            on_text(text[len(shown) :] if text.startswith(shown) else "")
            shown = text if text.startswith(shown) else shown

        for _ in range(_MOST_FITTINGS):
            if not context.sentences:
                break
            messages = prompt.messages(context, computed)
            if (tokens := self.client.count_tokens(messages)) > self._prompt_limit():
                context = context.shrunk(0.85 * self._prompt_limit() / tokens)
                continue
            try:
                return context, self.client.complete(
                    messages,
                    schema=prompt.schema(list(context.sentences), computed is not None),
                    max_tokens=self._reply_tokens(),
                    cache_salt=cache_salt(context.route.query.documents[0].ref.tenant),
                    on_text=preview,
                )
            except PromptTooLongError:
                context = context.shrunk(0.6)
        remedy = "Shorten the question, or raise PINCITE_CONTEXT_TOKENS or the server's --max-model-len."
        raise InputError("llm_prompt_too_long", "The model's window has no room for any passage.", remedy)

    def _window(self) -> int:
        return min(self._settings.context_tokens, MOST_TOKENS, self.client.served_model().window or MOST_TOKENS)

    def _reply_tokens(self) -> int:
        return min(self._settings.llm_reply_tokens, self._window() // 4)

    def _prompt_limit(self) -> int:
        return self._window() - self._reply_tokens()


def cache_salt(tenant: str) -> str:
    """Keeps one tenant from learning, by speed or by `cached_tokens`, what another has sent."""
    return hashlib.sha256(f"pincite tenant {tenant}".encode()).hexdigest()
