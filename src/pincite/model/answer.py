"""Answers, findings and the citations that prove them."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pincite.model.constraints import Constraints
from pincite.model.document import Box, Note, Span
from pincite.model.errors import ErrorInfo

Status = Literal["answered", "not_found", "needs_review"]
Verdict = Literal["consistent", "conflict", "overridden"]
MatchKind = Literal["yes", "no", "unsure"]
AnswerKind = Literal["yes_no", "money", "percent", "duration", "date", "count", "text", "list"]
FindingKind = Literal[
    "conflict",
    "words_digits",
    "sum",
    "dangling_reference",
    "mismatched_reference",
    "date_order",
    "duplicate_definition",
    "undefined_term",
    "unused_term",
    "blank",
]
Decision = Literal["confirmed", "corrected", "dismissed"]
REMEMBERED_TURNS = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Citation:
    """`cited_text` is `text[start:end]` of the parse named by `parse_id`."""

    document: str
    document_id: str
    parse_id: str
    shard_id: str
    section_path: tuple[str, ...]
    cited_text: str
    start: int
    end: int
    page: int | None = None
    boxes: tuple[Box, ...] = ()
    value_spans: tuple[Span, ...] = ()  # the values inside it that answer the question or decide the verdict
    side: int | None = None  # which of the compared places it stands in, from 1
    superseded: bool = False  # a later document replaced or deleted these words


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    document: str
    document_id: str
    pages: tuple[int, ...]
    text: str
    start: int
    end: int
    shard_id: str
    score: float
    section_path: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    """Calls and tokens spent on a language model; all zero without one."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    cached_share: float = 0.0
    calls: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Value:
    """The short answer. `normal` is "yes" or "no", a number in `unit` (5% is 5), an ISO date or time, or a string."""

    kind: AnswerKind
    text: str
    normal: int | float | str
    unit: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Calculation:
    """How code computed the value. `citations` are the numbers, from 1, of those that state the operands."""

    expression: str
    citations: tuple[int, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """Whether one document is among those that a question asks for."""

    document: str
    document_id: str
    match: MatchKind
    value: Value | None = None  # the document's own, where the question sets a condition on one
    citations: tuple[Citation, ...] = ()  # none where the document is silent
    reason: str = ""  # what the citations do not say, such as "18 months < two years"
    chance: float | None = None  # that the document meets the condition; None if it was not read
    error: ErrorInfo | None = None  # why it was not read; it is then `unsure`


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    question: str
    status: Status
    answer: str
    verdict: Verdict | None = None
    citations: tuple[Citation, ...] = ()
    source_shards: tuple[str, ...] = ()
    constraints: Constraints = field(default_factory=Constraints)
    notes: tuple[Note, ...] = ()
    passages: tuple[Passage, ...] = ()
    usage: Usage = field(default_factory=Usage)
    timings_ms: dict[str, float] = field(default_factory=dict)
    confidence: float | None = None  # the chance that what it says and cites is right; None if it cites nothing
    value: Value | None = None
    calculation: Calculation | None = None
    parts: tuple["Answer", ...] = ()  # one for each part of the question, or each document that answers differently
    matches: tuple[Match, ...] = ()  # one for each document, where the question asks which; `value` counts the yeses
    sign_off: "SignOff | None" = None  # of a grid's cell


@dataclass(frozen=True, slots=True, kw_only=True)
class SignOff:
    """A person's decision on a grid's cell, a brief's item, a review's result or a finding. Only a server has any."""

    decision: Decision
    value: Value | None  # the right one, if corrected
    citations: tuple[Citation, ...]  # the words selected for a correction
    note: str
    by: str  # the name that the person gave, or else the label of their key
    actor: str  # the key's id, or `local`
    at: datetime
    signed: Answer  # what the entry said then
    outdated: bool = False  # it now has another value or other quotes


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    """What a conversation keeps of one exchange. `answer` and `values` quote the documents in `document_ids`."""

    question: str
    answer: str
    constraints: Constraints
    document_ids: tuple[str, ...]
    values: tuple[str, ...] = ()  # what "this number" may mean in the next question

    @classmethod
    def of(cls, answer: Answer, document_ids: tuple[str, ...]) -> "Turn":
        values = tuple(c.cited_text[a - c.start : b - c.start] for c in answer.citations for a, b in c.value_spans)
        return cls(
            question=answer.question,
            answer=answer.answer,
            constraints=answer.constraints,
            document_ids=document_ids,
            values=values,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    kind: FindingKind
    message: str
    citations: tuple[Citation, ...]
    sign_off: SignOff | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    findings: tuple[Finding, ...]
    notes: tuple[Note, ...] = ()
