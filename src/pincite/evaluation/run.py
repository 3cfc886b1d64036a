"""Ask a set's questions, and measure the answers."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pincite.docparser.source import source_of
from pincite.evaluation import measures
from pincite.evaluation.measures import Measure, Source, Trial
from pincite.evaluation.quality import Quality, quality_of
from pincite.evaluation.question_set import read_set
from pincite.model.document import DEFAULT_TENANT, DocumentRef
from pincite.model.errors import ErrorInfo, PinciteError, SetupError
from pincite.model.progress import OnProgress, Progress
from pincite.pipeline.core import Pipeline

_LEAST_TIMINGS = 500  # in each run, so that its P99 does not rest on one question
_LONGEST_RUN_SECONDS = 30  # after which a run does not ask the set again


@dataclass(frozen=True)
class Unasked:
    id: str | int | None
    error: ErrorInfo
    counted: bool  # a question that needs a missing extra is left out; any other failure scores 0


@dataclass(frozen=True)
class Report:
    passed: bool
    questions: int
    measures: tuple[Measure, ...]
    unasked: tuple[Unasked, ...]
    quality: Quality  # has no target, and so no say in `passed`


def evaluate(path: Path, pipeline: Pipeline, timed_runs: int, on_progress: OnProgress) -> Report:
    folder, questions = read_set(path)
    refs: dict[Path, DocumentRef] = {}
    trials, unasked, asked = [], [], []
    for done, question in enumerate(questions):
        try:
            files = [folder / name for name in question.docs]
            for file in (file for file in files if file not in refs):
                source = source_of([file], None, pipeline.settings)
                refs[file] = pipeline.ingest.add_local(DEFAULT_TENANT, source, again=False, on_progress=on_progress)
            on_progress(Progress("answer", done, len(questions)))
            own = [refs[file] for file in files]
            answer = pipeline.questions.ask(question.question, own, on_progress=on_progress)
            opened = pipeline.questions.shards.open(own)
            sources = {d.ref.document_id: Source(file, d.parse) for file, d in zip(files, opened, strict=True)}
            trials.append(Trial(question, answer, sources))
            asked.append((question.question, own))
        except PinciteError as error:
            unasked.append(Unasked(question.id, error.info, counted=not isinstance(error, SetupError)))
            trials += [Trial(question, None, {})] if unasked[-1].counted else []
    results = (
        measures.citation_exactness(trials),
        measures.deep_recall(trials),
        measures.noisy_understanding(trials),
        measures.format_deviation(trials),
        measures.latency_stability(_timed(pipeline, asked, timed_runs, on_progress)),
    )
    passed = bool(asked) and not any(m.status == "failed" for m in results) and not any(u.counted for u in unasked)
    return Report(passed, len(questions), results, tuple(unasked), quality_of([(t.question, t.answer) for t in trials]))


def _timed(
    pipeline: Pipeline, asked: Sequence[tuple[str, list[DocumentRef]]], count: int, on_progress: OnProgress
) -> list[list[float]]:
    """Separate passes over the questions, after the first pass has warmed the documents."""
    repeats = 1 if pipeline.settings.llm_url or not asked else math.ceil(_LEAST_TIMINGS / len(asked))
    runs: list[list[float]] = [[] for _ in range(count)]
    for number, run in enumerate(runs):
        while len(run) < repeats * len(asked) and sum(run) < _LONGEST_RUN_SECONDS:
            for question, refs in asked:
                on_progress(Progress("answer", number * len(asked) * repeats + len(run), count * len(asked) * repeats))
                started = time.perf_counter()
                pipeline.questions.ask(question, refs)
                run.append(time.perf_counter() - started)
    return runs
