"""Find, with the reader's model, the sentences that speak of a subject or of what a statement says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from pincite.backends.reader.model import ReaderModel
from pincite.context.scoring import Scorer
from pincite.language.folding import fold, is_chinese, plain
from pincite.language.labels import leading_label
from pincite.model.constraints import Constraints, Form
from pincite.router.query.search import build_search
from pincite.router.retrieval.continuations import continuation
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence, Hit, Query, Target
from pincite.shards.document import OpenDocument

_MOST_READ = 16
_SERIAL_CELLS = re.compile(r"^(?:[\d.()★▲* ]*\t)+")


class Finder:
    """For one subject or statement."""

    def __init__(
        self, model: ReaderModel, words: str, form: Form, documents: Sequence[OpenDocument], pulse: Callable[[], None]
    ) -> None:
        search = build_search(fold(words), learned=model.understand(words).terms)
        search = replace(search, wanted=None) if form == "statement" else search
        query = Query(words, is_chinese(words), Constraints(), search, tuple(documents), asked=words, forms={form: 1.0})
        self._ranking, self.scorer = rank(search, documents), Scorer(model, query, pulse)

    def best(self, within: Sequence[Target], most_read: int = _MOST_READ) -> list[Evidence]:
        """Best first."""
        return self._read(
            [hit for hit in self._ranking.best(within, count=most_read) if hit.evidence] if within else []
        )

    def best_holding(self, holds: Callable[[Evidence], bool], most_seen: int, most_read: int) -> list[Evidence]:
        """Of the sentences that pass a test, wherever they stand."""
        hits = (
            replace(hit, evidence=tuple(filter(holds, hit.evidence))) for hit in self._ranking.best(count=most_seen)
        )
        return self._read([hit for hit in hits if hit.evidence][:most_read])

    def _read(self, hits: Sequence[Hit]) -> list[Evidence]:
        found = (own for hit in self.scorer.ranked(hits) for own in hit.evidence if not own.signals["header_row"])
        return sorted(found, key=lambda own: -own.score)

    def closeness(self, found: Evidence) -> float:
        """The cosine of their fingerprints, in which a guarantee is near a warranty."""
        document = max(self.scorer.query.documents, key=lambda own: own.index.passage_count)
        if not document.embedder or document.index.fitted is None:
            return 0.0
        texts = [self.scorer.query.search.text, fold(as_statement(found))]
        ours, theirs = document.embedder.embed(texts, document.index.fitted)
        return float(ours @ theirs)

    def scored(self, found: Evidence) -> Evidence:
        """A sentence that something else has found, as this one scores it."""
        self.scorer.read([found])
        hit = self._ranking.hit(found.document, found.sentence.passage)
        return self.scorer.scored(next(own for own in hit.evidence if own.sentence.number == found.sentence.number))


def label_length(found: Evidence) -> int:
    """Of the clause number or serial cells before a sentence's words."""
    folded = found.sentence.folded
    start = serial.end() if (serial := _SERIAL_CELLS.match(folded)) else 0
    label = leading_label(found.document.parse.text[found.sentence.start + start : found.sentence.end])
    return start + (label.end if label and label.end < len(folded) - start else 0)


def as_statement(found: Evidence, kept: str | None = None) -> str:
    """A sentence so that it can stand alone. `kept` is its folded text with what does not count blanked out."""
    document, sentence = found.document, found.sentence
    words = plain(document.parse.text[sentence.start : sentence.end], kept or sentence.folded)
    parts = [words[label_length(found) :], *(plain(after.sentence.folded) for after in continuation(found, 2))]
    if sentence.row >= 0:
        row = document.tree.sections[sentence.section].rows[sentence.row]
        if document.parse.text[row.start : sentence.start].strip():
            key = plain(_SERIAL_CELLS.sub("", document.tree.row_key(sentence.section, sentence.row), count=1))
            parts.insert(0, f"{key}|" if key not in words else "")
    return " ".join(re.sub(r":? *\|[| ]*", ": ", " ".join(parts).strip()).split())
