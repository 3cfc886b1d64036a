"""Answer a question about documents, with exact citations."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from pincite.cli import options
from pincite.cli.progress import ProgressDisplay
from pincite.cli.render import render_answer
from pincite.cli.terminal import print_json, styled, tell
from pincite.model.answer import Answer
from pincite.model.errors import ErrorInfo, InputError, PinciteError
from pincite.pipeline.shortcut import ask_known, parser_started

if TYPE_CHECKING:
    from pincite.library import Library


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="?", metavar="QUESTION", help="in Chinese or English")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file, a folder or a document's id")
    parser.add_argument(
        "--questions", type=Path, metavar="FILE.jsonl", help='ask many: one {"id", "question", "docs"} a line'
    )
    parser.add_argument("--conversation", metavar="ID", help="any name; questions that share it may follow each other")
    parser.add_argument("--highlight", type=Path, metavar="OUT.pdf", help="write the cited documents, highlighted")
    options.add_json(parser)
    options.add_pages_of(parser)
    options.add_redo_ocr(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.questions:
        if arguments.question is not None or arguments.pages_of:
            arguments.usage_error("--questions takes its questions and documents from its file alone")
        return _ask_all(arguments)
    if not arguments.files:
        arguments.usage_error("give a question in quotes, then at least one file")
    _check_highlight(arguments, arguments.files)
    plain = arguments.conversation is None and not (arguments.highlight or arguments.pages_of or arguments.redo_ocr)
    if plain and (answer := _ask_known(arguments)):
        _show(answer, arguments.json)
        return 0
    with parser_started(arguments.files if plain else []), options.open_library(arguments) as (library, progress):
        documents = options.named_documents(library, arguments)
        answer = library.ask(arguments.question, documents, conversation=arguments.conversation)
        progress.clear()
        _show(answer, arguments.json)
        _write_highlights(library, [answer], arguments.highlight)
    return 0


def _ask_known(arguments: argparse.Namespace) -> Answer | None:
    progress = ProgressDisplay()
    try:
        return ask_known(arguments.question, arguments.files, progress)
    finally:
        progress.clear()


def _show(answer: Answer, as_json: bool) -> None:
    if as_json:
        print_json(answer)
    else:
        print(render_answer(answer), flush=True)


def _ask_all(arguments: argparse.Namespace) -> int:
    from pincite.cli.question_file import read_questions

    lines, status, answers = list(read_questions(arguments.questions)), 0, []
    _check_highlight(arguments, {document for line in lines for document in line.documents})
    with options.open_library(arguments) as (library, progress):
        for line in lines:
            outcome: Answer | ErrorInfo
            try:
                if line.problem:
                    raise line.problem
                outcome = library.ask(line.question, line.documents, conversation=arguments.conversation)
                answers += [outcome] if arguments.highlight else []
            except Exception as error:  # whatever one line meets, the others are still answered
                outcome, status = _described(error), 1
            progress.clear()
            _print(line.id, line.question, outcome, arguments.json)
        _write_highlights(library, answers, arguments.highlight)
    return status


def _check_highlight(arguments: argparse.Namespace, inputs: Iterable[str | Path]) -> None:
    """Refuse before the work starts. `ask Q --highlight a.pdf b.pdf`, taken for a switch, must not destroy a.pdf."""
    out: Path | None = arguments.highlight
    if out is None:
        return
    from pincite.docparser.highlights import is_unedited_export

    if out.suffix.lower() != ".pdf":
        arguments.usage_error("--highlight takes the name of the file to write, which ends in .pdf")
    if not out.parent.is_dir() or out.is_dir():
        raise InputError("unwritable_file", f"{out} cannot be written.", "Name a file in a folder that exists.")
    if not out.is_file() or not out.stat().st_size:
        return
    if not is_unedited_export(out):
        arguments.usage_error(f"--highlight would overwrite {out}, which pincite did not write; name a new file")
    if any(out.resolve().is_relative_to(Path(given).resolve()) for given in inputs):
        arguments.usage_error(f"{out} is among the files to read, and would be overwritten; name a new file")


def _write_highlights(library: "Library", answers: list[Answer], out: Path | None) -> None:
    if out and any(answer.citations for answer in answers):
        library.write_highlights(answers, out)
        tell(f"Wrote {out}")
    elif out:
        tell(f"Nothing is cited, so {out} was not written.")


def _described(error: Exception) -> ErrorInfo:
    if isinstance(error, PinciteError):
        return error.info
    import traceback

    traceback.print_exception(error)
    return ErrorInfo("internal_error", f"pincite failed with {type(error).__name__}.", "Please report this.")


def _print(line_id: object, question: str, outcome: Answer | ErrorInfo, as_json: bool) -> None:
    if not as_json:
        failure = isinstance(outcome, ErrorInfo) and f"Failed: {outcome.message} {outcome.remedy}"
        body = render_answer(outcome) if isinstance(outcome, Answer) else styled(str(failure), "red")
        print(styled(f"── {line_id}: {question}", "dim"), body, "", sep="\n", flush=True)
    elif isinstance(outcome, Answer):
        print_json({"id": line_id, **msgspec.to_builtins(outcome)})
    else:
        print_json({"id": line_id, "question": question, "status": "failed", "error": outcome})
