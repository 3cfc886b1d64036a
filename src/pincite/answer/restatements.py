"""Find an item that a set of documents states more than once, with different values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pincite.answer.facts import Fact
from pincite.answer.precedence import find_override
from pincite.language import lexicon
from pincite.language.quantities import Quantity

# A name that takes more values than this is a heading of many items, such as a price in a list of goods.
_MOST_VALUES = 3
_FARTHEST_NAME = 60


def conflicting_statements(facts: Sequence[Fact]) -> Iterator[list[Fact]]:
    """For each such item, one statement of each value."""
    named: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    unnamed: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        if isinstance(fact.value, str):
            if fact.kind in lexicon.words("whole_document_choices") and not _is_conditional(fact):
                named[fact.kind, ""].append(fact)
        elif fact.kind != "phone" and not fact.kind.startswith("count"):
            (named[fact.kind, fact.name] if _is_item(fact) else unnamed[fact.kind]).append(fact)
    reported: set[Fact] = set()
    for (kind, name), statements in named.items():
        if name and any(fact.in_table for fact in statements):
            others = [f for (k, n), group in named.items() if k == kind and n != name for f in group if not f.in_table]
            statements = statements + [fact for fact in [*unnamed[kind], *others] if _speaks_of(fact, statements[0])]
        distinct = _distinct(statements)
        if 1 < len(distinct) <= _MOST_VALUES and not reported.issuperset(distinct) and _are_one_item(statements):
            if not all(find_override(distinct[0], other) for other in distinct[1:]):
                reported.update(distinct)
                yield distinct


def _is_item(fact: Fact) -> bool:
    """Does the fact name its item, with no other value of its kind between the name and itself?"""
    if not fact.name_span or fact.name in lexicon.words("generic_items") or len(fact.name) < 3:
        return False
    return _is_first_after(fact, fact.name_span[1]) and not lexicon.pattern("total").search(fact.name)


def _is_first_after(fact: Fact, offset: int) -> bool:
    kind = fact.value.kind if isinstance(fact.value, Quantity) else None
    others = [q for q in fact.sentence.quantities if q.kind == kind and q.start != fact.start]
    return fact.start - offset <= _FARTHEST_NAME and not any(offset <= q.start < fact.start for q in others)


def _speaks_of(fact: Fact, row: Fact) -> bool:
    at = fact.clause.find(row.name)
    if at < 0 or fact.in_table or fact.ordinals != row.ordinals:
        return False
    end = fact.clause_span[0] + at + len(row.name)
    # "Five days before the Warranty Period ends" uses the item as a moment, and states nothing of it.
    as_moment = lexicon.pattern("moment_after").match(fact.sentence.folded, end) or lexicon.pattern(
        "moment_before"
    ).search(fact.clause, 0, at)
    return not as_moment and abs(fact.start - end) <= 2 * _FARTHEST_NAME and _is_first_after(fact, min(end, fact.start))


def _distinct(statements: Sequence[Fact]) -> list[Fact]:
    distinct: list[Fact] = []
    for fact in statements:
        if all(fact.agreement(other) == "different" for other in distinct):
            distinct.append(fact)
    return distinct


def _are_one_item(statements: Sequence[Fact]) -> bool:
    """Different values side by side are alternatives or lots, and a limit does not contradict a value within it."""
    for position, fact in enumerate(statements):
        for other in statements[position + 1 :]:
            if fact.agreement(other) == "different":
                beside = fact.document is other.document and abs(fact.sentence.number - other.sentence.number) <= 3
                same_table = fact.in_table and (fact.document, fact.sentence.section) == (
                    other.document,
                    other.sentence.section,
                )
                columns = fact.column and other.column and fact.column != other.column
                bounded = [bool(lexicon.pattern("limit").search(each.clause)) for each in (fact, other)]
                if (
                    (beside and fact.in_table == other.in_table and _same_parent(fact, other))
                    or same_table
                    or columns
                    or bounded[0] != bounded[1]
                ):
                    return False
    return True


def _same_parent(first: Fact, second: Fact) -> bool:
    tree = first.document.tree
    return tree.parent(first.sentence.section) == tree.parent(second.sentence.section)


def _is_conditional(fact: Fact) -> bool:
    return bool(lexicon.pattern("conditional_choice").search(fact.sentence.folded))
