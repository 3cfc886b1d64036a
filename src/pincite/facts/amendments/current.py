"""A set of documents as amended: the current words for any span of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pincite.facts.amendments.changes import Change, Edit, Words
from pincite.facts.amendments.earlier import Earlier
from pincite.facts.amendments.families import Family, families_of
from pincite.facts.amendments.instructions import instructions_of
from pincite.facts.amendments.placing import Placing
from pincite.facts.amendments.withdrawals import Withdrawal, withdrawals
from pincite.facts.amendments.wording import Text
from pincite.model.document import Span
from pincite.shards.document import OpenDocument

_KEPT_FAMILIES = 32

_Said = tuple[tuple[Change, ...], tuple[Withdrawal, ...]]  # the changes that stand, and those taken back


@dataclass(frozen=True)
class Current:
    """What has become of some words."""

    words: Words | None  # None where they were deleted
    is_value: bool  # `words` are one value, which takes the place of one
    alters: bool  # False where the amendment only repeats the value
    change: Change  # the last that touched them
    replaced: tuple[Words, ...]  # the latest first


class Amendments:
    """False where no document amends another. Finding that out reads only each document's first lines."""

    def __init__(self, documents: Sequence[OpenDocument]) -> None:
        self._documents = {document.ref.parse_id: document for document in reversed(documents)}
        self.families = families_of(documents) if len(documents) > 1 else []
        each = list(map(_said, self.families))
        said = [change for standing, _ in each for change in standing]
        self.withdrawn = [own for _, withdrawn in each for own in withdrawn]
        self.changes = [change for change in said if change.placed or not change.implied]
        # Plain statements that were not found to replace anything. A question may yet show that one does.
        self.remarks = [change for change in said if change.implied and not change.placed]

    def __bool__(self) -> bool:
        return bool(self.families)

    def document(self, words: Words) -> OpenDocument:
        return self._documents[words.parse_id]

    def printed(self, words: Words) -> str:
        return self.document(words).parse.text[words.start : words.end]

    def is_void(self, words: Words) -> bool:
        """Are they of an item that was taken back, or of the line that took it back?"""
        return any(change.words.shared(words) for own in self.withdrawn for change in (own.change, own.by))

    def amends(self, document: OpenDocument) -> bool:
        return any(document in family.amendments for family in self.families)

    def kin(self, document: OpenDocument) -> list[OpenDocument]:
        """The document, with all that it amends or is amended by."""
        families = ((*family.bases, *family.amendments) for family in self.families)
        return list(dict.fromkeys([document, *(own for family in families if document in family for own in family)]))

    def current(self, document: OpenDocument, span: Span) -> list[Current]:
        """Nothing where the words stand. A value has one entry; a sentence has one for each change, latest first."""
        words = Words.of(document, span)
        found: dict[Words | None, Current] = {}
        for order, change in enumerate(self.changes):
            own = [e for e in change.edits if e.is_value and e.new and e.new.shared(words)]
            for edit in [*_touching(change, words), *own[:1]]:
                current = self._followed(edit, order)
                if edit not in own or current.change is not change:
                    found.setdefault(current.words, current)
        return sorted(found.values(), key=lambda current: -self.changes.index(current.change))

    def sources(self, change: Change) -> list[Edit]:
        """Its edits of earlier documents, and those of the changes that it changes again."""
        edits = [edit for edit in change.edits if edit.old.parse_id != change.words.parse_id]
        earlier = (own for own in self.changes if any(edit.old.shared(own.words) for edit in edits))
        return [*edits, *(edit for own in earlier for edit in self.sources(own))]

    def holds(self, change: Change) -> bool:
        """False once later amendments have replaced all that it gave."""
        given = change.values or filter(None, [change.new])
        later = [self.current(self.document(words), words.span) for words in given]
        return not later or not all(any(own.change is not change for own in found) for found in later)

    def origins(self, document: OpenDocument, span: Span) -> list[Edit]:
        """The edit that put an amendment's new words there, then the one that put the words that they replaced."""
        words = Words.of(document, span)
        for change in reversed(self.changes):
            edits = [e for e in change.edits if e.new and e.new.shared(words) and e.old.parse_id != words.parse_id]
            values = [edit for edit in edits if edit.is_value]
            if altering := [edit for edit in values or edits if edit.alters]:
                edit = max(altering, key=lambda own: self.amends(self.document(own.old)))
                return [edit, *self.origins(self.document(edit.old), edit.old.span)]
        return []

    def _followed(self, edit: Edit, order: int) -> Current:
        """A later amendment may name the first one's words, or still those of the base."""
        change, replaced, alters = self.changes[order], [edit.old], edit.alters
        known = _same_as(change, edit)
        for later in self.changes[order + 1 :]:
            if later.words.parse_id == change.words.parse_id:
                continue
            covering = (e for e in later.edits if any(e.old.shared(own) >= 0.6 * own.size for own in known))
            if following := max(covering, key=lambda own: own.is_value == edit.is_value, default=None):
                replaced[:0] = [edit.new] if edit.new and following.alters else []
                change, edit, alters = later, following, alters or following.alters
                known = [*(known if edit.is_value else ()), *_same_as(change, edit)]
        return Current(edit.new, edit.is_value, alters, change, tuple(replaced))


def _touching(change: Change, words: Words) -> Iterator[Edit]:
    """For a value, the edit of that value; for more words, the edit of the words around it, if there is one."""
    edits = [edit for edit in change.edits if edit.old.shared(words)]
    values, wordings = ([edit for edit in edits if edit.is_value == kind] for kind in (True, False))
    closest = [edit for edit in values if 3 * edit.old.shared(words) >= words.size]
    yield from closest[:1] if len(values) == 1 and closest else wordings or values


def _same_as(change: Change, edit: Edit) -> list[Words]:
    if not edit.new:
        return [edit.old]
    return [edit.new, *(own.old for own in change.edits if own.new == edit.new and own.is_value == edit.is_value)]


@lru_cache(maxsize=_KEPT_FAMILIES)
def _kept(parse_ids: tuple[str, ...]) -> list[_Said]:
    """Room for one family's changes. A parse never changes, and changes hold only spans."""
    return []


def _said(family: Family) -> _Said:
    kept = _kept(tuple(document.ref.parse_id for document in (*family.bases, *family.amendments)))
    if not kept:
        changes = list(_applied(family))
        withdrawn = tuple(withdrawals(changes, family.amendments))
        void = {change for own in withdrawn for change in (own.change, own.by)}
        kept.append((tuple(change for change in changes if change not in void), withdrawn))
    return kept[0]


def _applied(family: Family) -> Iterator[Change]:
    earlier = Earlier(family.bases)
    for amendment in family.amendments:
        text = Text(amendment.parse.text)
        worded = (said for said in instructions_of(amendment, text) if any(amendment.sentences(*said.new or said.span)))
        placings = [Placing(earlier, amendment, text, said) for said in worded]
        changes = [(placing.change(), placing) for placing in placings]
        for change, placing in changes:
            if change.placed or change.values or not change.implied:
                earlier.add(amendment, change, placing.subject)
            yield change
