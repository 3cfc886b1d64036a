"""Fit the functions that tell which statement of an amendment a question asks about, and its value or yes or no.

Each file of `amendment_labels/` gives a document, amendments to it, and questions. A question names the `words` that
answer it and their `value`, or has none. `{start,end,checksum}` stands for words of the document.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

import numpy as np

from pincite.answer.amended.bearing import Bearing
from pincite.answer.amended.reading import AsAmended, as_asked
from pincite.answer.amended.restating import YES, Restater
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
    bearing: Bearing
    restater: Restater
    answering: list[bool]  # for each candidate
    value: str | None  # None where the amendments do not answer

    def leading(self) -> list[bool]:
        """Which candidates answer, or were replaced by the one that does."""
        answers = {own.change for own, right in zip(self.bearing.candidates, self.answering, strict=True) if right}
        return [self.bearing.latest(own).change in answers for own in self.bearing.candidates]


@dataclass(frozen=True)
class Choice:
    """Its last option is "none of the others", which has no signals."""

    file: str
    signals: list[dict[str, float]]
    right: list[bool]


def fit_amendments(corpus: Corpus, work: Path) -> None:
    (fitting := Fitting(corpus, work)).remember()
    for model in (fitting.model, None):
        fit_all([case for path in sorted(LABELS.iterdir()) for case in cases(corpus, work, path, model)], bool(model))


def fit_all(every: Sequence[Case], with_model: bool) -> None:
    """The values first, since they are a signal of which statement answers."""
    answers = [
        (case, own)
        for case in every
        for own, right in zip(case.bearing.candidates, case.answering, strict=True)
        if right
    ]
    values = []
    for case, own in answers:
        if case.value not in ("yes", "no") and (options := case.bearing.new_values.options(own)):
            right = [_agree(option.stated.value.text, case.value or "") for option in options]
            values.append(Choice(case.file, [*(option.signals for option in options), {}], [*right, not any(right)]))
    fit(every[0].bearing.new_values.function, values)
    bearings = [
        Choice(own.file, [*map(own.bearing.signals, own.bearing.candidates), {}], [*own.leading(), own.value is None])
        for own in every
    ]
    fit(every[0].bearing.function, bearings)
    if with_model:
        yeses = [
            Choice(case.file, [case.restater.yes_signals(own), {}], [case.value == "yes", case.value == "no"])
            for case, own in answers
            if case.value in ("yes", "no")
        ]
        fit(YES, yeses)


def fit(function: str, every: Sequence[Choice]) -> None:
    names = sorted({name for choice in every for row in choice.signals for name, value in row.items() if value})
    groups = [(linear.table(choice.signals, names), np.array(choice.right)) for choice in every]
    files = sorted({choice.file for choice in every})
    folds, marks = [files.index(choice.file) % _FOLDS for choice in every], Counter[str]()
    for held_out in range(_FOLDS):
        weights = linear.fit_choice(
            [group for group, own in zip(groups, folds, strict=True) if own != held_out], names, _PENALTY
        )
        for signals, right in (group for group, own in zip(groups, folds, strict=True) if own == held_out):
            chosen = right[np.argmax(signals @ np.array(list(weights.values())))]
            marks[f"{'none' if right[-1] else 'one'}, {'right' if chosen else 'wrong'}"] += 1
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
        query = router.understand(as_asked(label["question"], amendments), documents)
        whole = consider(amended.widened(replace(query, question=label["question"])))
        bearing = Bearing(amendments, model, amended.without_changes(whole), whole)
        words = filled(label.get("words", ""))
        answering = [_agree(amendments.printed(own.change.words), words) for own in bearing.candidates]
        yield Case(
            head["file"],
            bearing,
            Restater(amendments, model, whole.route.query, bearing),
            answering,
            label.get("value"),
        )


def _agree(first: str, second: str) -> bool:
    shorter, longer = sorted(map(_letters, (first, second)), key=len)
    return bool(shorter) and shorter in longer


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
