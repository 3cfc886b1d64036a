"""What the judge is taught: claims, each with the sentence that settles it and one that only looks as if it did."""

import random
from dataclasses import dataclass

from rapidfuzz import fuzz

from pincite.context.passages import said
from pincite.language.claims import as_claim
from pincite.language.folding import fold, plain
from pincite.router.retrieval.ranking import rank
from pincite.router.route import Evidence
from training.corpus import Corpus, Example
from training.fit_retrieval import is_gold, search_of

# Of each form: how many are drawn, and the share of them that get a wrong sentence too. None is for no answer.
_DRAWN = {"yes_no": (2500, 0.35), "statement": (1300, 0.35), "value": (1350, 1), "text": (1050, 1), None: (600, 1)}
_SHARE_OF_TOPICS, _HARDEST, _SIMILAR_WORDS = 0.4, 4, 70


@dataclass(frozen=True)
class Lesson:
    claim: str
    right: str | None
    wrong: str | None
    agrees: bool | None


def lessons(corpus: Corpus) -> list[Lesson]:
    """Without the documents that are held out."""
    chance, examples = random.Random(0), corpus.examples()
    taught = {example.file for example in examples} - corpus.held_out
    examples = [e for e in examples if e.file in taught and (e.source != "topic" or chance.random() < _SHARE_OF_TOPICS)]
    drawn = []
    for form, (count, share) in _DRAWN.items():
        own = [e for e in examples if (e.form or "text" if e.evidence else None) == form]
        drawn += [(example, chance.random() < share) for example in chance.sample(own, min(count, len(own)))]
    made = [_lesson(corpus, *own, chance) for own in sorted(drawn, key=lambda own: own[0].file)]
    chance.shuffle(made)
    return [lesson for lesson in made if lesson.right or lesson.wrong]


def _lesson(corpus: Corpus, example: Example, with_wrong: bool, chance: random.Random) -> Lesson:
    document, words = corpus.document(example.file), plain(example.question)
    hits = rank(search_of(example), [document]).best(count=8) if with_wrong else []
    found = sorted((own for hit in hits for own in hit.evidence), key=lambda own: -own.score)
    gold = [sentence for group in example.evidence[:1] for span in group for sentence in document.sentences(*span)]
    if example.yes is None or example.source == "topic":
        valued = [own for own in gold if any(own.start < b and a < own.end for a, b in example.values)]
        gold = (valued or [own.sentence for own in found if is_gold(example, own)] or gold)[:1]
    wrong = [own for own in found if not _may_be_right(example, own)][:_HARDEST]
    return Lesson(
        words if example.form == "statement" else as_claim(words),
        said(document, gold[:2]) if gold else None,
        said(document, [chance.choice([*wrong, *wrong[:1]]).sentence]) if wrong else None,
        example.yes,
    )


def _may_be_right(example: Example, found: Evidence) -> bool:
    """Tenders repeat themselves more often than the labels say."""
    text, words = found.document.parse.text, found.sentence.folded
    quotes = (fold(text[slice(*span)]) for group in example.evidence for span in group)
    return (
        is_gold(example, found)
        or any(fold(text[slice(*span)]) in words for span in example.values)
        or any(fuzz.ratio(quote, words) >= _SIMILAR_WORDS for quote in quotes)
    )
