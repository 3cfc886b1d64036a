"""One named item, stated with different values."""

from collections.abc import Iterator

from pincite.answer.verdicts import item_name
from pincite.facts.extraction import Fact
from pincite.facts.key_items import conflicting_items, is_hypothetical
from pincite.facts.restatements import conflicting_statements
from pincite.model.answer import Finding
from pincite.review.body import WORDS, Body, cite_facts, printed
from pincite.review.grouping import without_amendments


def named_items(body: Body) -> Iterator[Finding]:
    """The items that every tender has are known by all their names; any other is paired by its own words."""
    held = set(without_amendments(body))
    statements = [each for each in body.key_statements if each.fact.document in held and not _is_aside(each.fact)]
    for item, facts in conflicting_items(statements, body.pulse):
        yield _finding(body, item.name(body.chinese), facts)
    judged = {(each.fact.document, each.fact.span) for each in statements}
    stated = [fact for fact in body.facts if fact.document in held and not is_hypothetical(fact.sentence)]
    for facts in conflicting_statements(stated, body.pulse):
        if not all((fact.document, fact.span) in judged for fact in facts):
            yield _finding(body, item_name(facts[0]), facts)


def _is_aside(fact: Fact) -> bool:
    tree = fact.document.tree
    attached = (own for own in tree.headings_over(fact.sentence.section) if tree.sections[own].start > 0)
    return any(WORDS["side_agreement"].search(tree.titles[own]) for own in attached)


def _finding(body: Body, item: str, facts: list[Fact]) -> Finding:
    values = " / ".join(printed(fact.document, fact.span) for fact in facts)
    return body.finding("conflict", "conflict", cite_facts(facts, sides=True), item=item, values=values)
