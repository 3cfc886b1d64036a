"""Answer a question about documents, with exact citations."""

import argparse
from pathlib import Path

import msgspec

from pincite.cli import options
from pincite.cli.render import render_answer
from pincite.cli.terminal import print_json, styled
from pincite.model.answer import Answer
from pincite.model.errors import ErrorInfo, PinciteError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="?", metavar="QUESTION", help="in Chinese or English")
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file, a folder or a document's id")
    parser.add_argument(
        "--questions", type=Path, metavar="FILE.jsonl", help='ask many: one {"id", "question", "docs"} a line'
    )
    parser.add_argument("--conversation", metavar="ID", help="any name; questions that share it may follow each other")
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
    with options.open_library(arguments) as (library, _):
        documents = options.named_documents(library, arguments)
        answer = library.ask(arguments.question, documents, conversation=arguments.conversation)
    if arguments.json:
        print_json(answer)
    else:
        print(render_answer(answer))
    return 0


def _ask_all(arguments: argparse.Namespace) -> int:
    from pincite.cli.question_file import read_questions

    lines, status = read_questions(arguments.questions), 0
    with options.open_library(arguments) as (library, progress):
        for line in lines:
            outcome: Answer | ErrorInfo
            try:
                if line.problem:
                    raise line.problem
                outcome = library.ask(line.question, line.documents, conversation=arguments.conversation)
            except Exception as error:  # whatever one line meets, the others are still answered
                outcome, status = _described(error), 1
            progress.clear()
            _print(line.id, line.question, outcome, arguments.json)
    return status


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
