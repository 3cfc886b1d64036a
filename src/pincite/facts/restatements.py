"""Find an item that a set of documents states more than once, with different values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from pincite.facts.extraction import Fact
from pincite.facts.precedence import find_override
from pincite.facts.qualifiers import RESCALING, differing_qualifiers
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
        elif fact.kind != "phone":
            (named[fact.kind, fact.name] if _is_item(fact) else unnamed[fact.kind]).append(fact)
    reported: set[Fact] = set()
    for (kind, name), statements in named.items():
        if name and any(fact.in_table for fact in statements):
            others = [f for (k, n), group in named.items() if k == kind and n != name for f in group if not f.in_table]
            statements = statements + [fact for fact in [*unnamed[kind], *others] if _speaks_of(fact, statements[0])]
        distinct = _distinct(statements)
        if not 1 < len(distinct) <= _MOST_VALUES or reported.issuperset(distinct) or not _are_one_item(statements):
            continue
        if not all(find_override(distinct[0], other) for other in distinct[1:]):
            reported.update(distinct)
            yield distinct


def contradictions(lead: Fact, others: Sequence[Fact]) -> list[Fact]:
    """Of the facts that a question also found, those that give the lead's item another value."""
    named = _is_item(lead)
    same = [
        fact
        for fact in others
        if fact.kind == lead.kind
        and ((named and (fact.name == lead.name or _speaks_of(fact, lead))) or _is_other_version(fact, lead))
    ]
    return [
        fact
        for fact in _distinct([lead, *same])[1:]
        if _are_one_item([lead, fact]) and not ((rule := find_override(lead, fact)) and rule.winner is lead)
    ]


def _is_other_version(fact: Fact, lead: Fact) -> bool:
    """The same words in another document."""
    return fact.document is not lead.document and fact.clause.split() == lead.clause.split()


def _is_item(fact: Fact) -> bool:
    """Does the fact name its item, with no other value of its kind between the name and itself?"""
    if not fact.name_span or fact.name in lexicon.words("generic_items") or len(fact.name) < 3 - fact.in_table:
        return False
    if fact.kind.startswith("count") and not fact.in_table:
        return False
    # A row with several values of a kind, such as one for each year, has no one value.
    if fact.in_table and fact.has_rivals and fact.name != fact.column:
        return False
    return _is_first_after(fact, fact.name_span[1]) and not fact.is_total


def _is_first_after(fact: Fact, offset: int) -> bool:
    kind = fact.value.kind if isinstance(fact.value, Quantity) else None
    others = [q for q in fact.sentence.quantities if q.kind == kind and q.start != fact.start]
    return fact.start - offset <= _FARTHEST_NAME and not any(offset <= q.start < fact.start for q in others)


def _speaks_of(fact: Fact, row: Fact) -> bool:
    at = fact.clause.find(row.name)
    longer = fact.name.endswith(row.name) and 0 < len(fact.name) - len(row.name) < 5  # 免租期 is not 租期
    if (
        at < 0
        or longer
        or fact.in_table
        or lexicon.pattern("ordinal").search(fact.clause, max(0, at - (8 if row.name.isascii() else 4)), at)
    ):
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
    differing = [(a, b) for a, b in combinations(statements, 2) if a.agreement(b) == "different"]
    return not any(_are_variants(a, b) or _keeps_to(a, b) or _keeps_to(b, a) for a, b in differing)


def _are_variants(first: Fact, second: Fact) -> bool:
    """Different values side by side, or in different columns, are alternatives, lots or other measures."""
    if differing_qualifiers(first, second) & RESCALING or (
        first.column and second.column and first.column != second.column
    ):
        return True
    ours, theirs, tree = first.sentence, second.sentence, first.document.tree
    if first.document is not second.document or first.in_table != second.in_table:
        return False
    beside = abs(ours.number - theirs.number) <= 3 and tree.parent(ours.section) == tree.parent(theirs.section)
    return beside or ours.section == theirs.section


def _keeps_to(fact: Fact, limit: Fact) -> bool:
    """A value inside a limit does not contradict it. Two limits that differ do."""
    bound = lexicon.pattern("limit").search(limit.clause)
    if not bound or lexicon.pattern("limit").search(fact.clause) or fact.in_table:
        return False
    if not (isinstance(fact.value, Quantity) and isinstance(limit.value, Quantity)):
        return False
    return (fact.value.value > limit.value.value) == bool(lexicon.pattern("at_least").search(bound[0]))


def _is_conditional(fact: Fact) -> bool:
    return bool(lexicon.pattern("conditional_choice").search(fact.sentence.folded))
