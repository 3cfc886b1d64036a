"""What a tender or a contract asks for, item by item."""

from dataclasses import dataclass
from typing import Literal, get_args

from pincite.model.answer import Calculation, Citation, SignOff, Status, Value
from pincite.model.document import Note

ItemKind = Literal["term", "date", "mandatory", "rejection", "qualification", "document", "scoring", "obligation"]
ITEM_KINDS: tuple[ItemKind, ...] = get_args(ItemKind)


@dataclass(frozen=True, slots=True, kw_only=True)
class BriefItem:
    """A key term that the documents do not state has the status `not_found`, and no citation."""

    kind: ItemKind
    label: str  # the name of a term, a date or a scored line; of any other item, its words
    value: Value | None = None  # of a scored line, its points
    status: Status = "answered"
    citations: tuple[Citation, ...] = ()  # each place that states it; current words before superseded ones
    key: str | None = None  # names a term or a date in any language, such as "bid_validity"
    group: str | None = None  # what it stands under: a heading, a category of points, the party that is obliged
    calculation: Calculation | None = None
    notes: tuple[Note, ...] = ()
    sign_off: SignOff | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Brief:
    """The items are in the order of `ITEM_KINDS`."""

    documents: tuple[str, ...]  # their names
    items: tuple[BriefItem, ...]
    notes: tuple[Note, ...] = ()
