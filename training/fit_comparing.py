"""Fit what tells a question of consistency, and its subject, on model-written wordings with labelled subjects."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pincite.language.folding import fold, has_han
from pincite.router.query.comparing import asks_to_compare, cues_of_question, cues_of_word, subject_compared, words_of
from training import linear
from training.corpus import Corpus, labels_by_file
from training.verdict_cases import LABELS

_WORDINGS = Path(__file__).parent / "comparisons.json"
_FILLINGS, _LEFT_OUT = 6, 4  # subjects for each wording; one wording in so many
Filled = tuple[str, str]  # a question, and its subject


def fit_comparing(corpus: Corpus) -> None:
    """It prints its rates on wordings and subjects that were left out, and is then fitted on all."""
    wordings = json.loads(_WORDINGS.read_text(encoding="utf-8"))
    subjects = sorted({fold(term["subject"]) for source in ("schedules", "plain_words") for term in _labels(source)})
    others = sorted({fold(e.question) for e in [*corpus.examples(), *corpus.asked()] if e.form != "statement"})
    real = [fold(label["question"]) for source in ("repeats", "asked") for label in _labels(source)]
    parts = [wordings["compares"], wordings["looks_up"], subjects, others, real]
    _fit(*([own for at, own in enumerate(part) if at % _LEFT_OUT] for part in parts))
    compares, looks_up, left_subjects, left_others, left_real = (part[::_LEFT_OUT] for part in parts)
    asked, alike = _filled(compares, left_subjects), _filled(looks_up, left_subjects)
    for name, results in {
        "comparisons told": [asks_to_compare(question) for question, _ in asked],
        "those on real documents": list(map(asks_to_compare, left_real)),
        "subjects whole": [subject in subject_compared(question) for question, subject in asked],
        "look-alikes mistaken": [asks_to_compare(question) for question, _ in alike],
        "other questions mistaken": list(map(asks_to_compare, left_others)),
    }.items():
        print(f"{name}: {sum(results) / len(results):.3f}")
    _fit(*parts)


def _labels(source: str) -> list[dict[str, Any]]:
    return [label for _, labels in labels_by_file(LABELS / f"{source}.jsonl") for label in labels]


def _fit(
    compares: Sequence[str],
    looks_up: Sequence[str],
    subjects: Sequence[str],
    others: Sequence[str],
    real: Sequence[str],
) -> None:
    asked = _filled(compares, subjects)
    questions = [(question, True) for question in [*(own for own, _ in asked), *_FILLINGS * real]]
    questions += [(question, False) for question in [*(own for own, _ in _filled(looks_up, subjects)), *others]]
    rows = [(cues_of_question(text), truth) for text, truth in questions]
    linear.store("comparing/asks", linear.fit_cues(rows))
    # Only what the wordings have may be a cue, so that an unknown word counts as part of the subject.
    known = {cue for own in compares for cues in _cues_of_words(fold(own).replace("{}", "…")) for cue in cues}
    rows = []
    for question, subject in asked:
        start = question.index(subject)
        inside = (0 <= span[0] - start < len(subject) for _, span in words_of(question))
        rows += [(cues & known, own) for cues, own in zip(_cues_of_words(question), inside, strict=True)]
    # To lose a word of the subject is worse than to keep one of the asking, so those count twice.
    linear.store("comparing/subject", linear.fit_cues([*rows, *(row for row in rows if row[1])]))


def _cues_of_words(text: str) -> list[set[str]]:
    words = [word for word, _ in words_of(text)]
    return [cues_of_word(words, at) for at in range(len(words))]


def _filled(wordings: Sequence[str], subjects: Sequence[str]) -> list[Filled]:
    chance = random.Random(0)
    by_language = [[own for own in subjects if has_han(own) == chinese] for chinese in (False, True)]
    drawn = ((own, subject) for own in wordings for subject in chance.sample(by_language[has_han(own)], _FILLINGS))
    return [(fold(wording).replace("{}", subject), subject) for wording, subject in drawn]
