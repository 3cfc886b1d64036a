"""The five acceptance measures."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, pstdev, quantiles
from typing import Literal

from pincite.docparser.process.isolation import Limits, call
from pincite.evaluation.overlap import citation_f1, letters, passage_recall, recall
from pincite.evaluation.question_set import Question
from pincite.language.tokens import estimate_tokens
from pincite.model.answer import Answer, Citation
from pincite.model.parse import Parse

_MOST_MISPLACED = 3
_DEEP_TOKENS = 100_000
_FORMS = ("pdf", "word", "image", "scan")


@dataclass(frozen=True)
class Source:
    path: Path
    parse: Parse


@dataclass(frozen=True)
class Trial:
    question: Question
    answer: Answer | None  # None if it failed, which scores 0
    sources: dict[str, Source]  # by document id


@dataclass(frozen=True)
class Measure:
    name: str
    description: str
    target: str
    status: Literal["passed", "failed", "not_measured"]
    value: float | None
    samples: int
    detail: str = ""


def _measure(name: str, description: str, target: str, value: float | None, samples: int, detail: str) -> Measure:
    """`detail` says what the set lacks where there is no value."""
    if value is None:
        return Measure(name, description, target, "not_measured", None, 0, detail)
    bound = float(target[3:])
    passed = value >= bound if target.startswith(">=") else value <= bound
    return Measure(name, description, target, "passed" if passed else "failed", round(value, 4), samples, detail)


def _mean(name: str, description: str, target: str, scores: Sequence[float], lacking: str) -> Measure:
    return _measure(name, description, target, mean(scores) if scores else None, len(scores), "" if scores else lacking)


def citation_exactness(trials: Sequence[Trial]) -> Measure:
    in_pdfs: dict[Path, list[Citation]] = defaultdict(list)
    scores = []
    for trial in trials:
        for citation in trial.answer.citations if trial.answer else ():
            source = trial.sources[citation.document_id]
            recognised = any(a < citation.end and citation.start < b for a, b in source.parse.ocr_spans)
            if source.parse.text[citation.start : citation.end] != citation.cited_text:
                scores.append(0.0)
            elif source.parse.format == "pdf" and not recognised:
                in_pdfs[source.path].append(citation)
            elif not source.parse.pages:
                scores.append(1.0)
    for path, citations in in_pdfs.items():
        boxes = [citation.boxes for citation in citations]
        printed = call("pincite.evaluation.page_text:under_boxes", path, boxes, name=path.name, limits=Limits(600))
        for citation, text in zip(citations, printed, strict=True):
            cited, seen = Counter(letters(citation.cited_text)), Counter(letters(text))
            scores.append(float((cited - seen).total() + (seen - cited).total() <= _MOST_MISPLACED))
    description = "Citations within 3 characters of their place"
    return _mean("citation_exactness", description, ">= 0.992", scores, "no citation outside scans")


def deep_recall(trials: Sequence[Trial]) -> Measure:
    beyond: dict[str, tuple[str, str]] = {}
    scores = []
    for trial in (trial for trial in trials if trial.question.quoted):
        for source in trial.sources.values():
            if source.parse.parse_id not in beyond:
                beyond[source.parse.parse_id] = _split_at_depth(source.parse.text)
        halves = [beyond[source.parse.parse_id] for source in trial.sources.values()]
        starts = [(gold, letters(gold.quotes[0])[:60]) for gold in trial.question.quoted]
        deep = [gold for gold, start in starts if any(start in late and start not in early for early, late in halves)]
        if deep:
            scores.append(passage_recall(deep, trial.answer) if trial.answer else 0.0)
    description = "Recall of evidence more than 100K tokens deep"
    return _mean("deep_recall", description, ">= 0.92", scores, "no evidence lies that deep")


def _split_at_depth(text: str) -> tuple[str, str]:
    offset = tokens = 0
    while offset < len(text) and tokens < _DEEP_TOKENS:
        tokens += estimate_tokens(text[offset : offset + 500])
        offset += 500
    return (letters(text[:offset]), letters(text[offset:])) if offset < len(text) else ("", "")


def noisy_understanding(trials: Sequence[Trial]) -> Measure:
    scores = [float(_understood(trial)) for trial in trials if trial.question.kind == "noisy"]
    return _mean("noisy_understanding", "Noisy questions understood", ">= 0.88", scores, 'no question of kind "noisy"')


def _understood(trial: Trial) -> bool:
    question, answer = trial.question, trial.answer
    if answer is None or not question.evidence:
        return bool(answer and answer.status == "not_found")
    cited = not question.quoted or recall(question.quoted, [c.cited_text for c in answer.citations]) >= 0.5
    return cited and answer.status == "answered" and question.verdict in (None, answer.verdict)


def format_deviation(trials: Sequence[Trial]) -> Measure:
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for trial in (trial for trial in trials if trial.question.quoted):
        score = citation_f1(trial.question.quoted, trial.answer) if trial.answer else 0.0
        scores[trial.question.question][_form(trial)] = score
    in_all = [by_form for by_form in scores.values() if by_form.keys() >= {*_FORMS}]
    means = {form: mean(by_form[form] for by_form in in_all) for form in _FORMS} if in_all else {}
    detail = ", ".join(f"{form} {score:.3f}" for form, score in means.items()) or "no question was asked of all four"
    description = "Deviation of citation F1 across PDF, Word, image and scan"
    return _measure(
        "format_deviation", description, "<= 0.025", pstdev(means.values()) if means else None, len(in_all), detail
    )


def _form(trial: Trial) -> str:
    parse = next((source.parse for source in trial.sources.values()), None)
    if parse is None:
        return trial.question.kind or ""
    if parse.format == "pdf":
        return "scan" if 2 * sum(page.source == "ocr" for page in parse.pages) > len(parse.pages) else "pdf"
    return "word" if parse.format in ("docx", "doc", "rtf", "odt") else parse.format


def latency_stability(runs: Sequence[Sequence[float]]) -> Measure:
    p99s = [quantiles(run, n=100, method="inclusive")[-1] for run in runs if len(run) > 1]
    value = max(abs(p99 / mean(p99s) - 1) for p99 in p99s) if len(p99s) > 1 else None
    detail = f"P99 {', '.join(f'{1000 * p99:.0f}' for p99 in p99s)} ms" if value is not None else "needs two timed runs"
    description = "Change of P99 latency from run to run"
    return _measure("latency_stability", description, "<= 0.15", value, sum(map(len, runs)), detail)
