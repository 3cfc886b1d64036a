"""Fit the function that picks documents from a collection. It weighs no score of the reader.

`descriptions.json` gives each document's year, its kind, and names that a user might call it by. They are put into
the labelled questions, and each question is asked of a random part of the corpus.
"""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pincite.language.folding import is_chinese
from pincite.router.query.descriptions import Clue, clues_of
from pincite.router.retrieval.documents import FUNCTION, MOST_READ, Holders, counted, evidence, keys_of, rank_documents
from pincite.shards.keywords import term_keys
from pincite.shards.search_terms import Field, fields_of
from training import linear
from training.corpus import FOLDS, LABELS, Corpus, fold_of

Entry = dict[Field, set[int]]

_QUESTIONS_OF_A_DOCUMENT = 48
_SIZES = (6, 12, 30, 74)
_WORDINGS = (
    (
        "In the {name} {kind}, {question}",
        "Under our {kind} with {name}, {question}",
        "{name} {kind}: {question}",
        "{name}: {question}",
        "For {name}, {question}",
        "{question} Use {name}'s {kind}.",
        "In the {year} {name} {kind}, {question}",
        "{question} (the {name} {kind} of {year})",
        "For {name} in {year}, {question}",
        "{question} I mean {name}, FY{year}.",
    ),
    (
        "{name}{kind}的{question}",
        "{name}{kind}中，{question}",
        "根据{name}的{kind}，{question}",
        "{name}的{question}",
        "{name}：{question}",
        "{year}年{name}{kind}里，{question}",
        "{name}{year}年的{question}",
    ),
)


@dataclass(frozen=True)
class Case:
    file: str
    question: str
    described: bool
    entries: list[Entry]  # the collection
    right: int  # so many of the first are right

    def look_up(self) -> tuple[list[Clue], Holders, int]:
        clues = clues_of(self.question)
        keys = keys_of(clues)
        holders = {
            (field, term): np.flatnonzero([hashed in entry[field] for entry in self.entries])
            for (field, term), hashed in zip(keys, term_keys(term for _, term in keys).tolist(), strict=True)
        }
        return clues, holders, len(self.entries)


def cases(corpus: Corpus) -> Iterator[Case]:
    chance, questions = random.Random(0), dict[str, list[str]]()
    for example in corpus.examples():
        if example.evidence and example.form != "statement":
            questions.setdefault(example.file, []).append(example.question)
    # Half of the collections have files whose names say nothing.
    entries = [{file: _entry(corpus, file, name) for file in questions} for name in (None, "scan.pdf")]
    for label, (year, kind, *names) in json.loads(Path(__file__).with_name("descriptions.json").read_bytes()).items():
        file = json.loads((LABELS / f"{label}.jsonl").read_bytes().partition(b"\n")[0])["file"]
        for question in chance.choices(questions[file], k=_QUESTIONS_OF_A_DOCUMENT):
            own = (pool := chance.choice(entries))[file]
            others = chance.sample([entry for entry in pool.values() if entry is not own], chance.choice(_SIZES) - 1)
            if chance.random() < 0.5:
                yield Case(file, question, False, [own, *others], 1)
                continue
            wording = chance.choice([w for w in _WORDINGS[is_chinese(kind)] if year or "{year}" not in w])
            asked = question if wording.startswith("{question}") else question[0].lower() + question[1:]
            asked = wording.format(name=chance.choice(names), kind=kind, year=year, question=asked)
            twins = [_of_another_year(own, year, chance)] if year and chance.random() < 0.5 else []
            right = 1 if "{year}" in wording else 1 + len(twins)
            yield Case(file, asked.lower() if chance.random() < 0.2 else asked, True, [own, *twins, *others], right)


def fit_documents(corpus: Corpus) -> None:
    every = list(cases(corpus))
    looked_up = [case.look_up() for case in every]
    rows = [_signals(*own) for own in looked_up]
    names = sorted({name for own in rows for row in own for name, value in row.items() if value})
    groups = [(linear.table(own, names), np.arange(len(own)) < c.right) for own, c in zip(rows, every, strict=True)]
    folds = [fold_of(case.file, [case.file for case in every[::_QUESTIONS_OF_A_DOCUMENT]]) for case in every]
    marks: dict[str, list[float]] = {}
    for fold in range(FOLDS):
        linear.store(
            FUNCTION, linear.fit_choice([g for g, own in zip(groups, folds, strict=True) if own != fold], names)
        )
        for case, own, its_fold in zip(every, looked_up, folds, strict=True):
            for name, mark in _marks(case, *own).items() if its_fold == fold else ():
                marks.setdefault(f"{'described' if case.described else 'plain'}: {name}", []).append(mark)
    print("on documents held out:", {name: round(float(np.mean(own)), 3) for name, own in sorted(marks.items())})
    linear.store(FUNCTION, linear.fit_choice(groups, names))


def _entry(corpus: Corpus, file: str, name: str | None) -> Entry:
    document = corpus.document(file)
    fields = fields_of(replace(document, ref=replace(document.ref, name=name or document.ref.name)))
    return {field: set(keys.tolist()) for field, keys in fields.items()}


def _of_another_year(entry: Entry, year: int, chance: random.Random) -> Entry:
    """The same parties' next contract or report, whose first page may mention the year before."""
    old, new = term_keys([str(year), str(year + 1)]).tolist()
    opening = entry["opening"] - {old} if chance.random() < 0.5 else entry["opening"]
    return entry | {"name": entry["name"] - {old} | {new}, "opening": opening | {new}}


def _signals(clues: Sequence[Clue], holders: Holders, total: int) -> list[Counter[str]]:
    rows = [Counter[str]() for _ in range(total)]
    for clue, field, signals in evidence(clues, counted(holders), total):
        for number in holders[field, clue.term].tolist():
            rows[number].update(signals)
    return rows


def _marks(case: Case, clues: Sequence[Clue], holders: Holders, total: int) -> dict[str, float]:
    ranked = rank_documents(clues, holders, counted(holders), total, np.arange(total)).documents
    described = [own.number for own in ranked if own.described]
    read = (described or [own.number for own in ranked])[:MOST_READ]
    return {
        "first": bool(read) and read[0] < case.right,
        "read": 0 in read,
        "narrowed": bool(described),
        "narrowed to the right ones alone": bool(described) and max(described) < case.right,
        "ruled out": bool(described) and 0 not in described,
    }
