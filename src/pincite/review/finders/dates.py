"""Dates out of order: a period that ends before it starts, and a step that falls before the one that it follows."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pincite.facts.extraction import Fact
from pincite.facts.key_items import Statement
from pincite.language.quantities import Quantity, agreement
from pincite.model.answer import Finding
from pincite.review.body import WORDS, Body, cite_facts, printed
from pincite.shards.document import OpenDocument

_FIRST_DATED = 10**11  # a date with no year is less


def reversed_periods(body: Body) -> Iterator[Finding]:
    for start, end in pairwise(fact for fact in body.facts if fact.kind == "date"):
        text = start.sentence.folded
        is_period = start.sentence is end.sentence and WORDS["until"].fullmatch(text, start.end, end.start)
        if is_period and _is_before(end, start) and not WORDS["moved_date"].search(text, 0, start.start):
            yield body.finding(
                "date_order", "reversed_period", cite_facts([start, end]), start=_shown(start), end=_shown(end)
            )


def milestones(body: Body) -> Iterator[Finding]:
    """Within one document, since a later one may have put a date back. An item with two dates is a conflict."""
    dates: dict[tuple[OpenDocument, str], list[Statement]] = defaultdict(list)
    for statement in body.key_statements:
        if statement.fact.kind == "date":
            dates[statement.fact.document, statement.item.key].append(statement)
    for (document, _), earlier in dates.items():
        for later in (dates.get((document, key), []) for key in earlier[0].item.before):
            first = min(earlier, key=_moment)
            last = max(later, key=_moment, default=None)
            if last and _is_before(last.fact, first.fact):
                yield body.finding(
                    "date_order",
                    "milestones",
                    cite_facts([first.fact, last.fact], sides=True),
                    first=first.item.name(body.chinese),
                    first_date=_shown(first.fact),
                    second=last.item.name(body.chinese),
                    second_date=_shown(last.fact),
                )


def _moment(statement: Statement) -> int:
    return int(statement.fact.value.value) if isinstance(statement.fact.value, Quantity) else 0


def _is_before(first: Fact, second: Fact) -> bool:
    a, b = first.value, second.value
    if not (isinstance(a, Quantity) and isinstance(b, Quantity)) or a.restated or b.restated:
        return False
    return _FIRST_DATED < a.value < b.value and agreement(a, b) == "different"


def _shown(fact: Fact) -> str:
    return printed(fact.document, fact.span)
