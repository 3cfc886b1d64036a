"""python -m training retrieval|pack|answers SETS WORK. README.md gives the order."""

import argparse
from pathlib import Path

from training.corpus import Corpus
from training.fit_answers import fit_answers
from training.fit_retrieval import fit_retrieval
from training.pack import pack

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("step", choices=["retrieval", "pack", "answers"])
parser.add_argument("sets", type=Path, help="the folder that holds practice/ and room/")
parser.add_argument("work", type=Path, help="a folder for parses, the pack and the folds' weights")
options = parser.parse_args()
corpus = Corpus(options.sets, options.work)
if options.step == "retrieval":
    fit_retrieval(corpus)
elif options.step == "answers":
    fit_answers(corpus, options.work)
elif corpus.settings.reader_folder:
    pack(corpus, corpus.settings.reader_folder, options.work / "pack.xz")
else:
    parser.error("Set PINCITE_READER_FOLDER to a folder that holds the public model.")
