"""A question about stored documents, alone or as a turn of a conversation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from pincite.model.answer import Answer, Turn
from pincite.model.document import DocumentRef, Note
from pincite.model.progress import OnProgress, ignore_progress
from pincite.pipeline.core import Pipeline
from pincite.pipeline.question_text import checked_question
from pincite.store.rows import conversations, documents


@dataclass(frozen=True, slots=True)
class Conversation:
    """Read before a question and added to after it, each in a transaction of the caller: a job has its own."""

    tenant: str
    name: str
    turns: Sequence[Turn]

    @classmethod
    def read(cls, connection: Connection, tenant: str, name: str) -> "Conversation":
        return cls(tenant, name, conversations.recent(connection, tenant, name))

    def add(self, connection: Connection, answer: Answer, refs: Sequence[DocumentRef]) -> None:
        ids = tuple(ref.document_id for ref in refs)
        documents.get_all(connection, self.tenant, ids)  # never keep a quote of what was deleted meanwhile
        conversations.add(connection, self.tenant, self.name, Turn.of(answer, ids), self.turns)


def ask(
    pipeline: Pipeline,
    question: str,
    refs: Sequence[DocumentRef],
    conversation: Conversation | None = None,
    *,
    notes: tuple[Note, ...] = (),
    put_as: str | None = None,
    on_text: Callable[[str], None] | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Answer:
    """`notes` are those about the files that were named and left out. `put_as` is the wording that is answered."""
    from pincite.answer.matching.conditions import filter_of

    history = conversation.turns if conversation else ()
    question = checked_question(question)
    if refs and (wanted := filter_of(question, len(refs), history)):
        from pincite.pipeline.operations.matches import which

        answer = which(pipeline.questions, wanted, refs, on_progress)
        if on_text:
            on_text(answer.answer)
    else:
        answer = pipeline.questions.ask(put_as or question, refs, history, on_text=on_text, on_progress=on_progress)
    return replace(answer, question=question, notes=answer.notes + notes)
