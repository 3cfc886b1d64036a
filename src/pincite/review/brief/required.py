"""What a bid must answer. No model is needed to list it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from pincite.model.answer import Citation, Value
from pincite.model.brief import BriefItem
from pincite.model.document import Span
from pincite.review.brief.dossier import Dossier
from pincite.review.brief.kinds.lists import Lists
from pincite.review.brief.kinds.marks import Legend
from pincite.review.brief.kinds.terms import statements_of, terms_of
from pincite.review.brief.lines import SHORT, Line
from pincite.review.brief.values import settled
from pincite.review.brief.words import bare, pattern
from pincite.shards.document import OpenDocument

# A bid that misses one of the first three is void by law or by custom, whatever the legend says.
_TERMS = {"ceiling_price": True, "bid_validity": True, "bid_security": True, "warranty": False, "period": False}


@dataclass(frozen=True)
class Requirement:
    document: OpenDocument
    span: Span  # where the tender states it, before any amendment
    text: str  # as amended
    citations: tuple[Citation, ...]  # an amendment's words first, then those that they supersede
    mandatory: bool
    subject: str | None = None  # the name of its row, or the title over it
    key: str | None = None  # of a key term, such as "ceiling_price"
    value: Value | None = None  # of a key term, as amended
    binds_unanswered: bool = False  # a rule of procedure, a term of the draft contract or a duty of the buyer


def requirements(documents: Sequence[OpenDocument], pulse: Callable[[], None] = lambda: None) -> list[Requirement]:
    """Key terms, then the marked items and all that the chapter of requirements asks for, in the order of the text."""
    dossier = Dossier(documents, pulse)
    lists = Lists(dossier.lines())
    legend, found = Legend(dossier, lists), dict[tuple[Line, Span], bool]()
    for each in legend.marked(line for line in dossier.lines() if line.zone != "forms"):
        found[each.line, each.span] = each.meaning != "scored"
    marked = {line for line, _ in found}
    for line in dossier.lines():
        if line not in marked and _is_asked(line) and not lists.kind_of(line):
            found[line, line.statement_span] = False
    found |= {(own.line, own.span): own.meaning != "scored" for own in legend.added(dossier)}
    listed, in_turn = list(_of_terms(dossier)), [*dossier.bases, *documents]
    for line, span in sorted(found, key=lambda own: (in_turn.index(own[0].document), own[1])):
        if not (wording := dossier.wording(line.document, span)).deleted:
            own = Requirement(line.document, span, wording.text, wording.citations, found[line, span], line.group)
            listed.append(replace(own, binds_unanswered=_binds_unanswered(line)))
    return listed


def _of_terms(dossier: Dossier) -> Iterator[Requirement]:
    statements = statements_of(dossier)
    statements.setdefault("ceiling_price", statements.get("budget", []))
    for term in terms_of(dossier):
        if term.key in _TERMS and (stated := statements.get(term.key)) and stated[0].value.kind != "yes_no":
            item = settled(dossier, BriefItem(kind="term", label=term.name[dossier.chinese]), stated)
            document, span = stated[0].document, stated[0].span
            text = dossier.wording(document, span).text
            yield Requirement(document, span, text, item.citations, _TERMS[term.key], item.label, term.key, item.value)


def _binds_unanswered(line: Line) -> bool:
    in_instructions = not line.zone and any(pattern("instructions").search(own.words[:SHORT]) for own in line.above())
    return (
        in_instructions or line.zone in ("contract", "evaluation") or bool(pattern("of_the_buyer").search(line.words))
    )


def _is_asked(line: Line) -> bool:
    if line.zone != "needs" or not line.is_statement or line.leads_in:
        return False
    if pattern("nothing").search(bare(line.words)) or pattern("mark_mentioned").search(line.words):
        return False
    if any(pattern("background").search(title) for above in line.above() for title in above.titles[:1]):
        return False
    in_row = any(above.role == "row" for above in line.above())
    return not pattern("not_of_the_bidder").search(line.words) and bool(
        line.label or in_row or pattern("demands").search(line.words)
    )
