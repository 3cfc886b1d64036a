"""`ask --questions`: one answer or failure for each line of a file."""

import argparse

import msgspec

from pincite.cli import options
from pincite.cli.output.answers import render_answer
from pincite.cli.output.highlights import check_highlight, write_highlights
from pincite.cli.output.terminal import print_json, styled
from pincite.cli.question_file import read_questions
from pincite.model.answer import Answer
from pincite.model.errors import ErrorInfo, PinciteError


def ask_all(arguments: argparse.Namespace) -> int:
    lines, status, answers = list(read_questions(arguments.questions, arguments.collection)), 0, []
    check_highlight(arguments, {document for line in lines for document in line.documents})
    with options.open_library(arguments) as (library, progress):
        for line in lines:
            outcome: Answer | ErrorInfo
            try:
                if line.problem:
                    raise line.problem
                outcome = library.ask(
                    line.question,
                    line.documents,
                    collection=line.collection,
                    conversation=arguments.conversation,
                    skip_unreadable=arguments.skip_unreadable,
                )
                answers += [outcome] if arguments.highlight else []
            except Exception as error:  # whatever one line meets, the others are still answered
                outcome, status = _described(error), 1
            progress.clear()
            _print(line.id, line.question, outcome, arguments.json)
        write_highlights(library, answers, arguments.highlight)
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
