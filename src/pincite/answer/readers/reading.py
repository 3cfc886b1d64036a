"""What a reader hands to the decision, and the Protocol of readers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from pincite.answer.calculation import Computed
from pincite.answer.values import Stated
from pincite.context.builder import Context
from pincite.model.answer import Usage
from pincite.model.document import Note, Span
from pincite.router.route import Evidence, Hit, Trail
from pincite.shards.document import OpenDocument

OnText = Callable[[str], None]
BY_LANGUAGE_MODEL = "language_model"  # a `function` that is not fitted: its one signal is the count of doubts


@dataclass(frozen=True)
class Replaced:
    """Words that would have answered, had an amendment not changed them."""

    document: OpenDocument
    span: Span
    value: Span | None  # where only this value was changed
    by: str  # the amendment's name
    deleted: bool = False
    earlier: bool = False  # another amendment had changed them already


@dataclass(frozen=True)
class Reading:
    """It holds no status and no confidence: those are the decision's, made from `signals`."""

    trail: Trail
    hits: list[Hit]  # the passages, in the reader's order
    function: str | None = None  # the fitted function that weighs the signals; None where a look-up settled it
    signals: Mapping[str, float] = field(default_factory=dict)
    stated: Stated | None = None
    yes: bool | None = None
    computed: Computed | None = None
    said: str = ""  # a language model's own sentence, where no value says it
    list_is_whole: bool | None = None  # None unless the evidence is a list
    elsewhere: tuple[Evidence, ...] = ()  # other values of the same item
    replaced: tuple[Replaced, ...] = ()  # the latest first
    notes: tuple[Note, ...] = ()
    usage: Usage = field(default_factory=Usage)


class Reader(Protocol):
    def room(self, question: str) -> int:
        """The tokens left for documents and dialogue."""

    def read(self, context: Context, on_text: OnText) -> Reading:
        """`on_text` gets pieces of a preview. It is also called with nothing, since raising in it cancels the job."""
