"""The default models on documents and questions that nothing is fitted on. Never change one to suit an answer."""

from contextlib import closing
from pathlib import Path

import pytest

from pincite.evaluation.overlap import letters
from pincite.evaluation.question_set import read_set
from pincite.evaluation.run import evaluate
from pincite.model.progress import ignore_progress
from pincite.model.settings import Settings
from pincite.pipeline.core import Pipeline

FOLDER = Path(__file__).parent
# About three questions worse than what `pincite eval tests/quality --runs 0` gives. Tighten them as answers improve.
LEAST_RIGHT, MOST_MISLEADING, MOST_CALIBRATION_ERROR = 0.56, 0.17, 0.23


def test_each_quote_stands_once_in_its_document():
    for question in read_set(FOLDER)[1]:
        for gold in question.evidence:
            text = (FOLDER / gold.doc).read_text(encoding="utf-8")
            assert letters(text).count(letters(gold.quote)) == 1, question.id


@pytest.mark.model
def test_answers_are_no_worse_than_they_were():
    with closing(Pipeline(Settings.load(embedder="static"))) as pipeline:
        report = evaluate(FOLDER, pipeline, 0, ignore_progress)
    assert report.passed and not report.unasked
    assert report.quality.right.value >= LEAST_RIGHT
    assert report.quality.misleading.value <= MOST_MISLEADING
    assert report.quality.calibration_error.value <= MOST_CALIBRATION_ERROR
