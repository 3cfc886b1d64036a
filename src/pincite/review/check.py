"""Findings that need no question: conflicts, words against digits, sums, and references to nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from pincite.answer.generator import reading_notes
from pincite.answer.verdicts import item_name, quote_span
from pincite.answer.wording import one_line, say
from pincite.facts.extraction import Fact, facts_of
from pincite.facts.restatements import conflicting_statements
from pincite.language import lexicon
from pincite.language.folding import fold, is_chinese
from pincite.language.labels import find_labels, leading_label
from pincite.language.quantities import Quantity
from pincite.model.answer import Check, Citation, Finding
from pincite.model.progress import OnProgress, Progress
from pincite.router.addresses import find_label
from pincite.router.places import find_places
from pincite.router.query import Target
from pincite.shards.document import OpenDocument
from pincite.shards.sentence import Sentence

_MOST_CITED = 6


def check(documents: Sequence[OpenDocument], on_progress: OnProgress) -> Check:
    on_progress(Progress("check", 0, len(documents)))
    chinese = bool(documents) and is_chinese(documents[0].parse.text)
    facts = [fact for document in documents for fact in facts_of(document, document.sentences())]
    findings = [
        *_conflicts(facts, chinese),
        *_words_against_digits(facts, chinese),
        *_sums(facts, chinese),
        *_totals(facts, chinese),
        *(finding for document in documents for finding in _dangling(document, documents, chinese)),
    ]
    return Check(findings=tuple(findings), notes=tuple(reading_notes(documents)))


def _cite(facts: Sequence[Fact], sides: bool = False) -> tuple[Citation, ...]:
    return tuple(
        fact.document.cite(*quote_span(fact), (fact.span,), number if sides else None)
        for number, fact in enumerate(facts, 1)
    )


def _conflicts(facts: Sequence[Fact], chinese: bool) -> Iterator[Finding]:
    for statements in conflicting_statements(facts):
        item = item_name(statements[0]) if not isinstance(statements[0].value, str) else ""
        item = item or say(f"choice_{statements[0].kind}", chinese)
        values = " / ".join(one_line(fact.shown) for fact in statements)
        message = say("finding_conflict", chinese, item=item, values=values)
        yield Finding(kind="conflict", message=message, citations=_cite(statements, sides=True))


def _words_against_digits(facts: Sequence[Fact], chinese: bool) -> Iterator[Finding]:
    for fact in facts:
        if isinstance(fact.value, Quantity) and fact.value.restated is not None and fact.kind != "date":
            first, second = (f"{value.normalize():,f}" for value in (fact.value.value, fact.value.restated))
            message = say("finding_words_digits", chinese, value=one_line(fact.shown), first=first, second=second)
            yield Finding(kind="words_digits", message=message, citations=_cite([fact]))


def _sums(facts: Sequence[Fact], chinese: bool) -> Iterator[Finding]:
    percentages = [fact for fact in facts if fact.kind == "percent"]
    for run in _instalment_runs(percentages):
        document = run[0].document
        around = document.sentences(run[0].sentence.start, run[-1].sentence.end + 60)
        words = " ".join(sentence.folded for sentence in around)
        shares = _numbers(run)
        total = sum(shares, Decimal(0))
        reach = range(run[0].sentence.number - 4, run[-1].sentence.number + 5)
        beside = _numbers(
            [f for f in percentages if f.document is document and f.sentence.number in reach and f not in run]
        )
        # An instalment that is worded differently may stand beside the others.
        if not run[0].in_table and any(
            total + sum(more) == 100 for n in (1, 2, 3) for more in combinations(beside[:10], n)
        ):
            continue
        open_ended = total < 100 and lexicon.pattern("remainder").search(
            lexicon.pattern("valued_remainder").sub("", words)
        )
        running = lexicon.pattern("running_total").search(words) or (shares[-1] == 100 and shares == sorted(shares))
        # Far from 100, these are no payment plan but percentages that happen to stand together.
        if len(run) > 1 and abs(total - 100) > Decimal("0.05") and 50 <= total <= 160 and not (open_ended or running):
            values = " + ".join(one_line(fact.shown) for fact in run)
            message = say("finding_sum", chinese, total=f"{total.normalize():f}", values=values)
            yield Finding(kind="sum", message=message, citations=_cite(run))


def _totals(facts: Sequence[Fact], chinese: bool) -> Iterator[Finding]:
    """A column of amounts against its one total row. Tables with subtotals or gaps are passed over."""
    columns: dict[tuple[OpenDocument, int, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        if fact.kind == "money" and fact.in_table and not fact.has_rivals:
            columns[fact.document, fact.sentence.section, fact.column].append(fact)
    for (document, section, _), (*parts, total) in columns.items():
        rows = [row for row in document.tree.sections[section].rows if not row.header]
        if total.is_total and 1 < len(parts) == len(rows) - 1 and not any(part.is_total for part in parts):
            found, (stated,) = sum(_numbers(parts), Decimal(0)), _numbers([total])
            if abs(found - stated) > stated / 1000:  # more than rounding explains
                message = say("finding_total", chinese, total=one_line(total.shown), found=f"{found.normalize():,f}")
                yield Finding(kind="sum", message=message, citations=_cite([total, *parts]))


def _numbers(facts: Sequence[Fact]) -> list[Decimal]:
    return [fact.value.value for fact in facts if isinstance(fact.value, Quantity)]


def _instalment_runs(shares: Sequence[Fact]) -> list[list[Fact]]:
    runs: list[list[Fact]] = []
    for fact in shares:
        own = f"{fact.name} {fact.clause}"
        tree = fact.document.tree
        heading = next((tree.titles[above] for above in tree.headings_over(fact.sentence.section)), "")
        if lexicon.pattern("not_an_instalment").search(own) or fact.is_total:
            continue
        is_column = (
            fact.in_table
            and fact.name
            and lexicon.pattern("instalment").search(f"{own} {fold(tree.column_name(fact.sentence.section))} {heading}")
        )
        is_share = lexicon.pattern("price_share").search(own) or lexicon.pattern("instalment").search(heading)
        last = runs[-1][-1] if runs else None
        runs_on = last and last.sentence is fact.sentence
        if not (is_column or runs_on or (lexicon.pattern("instalment").search(own) and is_share)):
            continue
        if (
            last
            and (last.document, last.in_table, last.column) == (fact.document, fact.in_table, fact.column)
            and fact.sentence.number - last.sentence.number <= 4
            and (not fact.in_table or fact.sentence.section == last.sentence.section)
            and tree.headings_over(last.sentence.section)[1:2] == tree.headings_over(fact.sentence.section)[1:2]
        ):
            runs[-1].append(fact)
        else:
            runs.append([fact])
    return runs


def _dangling(document: OpenDocument, documents: Sequence[OpenDocument], chinese: bool) -> Iterator[Finding]:
    mentions: dict[str, list[Citation]] = defaultdict(list)
    for sentence in document.sentences():
        if sentence.unticked or document.tree.is_heading(sentence.section) or not find_labels(sentence.folded):
            continue
        origin = Target(document, sentence.start, sentence.end, sentence.section)
        for place in find_places(sentence.folded, documents, origin=origin):
            if place.numbered and not place.targets and _is_reference(sentence, *place.span, document):
                span = sentence.start + place.span[0], sentence.start + place.span[1]
                mentions[place.label].append(document.cite(sentence.start, sentence.end, (span,)))
    for citations in mentions.values():
        label = document.parse.text[slice(*citations[0].value_spans[0])]
        message = say("finding_dangling", chinese, place=one_line(label))
        yield Finding(kind="dangling_reference", message=message, citations=tuple(citations[:_MOST_CITED]))


def _is_reference(sentence: Sentence, start: int, end: int, document: OpenDocument) -> bool:
    """Is it a reference to this document, and not the sentence's own label or a place in a statute?"""
    text = sentence.folded
    own = leading_label(text)
    if (own and own.start == start) or lexicon.pattern("other_law_after").search(text[end:]):
        return False
    if lexicon.pattern("other_law").search(text, 0, start) or lexicon.pattern("cites_statute").search(text):
        return False
    labels = find_labels(text[start:end])
    # People name the way to a place loosely. It is missing only if nothing bears its last label.
    whole = [Target(document, 0, len(document.parse.text), -1)]
    if labels and labels[0].start > 0 and find_label(replace(labels[-1], items=()), whole):
        return False
    kinds = {section.label_kind for section in document.tree.sections}
    if labels and labels[0].kind == "attachment":
        return True
    cued = lexicon.pattern("pointer").search(text, max(0, start - 24), start + 3)
    return bool(cued and labels and (labels[0].kind in kinds or "." in labels[0].number))
