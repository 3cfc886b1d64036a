"""Figures that do not add up: words against digits, instalments, and totals of amounts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from pincite.facts.extraction import Fact
from pincite.language.folding import fold
from pincite.language.quantities import Quantity
from pincite.model.answer import Finding
from pincite.review.body import WORDS, Body, cite_facts, printed
from pincite.shards.document import OpenDocument

_NEAR_SENTENCES = 4
_NEAR_SHARES = 5


def words_against_digits(body: Body) -> Iterator[Finding]:
    for fact in body.facts:
        if isinstance(fact.value, Quantity) and fact.value.restated is not None and fact.kind != "date":
            if WORDS["fraction_before"].search(fact.sentence.folded, max(0, fact.start - 30), fact.start):
                continue
            first, second = (f"{value.normalize():,f}" for value in (fact.value.value, fact.value.restated))
            value = printed(fact.document, fact.span)
            yield body.finding(
                "words_digits", "words_digits", cite_facts([fact]), value=value, first=first, second=second
            )


def instalments(body: Body) -> Iterator[Finding]:
    percentages = [fact for fact in body.facts if fact.kind == "percent"]
    positions = {fact: at for at, fact in enumerate(percentages)}
    for run in _instalment_runs(body, percentages):
        shares = _numbers(run)
        total = sum(shares, Decimal(0))
        # Far from 100, these are no payment plan but percentages that happen to stand together.
        if len(run) < 2 or abs(total - 100) <= Decimal("0.05") or not 50 <= total <= 160:
            continue
        near = percentages[max(0, positions[run[0]] - _NEAR_SHARES) : positions[run[-1]] + _NEAR_SHARES + 1]
        if not _is_explained(run, shares, near):
            values = " + ".join(printed(fact.document, fact.span) for fact in run)
            yield body.finding("sum", "instalments", cite_facts(run), total=f"{total.normalize():f}", values=values)


def totals(body: Body) -> Iterator[Finding]:
    """A column of amounts against its one total row. Tables with subtotals or gaps are passed over."""
    columns: dict[tuple[OpenDocument, int, str], list[Fact]] = defaultdict(list)
    for fact in body.facts:
        if fact.kind == "money" and fact.in_table and not fact.has_rivals:
            body.pulse()
            columns[fact.document, fact.sentence.section, fact.column].append(fact)
    for (document, section, column), (*parts, total) in columns.items():
        rows = [row for row in document.tree.sections[section].rows if not row.header]
        if WORDS["unit_price"].search(column) or any(part.is_total for part in parts):
            continue
        if total.is_total and 1 < len(parts) == len(rows) - 1:
            found, (stated,) = sum(_numbers(parts), Decimal(0)), _numbers([total])
            if abs(found - stated) > stated / 1000:  # more than rounding explains
                citations, shown = cite_facts([total, *parts]), printed(document, total.span)
                yield body.finding("sum", "total", citations, total=shown, found=f"{found.normalize():,f}")


def _is_explained(run: Sequence[Fact], shares: Sequence[Decimal], near: Sequence[Fact]) -> bool:
    """By a balance, a running total, alternatives, or an instalment beside them that is worded differently."""
    first, last, total = run[0], run[-1], sum(shares)
    words = " ".join(each.folded for each in first.document.sentences(first.sentence.start, last.sentence.end + 60))
    if total < 100 and WORDS["remainder"].search(WORDS["valued_remainder"].sub("", words)):
        return True
    if WORDS["running_total"].search(words) or (shares[-1] == 100 and list(shares) == sorted(shares)):
        return True
    if any(WORDS["alternative"].search(fact.sentence.folded) for fact in run):
        return True
    reach = range(first.sentence.number - _NEAR_SENTENCES, last.sentence.number + _NEAR_SENTENCES + 1)
    beside = _numbers([f for f in near if f.document is first.document and f.sentence.number in reach and f not in run])
    if first.in_table:
        return False
    # What is held back out of the instalments is told once when it is kept and again when it is paid.
    told_twice = len(run) > 2 and any(total - share == 100 and shares.count(share) > 1 for share in shares[-1:])
    return (told_twice and bool(WORDS["retention"].search(words))) or any(
        total + sum(more) == 100 for n in (1, 2, 3) for more in combinations(beside, n)
    )


def _numbers(facts: Sequence[Fact]) -> list[Decimal]:
    return [fact.value.value for fact in facts if isinstance(fact.value, Quantity)]


def _instalment_runs(body: Body, shares: Sequence[Fact]) -> list[list[Fact]]:
    runs: list[list[Fact]] = []
    for fact in shares:
        body.pulse()
        own = f"{fact.name} {fact.clause}"
        tree = fact.document.tree
        heading = next((tree.titles[above] for above in tree.headings_over(fact.sentence.section)), "")
        if WORDS["not_an_instalment"].search(own) or fact.is_total:
            continue
        is_column = (
            fact.in_table
            and fact.name
            and WORDS["instalment"].search(f"{own} {fold(tree.column_name(fact.sentence.section))} {heading}")
        )
        is_share = WORDS["price_share"].search(own) or WORDS["instalment"].search(heading)
        last = runs[-1][-1] if runs else None
        runs_on = last and last.sentence is fact.sentence
        if not (is_column or runs_on or (WORDS["instalment"].search(own) and is_share)):
            continue
        if (
            last
            and (last.document, last.in_table, last.column) == (fact.document, fact.in_table, fact.column)
            and fact.sentence.number - last.sentence.number <= _NEAR_SENTENCES
            and (not fact.in_table or fact.sentence.section == last.sentence.section)
            and tree.headings_over(last.sentence.section)[1:2] == tree.headings_over(fact.sentence.section)[1:2]
        ):
            runs[-1].append(fact)
        else:
            runs.append([fact])
    return runs
