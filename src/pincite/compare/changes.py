"""The changes between two documents, each with its kind, its nature and both sides cited."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from pincite.compare.alignment import Match, align
from pincite.compare.atoms import atoms_of
from pincite.compare.clauses import IN_A_LIST, Address, Clause, Reading, squeezed
from pincite.compare.edits import Versions, edit_of, edits_between
from pincite.compare.stale_references import stale_references
from pincite.compare.vocabulary import PATTERNS
from pincite.language.labels import label_number
from pincite.model.comparison import NATURES, Change, ChangeKind, Edit, Nature
from pincite.model.document import Note
from pincite.shards.document import OpenDocument

_STATED_PARAGRAPHS = {"docx", "doc", "rtf", "odt", "markdown"}  # in other formats the breaks are inferred
_SENTENCE_END = re.compile(r"""(?:[.;:!?。]["')\]]*|; ?(?:and|or))$""")
_CONTENTS_ENTRY = re.compile(r"[.…·]{3,}\d{0,3}$")
_INLINE_CLAUSE = re.compile(r"(?:[.;:] +(?:Section )?|[。；] *)(\d\d?(?:\.\d\d?)+)\.? *(?=[A-Z\"“\u4e00-\u9fff])")
_MISREAD = Note("possible_ocr_error", "This may be only an OCR error. Check the page.")
_UNREAD = Note("possibly_unread", "The other document has pages that could not be read. This may stand on one.")
_REHOMED = Note("moved_context", "The same words now stand under another heading or lead-in, which may change them.")


def find_changes(old: OpenDocument, new: OpenDocument, pulse: Callable[[], None]) -> tuple[list[Change], list[Note]]:
    """In the new document's order, with each removal where it stood. `pulse` is called often, and may raise."""
    differ = _Differ(old, new, pulse)
    return list(differ.changes()), differ.notes()


class _Differ:
    def __init__(self, old: OpenDocument, new: OpenDocument, pulse: Callable[[], None]) -> None:
        self._documents, self._pulse = (old, new), pulse
        self._old, self._new = Reading(old.parse), Reading(new.parse)
        _drop_interruptions(self._old, self._new)
        _drop_interruptions(self._new, self._old)
        self._matches = align(self._old, self._new, pulse)
        self._partners = {at: match for match in self._matches for at in match.old}
        terms = [*old.tree.definitions, *re.findall(r'\((?:the |an? )?["“]([A-Z][\w ]{2,40})["”]\)', self._old.text)]
        defined = frozenset(word for term in terms for word in term.split() if word.istitle())
        self._versions = Versions(self._old, self._new, set(self._renumberings()), defined)
        self._breaks_count = self._paragraphs_are_meant()

    def changes(self) -> Iterator[Change]:
        old, new = self._old.clauses, self._new.clauses
        next_old = next_new = old_position = new_position = 0
        for match in [*self._matches, Match(range(len(old), len(old)), range(len(new), len(new)))]:
            self._pulse()
            # Removals come before what was added in their place.
            while next_old < len(old) and not (next_old in self._partners and not self._partners[next_old].moved):
                if next_old not in self._partners:
                    yield from self._alone("removed", old[next_old], new_position)
                old_position, next_old = old[next_old].end, next_old + 1
            for clause in new[next_new : match.new.start]:
                yield from self._alone("added", clause, old_position)
                new_position = clause.end
            if not match.new:
                return
            if change := self._matched(match):
                yield replace(change, old_position=old_position) if change.kind == "moved" else change
            next_new, new_position = match.new.stop, new[match.new[-1]].end
            if not match.moved:
                next_old, old_position = match.old.stop, old[match.old[-1]].end

    def notes(self) -> list[Note]:
        return stale_references(self._old, self._new, self._matches, self._pulse)

    def _sides(self, match: Match) -> tuple[list[Clause], list[Clause]]:
        return self._old.clauses[match.old.start : match.old.stop], self._new.clauses[match.new.start : match.new.stop]

    def _renumberings(self) -> Iterator[tuple[Address, Address]]:
        for match in self._matches:
            olds, news = ([clause.address for clause in side if clause.address] for side in self._sides(match))
            pairs = zip(olds, news, strict=True) if len(olds) == len(news) else ((a, b) for a in olds for b in news)
            for old, new in pairs:
                yield old, new
                if len(old) > 1 and len(new) > 1:  # as in "clause (b) above"
                    yield (IN_A_LIST, old[-1]), (IN_A_LIST, new[-1])
            yield from self._inline_renumberings(match)

    def _inline_renumberings(self, match: Match) -> Iterator[tuple[Address, Address]]:
        """Text copied from a PDF may hold several numbered clauses in one paragraph."""
        old, new = self._sides(match)
        if old[0].key != new[0].key:
            before = _INLINE_CLAUSE.findall(self._old.text, old[0].start, old[-1].end)
            after = _INLINE_CLAUSE.findall(self._new.text, new[0].start, new[-1].end)
            if len(before) == len(after):
                yield from (((label_number(a),), (label_number(b),)) for a, b in zip(before, after, strict=True))

    def _paragraphs_are_meant(self) -> bool:
        """Whether a new paragraph break is the author's doing, and not that of a format or a line width."""
        formats = {self._old.parse.format, self._new.parse.format}
        if formats != {"text"}:
            return formats <= _STATED_PARAGRAPHS
        tidy = [self._breaks_at_sentences(match) for match in self._matches if len(match.old) + len(match.new) > 2]
        return 2 * sum(tidy) > len(tidy)

    def _breaks_at_sentences(self, match: Match) -> bool:
        sides = zip((self._old, self._new), self._sides(match), strict=True)
        return all(_SENTENCE_END.search(r.folded, c.start, c.end) for r, clauses in sides for c in clauses[:-1])

    def _alone(self, kind: ChangeKind, clause: Clause, position: int) -> Iterator[Change]:
        added = kind == "added"
        own, other = (self._new, self._old) if added else (self._old, self._new)
        if _is_furniture(clause, own, other) or (self._versions.formats_differ and set(clause.key) == {"_"}):
            return
        span, place, nature = (clause.start, clause.end), (position, position), _nature_of_whole(own, clause)
        edit = edit_of(self._versions, *((place, span) if added else (span, place)), nature)
        citation = self._documents[added].cite(*span)
        unread = any(page.source == "failed" for page in other.parse.pages)
        misread = self._is_scanned(edit) and len(clause.key) <= 40
        yield Change(
            kind=kind,
            nature=nature,
            old=None if added else citation,
            new=citation if added else None,
            edits=(edit,),
            old_position=position if added else None,
            notes=(_UNREAD,) * unread + (_MISREAD,) * misread,
        )

    def _matched(self, match: Match) -> Change | None:
        old, new = self._sides(match)
        spans = (old[0].start, old[-1].end), (new[0].start, new[-1].end)
        moved = match.moved and old[0].footnote == new[0].footnote
        if not moved and self._old.text[slice(*spans[0])] == self._new.text[slice(*spans[1])] and len(old) == len(new):
            return None
        edits, quantities = edits_between(self._versions, old, new)
        if not any(edit.nature == "substantive" for edit in edits) and self._changes_column(old, new):
            edits = [edit_of(self._versions, *spans, "substantive")]
        kind = "moved" if moved else self._kind(match, edits)
        if not edits and kind == "modified":
            return None
        natures = [edit.nature for edit in edits] or ["numbering" if moved else "wording"]
        rehomed = moved and "substantive" not in natures and self._is_rehomed(match)
        misread = any(self._is_scanned(edit) and _is_slight(edit) for edit in edits)
        return Change(
            kind=kind,
            nature="substantive" if rehomed else min(natures, key=NATURES.index),
            old=self._documents[0].cite(*spans[0]),
            new=self._documents[1].cite(*spans[1]),
            edits=tuple(edits),
            quantities=tuple(quantities),
            notes=(_REHOMED,) * rehomed + (_MISREAD,) * misread,
        )

    def _kind(self, match: Match, edits: Sequence[Edit]) -> ChangeKind:
        old, new = self._sides(match)
        if len(old) != len(new):
            labels = [sum(bool(clause.address) for clause in side) for side in (old, new)]
            relabelled = labels[0] != labels[1] and any(edit.nature == "numbering" for edit in edits)
            if relabelled or (self._breaks_count and (edits or self._breaks_at_sentences(match))):
                return "split" if len(old) < len(new) else "merged"
        numbers_only = edits and all(edit.nature == "numbering" for edit in edits)
        new_label = self._old.label_of(old[0]) != self._new.label_of(new[0])
        return "renumbered" if numbers_only and new_label else "modified"

    def _changes_column(self, old: Sequence[Clause], new: Sequence[Clause]) -> bool:
        """The same words in other cells, as when a tick goes from one party's column to the other's."""
        if len(old) != 1 or len(new) != 1 or len(old[0].cells) != len(new[0].cells) or old[0].key != new[0].key:
            return False
        sizes = [
            list(accumulate(len(squeezed(reading.folded[slice(*cell)])) for cell in reversed(row.cells[1:])))
            for reading, row in ((self._old, old[0]), (self._new, new[0]))
        ]
        return sizes[0] != sizes[1]

    def _is_rehomed(self, match: Match) -> bool:
        """Whether a moved clause takes part of its sense from what it stands under, and that is now another."""
        old, new = (side[0] for side in self._sides(match))
        above = [self._above(0, old), self._above(1, new)]
        if Indel.normalized_similarity(*above) > 0.9:
            return False
        parties = [set(PATTERNS["parties"].findall(text)) for text in above]
        if old.cells or any(text.endswith(":") for text in above) or (all(parties) and parties[0] != parties[1]):
            return True
        # Two clauses that differ by a value may have changed places, which exchanges the values.
        others = [] if old.address else [clause.key for clause in self._old.clauses if clause.key != old.key]
        return process.extractOne(old.key, others, scorer=Indel.normalized_similarity, score_cutoff=0.85) is not None

    def _above(self, side: int, clause: Clause) -> str:
        reading, tree = (self._old, self._new)[side], self._documents[side].tree
        if (parent := tree.parent(clause.section)) < 0:
            return ""
        after = bisect_right(reading.clauses, (False, parent), key=lambda each: (each.footnote, each.section))
        return reading.body(reading.clauses[max(0, after - 1)]).strip()

    def _is_scanned(self, edit: Edit) -> bool:
        spans = zip(self._documents, (edit.old_span, edit.new_span), strict=True)
        return any(document.is_ocr(start - 1, end + 1) for document, (start, end) in spans)


def _nature_of_whole(reading: Reading, clause: Clause) -> Nature:
    """Only a bare label, a rule or a blank comes or goes without consequence."""
    if sum(map(str.isalnum, clause.key[:40])) > 20 or any(atom.meaning for atom in atoms_of(reading, clause)):
        return "substantive"
    return "numbering" if clause.address else "wording"


def _is_slight(edit: Edit) -> bool:
    old, new = squeezed(edit.old), squeezed(edit.new)
    return Levenshtein.distance(old, new) <= max(3, 0.3 * max(len(old), len(new)))


def _drop_interruptions(own: Reading, other: Reading) -> None:
    """Furniture that one parse took for text would keep the two halves of a sentence from being matched as one."""
    stray = {
        clause.start
        for before, clause in pairwise(own.clauses)
        if clause.key in other.furniture
        and not _SENTENCE_END.search(own.folded, before.start, before.end)
        and _is_furniture(clause, own, other)
        and all(clause.key != theirs.key for theirs in other.clauses)
    }
    own.clauses = [clause for clause in own.clauses if clause.start not in stray]


def _is_furniture(clause: Clause, own: Reading, other: Reading) -> bool:
    """A running head or a line of the contents that only one of the two parses recognised."""
    key, formats = own.full_key(clause), {own.parse.format, other.parse.format}
    entry = _CONTENTS_ENTRY.search(key) if len(key) < 400 else None
    if entry and key[: entry.start()] in own.headings:
        return True
    if clause.address or formats <= _STATED_PARAGRAPHS:  # a deleted heading may linger in the other's contents
        return False
    return key in other.furniture or (len(formats) > 1 and other.is_running_text(key))
