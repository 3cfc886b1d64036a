"""Fit the function that tells which change of an amendment a question asks about, if any.

Each file of `amendment_labels/` gives a document, amendments to it, and questions. A question names the `words` of the
change that answers it and their `value`, or has none. `{start,end,checksum}` stands for words of the document.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np

from pincite.answer.amended.bearing import Bearing, function_for
from pincite.answer.amended.candidates import Candidate
from pincite.answer.amended.reading import AsAmended
from pincite.answer.decision import decide
from pincite.answer.parts import Considered
from pincite.answer.readers.extractive import read_with
from pincite.answer.readers.reading import Reading
from pincite.backends.reader.model import ReaderModel
from pincite.context.scoring import Scorer
from pincite.facts.amendments.current import Amendments
from pincite.language.folding import fold
from pincite.router.route import Query
from pincite.router.router import QueryRouter
from training import linear
from training.corpus import Corpus, _Spans
from training.fit_answers import Fitting

LABELS = Path(__file__).parent / "amendment_labels"
_QUOTED = re.compile(r"\{(\d+),(\d+),(\d+)\}")
_FOLDS, _PENALTY = 4, 3.0


@dataclass(frozen=True)
class Case:
    file: str
    question: str
    signals: list[dict[str, float]]  # of each candidate, and last of "none of them"
    right: list[bool]


def fit_amendments(corpus: Corpus, work: Path) -> None:
    (fitting := Fitting(corpus, work)).remember()
    for model in (fitting.model, None):
        fit(
            function_for(model),
            [case for path in sorted(LABELS.iterdir()) for case in cases(corpus, work, path, model)],
        )


def fit(function: str, every: Sequence[Case]) -> None:
    names = sorted({name for case in every for row in case.signals for name, value in row.items() if value})
    groups = [(linear.table(case.signals, names), np.array(case.right)) for case in every]
    files = sorted({case.file for case in every})
    folds, marks = [files.index(case.file) % _FOLDS for case in every], Counter[str]()
    for held_out in range(_FOLDS):
        weights = linear.fit_choice(
            [group for group, own in zip(groups, folds, strict=True) if own != held_out], names, _PENALTY
        )
        for signals, right in (group for group, own in zip(groups, folds, strict=True) if own == held_out):
            chosen = right[np.argmax(signals @ np.array(list(weights.values())))]
            marks[f"{'unchanged' if right[-1] else 'changed'}, {'right' if chosen else 'wrong'}"] += 1
    print(function, "on documents held out:", dict(sorted(marks.items())))
    linear.store(function, linear.fit_choice(groups, names, _PENALTY))


def cases(corpus: Corpus, work: Path, path: Path, model: ReaderModel | None) -> Iterator[Case]:
    head, *labels = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    documents, router = [corpus.document(head["file"])], QueryRouter(lambda: model)
    text = documents[0].parse.text
    spans = _Spans(text)

    def filled(words: str) -> str:
        return _QUOTED.sub(lambda found: text[slice(*spans.found(list(map(int, found.groups()))))], words)

    def consider(query: Query) -> Considered:
        route = router.retrieve(query)
        reading = Reading(route.settled, route.hits) if route.settled else read_with(Scorer(model, query), route)
        return Considered(route, reading, decide(reading))

    for amendment in map(filled, head["amendments"]):
        file = work.resolve() / f"amendment-{crc32(amendment.encode()):08x}.md"
        file.write_text(amendment, encoding="utf-8")
        documents.append(corpus.document(str(file)))
    amendments = Amendments(documents)
    amended = AsAmended(amendments, consider, lambda: model)
    for label in labels:
        whole = consider(amended.widened(router.understand(label["question"], documents)))
        bearing = Bearing(amendments, model, amended.without_changes(whole), whole)
        words = filled(label.get("words", ""))
        right = [bool(words) and _answers(amendments, own, words, label["value"]) for own in bearing.candidates]
        yield Case(path.name, label["question"], [*map(bearing.signals, bearing.candidates), {}], [*right, not words])


def _answers(amendments: Amendments, candidate: Candidate, words: str, value: str) -> bool:
    said, words = _letters(amendments.printed(candidate.change.words)), _letters(words)
    stated, value = _letters(candidate.stated.value.text) if candidate.stated else "", _letters(value)
    return (words in said or said in words) and (stated in value or value in stated)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
