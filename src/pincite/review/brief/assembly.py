"""Puts a brief together from the items of each kind, and says what may be missing from it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pincite.answer.generator import reading_notes
from pincite.facts.amendments.changes import Change, Words
from pincite.model.brief import ITEM_KINDS, Brief, BriefItem, ItemKind
from pincite.model.document import Note
from pincite.model.progress import OnProgress, Progress
from pincite.review.body import Body
from pincite.review.brief.dossier import Dossier
from pincite.review.brief.kinds.dates import contract_dates, tender_dates
from pincite.review.brief.kinds.lists import Lists, is_ground
from pincite.review.brief.kinds.marks import Legend
from pincite.review.brief.kinds.obligations import obligations
from pincite.review.brief.kinds.scoring import scored_lines
from pincite.review.brief.kinds.terms import Ask, key_terms
from pincite.review.brief.repeats import without_repeats
from pincite.review.brief.words import pattern
from pincite.review.finders import points
from pincite.review.grouping import bodies_of
from pincite.shards.document import OpenDocument

_LISTS: tuple[ItemKind, ...] = ("rejection", "qualification", "document")
_OF_A_TENDER: tuple[ItemKind, ...] = ("mandatory", *_LISTS, "scoring")
_Finder = Callable[[Dossier], Sequence[BriefItem]]


def brief_of(documents: Sequence[OpenDocument], ask: Ask, on_progress: OnProgress) -> Brief:
    done, total = 0, 0

    def pulse() -> None:
        on_progress(Progress("brief", done, total))

    dossier = Dossier(documents, pulse)
    finders: list[_Finder] = [_conditions, _scoring] if dossier.is_tender else [_obligations]
    finders.append(lambda _: _terms_and_dates(dossier, ask))
    items, total = list[BriefItem](), len(finders)
    for finder in finders:
        items += finder(dossier)
        done += 1
        pulse()
    notes = (*_of_the_files(dossier), *dossier.notes, *_unapplied(dossier, items), *_gaps(dossier, items))
    return Brief(
        documents=tuple(document.ref.name for document in documents),
        items=tuple(sorted(items, key=lambda item: ITEM_KINDS.index(item.kind))),
        notes=tuple(dict.fromkeys((*notes, *reading_notes(documents)))),
    )


def _terms_and_dates(dossier: Dossier, ask: Ask) -> list[BriefItem]:
    terms = list(key_terms(dossier, ask))
    by_key = {item.key: item for item in terms if item.status != "not_found"}
    dates = [item for item in terms if item.kind == "date"]
    dates += tender_dates(dossier, by_key, ask) if dossier.is_tender else contract_dates(dossier, by_key)
    dates.sort(key=lambda item: str(item.value.normal) if item.value else "")
    return [*(item for item in terms if item.kind == "term"), *dates]


def _conditions(dossier: Dossier) -> list[BriefItem]:
    lists = Lists(dossier.lines())
    return without_repeats(_mandatory(dossier, Legend(dossier, lists)) + _listed(dossier, lists), dossier.pulse)


def _mandatory(dossier: Dossier, legend: Legend) -> list[BriefItem]:
    items = []
    marked = [*legend.marked(dossier.lines()), *legend.added(dossier)]
    for own in (own for own in marked if own.meaning != "scored"):
        if item := dossier.item("mandatory", own.line, own.span):
            was_marked = pattern("mark").search(own.line.live, *own.span)
            is_sure = own.meaning == "voids" and not (was_marked and not pattern("mark").search(item.label))
            items.append(item if is_sure else replace(item, status="needs_review"))
    dossier.notes += legend.notes(dossier, marked)
    return items


def _listed(dossier: Dossier, lists: Lists) -> list[BriefItem]:
    items = [item for kind, line, span in lists.items() if (item := dossier.item(kind, line, span))]
    for change in dossier.amendments.changes:
        if change.new and not _is_cited(change, items):
            items += _added(dossier, change, change.new, items)
    return items


def _added(dossier: Dossier, change: Change, new: Words, items: Sequence[BriefItem]) -> list[BriefItem]:
    """New words join the list that they are put into. Elsewhere they count if they state a ground of rejection."""
    placed = (item for item in items if any(place.shared(_words(item)) for place in change.places))
    kinds = Counter(item.kind for item in placed if change.kind == "insert")
    document, added = dossier.amendments.document(new), []
    for line in dossier.lines([document]):
        span = max(line.start, new.start), min(line.end, new.end)
        if line.is_statement and span[0] < span[1]:
            kind = kinds.most_common(1)[0][0] if kinds else "rejection" if is_ground(line.words_of(span)) else None
            if kind and (item := dossier.item(kind, line, span)):
                added.append(replace(item, group=None, notes=(dossier.change_note("amended", change),)))
    return added


def _scoring(dossier: Dossier) -> list[BriefItem]:
    items = scored_lines(dossier)
    if not any(citation.superseded for item in items for citation in item.citations):
        for finding in points.in_tables(Body(dossier.bases, dossier.pulse)):
            dossier.notes.append(Note("points_do_not_add_up", finding.message, finding.citations[0].page))
    return items


def _obligations(dossier: Dossier) -> list[BriefItem]:
    return without_repeats(obligations(dossier), dossier.pulse)


def _words(item: BriefItem) -> Words:
    own = item.citations[-1]
    return Words(own.parse_id, own.start, own.end)


def _is_cited(change: Change, items: Sequence[BriefItem]) -> bool:
    cited = (Words(own.parse_id, own.start, own.end) for item in items for own in item.citations)
    return any(map(change.words.shared, cited))


def _of_the_files(dossier: Dossier) -> Iterator[Note]:
    if len(dossier.bases) > 1 and (count := len(bodies_of(dossier.bases, dossier.pulse))) > 1:
        yield dossier.note("several_documents", count=count)


def _unapplied(dossier: Dossier, items: Sequence[BriefItem]) -> Iterator[Note]:
    """Each change that no item shows."""
    for change in dossier.amendments.changes:
        if not _is_cited(change, items) and dossier.change_note("item_deleted", change) not in dossier.notes:
            yield dossier.change_note("other_change" if change.placed else "unplaced_change", change)


def _gaps(dossier: Dossier, items: Sequence[BriefItem]) -> Iterator[Note]:
    found = {item.kind for item in items}
    kinds = _OF_A_TENDER if dossier.is_tender else ("obligation",)
    if absent := [dossier.say(kind) for kind in kinds if kind not in found]:
        yield dossier.note("none_found", kinds=dossier.say("comma").join(absent))
    if scattered := [dossier.say(kind) for kind in (*_LISTS, "obligation") if kind in found]:
        yield dossier.note("may_be_incomplete", kinds=dossier.say("comma").join(scattered))
