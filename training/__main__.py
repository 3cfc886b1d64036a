"""python -m training STEP SETS WORK. README.md gives the steps in their order."""

import argparse
from pathlib import Path

from pincite.backends.reader.loading import CHANGES, JUDGE_CHANGES
from training.corpus import Corpus
from training.fit_amendments import fit_amendments
from training.fit_answers import fit_answers
from training.fit_asking import fit_asking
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

parser = argparse.ArgumentParser(description=__doc__)
steps = [
    "retrieval",
    "reader",
    "judge",
    "answers",
    "asking",
    "matching",
    "verdicts",
    "comparing",
    "documents",
    "review",
    "amendments",
]
parser.add_argument("step", choices=steps)
parser.add_argument("sets", type=Path, help="the folder that holds practice/ and room/")
parser.add_argument("work", type=Path, help="a folder for parses, checkpoints and remembered readings")
parser.add_argument("--steps", type=int, default=1000, help="of training on passages, eight questions each")
options = parser.parse_args()
corpus = Corpus(options.sets, options.work)
if options.step == "retrieval":
    fit_retrieval(corpus)
elif options.step == "answers":
    fit_answers(corpus, options.work)
elif options.step == "amendments":
    fit_amendments(corpus, options.work)
elif options.step == "review":
    fit_review(corpus, options.work)
elif options.step == "comparing":
    fit_comparing(corpus)
elif options.step == "documents":
    fit_documents(corpus)
elif options.step == "asking":
    fit_asking()
elif options.step == "matching":
    fit_matching(corpus, options.work)
elif options.step == "verdicts":
    fit_verdicts(corpus, options.work)
elif not (source := getattr(corpus.settings, f"{options.step}_folder")):
    parser.error(f"Set PINCITE_{options.step.upper()}_FOLDER to a folder that holds the public model.")
elif options.step == "judge":
    train_judge(lessons(corpus), source, options.work, JUDGE_CHANGES)
else:
    Trainer(pack(corpus, source), source, options.work).train(options.steps, CHANGES)
