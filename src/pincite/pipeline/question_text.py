"""What a question must be before any work is done for it."""

from contextlib import suppress

from pincite.model.errors import InputError
from pincite.store.values import storable

MAX_QUESTION_CHARACTERS = 8000


def checked_question(question: str) -> str:
    if not question.strip():
        raise InputError("empty_question", "The question is empty.", "Write what you want to know.")
    if len(question) > MAX_QUESTION_CHARACTERS:
        message = f"The question has {len(question):,} characters; the limit is {MAX_QUESTION_CHARACTERS:,}."
        raise InputError("question_too_long", message, "Add long text as a document instead.")
    with suppress(UnicodeError):  # under a C locale, a command's arguments arrive as undecoded bytes
        question = question.encode(errors="surrogateescape").decode()
    return storable(question)
