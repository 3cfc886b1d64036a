"""What comparing two places asks of the reader, drawn from labels that were written for questions."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from pincite.facts.pairing.meaning import as_statement
from pincite.language.folding import has_han
from pincite.router.route import Evidence
from training.corpus import Corpus, Example

REPEAT = "repeat"  # as a source: the last alternative of the evidence is the statement itself
_NAMED = re.compile(r"([^:：]{2,60})[:：] ?\S")
_SHORTEST, _LONGEST, _VERBATIM = 18, 300, 95  # in Latin letters, of which a Chinese character is three; and of 100


def subjects(examples: Sequence[Example]) -> Iterator[Example]:
    """The name of a schedule's row, asked alone."""
    for own in examples:
        if own.form == "statement" and (named := _NAMED.match(own.question)):
            yield replace(own, question=named[1], form=None, yes=None)


def repeats(corpus: Corpus, examples: Sequence[Example]) -> Iterator[Example]:
    """Two sentences that each answer one question speak of one term, so either should find the other."""
    chance = random.Random(0)
    answered = (own for own in examples if own.form in ("value", "text", "yes_no") and own.source == "written")
    for (file, evidence), own in {(own.file, own.evidence): own for own in answered}.items():
        if len(evidence) < 2 or any(len(group) > 1 for group in evidence):
            continue
        document, groups = corpus.document(file), chance.sample(evidence, len(evidence))
        *others, statement = (as_statement(Evidence(document, next(document.sentences(*span)))) for (span,) in groups)
        size = len(statement) * (3 if has_han(statement) else 1)
        if _SHORTEST <= size <= _LONGEST and any(fuzz.ratio(statement, other) < _VERBATIM for other in others):
            yield Example(file, statement, "statement", tuple(groups), own.values, source=REPEAT)
