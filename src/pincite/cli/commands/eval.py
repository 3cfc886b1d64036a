"""Measure how often answers to a question set are right, and five acceptance measures."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from pincite.cli import options
from pincite.cli.output.progress import ProgressDisplay
from pincite.cli.output.terminal import one_line, print_json, styled

if TYPE_CHECKING:
    from pincite.evaluation.quality import Quality
    from pincite.evaluation.run import Report

_QUALITY_ROWS = {
    "right": "Right",
    "misleading": "Misleading: wrong, with no warning",
    "declined": "Declined",
    "declined_answerable": "  of those that have an answer",
    "declined_unanswerable": "  of those that have none",
    "calibration_error": "Calibration error of confidence",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("set", type=Path, metavar="SET", help="a folder with questions.jsonl and its documents")
    parser.add_argument(
        "--runs", type=int, default=3, metavar="N", help="timed runs (default: 3; 0 leaves latency out)"
    )
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from pincite.evaluation.run import evaluate
    from pincite.model.settings import Settings
    from pincite.pipeline.core import Pipeline

    if arguments.runs < 0:
        arguments.usage_error("--runs cannot be negative")
    with ProgressDisplay() as progress, closing(Pipeline(Settings.load())) as pipeline:
        report = evaluate(arguments.set, pipeline, arguments.runs, progress)
    if arguments.json:
        print_json(report)
    else:
        print(_quality_table(report.quality), _table(report), sep="\n\n")
    return int(not report.passed)


def _quality_table(quality: "Quality") -> str:
    width = max(map(len, _QUALITY_ROWS.values()))
    lines = [f"{'Answers':{width}}  {'Value':>6}  {'Cases':>5}"]
    for name, label in _QUALITY_ROWS.items():
        share = getattr(quality, name)
        lines.append(f"{label:{width}}  {'' if share.value is None else f'{share.value:.3f}':>6}  {share.samples:>5}")
    return "\n".join(lines)


def _table(report: "Report") -> str:
    width = max(len(measure.description) for measure in report.measures)
    lines = [f"{'Measure':{width}}  {'Target':8}  {'Value':>6}  {'Cases':>5}  Result"]
    for measure in report.measures:
        value = "" if measure.value is None else f"{measure.value:.3f}"
        status = measure.status.replace("_", " ")
        result = (styled(status, "red") if status == "failed" else status) + f" ({measure.detail})" * bool(
            measure.detail
        )
        lines.append(f"{measure.description:{width}}  {measure.target:8}  {value:>6}  {measure.samples:>5}  {result}")
    causes = [(unasked.counted, f"{unasked.error.message} {unasked.error.remedy}") for unasked in report.unasked]
    for counted, cause in dict.fromkeys(causes):
        share = f"{causes.count((counted, cause))} of {report.questions} questions"
        lines.append(f"{share} {'failed' if counted else 'were left out'}: {one_line(cause)}")
    return "\n".join(lines)
