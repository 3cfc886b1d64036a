"""What the router understood a question to ask."""

from dataclasses import dataclass
from typing import Literal

Intent = Literal["look_up", "compare", "list_per_document", "which_documents"]
ValueKind = Literal["money", "percent", "duration", "date", "count", "phone"]
Form = Literal["value", "text", "yes_no", "list", "calculation", "statement"]
Operation = Literal["product", "sum", "difference", "quotient", "after", "before"]
Relation = Literal["=", "<", "<=", ">", ">=", "between"]


@dataclass(frozen=True, slots=True)
class Place:
    """An address in a question, such as 第三章第二节 or Schedule 5, and the sections that bear it."""

    label: str
    status: Literal["found", "missing", "ambiguous"]
    section_ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class QuantityConstraint:
    text: str
    kind: ValueKind
    relation: Relation
    value: str  # a decimal number in `unit`, or an ISO date
    unit: str
    upper: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Constraints:
    intent: Intent = "look_up"
    understood_as: str = ""  # the question, with typos mended and earlier turns filled in
    topic: str = ""  # what is left of it without places and question words
    places: tuple[Place, ...] = ()
    documents: tuple[str, ...] = ()
    parties: tuple[str, ...] = ()
    quantities: tuple[QuantityConstraint, ...] = ()
    wanted: ValueKind | None = None
