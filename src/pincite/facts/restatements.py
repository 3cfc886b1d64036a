"""Find an item that a set of documents states more than once, with different values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from pincite.facts.extraction import Fact
from pincite.facts.precedence import find_override
from pincite.facts.qualifiers import RESCALING, differing_qualifiers
from pincite.language import lexicon
from pincite.language.phrases import Phrases
from pincite.language.quantities import Quantity
from pincite.language.word_file import WordFile
from pincite.shards.document import OpenDocument

# A name that takes more values than this is a heading of many items, such as a price in a list of goods.
MOST_VALUES = 3
_MOST_WORDINGS = 12
_FARTHEST_NAME = 60
_WORDS = WordFile("key_items.toml")
_Table = tuple[OpenDocument, int]


def conflicting_statements(facts: Sequence[Fact], pulse: Callable[[], None]) -> Iterator[list[Fact]]:
    """For each such item, one statement of each value. `pulse` is called often, and may raise."""
    quantities = [fact for fact in facts if isinstance(fact.value, Quantity) and fact.kind != "phone"]
    named: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in quantities:
        pulse()
        if _is_item(fact):
            named[fact.kind, fact.name].append(fact)
    rows = {item: statements[0] for item, statements in named.items() if any(f.in_table for f in statements)}
    names, parallel = Phrases(name for _, name in rows), _parallel_tables(named.values())
    for fact in (fact for fact in quantities if not fact.in_table):
        pulse()
        for name in sorted(set(names.found_in(fact.clause))):
            row = rows.get((fact.kind, name))
            if row and not (name == fact.name and _is_item(fact)) and _speaks_of(fact, row) and _is_subject(name, fact):
                named[fact.kind, name].append(fact)
    reported: set[Fact] = set()
    for statements in named.values():
        pulse()
        distinct = distinct_values(statements)
        if not 1 < len(distinct) <= MOST_VALUES or reported.issuperset(distinct) or stand_together(statements):
            continue
        wordings = list({(f.shown, f.clause, f.column): f for f in reversed(statements)}.values())[-_MOST_WORDINGS:]
        if not _are_one_item(wordings) or any(_are_parallel(*pair, parallel) for pair in combinations(distinct, 2)):
            continue
        if not all(find_override(distinct[0], other) for other in distinct[1:]):
            reported.update(distinct)
            yield distinct


def distinct_values(statements: Sequence[Fact]) -> list[Fact]:
    """The first statement of each value, up to one more than an item may have."""
    distinct: list[Fact] = []
    for fact in statements:
        if len(distinct) <= MOST_VALUES and all(fact.agreement(other) == "different" for other in distinct):
            distinct.append(fact)
    return distinct


def stand_together(statements: Sequence[Fact]) -> bool:
    """Different values side by side are alternatives or lots. The statements are in reading order."""
    return any(a.agreement(b) == "different" and _are_beside(a, b) for a, b in pairwise(statements))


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
        for fact in distinct_values([lead, *same])[1:]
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


def _are_one_item(statements: Sequence[Fact]) -> bool:
    differing = [(a, b) for a, b in combinations(statements, 2) if a.agreement(b) == "different"]
    return not any(_are_variants(a, b) or _keeps_to(a, b) or _keeps_to(b, a) for a, b in differing)


def _are_variants(first: Fact, second: Fact) -> bool:
    """Different values side by side, or in different columns, are alternatives, lots or other measures."""
    if differing_qualifiers(first, second) & RESCALING or (
        first.column and second.column and first.column != second.column
    ):
        return True
    return _are_beside(first, second)


def _are_beside(first: Fact, second: Fact) -> bool:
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


def _is_subject(name: str, fact: Fact) -> bool:
    """Is the value said of the name, which is not one of a list, a party, or what the value is reckoned from?"""
    text, start = fact.wordless, fact.clause_span[0] + fact.clause.find(name)
    before, between = text[max(0, start - 12) : start], text[start + len(name) : fact.start]
    if _WORDS["party_name"].search(name) or _WORDS["not_subject_after"].search(before):
        return False
    if start > fact.start:
        return bool(_WORDS["value_for"].fullmatch(text, fact.end, start))
    return not _WORDS["not_subject_before"].search(between)


def _table(fact: Fact) -> _Table:
    return fact.document, fact.sentence.section


def _parallel_tables(items: Iterable[Sequence[Fact]]) -> set[tuple[_Table, _Table]]:
    """Tables that differ in most of the rows that they share are for different lots, sites or plans."""
    balance: Counter[tuple[_Table, _Table]] = Counter()
    for statements in items:
        for first, second in pairwise(fact for fact in statements if fact.in_table):
            balance[_table(first), _table(second)] += 1 if first.agreement(second) == "different" else -1
    return {tables for tables, lead in balance.items() if lead > 1}


def _are_parallel(first: Fact, second: Fact, tables: set[tuple[_Table, _Table]]) -> bool:
    """In parallel tables, in two attachments, or under two headings of one numbered part, each has its own subject."""
    if first.document is not second.document or first.in_table != second.in_table:
        return False
    if first.in_table:
        return (_table(first), _table(second)) in tables
    tree = first.document.tree
    ours, theirs = (tree.headings_over(fact.sentence.section) for fact in (first, second))
    if ours[:1] == theirs[:1]:
        return False
    in_attachments = all(any(tree.sections[h].section_type == "attachment" for h in own) for own in (ours, theirs))
    return in_attachments or any(tree.sections[shared].label for shared in set(ours) & set(theirs))
