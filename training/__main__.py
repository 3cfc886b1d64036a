"""python -m training STEP SETS WORK. README.md gives the steps in their order."""

import argparse
from collections.abc import Callable
from pathlib import Path

from pincite.backends.reader.loading import CHANGES, JUDGE_CHANGES
from training.corpus import Corpus
from training.fit_amendments import fit_amendments
from training.fit_answers import fit_answers
from training.fit_asking import fit_asking
from training.fit_clause_types import fit_clause_types
from training.fit_comparing import fit_comparing
from training.fit_documents import fit_documents
from training.fit_matching import fit_matching
from training.fit_retrieval import fit_retrieval
from training.fit_review import fit_review
from training.fit_verdicts import fit_verdicts
from training.judge_lessons import lessons
from training.pack import pack
from training.train import Trainer
from training.train_judge import train_judge

_FITTED: dict[str, Callable[[Corpus, Path], None]] = {
    "types": lambda corpus, work: fit_clause_types(corpus),
    "retrieval": lambda corpus, work: fit_retrieval(corpus),
    "answers": fit_answers,
    "asking": lambda corpus, work: fit_asking(),
    "matching": fit_matching,
    "amendments": fit_amendments,
    "verdicts": fit_verdicts,
    "comparing": lambda corpus, work: fit_comparing(corpus),
    "review": fit_review,
    "documents": lambda corpus, work: fit_documents(corpus),
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("step", choices=["reader", "judge", *_FITTED])
parser.add_argument("sets", type=Path, help="the folder that holds practice/ and room/")
parser.add_argument("work", type=Path, help="a folder for parses, checkpoints and remembered readings")
parser.add_argument("--steps", type=int, default=2500, help="of the reader's training, sixteen questions each")
parser.add_argument("--go-on", action="store_true", help="start from the shipped reader, and not the public model")
options = parser.parse_args()
corpus = Corpus(options.sets, options.work)
if options.step in _FITTED:
    _FITTED[options.step](corpus, options.work)
elif not (source := getattr(corpus.settings, f"{options.step}_folder")):
    parser.error(f"Set PINCITE_{options.step.upper()}_FOLDER to a folder that holds the public model.")
elif options.step == "judge":
    train_judge(lessons(corpus), source, options.work, JUDGE_CHANGES)
else:
    trainer = Trainer(pack(corpus, source), source, options.work)
    if options.go_on:
        trainer.network.start_from(CHANGES)
    trainer.train(options.steps, CHANGES)
